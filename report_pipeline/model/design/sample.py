"""The rows that enter the fit."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from report_pipeline.model import Array, Floats
from report_pipeline.model.design.groups import cluster_codes, count_subjects
from report_pipeline.model.design.times import Times
from report_pipeline.model.design.weights import EQUAL, Weights
from report_pipeline.records.dataset import Source, Variable
from report_pipeline.records.estimates import Setting


@dataclass(frozen=True)
class Profile:
    mean: float
    sd: float
    centiles: Floats
    """From the minimum at 0 to the maximum at 100."""
    distinct: int


@dataclass(frozen=True)
class Sample:
    columns: Mapping[str, Array]
    """Numbers, or positions in the variable's levels."""
    variables: Mapping[str, Variable]
    row_numbers: Array
    clusters: Array | None
    """Codes from zero; None unless there are two or more clusters and some hold several rows."""
    ordered: bool
    subjects: Floats | None = None
    weights: Weights = EQUAL
    gaps: Mapping[str, Array] = field(default_factory=dict)
    """The positions of missing values, by column. Those to be imputed hold random recorded values until then."""
    source: Source | None = None
    times: Times | None = None
    _profiles: dict[str, Profile] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.row_numbers)

    @property
    def is_simple(self) -> bool:
        """Whether the rows are independent, and have no gaps."""
        return self.related_groups is None and not (self.ordered or self.gaps)

    def row_name(self, position: int) -> str:
        number = self.row_numbers[position]
        return self.source.row_name(number) if self.source else f"row {number}"

    def profile(self, column: str) -> Profile:
        if column not in self._profiles:
            self._profiles[column] = profile_of(self.columns[column], self.weights)
        return self._profiles[column]

    def mean(self, values: Floats) -> float:
        """Of a value for each row, as the fit counts the rows."""
        return self.weights.mean(values)

    def mean_and_sd(self, values: Floats) -> tuple[float, float]:
        return self.weights.mean_and_sd(values)

    def level_counts(self, column: str) -> Array:
        return np.bincount(self.columns[column], minlength=len(self.variables[column].levels))

    def level_shares(self, column: str) -> Floats:
        totals = self.weights.totals(self.columns[column], self.level_counts(column))
        return totals / totals.sum()

    def at(self, setting: Setting) -> Array:
        """Which rows have all the setting's levels. Its numbers rule out no row."""
        rows = np.ones(len(self), dtype=bool)
        for column, level in setting:
            if isinstance(level, str):
                rows &= self.columns[column] == self.variables[column].levels.index(level)
        return rows

    @property
    def related_groups(self) -> Array | None:
        """A code for each row's cluster or PSU; None where there are neither."""
        return self.weights.psus if self.clusters is None else self.clusters

    def are_related(self, parts: Sequence[Array]) -> bool:
        """Whether errors can be correlated between these sets of rows, which together are all of them."""
        if self.clusters is None:
            return self.ordered or self.related_groups is not None
        return sum(len(np.unique(self.clusters[rows])) for rows in parts) > int(self.clusters.max()) + 1

    def subject_count(self) -> int | None:
        """None without an `id`."""
        return None if self.subjects is None else count_subjects(self.subjects)

    def df_within(self, levels: int, residual_df: float) -> float:
        """Of a variance common to so many levels. Clusters that lie within levels lose one each to their means."""
        if self.clusters is None:
            return self.weights.df(residual_df)
        clusters = int(self.clusters.max()) + 1
        return min(max(clusters - levels, clusters // 2), residual_df)

    def take(self, rows: Array | slice) -> Self:
        return replace(
            self,
            gaps={name: np.flatnonzero(~self.recorded(name)[rows]) for name in self.gaps},
            columns={name: values[rows] for name, values in self.columns.items()},
            row_numbers=self.row_numbers[rows],
            clusters=None if self.clusters is None else cluster_codes(self.clusters[rows]),
            subjects=None if self.subjects is None else self.subjects[rows],
            times=self.times and replace(self.times, values=self.times.values[rows]),
            weights=self.weights.take(rows),
        )

    def recorded(self, column: str) -> Array:
        known = np.ones(len(self), dtype=bool)
        known[self.gaps.get(column, [])] = False
        return known

    def where_recorded(self, column: str) -> Self:
        """Without the rows whose value is missing, which are never described as if it had been seen."""
        return self.take(self.recorded(column)) if column in self.gaps else self

    def only(self, columns: Iterable[str]) -> Self:
        names = list(columns)
        if names == list(self.columns):
            return self
        gaps = {name: rows for name, rows in self.gaps.items() if name in names}
        return replace(self, columns={name: self.columns[name] for name in names}, gaps=gaps)

    def with_scores(self, column: str) -> Self:
        """With a column's levels as the numbers 0, 1, 2 and so on."""
        numeric = replace(self.variables[column], levels=(), reference=None)
        return self.with_column(numeric, self.columns[column].astype(float))

    def without(self, positions: Array) -> Self:
        return self.take(np.delete(np.arange(len(self)), positions))

    def with_column(self, variable: Variable, values: Array) -> Self:
        name = variable.name
        return replace(self, columns={**self.columns, name: values}, variables={**self.variables, name: variable})


def profile_of(values: Floats, weights: Weights = EQUAL) -> Profile:
    ordered = np.sort(values)
    distinct = 1 + int(np.count_nonzero(ordered[1:] != ordered[:-1]))
    return Profile(*weights.mean_and_sd(values), weights.centiles(values, ordered), distinct)
