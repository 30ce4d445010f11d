"""The groups of subjects that a row could sum up."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from report_pipeline.data.layout.computed import Comparison, recorded, rounds_to
from report_pipeline.data.table import Floats, Mask

FEWEST_ADDENDS, FOOT_ROWS = 3, 12


class Subjects:
    """A table's columns of numbers, and which rows count as subjects so far."""

    def __init__(self, numbers: Sequence[Floats], rows: NDArray[np.int64], summaries: Sequence[int] = ()) -> None:
        self.numbers, self.size = numbers, len(rows)
        # A view of bytes, since these can be searched from any row for the nearest 0 or 1.
        self._flags = bytearray(b"\1" * self.size)
        self.mask = np.frombuffer(self._flags, bool)
        self.mask[list(summaries)] = False
        has_gaps = rows[-1] - rows[0] >= self.size
        gaps = np.flatnonzero(np.diff(rows) > 1) + 1 if has_gaps else rows[:0]
        is_double_spaced = FEWEST_ADDENDS * len(gaps) > self.size
        # Where each block between blank rows starts, and where the last one ends.
        self.edges = np.array([0, self.size]) if is_double_spaced else np.r_[0, gaps, self.size]

    def has_numbers(self, row: int) -> bool:
        return not all(np.isnan(column[row]) for column in self.numbers)

    def compared(self, row: int, end: int | None = None, levels: Sequence[Mask] = ()) -> Iterator[Comparison]:
        """A row against the subjects above it and below it, as far as a summary, a blank row or the table's end."""
        # The run of subjects above the row is start:end, and the run below it is after:stop.
        end = self._flags.rfind(1, 0, end or row) + 1
        start = self._flags.rfind(0, 0, end) + 1
        after = self._next(1, row + 1)
        stop = self._next(0, after)
        above, below = np.searchsorted(self.edges, [end, after + 1])
        spans = [(start, end), (max(start, self.edges[above - 1]), end)]
        if levels or after >= self.size - FOOT_ROWS:
            spans.append((0, end))
        if not end:
            spans.append((after, self.size))
        if not self.mask[row] and after < self.size:
            spans += [(after, stop), (after, min(stop, self.edges[below]))]
        groups = [(slice(*span), self.mask[slice(*span)]) for span in dict.fromkeys(spans)]
        by_level = ((slice(end), (self.mask & level)[:end]) for level in levels)
        for span, members in (*groups, *by_level):
            comparison = Comparison(self.numbers, row, span, members)
            if comparison.stated and comparison.size > 1:
                yield comparison

    def _next(self, flag: int, start: int) -> int:
        found = self._flags.find(flag, start)
        return self.size if found < 0 else found

    def ends_group(self, labels: NDArray[np.int32], marked: Mask) -> Mask:
        """Which marked rows are followed by a blank row, the table's end or a label that is new."""
        others = np.flatnonzero(~marked)
        is_new = np.r_[labels[others] > np.maximum.accumulate(np.r_[-1, labels[others]])[:-1], True]
        others_above = np.cumsum(~marked)
        next_other = np.r_[others, self.size][others_above]
        next_edge = self.edges[np.searchsorted(self.edges, np.arange(self.size), "right")]
        return marked & (others_above >= FEWEST_ADDENDS) & (is_new[others_above] | (next_edge <= next_other))

    def running_matches(self, start: int, first: int, end: int) -> Mask:
        """Which rows from `first` to `end` give the sums or means of the subjects from `start` down to them."""
        near = np.ones(end - first, dtype=bool)
        for column in self.numbers:
            before, own = recorded(column[start:first], self.mask[start:first]), column[first:end]
            counted = self.mask[first:end] & ~np.isnan(own)
            sums = np.cumsum(np.r_[before.sum(), np.where(counted, own, 0)])[:-1]
            counts = np.cumsum(np.r_[len(before), counted])[:-1]
            near &= rounds_to(np.array([sums, sums / counts]), own).any(axis=0) | np.isnan(own)
            if not near.any():
                break
        return near
