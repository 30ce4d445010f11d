"""Each group's risk over time, with its band, the horizon, and the numbers at risk under the axis."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes

from report_pipeline.records.plots import Band
from report_pipeline.records.survival import MOST_BANDS, Steps, Survival
from report_pipeline.render.figures.axes import Axis, framed, plot_area
from report_pipeline.render.figures.counts_below import CountsBelow, draw_counts
from report_pipeline.render.figures.curves import GROUP_COLOURS, GROUP_DASHES, LEAST_PLOT_HEIGHT
from report_pipeline.render.figures.drawing import QUIET
from report_pipeline.render.figures.marks import draw_band
from report_pipeline.render.figures.pictures import Picture
from report_pipeline.render.text import numbers


@dataclass(frozen=True)
class RiskTexts:
    x_title: str
    y_title: str
    names: Sequence[str]
    at_risk: str
    """The heading of the numbers."""
    withheld: str


def risk_curves(
    survival: Survival, texts: RiskTexts, size: tuple[float, float], accent: str, save: Callable[[Axes], Picture]
) -> Picture:
    """The table of numbers at risk is also the legend."""
    (width, height), curves = size, survival.curves
    banded = len(curves) <= MOST_BANDS
    bands = [staircase(curve.steps, banded) for curve in curves]
    x = Axis(0.0, 1.02 * max(survival.ticks[-1], *(band.x[-1] for band in bands)), texts.x_title)
    highest = min(max(1.0, *(1.05 * band.high.max() for band in bands)), 101.0)
    # With no room below zero, the curve of a group without events would pass for the axis.
    y = Axis(-0.025 * highest, highest, texts.y_title)
    counts = [[texts.withheld if n is None else numbers.counted(n) for n in curve.at_risk] for curve in curves]
    keys = list(zip((accent, *GROUP_COLOURS), GROUP_DASHES, strict=True))
    at_risk = CountsBelow(texts.at_risk, survival.ticks, list(zip(texts.names, counts, strict=True)), keys)
    below = at_risk.height(width)
    height = round(max(height, LEAST_PLOT_HEIGHT + below))
    left, bottom, right, top = plot_area(x, y, width, height - below)
    left = max(left, at_risk.margin(width))
    box = left, bottom + below, right, top + below
    with framed("risks", (width, height), x, y, box) as axes:
        axes.yaxis.set_label_coords((left - 30) / width, (box[1] + box[3]) / 2 / height, axes.figure.transFigure)
        marks = draw_counts(axes, at_risk, box)
        axes.xaxis.set_major_locator(ticker.FixedLocator(marks))
        axes.xaxis.set_major_formatter(ticker.FixedFormatter(list(map(numbers.exact, marks))))
        axes.axvline(survival.horizon, color=QUIET, linewidth=0.6, dashes=(2, 2))
        for band, (colour, dashes) in zip(bands, keys, strict=False):
            draw_band(axes, band, colour, dashes=dashes, linewidth=1.4)
        return save(axes)


def staircase(steps: Steps, banded: bool = True) -> Band:
    """The corners of the steps, as percentages. Where a risk has no limits, the band closes on it."""
    x = np.concatenate([[0.0], steps.times.repeat(2), [steps.end]]).clip(max=steps.end)
    limits = (np.where(np.isnan(each) | (not banded), steps.risks, each) for each in (steps.low, steps.high))
    middle, low, high = (100 * np.append(0.0, values).repeat(2) for values in (steps.risks, *limits))
    return Band(x, middle, low, high)
