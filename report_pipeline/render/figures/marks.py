"""The marks that several plots share: the rows, their labels, and a line with its band."""

from collections.abc import Iterator
from math import exp
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox

from report_pipeline.records.plots import Array, Band, ScatterData
from report_pipeline.render.figures.drawing import TICK_SIZE
from report_pipeline.render.fonts import drawable
from report_pipeline.render.text import numbers

TREND = "#b84a00"
VECTOR_LAYERS = 4


def draw_points(axes: Axes, scatter: ScatterData, colour: str, vector: bool = False) -> None:
    """Whichever the data hold of a density, single rows and binned means."""
    if scatter.counts is not None and scatter.counts.any():
        _draw_density(axes, scatter.counts, scatter.extent, colour, 0.6 if vector else 1)
    crowd = len(scatter.x) if scatter.counts is None else 800
    size, opacity = (4, 0.9) if crowd <= 40 else (2.8, 0.6) if crowd <= 300 else (2, 0.45 if crowd < 1200 else 0.3)
    for x, y, scale in _by_weight(scatter):
        if vector:
            _draw_vector_dots(axes, x, y, color=colour, linewidth=1.25 * size * scale, alpha=0.9 * opacity)
        else:
            axes.plot(x, y, "o", color=colour, markersize=size * scale, alpha=opacity)
    if scatter.means:
        axes.plot(scatter.means.x, scatter.means.y, "o", color=colour, markersize=4)


def _draw_density(
    axes: Axes, counts: Array, extent: tuple[float, float, float, float], colour: str, strength: float
) -> None:
    tint = np.full((*counts.shape, 4), to_rgba(colour), np.float32)  # resampled in a third of the time of float64
    tint[..., 3] = strength * np.where(counts, 0.12 + 0.7 * np.sqrt(counts / counts.max()), 0)
    # Rows that all share one value still need a strip to show in.
    left, right, bottom, top = extent
    right, top = np.maximum([right, top], np.add([left, bottom], np.divide(axes.viewLim.size, 60)))
    axes.imshow(tint, extent=(left, right, bottom, top), origin="lower", aspect="auto", interpolation="none")


def _by_weight(scatter: ScatterData) -> Iterator[tuple[Array, Array, float]]:
    """The points and their relative width. A dot's area is its weight, to the nearest power of two."""
    powers = np.log2(scatter.weights).round().clip(-2, 3)
    for power in np.unique(powers):
        yield scatter.x[powers == power], scatter.y[powers == power], 2 ** (power / 2)


def _draw_vector_dots(axes: Axes, x: Array, y: Array, **style: Any) -> None:
    """As short round strokes, which WeasyPrint draws thirty times as fast as markers. Layers let overlaps darken."""
    strokes = x[:, None] + [0, axes.viewLim.width / 1e4, np.nan]
    for layer in range(min(VECTOR_LAYERS, len(x))):
        part = slice(layer, None, VECTOR_LAYERS)
        axes.plot(strokes[part].ravel(), np.repeat(y[part], 3), solid_capstyle="round", snap=False, **style)


def label_points(
    axes: Axes, scatter: ScatterData, pattern: str, dated: bool = False, logs: tuple[bool, bool] = (False, False)
) -> None:
    """A point beyond the plot becomes an arrow at its edge, with its value. No label covers an earlier one."""
    view, taken = axes.viewLim, list[Bbox]()
    for x, y, row in scatter.named:
        marker = "^" if y > view.y1 else "v" if y < view.y0 else ">" if x > view.x1 else "<" if x < view.x0 else "o"
        beyond = [] if dated or view.containsx(x) else [exp(x) if logs[0] else x]
        if not view.containsy(y):
            beyond.append(exp(y) if logs[1] else y)
        text = str(row) if marker == "o" else drawable(pattern.replace("{row}", str(row)))
        if beyond:
            text += drawable(f" ({', '.join(numbers.significant(value, trim=True) for value in beyond)})")
        at = float(np.clip(x, view.x0, view.x1)), float(np.clip(y, view.y0, view.y1))
        axes.plot(*at, marker, color=TREND, markersize=3.8 if marker == "o" else 5, clip_on=False, zorder=3)
        side, align = (-4, "right") if x > view.intervalx.mean() else (4, "left")
        level = "center" if view.y0 <= y else "bottom"
        style: Any = {
            "textcoords": "offset points",
            "ha": align,
            "va": level,
            "size": TICK_SIZE,
            "annotation_clip": False,
            "bbox": {"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 0.4},
        }
        label = axes.annotate(text, at, (side, 0), **style)
        if (box := label.get_window_extent()).count_overlaps(taken):
            label.remove()
        else:
            taken.append(box)


def draw_band(axes: Axes, band: Band, colour: str, **line: Any) -> Line2D:
    low, high = axes.get_ylim()
    # Renderers fail on coordinates that lie very far outside the picture.
    outline = np.clip([*band.low, *band.high[::-1]], low - 50 * (high - low), high + 50 * (high - low))
    axes.fill([*band.x, *band.x[::-1]], outline, color=colour, alpha=0.2, linewidth=0)
    return axes.plot(band.x, band.middle, color=colour, **line)[0]
