"""Which counts to withhold, so that no small one can be worked out from the rest and their totals.

A small cell is hidden with others of its row and of its column, and with the cells where those cross. Subjects could
then move round that rectangle without changing any figure that is shown (the hypercube method). Zeros are shown.
"""

from dataclasses import dataclass, field

import numpy as np

from report_pipeline.disclosure.census import Census
from report_pipeline.model import Array
from report_pipeline.records.estimates import Value


@dataclass(frozen=True)
class Hidden:
    """What is withheld of one column in a table with groups. A number without levels has the one level None."""

    levels: frozenset[Value | None] = frozenset()
    """Overall, and so in every group."""
    cells: frozenset[tuple[Value, Value | None]] = frozenset()
    """By group and level."""

    def within(self, group: str | None) -> frozenset[Value | None]:
        return self.levels | {level for its, level in self.cells if its == group}


@dataclass(frozen=True)
class Suppression:
    """For the tables that describe some rows, overall and by the levels of the exposure."""

    census: Census
    exposure: str | None
    earlier: "Suppression | None" = None
    """Of much the same rows. What it hides stays hidden, or the two tables would fill each other's gaps."""
    _hidden: dict[str, Hidden] = field(default_factory=dict, init=False)

    @property
    def groups(self) -> frozenset[Value | None]:
        """Those of which nothing is shown."""
        return self.of(self.exposure).levels if self.exposure else frozenset()

    def of(self, column: str) -> Hidden:
        if column not in self._hidden:
            self._hidden[column] = self._choose(column)
        return self._hidden[column]

    def _choose(self, column: str) -> Hidden:
        census, known = self.census, self.earlier and column in self.earlier.census.dataset.variables
        earlier = self.earlier.of(column) if self.earlier and known else Hidden()
        levels = census.levels(column) or (None,)
        totals = self._line(census.sizes(column), np.array([level in earlier.levels for level in levels]))
        overall = frozenset(level for level, hide in zip(levels, totals, strict=True) if hide)
        if self.exposure in (None, column):
            return Hidden(overall)
        groups, sizes = census.levels(str(self.exposure)), census.sizes(str(self.exposure), column)
        hidden = np.array([group in self.groups for group in groups])[:, None] | totals
        for group, level in earlier.cells:
            if group in groups and level in levels:
                hidden[groups.index(group), levels.index(level)] = True
        for row, place in np.argwhere(self._small(sizes)):
            across, down = self._line(sizes[row], hidden[row]), self._line(sizes[:, place], hidden[:, place])
            hidden[np.ix_(down & (sizes[:, place] > 0), across & (sizes[row] > 0))] = True
        return Hidden(overall, frozenset((groups[row], levels[place]) for row, place in np.argwhere(hidden)))

    def _small(self, sizes: Array) -> Array:
        return np.asarray((sizes > 0) & (sizes < self.census.min_count))

    def _line(self, sizes: Array, already: Array) -> Array:
        """The small cells, and then the smallest others, until what the total gives away is a large group."""
        hidden: Array = already | self._small(sizes)
        # Where subjects have several rows, two cells may hold the very same ones.
        together = np.sum if self.census.subjects is None else np.max
        for place in np.argsort(sizes, kind="stable"):
            filled = sizes[hidden & (sizes > 0)]
            if not len(filled) or (len(filled) > 1 and together(filled) >= self.census.min_count):
                break
            hidden[place] |= sizes[place] > 0
        return hidden
