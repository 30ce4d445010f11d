"""The fonts that travel with the package, so that a report looks the same on every machine."""

import re
import textwrap
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

import matplotlib
from matplotlib import ft2font

from report_pipeline.house_style import BUILT_IN_TEMPLATES

REGULAR = BUILT_IN_TEMPLATES / "fonts" / "SourceSans3-Regular.ttf"
BOLD = BUILT_IN_TEMPLATES / "fonts" / "SourceSans3-Semibold.ttf"
FALLBACK = Path(matplotlib.get_data_path()) / "fonts" / "ttf" / "DejaVuSans.ttf"

# Control characters are invalid in XML, and direction overrides would reorder the numbers beside a label.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    return UNPRINTABLE.sub(" ", text)


def missing_glyphs(text: str) -> list[str]:
    lacking = (character for character in set(text) if not character.isascii() and _advance(character) is None)
    return sorted(filter(_visible, lacking))


def drawable(text: str) -> str:
    """With a box for each character that the fonts lack, of which matplotlib would warn at every use."""
    return "".join(c if _advance(c) is not None else "□" if _visible(c) else " " for c in printable(text))


def text_width(text: str, size: float) -> float:
    """Of the longest line, in points."""
    return size * _ems(text)


@lru_cache(maxsize=4096)
def _ems(text: str) -> float:
    return max(sum(_advance(character) or 0 for character in line) for line in text.split("\n"))


@lru_cache(maxsize=1024)
def wrapped(text: str, width: float, size: float) -> str:
    """Drawable text, whole, in lines no wider than `width`."""
    text = drawable(text)
    letters = len(text) if text_width(text, size) <= width else int(1.2 * len(text) * width / text_width(text, size))
    while text_width(lines := textwrap.fill(text, max(letters, 1)), size) > width and letters > 1:
        letters -= 1
    return lines


def needs_shaping(text: str) -> bool:
    """Whether any letter depends on its neighbours, or lies outside the main font."""
    foreign = (character for character in set(text) if not character.isascii())
    return any(unicodedata.combining(c) or not _face(REGULAR).get_char_index(ord(c)) for c in foreign)


def _visible(character: str) -> bool:
    return unicodedata.category(character) not in ("Cc", "Cf", "Zs", "Zl", "Zp")


@cache
def _advance(character: str) -> float | None:
    """A character's width in ems; None if neither font has it."""
    for face in map(_face, (REGULAR, FALLBACK)):
        if face.get_char_index(ord(character)):
            return face.load_char(ord(character), ft2font.LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / 100
    return None


@cache
def _face(path: Path) -> ft2font.FT2Font:
    face = ft2font.FT2Font(str(path))
    face.set_size(100, 72)
    return face
