"""What happened over time in each group, with no model and so with no adjustment."""

from dataclasses import dataclass

from report_pipeline.records.checks import TestResult
from report_pipeline.records.dataset import Variable
from report_pipeline.records.estimates import Comparison
from report_pipeline.records.plots import Array, ScatterData

# More bands than these would hide the curves.
MOST_BANDS = 3
EVERYONE = "all"


@dataclass(frozen=True)
class SurvivalGroup:
    name: str
    n: int
    events: int
    non_events: int
    competing: int
    """Those of the non-events that ended in a competing event."""
    median: float | None = None
    """None where the risk never reaches a half; and so for its limits."""
    median_ci_low: float | None = None
    median_ci_high: float | None = None
    risk: float | None = None
    """Of the event by the horizon."""
    risk_ci_low: float | None = None
    risk_ci_high: float | None = None
    rmst: float | None = None
    """The mean time before the horizon that passes without the event."""
    rmst_ci_low: float | None = None
    rmst_ci_high: float | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Steps:
    """A risk that rises at these times, and is known until `end`."""

    times: Array
    risks: Array
    low: Array
    high: Array
    subjects: Array
    """How many have had the event by each time."""
    end: float


@dataclass(frozen=True)
class RiskCurve:
    name: str
    exact: Steps | None
    """At the time of each event, or nearly so where there are very many; None where that is withheld."""
    on_grid: Steps
    """At round times, among which are the horizon and the last of follow-up."""
    at_risk: tuple[int | None, ...]
    """At each of the `ticks`."""

    @property
    def steps(self) -> Steps:
        return self.exact or self.on_grid


@dataclass(frozen=True)
class Survival:
    horizon: float
    predictor: Variable | None
    """What makes the groups; None where all rows are one."""
    groups: tuple[SurvivalGroup, ...]
    log_rank: TestResult | None
    median_follow_up: float | None
    """By the reverse Kaplan-Meier method."""
    censored: tuple[str, ...]
    """The values of the status that count as censored."""
    ticks: tuple[float, ...]
    curves: tuple[RiskCurve, ...]
    """One for each group, or one of all the rows where those are too many; none where no figure is made."""

    @property
    def is_pooled(self) -> bool:
        """Whether the one curve is of all the rows."""
        return [curve.name for curve in self.curves] == [EVERYONE] and (
            self.predictor is None or not self.group(EVERYONE)
        )

    def group(self, value: float | str) -> SurvivalGroup | None:
        return next((group for group in self.groups if group.name == group_name(value)), None)


@dataclass(frozen=True)
class Ratios:
    """A ratio with its interval in each stretch of time or of a predictor."""

    x: Array
    ratios: Array
    low: Array
    high: Array
    events: tuple[int, ...]
    assumed: float
    """What the model takes it to be throughout."""


@dataclass(frozen=True)
class SurvivalPlots:
    """Those of the checks."""

    over_follow_up: tuple[tuple[Comparison, Ratios], ...]
    """Of hazards."""
    along_predictors: tuple[tuple[str, Ratios], ...]
    """Of the events observed to those that the model expects."""
    pulls: ScatterData | None
    still_followed: tuple[Steps, ...]
    """For each group, the share whose follow-up has ended without an event."""

    def has(self, plot: str) -> bool:
        found = getattr(self, plot)
        return (
            any(len(ratios.x) > 1 for _, ratios in found)
            if plot in ("over_follow_up", "along_predictors")
            else bool(found)
        )


def group_name(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:.15g}"
