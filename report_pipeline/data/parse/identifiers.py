"""Doubts about keys: those written only on the first of their rows, and those that stand for nobody."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from report_pipeline.data.parse.cells import NO_ANSWER, among, as_text, distinct, has_letters, matches, to_mask
from report_pipeline.data.parse.values import Fault, Rules
from report_pipeline.data.table import Floats, Request, Table

ODD_KEY = r"^(\D+|-\d+|0+|99+)$"
NO_KEY = rf"{NO_ANSWER.pattern}|^(none|x{{3,}}|\?+|tb[acd]|anon(ymous)?)$"
FEWEST_NUMBERED = 5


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


def placeholder_keys(cells: pa.ChunkedArray, codes: NDArray[Any], rules: Rules, fewest_rows: int) -> tuple[Fault, ...]:
    """Keys such as "unknown" or 9999, which several subjects may share. `codes` tell the keys apart."""
    texts = as_text(cells)
    # Most keys are serial numbers, and those that start with 1 to 8, or are like P01, need no pattern.
    outer = to_mask(pc.or_(pc.less(texts, "1"), pc.greater_equal(texts, "9"))) & (codes >= 0)
    if has_letters(texts):
        outer &= ~(to_mask(pc.greater(texts, "A")) & to_mask(pc.ascii_is_decimal(pc.utf8_slice_codeunits(texts, -1))))
    others = texts.filter(outer)
    if not (odd := matches(others, ODD_KEY)).any():
        return ()
    words, places = distinct(others.filter(odd)), np.flatnonzero(outer)[odd]
    uses = np.bincount(codes[codes >= 0].astype(np.intp))
    uses[codes[places].astype(np.intp)] = 0
    # A word stands out among numbers, and 999 where no other key is in the 900s.
    numbered = np.count_nonzero(uses) >= FEWEST_NUMBERED * np.count_nonzero(~matches(words.texts, r"\d"))
    nines = pc.binary_length(others.filter(to_mask(pc.starts_with(others, "9")) & ~odd)).unique()
    apart = matches(words.texts, "^9") & ~to_mask(pc.is_in(pc.binary_length(words.texts), nines))
    apart |= matches(words.texts, r"^-\d") & (np.count_nonzero(uses) >= FEWEST_NUMBERED * len(words.texts))
    apart |= matches(words.texts, r"\d") & (words.counts > 1.5 * uses.max()) & (np.count_nonzero(uses) >= 10)
    apart |= matches(words.texts, NO_KEY) | (~matches(words.texts, r"\d") & numbered)
    rows = np.zeros(len(codes), dtype=bool)
    rows[places] = (apart & (words.counts >= fewest_rows) & ~among(words.texts, rules.declared.valid))[words.positions]
    why = "looks like a placeholder, such as unknown or 9999, and would tie together rows that have nothing in common"
    return (Fault(rows, lambda listed: f"{why}. {rules.settle(listed)}"),) if rows.any() else ()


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
