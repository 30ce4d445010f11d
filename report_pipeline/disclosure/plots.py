"""Plots without single rows: densities and binned means stand in, and no axis or line ends at anyone's value."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from report_pipeline.diagnostics.curves import MOST_TIMES
from report_pipeline.diagnostics.scatter_data import bin_means
from report_pipeline.disclosure.census import Census
from report_pipeline.model import Array, Floats
from report_pipeline.model.design.groups import extremes_by_group
from report_pipeline.model.design.weights import Weights
from report_pipeline.model.round_numbers import round_step
from report_pipeline.records.estimates import Setting
from report_pipeline.records.plots import Band, Boxes, Curve, Means, ResidualPlots, ScatterData

# However low `min_count` is, a mean of fewer would be nearly one subject's value.
FEWEST_SUBJECTS = 3
MOST_MEANS, MOST_QUANTILES = 20, 80
ROWS_FOR_DENSITY, CELLS_ACROSS = 100, 30


@dataclass(frozen=True)
class Coarsening:
    census: Census

    @cached_property
    def subjects(self) -> int:
        return max(self.census.min_count, FEWEST_SUBJECTS)

    @cached_property
    def least(self) -> int:
        """The rows that any mark stands for."""
        return self.census.rows_for(self.subjects)

    def curve(self, curve: Curve) -> Curve:
        bands = tuple(self._band(curve, band) for band in curve.bands)
        return replace(curve, bands=bands, scatter=curve.scatter and self.scatter(curve.scatter))

    def _band(self, curve: Curve, band: Band) -> Band:
        if curve.levels:
            return band
        census, column = self.census, curve.predictor
        means = band.means
        if means:
            by_time = len(np.unique(census.values(column))) <= MOST_TIMES
            least = census.rows_for(self.subjects, within=column) if by_time else self.least
            # A time with too few rows is left out: a series must not move its neighbours' means.
            means = Means(*(part[means.rows >= least] for part in vars(means).values()))
        return replace(
            _cut(band, *self.inner_range(column, band.at, curve.log_x)), means=means if means and len(means.x) else None
        )

    def inner_range(self, column: str, group: Setting, as_logs: bool = False) -> tuple[float, float]:
        """Round limits that several of the group's subjects reach."""
        census = self.census
        rows = np.isfinite(census.values(column))
        for name, level in group:
            if isinstance(level, str):
                rows &= census.values(name) == census.levels(name).index(level)
        lowest = highest = values = (np.log if as_logs else np.asarray)(census.values(column)[rows])
        if census.subjects is not None:
            lowest, highest = extremes_by_group(census.subjects[rows], values)
        count = int(np.isfinite(lowest).sum())
        depth = min(max(min(self.subjects, count // 4), 2), count) - 1
        low, high = np.partition(lowest, depth)[depth], -np.partition(-highest, depth)[depth]
        step = round_step((high - low) / 25)
        low, high = np.ceil(low / step - 1e-9) * step, np.floor(high / step + 1e-9) * step
        return float(min(low, high)), float(high)

    def residuals(self, plots: ResidualPlots) -> ResidualPlots:
        quantiles = self.scatter(plots.quantiles, MOST_QUANTILES, shaded=False)
        by_predictor = tuple(
            (part, self._boxes(part.column, plot) if isinstance(plot, Boxes) else self.scatter(plot))
            for part, plot in plots.by_predictor
        )
        return ResidualPlots(
            fitted=self.scatter(plots.fitted),
            scale_location=self.scatter(plots.scale_location),
            in_order=self.scatter(plots.in_order),
            influence=self.scatter(plots.influence),
            by_predictor=tuple(
                (part, plot) for part, plot in by_predictor if not isinstance(plot, Boxes) or plot.levels
            ),
            quantiles=quantiles,
            quantile_band=_cut(plots.quantile_band, *quantiles.extent[:2]),
            histogram=self._histogram(*plots.histogram),
            added_variable=tuple((part, self.scatter(plot)) for part, plot in plots.added_variable),
        )

    def _boxes(self, column: str, boxes: Boxes) -> Boxes:
        """Without their whiskers, which reach to the minimum and the maximum."""
        kept = [self.census.size(((column, level),)) >= self.subjects for level in boxes.levels]
        levels = tuple(level for level, keep in zip(boxes.levels, kept, strict=True) if keep)
        return Boxes(levels, boxes.five_numbers[kept][:, [1, 1, 2, 3, 3]])

    def _histogram(self, densities: Floats, edges: Floats) -> tuple[Floats, Floats]:
        """On round edges, and without the last few rows of either tail."""
        below = np.append(0, np.cumsum(densities * np.diff(edges)))
        tail = min(self.least / np.count_nonzero(self.census.mask), 0.25)
        low, high = np.interp([tail, below[-1] - tail], below, edges)
        new = _round_edges(low, high, len(densities))
        return np.diff(np.interp(new, edges, below)) / np.diff(new), new

    def scatter(self, scatter: ScatterData, most_means: int = MOST_MEANS, shaded: bool = True) -> ScatterData:
        """Means of runs of neighbouring rows, over a density wherever its cells hold enough rows."""
        rows = _as_means(scatter)
        total, nothing = int(rows.rows.sum()), np.empty(0)
        means = _merged(rows, max(self.least, total // most_means))
        if means is None:
            return ScatterData(nothing, nothing, nothing, (0.0, 1.0, -1.0, 1.0))
        first, last = means.x.min(), means.x.max()
        counts = None
        if shaded and total >= ROWS_FOR_DENSITY * self.least / FEWEST_SUBJECTS:
            cells = int(min(CELLS_ACROSS, np.sqrt(total / self.least) * 1.2))
            across, up = (self._edges(values, rows.rows, cells) for values in (rows.x, rows.y))
            held, counts = _gridded(scatter, across, up)
            counts[held < self.least] = 0
        else:
            # With room for the residuals' spread, lest the means' small steps look like a pattern.
            spread = np.sqrt(np.cov(rows.y, fweights=rows.rows)) if shaded else 0.0
            middle = np.average(rows.y, weights=rows.rows)
            across = _round_edges(first, last, 20)
            up = _round_edges(min(means.y.min(), middle - 1.5 * spread), max(means.y.max(), middle + 1.5 * spread), 8)
        trend = scatter.trend
        if trend:
            x = np.unique(trend[0].clip(first, last))
            trend = x, np.interp(x, *trend)
        extent = (float(across[0]), float(across[-1]), float(up[0]), float(up[-1]))
        return ScatterData(nothing, nothing, nothing, extent, counts, trend, means=means)

    def _edges(self, values: Floats, rows: Array, cells: int) -> Floats:
        order = np.argsort(values)
        below = np.cumsum(rows[order])
        low, high = values[order][np.searchsorted(below, [self.least, below[-1] + 1 - self.least])]
        return _round_edges(low, high, cells)


def _cut(band: Band, low: float, high: float) -> Band:
    x = band.x.clip(low, high)
    middle, lower, upper = (np.interp(x, band.x, y) for y in (band.middle, band.low, band.high))
    return replace(band, x=x, middle=middle, low=lower, high=upper)


def _round_edges(low: float, high: float, cells: int) -> Floats:
    step = round_step(0.7 * (high - low) / cells)
    first = np.floor(low / step)
    return np.asarray(step * np.arange(first, max(np.ceil(high / step), first + 1) + 1))


def _cell_edges(scatter: ScatterData, grid: Array) -> tuple[Floats, Floats]:
    return np.linspace(*scatter.extent[:2], grid.shape[1] + 1), np.linspace(*scatter.extent[2:], grid.shape[0] + 1)


def _as_means(scatter: ScatterData) -> Means:
    """The points, and the cells of the crowd at their centres."""
    points = [scatter.x, scatter.y, np.ones(len(scatter.x), int), scatter.weights]
    if scatter.counts is None or scatter.cell_rows is None:
        return Means(*points)
    x, y = ((edges[1:] + edges[:-1]) / 2 for edges in _cell_edges(scatter, scatter.counts))
    up, across = filled = np.nonzero(scatter.cell_rows)
    crowd = [x[across], y[up], scatter.cell_rows[filled], scatter.counts[filled]]
    return Means(*map(np.concatenate, zip(points, crowd, strict=True)))


def _merged(rows: Means, least: int) -> Means | None:
    """Runs along x that each have so many rows, and that never part rows with the same x."""
    _, place = np.unique(rows.x, return_inverse=True)
    below = np.cumsum(np.bincount(place, rows.rows))
    if not len(below) or below[-1] < least:
        return None
    ends, taken = [], 0.0
    while below[-1] - taken >= least:
        ends.append(int(np.searchsorted(below, taken + least)))
        taken = below[ends[-1]]
    runs = np.searchsorted(ends[:-1], place)
    return replace(bin_means(rows.x, rows.y, runs, Weights(rows.weights)), rows=np.bincount(runs, rows.rows))


def _gridded(scatter: ScatterData, across: Floats, up: Floats) -> tuple[Floats, Floats]:
    """The rows and the weight in each new cell. A cell of the crowd is shared among those that it overlaps."""
    rows, totals = (
        np.histogram2d(scatter.y, scatter.x, (up, across), weights=each)[0] for each in (None, scatter.weights)
    )
    if scatter.counts is None or scatter.cell_rows is None:
        return rows, totals
    wide, tall = (
        np.diff(((new[:, None] - old[:-1]) / (old[1] - old[0] or 1e-300)).clip(0, 1), axis=0)
        for new, old in zip((across, up), _cell_edges(scatter, scatter.counts), strict=True)
    )
    return rows + tall @ scatter.cell_rows @ wide.T, totals + tall @ scatter.counts @ wide.T
