"""How the figures of a model read: what its fitted values and its effects are in the outcome's own terms."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from report_pipeline.config.terms import Outcome

# The exponential of anything much larger overflows.
LARGEST_LOG = 700.0


@dataclass(frozen=True)
class EffectScale:
    wording: str
    """The overlay in templates/wording that has its sentences; empty for the plain ones."""
    in_outcome_units: Callable[[Any], Any]
    """The inverse link, for a fitted value or an array of them."""
    ratio: bool
    """Whether its effects are logs of ratios, which read as percentage changes."""
    link: Callable[[Any], Any] = np.asarray
    noun: str = ""
    """What its measures are named after: risk or rate."""
    factor: float = 1.0
    unit: str | None = None
    """Figures in the outcome's units are shown times `factor`, and in `unit` where the scale has one of its own."""
    shared_wording: str = ""
    """An overlay that it has in common with other scales, under its own."""
    as_ratios: bool = False
    """Whether tables, plots and intervals give the ratio itself, and only the words a percentage."""

    @staticmethod
    def of(outcome: Outcome, compares: bool = True) -> "EffectScale":
        scale = GEOMETRIC if outcome.transform else SCALES[outcome.kind]
        return RISK_BY_HORIZON if scale is HAZARD and not compares else scale

    @property
    def of_funnels(self) -> "EffectScale":
        """A funnel plot has risks and rates as they are, since one of zero has no place on the scale of the model."""
        return replace(self, in_outcome_units=DIFFERENCE.in_outcome_units, ratio=False) if self.noun else self

    @property
    def is_risk(self) -> bool:
        """Whether a row has the event or not, so that the rows without it count as much as those with it."""
        return self.noun == "risk"

    def as_shown(self, effect: float) -> float:
        return 100 * float(np.expm1(min(effect, LARGEST_LOG))) if self.ratio else self.factor * effect

    def change(self, fitted: float, effect: float) -> float:
        """What an effect adds to a fitted value, in the outcome's units."""
        return float(self.in_outcome_units(fitted + effect) - self.in_outcome_units(fitted)) if self.ratio else effect


def _log(values: Any) -> Any:
    return np.log(np.where(values > 0, values, np.nan))


def _exp(fitted: Any) -> Any:
    return np.exp(np.minimum(fitted, LARGEST_LOG))


def _logit(values: Any) -> Any:
    return _log(values) - _log(1 - values)


def _expit(fitted: Any) -> Any:
    return 1 / (1 + _exp(-fitted))


def _log_hazard(risks: Any) -> Any:
    return _log(-_log(1 - risks))


def _risk_of_log_hazard(cumulative: Any) -> Any:
    return -np.expm1(-_exp(cumulative))


DIFFERENCE = EffectScale("", lambda fitted: fitted, ratio=False)
GEOMETRIC = EffectScale("when_logged", _exp, ratio=True, link=_log)
RISK = EffectScale("when_binary", _expit, False, _logit, "risk", 100, "%", "when_events")
RATE = EffectScale("when_count", _exp, True, _log, "rate", 1, "", "when_events")
HAZARD = EffectScale("when_survival", _exp, True, _log, "hazard", 1, "", "when_events", as_ratios=True)
RISK_BY_HORIZON = EffectScale("", _risk_of_log_hazard, False, _log_hazard, "risk", 100, "%", "when_events")
SCALES = {"measurement": DIFFERENCE, "binary": RISK, "count": RATE, "time_to_event": HAZARD}
