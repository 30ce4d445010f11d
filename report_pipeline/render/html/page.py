"""The report's one body of content, and the page around it. HTML, PDF and Word all start from here."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial

from markupsafe import Markup

from report_pipeline.config.job import FILE_BY_FORMAT
from report_pipeline.house_style import HouseStyle, section_template
from report_pipeline.narrative.blocks import Document
from report_pipeline.narrative.finding import Keys
from report_pipeline.records.results import Results
from report_pipeline.render.figures.drawing import styled
from report_pipeline.render.figures.figure_set import FigureSet
from report_pipeline.render.figures.pictures import media_type
from report_pipeline.render.fonts import printable
from report_pipeline.render.html.environment import data_uri, fill, logo_png
from report_pipeline.render.html.file_links import file_link, without_file_links
from report_pipeline.render.html.layout import Layout, anchors_in
from report_pipeline.render.text.numbers import long_date
from report_pipeline.render.text.wording import wording

LUMINANCE = (0.2126, 0.7152, 0.0722)
FORMATS = Keys("page.files.pdf", "page.files.docx", "page.files.json")
LOGO_URL = "figure:logo"
MOST_DOWNLOAD_BYTES = 200_000
# Users' text cannot forge this, since its quotes are escaped.
PICTURE_REFERENCE = re.compile(r'(src|srcset)="(figure:\w+)"')
SCREEN_ONLY = re.compile(r"<!--screen (\w+)-->.*?<!--/screen \1-->", re.DOTALL)


@dataclass(frozen=True)
class Content:
    body: str
    screen_body: str
    """With a list of contents, and the verdict at its top."""
    pictures: dict[str, bytes]
    title: str
    document: Document
    results: Results | None
    """For a user's templates."""


@styled()
def content(
    document: Document,
    style: HouseStyle,
    figures: FigureSet,
    results: Results | None = None,
    tables: Mapping[str, bytes] | None = None,
    formats: Collection[str] = (),
) -> Content:
    """`tables` are CSV files by path, which the HTML carries for download. It links to the other `formats`."""
    say, organisation = figures.say, style.config.organisation
    own = {name for name in document.sections if section_template(name) in style.overrides}
    anchors = {one for name, blocks in document.sections.items() if name not in own for one in anchors_in(blocks)}
    layout = Layout(style, say, figures, anchors)
    if style.logo:
        figures.pictures[LOGO_URL] = logo_png(style.logo)

    def section(name: str) -> Markup:
        built_in = partial(layout.blocks, document.sections[name])
        if name not in own:
            return built_in()
        return Markup(fill(section_template(name), style, results=results, built_in=built_in))

    body = partial(
        fill,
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
    small = {path: data for path, data in (tables or {}).items() if len(data) <= MOST_DOWNLOAD_BYTES}
    downloads = {path.rpartition("/")[2]: data_uri(data, "text/csv") for path, data in small.items()}
    beside = {FILE_BY_FORMAT[name]: say(FORMATS(name)) for name in ("pdf", "docx", "json") if name in formats}
    beside["../index.html"] = say("page.files.index")
    links = {"files": beside, "figures": {path: Markup(path.rpartition("/")[2]) for path in figures.files}}
    files = {kind: [file_link(*link) for link in own.items()] for kind, own in links.items()}
    kinds = {"part": "page.listed.part", "table": "page.listed.table", "figure": "page.listed.figure"}
    contents = fill(
        "contents.html.j2", style, entries=layout.entries, kinds=kinds, downloads=downloads, say=say, **files
    )
    listed = Markup(contents) if len(document.sections) > 1 else ""
    return Content(
        body=without_file_links(printable(SCREEN_ONLY.sub("", body(contents="", flag="", top="")))),
        screen_body=printable(body(contents=listed, flag=layout.html(document.verdict or ""), top=say("page.top"))),
        pictures=figures.pictures,
        title=printable(say.plain(document.title)),
        document=document,
        results=results,
    )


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
        picture = made.pictures[match[2]]
        return f'{match[1]}="{data_uri(picture, media_type(picture))}"'

    html = page(replace(made, body=made.screen_body), style, stylesheet(style, "screen"))
    return PICTURE_REFERENCE.sub(embedded, html).encode()
