"""Fitted lines and curves over the rows, with a legend for the groups."""

from collections.abc import Sequence

import numpy as np

from report_pipeline.records.plots import Curve
from report_pipeline.render.figures.axes import Axis, place, plot_area, set_axis, spanning
from report_pipeline.render.figures.drawing import INK, QUIET, TEXT_SIZE, Picture, as_jpeg, blank, height_of
from report_pipeline.render.figures.marks import draw_band, draw_points
from report_pipeline.render.fonts import text_width, wrapped

# After the accent, Okabe and Ito's colours. Each also has its own dashes, for a grey printer.
GROUP_COLOURS = ("#d55e00", "#009e73", "#cc79a7", INK, "#e69f00")
GROUP_DASHES = ((), (3, 1.3), (1, 1), (4, 1, 1, 1), (2, 2), (6, 1.3))


def fitted_curves(
    curve: Curve, x: Axis, y_title: str, legend: Sequence[str], size: tuple[float, float], accent: str
) -> Picture:
    (width, height), y = size, spanning(*_outcome_range(curve), y_title)
    names = [wrapped(name, width - 50, TEXT_SIZE) for name in legend]
    columns = max(int((width - 10) // (text_width("\n".join(names), TEXT_SIZE) + 38)), 1)
    legend_height = -(-len(names) // columns) * (max(map(height_of, names), default=0) + 2)
    height += max(legend_height - 22, 0)
    box = plot_area(x, y, width, height - legend_height)
    with blank("curves", width, height) as (axes,):
        place(axes, box)
        set_axis(axes, x, box, across=True)
        set_axis(axes, y, box, across=False)
        if curve.cloud:
            draw_points(axes, curve.cloud, QUIET, strength=0.75)
        styles = zip(curve.bands, (accent, *GROUP_COLOURS), GROUP_DASHES, strict=False)
        lines = [draw_band(axes, band, colour, dashes=dashes, linewidth=1.6) for band, colour, dashes in styles]
        if names:
            axes.figure.legend(lines, names, loc="upper center", ncols=columns, handlelength=2.6, columnspacing=1.5)
        return as_jpeg(axes)


def _outcome_range(curve: Curve) -> tuple[float, float]:
    """A band that flares beyond the data must not flatten the picture."""
    values = np.concatenate([*(band.middle for band in curve.bands), curve.cloud.extent[2:] if curve.cloud else []])
    limits = np.concatenate([values, *(edge for band in curve.bands for edge in (band.low, band.high))])
    reach = np.ptp(values) or np.ptp(limits)
    return max(limits.min(), values.min() - reach), min(limits.max(), values.max() + reach)
