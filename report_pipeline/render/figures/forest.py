"""The forest plot: each estimate with its interval, beside its label and its numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import blended_transform_factory

from report_pipeline.narrative.finding import Interval
from report_pipeline.records.plots import Array
from report_pipeline.render.figures.axes import Axis, depth, place, set_axis, spanning
from report_pipeline.render.figures.drawing import GRID, INK, QUIET, TEXT_SIZE, blank, height_of
from report_pipeline.render.figures.pictures import Picture, as_svg
from report_pipeline.render.fonts import drawable, text_width, wrapped

LABEL_SIZE, ROOMY_LABEL_SIZE = 8.5, 10.0
STACKED_BELOW, STACKED_LANE = 300, 11
MOST_PADDING, PANEL_GAP = 20, 8


@dataclass(frozen=True)
class ForestRow:
    label: str
    interval: Interval | None = None
    """None for a heading."""
    text: str = ""
    n: str = ""
    hollow: bool = False
    bold: bool = False


@dataclass(frozen=True)
class Forest:
    rows: Sequence[ForestRow]
    title: str
    meaningful: float | None = None
    sides: tuple[str, str] = ("", "")
    """What it means to lie left and right of zero."""
    headings: tuple[str, str] = ("", "")
    """Over the columns of n and text."""
    zero: bool = True
    """False for means, where zero has no special place."""
    above: "Forest | None" = None
    """A second plot with its own scale, in the same columns."""


@dataclass(frozen=True)
class _Columns:
    """Across the picture, in points. On a narrow one, each label and its n stand above the row's line."""

    width: float
    size: float
    label_width: float
    left: float
    right: float
    n_edge: float

    @property
    def stacked(self) -> bool:
        return self.width < STACKED_BELOW

    def label(self, row: ForestRow) -> str:
        # Bold letters are a little wider.
        return wrapped(row.label, self.label_width * (0.95 if row.bold or not row.interval else 1), self.size)

    def row_height(self, row: ForestRow) -> float:
        lane = STACKED_LANE if self.stacked and (row.interval or row.text) else 0
        return height_of(self.label(row) or " ", self.size) + 2.7 + lane


def least_height(plot: Forest, width: float, size: float = LABEL_SIZE) -> float:
    columns = _columns(_all_rows(plot), width, size)
    axes = (
        depth(_axis(panel), width) + height_of(max(_sides(panel, columns), key=height_of)) for panel in _panels(plot)
    )
    return sum(map(columns.row_height, _all_rows(plot))) + sum(axes) + (PANEL_GAP if plot.above else 0) + 1


def forest(
    plot: Forest, width: float, accent: str, save: Callable[[Axes], Picture] = as_svg, height: float = 0
) -> Picture:
    """The type grows and the rows spread to fill `height`, as far as they still read as one table."""
    size = ROOMY_LABEL_SIZE if height and least_height(plot, width, ROOMY_LABEL_SIZE) < 0.85 * height else LABEL_SIZE
    rows, least = _all_rows(plot), least_height(plot, width, size)
    columns, lines = _columns(rows, width, size), max(sum(bool(row.interval) for row in rows), 1)
    padding = float(np.clip((height - least) / lines, 0, MOST_PADDING))
    top = least + padding * lines
    with blank("forest", width, top, len(_panels(plot))) as all_axes:
        for axes, panel in zip(all_axes, _panels(plot), strict=True):
            top = _draw(axes, panel, columns, top - 1, padding, accent) - PANEL_GAP + 1
        return save(all_axes[0])


def _panels(plot: Forest) -> list[Forest]:
    return [plot.above, plot] if plot.above else [plot]


def _rows(plot: Forest) -> list[ForestRow]:
    n, text = plot.headings
    return [ForestRow("", None, text, n), *plot.rows] if n or text else list(plot.rows)


def _all_rows(plot: Forest) -> list[ForestRow]:
    return [row for panel in _panels(plot) for row in _rows(panel)]


def _columns(rows: list[ForestRow], width: float, size: float) -> _Columns:
    def widest(texts: list[str]) -> float:
        return 1.05 * text_width("\n".join(texts), size) + (9 if any(texts) else 0)

    text_edge, n_width = width - widest([row.text for row in rows]), widest([row.n for row in rows])
    if width < STACKED_BELOW:
        return _Columns(width, size, width - 10 - n_width, 8, max(text_edge - 2, 60), width - 1)
    # Where there is height to spare, labels wrap and leave the width to the axis.
    label_width = (0.25 if size > LABEL_SIZE else 0.38) * width
    left = 8 + widest([wrapped(row.label, label_width, size) for row in rows])
    return _Columns(width, size, label_width, left, max(text_edge - n_width - 2, left + 40), text_edge)


def _draw(axes: Axes, plot: Forest, columns: _Columns, top: float, padding: float, accent: str) -> float:
    """Draw one panel down from `top`, and return where it ends."""
    rows, x, sides = _rows(plot), _axis(plot), _sides(plot, columns)
    edges = np.cumsum([0, *(columns.row_height(row) + (padding if row.interval else 0) for row in rows)])
    levels = edges[1:] - 7 if columns.stacked else (edges[:-1] + edges[1:]) / 2
    box, gap = (columns.left, top - edges[-1], columns.right, top), max(map(height_of, sides))
    place(axes, box)
    set_axis(axes, x, box, across=True, gap=gap)
    axes.set_ylim(edges[-1], 0)
    axes.yaxis.set_visible(False)
    _write_rows(axes, rows, columns, edges, levels, indent=0 if all(row.interval for row in plot.rows) else 8)
    lanes = levels[[bool(row.interval) for row in rows], None] + [-6, 6]
    for lane in lanes if columns.stacked else [(edges[int(any(plot.headings))], edges[-1])]:
        if plot.zero:
            axes.plot([0, 0], lane, color=QUIET, linewidth=0.7)
        if plot.meaningful:
            axes.fill(plot.meaningful * np.array([-1, 1, 1, -1]), np.repeat(lane, 2), color=GRID, linewidth=0)
    _draw_intervals(axes, x, rows, levels, accent if plot.zero else INK, columns.size / LABEL_SIZE)
    for side, offset, align in zip(sides, (-3, 3), ("right", "left"), strict=True) if gap else ():
        axes.annotate(side, (0, edges[-1]), (offset, -12), textcoords="offset points", ha=align, va="top")
    return float(box[1] - depth(x, columns.width) - gap)


def _write_rows(axes: Axes, rows: list[ForestRow], columns: _Columns, edges: Array, levels: Array, indent: int) -> None:
    beside = blended_transform_factory(axes.figure.transFigure, axes.transData)
    for row, top, level in zip(rows, edges, levels, strict=False):
        label, weight = columns.label(row), "normal" if row.interval and not row.bold else "semibold"
        upper = top + 1 + height_of(label or " ", columns.size) / 2 if columns.stacked else level
        style: Any = {"transform": beside, "size": columns.size, "va": "center", "weight": weight}
        for text, x, y, align in (
            (label, 1 + indent if row.interval else 1, upper, "left"),
            (drawable(row.n), columns.n_edge, upper, "right"),
            (drawable(row.text), columns.width - 1, level, "right"),
        ):
            if text:
                axes.text(x / columns.width, y, text, ha=align, **style)


def _draw_intervals(axes: Axes, x: Axis, rows: list[ForestRow], levels: Array, colour: str, scale: float) -> None:
    low, estimate, high = _values(rows)
    ends = np.column_stack([low, high, np.full(len(low), np.nan)]).clip(x.low, x.high)
    axes.plot(ends.ravel(), np.repeat(levels, 3), color=colour, linewidth=1.4 * scale)
    axes.plot(estimate, levels, "o", color=colour, markersize=5.2 * scale)
    if hollow := [position for position, row in enumerate(rows) if row.hollow]:
        axes.plot(estimate[hollow], levels[hollow], "o", color="white", markersize=3.2 * scale)
    for beyond, edge, arrow in ((low < x.low, x.low, "<"), (high > x.high, x.high, ">")):
        if beyond.any():
            axes.plot(np.full(beyond.sum(), edge), levels[beyond], arrow, color=colour, markersize=5, clip_on=False)


def _values(rows: Sequence[ForestRow]) -> Array:
    """The lower limits, the estimates and the upper limits; NaN for a heading."""
    values = [(i.low, i.estimate, i.high) if (i := row.interval) else (np.nan,) * 3 for row in rows]
    changes = np.array(values, float).reshape(-1, 3).T
    return np.log((1 + changes / 100).clip(1e-30)) if _are_ratios(rows) else changes


def _are_ratios(rows: Sequence[ForestRow]) -> bool:
    drawn = [row.interval for row in rows if row.interval and np.isfinite(row.interval.estimate)]
    return bool(drawn) and all(interval.of_ratio for interval in drawn)


def _axis(plot: Forest) -> Axis:
    """Covers every estimate. An interval far wider than the rest runs off it."""
    values = _values(plot.rows)
    low, estimate, high = values[:, np.isfinite(values).all(axis=0)]
    covered = [*estimate, 0.0] if plot.zero or not len(estimate) else list(estimate)
    reach = max(3 * np.median(high - low), np.ptp(covered)) if len(low) else 0
    covered += [*np.maximum(low, estimate - reach), *np.minimum(high, estimate + reach)]
    covered += [-plot.meaningful, plot.meaningful] if plot.meaningful else []
    # A side that has a name needs some length to carry it.
    covered += [share * np.ptp(covered) for share in (-0.2, 0.2) if any(plot.sides)]
    return replace(spanning(min(covered), max(covered), plot.title), ratios=_are_ratios(plot.rows))


def _sides(plot: Forest, columns: _Columns) -> list[str]:
    if not any(plot.sides):
        return ["", ""]
    x = _axis(plot)
    zero = float(np.interp(0, (x.low, x.high), (columns.left, columns.right)))
    texts = f"←\u00a0{plot.sides[0]}", f"{plot.sides[1]}\u00a0→"
    return [wrapped(text, room - 5, TEXT_SIZE) for text, room in zip(texts, (zero, columns.width - zero), strict=True)]
