"""The index: which reports to open first, and every site's estimate on one scale.

The forest plot is a line of SVG in each table row. So it stays beside its numbers on a phone, costs nothing for
a thousand sites, and needs no drawing library in a run where nothing has changed.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from statistics import median
from typing import TYPE_CHECKING, Literal

from report_pipeline.records.summary import Headline, Summary
from report_pipeline.render.numbers import long_date

if TYPE_CHECKING:
    from report_pipeline.house_style import HouseStyle

DOCUMENTS = {"report.html": "HTML", "report.pdf": "PDF", "report.docx": "Word", "results.json": "JSON"}
MOST_TICKS = 6
# Percentages of the plot's width; the margins leave room for the outer ticks' labels.
LEFT, RIGHT = 7, 93


@dataclass(frozen=True)
class Report:
    name: str
    """The report's folder."""
    label: str
    """The site, as readers know it."""
    status: Literal["written", "unchanged", "failed"]
    group: str | None = None
    """The key under which `deliver.to_by_group` finds it."""
    error: str | None = None
    summary: Summary | None = None
    previous: Summary | None = None
    """The report before this one."""
    files: tuple[str, ...] = ()

    @property
    def verdict(self) -> str | None:
        return self.summary.verdict if self.summary else None

    @property
    def documents(self) -> dict[str, str]:
        """Each format's name by its file, with the one that a reader would open first at the front."""
        return {name: kind for name, kind in DOCUMENTS.items() if name in self.files}


@dataclass(frozen=True)
class Retired:
    """A site that has a history but is no longer in the data."""

    name: str
    label: str
    new: bool
    """Whether it was this run that found it gone."""


@dataclass(frozen=True)
class Listing:
    """One job's last run."""

    title: str
    job: str
    finished: str
    reports: tuple[Report, ...]
    retired: tuple[Retired, ...] = ()
    problems: tuple[str, ...] = ()


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    ticks: tuple[tuple[float, str], ...]

    def x(self, value: float) -> str:
        share = (min(max(value, self.low), self.high) - self.low) / (self.high - self.low)
        return f"{LEFT + share * (RIGHT - LEFT):.2f}%"


def scale_for(headlines: Sequence[Headline]) -> Scale | None:
    """Covers zero and every estimate. An interval far wider than the rest runs off it, and gets an arrow."""
    drawn = [headline for headline in headlines if _is_finite(headline)]
    if len(drawn) < 2:
        return None
    reach = 2 * median(headline.high - headline.low for headline in drawn)
    low = min(0, *(max(headline.low, headline.estimate - reach) for headline in drawn))
    high = max(0, *(min(headline.high, headline.estimate + reach) for headline in drawn))
    # An interval that crosses zero must be seen to cross it.
    margin = (high - low) / 100
    low = min(low, -margin) if any(headline.low < 0 for headline in drawn) else low
    high = max(high, margin) if any(headline.high > 0 for headline in drawn) else high
    span = (high - low) or 1
    power = 10.0 ** math.floor(math.log10(span / MOST_TICKS))
    for step in (factor * power for factor in (1, 2, 5, 10, 20)):
        first, last = math.floor(low / step), math.ceil((low + span) / step)
        if last - first < MOST_TICKS:
            break
    ticks = tuple((n * step, f"{n * step:,.6g}".replace("-", "−")) for n in range(first, last + 1))
    return Scale(first * step, last * step, ticks)


def render_index(listings: Sequence[Listing], style: "HouseStyle") -> str:
    # Not at the top, since the command line needs this module's records before it needs Jinja.
    from report_pipeline.render.environment import fill, logo_uri

    helpers = {"forests": _forests, "is_finite": _is_finite, "when": when}
    return fill("index.html.j2", style, listings=listings, logo=logo_uri(style), **helpers)


def _forests(reports: Sequence[Report]) -> list[tuple[Headline, Scale | None, list[Report]]]:
    """Reports grouped by what they estimate, since only like may share a scale with like."""
    groups: dict[tuple[str, str], list[tuple[Headline, Report]]] = {}
    for report in sorted(reports, key=lambda report: (report.verdict != "caution", report.label.casefold())):
        if report.summary:
            headline = report.summary.headline
            groups.setdefault((headline.label, headline.unit), []).append((headline, report))
    return [
        (group[0][0], scale_for([headline for headline, _ in group]), [report for _, report in group])
        for group in sorted(groups.values(), key=len, reverse=True)
    ]


def _is_finite(headline: Headline) -> bool:
    return math.isfinite(headline.low + headline.estimate + headline.high)


def when(moment: str, with_time: bool = False) -> str:
    time = datetime.fromisoformat(moment)
    return long_date(time) + (f", {time:%H:%M} UTC" if with_time else "")
