"""The report's one body of content, and the page around it. HTML, PDF and Word all start from here."""

import re
from dataclasses import dataclass
from functools import partial

from markupsafe import Markup

from report_pipeline.house_style import HouseStyle
from report_pipeline.narrative.blocks import Document
from report_pipeline.records.results import Results
from report_pipeline.render.environment import data_uri, fill, logo_png
from report_pipeline.render.figures.report_figures import Figures
from report_pipeline.render.fonts import printable
from report_pipeline.render.layout import Layout
from report_pipeline.render.numbers import long_date
from report_pipeline.render.wording import wording

LUMINANCE = (0.2126, 0.7152, 0.0722)
LOGO_URL = "figure:logo"
# Users' text cannot forge this, since its quotes are escaped.
PICTURE_REFERENCE = re.compile(r'(src|srcset)="(figure:\w+)"')


@dataclass(frozen=True)
class Content:
    body: str
    pictures: dict[str, bytes]
    title: str
    document: Document
    results: Results | None
    """For a user's templates."""


def content(document: Document, style: HouseStyle, figures: Figures, results: Results | None = None) -> Content:
    say, organisation = wording(style), style.config.organisation
    layout = Layout(style, say, figures)
    if style.logo:
        figures.pictures[LOGO_URL] = logo_png(style.logo)

    def section(name: str) -> Markup:
        built_in = partial(layout.blocks, document.sections[name])
        own = f"sections/{name}.html.j2"
        return Markup(fill(own, style, results=results, built_in=built_in)) if own in style.overrides else built_in()

    body = fill(
        "body.html.j2",
        style,
        logo=LOGO_URL if style.logo else None,
        logo_alt=say.plain("page.logo/of" if organisation else "page.logo", organisation=organisation),
        kind=say(document.kind),
        day=long_date(document.created),
        heading=say(document.title),
        group=document.group,
        preamble=layout.blocks(document.preamble),
        sections={name: section(name) for name in document.sections},
        results=results,
    )
    return Content(printable(body), figures.pictures, printable(say.plain(document.title)), document, results)


def stylesheet(style: HouseStyle, medium: str) -> str:
    """A user's rules come after the built-in ones, so they need hold only what they change."""
    number = wording(style).plain("page.number", page='" counter(page) "', pages='" counter(pages) "')
    values = {"heading_colour": legible(style.config.accent), "page_number": Markup(number)}
    names = ("report.css", f"{medium}.css")
    built_in = [fill(name, HouseStyle(style.config), **values) for name in names]
    return "\n".join([*built_in, *(fill(name, style, **values) for name in names if name in style.overrides)])


def legible(colour: str) -> str:
    """Darkened, where need be, until it has WCAG's contrast of 4.5 with white."""
    channels = list(bytes.fromhex(colour[1:]))
    while sum(w * ((c / 255 + 0.055) / 1.055) ** 2.4 for w, c in zip(LUMINANCE, channels, strict=True)) > 0.18:
        channels = [int(channel * 0.95) for channel in channels]
    return "#" + bytes(channels).hex()


def page(made: Content, style: HouseStyle, css: str = "") -> str:
    values = {"title": made.title, "group": made.document.group, "created": made.document.created}
    return fill("page.html.j2", style, body=Markup(made.body), css=Markup(css), results=made.results, **values)


def self_contained_html(made: Content, style: HouseStyle) -> bytes:
    def embedded(match: re.Match[str]) -> str:
        kind = "image/png" if match[2] == LOGO_URL else "image/jpeg"
        return f'{match[1]}="{data_uri(made.pictures[match[2]], kind)}"'

    return PICTURE_REFERENCE.sub(embedded, page(made, style, stylesheet(style, "screen"))).encode()
