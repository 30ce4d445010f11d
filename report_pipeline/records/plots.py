"""What the figures show, at a size that does not grow with the data."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from report_pipeline.records.estimates import Setting, TermPart

Array = NDArray[Any]


@dataclass(frozen=True)
class ScatterData:
    """A scatter plot. With many rows, `counts` holds the crowd and the points are those that stand alone."""

    x: Array
    y: Array
    extent: tuple[float, float, float, float]
    counts: Array | None = None
    trend: tuple[Array, Array] | None = None
    named: tuple[tuple[float, float, int], ...] = ()
    """Points to label with their row number."""


@dataclass(frozen=True)
class Band:
    x: Array
    middle: Array
    low: Array
    high: Array
    at: Setting = ()


@dataclass(frozen=True)
class Curve:
    predictor: str
    bands: tuple[Band, ...]
    cloud: ScatterData | None
    adjusted: bool
    groups: int
    """How many bands there would be, were there room for all."""


@dataclass(frozen=True)
class Boxes:
    levels: tuple[str, ...]
    five_numbers: Array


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
