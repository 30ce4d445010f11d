"""How well a model fits: alone, term by term, and beside other models."""

from collections.abc import Mapping
from dataclasses import dataclass

from report_pipeline.records.dataset import Variable
from report_pipeline.records.estimates import Coefficient, Effect, JointTest, Relation, TermPart


@dataclass(frozen=True)
class AnovaRow:
    parts: tuple[TermPart, ...]
    df: int
    sum_sq: float
    f: float | None
    p_value: float | None
    critical_f: float
    partial_r_squared: float | None
    reported: JointTest


@dataclass(frozen=True)
class FitStatistics:
    r: float | None
    r_squared: float
    adj_r_squared: float
    centred: bool
    """Without an intercept, sums of squares are taken about zero."""
    residual_se: float
    df_model: int
    df_residual: int
    f: float | None
    f_p_value: float | None
    critical_f: float | None
    ss_regression: float
    ss_error: float
    ss_total: float
    rmse: float
    mae: float
    loo_rmse: float | None
    aic: float | None
    bic: float | None
    perfect: bool
    reason: str | None


@dataclass(frozen=True)
class ComparedModel:
    name: str
    predictors: tuple[str, ...]
    """As typed in a config."""
    fit: FitStatistics
    nested: JointTest | None
    """The classical F test against the main model, where one contains the other."""
    nested_reported: JointTest | None
    coefficients: tuple[Coefficient, ...]
    effects: tuple[Relation, ...]
    """For the interpreted predictors that this model has."""
    primary: Effect | None


@dataclass(frozen=True)
class ModelComparison:
    rows: int
    main: FitStatistics
    """The main model on these rows."""
    main_effects: tuple[Relation, ...]
    main_primary: Effect | None
    models: tuple[ComparedModel, ...]
    variables: tuple[Variable, ...]
    counts: Mapping[str, int]
    """The rows at each level of the exposure."""
    failed: Mapping[str, str]
    """The reason, for each model that could not be fitted."""


@dataclass(frozen=True)
class WorkedCalculation:
    n: int
    sum_x: float
    sum_y: float
    sum_xy: float
    sum_xx: float
    sum_yy: float
    centred_xy: float
    centred_xx: float
