"""The index: which reports to open first, and every site's estimate on one scale."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from typing import Any

from report_pipeline.house_style import HouseStyle
from report_pipeline.narrative.changes import changes
from report_pipeline.records.listing import Listing, Report
from report_pipeline.records.summary import Headline
from report_pipeline.render.environment import data_uri, fill, logo_uri
from report_pipeline.render.numbers import long_date
from report_pipeline.render.wording import wording

MOST_PLOTTED = 300
PLOT_WIDTHS = (500, 250)
Plots = Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class LikeEstimates:
    """Reports that estimate the same thing, and so may share a scale."""

    title: str
    rows: list[tuple[Report, Headline]]

    @property
    def key(self) -> str:
        plotted = [(report.label, report.summary) for report, _ in self.rows]
        return sha256(ascii(plotted).encode()).hexdigest()


def render_index(listings: Sequence[Listing], style: HouseStyle) -> str:
    helpers = {"like_estimates": like_estimates, "changes": changes}
    return fill_listing("index.html.j2", style, listings=listings, logo=logo_uri(style), **helpers)


def fill_listing(template: str, style: HouseStyle, /, **values: Any) -> str:
    """Fill in the index or a mail."""
    return fill(template, style, say=wording(style), when=_when, **values)


def like_estimates(reports: Sequence[Report]) -> list[LikeEstimates]:
    groups: dict[tuple[str, str], LikeEstimates] = {}
    for report in sorted(reports, key=lambda report: (report.verdict != "caution", report.label.casefold())):
        if report.summary:
            headline = report.summary.headline
            label, unit = headline.label, headline.unit
            title = label if unit in label else f"{label} ({unit})"
            groups.setdefault((label, unit), LikeEstimates(title, [])).rows.append((report, headline))
    return sorted(groups.values(), key=lambda group: -len(group.rows))


def forest_plots(reports: Sequence[Report], style: HouseStyle, drawn: Plots) -> Plots:
    """A wide and a narrow picture for each group. Those already `drawn` are reused, which spares loading matplotlib."""
    groups = (group for group in like_estimates(reports) if 2 <= len(group.rows) <= MOST_PLOTTED)
    return {group.key: drawn.get(group.key) or _draw(group, style) for group in groups}


def _draw(group: LikeEstimates, style: HouseStyle) -> tuple[str, ...]:
    from report_pipeline.render.figures.forest import Forest, ForestRow, forest
    from report_pipeline.render.page import legible

    rows = [ForestRow(report.label, headline, hollow=report.verdict == "caution") for report, headline in group.rows]
    pictures = (forest(Forest(rows, group.title), width, legible(style.config.accent)) for width in PLOT_WIDTHS)
    return tuple(data_uri(picture.data, picture.media_type) for picture in pictures)


def _when(moment: str, with_time: bool = False) -> str:
    time = datetime.fromisoformat(moment)
    return long_date(time) + (f", {time:%H:%M} UTC" if with_time else "")
