"""Text to numbers, with decimal marks, grouped thousands and units settled by evidence or refused."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from report_pipeline.data.parse.cells import NUMBER_MARKERS, PROBE_CELLS, Distinct, matches
from report_pipeline.data.parse.values import Rules, Values, faults_at
from report_pipeline.data.table import Floats, Mask

SPACING = "[ '’\xa0\u2009\u202f]"
# Word processors turn a minus into a dash.
SIGN = "[-+−–]"
OTHER_MARK = {".": ",", ",": "."}
EITHER_WAY = rf"^{SIGN}?[1-9]\d{{0,2}}[.,]\d{{3}}$"
MARKER_SPELLINGS = {spelling for marker in NUMBER_MARKERS for spelling in (marker, marker.upper(), marker.title())}
CACHED_ROWS, PROBE_ROWS = 16_384, 1024
SINGLE_DIGITS = 7
# Those that a double holds exactly.
POWERS_OF_TEN = 10.0 ** np.arange(23)
# A laboratory's result that lies beyond what it can measure.
LIMIT, BELOW_LIMIT, STRICT_LIMIT = r"^=?[<≤＜>≥＞]=?\s*|\b\+$", "[<≤＜]", "^[<＜>＞][^=]"


def _pattern(decimal: str) -> str:
    group = f"[{OTHER_MARK[decimal]}]"
    lakhs = r"|[1-9]\d?(,\d\d)+,\d{3}" if decimal == "." else ""
    whole = rf"(\d+|[1-9]\d{{0,2}}(({group}\d{{3}})+|({SPACING}\d{{3}})+){lakhs})"
    return rf"{SIGN}?({whole}([{decimal}]\d*)?|[{decimal}]\d+)([eE][-+]?\d+)?"


NUMBER = {mark: f"^{_pattern(mark)}$" for mark in OTHER_MARK}
ANY_NUMBER = f"^({_pattern('.')}|{_pattern(',')})$"
# Digits and marks alone, such as <5, 120/80 or a date.
NUMBER_LIKE = r"^\W*\d[\d\W]*([eE][-+]?\d+)?$"


@np.errstate(all="ignore")
def without_noise(results: Floats, operands: Sequence[Floats] = (), steps: float = 1e9) -> Floats:
    """Make 8.2 - 7.7 exactly 0.5: a result is a multiple of 1 / `steps` where only rounding parts it from one.

    The rounding is judged by the size of the results, or of `operands` where these may have cancelled.
    """
    results = np.array(results, dtype=np.float64)
    for start in range(0, results.size, CACHED_ROWS):
        span = slice(start, start + CACHED_ROWS)
        block = results.reshape(-1)[span]
        short, size = np.rint(block * steps) / steps, np.abs(block)
        scale = reduce(np.fmax, (np.abs(each[span] if each.ndim else each) for each in operands), size)
        np.copyto(block, short, where=(np.abs(short - block) <= 1e-14 * scale) & (size < 1e15 / steps))
    return results


@np.errstate(all="ignore")
def as_entered(numbers: pa.ChunkedArray, is_printed: bool = False) -> Floats | None:
    """Single precision holds 5.7 as 5.69999981, and keeps that when it is widened or printed. This gives back 5.7.

    None if the numbers were never in single precision, or if hardly any of them was typed.
    """
    digits = SINGLE_DIGITS - is_printed
    probe = numbers.take(np.arange(0, len(numbers), len(numbers) // PROBE_ROWS + 1)).to_numpy()
    typed = _shortened(probe, digits)
    if np.isnan(typed).sum() - np.isnan(probe).sum() > max(len(probe), PROBE_ROWS / 2) / 2:
        return None
    if is_printed and not (np.abs(typed - probe) > 0).any():
        return None
    # Most numbers of a column have as many decimals as the probe's, and then need no scale of their own.
    typed = typed[~np.isnan(typed)]
    scale = next((power for power in POWERS_OF_TEN if (np.rint(typed * power) / power == typed).all()), 1.0)
    entered = np.empty(len(numbers))
    # In blocks, which stay in the processor's cache.
    for start in range(0, len(numbers), CACHED_ROWS):
        block, short = numbers[start : start + CACHED_ROWS].to_numpy(), entered[start : start + CACHED_ROWS]
        single = block.astype(np.float32, copy=False)
        if not (is_printed or single is block or np.array_equal(single, block, equal_nan=True)):
            return None
        np.divide(np.rint(np.multiply(block, scale, out=short, dtype=np.float64), out=short), scale, out=short)
        if len(rest := np.flatnonzero((short.astype(np.float32) != single) | (np.abs(single) >= 10**digits / scale))):
            own = _shortened(block[rest], digits)
            # Printing rounds off the proof, so every number must then have a short form.
            if is_printed and (np.isnan(own) & ~np.isnan(block[rest])).any():
                return None
            short[rest] = np.where(np.isnan(own), block[rest], own)
    return entered


def _shortened(numbers: Floats, digits: int) -> Floats:
    """The number of so many digits that is the same in single precision, or NaN. A whole number is left as it is."""
    numbers, single = numbers.astype(np.float64), numbers.astype(np.float32)
    scale = POWERS_OF_TEN.take((digits - np.ceil(np.log10(np.abs(single)))).astype(np.int8), mode="clip")
    short = np.rint(numbers * scale) / scale
    return np.where(np.floor(single) == single, numbers, np.where(short.astype(np.float32) == single, short, np.nan))


def looks_numeric(cell: str) -> bool:
    return bool(re.match(NUMBER_LIKE, cell))


def is_measurement(cell: str) -> bool:
    """Whether a cell holds a number, with or without a short unit."""
    return looks_numeric(cell) or bool(re.fullmatch(rf"({SIGN}|[<>])?\d[\d.,]* ?[^\s=:/][^\s=:]{{0,9}}", cell))


def decimal_marks(rows: Sequence[Sequence[str]], first_row: int) -> dict[str, list[int]]:
    """For each decimal mark, the numbers of the rows that prove it."""
    cells = pa.array([cell for cell in set().union(*rows) if "." in cell or "," in cell], pa.string())
    bare, marks = pc.utf8_trim_whitespace(cells), {}
    for mark, pattern in NUMBER.items():
        proves = matches(bare, pattern) & matches(bare, rf"[{mark}]\d") & ~matches(bare, EITHER_WAY)
        proofs = set(cells.filter(proves).to_pylist())
        marks[mark] = [number for number, row in enumerate(rows, first_row) if not proofs.isdisjoint(row)]
    return marks


def plain_numbers(cells: pa.ChunkedArray, rules: Rules) -> Floats | None:
    """The quick way, for a column of nothing but numbers with decimal points and missing markers."""
    usual_mark = "," if rules.dialect.separator == ";" else "."
    if (rules.decimal or rules.dialect.decimal or usual_mark) != ".":
        return None
    markers = pa.array([*MARKER_SPELLINGS, *rules.missing], cells.type)
    nothing = pa.scalar(None, cells.type)
    is_bare = not rules.missing

    def convert(chunk: pa.Array) -> Floats:
        nonlocal is_bare
        if is_bare:
            # Until a marker or a space turns up, the cast alone is twice as quick.
            with suppress(pa.ArrowInvalid):
                return chunk.cast(pa.float64()).to_numpy(zero_copy_only=False)
            is_bare = False
        trimmed = pc.ascii_trim_whitespace(chunk)
        numbers = pc.if_else(pc.is_in(trimmed, markers), nothing, trimmed).cast(pa.float64())
        return numbers.to_numpy(zero_copy_only=False)

    try:
        # A cast fails only after trying every cell, so a column of words is caught on its first few.
        convert(cells[:PROBE_CELLS].combine_chunks())
        numbers, start = np.empty(len(cells)), 0
        for chunk in cells.chunks:
            numbers[start : start + len(chunk)] = convert(chunk)
            start += len(chunk)
    except pa.ArrowInvalid:
        return None
    return numbers


def written_numbers(words: Distinct, filled: Mask, rules: Rules, unit: str = "", may_be_levels: bool = False) -> Values:
    """Read every filled text as a number; those that are not, or could be two numbers, are faults."""
    texts = words.texts
    fits = {mark: matches(texts, pattern) & filled for mark, pattern in NUMBER.items()}
    either = matches(texts, EITHER_WAY) & filled
    counts = words.counts
    proof = {mark: int(counts[fits[mark] & ~fits[other]].sum()) for mark, other in OTHER_MARK.items()}
    proven = max(proof, key=proof.__getitem__) if any(proof.values()) else ""
    decimal = rules.decimal or proven or rules.dialect.decimal or "."
    numbers = _convert(texts, fits[decimal], decimal)
    doubtful = np.zeros_like(either)
    if either.any() and not rules.decimal:
        doubtful = _doubtful(texts, numbers, either, decimal, bool(proven), rules)

    def unreadable(cells: str) -> str:
        remedies = rules.declare_missing(cells)
        if not rules.declared.limits and (matches(texts, LIMIT) & matches(texts, NUMBER_LIKE)).any():
            remedies += (
                f"To read <2 as 2 and >90 or 90+ as 90, set {rules.setting('limits: value')}; `half` reads <2 as 1. "
            )
            if matches(texts, r"\d\+$|^>").any():
                remedies += "A censored time needs a status column too, or it would count as complete. "
        if may_be_levels:
            remedies += f"If the column holds categories, set {rules.setting('type: categorical')}. "
        return f"is not a number. {remedies}To use its row, write a number there."

    other_mark = f"does not use this column's decimal mark, '{decimal}'. Correct the cell, or set data.decimal."
    ambiguous = (
        "is ambiguous: the mark could be a decimal mark or a thousands separator. "
        'Name the decimal mark with `data: {decimal: "."}` or `data: {decimal: ","}`.'
    )
    faults = (
        *faults_at(filled & ~fits["."] & ~fits[","], words.positions, unreadable),
        *faults_at(fits[OTHER_MARK[decimal]] & ~fits[decimal], words.positions, other_mark),
        *faults_at(doubtful, words.positions, ambiguous),
    )
    return Values("numeric", numbers[words.positions], unit=unit, faults=faults, is_inferred=bool(either.any()))


def _convert(texts: pa.Array, readable: Mask, decimal: str) -> Floats:
    bare = pc.replace_substring_regex(texts.filter(readable), rf"{SPACING}|[{OTHER_MARK[decimal]}]|^\+", "")
    bare = pc.replace_substring(pc.replace_substring_regex(bare, "[−–]", "-"), decimal, ".")
    numbers = np.full(len(texts), np.nan)
    numbers[readable] = bare.cast(pa.float64()).to_numpy()
    return numbers


def _doubtful(texts: pa.Array, numbers: Floats, either: Mask, decimal: str, proven: bool, rules: Rules) -> Mask:
    """Which texts such as 1,234 or 1.234 lack the evidence for the reading that they were given."""
    separator = rules.dialect.separator
    as_decimal = either & matches(texts, f"[{decimal}]")
    evidence = proven or bool(rules.dialect.decimal)
    # A lone "1,2" elsewhere in a comma-separated file may be a list of choices.
    decimal_holds = proven or (separator != "," if decimal == "," else evidence or separator != ";")

    others = np.abs(numbers[~either & ~np.isnan(numbers)])
    reaches_hundreds = bool((others >= 100).any())
    in_scale = reaches_hundreds or not len(others)
    if (matches(texts, "[.,].*[.,]") & ~np.isnan(numbers)).any():
        grouping_holds = True
    elif decimal == ",":
        grouping_holds = separator == ";" and in_scale
    else:
        grouping_holds = (evidence and in_scale) or (separator == "," and reaches_hundreds)
    return (as_decimal & (not decimal_holds)) | (either & ~as_decimal & (not grouping_holds))
