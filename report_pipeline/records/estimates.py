"""What a fit estimates. Values are on the scale of the model, so logged where the outcome is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from report_pipeline.records.dataset import Variable
from report_pipeline.records.privacy import is_withheld

Method = Literal["classical", "HC2", "HC3", "CR2", "Newey-West", "Taylor", "Hartung-Knapp", "wild bootstrap"]
IntervalMethod = Literal["empirical", "classical"]
Support = Literal["shared", "boundary", "none"]
Value = float | str
"""A predictor's value: a number in the column's own units, or a level."""
Setting = tuple[tuple[str, Value], ...]
OVERALL = "overall"
"""In place of a level, the mean of all rows. A column that has a level of this name is never compared with that."""


@dataclass(frozen=True)
class Inference:
    method: Method
    std_error: float
    t: float | None
    df: float
    p_value: float | None
    ci_low: float
    ci_high: float
    critical_t: float
    reason: str | None = None
    """Why a figure is undefined, or why the classical method stands in."""
    missing_information: float | None = None
    """Under imputation, the fraction of the information that the missing values would have given."""

    @property
    def excludes_zero(self) -> bool:
        return self.ci_low > 0 or self.ci_high < 0


@dataclass(frozen=True)
class Estimate:
    estimate: float
    classical: Inference
    reported: Inference

    @property
    def withheld(self) -> bool:
        return is_withheld(self.estimate)


@dataclass(frozen=True)
class JointTest:
    method: Method
    df: int
    f: float | None = None
    df_denominator: float | None = None
    p_value: float | None = None
    reason: str | None = None


@dataclass(frozen=True)
class TermPart:
    """One column's share in a coefficient or a term."""

    column: str
    log: bool = False
    power: int = 1
    spline_piece: int | None = None
    level: str | None = None

    @property
    def name(self) -> str:
        base = f"log({self.column})" if self.log else self.column
        if self.level is not None:
            return f"{base}[{self.level}]"
        if self.spline_piece is not None:
            return f"spline({base})[{self.spline_piece}]"
        return base if self.power == 1 else f"{base}^{self.power}"


def term_name(parts: tuple[TermPart, ...]) -> str:
    return ":".join(part.name for part in parts) or "(Intercept)"


@dataclass(frozen=True)
class Coefficient(Estimate):
    parts: tuple[TermPart, ...]
    standardised: float | None
    """Undefined for the intercept and for pieces of curves and interactions."""
    resolution: float
    """The rounding that would just show in fitted values; far finer than the standard error for powers of a year."""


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
class Comparison:
    """Two values of one predictor, with everything else equal."""

    predictor: str
    kind: Literal["slope", "doubling", "percent", "span", "level"]
    start: Value
    end: Value
    at: Setting = ()
    """The values of the predictors that it interacts with."""
    step: float | None = None
    support: Support = "shared"
    """Whether both groups have rows around `at`, meet there end to end, or lie apart on either side of it."""


@dataclass(frozen=True)
class Effect(Estimate):
    comparison: Comparison
    start_mean: float
    """The fitted value at the comparison's start, with other predictors as for adjusted means."""


@dataclass(frozen=True)
class AdjustedMean(Estimate):
    level: str
    at: Setting


@dataclass(frozen=True)
class Relation:
    """All that the report says about one interpreted predictor."""

    predictor: str
    effects: tuple[Effect, ...]
    crude: tuple[Effect, ...]
    """The same comparisons without the other predictors; empty where there are none."""
    overall: JointTest
    """That the predictor makes no difference at all."""
    moderators: tuple[str, ...]
    moderation: JointTest | None
    means: tuple[AdjustedMean, ...]
    pairs: tuple[Effect, ...]
    """Differences between levels, with Šidák's correction."""
    family: int
    """How many differences that correction allows for."""
    usual_ranges: tuple[Effect, ...]
    """For a number, the difference between round values near the 10th and 90th centiles, at each setting."""
    curved: bool
    widest: tuple[Effect, ...] = ()
    """For a curve or a meaningful difference: at each setting, the contrast whose interval reaches furthest."""
    trend: JointTest | None = None
    """For ordered levels, the test of a straight line through their ranks."""
    adjusted_p: float | None = None
    """The overall p-value, with the Holm-Šidák correction for the number of interpreted predictors."""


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
    pi_low: float
    pi_high: float
    pi_method: IntervalMethod
    classical_pi_low: float
    classical_pi_high: float
    extrapolation: bool
    outside: tuple[str, ...]
    """Predictors beyond their range. Empty in an extrapolation, it is their combination that is new."""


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
