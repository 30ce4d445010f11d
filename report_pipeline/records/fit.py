"""How well a model fits: as a whole, and term by term."""

from dataclasses import dataclass

from report_pipeline.records.estimates import JointTest, TermPart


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
class LikelihoodFit:
    """In place of `FitStatistics`, for a model that is fitted by maximum likelihood."""

    deviance: float
    c_statistic: float | None
    dispersion: float | None
    """For a count, Pearson's: how many times the variance exceeds a Poisson variable's."""
    centred: bool
    df_model: int
    df_residual: int
    aic: float | None
    bic: float | None
    perfect: bool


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
