"""Findings to sentences. The wording is trusted markup; whatever fills a slot stays text."""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from string import Formatter
from typing import Any

from markupsafe import Markup, escape

from report_pipeline.errors import OutputError
from report_pipeline.house_style import HouseStyle
from report_pipeline.narrative.finding import Amount, Finding, Interval, Reading, finding
from report_pipeline.records.dataset import Variable
from report_pipeline.records.privacy import Unbounded, is_withheld
from report_pipeline.render.text import numbers
from report_pipeline.render.text.wording_files import FILES, overlaid

MOST_LISTED = 8
CASES = {"capital": str.upper, "small": str.lower}
TAG = re.compile(r"<[^>]*>")

NUMBER_FORMATS: Mapping[str, Any] = {
    "p": numbers.p_statement,
    "percent": numbers.percent,
    "level": lambda share: numbers.exact(100 * share) + "%",
    "rough": lambda value: numbers.significant(value, 2, trim=True),
    "decimals": numbers.decimals,
    "exact": numbers.exact,
    "raised": numbers.superscript,
}


@dataclass(frozen=True)
class Wording:
    files: tuple[tuple[str, str], ...]
    """The user's own, by name."""
    overlays: tuple[str, ...] = ()

    @cached_property
    def sentences(self) -> Mapping[str, str]:
        return overlaid(self.files, self.overlays)

    def __call__(self, said: Finding | list[Finding] | str, **values: Any) -> Markup:
        if isinstance(said, list):
            return Markup(" ").join(filter(None, map(self, said)))
        return Markup(self._sentence(finding(said, **values) if isinstance(said, str) else said, opens=True))

    def plain(self, said: Finding | list[Finding] | str, **values: Any) -> str:
        return plain_text(self(said, **values))

    def _sentence(self, said: Finding, case: str = "", opens: bool = False) -> str:
        """`case` changes the wording's own first letter. A label takes its heading form where it `opens` a sentence."""
        if said.overlays not in (None, self.overlays):
            return Wording(self.files, said.overlays or ())._sentence(said, case, opens)
        key, text = said.key, ""
        try:
            for literal, slot, style, _ in Formatter().parse(
                self.sentences.get(f"{key}/{said.variant}", self.sentences[key])
            ):
                if case in CASES and not text:
                    literal = CASES[case](literal[:1]) + literal[1:]
                    # Where a slot opens the sentence, the first letter is that of its filling.
                    if not literal and style in ("", *CASES):
                        style = case
                text += literal
                if slot:
                    before = TAG.sub("", text)
                    first = before.endswith(". ") if before else opens
                    value = said.values[slot] if slot in said.values else finding(f"words.{slot}")
                    text += self._fill(value, style or "", first)
        except (KeyError, ValueError, TypeError) as error:
            raise OutputError(
                f"the wording of '{key}' cannot be filled in ({error!r}). Check its slots in style.templates."
            ) from None
        # An outcome without a unit leaves empty brackets where it would stand.
        return text.replace(" ()", "") if said.values.get("unit") == "" else text

    def _fill(self, value: Any, style: str, opens: bool) -> str:
        if isinstance(value, Variable) and opens:
            value = replace(value, label=value.heading)
        if isinstance(value, Finding):
            return self._sentence(value, style, opens)
        if isinstance(value, tuple):
            own = "" if style == "all" else style
            items = [self._fill(item, own, opens and place == 0) for place, item in enumerate(value)]
            return self._listed(items, style == "all")
        # Built-in sentences do without a withheld figure, but a user's own may still have its slot.
        if is_withheld(value.value if isinstance(value, Reading) else value):
            return self.sentences["privacy.figure"]
        return str(escape(_text(value, style)))

    def _listed(self, items: list[str], whole: bool) -> str:
        if len(items) > MOST_LISTED and not whole:
            items = [*items[: MOST_LISTED - 3], str(self("list.others", count=len(items) - MOST_LISTED + 3))]
        *first, last = items
        return self.sentences["list.and"].format(first=", ".join(first), last=last) if first else last


def plain_text(markup: Markup) -> str:
    """Unlike `striptags`, it keeps no-break spaces."""
    return html.unescape(TAG.sub("", str(markup)))


def _text(value: Any, style: str) -> str:
    if isinstance(value, Variable):
        return _with_unit(value.label, value) if style == "unit" else value.label
    if isinstance(value, Amount):
        return numbers.with_unit(value.value, value.precision, value.unit)
    if isinstance(value, Reading):
        return _reading(value.variable, value.value, with_unit=style != "bare")
    if isinstance(value, date):
        return numbers.long_date(value)
    if style in NUMBER_FORMATS:
        return str(NUMBER_FORMATS[style](value))
    return numbers.counted(value) if isinstance(value, int) else str(value)


def _reading(variable: Variable, value: float | str, with_unit: bool) -> str:
    if isinstance(value, str):
        return value
    if variable.date_origin:
        return numbers.iso_date(variable.date_origin, value)
    return numbers.with_unit(value, None, variable.unit if with_unit else "")


def titled(variable: Variable) -> str:
    """A label with its unit, for an axis."""
    return _with_unit(variable.heading, variable)


def _with_unit(label: str, variable: Variable) -> str:
    shown = variable.unit and not variable.date_origin and f"({variable.unit})" not in label
    return f"{label} ({variable.unit})" if shown else label


def interval_text(shown: Interval, say: Wording, with_unit: bool = False, confidence: float | None = None) -> str:
    """For plots, the index and the mail: 4.9 (4.5 to 5.3)."""
    if isinstance(shown.estimate, Unbounded):
        return say.plain("cell.unbounded")
    estimate, low, high = shown.figures
    estimate = estimate if shown.of_ratio else shown.amount(shown.estimate, with_unit)
    if shown.low == shown.high:
        return _text(estimate, "")
    key = "interval.brief_with_level" if confidence else "interval.brief"
    return say.plain(key, estimate=estimate, low=low, high=high, confidence=confidence)


def wording(style: HouseStyle, overlays: tuple[str, ...] = ()) -> Wording:
    files = tuple((name, style.overrides[name]) for name in FILES if name in style.overrides)
    overlaid(files, overlays)  # a fault in the user's files shows at once
    return Wording(files, overlays)
