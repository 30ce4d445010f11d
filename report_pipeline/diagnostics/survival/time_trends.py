"""Whether hazard ratios change over time: the test of R's cox.zph, and the ratios in each period of follow-up."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg

from report_pipeline.diagnostics.survival.one_step import OneStep, cox_of
from report_pipeline.model import Array, Floats
from report_pipeline.model.estimators.cox import CoxFit
from report_pipeline.model.fitted import FittedModel
from report_pipeline.records.checks import TestResult


@dataclass(frozen=True)
class Periods:
    """Stretches of follow-up with about as many events each."""

    ends: Floats
    middles: Floats
    """The median time of each one's events."""
    events: Array
    step: OneStep
    """With a column for each of the varying ones in each period but the first."""
    varying: Floats

    def changes(self, combinations: Floats) -> tuple[Floats, Floats]:
        """For each period (rows) and combination: how far it lies from the model's, and its standard error."""
        later = np.eye(len(self.ends))[:, 1:]
        found = [self.step.change(combinations, np.kron(own, combinations @ self.varying)) for own in later]
        moves, errors = zip(*found, strict=True)
        return np.array(moves), np.array(errors)


@dataclass(frozen=True)
class TimeTrends:
    """`varying` has weights on the fit's columns, for each combination of them whose coefficient may change."""

    cox: CoxFit

    @cached_property
    def _sums(self) -> tuple[Floats, Floats, Floats]:
        likelihood, sets = self.cox.likelihood, self.cox.likelihood.sets
        scaled = np.average(sets.survival_before, weights=sets.counts) - sets.survival_before
        shared, information = likelihood.information(self.cox.columns, scaled, scaled**2)
        return likelihood.score(self.cox.columns, scaled), information, shared

    def trend(self, varying: Floats) -> OneStep:
        """Grambsch and Therneau's score test, along one less the Kaplan-Meier curve."""
        score, information, shared = self._sums
        return OneStep(score @ varying, varying.T @ information @ varying, shared @ varying)

    def global_test(self) -> TestResult:
        width = self.cox.columns.shape[1]
        if not width or not (step := self.trend(np.eye(width))).df:
            return TestResult(reason="no finite hazard ratio has events at different times")
        return TestResult(step.statistic, step.p_value, (step.df,))

    def periods(self, varying: Floats, count: int) -> Periods | None:
        """None where the events are too tied to be divided."""
        likelihood, sets = self.cox.likelihood, self.cox.likelihood.sets
        times = sets.times.repeat(sets.counts)
        cuts = np.quantile(times, np.arange(1, count) / count, method="lower")
        ends = np.union1d(np.minimum(cuts, sets.times[-2:][0]), times[-1:])
        if len(ends) < 2:
            return None
        places = np.searchsorted(ends, sets.times)
        events = np.bincount(places, sets.counts).astype(int)
        later = [(places == place).astype(float) for place in range(1, len(ends))]
        shared = [each @ varying for each in likelihood.information(self.cox.columns, *later)]
        step = OneStep(
            np.concatenate([likelihood.score(self.cox.columns, weights) @ varying for weights in later]),
            linalg.block_diag(*(varying.T @ each for each in shared)),
            np.hstack(shared),
        )
        return Periods(ends, times[np.cumsum(events) - events // 2 - 1], events, step, varying)


def trends_in(fit: FittedModel) -> TimeTrends:
    trends: TimeTrends = fit.remembered.setdefault(TimeTrends, TimeTrends(cox_of(fit)))
    return trends
