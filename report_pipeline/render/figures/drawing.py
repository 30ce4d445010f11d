"""matplotlib's Figures in the report's style."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache
from typing import Any

import matplotlib
from matplotlib import font_manager, ft2font
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from report_pipeline.render import fonts

PANEL_DPI, JOURNAL_DPI = 216, 300
TEXT_SIZE, TICK_SIZE, LINE_SPACING = 7.5, 7.0, 1.33
INK, QUIET, RULE, GRID = "#222222", "#5c5c5c", "#929292", "#eeeeee"
# Under the PDF's names for them, so that no font installed on the machine takes their place.
FONTS = {
    ("Report Sans", 400): fonts.REGULAR,
    ("Report Sans", 600): fonts.BOLD,
    ("Report Fallback", 400): fonts.FALLBACK,
    ("Report Fallback", 600): fonts.FALLBACK,
}
STYLE: Any = {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"} | {
    "font.family": ["Report Sans", "Report Fallback"],
    "font.size": TEXT_SIZE,
    "text.parse_math": False,
    "text.hinting": "no_hinting",  # Hinting thins a minus sign until a browser loses it.
    "svg.hashsalt": "report",
    "svg.fonttype": "none",
    "axes.titley": 1.0,  # Spares a search for the title's place.
    "axes.axisbelow": True,
    "axes.edgecolor": RULE,
    "grid.color": "#e6e6e6",
    "lines.markeredgewidth": 0,
    "lines.solid_capstyle": "butt",
    **dict.fromkeys(("legend.borderpad", "legend.borderaxespad", "legend.labelspacing"), 0.2),
    "legend.frameon": False,
    **dict.fromkeys(("text.color", "axes.labelcolor"), INK),
    **dict.fromkeys(("axes.linewidth", "grid.linewidth", "lines.linewidth"), 0.6),
    **dict.fromkeys(("axes.spines.left", "axes.spines.right", "axes.spines.top", "ytick.left"), False),
}
# rcParams belong to the whole process, and the figures are reused.
LOCK = threading.RLock()


@contextmanager
def styled() -> Iterator[None]:
    """Setting the style costs a fifth of a small plot, so a whole document may do so once, around all its figures."""
    with LOCK, ExitStack() as stack:
        if matplotlib.rcParams["font.family"] != STYLE["font.family"]:
            stack.enter_context(matplotlib.rc_context(_unlike(matplotlib.rcParams)))
        yield


@contextmanager
def blank(kind: str, width: float, height: float, panels: int = 1) -> Iterator[list[Axes]]:
    """Empty Axes on a figure measured in points. They are reused, as making their ticks costs more than drawing."""
    with styled():
        figure = _figure(kind, width, panels)
        figure.set_size_inches(width / 72, round(height) / 72)
        try:
            yield figure.axes
        finally:
            for axes in figure.axes:
                for artist in (*axes.lines, *axes.patches, *axes.collections, *axes.images, *axes.texts):
                    artist.remove()
            figure.legends.clear()


def _unlike(settings: Any) -> Any:
    return {key: value for key, value in STYLE.items() if settings[key] != value}


@cache
def _figure(kind: str, _width: float, panels: int) -> Figure:
    _register_fonts()
    figure = Figure(dpi=PANEL_DPI if kind == "panel" else JOURNAL_DPI)
    FigureCanvasAgg(figure)
    for _ in range(panels):
        axes = figure.add_axes((0, 0, 1, 1), autoscale_on=False, facecolor="none")
        axes.tick_params(length=2, width=0.6, pad=0.5, color=RULE, labelcolor=QUIET, labelsize=TICK_SIZE)
        axes.grid(axis="y")
    return figure


@cache
def _register_fonts() -> None:
    for (name, weight), path in FONTS.items():
        entry = font_manager.ttfFontProperty(ft2font.FT2Font(str(path)))
        font_manager.fontManager.ttflist.append(replace(entry, name=name, weight=weight))


def size_of(axes: Axes) -> tuple[float, float]:
    """Of the whole figure, in points."""
    width, height = (round(72 * pixels / axes.figure.dpi) for pixels in axes.figure.bbox.size)
    return width, height


def height_of(text: str, size: float = TEXT_SIZE) -> float:
    return len(text.splitlines()) * size * LINE_SPACING
