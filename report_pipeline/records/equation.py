"""The fitted model in a form that can be worked out by hand, and how well it predicts."""

from dataclasses import dataclass

from report_pipeline.records.estimates import Setting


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


@dataclass(frozen=True)
class Equation:
    terms: tuple[EquationTerm, ...]
    example: Setting
    example_total: float
    """The sum of the terms at those values."""
    validation: Validation
