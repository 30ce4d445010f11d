"""The funnel plot: each level's mean against its precision, between the control limits."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from report_pipeline.records.funnel import Funnel
from report_pipeline.records.scale import EffectScale
from report_pipeline.render.figures.axes import Axis, framed, plot_area, spanning
from report_pipeline.render.figures.drawing import INK, QUIET, TEXT_SIZE, TICK_SIZE
from report_pipeline.render.figures.marks import TREND
from report_pipeline.render.figures.pictures import Picture
from report_pipeline.render.fonts import wrapped

# Among more, only the levels outside the limits are named.
MOST_NAMED = 20
LABEL_WIDTH = 90
# Points across and up from a dot, and the label's alignment.
LABEL_PLACES = (
    (5, 0, "left", "center"),
    (0, 4, "center", "bottom"),
    (0, -4, "center", "top"),
    (-5, 2, "right", "bottom"),
    (4, 3, "left", "bottom"),
    (4, -3, "left", "top"),
)


@dataclass(frozen=True)
class FunnelTexts:
    x_title: str
    y_title: str
    centre: str
    factor: float = 1
    """Turns a risk into a percentage."""
    own: int | None = None
    """The level that the reader should find at once."""


def funnel_plot(
    funnel: Funnel,
    scale: EffectScale,
    texts: FunnelTexts,
    size: tuple[float, float],
    accent: str,
    save: Callable[[Axes], Picture],
) -> Picture:
    def units(values: Any) -> Any:
        return texts.factor * scale.in_outcome_units(values)

    precision = np.array([level.effective_rows for level in funnel.levels])
    means, lows, highs = units(np.array([(level.mean, level.low, level.high) for level in funnel.levels]).T)
    intervals = units(np.array([(level.ci_low, level.ci_high) for level in funnel.levels]).T)
    # The limits of one very small level must not flatten the rest.
    covered = np.array([*means, np.quantile(lows, 0.15), np.quantile(highs, 0.85)])
    covered = covered if texts.own is None else np.r_[covered, intervals[:, texts.own]]
    spare = 0.05 * np.ptp(covered)
    x = Axis(0, 1.12 * precision.max(), texts.x_title)
    y = spanning(covered.min() - spare, covered.max() + spare, texts.y_title)
    box, grid = plot_area(x, y, *size), np.union1d(np.geomspace(precision.min() / 50, x.high, 200), precision)
    lines = units(np.array([funnel.limits.at(grid), funnel.limits.at(grid, inner=True)]))
    limits, inner = lines.clip(2 * y.low - y.high, 2 * y.high - y.low)
    outside, centre = np.array([level.position != "within" for level in funnel.levels]), units(funnel.overall_mean)
    with framed("funnel", size, x, y, box) as axes:
        axes.fill([*grid, *grid[::-1]], [*limits[0], *limits[1, ::-1]], color=accent, alpha=0.1, linewidth=0)
        axes.plot(grid, limits.T, color=accent, linewidth=1)
        axes.plot(grid, inner.T, color=accent, linewidth=0.8, dashes=(1, 2))
        axes.vlines(precision, *intervals, color=QUIET, linewidth=0.6, alpha=0.7)
        axes.plot([x.low, x.high], [centre, centre], color=QUIET, linewidth=0.8, dashes=(4, 2))
        axes.plot(precision[~outside], means[~outside], "o", color=INK, markersize=4.2)
        axes.plot(precision[outside], means[outside], "D", color=TREND, markersize=5.5)
        if (own := texts.own) is not None:
            axes.vlines(precision[own], *intervals[:, own], color=INK, linewidth=1.8)
            axes.plot(precision[own], means[own], "o", color=INK, mfc="none", mew=0.9, markersize=9)
        taken = [Bbox([spot, spot]).padded(10) for spot in axes.transData.transform(np.c_[precision, means])]
        taken.append(Bbox(axes.transData.transform([(x.low, centre), (x.high, centre)])).padded(1))
        _label(axes, texts.centre, (x.high, centre), taken, color=QUIET, size=TICK_SIZE)
        if own is not None:
            side = -1 if precision[own] > x.high / 2 else 1
            named: dict[str, Any] = {
                "ha": "left" if side > 0 else "right",
                "va": "center",
                "weight": "semibold",
                "size": TEXT_SIZE,
            }
            spot = precision[own], means[own]
            axes.annotate(funnel.levels[own].level, spot, (7 * side, 0), textcoords="offset points", **named)
            return save(axes)
        for code in np.argsort(~outside, kind="stable")[: outside.sum() if len(means) > MOST_NAMED else None]:
            style = {"weight": "semibold", "size": TEXT_SIZE} if outside[code] else {"color": QUIET, "size": TICK_SIZE}
            name = wrapped(funnel.levels[code].level, LABEL_WIDTH, TEXT_SIZE)
            _label(axes, name, (precision[code], means[code]), taken, **style)
        return save(axes)


def _label(axes: Axes, text: str, at: tuple[float, float], taken: list[Bbox], **style: Any) -> None:
    """On the first side of the point where it covers nothing and stays in the plot; perhaps nowhere."""
    for across, up, ha, va in LABEL_PLACES:
        label = axes.annotate(text, at, (across, up), textcoords="offset points", ha=ha, va=va, **style)
        box = label.get_window_extent()
        if all(axes.bbox.contains(*corner) for corner in box.get_points()) and not box.count_overlaps(taken):
            taken.append(box)
            return
        label.remove()
