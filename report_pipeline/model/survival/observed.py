"""Groups of rows compared as they are: their risks and restricted means at the horizon, and the log-rank test."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import special
from statsmodels.duration.survfunc import survdiff

from report_pipeline.config.model import ModelConfig
from report_pipeline.model import Array, Floats
from report_pipeline.model.design.events import CENSORED
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.inference import critical_t, difference_by_limits, wilson
from report_pipeline.model.survival.horizon import default_horizon
from report_pipeline.model.survival.incidence import TIE, Figure, Incidence
from report_pipeline.records.checks import TestResult
from report_pipeline.records.estimates import Comparison, Measure, Value

NOT_FOLLOWED = "nobody in a group was followed as far as the horizon"
MOST_CELLS_FOR_LOG_RANK = 2e9


def values_of(sample: Sample, column: str) -> tuple[Value, ...]:
    """A column's levels, or the two values of a number that has only two; otherwise none."""
    if levels := sample.variables[column].levels:
        return levels
    profile = sample.profile(column)
    return tuple(profile.centiles[[0, -1]].tolist()) if profile.distinct == 2 else ()


def grouping_column(sample: Sample, model: ModelConfig) -> str | None:
    """The exposure, or without one the first predictor, that puts the rows into groups."""
    asked = (name for name in model.predictor_columns if model.exposure in (None, name))
    return next((name for name in asked if values_of(sample, name)), None)


def rows_with(sample: Sample, column: str | None, value: Value) -> Array:
    if column is None:
        return np.arange(len(sample))
    return np.flatnonzero(sample.columns[column] == sample.variables[column].code_of(value))


def time_unit(sample: Sample, model: ModelConfig) -> str:
    """As declared, or else the column's label, which often names it."""
    variable = sample.variables[model.outcome.column]
    return variable.unit or variable.label


def horizon_for(sample: Sample, model: ModelConfig) -> float:
    if model.outcome.horizon:
        return model.outcome.horizon
    column, times = grouping_column(sample, model), sample.columns[model.outcome.column]
    groups = [times[rows_with(sample, column, value)] for value in values_of(sample, column)] if column else [times]
    return default_horizon(filter(len, groups), time_unit(sample, model))


def with_horizon(sample: Sample, model: ModelConfig, main: ModelConfig | None) -> ModelConfig:
    """Another analysis of the same times keeps the main one's horizon."""
    outcome = model.outcome
    if not outcome.status or outcome.horizon:
        return model
    shared = main.outcome.horizon if main and main.outcome.column == outcome.column else None
    settled = outcome.model_copy(update={"horizon": shared or horizon_for(sample, model)})
    return model.model_copy(update={"outcome": settled})


@dataclass(frozen=True)
class ObservedGroup:
    rows: Array
    incidence: Incidence
    horizon: float

    @cached_property
    def leaving(self) -> Incidence:
        """The reverse Kaplan-Meier curve, in which the end of follow-up is the event."""
        return Incidence(self.incidence.follow_up, (self.incidence.status == CENSORED).astype(float))

    @cached_property
    def is_followed(self) -> bool:
        return bool(len(self.rows)) and self.incidence.reaches(self.horizon)

    @cached_property
    def risk(self) -> Figure:
        return self.incidence.risk(self.horizon)

    @cached_property
    def restricted_mean(self) -> Figure:
        return self.incidence.restricted_mean(self.horizon)

    @property
    def is_extreme(self) -> bool:
        """Whether the risk is 0 or 1, which Greenwood's formula takes to be exact."""
        return not TIE < self.risk.value < 1 - TIE


@dataclass(frozen=True)
class Observed:
    sample: Sample
    model: ModelConfig
    horizon: float
    _groups: dict[tuple[str | None, Value], ObservedGroup] = field(default_factory=dict, init=False)

    @property
    def follow_up(self) -> Floats:
        return self.sample.columns[self.model.outcome.column]

    @property
    def status(self) -> Floats:
        return self.sample.columns[str(self.model.outcome.status)]

    @property
    def critical_z(self) -> float:
        return critical_t(np.inf, self.model.confidence)

    def group(self, column: str | None, value: Value) -> ObservedGroup:
        if (column, value) not in self._groups:
            rows = rows_with(self.sample, column, value)
            incidence = Incidence(self.follow_up[rows], self.status[rows])
            self._groups[column, value] = ObservedGroup(rows, incidence, self.horizon)
        return self._groups[column, value]

    def std_error(self, *parts: tuple[Array, Floats]) -> float:
        """Of a sum of figures, from each one's rows and their influence on it."""
        rows, influence = (np.concatenate(each) for each in zip(*parts, strict=True))
        sums = influence if self.sample.clusters is None else np.bincount(self.sample.clusters[rows], influence)
        return float(np.linalg.norm(sums))

    def score_limits(self, group: ObservedGroup, confidence: float) -> tuple[float, float]:
        """Wilson's, on the effective number of rows: at a risk of zero, those who were followed to the horizon."""
        risk = min(group.risk.value, 1.0)
        if group.is_extreme:
            size = float(np.count_nonzero((group.incidence.follow_up >= self.horizon) | (group.incidence.status > 0)))
        else:
            size = risk * (1 - risk) / self.std_error((group.rows, group.risk.influence)) ** 2
        return wilson(risk * size, size, confidence)

    def differences(self, comparison: Comparison, confidence: float) -> tuple[Measure, ...]:
        """Nothing, unless the comparison is of two whole groups."""
        column, ends = comparison.predictor, (comparison.end, comparison.start)
        if comparison.at or not comparison.has_fixed_ends or not set(ends) <= set(values_of(self.sample, column)):
            return ()
        end, start = (self.group(column, value) for value in ends)
        if not (end.is_followed and start.is_followed):
            names = ("risk_difference", "rmst_difference")
            return tuple(Measure(name, None, None, None, reason=NOT_FOLLOWED) for name in names)

        def wald(name: str, first: Figure, second: Figure) -> Measure:
            error = self.std_error((end.rows, first.influence), (start.rows, -second.influence))
            margin = critical_t(np.inf, confidence) * error
            difference = first.value - second.value
            if not margin:
                return Measure(name, difference, None, None, reason="neither group has an event before the horizon")
            return Measure(name, difference, difference - margin, difference + margin, "infinitesimal jackknife")

        extreme = end.is_extreme or start.is_extreme
        risk = self._newcombe(end, start, confidence) if extreme else wald("risk_difference", end.risk, start.risk)
        return risk, wald("rmst_difference", end.restricted_mean, start.restricted_mean)

    def _newcombe(self, end: ObservedGroup, start: ObservedGroup, confidence: float) -> Measure:
        sides = ((group.risk.value, *self.score_limits(group, confidence)) for group in (end, start))
        return Measure("risk_difference", *difference_by_limits(*sides), "Newcombe")

    def log_rank(self, column: str, ended: Array) -> TestResult:
        """That the rows which `ended` did so at the same rate in every group."""
        # Whoever leaves before the first such end is in no risk set, and a group of those would make the test singular.
        seen = self.follow_up >= self.follow_up.min(where=ended, initial=np.inf)
        times, groups = self.follow_up[seen], self.sample.columns[column][seen]
        if (count := len(np.unique(groups))) < 2:
            return TestResult(reason="fewer than two groups were at risk")
        if count**2 * len(times) > MOST_CELLS_FOR_LOG_RANK:
            return TestResult(reason="there are too many groups")
        try:
            statistic = float(survdiff(times, ended[seen], groups)[0])
        except np.linalg.LinAlgError:
            return TestResult(reason="the groups' times do not vary enough")
        return TestResult(statistic, float(special.chdtrc(count - 1, statistic)), (count - 1,))
