"""Cells to categories: one level for the spellings of one word, in a settled order."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np

from report_pipeline.config.terms import as_typed
from report_pipeline.data.limits import MOST_LEVELS
from report_pipeline.data.names import level_key, tidy
from report_pipeline.data.parse.cells import (
    DASHES,
    MARKERS,
    Distinct,
    among,
    as_number,
    matches,
)
from report_pipeline.data.parse.identifiers import unfilled_identifiers
from report_pipeline.data.parse.values import Fault, Rules, Values, faults_at
from report_pipeline.data.table import Column
from report_pipeline.errors import private, suggestion

Lookup = Mapping[str | float, str]
DITTO_MARKS = ('"', "''", "“", "”", "〃", "ditto")
# HL7's reasons for a missing value, which REDCap exports. The second set are also ordinary abbreviations.
REGISTRY_CODES = ("UNK", "NASK", "ASKU", "NAVU")
OTHER_REGISTRY_CODES = ("NI", "NAV", "MSK", "INV", "NP")
INTERVAL_START = re.compile(r"[\[(]([^,;]+)[,;].*[\])]")


def read_levels(words: Distinct, column: Column, rules: Rules) -> Values:
    texts = [tidy(text) for text in words.texts.to_pylist()]
    labels = {tidy(code): tidy(label) for code, label in (rules.declared.levels or column.value_labels).items()}
    known = level_lookup(labels.values(), labels.items())
    from_file = level_lookup((), column.value_labels.items())
    declared_missing = level_lookup(rules.missing, ())
    # Beside a plus, a dash is a negative result.
    markers = MARKERS if any(text.startswith("+") for text in texts) else MARKERS | DASHES
    closed = bool(rules.declared.levels) or column.closed

    named: list[str | None] = []
    unknown: dict[int, str] = {}
    for place, text in enumerate(texts):
        file_label = find_level(text, from_file) or text
        missing = find_level(text, declared_missing) or find_level(file_label, declared_missing)
        level = None if missing else find_level(text, known) or find_level(file_label, known)
        named.append(level)
        if not (missing or level) and (text.lower() not in markers or text == "Na"):
            unknown[place] = text

    spelling = {} if closed else _commonest_spellings(unknown, words)
    for place, text in unknown.items():
        named[place] = spelling.get(level_key(text))
    levels = tuple(dict.fromkeys((*labels.values(), *_in_order(spelling.values()))))
    places = {level: place for place, level in enumerate(levels)}
    data = np.array([places.get(level or "", -1) for level in named], dtype=np.int32)

    def unlisted(listed: str) -> str:
        hint = private(suggestion(next(iter(unknown.values())), labels) + " ", "")
        return (
            f"is not one of the declared levels. {hint}{rules.declare_missing(listed)}"
            f"If it is a level, list it with the others in variables.{as_typed(rules.name)}.levels."
        )

    strays = np.isin(np.arange(len(texts)), list(unknown) if closed else [])
    pairs = [(code, find_level(label, known)) for code, label in (*column.value_labels.items(), *labels.items())]
    codes = {code: level for code, level in pairs if level and code != level}
    faults = faults_at(strays, words.positions, unlisted)
    if not closed:
        ditto = among(words.texts, DITTO_MARKS) & (data >= 0)
        faults += _doubtful_markers(texts, named, words, rules)
        faults += faults_at(ditto, words.positions, "is a ditto mark. Write the value out in every row.")
    blank = matches(words.texts, "^$")
    if blank.any() and 2 * np.count_nonzero(blank[words.positions]) >= len(words.positions):
        faults += unfilled_identifiers(np.where(data < 0, np.nan, data)[words.positions], rules)
    return Values("categorical", data[words.positions], levels, tuple(codes.items()), faults=faults)


def _doubtful_markers(texts: list[str], named: list[str | None], words: Distinct, rules: Rules) -> tuple[Fault, ...]:
    """NA among abbreviations such as EU may be a level, and a registry's UNK or NASK may be none."""
    levels = sorted(set(filter(None, named)))
    doubtful = set()
    if set(REGISTRY_CODES) & set(levels):
        doubtful = {*REGISTRY_CODES, *OTHER_REGISTRY_CODES} & set(levels)
    is_yes_or_no = {"YES", "TRUE", "POS"} & set(levels)
    abbreviated = not is_yes_or_no and all(re.fullmatch("[A-Z]{2,5}", level) for level in levels)
    is_text = rules.dialect.quotes_na if rules.dialect.quotes_na is not None else abbreviated
    if levels and is_text and not find_level("NA", level_lookup(rules.missing, ())):
        doubtful.add("NA")

    def unclear(cells: str) -> str:
        every = private(", ".join(map(as_typed, sorted({*levels, *doubtful} & {*levels, *texts})[:MOST_LEVELS])))
        return (
            f"could be a level or a code for missing. {rules.declare_missing(cells)}"
            f"If it is a level, set {rules.setting(f'levels: [{every}]')}."
        )

    return faults_at(np.isin(texts, list(doubtful)), words.positions, unclear) if doubtful else ()


def level_lookup(levels: Iterable[str], codes: Iterable[tuple[str, str]]) -> Lookup:
    """Every way of naming a level. Later entries win: codes over labels, exact spellings over folded ones."""
    names = [*((level, level) for level in levels), *codes]
    lookup: dict[str | float, str] = {}
    for name, level in names:
        # The space keeps a folded spelling apart from the exact ones.
        lookup[f" {level_key(name)}"] = level
        if (number := as_number(name)) is not None:
            lookup[number] = level
    lookup.update(names)
    return lookup


def find_level(text: str, lookup: Lookup) -> str | None:
    if not lookup:
        return None
    return lookup.get(text) or lookup.get(f" {level_key(text)}") or lookup.get(as_number(text))  # type: ignore[arg-type]


def _commonest_spellings(texts: Mapping[int, str], words: Distinct) -> dict[str, str]:
    # Counting a million rows is needed only where two spellings compete.
    counts = words.counts if len(set(map(level_key, texts.values()))) < len(texts) else np.ones(len(words.texts))
    uses: Counter[str] = Counter()
    for place, text in texts.items():
        uses[text] += int(counts[place])
    spelling: dict[str, str] = {}
    # Among equals "Male" is preferred to "MALE", "male" and "Male.".
    for text in sorted(uses, key=lambda text: (-uses[text], len(text), text != text.capitalize(), text)):
        key = level_key(text)
        spelling.setdefault(key, key if key.lstrip("-").isdecimal() else text)
    return spelling


def _in_order(levels: Iterable[str]) -> list[str]:
    def rank(level: str) -> tuple[bool, float, str, str]:
        interval = INTERVAL_START.fullmatch(level)
        number = as_number(interval[1].lower().replace("inf", "1e300") if interval else level)
        return number is None, number or 0.0, level.casefold(), level

    return sorted(levels, key=rank)
