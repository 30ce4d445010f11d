"""The descriptive statistics of one group. A new one is added to `figures`, and results.json then has it."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from report_pipeline.config.terms import COUNTED, Outcome
from report_pipeline.model import Array, Floats
from report_pipeline.model.design.basis import transformed
from report_pipeline.model.design.events import time_at_risk
from report_pipeline.model.design.groups import group_codes, share_varying
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.design.selection import column_values, missing_in
from report_pipeline.model.design.weights import EQUAL, weights_as_read
from report_pipeline.model.row_blocks import gram
from report_pipeline.records.dataset import Dataset, Variable
from report_pipeline.records.descriptives import Correlation, Group, Kind, Population, Statistic
from report_pipeline.records.scale import EffectScale


def figures(sample: Sample, variable: Variable, brief: bool) -> Iterator[tuple[str, float | None, Kind, str | None]]:
    """Each one's name, value, kind and level. Counts are never weighted."""
    name = variable.name
    if variable.levels:
        counts, shares = sample.level_counts(name).tolist(), sample.level_shares(name).tolist()
        for level, count, share in zip(sample.variables[name].levels, counts, shares, strict=True):
            if count or level in variable.levels:
                yield "count", count, "summary", level
                yield "share", share, "summary", level
        return
    mean, sd = sample.mean_and_sd(sample.columns[name])
    yield "mean", mean, "summary", None
    yield "sd", None if np.isnan(sd) else sd, "summary", None
    if not brief:
        minimum, q1, median, q3, maximum = sample.profile(name).centiles[::25].tolist()
        yield "minimum", minimum, "extreme", None
        yield "q1", q1, "centile", None
        yield "median", median, "centile", None
        yield "q3", q3, "centile", None
        yield "maximum", maximum, "extreme", None


@dataclass(frozen=True)
class Members:
    """The rows of a data set that make one group."""

    dataset: Dataset
    mask: Array
    population: Population
    level: str | None = None
    as_read: bool = False
    """Whether every row counts alike, whatever its weight."""

    @cached_property
    def places(self) -> Array:
        return np.flatnonzero(self.mask)

    @cached_property
    def group(self) -> Group:
        return Group(self.population, self.level, self.dataset.frame.index.to_numpy()[self.places])

    @cached_property
    def subjects(self) -> Array | None:
        return group_codes(self.dataset.roles["id"][self.places]) if "id" in self.dataset.roles else None

    @property
    def subject_count(self) -> int:
        return len(self.group.rows) if self.subjects is None else int(self.subjects.max(initial=-1)) + 1

    def at(self, column: str, level: str) -> "Members":
        code = self.dataset.variables[column].levels.index(level)
        return replace(self, mask=self.mask & (column_values(self.dataset, column) == code), level=level)

    def fixed(self, names: Iterable[str]) -> list[str]:
        """The columns in which no subject has two values."""
        if (subjects := self.subjects) is None or self.subject_count == len(subjects):
            return list(names)
        return [name for name in names if is_fixed(column_values(self.dataset, name)[self.places], subjects)]

    def size(self, name: str, value: int, variable: str | None = None) -> Statistic:
        return Statistic(self.group, variable, name, value, "size")

    def sizes(self) -> Iterator[Statistic]:
        yield self.size("n", len(self.group.rows))
        if self.subjects is not None:
            yield self.size("subjects", self.subject_count)

    def described(
        self, variables: Iterable[Variable], per_subject: Collection[str] = (), brief: bool = False
    ) -> Iterator[Statistic]:
        for variable in variables:
            name, once = variable.name, variable.name in per_subject
            sample = self._recorded(name, once)
            yield self.size("recorded", len(sample), name)
            yield self.size("missing", (self.subject_count if once else len(self.group.rows)) - len(sample), name)
            for figure in figures(sample, variable, brief) if len(sample) else ():
                yield Statistic(self.group, name, *figure, once)
            if once and variable.levels and self.level is None:
                every = self._recorded(name, False)
                for level, rows in zip(every.variables[name].levels, every.level_counts(name).tolist(), strict=True):
                    yield Statistic(self.group, name, "rows", rows, "summary", level, once)

    def of_outcome(self, outcome: Outcome) -> Iterator[Statistic]:
        sample = self._recorded(outcome.column, False)
        if outcome.follow_up:
            time, counts = (
                column_values(self.dataset, name)[self.mask] for name in (outcome.follow_up, outcome.column)
            )
            time = time[~missing_in(counts)]
            # A follow-up that is to be imputed is taken to be the average.
            sample = sample.with_column(
                self.dataset.variables[outcome.follow_up], np.nan_to_num(time, nan=float(np.nanmean(time)))
            )
        yield Statistic(self.group, outcome.column, "typical_outcome", typical_outcome(sample, outcome))
        if outcome.kind in COUNTED:
            yield Statistic(self.group, outcome.column, "events", int(sample.columns[outcome.column].sum()))

    def _recorded(self, name: str, per_subject: bool) -> Sample:
        values = column_values(self.dataset, name)[self.places]
        lacking = missing_in(values)
        kept: Array | slice = np.flatnonzero(~lacking) if lacking.any() else slice(None)
        if per_subject and self.subjects is not None:
            kept = np.arange(len(values))[kept][np.unique(self.subjects[kept], return_index=True)[1]]
        weights = (EQUAL if self.as_read else weights_as_read(self.dataset)).take(self.places).take(kept)
        return Sample({name: values[kept]}, self.dataset.variables, self.group.rows[kept], None, False, weights=weights)


def is_fixed(values: Array, within: Array) -> bool:
    """Whether the values recorded are alike wherever rows share a code."""
    known = ~missing_in(values)
    return not (known.any() and share_varying(within[known], values[known]))


def typical_outcome(sample: Sample, outcome: Outcome) -> float:
    if not len(sample):
        return float("nan")
    if outcome.status:
        return sample.mean(sample.columns[outcome.column])
    if outcome.kind in COUNTED:
        return sample.mean(sample.columns[outcome.column]) / sample.mean(time_at_risk(sample, outcome))
    return float(EffectScale.of(outcome).in_outcome_units(sample.mean(transformed(sample, outcome))))


def correlations(sample: Sample) -> tuple[Correlation, ...]:
    names = [name for name in sample.columns if not sample.variables[name].levels and sample.profile(name).distinct > 1]
    if len(names) < 2:
        return ()
    means, sds = np.array([(sample.profile(name).mean, sample.profile(name).sd) for name in names]).T
    weights = sample.weights.relative

    def deviations(block: slice) -> Floats:
        centred = np.array([sample.columns[name][block] for name in names]) - means[:, None]
        return weights.take(block).scale_by_roots(centred)

    matrix = np.clip(gram(deviations, len(sample), len(names)) / np.outer(sds, sds) / (len(sample) - 1), -1, 1).tolist()
    return tuple(Correlation(names[i], names[j], matrix[i][j]) for i, j in combinations(range(len(names)), 2))
