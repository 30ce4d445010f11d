"""How many subjects the groups among some rows have. Results count rows, and one subject may have many."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from report_pipeline.config.schema import Study
from report_pipeline.config.terms import COUNTED, HAD_OR_NOT
from report_pipeline.model import Array, Floats
from report_pipeline.model.description.statistics import is_fixed
from report_pipeline.model.design.groups import group_codes
from report_pipeline.model.design.selection import column_values
from report_pipeline.records.checks import Check
from report_pipeline.records.cover import covered
from report_pipeline.records.dataset import Dataset, Grouping
from report_pipeline.records.descriptives import Group, Population, Statistic
from report_pipeline.records.estimates import Setting, Value

FIRST_LOOK = 200
PERSON = re.compile(r"(?i)pat|subj|participant|person|pid|mrn")
# A column that is not named for a person is taken to mark subjects only if its groups are this many and this small.
FEWEST_SUBJECTS, MOST_ROWS_EACH = 10, 30


def census_of(dataset: Dataset, study: Study, checks: Mapping[str, Check] | None = None) -> "Census":
    """Without `model.id`, subjects are counted by a column named or laid out like one, or that a check noticed."""
    counts = set(COUNTED) - set(HAD_OR_NOT)
    events = frozenset(model.outcome.column for model in study.models if model.outcome.kind in counts)
    if "id" in dataset.roles:
        return Census(dataset, study.privacy.min_count, dataset.roles["id"], events)
    noticed = [check.measures.get("column") for check in (checks or {}).values()]
    found = {
        name: one.codes
        for name, one in dataset.candidate_groupings.items()
        if one.kind == "subject" or (one.kind != "centre" and (name in noticed or _is_laid_out_by(one)))
    }
    if "cluster" in dataset.roles and PERSON.search(name := str(study.model.cluster)):
        found[name] = dataset.roles["cluster"]
    likely = [
        (bool(PERSON.search(name)), count, name)
        for name, codes in found.items()
        if (count := len(pd.unique(codes))) >= max(FEWEST_SUBJECTS, len(codes) / MOST_ROWS_EACH) or PERSON.search(name)
    ]
    name = max(likely)[2] if likely else ""
    return Census(dataset, study.privacy.min_count, found.get(name), events, name)


def _is_laid_out_by(grouping: Grouping) -> bool:
    """Whether its groups are all of one size, or are words whose rows lie together, as a subject's visits do."""
    codes = group_codes(grouping.codes)
    sizes = np.bincount(codes)
    together = grouping.kind == "text" and np.count_nonzero(np.diff(codes)) == len(sizes) - 1
    return bool(sizes.mean() >= 2 and (together or (sizes.min() == sizes.max() and sizes[0] < len(sizes))))


@dataclass(frozen=True)
class Census:
    dataset: Dataset
    min_count: int
    ids: Floats | None
    events: frozenset[str]
    """Outcomes that count events. Their totals are of the subjects who had any, who are their one level."""
    counted_by: str = ""
    """The column that stands in for `model.id`."""
    rows: Array | None = None
    """Which of the data set's rows are counted; None for all."""
    earlier: "Census | None" = None
    """Of the main analysis. What it hides stays hidden, or the two would fill each other's gaps."""
    spared: frozenset[tuple[str, Value]] = frozenset()
    """Levels that are hidden to cover for a small one only if no other will do."""
    telling: frozenset[tuple[str, Value]] = frozenset()
    """Levels that are hidden, though large, since their counts would give a small group's."""
    _coded: dict[str, tuple[tuple[Value, ...], Array]] = field(default_factory=dict, init=False)
    _sizes: dict[tuple[str, ...], Array] = field(default_factory=dict, init=False)
    _hidden: dict[str, frozenset[Value]] = field(default_factory=dict, init=False)

    def of(self, statistics: Sequence[Statistic], population: Population = "analysed") -> "Census":
        """Of that population, or of the same rows as now where the statistics have none."""
        group = next((one.group for one in statistics if one.group == Group(population, None)), None)
        if group is None:
            return self
        rows = np.zeros(len(self.dataset.frame), bool)
        rows[self.places(group.rows)] = True
        return self._within(rows)

    def at(self, column: str, level: str) -> "Census":
        """Of a subgroup, whose level may be a number as text."""
        values, levels = column_values(self.dataset, column), self.dataset.variables[column].levels
        own = values == levels.index(level) if levels else np.isclose(values, float(level), 1e-13, 0)
        return self._within(self.mask & own)

    def _within(self, rows: Array) -> "Census":
        if self.rows is not None and np.array_equal(rows, self.rows):
            return self
        return replace(self, rows=rows, earlier=None if self.rows is None else self)

    def everyone(self) -> "Census":
        """Of all rows, and in a trial of those that `where` left out too."""
        dataset, wider, ids = self.dataset, self.dataset.before_where, self.ids
        if wider:
            frame = wider.frame.join(dataset.frame.drop(columns=wider.frame.columns, errors="ignore"))
            ids = wider.roles.get(
                "id", ids if ids is None else pd.Series(ids, dataset.frame.index).reindex(frame.index)
            )
            dataset = replace(dataset, frame=frame, variables={**dataset.variables, **wider.variables})
        return Census(dataset, self.min_count, ids if ids is None else np.asarray(ids), self.events, earlier=self)

    def places(self, row_numbers: Any) -> Array:
        return np.asarray(self.dataset.frame.index.get_indexer(row_numbers))

    @cached_property
    def mask(self) -> Array:
        return np.ones(len(self.dataset.frame), bool) if self.rows is None else self.rows

    @cached_property
    def _kept(self) -> Array | slice:
        return slice(None) if self.mask.all() else self.mask

    def values(self, column: str) -> Array:
        return column_values(self.dataset, column)[self._kept]

    @cached_property
    def subjects(self) -> Array | None:
        """A code for each row; None unless some subject has several."""
        codes = None if self.ids is None else group_codes(self.ids[self._kept])
        return codes if codes is not None and codes.max(initial=-1) + 1 < len(codes) else None

    def is_fixed(self, column: str) -> bool:
        """Whether subjects have several rows, and one value in them all."""
        return self.subjects is not None and is_fixed(self.values(column), self.subjects)

    def count(self, places: Array) -> int:
        """The subjects of these rows, among those counted; or the rows, if they are sure to be enough."""
        if self.subjects is not None and len(places) < self.enough_rows:
            places = np.unique(self.subjects[places])
        return len(places)

    def are_few(self, places: Array) -> bool:
        return 0 < self.count(places) < self.min_count

    def rows_for(self, count: int, within: str | None = None) -> int:
        """The fewest rows that are sure to belong to so many subjects; or the same among rows that share a value."""
        if self.subjects is None or count < 2:
            return count
        keys = self.subjects
        if within:
            keys = pd.factorize(keys + len(keys) * (pd.factorize(self.values(within))[0] + 1))[0]
        return 1 + int(np.sort(np.bincount(keys))[1 - count :].sum())

    @cached_property
    def enough_rows(self) -> int:
        return self.rows_for(self.min_count)

    def levels(self, column: str) -> tuple[Value, ...]:
        """A number with just two values marks groups as levels do. Any other number has none."""
        return self._code(column)[0]

    def codes(self, column: str) -> Array:
        return self._code(column)[1]

    def _code(self, column: str) -> tuple[tuple[Value, ...], Array]:
        """The levels, and each row's position among them counted from one, with zero for a missing value."""
        if column not in self._coded:
            values, levels = self.values(column), self.dataset.variables[column].levels
            if levels:
                self._coded[column] = levels, values.astype(np.int16) + 1
            elif column in self.events:
                self._coded[column] = (1.0,), (values > 0).view(np.int8)
            elif two := _two_values(values):
                self._coded[column] = two, (values >= two[0]).astype(np.int8) + (values == two[1])
            else:
                self._coded[column] = (), (values == values).view(np.int8)
        return self._coded[column]

    def has_few_events(self, outcome: str, setting: Setting = ()) -> bool:
        """Whether those with an event, or those without, are a small group among the setting's."""
        return any(self.is_small((*setting, (outcome, side))) for side in self.levels(outcome))

    def sizes(self, *columns: str) -> Array:
        """The subjects at each combination of levels; for a number without levels, those who have a value.

        A cell that is sure to be large enough holds its rows instead, which are far quicker to count.
        """
        if columns not in self._sizes:
            shape = [1 + (len(self.levels(column)) or 1) for column in columns]
            cells = np.zeros(np.count_nonzero(self.mask), np.intp)
            for column, length in zip(columns, shape, strict=True):
                cells *= length
                cells += self._code(column)[1]
            sizes = np.bincount(cells, minlength=prod(shape))
            if self.subjects is not None and sizes[thin := sizes < self.enough_rows].any():
                rows = thin[cells]
                pairs = np.unique(cells[rows] * len(cells) + self.subjects[rows])
                sizes[thin] = np.bincount(pairs // len(cells), minlength=len(sizes))[thin]
            self._sizes[columns] = sizes.reshape(shape)[(slice(1, None),) * len(shape)]
        return self._sizes[columns]

    def size(self, setting: Setting = ()) -> int:
        """Of the group with all the setting's levels. Its other numbers rule out no row."""
        named = {column: self.levels(column).index(value) for column, value in setting if value in self.levels(column)}
        return int(self.sizes(*named)[tuple(named.values())])

    def is_small(self, setting: Setting = ()) -> bool:
        return 0 < self.size(setting) < self.min_count

    def small_cells(self, *columns: str) -> list[dict[str, Value]]:
        """The small groups that these columns' levels make."""
        factors = [column for column in columns if self.levels(column)]
        if not factors:
            return []
        sizes = self.sizes(*factors)
        cells = np.argwhere((sizes > 0) & (sizes < self.min_count))
        return [{name: self.levels(name)[code] for name, code in zip(factors, cell, strict=True)} for cell in cells]

    def hidden(self, column: str) -> frozenset[Value]:
        """The small levels, and then the smallest others, until what the total gives away is a large group."""
        if column not in self._hidden:
            sizes = {level: size for level, size in zip(self.levels(column), self.sizes(column), strict=False) if size}
            hidden = {level for level, size in sizes.items() if size < self.min_count}
            hidden |= {level for name, level in self.telling if name == column}
            hidden |= self.earlier.hidden(column) if self.earlier else set()
            # Where subjects have several rows, two levels may hold the very same ones.
            together = sum if self.subjects is None else max
            order = sorted(sizes, key=lambda level: ((column, level) in self.spared, sizes[level]))
            hidden |= covered(
                hidden & sizes.keys(), order, lambda its: together([sizes[one] for one in its]) < self.min_count
            )
            self._hidden[column] = frozenset(hidden)
        return self._hidden[column]

    def present(self, column: str) -> list[Value]:
        return [level for level, size in zip(self.levels(column), self.sizes(column), strict=False) if size]

    def reference(self, column: str) -> Value:
        usual, present = self.dataset.variables[column].reference, self.present(column)
        return usual if usual is not None and usual in present else present[0]


def _two_values(values: Array) -> tuple[float, ...]:
    first = values[:FIRST_LOOK]
    if len(np.unique(first[first == first])) > 2:
        return ()
    distinct = pd.unique(values[values == values])
    return tuple(sorted(distinct.tolist())) if len(distinct) == 2 else ()
