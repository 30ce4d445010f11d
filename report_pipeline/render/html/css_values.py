"""Colours and sizes read from the PDF's stylesheet, so that Word and page one's sizes follow it and its overrides.

Only rules for a plain selector count, and only absolute lengths: there is no cascade here.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import tinycss2
from tinycss2.color4 import Color, parse_color

SRGB_SPACES = ("srgb", "hsl", "hwb")
POINTS_PER_UNIT = {"pt": 1.0, "px": 0.75, "mm": 72 / 25.4, "cm": 72 / 2.54, "in": 72.0}


@dataclass(frozen=True)
class CssValues:
    tokens: dict[tuple[str, str], list[Any]]
    """By selector and property."""

    def colour(self, selector: str, *properties: str) -> str | None:
        for token in self._declared(selector, properties):
            if isinstance(colour := parse_color(token), Color) and colour.alpha and colour.space in SRGB_SPACES:
                return "".join(f"{round(255 * min(max(channel, 0), 1)):02X}" for channel in colour.to("srgb")[:3])
        return None

    def points(self, selector: str, *properties: str) -> float | None:
        for token in self._declared(selector, properties):
            if token.type == "dimension" and token.lower_unit in POINTS_PER_UNIT and token.value > 0:
                return float(token.value * POINTS_PER_UNIT[token.lower_unit])
        return None

    def font_size(self, selector: str) -> float | None:
        return self.points(selector, "font-size", "font")

    def background(self, selector: str) -> str | None:
        return self.colour(selector, "background-color", "background")

    def _declared(self, selector: str, properties: tuple[str, ...]) -> list[Any]:
        return [token for name in properties for token in self.tokens.get((selector, name), ())]


@lru_cache(maxsize=4)
def read_css_values(stylesheet: str) -> CssValues:
    tokens = {}
    for rule in tinycss2.parse_stylesheet(stylesheet, skip_comments=True):
        if rule.type == "qualified-rule":
            declarations = [one for one in tinycss2.parse_blocks_contents(rule.content) if one.type == "declaration"]
            for selector in tinycss2.serialize(rule.prelude).split(","):
                tokens.update({(selector.strip(), one.lower_name): one.value for one in declarations})
    return CssValues(tokens)
