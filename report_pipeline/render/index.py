"""The index: which reports to open first, and every site's estimate on one scale."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from typing import Any, TypeVar

from jinja2 import TemplateError

from report_pipeline.errors import PipelineError
from report_pipeline.house_style import HouseStyle
from report_pipeline.narrative.changes import changes
from report_pipeline.narrative.finding import Interval
from report_pipeline.records.listing import Listing, Plots, Report, Retired
from report_pipeline.records.summary import Headline
from report_pipeline.render.html.environment import data_uri, environment, fill, logo_uri
from report_pipeline.render.text.numbers import long_date
from report_pipeline.render.text.wording import wording

MOST_PLOTTED = 300
PLOT_WIDTHS = (500, 250)
Labelled = TypeVar("Labelled", Report, Retired)


@dataclass(frozen=True)
class LikeEstimates:
    """Reports that estimate the same thing, and so may share a scale."""

    title: str
    rows: list[tuple[Report, Headline]]

    @property
    def plotted(self) -> list[tuple[Report, Interval]]:
        """Those whose estimate is not withheld."""
        return [
            (report, Interval(one.estimate, one.low, one.high, one.unit))
            for report, one in self.rows
            if one.estimate is not None and one.low is not None and one.high is not None
        ]

    @property
    def key(self) -> str:
        plotted = [(report.label, report.summary) for report, _ in self.rows]
        return sha256(ascii(plotted).encode()).hexdigest()


def render_index(listings: Sequence[Listing], style: HouseStyle) -> str:
    helpers = {"like_estimates": like_estimates, "changes": changes, "in_order": in_order}
    return fill_listing("index.html.j2", style, listings=listings, logo=logo_uri(style), **helpers)


def prepare_index(style: HouseStyle) -> None:
    """Load the words and the template ahead of time. A fault in either shows again when they are used."""
    with suppress(PipelineError, TemplateError):
        wording(style)
        environment(style).get_template("index.html.j2")


def fill_listing(template: str, style: HouseStyle, /, **values: Any) -> str:
    """Fill in the index or a mail."""
    return fill(template, style, say=wording(style), when=_when, **values)


def in_order(sites: Iterable[Labelled]) -> list[Labelled]:
    """By label, with Site 2 before Site 10."""

    def key(site: Labelled) -> list[str | int]:
        pieces = re.split(r"(\d{1,18})", site.label.casefold())
        return [int(piece) if place % 2 else piece for place, piece in enumerate(pieces)]

    return sorted(sites, key=key)


def like_estimates(reports: Sequence[Report]) -> list[LikeEstimates]:
    groups: dict[tuple[str, str], LikeEstimates] = {}
    for report in sorted(in_order(reports), key=lambda report: report.verdict != "caution"):
        if report.summary and not report.pooled:
            headline = report.summary.headline
            label, unit = headline.label, headline.unit
            title = label if unit in label else f"{label} ({unit})"
            groups.setdefault((label, unit), LikeEstimates(title, [])).rows.append((report, headline))
    return sorted(groups.values(), key=lambda group: -len(group.rows))


def forest_plots(reports: Sequence[Report], style: HouseStyle, drawn: Plots) -> Plots:
    """A wide and a narrow picture for each group. Those already `drawn` are reused, which spares loading matplotlib."""
    groups = (group for group in like_estimates(reports) if 2 <= len(group.plotted) <= MOST_PLOTTED)
    return {group.key: drawn.get(group.key) or _draw(group, style) for group in groups}


def _draw(group: LikeEstimates, style: HouseStyle) -> tuple[str, ...]:
    from report_pipeline.render.figures.forest import Forest, ForestRow, forest
    from report_pipeline.render.html.page import legible

    rows = [ForestRow(report.label, shown, hollow=report.verdict == "caution") for report, shown in group.plotted]
    pictures = (forest(Forest(rows, group.title), width, legible(style.config.accent)) for width in PLOT_WIDTHS)
    return tuple(data_uri(picture.data, picture.media_type) for picture in pictures)


def _when(moment: str, with_time: bool = False) -> str:
    time = datetime.fromisoformat(moment)
    return long_date(time) + (f", {time:%H:%M} UTC" if with_time else "")
