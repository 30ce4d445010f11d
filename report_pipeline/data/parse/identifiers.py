"""Keys, and the doubts about them: those written only on the first of their rows, and those that stand for nobody."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from report_pipeline.data.parse.cells import DASHES, MARKERS, NO_ANSWER, PADDING, among, as_text, distinct, matches
from report_pipeline.data.parse.values import Fault, Rules, faults_in
from report_pipeline.data.table import Floats, Request, Table

# Exports write ="007", and 12.0 for 12. But 12,000 is not 12.
PACKAGING = r'^="([^"]*)"$|^(-?\d+)[.,]0{1,2}$|^(-?\d+)\.0{3,}$'
# R writes 100000 as 1e+05. With more digits than this, a spreadsheet may have rounded a long identifier.
SHORT_EXPONENT = r"^\d(\.\d{1,3})?e\+(0\d|1[0-4])$"
NO_KEY = rf"{NO_ANSWER.pattern}|^(none|x{{3,}}|\?+|tb[acd]|anon(ymous)?)$"
# As in P999, 000-00-0000 and 123456789.
MADE_UP = rf"(?:^|\D)(0+|99|0?1234567\d*|{'|'.join(f'{digit}{{3,}}' for digit in range(1, 10))})$"
# Excel saves a number of 12 digits or more as 1.23457E+11.
ROUNDED = r"^\d[.,]\d{2,5}E\+\d\d$"
ODD_KEY = rf"^\D+$|^-\d+$|^(?i:unk|missing)|{MADE_UP}|{ROUNDED}"
PLACEHOLDER = (
    "looks like a placeholder, such as unknown or 9999, and would tie together rows that have nothing in common"
)
CUT_SHORT = "has been rounded by a spreadsheet, so it may stand for several keys. Export the column again as text"
FEWEST_NUMBERED, FEWEST_COMPARED, MOST_SAMPLED = 5, 10, 20_000


def as_keys(cells: pa.ChunkedArray, rules: Rules, exact: bool = False) -> pa.Array:
    """The same text for each way of storing a key, and null for a blank. As text, 007 and 7 stay apart."""
    texts = _unpacked(cells)
    folded = _folded(texts)
    markers = {*MARKERS, *DASHES, *_folded(_unpacked(rules.missing)).to_pylist()}
    blank = pc.is_in(folded, pa.array(markers - set(map(str.lower, rules.declared.levels)), pa.string()))
    keys = texts if exact else folded
    return pc.if_else(blank, None, keys) if pc.any(blank).as_py() else keys


def anonymous_codes(cells: pa.ChunkedArray, rules: Rules) -> Floats:
    words = distinct(cells)
    codes = pc.dictionary_encode(as_keys(pa.chunked_array([words.texts]), rules)).indices
    return codes.cast(pa.float64()).to_numpy(zero_copy_only=False)[words.positions]


def _unpacked(cells: pa.ChunkedArray | Iterable[str]) -> pa.Array:
    texts = as_text(cells).combine_chunks() if isinstance(cells, pa.ChunkedArray) else pa.array(cells, pa.string())
    texts = pc.utf8_trim(texts.fill_null(""), PADDING)
    # A search of all the bytes at once spares most columns both patterns.
    if not re.search(rb"[=.,+]", texts.buffers()[2] or b""):
        return texts
    texts = pc.replace_substring_regex(texts, PACKAGING, r"\1\2\3")
    short = matches(texts, SHORT_EXPONENT)
    return pc.replace_with_mask(texts, short, as_text(texts.filter(short).cast(pa.float64())))


def _folded(texts: pa.Array) -> pa.Array:
    """One program writes é as one character, and another as two."""
    return pc.utf8_lower(texts if pc.all(pc.string_is_ascii(texts)).as_py() else pc.utf8_normalize(texts, "NFKD"))


def unfilled_identifiers(codes: Floats, rules: Rules) -> tuple[Fault, ...]:
    """The blanks, where most values head a run of them and none follows itself. NaN marks a blank."""
    blank = np.isnan(codes)
    if rules.declared.fill_down is not None or not blank.any() or blank[0]:
        return ()
    written = codes[~blank]
    runs = np.count_nonzero(blank[1:] & ~blank[:-1])
    if runs < 2 or 2 * runs < len(written) or (written[1:] == written[:-1]).any():
        return ()
    question = (
        "is blank, and each value seems to be written only on the first of its rows. "
        f"Set {rules.setting('fill_down: true')} to repeat it, or `fill_down: false` if the blanks are unknown."
    )
    return faults_in(blank, question)


def placeholder_keys(
    cells: pa.ChunkedArray, codes: NDArray[np.int64], rules: Rules, fewest_rows: int
) -> tuple[Fault, ...]:
    """Keys such as "unknown" or P999, which several subjects may share. `codes` tell the keys apart; -1 is a blank."""
    uses = np.bincount(codes + 1)[1:]
    shared = np.flatnonzero(uses >= (fewest_rows if len(uses) <= MOST_SAMPLED else 2))
    # Among very many keys, only a placeholder with more rows than most could matter.
    if len(shared) > MOST_SAMPLED:
        shared = shared[np.argsort(-uses[shared], kind="stable")[:MOST_SAMPLED]]
    if not len(shared):
        return ()
    row_of = np.zeros(len(uses) + 1, np.intp)
    row_of[codes] = np.arange(len(codes))
    texts = _unpacked(cells.take(row_of[shared]))
    if not (odd := matches(texts, ODD_KEY)).any():
        return ()
    texts, suspects, is_plain = texts.filter(odd), shared[odd], uses > 0
    is_plain[suspects] = False
    plain = np.flatnonzero(is_plain)
    others = _unpacked(cells.take(row_of[np.r_[plain[:: len(plain) // MOST_SAMPLED + 1], plain[-1:]]]))
    numbered = len(plain) * np.count_nonzero(matches(others, r"^([^-].*)?\d")) / max(len(others), 1)
    # A word or a minus stands out among numbers, and 999 where no other key is in the 900s or has so many rows.
    is_word, is_negative, is_made_up = ~matches(texts, r"\d"), matches(texts, r"^-\d"), matches(texts, MADE_UP)
    usual = _last_numbers(others)
    is_beyond = is_made_up & (_last_numbers(texts) > 1.11 * usual.max(initial=0))
    apart = matches(texts, NO_KEY) | (is_beyond & matches(texts, "99$"))
    for kind in (is_word, is_negative):
        apart |= kind & (numbered >= FEWEST_NUMBERED * kind.sum())
    if len(plain) >= FEWEST_COMPARED:
        apart |= is_beyond | ((is_made_up | is_negative) & (uses[suspects] > 1.5 * uses[plain].max()))
    if numbered >= FEWEST_NUMBERED:
        # Subjects may be numbered from zero, but then the next are near, and 0000 opens the file.
        apart |= matches(texts, r"^\D*0[0\W]*$") & (usual.min() > 10 * max(np.ptp(usual) / len(usual), 1))
        apart |= matches(texts, r"^0[0\W]+0$") & (suspects != codes[0])
    doubts = {PLACEHOLDER: apart, CUT_SHORT: matches(texts, ROUNDED)}
    unsettled = ~among(texts, _unpacked(rules.declared.valid).to_pylist())
    doubted = {why: suspects[found & unsettled] for why, found in doubts.items()}
    return tuple(Fault(np.isin(codes, keys), rules.doubting(why)) for why, keys in doubted.items() if len(keys))


def _last_numbers(texts: pa.Array) -> Floats:
    """The number that each key ends in, or 0."""
    return pc.extract_regex(texts, r"(?P<digits>\d{1,30})$").flatten()[0].cast(pa.float64()).fill_null(0).to_numpy()


def filled_down(table: Table, request: Request) -> Table:
    """In each column that is declared so, give a blank cell the value above it."""
    columns = dict(table.columns)
    for name, column in table.columns.items():
        if request.declared(name).fill_down:
            words = distinct(column.cells)
            blank = matches(words.texts, "^$")[words.positions]
            above = np.maximum.accumulate(np.where(blank, 0, np.arange(len(blank))))
            columns[name] = replace(column, cells=column.cells.take(above))
    return replace(table, columns=columns)
