"""What the figures show, at a size that does not grow with the data."""

from dataclasses import dataclass, replace
from typing import Any

from numpy.typing import NDArray

from report_pipeline.records.estimates import Setting, TermPart

Array = NDArray[Any]


@dataclass(frozen=True)
class Means:
    """Averages of the rows at each x, or in bins of it."""

    x: Array
    y: Array
    rows: Array
    weights: Array
    """Each mean's total weight, which is its rows where there are no weights."""


@dataclass(frozen=True)
class ScatterData:
    """A scatter plot. With many rows, `counts` holds the crowd's weight and the points are those that stand alone."""

    x: Array
    y: Array
    weights: Array
    """Of the points, as multiples of the mean weight."""
    extent: tuple[float, float, float, float]
    counts: Array | None = None
    trend: tuple[Array, Array] | None = None
    named: tuple[tuple[float, float, int], ...] = ()
    """Points to label with their row number. A wild one lies outside `extent`, which spans the other rows."""
    means: Means | None = None
    cell_rows: Array | None = None
    """The rows in each cell of `counts`, whatever their weight."""


@dataclass(frozen=True)
class EventBins:
    """Risks or rates in groups of rows along `x`: as observed, with limits, and as the model has them."""

    x: Array
    observed: Array
    low: Array
    high: Array
    fitted: Array
    spread: Array
    """The variance about the fitted counts, over a Poisson model's."""
    rows: Array
    members: Array
    """Each group's subjects with an event; then, for a yes-or-no outcome, each one's without."""


@dataclass(frozen=True)
class EventPlots:
    by_fitted: EventBins
    by_predictor: tuple[tuple[str, EventBins], ...]

    def has(self, plot: str) -> bool:
        """Whether the named plot has two groups or more to show."""
        shown = [bins for _, bins in self.by_predictor] if plot == "observed_by_predictor" else [self.by_fitted]
        return any(len(bins.x) > 1 for bins in shown)


@dataclass(frozen=True)
class Band:
    x: Array
    middle: Array
    low: Array
    high: Array
    at: Setting = ()
    means: Means | None = None
    """The observed series, where many rows share each time."""
    counterfactual: Array | None = None
    """Where the middle would lie without a step, a change of slope or a group's own change; NaN before that."""
    observed: EventBins | None = None
    """In place of the rows, where the outcome is events."""

    def at_points(self, points: Any) -> "Band":
        arrays = ("x", "middle", "low", "high", "counterfactual")
        return replace(
            self, **{name: getattr(self, name)[points] for name in arrays if getattr(self, name) is not None}
        )


@dataclass(frozen=True)
class Curve:
    predictor: str
    bands: tuple[Band, ...]
    scatter: ScatterData | None
    adjusted: bool
    groups: int
    """How many bands there would be, were there room for all."""
    levels: tuple[str, ...] = ()
    """Of an ordered predictor; a band's x is then a position among them."""
    log_x: bool = False
    log_y: bool = False
    """Whether the bands and the scatter hold logs along that axis."""


@dataclass(frozen=True)
class Boxes:
    levels: tuple[str, ...]
    five_numbers: Array
    limits: tuple[float, float] | None = None
    """Of the axis, where a wild row would crush the boxes."""


@dataclass(frozen=True)
class ResidualPlots:
    fitted: ScatterData
    by_predictor: tuple[tuple[TermPart, ScatterData | Boxes], ...]
    quantiles: ScatterData
    quantile_band: Band
    histogram: tuple[Array, Array]
    """Densities and bin edges."""
    scale_location: ScatterData
    in_order: ScatterData
    influence: ScatterData
    added_variable: tuple[tuple[TermPart, ScatterData], ...]
