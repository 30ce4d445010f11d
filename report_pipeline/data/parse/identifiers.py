"""Doubts about keys: those written only on the first of their rows, and those that stand for nobody."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from report_pipeline.data.parse.cells import (
    NO_ANSWER,
    PADDING,
    among,
    as_keys,
    as_text,
    distinct,
    matches,
    without_point,
)
from report_pipeline.data.parse.values import Fault, Rules
from report_pipeline.data.table import Floats, Mask, Request, Table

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
    return (Fault.saying(blank, question),)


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
    texts = _keys_at(cells, row_of[shared])
    if not (odd := matches(texts, ODD_KEY)).any():
        return ()
    texts, suspects, is_plain = texts.filter(odd), shared[odd], uses > 0
    is_plain[suspects] = False
    plain = np.flatnonzero(is_plain)
    others = _keys_at(cells, row_of[np.r_[plain[:: len(plain) // MOST_SAMPLED + 1], plain[-1:]]])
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
    doubted = {why: suspects[found & ~among(texts, as_keys(rules.declared.valid))] for why, found in doubts.items()}
    return tuple(_doubt(np.isin(codes, keys), why, rules) for why, keys in doubted.items() if len(keys))


def _doubt(rows: Mask, why: str, rules: Rules) -> Fault:
    return Fault(rows, lambda listed: f"{why}. {rules.settle(listed)}")


def _keys_at(cells: pa.ChunkedArray, rows: NDArray[np.intp]) -> pa.Array:
    return without_point(pc.utf8_trim(as_text(cells.take(rows)).combine_chunks(), PADDING))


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
