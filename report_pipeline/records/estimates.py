"""What a fit estimates. Values are on the scale of the model, so logged where the outcome is."""

from dataclasses import dataclass, replace
from typing import Literal

from report_pipeline.records.privacy import UNBOUNDED, Unbounded, is_withheld

Method = Literal[
    "classical", "HC2", "HC3", "CR2", "Newey-West", "Taylor", "Hartung-Knapp", "wild bootstrap", "score", "Lin-Wei"
]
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
    def stands_in(self) -> bool:
        """Whether it is the classical one, where the robust one is undefined."""
        return self.method == "classical" and bool(self.reason)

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

    @property
    def unbounded(self) -> bool:
        """Whether it runs to infinity, and so has no figure."""
        return isinstance(self.estimate, Unbounded)

    @property
    def told(self) -> tuple[float, float, float]:
        """The figure that the reader is given, and its limits."""
        return self.estimate, self.reported.ci_low, self.reported.ci_high

    @property
    def has_figure(self) -> bool:
        return not isinstance(self.told[0], Unbounded)

    @property
    def is_clear(self) -> bool:
        """Whether no difference is ruled out, by the model's own interval and by the one that is told."""
        _, low, high = self.told
        return (low > 0 or high < 0) and (self.unbounded or self.reported.excludes_zero)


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
class Comparison:
    """Two values of one predictor, with everything else equal.

    A `change` is such a difference less the same at a baseline. A `mean` is of the outcome, against zero.
    """

    predictor: str
    kind: Literal["slope", "doubling", "percent", "span", "level", "change", "mean"]
    start: Value
    end: Value
    at: Setting = ()
    """The values of the predictors that it interacts with."""
    step: float | None = None
    support: Support = "shared"
    """Whether both groups have rows around `at`, meet there end to end, or lie apart on either side of it."""
    baseline: Setting = ()
    """For a change, `at` with the earlier value in place of the later one."""

    @property
    def has_fixed_ends(self) -> bool:
        """Whether it is of these two values alone. The other kinds are steps, which hold wherever they start."""
        return self.kind in ("level", "span", "change")

    @property
    def held(self) -> Setting:
        """The values in `at` that are the same throughout."""
        return tuple(pair for pair in self.at if pair in (self.baseline or self.at))

    @property
    def estimand(self) -> "Comparison":
        """Without what depends on the rows: a slope is the same wherever it starts."""
        plain = replace(self, at=tuple(sorted(self.at)), baseline=tuple(sorted(self.baseline)), support="shared")
        return plain if self.has_fixed_ends else replace(plain, start=0.0, end=0.0)


@dataclass(frozen=True)
class Measure:
    """A comparison in natural units, such as risk_difference, or one side of it, such as risk_start."""

    name: str
    estimate: float | None
    ci_low: float | None
    ci_high: float | None
    method: str = "delta"
    """Of the interval."""
    reason: str | None = None
    """Why a figure is undefined."""


@dataclass(frozen=True)
class Effect(Estimate):
    comparison: Comparison
    start_mean: float
    """The fitted value at the comparison's start, with other predictors as for adjusted means."""
    measures: tuple[Measure, ...] = ()
    """Empty for a measurement."""
    lead: str = ""
    """The measure that is told in place of the estimate, as a risk difference is in place of log odds."""

    @property
    def told(self) -> tuple[float, float, float]:
        if not (found := self.measure(self.lead)):
            return super().told
        if found.estimate is None or found.ci_low is None or found.ci_high is None:
            return (self.estimate,) * 3 if self.withheld else (UNBOUNDED,) * 3
        return found.estimate, found.ci_low, found.ci_high

    @property
    def observed_difference(self) -> Measure | None:
        """Of two risks or rates as they were observed, where the model has no estimate and theirs has an interval."""
        return next((one for one in self.measures if self.unbounded and one.method in ("Newcombe", "MOVER")), None)

    def measure(self, name: str) -> Measure | None:
        return next((measure for measure in self.measures if measure.name == name), None)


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
    peaks: tuple[Effect, ...] = ()
    """For a curve, its furthest from the reference value on each side, inside the usual range."""
    trend: JointTest | None = None
    """For ordered levels, the test of a straight line through their ranks."""
    trend_slope: Estimate | None = None
    """That line's rise from one level to the next."""
    nonlinearity: JointTest | None = None
    """For a curve or ordered levels, the test that a straight line would do."""
    adjusted_p: float | None = None
    """The overall p-value, with the Holm-Šidák correction for the number of interpreted predictors."""
