"""One group's risk over time: one less Kaplan and Meier's estimate, or Aalen and Johansen's where events compete."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special
from statsmodels.duration.survfunc import CumIncidenceRight, SurvfuncRight

from report_pipeline.model import Array, Floats
from report_pipeline.model.design.events import CENSORED, COMPETING, EVENT
from report_pipeline.model.survival.partial_likelihood import RiskSets

TIE = 1e-9


@dataclass(frozen=True)
class Figure:
    """An estimate, and how far each row moves it: the infinitesimal jackknife of R's `survfit`.

    For Kaplan and Meier's estimate the squares add up to Greenwood's variance.
    """

    value: float
    influence: Floats


@dataclass(frozen=True)
class Incidence:
    follow_up: Floats
    status: Floats

    @cached_property
    def sets(self) -> RiskSets:
        """At the times of events of either kind."""
        return RiskSets.of(self.follow_up, self.status != CENSORED)

    @cached_property
    def _curve(self) -> tuple[Floats, Floats]:
        if not (self.status == EVENT).any():
            return np.zeros(len(self.sets.times)), np.zeros(len(self.sets.times))
        with np.errstate(divide="ignore", invalid="ignore"):
            if not (self.status == COMPETING).any():
                fitted = SurvfuncRight(self.follow_up, self.status)
                return 1 - fitted.surv_prob, fitted.surv_prob_se
            fitted = CumIncidenceRight(self.follow_up, self.status)
        steps = np.searchsorted(fitted.times, self.sets.times)
        return fitted.cinc[0][steps], fitted.cinc_se[0][steps]

    def at(self, times: Floats) -> tuple[Floats, Floats]:
        """The risks by these times, and their standard errors where rows are independent."""
        steps = np.searchsorted(self.sets.times, times, side="right")
        risks, errors = (np.append(0.0, values)[steps] for values in self._curve)
        return risks, errors

    def reaches(self, time: float) -> bool:
        """Whether the curve is known so far: someone is still followed, or the last to be followed had an event."""
        return bool(self.follow_up.max() >= time or self.sets.counts[-1:].sum() == self.sets.at_risk[-1:].sum() > 0)

    def risk(self, time: float) -> Figure:
        return self._weighted((self.sets.times <= time).astype(float))

    def restricted_mean(self, horizon: float) -> Figure:
        """The mean time before the horizon that passes without the event."""
        lost = self._weighted((horizon - self.sets.times).clip(0))
        return Figure(horizon - lost.value, -lost.influence)

    @cached_property
    def _own_rows(self) -> Array:
        return self.status == EVENT

    @cached_property
    def _own_hazard(self) -> Floats:
        return self.sets.totals(self._own_rows.astype(float))[1] / self.sets.at_risk

    def _weighted(self, weights: Floats) -> Figure:
        """The sum of the curve's steps, each times its weight."""
        sets, steps = self.sets, np.diff(self._curve[0], prepend=0.0) * weights
        survivors, none = sets.at_risk - sets.counts, np.zeros(len(steps))
        # An event adds to its own step, and an event of either kind takes from all the later ones.
        direct = sets.survival_before * weights / sets.at_risk
        later = (np.cumsum(steps) - steps.sum()) / np.where(survivors > 0, survivors, np.inf)
        expected = direct * self._own_hazard + later * sets.counts / sets.at_risk
        influence = sets.accumulated(-expected, later) + self._own_rows * sets.accumulated(none, direct)
        return Figure(float(steps.sum()), influence)


def limits(risks: Floats, errors: Floats, confidence: float) -> tuple[Floats, Floats]:
    """On the log-log scale of one less the risk, which keeps them between 0 and 1. At either end there are none."""
    free = np.where((risks > 0) & (risks < 1 - TIE), 1 - risks, np.nan)
    spread = np.exp(np.minimum(special.ndtri((1 + confidence) / 2) * errors / (free * -np.log(free)), 50))
    return 1 - free ** (1 / spread), 1 - free**spread


def median(times: Floats, risks: Floats) -> float | None:
    """When the risk reaches a half. As in R, it is the middle of a stretch that lies at a half exactly."""
    if not len(reached := np.flatnonzero(risks >= 0.5 - TIE)):
        return None
    passed = np.flatnonzero(risks > 0.5 + TIE)
    return float(times[reached[0]] + times[passed[0] if len(passed) else reached[0]]) / 2
