"""What the tests and the checks found."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from report_pipeline.records.dataset import Variable
from report_pipeline.records.estimates import Comparison, Effect, TermPart

Verdict = Literal["ok", "note", "warning", "undetermined"]
Change = Literal["without_rows", "mixed", "curve", "log_outcome", "interaction", "intercept", "robust", "clustered"]
Measure = float | int | str | Variable | Comparison | tuple[int, ...] | tuple[Variable, ...] | None

CHECK_NAMES = (
    *("linearity", "equal_variance", "independence", "normality", "influence", "collinearity", "sample_size"),
    *("missing_data", "separation", "calibration", "overdispersion", "proportional_hazards", "follow_up"),
)
"""Where the outcome is not a measurement, results.json has null for each that does not apply."""
TEST_NAMES = (
    "shapiro_wilk",
    "anderson_darling",
    "kolmogorov_smirnov",
    "lilliefors",
    "dagostino_pearson",
    "breusch_pagan",
    "white",
    "durbin_watson",
    "reset",
)


@dataclass(frozen=True)
class TestResult:
    statistic: float | None = None
    p_value: float | None = None
    df: tuple[int, ...] = ()
    reason: str | None = None
    """Why a figure is missing, or how it departs from the usual form."""


@dataclass(frozen=True)
class Refit:
    """The same comparisons from the main model and from a changed one."""

    change: Change
    main: tuple[Effect, ...]
    changed: tuple[Effect, ...]


@dataclass(frozen=True)
class Placing:
    """How the report shows a check: the lowest precedence leads; the rest name parts of the results."""

    precedence: int = 0
    plots: tuple[str, ...] = ()
    tables: tuple[str, ...] = ()
    tests: tuple[str, ...] = ()
    variant: str = ""
    """Of the reason's sentences, where the wording has one."""


@dataclass(frozen=True)
class Check:
    verdict: Verdict
    reason: str
    """Names the situation, and so its wording."""
    measures: Mapping[str, Measure] = field(default_factory=dict)
    refit: Refit | None = None
    placing: Placing = Placing()


@dataclass(frozen=True)
class Inflation:
    parts: tuple[TermPart, ...]
    gvif: float
    df: int

    @property
    def vif(self) -> float:
        """GVIF on the scale of an ordinary VIF."""
        return float(self.gvif ** (1 / self.df))


@dataclass(frozen=True)
class InfluentialRow:
    row: int
    leverage: float
    standardised_residual: float | None
    cooks_distance: float | None
