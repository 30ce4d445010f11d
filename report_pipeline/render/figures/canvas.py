"""A drawing surface on matplotlib's Agg renderer, measured in points from the bottom left.

Figure and Axes objects cost about ten times as much a panel, and a report has some fifteen panels.
Text is always drawn literally, so a `$` in a label starts no mathematics.
"""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, Literal

import numpy as np
from matplotlib import rcParams
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox
from PIL import Image

from report_pipeline.render.fonts import figure_font, printable

DPI = 216
PIXELS = DPI / 72
TEXT_SIZE = 7.5
INK, QUIET, RULE, GRID = "#1c2530", "#55606d", "#8a94a0", "#e6e9ed"
TO_PIXELS = Affine2D().scale(PIXELS).frozen()

Box = tuple[float, float, float, float]


@dataclass(frozen=True)
class Picture:
    jpeg: bytes
    """WeasyPrint embeds JPEG as it is, but compresses a PNG again."""
    width: float
    height: float


class Canvas:
    def __init__(self, width: float, height: float) -> None:
        self.width, self.height = round(width), round(height)
        self._renderer = RendererAgg(int(self.width * PIXELS), int(self.height * PIXELS), DPI)
        self._pixels = np.asarray(self._renderer.buffer_rgba())
        self._pixels.fill(255)
        self._clip: Bbox | None = None

    def clip_to(self, box: Box | None) -> None:
        self._clip = Bbox.from_extents(*(edge * PIXELS for edge in box)) if box else None

    def line(self, x: Any, y: Any, colour: str, width: float = 0.6, dashes: tuple[float, ...] = ()) -> None:
        """A NaN lifts the pen, so one call can draw many strokes."""
        pen = self._pen(colour, width)
        if dashes:
            pen.set_dashes(0, dashes)
        self._renderer.draw_path(pen, Path(np.column_stack([x, y])), TO_PIXELS)

    def area(self, x: Any, y: Any, colour: str, opacity: float = 1.0) -> None:
        self._renderer.draw_path(
            self._pen(colour, 0), Path(np.column_stack([x, y])), TO_PIXELS, to_rgba(colour, opacity)
        )

    def dots(self, x: Any, y: Any, colour: str, radius: float, opacity: float = 1.0, hollow: bool = False) -> None:
        pen, size = self._pen(colour, 0.8 if hollow else 0), Affine2D().scale(radius * PIXELS)
        face = to_rgba("white" if hollow else colour, opacity)
        self._renderer.draw_markers(pen, Path.unit_circle(), size, Path(np.column_stack([x, y])), TO_PIXELS, face)

    def shade(self, box: Box, strength: Any, colour: str) -> None:
        """Tint a box by a grid of strengths from 0 to 1, whose first row is the lowest."""
        left, bottom, right, top = (round(edge * PIXELS) for edge in box)
        mask = Image.fromarray((255 * strength[::-1]).astype(np.uint8)).resize((right - left, top - bottom), 0)
        layer = np.empty((mask.height, mask.width, 4), np.uint8)
        layer[...] = [round(255 * channel) for channel in to_rgba(colour)]
        layer[..., 3] = np.asarray(mask)
        self._renderer.draw_image(self._pen(colour, 0), left, bottom, np.ascontiguousarray(layer[::-1]))

    def text(
        self,
        x: float,
        y: float,
        text: str,
        align: Literal["left", "centre", "right"] = "left",
        colour: str = INK,
        size: float = TEXT_SIZE,
        upright: bool = False,
    ) -> None:
        """`y` is the middle of the line; for upright text `x` is, and the text is centred on `y`."""
        glyphs = _lettering(text, size, colour)
        if upright:
            glyphs = np.ascontiguousarray(np.rot90(glyphs, -1))
        height, width = glyphs.shape[:2]
        offset = 0.5 if upright else {"left": 0.0, "centre": 0.5, "right": 1.0}[align]
        pen = self._renderer.new_gc()
        self._renderer.draw_image(pen, round(x * PIXELS - offset * width), round(y * PIXELS - height / 2), glyphs)

    def picture(self) -> Picture:
        saved = io.BytesIO()
        image = Image.frombuffer("RGBX", self._pixels.shape[1::-1], self._pixels, "raw", "RGBX", 0, 1)
        image.save(saved, "JPEG", quality=84, subsampling=0)
        return Picture(saved.getvalue(), self.width, self.height)

    def _pen(self, colour: str, width: float) -> GraphicsContextBase:
        pen = self._renderer.new_gc()
        pen.set_foreground(colour)
        pen.set_linewidth(width)
        pen.set_clip_rectangle(self._clip)
        return pen


@contextmanager
def _text_settings() -> Iterator[None]:
    """Hinting would thin a minus sign until a browser loses it. Missing glyphs are reported once, elsewhere."""
    before = rcParams["text.hinting"]
    rcParams["text.hinting"] = "no_hinting"
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            yield
    finally:
        rcParams["text.hinting"] = before


@cache
def _ruler() -> RendererAgg:
    return RendererAgg(1, 1, DPI)


@lru_cache(maxsize=4096)
def text_width(text: str, size: float = TEXT_SIZE) -> float:
    with _text_settings():
        return _ruler().get_text_width_height_descent(printable(text), figure_font(size), False)[0] / PIXELS


@lru_cache(maxsize=512)
def _lettering(text: str, size: float, colour: str) -> Any:
    """Text as pixels, bottom row first. Ticks and labels recur from panel to panel and report to report."""
    height = round(1.4 * size * PIXELS)
    renderer = RendererAgg(int(text_width(text, size) * PIXELS) + 5, height, DPI)
    pen = renderer.new_gc()
    pen.set_foreground(colour)
    with _text_settings():
        renderer.draw_text(pen, 1, round(0.72 * height), printable(text), figure_font(size), 0)
    return np.asarray(renderer.buffer_rgba())[::-1].copy()


def wrapped(text: str, width: float, most_lines: int, size: float = TEXT_SIZE) -> list[str]:
    """Lines no wider than `width`. What cannot fit is cut from the middle, as labels often differ at the end."""
    text = " ".join(filter(None, text.replace("\n", " ").replace("\t", " ").split(" ")))
    lines: list[str] = []
    while text_width(text, size) > width:
        fits = max(int(len(text) * width / text_width(text, size)), 2)
        last = len(lines) == most_lines - 1
        while fits > 2 and text_width("…" + text[-fits:] if last else text[:fits], size) > width:
            fits -= 1
        if last:
            head = 0 if lines else fits // 2
            return [*lines, text[:head].rstrip() + "…" + text[len(text) - fits + head + 1 :].lstrip()]
        cut = space if (space := text.rfind(" ", 0, fits + 1)) > fits // 2 else fits
        lines.append(text[:cut])
        text = text[cut:].lstrip(" ")
    return [*lines, text]
