"""The fonts that travel with the package, so that a report looks the same on every machine."""

import re
import unicodedata
from functools import cache
from pathlib import Path

import matplotlib
from matplotlib import font_manager, ft2font

from report_pipeline.house_style import BUILT_IN_TEMPLATES

REGULAR = BUILT_IN_TEMPLATES / "fonts" / "SourceSans3-Regular.ttf"
BOLD = BUILT_IN_TEMPLATES / "fonts" / "SourceSans3-Semibold.ttf"
FALLBACK = Path(matplotlib.get_data_path()) / "fonts" / "ttf" / "DejaVuSans.ttf"

# Control characters are invalid in XML, and direction overrides would reorder the numbers beside a label.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    return UNPRINTABLE.sub(" ", text)


@cache
def figure_font(size: float) -> font_manager.FontProperties:
    _register()
    return font_manager.FontProperties(family=["Source Sans 3", "DejaVu Sans"], size=size)


@cache
def _register() -> None:
    font_manager.fontManager.addfont(REGULAR)


def missing_glyphs(text: str) -> list[str]:
    return sorted(character for character in set(text) if not character.isascii() and not _has_glyph(character))


@cache
def _has_glyph(character: str) -> bool:
    invisible = unicodedata.category(character) in ("Cf", "Zs", "Zl", "Zp")
    return invisible or any(_face(path).get_char_index(ord(character)) for path in (REGULAR, FALLBACK))


@cache
def _face(path: Path) -> ft2font.FT2Font:
    return ft2font.FT2Font(str(path))
