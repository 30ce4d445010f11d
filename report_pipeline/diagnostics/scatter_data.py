"""Scatter plots reduced to a fixed size: a density for the crowd, points for the rest, and a trend."""

import numpy as np

from report_pipeline.model import Array, Floats
from report_pipeline.records.plots import ScatterData

MOST_POINTS = 3000
GRID_ACROSS, GRID_UP = 90, 60
LONELY_COUNT = 2
TREND_BINS = 40
FEWEST_FOR_TREND = 20


def scatter_data(
    x: Floats, y: Floats, trend: bool = False, named: tuple[tuple[float, float, int], ...] = ()
) -> ScatterData:
    extent = (float(x.min()), float(x.max()), float(y.min()), float(y.max()))
    if len(x) <= MOST_POINTS:
        line = _trend(x, y, _bins(x, *extent[:2], TREND_BINS)) if trend else None
        return ScatterData(x.copy(), y.copy(), extent, trend=line, named=named)
    # Whole numbers get a column each; a finer grid would show stripes.
    whole = extent[1] - extent[0] < 2 * GRID_ACROSS and np.array_equal(x[:MOST_POINTS], np.round(x[:MOST_POINTS]))
    across = max(int(extent[1] - extent[0]) + 1, 2) if whole and extent[1] - extent[0] > 20 else GRID_ACROSS
    columns = _bins(x, *extent[:2], across)
    line = _trend(x, y, columns) if trend else None
    cells = _bins(y, *extent[2:], GRID_UP)
    cells *= across
    cells += columns
    counts = np.bincount(cells, minlength=across * GRID_UP)
    lonely = counts <= LONELY_COUNT
    # The four extremes are always drawn, however many rows share their cell.
    shown = np.union1d(np.flatnonzero(lonely[cells]), [x.argmin(), x.argmax(), y.argmin(), y.argmax()])
    return ScatterData(x[shown], y[shown], extent, np.where(lonely, 0, counts).reshape(GRID_UP, across), line, named)


def _bins(values: Floats, low: float, high: float, count: int) -> Array:
    scaled = values - low
    scaled *= count * (1 - 1e-9) / ((high - low) or 1)
    return scaled.astype(np.intp)


def _trend(x: Floats, y: Floats, bins: Array) -> tuple[Floats, Floats] | None:
    """A kernel average of bin means, drawn only where enough rows support it."""
    counts = np.bincount(bins)
    filled = np.flatnonzero(counts)
    if len(x) < FEWEST_FOR_TREND or len(filled) < 2:
        return None
    sum_x, sum_y, rows = np.bincount(bins, x)[filled], np.bincount(bins, y)[filled], counts[filled]
    width = len(counts) * 0.3 * len(x) ** -0.2
    weights = np.exp(-0.5 * ((filled[:, None] - filled) / width) ** 2)
    support = weights @ rows
    kept = support >= min(6, support.max())
    return (weights @ sum_x / support)[kept], (weights @ sum_y / support)[kept]
