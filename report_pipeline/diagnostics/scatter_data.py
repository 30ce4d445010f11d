"""Scatter plots reduced to a fixed size: a density for the crowd, points for the rest, and a trend."""

from collections.abc import Iterable

import numpy as np

from report_pipeline.model import Array, Floats
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.design.weights import EQUAL, Weights
from report_pipeline.model.row_blocks import for_blocks, sum_over_blocks
from report_pipeline.records.plots import Means, ScatterData

MOST_POINTS = 3000
GRID_ACROSS, GRID_UP = 90, 60
LONELY_COUNT = 2
TREND_BINS = 40
FEWEST_FOR_TREND = 20
MOST_WILD, ROWS_PER_WILD, WILD_DISTANCE = 5, 7, 2.0


def scatter_data(
    x: Floats, y: Floats, rows: Array, weights: Weights = EQUAL, trend: bool = False, named: Iterable[int] = ()
) -> ScatterData:
    """`rows` are the row numbers, with which the wild points and those at the `named` positions are labelled."""
    left, right, bottom, top = extent = (*usual_range(x), *usual_range(y))
    wild = np.flatnonzero((x < left) | (x > right) | (y < bottom) | (y > top))
    labelled = tuple((float(x[at]), float(y[at]), int(rows[at])) for at in dict.fromkeys((*named, *wild)))
    if len(wild):
        x, y, weights = np.delete(x, wild), np.delete(y, wild), weights.without(wild)
    weights = weights.relative
    if len(x) <= MOST_POINTS:
        line = _trend(bin_means(x, y, _bins(x, left, right, TREND_BINS), weights), extent) if trend else None
        return ScatterData(x.copy(), y.copy(), weights.times(np.ones(len(x))), extent, trend=line, named=labelled)
    # Whole numbers get a column each; a finer grid would show stripes.
    whole = 20 < right - left < 2 * GRID_ACROSS and np.array_equal(x[:MOST_POINTS], np.round(x[:MOST_POINTS]))
    across = int(right - left) + 1 if whole else GRID_ACROSS
    columns = _bins(x, left, right, across)
    line = _trend(bin_means(x, y, columns, weights), extent) if trend else None
    cells = _bins(y, bottom, top, GRID_UP) * across + columns
    counts, totals = _bin_sums(cells, across * GRID_UP, weights)
    lonely = counts <= LONELY_COUNT
    # The four extremes are always drawn, however many rows share their cell.
    shown = np.union1d(np.flatnonzero(lonely[cells]), [x.argmin(), x.argmax(), y.argmin(), y.argmax()])
    crowd, cell_rows = (np.where(lonely, 0, each).reshape(GRID_UP, across) for each in (totals, counts.astype(int)))
    sizes = weights.take(shown).times(np.ones(len(shown)))
    return ScatterData(x[shown], y[shown], sizes, extent, crowd, line, labelled, cell_rows=cell_rows)


def scatter_of(sample: Sample, x: Floats, y: Floats, trend: bool = False) -> ScatterData:
    """Of two values for each of the sample's rows."""
    return scatter_data(x, y, sample.row_numbers, sample.weights, trend)


def usual_range(values: Floats) -> tuple[float, float]:
    """The range without its wild values: a few that lie so far out that they would crush the rest of a plot."""
    lowest, highest = float(values.min()), float(values.max())
    few = min(MOST_WILD, len(values) // ROWS_PER_WILD)
    # A sample's middle lies inside the whole's, so only the values beyond it need sorting.
    sample = np.sort(values[:: max(len(values) // 1000, 1)])
    low, high = sample[few], sample[-1 - few]
    if max(low - lowest, highest - high) <= WILD_DISTANCE * (high - low):
        return lowest, highest
    tails = np.sort(np.append(values[(values < low) | (values > high)], [low, high] * (few + 1)))
    low, high = tails[few], tails[-1 - few]
    if high - low <= 1e-9 * max(-low, high):
        return lowest, highest
    usual = tails[np.abs(tails - (low + high) / 2) <= (WILD_DISTANCE + 0.5) * (high - low)]
    return float(usual[0]), float(usual[-1])


def bin_means(x: Floats, y: Floats, bins: Array, weights: Weights) -> Means:
    sums = _bin_sums(bins, int(bins.max()) + 1, weights, x, y)
    rows, totals, sum_x, sum_y = sums[:, sums[0] > 0]
    return Means(sum_x / totals, sum_y / totals, rows.astype(int), totals)


def _bin_sums(bins: Array, count: int, weights: Weights, *values: Floats) -> Floats:
    """Each bin's rows, its total weight, and its weighted sum of each of the values."""

    def sums(block: slice) -> Floats:
        codes, own = bins[block].astype(np.intp), weights.take(block)
        rows = np.bincount(codes, minlength=count)
        weighted = (np.bincount(codes, own.times(each[block]), count) for each in values)
        return np.array([rows, own.totals(codes, rows), *weighted], float)

    return sum_over_blocks(sums, len(bins), 1)


def _bins(values: Floats, low: float, high: float, count: int) -> Array:
    bins, scale = np.empty(len(values), np.int16), count * (1 - 1e-9) / ((high - low) or 1)
    for_blocks(lambda block: np.copyto(bins[block], (values[block] - low) * scale, "unsafe"), len(values), 1)
    return bins


def _trend(means: Means, extent: tuple[float, ...]) -> tuple[Floats, Floats] | None:
    """A kernel average of bin means, drawn only where enough rows support it."""
    if means.rows.sum() < FEWEST_FOR_TREND or len(means.x) < 2:
        return None
    width = (extent[1] - extent[0]) * 0.3 * means.rows.sum() ** -0.2
    kernel = np.exp(-0.5 * ((means.x[:, None] - means.x) / width) ** 2)
    support = kernel @ means.rows
    kernel = kernel[support >= min(6, support.max())] * means.weights
    kernel /= kernel.sum(axis=1, keepdims=True)
    return kernel @ means.x, kernel @ means.y
