"""The kinds of chart: scatter, box, histogram, quantile and fitted curve."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from report_pipeline.records.plots import Array, Band, Boxes, ScatterData
from report_pipeline.render.figures.axes import LINE_HEIGHT, TICK_SIZE, Axis, Panel, panel
from report_pipeline.render.figures.canvas import INK, QUIET, RULE, Picture, text_width, wrapped

SMALL = (166.0, 112.0)
TREND = "#b84a00"
MOST_NAMED_BOXES = 8
LEGEND_INDENT = 40.0
# After the accent, Okabe and Ito's colours. Each also has its own dashes, for a grey printer.
GROUP_COLOURS = ("#d55e00", "#009e73", "#cc79a7", "#1c2530", "#e69f00")
GROUP_DASHES = ((), (5, 2), (1.5, 1.5), (6, 1.5, 1.5, 1.5), (3, 3), (9, 2))


def scatter(cloud: ScatterData, x: Axis, y: Axis, accent: str, zero_line: bool = True) -> Picture:
    made = panel(*SMALL, x, y)
    _cloud(made, cloud, accent)
    if zero_line:
        made.canvas.line([made.x.start, made.x.end], made.y([0, 0]), QUIET, dashes=(2, 2))
    if cloud.trend:
        made.canvas.line(made.x(cloud.trend[0]), made.y(cloud.trend[1]), TREND, 1.3)
    _name_points(made, cloud)
    return made.canvas.picture()


def _cloud(made: Panel, cloud: ScatterData, colour: str, strength: float = 1.0) -> None:
    if cloud.counts is not None and cloud.counts.any():
        left, right = made.x(cloud.extent[:2])
        bottom, top = made.y(cloud.extent[2:])
        density = np.where(cloud.counts > 0, 0.14 + 0.76 * np.sqrt(cloud.counts / cloud.counts.max()), 0)
        made.canvas.shade((left, bottom, max(right, left + 2), max(top, bottom + 2)), strength * density, colour)
    crowd = len(cloud.x) if cloud.counts is None else 800
    radius, opacity = (
        (2.0, 0.9) if crowd <= 40 else (1.4, 0.6) if crowd <= 300 else (1.0, 0.45 if crowd < 1200 else 0.3)
    )
    made.canvas.dots(made.x(cloud.x), made.y(cloud.y), colour, radius, opacity * (strength if crowd > 40 else 1))


def _name_points(made: Panel, cloud: ScatterData) -> None:
    taken: list[tuple[float, float, float]] = []
    for leverage, residual, row in cloud.named:
        x, y, width = float(made.x(leverage)), float(made.y(residual)), text_width(str(row), TICK_SIZE)
        made.canvas.dots([x], [y], TREND, 1.9)
        left = x + 3 if x + 4 + width < made.x.end else x - 4 - width
        if all(abs(y - level) > TICK_SIZE or left > end or left + width < start for start, end, level in taken):
            made.canvas.text(left, y, str(row), "left", INK, TICK_SIZE)
            taken.append((left - 2, left + width + 2, y))


def boxes(summary: Boxes, residual_title: str, predictor_title: str, accent: str) -> Picture:
    five, count = summary.five_numbers, len(summary.levels)
    names = tuple(wrapped(level, 62, 1, TICK_SIZE)[0] for level in reversed(summary.levels))
    levels = Axis(-0.4, count - 0.6, predictor_title, names=names if count <= MOST_NAMED_BOXES else ())
    made = panel(*SMALL, Axis(five.min(), five.max(), residual_title), levels)
    middles = made.y(np.arange(count)[::-1])
    thickness = min(0.55 * (made.y.end - made.y.start) / count, 9)
    gaps = np.full(count, np.nan)
    for first, last, colour, width in ((0, 4, RULE, min(0.7, thickness / 2)), (1, 3, accent, thickness)):
        ends = np.column_stack([made.x(five[:, first]), made.x(five[:, last]), gaps])
        made.canvas.line(ends.ravel(), np.repeat(middles, 3), colour, width)
    made.canvas.line(made.x([0, 0]), [made.y.start, made.y.end], QUIET, dashes=(2, 2))
    made.canvas.dots(made.x(five[:, 2]), middles, TREND, min(1.8, thickness), hollow=True)
    return made.canvas.picture()


def histogram(densities: Array, edges: Array, x_title: str, y_title: str, accent: str) -> Picture:
    made = panel(*SMALL, Axis(edges[0], edges[-1], x_title), Axis(0.02, max(densities.max(), 0.4), y_title))
    made.canvas.area(made.x(np.repeat(edges, 2)), made.y([0, *np.repeat(densities, 2), 0]), accent, 0.55)
    z = np.linspace(max(edges[0], -5), min(edges[-1], 5), 80)
    made.canvas.line(made.x(z), made.y(np.exp(-z * z / 2) / np.sqrt(2 * np.pi)), TREND, 1.3)
    return made.canvas.picture()


def quantiles(cloud: ScatterData, band: Band, x_title: str, y_title: str, accent: str) -> Picture:
    low, high = min(cloud.extent[2], band.low.min()), max(cloud.extent[3], band.high.max())
    made = panel(*SMALL, Axis(*cloud.extent[:2], x_title), Axis(low, high, y_title))
    _band(made, band, TREND, (), 0.8)
    _cloud(made, cloud, accent)
    return made.canvas.picture()


def _band(made: Panel, band: Band, colour: str, dashes: tuple[float, ...], width: float) -> None:
    outline = made.x(np.concatenate([band.x, band.x[::-1]])), made.y(np.concatenate([band.low, band.high[::-1]]))
    made.canvas.area(outline[0], np.clip(outline[1], -1e4, 1e4), colour, 0.2)
    made.canvas.line(made.x(band.x), made.y(band.middle), colour, width, dashes)


def fitted_curves(
    bands: Sequence[Band],
    cloud: ScatterData | None,
    legend: Sequence[str],
    axes: tuple[Axis, Axis],
    size: tuple[float, float],
    accent: str,
) -> Picture:
    values = np.concatenate([*(band.middle for band in bands), cloud.extent[2:] if cloud else []])
    limits = np.concatenate([edge for band in bands for edge in (band.low, band.high)])
    # A band that flares beyond the data must not flatten the picture.
    reach = float(np.ptp(values)) or float(np.ptp(limits))
    low, high = (
        max(min(values.min(), limits.min()), values.min() - reach),
        min(max(values.max(), limits.max()), values.max() + reach),
    )
    entries, legend_height = _legend_layout(legend, size[0])
    height = size[1] + max(legend_height - 2 * LINE_HEIGHT, 0)
    made = panel(size[0], height, axes[0], replace(axes[1], low=low, high=high), headroom=legend_height)
    if cloud:
        _cloud(made, cloud, QUIET, strength=0.75)
    styles = list(zip((accent, *GROUP_COLOURS), GROUP_DASHES, strict=True))
    for band, (colour, dashes) in zip(bands, styles, strict=False):
        _band(made, band, colour, dashes, 1.6)
    made.canvas.clip_to(None)
    for (left, depth, lines), (colour, dashes) in zip(entries, styles, strict=False):
        level = made.canvas.height - 6 - depth
        made.canvas.line([left, left + 18], [level] * 2, colour, 1.6, dashes)
        for number, line in enumerate(lines):
            made.canvas.text(left + 22, level - number * LINE_HEIGHT, line)
    return made.canvas.picture()


def _legend_layout(names: Sequence[str], width: float) -> tuple[list[tuple[float, float, list[str]]], float]:
    """Entries flow like words. Each gets its left edge, its depth and its lines; then the height of them all."""
    entries: list[tuple[float, float, list[str]]] = []
    left, depth, height = LEGEND_INDENT, 0.0, 0.0
    for name in names:
        lines = wrapped(name, width - LEGEND_INDENT - 30, 4)
        taken = 34 + max(map(text_width, lines))
        if entries and left + taken > width:
            left, depth = LEGEND_INDENT, height
        entries.append((left, depth, lines))
        left, height = left + taken, max(height, depth + len(lines) * LINE_HEIGHT)
    return entries, height
