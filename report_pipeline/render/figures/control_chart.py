"""The control chart: each period's outcome, between the limits around what its case mix predicts."""

from collections.abc import Callable
from math import ceil

import numpy as np
from matplotlib.axes import Axes

from report_pipeline.records.over_time import OverTime
from report_pipeline.render.figures.axes import Axis, framed, plot_area, spanning
from report_pipeline.render.figures.drawing import INK, QUIET, TICK_SIZE
from report_pipeline.render.figures.marks import TREND
from report_pipeline.render.figures.pictures import Picture
from report_pipeline.render.fonts import text_width

MOST_DRAWN = 105


def control_chart(
    found: OverTime,
    factor: float,
    titles: tuple[str, str],
    size: tuple[float, float],
    accent: str,
    save: Callable[[Axes], Picture],
) -> Picture:
    """The latest periods. `factor` turns a risk into a percentage."""
    periods = [one for one in found.periods if one.place > found.periods[-1].place - MOST_DRAWN]
    at = np.array([one.place for one in periods]) - periods[0].place
    figures = np.full((4, at[-1] + 1), np.nan)
    figures[:, at] = factor * np.array([(one.observed, one.expected, one.low, one.high) for one in periods], float).T
    observed, expected, low, high = figures
    # The limits of one very small period must not flatten the rest.
    limits = [np.nanquantile(low, 0.1), np.nanquantile(high, 0.9)] if np.isfinite(low).any() else []
    covered = np.array([*observed, *limits])
    spare = 0.06 * (np.nanmax(covered) - np.nanmin(covered))
    y = spanning(np.nanmin(covered) - spare, np.nanmax(covered) + spare, titles[1])
    step = ceil(len(observed) * (text_width(periods[-1].name, TICK_SIZE) + 14) / (size[0] - 60))
    names = {int(spot): one.name for spot, one in zip(at, periods, strict=True) if (at[-1] - spot) % step == 0}
    x = Axis(-0.5 - step / 4, at[-1] + 0.5 + step / 4, titles[0], names=tuple(names.values()))
    box, edges = plot_area(x, y, *size), np.arange(len(observed) + 1) - 0.5
    with framed("over_time", size, x, y, box) as axes:
        axes.set_xticks(list(names), list(names.values()))
        across = np.repeat(edges, 2)[1:-1]
        axes.fill_between(across, np.repeat(low, 2), np.repeat(high, 2), color=accent, alpha=0.1, linewidth=0)
        axes.plot(across, np.repeat([low, high], 2, axis=1).T, color=accent, linewidth=0.9)
        axes.plot(across, np.repeat(expected, 2), color=QUIET, linewidth=0.8, dashes=(4, 2))
        axes.plot(observed, "o-", color=INK, linewidth=0.8, markersize=3.6 if len(at) < 60 else 2.4)
        for spot, one in zip(at, periods, strict=True):
            if one.signal:
                # A withheld figure's signal stands at its limit.
                limit = (high if one.signal == "higher" else low)[spot]
                axes.plot(spot, limit if np.isnan(observed[spot]) else observed[spot], "D", color=TREND, markersize=6)
            elif one.status == "incomplete":
                axes.plot(spot, observed[spot], "o", color=INK, mfc="white", mew=0.9, markersize=5)
        return save(axes)
