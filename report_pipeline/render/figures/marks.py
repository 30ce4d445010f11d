"""The marks that several plots share: the rows, their labels, and a line with its band."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox

from report_pipeline.records.plots import Band, ScatterData
from report_pipeline.render.figures.drawing import TICK_SIZE

TREND = "#b84a00"


def draw_points(axes: Axes, cloud: ScatterData, colour: str, strength: float = 1.0) -> None:
    if cloud.counts is not None and cloud.counts.any():
        tint = np.full((*cloud.counts.shape, 4), to_rgba(colour))
        tint[..., 3] = strength * np.where(cloud.counts, 0.14 + 0.76 * np.sqrt(cloud.counts / cloud.counts.max()), 0)
        # Rows that all share one value still need a strip to show in.
        left, right, bottom, top = cloud.extent
        right, top = np.maximum([right, top], np.add([left, bottom], np.divide(axes.viewLim.size, 60)))
        axes.imshow(tint, extent=(left, right, bottom, top), origin="lower", aspect="auto", interpolation="none")
    crowd = len(cloud.x) if cloud.counts is None else 800
    size, opacity = (4, 0.9) if crowd <= 40 else (2.8, 0.6) if crowd <= 300 else (2, 0.45 if crowd < 1200 else 0.3)
    axes.plot(cloud.x, cloud.y, "o", color=colour, markersize=size, alpha=opacity * (strength if crowd > 40 else 1))


def label_points(axes: Axes, cloud: ScatterData) -> None:
    """A label that would cover an earlier one is left out."""
    taken: list[Bbox] = []
    for x, y, row in cloud.named:
        axes.plot(x, y, "o", color=TREND, markersize=3.8)
        side, align = (-3, "right") if x > np.mean(axes.get_xlim()) else (3, "left")
        style: Any = {"textcoords": "offset points", "ha": align, "va": "center", "size": TICK_SIZE}
        label = axes.annotate(str(row), (x, y), (side, 0), **style)
        if label.get_window_extent().count_overlaps(taken):
            label.remove()
        else:
            taken.append(label.get_window_extent())


def draw_band(axes: Axes, band: Band, colour: str, **line: Any) -> Line2D:
    low, high = axes.get_ylim()
    # Renderers fail on coordinates that lie very far outside the picture.
    outline = np.clip([*band.low, *band.high[::-1]], low - 50 * (high - low), high + 50 * (high - low))
    axes.fill([*band.x, *band.x[::-1]], outline, color=colour, alpha=0.2, linewidth=0)
    return axes.plot(band.x, band.middle, color=colour, **line)[0]
