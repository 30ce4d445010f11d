"""A drawn figure as bytes, in the cheapest form that each use allows."""

import html
import io
import re
import zlib
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from PIL import Image

from report_pipeline.render.figures.drawing import JOURNAL_DPI, size_of
from report_pipeline.render.fonts import needs_shaping, text_width

SVG_TEXT = re.compile(r"(?P<opening><text [^>]*font-size: (?P<size>[\d.]+)px[^>]*)>(?P<words>[^<]*)")


@dataclass(frozen=True)
class Picture:
    data: bytes
    width: float
    height: float
    printed: bytes | None = None
    """An SVG for the PDF."""
    png: bytes | None = None

    @property
    def media_type(self) -> str:
        return media_type(self.data)


def media_type(data: bytes) -> str:
    return {b"<": "image/svg+xml", b"\x89": "image/png"}.get(data[:1], "image/jpeg")


def as_jpeg(axes: Axes) -> Picture:
    """Of what the canvas holds. WeasyPrint embeds JPEG as it is, but compresses a PNG again."""
    return Picture(_encoded(_image(axes), "JPEG", quality=84, subsampling=0), *size_of(axes))


def as_svg(axes: Axes) -> Picture:
    """Its letters stay text: as outlines they take matplotlib twice, and WeasyPrint six times, as long."""
    svg = printed = _svg(axes)
    # WeasyPrint sets an SVG's text letter by letter, and smooths its images, which PDF/A forbids.
    if needs_shaping(svg):
        with matplotlib.rc_context({"svg.fonttype": "path"}):
            printed = _svg(axes)
    printed = printed.replace("<image ", '<image image-rendering="pixelated" ')
    return Picture(SVG_TEXT.sub(_portable, svg).encode(), *size_of(axes), printed=printed.encode())


def for_publication(axes: Axes, only_colour: str | None = None) -> Picture:
    """As SVG, with a PNG for a journal or Word. With one colour beside the greys, a palette makes that cheaper."""
    axes.figure.canvas.draw()
    image = _image(axes).convert("RGB")
    if only_colour:
        image = image.quantize(palette=_palette(only_colour), dither=Image.Dither.NONE)
    png = _encoded(image, "PNG", compress_level=1, compress_type=zlib.Z_RLE, dpi=(JOURNAL_DPI, JOURNAL_DPI))
    return replace(as_svg(axes), png=png)


def _portable(text: re.Match[str]) -> str:
    """Where our font is absent, another stands in at the same length."""
    length = text_width(html.unescape(text["words"]), float(text["size"]))
    opening = text["opening"].replace("'Report Fallback'", "'Source Sans 3', Arial, sans-serif")
    return f'{opening} textLength="{length:.1f}" lengthAdjust="spacingAndGlyphs">{text["words"]}'


@cache
def _palette(colour: str) -> Image.Image:
    """Sixteen strengths of the colour over each of sixteen greys."""
    steps = np.linspace(0, 1, 16)
    mixed = steps[:, None, None] * to_rgb(colour) + (1 - steps[:, None, None]) * steps[:, None]
    palette = Image.new("P", (1, 1))
    palette.putpalette((255 * mixed).round().astype(np.uint8).tobytes())
    return palette


def _svg(axes: Axes) -> str:
    saved = io.StringIO()
    axes.figure.canvas.print_figure(saved, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return saved.getvalue()


def _image(axes: Axes) -> Image.Image:
    canvas: Any = axes.figure.canvas
    pixels = canvas.buffer_rgba()
    return Image.frombuffer("RGBX", pixels.shape[1::-1], pixels, "raw", "RGBX", 0, 1)


def _encoded(image: Image.Image, kind: str, **options: Any) -> bytes:
    saved = io.BytesIO()
    image.save(saved, kind, **options)
    return saved.getvalue()
