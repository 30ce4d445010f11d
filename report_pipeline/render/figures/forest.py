"""The forest plot: each estimate with its interval, beside its label and its numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import blended_transform_factory

from report_pipeline.narrative.finding import Interval
from report_pipeline.records.summary import Headline
from report_pipeline.render.figures.axes import Axis, depth, place, set_axis, spanning
from report_pipeline.render.figures.drawing import GRID, QUIET, Picture, as_svg, blank, height_of
from report_pipeline.render.fonts import drawable, text_width, wrapped

LABEL_SIZE = 8.5
STACKED_BELOW, STACKED_LANE = 300, 11


@dataclass(frozen=True)
class ForestRow:
    label: str
    interval: Interval | Headline | None = None
    """None for a heading."""
    text: str = ""
    n: str = ""
    hollow: bool = False


@dataclass(frozen=True)
class Forest:
    rows: Sequence[ForestRow]
    title: str
    meaningful: float | None = None
    sides: tuple[str, str] = ("", "")
    """What it means to lie left and right of zero."""
    headings: tuple[str, str] = ("", "")
    """Over the columns of n and text."""


def _label(label: str, width: float) -> str:
    return wrapped(label, width - 22 if width < STACKED_BELOW else 0.4 * width, LABEL_SIZE)


def row_height(label: str, width: float) -> float:
    return height_of(_label(label, width) or " ", LABEL_SIZE) + 2.7 + STACKED_LANE * (width < STACKED_BELOW)


def forest(plot: Forest, width: float, accent: str, save: Callable[[Axes], Picture] = as_svg) -> Picture:
    """On a narrow picture each label stands above its line."""
    stacked, x, gap = width < STACKED_BELOW, _axis(plot), 10 * any(plot.sides)
    rows = [ForestRow("", None, plot.headings[1], plot.headings[0])] * any(plot.headings) + list(plot.rows)
    heights = [row_height(row.label, width) - STACKED_LANE * (stacked and not row.interval) for row in rows]
    edges = np.cumsum([0, *heights])
    levels = edges[1:] - 7 if stacked else (edges[:-1] + edges[1:]) / 2
    labels = [_label(row.label, width) for row in rows]
    left, n_edge = 8 if stacked else 18 + _widest(labels), width - 11 - _widest([row.text for row in rows])
    right, bottom = n_edge - _widest([row.n and row.n + "000" for row in rows]), depth(x, width) + gap
    box = left, bottom, max(right, left + 40), bottom + edges[-1]
    with blank("forest", width, box[3] + 2) as (axes,):
        place(axes, box)
        set_axis(axes, x, box, across=True, gap=gap)
        axes.set_ylim(edges[-1], 0)
        axes.yaxis.set_visible(False)
        beside = blended_transform_factory(axes.figure.transFigure, axes.transData)
        indent = 8 * any(row.interval is None for row in plot.rows)
        for row, label, top, level in zip(rows, labels, edges, levels, strict=False):
            style: Any = {
                "transform": beside,
                "size": LABEL_SIZE,
                "va": "center",
                "weight": 400 if row.interval else 600,
            }
            label_level = top + 1 + height_of(label, LABEL_SIZE) / 2 if stacked else level
            axes.text((1 + indent * bool(row.interval)) / width, label_level, label, **style)
            for edge, text in ((n_edge, row.n), (width - 1, row.text)):
                axes.text(edge / width, level, drawable(text), ha="right", **style)
        lanes = levels[[bool(row.interval) for row in rows], None] + [-6, 6] if stacked else [edges[[0, -1]]]
        for lane in lanes:
            axes.plot([0, 0], lane, color=QUIET, linewidth=0.7)
            if plot.meaningful:
                axes.fill(plot.meaningful * np.array([-1, 1, 1, -1]), np.repeat(lane, 2), color=GRID, linewidth=0)
        _draw_intervals(axes, x, rows, levels, accent)
        for side, offset, align in zip(map(drawable, plot.sides), (-3, 3), ("right", "left"), strict=True):
            axes.annotate(side, (0, edges[-1]), (offset, -20), textcoords="offset points", ha=align, color=QUIET)
        return save(axes)


def _widest(texts: list[str]) -> float:
    return text_width("\n".join(texts), LABEL_SIZE)


def _values(rows: Sequence[ForestRow]) -> Any:
    """The lower limits, the estimates and the upper limits; NaN for a heading."""
    return np.array([(i.low, i.estimate, i.high) if (i := row.interval) else (np.nan,) * 3 for row in rows], float).T


def _axis(plot: Forest) -> Axis:
    """Covers zero and every estimate. An interval far wider than the rest runs off it."""
    values = _values(plot.rows)
    low, estimate, high = values[:, np.isfinite(values).all(axis=0)]
    reach = max(3 * np.median(high - low), np.abs(estimate).max()) if len(low) else 0
    band = plot.meaningful or 0
    least, most = (
        np.maximum(low, estimate - reach).min(initial=-band),
        np.minimum(high, estimate + reach).max(initial=band),
    )
    room = 0.3 * (most - least) * any(plot.sides)
    return spanning(min(least, -room), max(most, room), plot.title)


def _draw_intervals(axes: Axes, x: Axis, rows: Sequence[ForestRow], levels: Any, colour: str) -> None:
    low, estimate, high = _values(rows)
    ends = np.column_stack([low, high, np.full(len(low), np.nan)]).clip(x.low, x.high)
    axes.plot(ends.ravel(), np.repeat(levels, 3), color=colour, linewidth=1.4)
    axes.plot(estimate, levels, "o", color=colour, markersize=5.2)
    if hollow := [position for position, row in enumerate(rows) if row.hollow]:
        axes.plot(estimate[hollow], levels[hollow], "o", color="white", markersize=3.2)
    for beyond, edge, arrow in ((low < x.low, x.low, "<"), (high > x.high, x.high, ">")):
        if beyond.any():
            axes.plot(np.full(beyond.sum(), edge), levels[beyond], arrow, color=colour, markersize=5, clip_on=False)
