"""Each level of a factor against the mean of all. Values are on the scale of the model, or are risks or rates."""

from dataclasses import dataclass
from typing import Any, Literal

from report_pipeline.records.dataset import Variable

FEWEST_BENCHMARKED = 5


@dataclass(frozen=True)
class FunnelLevel:
    level: str
    rows: int
    subjects: int | None
    mean: float
    """What its mean would be with the case mix of all the rows."""
    difference: float
    std_error: float
    effective_rows: float
    """Its precision, as the rows that would give it at a typical level."""
    low: float
    high: float
    """The control limits for its mean."""
    position: Literal["below", "within", "above"]
    ci_low: float
    ci_high: float
    """The interval of its difference, placed around its mean."""


@dataclass(frozen=True)
class ControlLimits:
    """The one rule behind the picture, the table and the words."""

    lower_centre: float
    upper_centre: float
    """One is the overall mean and the other the median level's, so that a large, unusual level that drags the overall
    mean does not put all the rest outside."""
    critical_t: float
    """With Šidák's correction for the number of levels."""
    row_variance: float
    """A level's squared standard error times its effective rows."""
    tau_squared: float | None
    """The usual variance between levels, beyond chance; None where they are too few to tell."""
    inner_t: float
    """For the inner limits, at 95% for any one level."""
    skew: float = 0.0
    """For a risk or a rate. It moves the limit on the long side outwards, by Cornish and Fisher's expansion."""
    lowest: float | None = None

    def at(self, effective_rows: Any, inner: bool = False) -> tuple[Any, Any]:
        """The lower and the upper limit, at one precision or an array of them."""
        import numpy as np  # The parent of the workers reads these records, and must start without it.

        critical, variance = self.inner_t if inner else self.critical_t, self.row_variance / effective_rows
        margin, shift = critical * (variance + (self.tau_squared or 0)) ** 0.5, (critical**2 - 1) / 6 * variance
        low = self.lower_centre - margin + shift * min(self.skew, 0)
        high = self.upper_centre + margin + shift * max(self.skew, 0)
        return low if self.lowest is None else np.maximum(low, self.lowest), high


@dataclass(frozen=True)
class Funnel:
    predictor: Variable
    overall_mean: float
    p_value: float
    """That the levels differ by chance alone."""
    p_value_within: float
    """The same, of the levels within the limits."""
    limits: ControlLimits
    levels: tuple[FunnelLevel, ...]

    @property
    def outside(self) -> tuple[FunnelLevel, ...]:
        return tuple(level for level in self.levels if level.position != "within")


@dataclass(frozen=True)
class Benchmark:
    """A site's place on the funnel of all the sites, whose levels have no names; or why it has none."""

    reason: Literal["few_sites", "left_out", "no_fit"] | None
    funnel: Funnel | None = None
    place: int | None = None

    @property
    def own(self) -> FunnelLevel | None:
        return self.funnel.levels[self.place] if self.funnel and self.place is not None else None
