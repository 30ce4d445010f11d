"""Whether one more total can be shown without some sum or difference of those shown being that of a small group.

This is query auditing (Chin and Özsoyoğlu, 1982). Subjects that no total tells apart form a cell, and a total is a
vector over the cells. It is refused if some combination of the totals then holds nothing but small cells.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from report_pipeline.model import Array

Vector = dict[int, float]
Pivots = dict[int, tuple[int, Vector]]
"""By cell, the order and the vector that clear that cell from any other."""


class Patterns:
    """Rows, or subjects, grouped by how often each of several sets holds them."""

    def __init__(self, sets: Mapping[Hashable, Array], size: int) -> None:
        codes, used = np.zeros(size, np.intp), 1
        held = {key: np.bincount(members) for key, members in sets.items()}
        for key, members in sets.items():
            own, distinct = pd.factorize(codes[members] * (len(members) + 1) + held[key][members])
            codes[members], used = used + own, used + len(distinct)
        self.codes, distinct = pd.factorize(codes)
        self.count, self.times = len(distinct), {}
        for key, members in sets.items():
            self.times[key] = np.zeros(self.count)
            self.times[key][self.codes[members]] = held[key][members]


class Audit:
    """The totals shown so far of one quantity, over some sets and the levels of one column."""

    def __init__(self, patterns: Patterns, cells: Array, levels: int, subjects: Array, enough: int, least: int) -> None:
        """A row's cell is its pattern times `levels` plus its level. `enough` rows are `least` subjects or more."""
        self._patterns, self._least = patterns, least
        self._sizes = np.bincount(cells, minlength=patterns.count * levels).reshape(-1, levels)
        members: dict[int, set[int]] = defaultdict(set)
        is_thin = ((self._sizes > 0) & (self._sizes < enough)).ravel()
        thin = is_thin[cells] if is_thin.any() else slice(0)
        for cell, subject in zip(cells[thin].tolist(), subjects[thin].tolist(), strict=True):
            members[cell].add(subject)
        self._small = {cell: own for cell, own in members.items() if len(own) < least}
        self._pivots: Pivots = {}
        self._of_small_cells: list[Vector] = []

    @property
    def small_cells(self) -> int:
        return len(self._small)

    def rows(self, key: Hashable, levels: Collection[int]) -> int:
        return int(self._sizes[self._patterns.times[key] > 0][:, list(levels)].sum())

    def admits(self, key: Hashable, levels: Collection[int]) -> bool:
        """Whether the total of a set's rows at these levels may be shown. If so, it counts as shown from now on."""
        if not self._small or key not in self._patterns.times:
            return key in self._patterns.times
        times, width = self._patterns.times[key], self._sizes.shape[1]
        patterns, chosen = np.flatnonzero(times), np.array(list(levels), np.intp)
        down, across = np.nonzero(self._sizes[np.ix_(patterns, chosen)])
        vector = dict(
            zip((patterns[down] * width + chosen[across]).tolist(), times[patterns[down]].tolist(), strict=True)
        )
        if vector and vector.keys() <= self._small.keys() and self._subjects(vector) < self._least:
            return False
        if rest := _reduced(vector, self._pivots, self._small):
            if self._isolates_small_cells([*self._of_small_cells, rest]):
                return False
            self._of_small_cells.append(rest)
        return True

    def _isolates_small_cells(self, vectors: list[Vector]) -> bool:
        """Cells that these vectors never part count as one, and no small group's total can include a large one."""
        while vectors:
            columns: dict[int, list[tuple[int, float]]] = defaultdict(list)
            for place, vector in enumerate(vectors):
                for cell, value in vector.items():
                    columns[cell].append((place, value))
            alike: dict[Any, list[int]] = defaultdict(list)
            for cell, column in columns.items():
                alike[tuple((place, round(value / column[0][1], 7)) for place, value in column)].append(cell)
            small = {cell for cells in alike.values() if self._subjects(cells) < self._least for cell in cells}
            if len(small) == len(columns):
                return True
            pivots: Pivots = {}
            vectors = [rest for vector in vectors if (rest := _reduced(vector, pivots, small))]
        return False

    def _subjects(self, cells: Iterable[int]) -> int:
        return len(set().union(*(self._small[cell] for cell in cells)))


def _reduced(vector: Vector, pivots: Pivots, small: Collection[int]) -> Vector:
    """One step of Gaussian elimination on the large cells: what is left in small cells, unless it gives a new pivot."""
    vector = dict(vector)
    while found := [(pivots[cell][0], cell) for cell in vector if cell in pivots]:
        first = min(found)[1]
        factor = vector[first]
        for cell, value in pivots[first][1].items():
            vector[cell] = vector.get(cell, 0.0) - factor * value
            if abs(vector[cell]) < 1e-9:
                del vector[cell]
    if (large := next((cell for cell in vector if cell not in small), None)) is None:
        return vector
    pivots[large] = len(pivots), {cell: value / vector[large] for cell, value in vector.items()}
    return {}
