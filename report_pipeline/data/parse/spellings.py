"""Two levels that may be one, such as F and Female, or Femal and Female."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher, get_close_matches
from itertools import permutations

import numpy as np

from report_pipeline.config.terms import as_typed
from report_pipeline.data.names import level_key
from report_pipeline.data.parse.cells import NO_ANSWER, as_number
from report_pipeline.data.parse.levels import find_level, level_lookup
from report_pipeline.data.parse.no_answers import YES_AND_NO
from report_pipeline.data.parse.values import Fault, Rules, Values, faults_at
from report_pipeline.data.table import Mask
from report_pipeline.errors import private

MOST_LEVELS, MOST_CODES = 12, 5
# A slip is this many times rarer than the word that was meant, and at least this much like it.
RARER, LIKENESS = 5, 0.9
ROMAN = re.compile("[ivx]+[a-c]?")


def second_spellings(values: Values, rows: Mask, rules: Rules, tested: Sequence[str] = ()) -> tuple[Fault, ...]:
    """Judged on these rows. Where only some levels are `tested`, the spelling of the others does not matter."""
    if rules.declared.levels or rules.declared.differs_by_file or not 1 < len(values.levels) <= MOST_LEVELS:
        return ()
    if not (pairs := list(_alike(values.levels))):
        return ()
    uses = dict(
        zip(values.levels, np.bincount(values.data[rows] + 1, minlength=len(values.levels) + 1)[1:], strict=True)
    )
    meant = {short: word for short, word in pairs if uses[short] and uses[word]}
    # Initials go together, whereas A and B beside Ascites are names.
    letters = {level.upper() for level in values.levels if len(level) == 1 and uses[level] and level not in meant}
    are_initials = letters <= set("YNFMU")
    shortened = [short for short, word in meant.items() if len(short) > 1 and len(word) > len(short) + 2]
    lookup = level_lookup(values.levels, values.codes)
    real, named = ({find_level(text, lookup) for text in texts} for texts in (rules.declared.valid, tested))
    meant = {
        odd: word
        for odd, word in meant.items()
        if (are_initials if len(odd) == 1 else RARER * uses[odd] <= uses[word] or (odd in shortened and shortened[1:]))
        or (_bare(odd) == _bare(word) and (uses[odd], odd) < (uses[word], word))
        or odd.casefold() in ("pos", "neg")
    }
    meant = {odd: word for odd, word in meant.items() if odd not in real}
    doubted = [odd for odd, word in meant.items() if not tested or {odd, word} & named]
    merged = private(", ".join(f"{as_typed(level)}: {as_typed(meant.get(level, level))}" for level in values.levels))

    def question(cells: str) -> str:
        return (
            f"may be a second spelling of another level. If so, set {rules.setting(f'levels: {{{merged}}}')}. "
            + rules.settle(cells)
        )

    return faults_at(np.array([*(level in doubted for level in values.levels), False]), values.data, question)


def is_written_otherwise(text: str, levels: Sequence[str]) -> bool:
    """Whether a config's text that is no level may mean one all the same, as Yes may mean Y, TRUE or 1."""
    near = get_close_matches(text, levels, n=1, cutoff=0.8)
    if any(re.findall(r"\d+", level) == re.findall(r"\d+", text) for level in near):
        return True
    if not 0 < len(levels) <= MOST_LEVELS:
        return False
    # Unknown may well turn up among codes in some other file, and 99 among words.
    is_foreign = all((as_number(level) is None) != (as_number(text) is None) for level in levels)
    is_yes_or_no = any(pair <= set(map(str.casefold, levels)) for pair in YES_AND_NO)
    return (
        (
            is_foreign
            and len(levels) <= MOST_CODES
            and not NO_ANSWER.search(text)
            and 0 <= (as_number(text) or 0) <= MOST_CODES
        )
        or (is_yes_or_no and any(text.casefold() in pair for pair in YES_AND_NO))
        or any(len(short) == 1 for level in levels for short, _ in _alike((text, level)))
    )


def _bare(level: str) -> str:
    """Without accents and what joins words, so that Non-smoker is Nonsmoker. But 1-2 is not 12, nor is ER- ER."""
    letters = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", level_key(level))).replace("–", "-")
    return re.sub(r"(?<=[a-z])[-_](?=[a-z])|(?<!\d) | (?!\d)", "", letters)


def _alike(levels: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each word with another that it opens, as Y does Yes, or nearly is. But I is not III, nor is A the group AB."""
    yield from ((odd, word) for odd, word in permutations(levels, 2) if _bare(odd) == _bare(word))
    for odd, word in permutations(filter(str.isalpha, levels), 2):
        first, second = odd.casefold(), word.casefold()
        is_word = not ROMAN.fullmatch(second) and (len(word) > 2 or second in ("no", "ja", "si"))
        is_near = first[0] == second[0] and SequenceMatcher(None, first, second).ratio() >= LIKENESS
        if is_word and (second.startswith(first) or is_near):
            yield odd, word
