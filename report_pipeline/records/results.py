"""Everything known about one analysed data set."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from report_pipeline.config.model import ModelConfig
from report_pipeline.records.checks import Check, Inflation, InfluentialRow, TestResult
from report_pipeline.records.dataset import Exclusion, Source, Variable
from report_pipeline.records.estimates import (
    AnovaRow,
    Coefficient,
    FitStatistics,
    JointTest,
    Method,
    ModelComparison,
    Prediction,
    Relation,
    WorkedCalculation,
)
from report_pipeline.records.plots import Curve, ResidualPlots


@dataclass(frozen=True)
class Rows:
    read: int
    used: int
    exclusions: tuple[Exclusion, ...]
    missing: Mapping[str, int]
    """By column, among the rows that passed the filters."""


@dataclass(frozen=True)
class Spread:
    mean: float
    sd: float | None
    minimum: float
    q1: float
    median: float
    q3: float
    maximum: float


@dataclass(frozen=True)
class Group:
    """Descriptive statistics of all rows used (level None), or of one level of the exposure."""

    level: str | None
    n: int
    numeric: Mapping[str, Spread]
    counts: Mapping[str, Mapping[str, int]]


@dataclass(frozen=True)
class Correlation:
    first: str
    second: str
    r: float


@dataclass(frozen=True)
class Procedure:
    """What was really done, where the data had a say."""

    method: Method
    clusters: int | None
    lag: int | None
    knots: Mapping[str, tuple[float, ...]]
    absent_references: Mapping[str, str]
    """Reference levels that no row used here has, by column."""
    typical_outcome: float
    """The mean, or the geometric mean of a logged outcome."""
    zero_in_range: bool


@dataclass(frozen=True)
class Provenance:
    source: Source
    config_sha256: str
    versions: Mapping[str, str]
    created: str


@dataclass(frozen=True)
class Results:
    title: str | None
    model: ModelConfig
    variables: Mapping[str, Variable]
    rows: Rows
    descriptives: tuple[Group, ...]
    correlations: tuple[Correlation, ...]
    procedure: Procedure
    coefficients: tuple[Coefficient, ...]
    fit: FitStatistics
    overall: JointTest
    anova: tuple[AnovaRow, ...]
    relations: tuple[Relation, ...]
    predictions: tuple[Prediction, ...]
    compared: ModelComparison | None
    worked: WorkedCalculation | None
    tests: Mapping[str, TestResult]
    collinearity: tuple[Inflation, ...]
    influential: tuple[InfluentialRow, ...]
    checks: Mapping[str, Check]
    curves: tuple[Curve, ...]
    residual_plots: ResidualPlots | None
    provenance: Provenance

    @property
    def verdict(self) -> Literal["sound", "caution"]:
        return "caution" if any(check.verdict == "warning" for check in self.checks.values()) else "sound"

    @property
    def outcome(self) -> Variable:
        return self.variables[self.model.outcome.column]

    @property
    def logged(self) -> bool:
        return self.model.outcome.transform == "log"
