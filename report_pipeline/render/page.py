"""The report's one body of content, and the page around it. HTML, PDF and Word all start from here."""

import re
from dataclasses import dataclass
from functools import partial

from markupsafe import Markup

from report_pipeline.house_style import HouseStyle
from report_pipeline.narrative import scale
from report_pipeline.narrative.finding import Finding
from report_pipeline.narrative.report import Narrative
from report_pipeline.records.results import Results
from report_pipeline.render.environment import data_uri, fill, logo_png
from report_pipeline.render.figures.report_figures import Figures
from report_pipeline.render.fonts import printable
from report_pipeline.render.numbers import long_date
from report_pipeline.render.page_one import room_on_page_one
from report_pipeline.render.wording import interval_text, reading, titled, wording

LUMINANCE = (0.2126, 0.7152, 0.0722)
LOGO_URL = "figure:logo"
# Users' text cannot forge this, since its quotes are escaped.
PICTURE_REFERENCE = re.compile(r'(src|srcset)="(figure:\w+)"')


@dataclass(frozen=True)
class Content:
    body: str
    pictures: dict[str, bytes]
    title: str
    results: Results


def content(
    results: Results, narrative: Narrative, changes: list[Finding], style: HouseStyle, for_phones: bool
) -> Content:
    say = wording(style)
    figures = Figures(results, narrative, say, legible(style.config.accent), for_phones)
    if style.logo:
        figures.pictures[LOGO_URL] = logo_png(style.logo)
    body = fill(
        "body.html.j2",
        style,
        results=results,
        narrative=narrative,
        changes=changes,
        figures=figures,
        logo=LOGO_URL if style.logo else None,
        room=room_on_page_one(results, narrative, changes, say, style.config),
        say=say,
        term=lambda parts: say(scale.term(results, parts)),
        label=lambda comparison: say(scale.label(results, comparison)),
        setting=partial(scale.setting, results),
        difference=partial(scale.difference, results),
        mean=partial(scale.mean, results),
        interval=interval_text,
        reading=reading,
        titled=titled,
        long_date=long_date,
    )
    return Content(printable(body), figures.pictures, printable(say.plain(narrative.title)), results)


def stylesheet(style: HouseStyle, medium: str) -> str:
    colour = legible(style.config.accent)
    return "\n".join(fill(name, style, heading_colour=colour) for name in ("report.css", f"{medium}.css"))


def legible(colour: str) -> str:
    """Darkened, where need be, until it has WCAG's contrast of 4.5 with white."""
    channels = list(bytes.fromhex(colour[1:]))
    while sum(w * ((c / 255 + 0.055) / 1.055) ** 2.4 for w, c in zip(LUMINANCE, channels, strict=True)) > 0.18:
        channels = [int(channel * 0.95) for channel in channels]
    return "#" + bytes(channels).hex()


def page(made: Content, style: HouseStyle, css: str = "") -> str:
    return fill("page.html.j2", style, body=Markup(made.body), css=Markup(css), title=made.title, results=made.results)


def self_contained_html(made: Content, style: HouseStyle) -> bytes:
    def embedded(match: re.Match[str]) -> str:
        kind = "image/png" if match[2] == LOGO_URL else "image/jpeg"
        return f'{match[1]}="{data_uri(made.pictures[match[2]], kind)}"'

    return PICTURE_REFERENCE.sub(embedded, page(made, style, stylesheet(style, "screen"))).encode()
