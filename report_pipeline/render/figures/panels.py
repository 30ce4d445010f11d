"""The small diagnostic plots: scatter, box, histogram and quantile."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgba
from matplotlib.ticker import MaxNLocator

from report_pipeline.records.plots import Array, Band, Boxes, ScatterData
from report_pipeline.render.figures.axes import Axis, Box, depth, place, plot_area, set_axis, spanning
from report_pipeline.render.figures.curves import GROUP_COLOURS, GROUP_DASHES
from report_pipeline.render.figures.drawing import QUIET, RULE, TICK_SIZE, blank, height_of
from report_pipeline.render.figures.marks import TREND, draw_band, draw_points, label_points
from report_pipeline.render.figures.pictures import Picture, as_jpeg
from report_pipeline.render.fonts import wrapped

WIDTH, PLOT_HEIGHT = 166.0, 87.0
MOST_NAMED_BOXES = 24
ROUND_LIMITS = MaxNLocator(16, steps=[1, 2, 2.5, 5, 10])


def scatter_plot(
    scatter: ScatterData, x: Axis, y: Axis, accent: str, label: str = "{row}", zero_line: bool = True
) -> Picture:
    def draw(axes: Axes) -> None:
        draw_points(axes, scatter, accent)
        if zero_line:
            axes.plot(axes.get_xlim(), [0, 0], color=QUIET, dashes=(3, 3))
        if scatter.trend:
            axes.plot(*scatter.trend, color=TREND, linewidth=1.3)
        label_points(axes, scatter, label, dated=bool(x.date_origin))

    return _panel(x, y, draw)


def binned(x: Axis, y: Axis, across: Array, points: Sequence[Array], line: Array, accent: str) -> Picture:
    """Observed points, with their limits if any follow, beside the model's line."""

    def draw(axes: Axes) -> None:
        axes.plot(across, line, color=TREND, linewidth=1.3, marker="_")
        if points[1:]:
            axes.vlines(across, points[1], points[2], colors=accent, linewidth=0.8)
        axes.plot(across, points[0], "o", color=accent, markersize=3.5)

    return _panel(x, y, draw)


def lines(x: Axis, y: Axis, series: Sequence[tuple[Array, Array]], accent: str) -> Picture:
    """In the colours and dashes of the main figure's groups."""

    def draw(axes: Axes) -> None:
        for points, colour, dashes in zip(series, (accent, *GROUP_COLOURS), GROUP_DASHES, strict=False):
            axes.plot(*points, color=colour, dashes=dashes, linewidth=1.2)

    return _panel(x, y, draw)


def boxes(summary: Boxes, title: str, accent: str) -> Picture:
    five, count = summary.five_numbers, len(summary.levels)
    names = tuple(wrapped(level, 76, TICK_SIZE) for level in reversed(summary.levels) if count <= MOST_NAMED_BOXES)
    height = max(PLOT_HEIGHT, len(names) * (2 + max((height_of(name, TICK_SIZE) for name in names), default=0)))

    def draw(axes: Axes) -> None:
        axes.bxp(
            [dict(zip(("whislo", "q1", "med", "q3", "whishi"), row, strict=True)) for row in five[::-1]],
            positions=range(count),
            widths=min(0.6, 11 * count / height),
            orientation="horizontal",
            patch_artist=True,
            showcaps=False,
            showfliers=False,
            manage_ticks=False,
            boxprops={"facecolor": to_rgba(accent, 0.55), "linewidth": 0},
            whiskerprops={"color": RULE, "linewidth": 0.8},
            medianprops={"color": TREND, "linewidth": 1.5},
        )
        axes.axvline(0, color=QUIET, dashes=(3, 3), zorder=0.9)

    low, high = summary.limits or (five.min(), five.max())
    return _panel(spanning(low, high, title), Axis(-0.5, count - 0.5, "", names=names), draw, height)


def histogram(densities: Array, edges: Array, x_title: str, y_title: str, accent: str) -> Picture:
    def draw(axes: Axes) -> None:
        axes.fill(np.repeat(edges, 2), [0, *np.repeat(densities, 2), 0], color=accent, alpha=0.55, linewidth=0)
        z = np.linspace(max(edges[0], -5), min(edges[-1], 5), 80)
        axes.plot(z, np.exp(-z * z / 2) / np.sqrt(2 * np.pi), color=TREND, linewidth=1.3)

    return _panel(spanning(edges[0], edges[-1], x_title), Axis(0, 1.03 * max(densities.max(), 0.4), y_title), draw)


def quantiles(scatter: ScatterData, band: Band, x_title: str, y_title: str, accent: str, label: str) -> Picture:
    def draw(axes: Axes) -> None:
        draw_band(axes, band, TREND, linewidth=0.8)
        draw_points(axes, scatter, accent)
        label_points(axes, scatter, label)

    low, high = min(scatter.extent[2], band.low.min()), max(scatter.extent[3], band.high.max())
    return _panel(spanning(*scatter.extent[:2], x_title), spanning(low, high, y_title), draw)


def _panel(x: Axis, y: Axis, draw: Callable[[Axes], None], plot_height: float = PLOT_HEIGHT) -> Picture:
    """Blit the data onto its axes. These are most of a panel's cost, and recur within and between reports."""
    x, y = _rounded(x), _rounded(y)
    height = round(plot_height + depth(x, WIDTH))
    box = plot_area(x, y, WIDTH, height)
    with blank("panel", WIDTH, height) as (axes,):
        place(axes, box)
        background = np.minimum(_axis_image(axes, x, box, True), _axis_image(axes, y, box, False))
        axes.set_xlim(x.low, x.high)
        axes.set_ylim(y.low, y.high)
        draw(axes)
        pixels = _pixels(axes)
        pixels[..., 0] = pixels[..., 1] = pixels[..., 2] = background
        pixels[..., 3] = 255
        marks = (*axes.images, *axes.patches, *axes.collections, *axes.lines, *axes.texts, axes.spines["bottom"])
        for artist in sorted(marks, key=lambda artist: artist.zorder):
            axes.draw_artist(artist)
        return as_jpeg(axes)


def _rounded(axis: Axis) -> Axis:
    low, *_, high = ROUND_LIMITS.tick_values(axis.low, axis.high)
    return replace(axis, low=low, high=high) if axis.names is None else axis


@lru_cache(maxsize=128)
def _axis_image(axes: Axes, axis: Axis, box: Box, across: bool) -> Array:
    """One axis alone, in shades of grey."""
    set_axis(axes, axis, box, across)
    _pixels(axes).fill(255)
    axes.draw_artist(axes.xaxis if across else axes.yaxis)
    return _pixels(axes)[..., 0].copy()


def _pixels(axes: Axes) -> Array:
    return np.asarray(cast(FigureCanvasAgg, axes.figure.canvas).get_renderer().buffer_rgba())
