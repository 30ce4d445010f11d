"""Rows whose label, such as the identifier or the arm, is blank or unlike those of the subjects."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from report_pipeline.data.layout.computed import (
    AVERAGES,
    DEVIATIONS,
    FEWEST_ADDENDS,
    STATISTICS,
    Block,
    Floats,
    Statistic,
)
from report_pipeline.data.layout.uncaptioned import FOOT_ROWS, MOST_ROWS, row_of
from report_pipeline.data.parse.cells import distinct, matches
from report_pipeline.data.table import Mask

MOST_ODD_ROWS = 60
MOST_GROUPS = 12
OPENING_STATISTICS: tuple[Statistic, ...] = (*AVERAGES, *DEVIATIONS, np.sum, np.min, len)


def odd_rows(cells: pa.ChunkedArray, numbers: Sequence[Floats], known: Mask, rows: NDArray[np.int64]) -> Mask:
    """Those that give a statistic of a group, and any that follow the last identifier after a blank row."""
    found = np.zeros(len(rows), dtype=bool)
    if not numbers or not 2 * FEWEST_ADDENDS < len(rows) <= MOST_ROWS:
        return found
    words = distinct(cells)
    labels = words.positions
    # P001 and P017 have one shape. A shape is odd when it is rare, and so is a blank.
    shapes = distinct(pa.chunked_array([pc.replace_substring_regex(words.texts, r"\d+", "0").take(labels)]))
    is_blank = matches(words.texts, "^$")[labels]
    odd = is_blank | (shapes.counts[shapes.positions] == 1)
    foot = next((row for row in range(len(rows) - 1, len(rows) - FOOT_ROWS, -1) if _follows_gap(rows, row)), len(rows))
    stated = np.any([~np.isnan(column) for column in numbers], axis=0)
    is_unlike = shapes.counts.max() >= foot and shapes.positions[0] not in shapes.positions[foot:]
    if len(np.unique(labels[:foot])) == foot and (is_blank[foot:].all() or is_unlike):
        found[foot:] = True
    if odd.sum() > min(MOST_ODD_ROWS, len(rows) / 3):
        odd[:] = False
    odd[foot:] = True
    subjects = ~odd & ~known
    for row in np.flatnonzero(odd & ~known).tolist():
        follows = row > 0 and found[row - 1]
        if follows or _closes_group(row, subjects, labels, rows):
            own, statistics = row_of(numbers, row), STATISTICS if follows else OPENING_STATISTICS
            found[row] |= any(
                block.gives(own, statistics) and (follows or _is_unlikely(own, block))
                for block in (Block(numbers, group) for group in _groups(row, subjects, labels))
            )
    return found & stated & ~known


def _follows_gap(rows: NDArray[np.int64], row: int) -> bool:
    return row >= 2 * FEWEST_ADDENDS and rows[row] - rows[row - 1] > 1


def _closes_group(row: int, subjects: Mask, labels: NDArray[np.int32], rows: NDArray[np.int64]) -> bool:
    """Whether the table ends here, or a blank row follows, or another label's rows begin."""
    later = row + np.flatnonzero(subjects[row:])[:1]
    if not len(later) or rows[later[0]] - rows[row] > later[0] - row:
        return True
    above = labels[:row][subjects[:row]]
    return len(above) >= FEWEST_ADDENDS and len(set(above[-FEWEST_ADDENDS:])) == 1 and labels[later[0]] not in above


def _groups(row: int, subjects: Mask, labels: NDArray[np.int32]) -> Iterator[Mask]:
    """All the subjects, the unbroken run of them above the row, and those of each label."""
    yield subjects
    if len(above := np.flatnonzero(subjects[:row])):
        start = np.flatnonzero(~subjects[: above[-1]]).max(initial=-1) + 1
        yield subjects & (np.arange(len(subjects)) >= start) & (np.arange(len(subjects)) < row)
    if len(levels := np.unique(labels[subjects])) <= MOST_GROUPS:
        yield from (subjects & (labels == level) for level in levels)


def _is_unlikely(own: Floats, block: Block) -> bool:
    """A subject may match a statistic by chance in one column, or on short scales."""
    varied = sum(
        len(np.unique(values)) > 5 for value, values in zip(own, block.columns, strict=True) if not np.isnan(value)
    )
    return varied > 1 or block.has_fewer_digits(own)
