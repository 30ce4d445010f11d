"""Rows that look like summaries although no caption says so."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from report_pipeline.data.layout.computed import DEVIATIONS, FEWEST_ADDENDS, STATISTICS, Block, Floats, rounds_to
from report_pipeline.data.table import Mask

# Summaries between groups are made by hand, so a long table or a large group ends the search.
MOST_ROWS = 20_000
LARGEST_GROUP = 500
FOOT_ROWS = 12
# Small counts often add up by chance.
LEAST_SUM = 15


def row_of(numbers: Sequence[Floats], row: int) -> Floats:
    return np.array([column[row] for column in numbers])


def computed_rows(numbers: Sequence[Floats], known: Mask, rows: NDArray[np.int64]) -> Mask:
    """The sums and means of each group or of all subjects, with the other statistics under them or under a caption."""
    found, size = known.copy(), len(known)
    if not numbers:
        return found & ~known
    gaps = np.flatnonzero(np.diff(rows) > 1) + 1
    if FEWEST_ADDENDS * len(gaps) > size:
        # The file is double-spaced.
        gaps = gaps[:0]
    start = 0
    while start < min(size, MOST_ROWS) and (row := _group_end(numbers, found, start, gaps)) is not None:
        block = Block(numbers, slice(start, row))
        if found[row] or row not in gaps or _is_computed(numbers, row, block):
            found[row] = True
            row = _mark_statistics(numbers, found, row + 1, block)
        start = row
    for row in (*range(max(size - FOOT_ROWS, 1), size), 0):
        others = slice(row) if row else slice(1, None)
        chosen = np.arange(size)[others][~found[others]] if found.any() else others
        if found[row - 1] and row and not found[row]:
            _mark_statistics(numbers, found, row, Block(numbers, chosen))
        elif not found[row] and _may_summarise(numbers, row, chosen):
            found[row] = _is_computed(numbers, row, Block(numbers, chosen))
    return found & ~known


def _group_end(numbers: Sequence[Floats], found: Mask, start: int, gaps: NDArray[np.intp]) -> int | None:
    """The next row that sums up those from `start`, has a caption or follows a blank row."""
    window = np.column_stack([column[start : start + LARGEST_GROUP] for column in numbers])
    sums = np.nancumsum(window, axis=0)[:-1]
    means = sums / np.cumsum(~np.isnan(window), axis=0)[:-1]
    own = window[1:]
    near = (rounds_to(sums, own) | rounds_to(means, own) | np.isnan(own)).all(axis=1)
    stops = found[start + 1 : start + LARGEST_GROUP].copy()
    stops[gaps[slice(*np.searchsorted(gaps, [start + 1, start + len(window)]))] - start - 1] = True
    for place in np.flatnonzero(near | stops).tolist():
        row = start + 1 + place
        if stops[place] or _is_computed(numbers, row, Block(numbers, slice(start, row))):
            return row
    return None


def _may_summarise(numbers: Sequence[Floats], row: int, chosen: slice | NDArray[np.intp]) -> bool:
    """A quick test on one column, which spares a long table the full one."""
    column = next((column for column in numbers if not np.isnan(column[row])), None)
    if column is None:
        return False
    values = column[chosen]
    present = ~np.isnan(values)
    total = values.sum(where=present)
    return bool(rounds_to(np.array([total, total / np.count_nonzero(present)]), column[row]).any())


def _is_computed(numbers: Sequence[Floats], row: int, block: Block) -> bool:
    """Whether the row gives the block's sums or means more exactly than a subject would by chance."""
    own = row_of(numbers, row)
    stated = ~np.isnan(own)
    if stated.sum() < min(2, len(own)) or min(map(len, block.columns)) < FEWEST_ADDENDS:
        return False
    addends = np.array([len(np.unique(values[values > 0])) for values in block.columns])
    exact = np.isclose(own, [values.sum() for values in block.columns], rtol=1e-6, atol=0)
    above_all = own > [values.max() for values in block.columns]
    has_decimals = np.array([(values % 1).any() for values in block.columns])
    sums = exact & above_all & (addends >= FEWEST_ADDENDS) & ((own >= LEAST_SUM) | has_decimals)
    if sums.sum() >= 2 or (sums.any() and addends[sums][0] >= 5 and block.is_summed_by(own)):
        return True
    if not block.gives(own, [np.mean]):
        return False
    has_sd = row + 1 < len(numbers[0]) and block.gives(row_of(numbers, row + 1), DEVIATIONS)
    # The centre point of a design is a mean too, but is measured like the other rows.
    rare_digits = block.has_fewer_digits(own) and (has_sd or len(block.columns[0]) > FEWEST_ADDENDS + 1)
    return rare_digits or (has_sd and block.is_pinned_by(own))


def _mark_statistics(numbers: Sequence[Floats], found: Mask, row: int, block: Block) -> int:
    """Mark the rows from here that give the block's statistics, and return the row after them."""
    while row < len(found) and (found[row] or _is_statistic(row_of(numbers, row), block)):
        found[row] = True
        row += 1
    return row


def _is_statistic(own: Floats, block: Block) -> bool:
    """One of so many statistics often matches the next subject, so most must show in their digits too."""
    if not block.gives(own, STATISTICS):
        return False
    is_spread = (
        np.count_nonzero(~np.isnan(own)) > 1 and block.gives(own, (DEVIATIONS[0], len)) and _lies_outside(own, block)
    )
    return is_spread or block.has_fewer_digits(own) or block.is_pinned_by(own)


def _lies_outside(own: Floats, block: Block) -> bool:
    pairs = zip(own, block.columns, strict=True)
    return any(len(values) and (value < values.min() or value > values.max()) for value, values in pairs)
