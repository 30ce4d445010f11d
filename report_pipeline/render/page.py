"""The report's one body of content, and the page around it. HTML, PDF and Word all start from here."""

import re
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from math import ceil

from markupsafe import Markup

from report_pipeline.house_style import HouseStyle
from report_pipeline.narrative import scale
from report_pipeline.narrative.finding import Finding
from report_pipeline.narrative.story import Story
from report_pipeline.render.environment import data_uri, fill, logo_png
from report_pipeline.render.figures import Figures
from report_pipeline.render.fonts import printable
from report_pipeline.render.wording import Wording, interval_text, long_date, reading, titled, wording
from report_pipeline.results.report import Results

LUMINANCE = (0.2126, 0.7152, 0.0722)
LOGO_URL = "figure:logo"
# Users' text cannot forge this, since its quotes are escaped.
PICTURE_REFERENCE = re.compile(r'(src|srcset)="(figure:\w+)"')

# Page one's room for sentences, in lines of body text, once the picture and the card have theirs.
LINES_ON_PAGE_ONE = {"A4": 24.0, "Letter": 20.5}
CHARACTERS_A_LINE, TITLE_CHARACTERS_A_LINE, CARD_CHARACTERS_A_LINE = 112, 54, 82


@dataclass(frozen=True)
class Content:
    body: str
    pictures: dict[str, bytes]
    title: str
    results: Results


def content(results: Results, story: Story, changes: list[Finding], style: HouseStyle, for_phones: bool) -> Content:
    say = wording(style)
    figures = Figures(results, story, say, legible(style.config.accent), for_phones)
    if style.logo:
        figures.pictures[LOGO_URL] = logo_png(style.logo)
    body = fill(
        "body.html.j2",
        style,
        results=results,
        story=story,
        changes=changes,
        figures=figures,
        logo=LOGO_URL if style.logo else None,
        room=_room_on_page_one(story, changes, say, style) if "summary" in style.config.sections else Room(0, False),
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
    return Content(printable(body), figures.pictures, printable(say.plain(story.title)), results)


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


@dataclass(frozen=True)
class Room:
    answers: int
    """How many predictors' paragraphs page one can hold; the rest go to the results."""
    both_answers: bool
    """Whether the worst warning can show its refit there too."""


def _room_on_page_one(story: Story, changes: list[Finding], say: Wording, style: HouseStyle) -> Room:
    def lines(said: Finding | list[Finding], width: int = CHARACTERS_A_LINE) -> int:
        return ceil(len(say.plain(said)) / width)

    worst = story.warnings[0] if story.warnings else None
    banner = [worst.detail, worst.advice] if worst else [story.trust]
    room = LINES_ON_PAGE_ONE[style.config.paper] - (
        1.7 * lines(story.title, TITLE_CHARACTERS_A_LINE)
        + 1.1 * lines(story.question, 100)
        + sum(lines(sentence, 105) for sentence in banner)
        + 0.85 * (lines(story.context, 125) + lines(changes, 125))
        + 0.85 * sum(lines(check.brief, CARD_CHARACTERS_A_LINE) - 1 for check in story.checks.values())
    )
    needs = list(accumulate(lines(answer) + 0.3 for answer in story.answers))
    refit = lines([worst.detail, *worst.answers_in_prose], 105) - lines(worst.detail, 105) if worst else 0
    both_answers = needs[0] + refit <= room
    room -= refit * both_answers
    return Room(max(sum(need <= room - (need < needs[-1]) for need in needs), 1), both_answers)
