"""matplotlib's Figures in the report's style, and the pictures saved from them."""

import io
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import matplotlib
from matplotlib import font_manager, ft2font
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from report_pipeline.render import fonts

DPI = 216
TEXT_SIZE, TICK_SIZE, LINE_SPACING = 7.5, 7.0, 1.33
INK, QUIET, RULE, GRID = "#222222", "#5c5c5c", "#929292", "#e8e8e8"
# Under the PDF's names for them, so that no font installed on the machine takes their place.
FONTS = {"Report Sans": fonts.REGULAR, "Report Fallback": fonts.FALLBACK}
STYLE: Any = {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"} | {
    "font.family": list(FONTS),
    "font.size": TEXT_SIZE,
    "text.parse_math": False,
    "text.hinting": "no_hinting",  # Hinting thins a minus sign until a browser loses it.
    "svg.hashsalt": "report",
    "axes.titley": 1.0,  # Spares a search for the title's place.
    "axes.axisbelow": True,
    "axes.edgecolor": RULE,
    "grid.color": GRID,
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


@dataclass(frozen=True)
class Picture:
    data: bytes
    media_type: str
    width: float
    height: float


@contextmanager
def blank(kind: str, width: float, height: float, panels: int = 1) -> Iterator[list[Axes]]:
    """Empty Axes on a figure measured in points. They are reused, as making their ticks costs more than drawing."""
    with LOCK, matplotlib.rc_context(_unlike(matplotlib.rcParams)):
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
def _figure(_kind: str, _width: float, panels: int) -> Figure:
    _register_fonts()
    figure = Figure(dpi=DPI)
    FigureCanvasAgg(figure)
    for _ in range(panels):
        axes = figure.add_axes((0, 0, 1, 1), autoscale_on=False, facecolor="none")
        axes.tick_params(length=2, width=0.6, pad=0.5, color=RULE, labelcolor=QUIET, labelsize=TICK_SIZE)
        axes.grid(axis="y")
    return figure


@cache
def _register_fonts() -> None:
    for name, path in (*FONTS.items(), ("Report Sans", fonts.BOLD)):
        entry = font_manager.ttfFontProperty(ft2font.FT2Font(str(path)))
        font_manager.fontManager.ttflist.append(replace(entry, name=name))


def warm_up() -> None:
    with blank("panel", 166.0, 112.0) as (axes,):
        axes.figure.canvas.draw()


def size_of(axes: Axes) -> tuple[float, float]:
    """Of the whole figure, in points."""
    width, height = (round(72 * pixels / axes.figure.dpi) for pixels in axes.figure.bbox.size)
    return width, height


def height_of(text: str, size: float = TEXT_SIZE) -> float:
    return len(text.splitlines()) * size * LINE_SPACING


def as_svg(axes: Axes) -> Picture:
    saved = io.BytesIO()
    axes.figure.canvas.print_figure(saved, format="svg", metadata={"Date": None, "Creator": None})
    return Picture(saved.getvalue(), "image/svg+xml", *size_of(axes))


def as_jpeg(axes: Axes, drawn: bool = False) -> Picture:
    """WeasyPrint embeds JPEG as it is, but compresses a PNG again."""
    canvas: Any = axes.figure.canvas
    if not drawn:
        canvas.draw()
    saved = io.BytesIO()
    image = Image.frombuffer("RGBX", canvas.get_width_height(), canvas.buffer_rgba(), "raw", "RGBX", 0, 1)
    image.save(saved, "JPEG", quality=84, subsampling=0)
    return Picture(saved.getvalue(), "image/jpeg", *size_of(axes))
