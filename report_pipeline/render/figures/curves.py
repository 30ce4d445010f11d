"""Fitted lines, curves and series over the rows, with a legend for the groups."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from report_pipeline.records.plots import Band, Curve
from report_pipeline.render.figures.axes import Axis, framed, plot_area, spanning
from report_pipeline.render.figures.counts_below import CountsBelow, draw_counts
from report_pipeline.render.figures.drawing import INK, QUIET, TEXT_SIZE, TICK_SIZE, height_of
from report_pipeline.render.figures.marks import draw_band, draw_points, label_points
from report_pipeline.render.figures.pictures import Picture
from report_pipeline.render.fonts import text_width, wrapped

# After the accent, Okabe and Ito's colours. Each also has its own dashes and marker, for a grey printer.
GROUP_COLOURS = ("#d55e00", "#009e73", "#cc79a7", INK, "#e69f00")
GROUP_DASHES = ((), (3, 1.3), (1, 1), (4, 1, 1, 1), (2, 2), (6, 1.3))
GROUP_MARKERS = "osD^vP"
LEAST_PLOT_HEIGHT = 120


@dataclass(frozen=True)
class CurveTexts:
    y_title: str
    legend: Sequence[str]
    note: str
    """Above the plot: n, and which way is better."""
    row_label: str
    """With {row} for the number."""
    counts: CountsBelow | None = None


def fitted_curves(
    curve: Curve, x: Axis, texts: CurveTexts, size: tuple[float, float], accent: str, save: Callable[[Axes], Picture]
) -> Picture:
    (width, height), y = size, replace(spanning(*_outcome_range(curve), texts.y_title), ratios=curve.log_y)
    below, margin = (texts.counts.height(width), texts.counts.margin(width)) if texts.counts else (0, 0)
    if x.names:
        x = replace(
            x,
            names=tuple(
                wrapped(name, (width - max(margin + 11, 50)) / len(x.names) - 3, TICK_SIZE) for name in x.names
            ),
        )
    names, note = (
        [wrapped(name, width - 50, TEXT_SIZE) for name in texts.legend],
        wrapped(texts.note, width - 8, TEXT_SIZE),
    )
    columns = max(int((width - 10) // (text_width("\n".join(names), TEXT_SIZE) + 38)), 1)
    headroom = ceil(len(names) / columns) * (max(map(height_of, names), default=0) + 2) + height_of(note)
    height = max(height, LEAST_PLOT_HEIGHT + headroom + below + max(map(height_of, x.names or [""])))
    left, bottom, right, top = plot_area(x, y, width, height - headroom - below)
    box = max(left, margin), bottom + below, right, top + below
    with framed("curves", (width, height), x, y, box, title_room=height - headroom) as axes:
        if curve.scatter:
            draw_points(axes, curve.scatter, QUIET, vector=True)
            label_points(axes, curve.scatter, texts.row_label, bool(x.date_origin), (curve.log_x, curve.log_y))
        lines = [_draw_group(axes, curve, band, number, accent) for number, band in enumerate(curve.bands)]
        if texts.counts:
            draw_counts(axes, texts.counts, box)
        axes.annotate(
            note,
            (1 - 4 / width, (box[3] + 4) / height),
            xycoords="figure fraction",
            ha="right",
            va="bottom",
            color=QUIET,
        )
        if names:
            axes.figure.legend(lines, names, loc="upper center", ncols=columns, handlelength=2.6, columnspacing=1.5)
        return save(axes)


def _draw_group(axes: Axes, curve: Curve, band: Band, number: int, accent: str) -> Line2D:
    colour, dashes, marker = (accent, *GROUP_COLOURS)[number], GROUP_DASHES[number], GROUP_MARKERS[number]
    # Side by side, so that the groups' intervals do not hide each other.
    x = band.x + bool(curve.levels) * 0.012 * axes.viewLim.width * (number - (len(curve.bands) - 1) / 2)
    if band.counterfactual is not None:
        axes.plot(x, band.counterfactual, color=QUIET, dashes=(1, 1.6), linewidth=1.5)
    if curve.levels:
        axes.vlines(x, band.low, band.high, colors=colour, linewidth=1)
        return axes.plot(x, band.middle, color=colour, dashes=dashes, linewidth=1.3, marker=marker, markersize=4.5)[0]
    if band.observed:
        axes.plot(band.observed.x, band.observed.observed, marker, color=colour, markersize=4.5)
    if band.means:
        axes.plot(band.means.x, band.means.y, marker, color=colour, markersize=4.5 if len(band.means.x) < 25 else 3)
    return draw_band(axes, band, colour, dashes=dashes, linewidth=1.6)


def _outcome_range(curve: Curve) -> tuple[float, float]:
    """A band that flares beyond the data must not flatten the picture."""
    observed = [
        curve.scatter.extent[2:] if curve.scatter else (),
        *(band.means.y for band in curve.bands if band.means),
        *(band.observed.observed for band in curve.bands if band.observed),
        *(line[np.isfinite(line)] for band in curve.bands if (line := band.counterfactual) is not None),
    ]
    values = np.concatenate([*(band.middle for band in curve.bands), *observed])
    limits = np.concatenate([values, *(edge for band in curve.bands for edge in (band.low, band.high))])
    reach = np.ptp(limits) if curve.levels else np.ptp(values) or np.ptp(limits)
    return max(limits.min(), values.min() - reach), min(limits.max(), values.max() + reach)
