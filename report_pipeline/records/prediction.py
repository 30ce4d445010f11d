"""Predictions, the equation from which they can be worked out by hand, and how well it predicts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from report_pipeline.records.estimates import Setting

IntervalMethod = Literal["empirical", "classical"]


@dataclass(frozen=True)
class Prediction:
    at: Setting
    assumed: tuple[str, ...]
    """Predictors that the config left out, set to their mean or reference level."""
    mean: float
    """In the outcome's own units; a geometric mean where the outcome is logged."""
    ci_low: float
    ci_high: float
    classical_ci_low: float
    classical_ci_high: float
    pi_low: float | None
    pi_high: float | None
    pi_method: IntervalMethod | None
    classical_pi_low: float | None
    classical_pi_high: float | None
    """These five are None for a risk or a rate."""
    extrapolation: bool
    outside: tuple[str, ...]
    """Predictors beyond their range. Empty in an extrapolation, it is their combination that is new."""


@dataclass(frozen=True)
class IntervalEstimate:
    estimate: float
    ci_low: float
    ci_high: float


@dataclass(frozen=True)
class CalibrationGroup:
    """New subjects with similar predictions, in the outcome's units."""

    n: int
    predicted: float
    observed: IntervalEstimate


@dataclass(frozen=True)
class ExternalValidation:
    """How the predictions did on new subjects whose outcome is known. Errors are on the scale of the model."""

    n: int
    rmse: float
    mean_error: IntervalEstimate
    """Observed less predicted."""
    slope: IntervalEstimate | None
    """Of the outcome on the prediction; None where all the predictions are the same."""
    coverage: float | None
    """The share that fell inside their prediction intervals."""
    c_statistic: float | None
    groups: tuple[CalibrationGroup, ...]


@dataclass(frozen=True)
class Scores:
    """Predictions for new subjects. They are per-row data, so they go only into scored.csv."""

    kept: Mapping[str, Sequence[str]]
    figures: Mapping[str, Any]
    """An array each for the mean and the limits; NaN in a row with a problem."""
    extrapolation: Any
    problems: tuple[str | None, ...]
    pi_method: IntervalMethod | None
    """None where no row could be scored."""
    standing: Mapping[str, Any] = field(default_factory=dict)
    """Where the outcome is known, an array each for its z-score and its centile."""

    @property
    def rows(self) -> int:
        return len(self.problems)

    @property
    def scored(self) -> int:
        return self.problems.count(None)

    @property
    def extrapolated(self) -> int:
        return int(self.extrapolation.sum())


@dataclass(frozen=True)
class Factor:
    """One for a level and zero otherwise; or a number, perhaps logged, less `shift` and raised to `power`."""

    column: str
    level: str | None = None
    log: bool = False
    shift: float = 0.0
    power: int = 1
    truncated: bool = False
    """Whether it is zero below `shift`, as a spline's piece is below its knot."""


@dataclass(frozen=True)
class EquationTerm:
    factors: tuple[Factor, ...]
    """They are multiplied together; the constant has none."""
    coefficient: float
    resolution: float
    """The rounding of the coefficient that would just show in a prediction."""


@dataclass(frozen=True)
class Validation:
    """On the scale of the model, so logged where the outcome is."""

    rmse: float | None
    folds: int | None
    """How many parts the clusters were dealt into; None where one row was left out at a time."""
    outcome_sd: float
    c_statistic: float | None = None


@dataclass(frozen=True)
class Equation:
    terms: tuple[EquationTerm, ...]
    example: Setting
    example_total: float
    """The sum of the terms at those values."""
    validation: Validation
