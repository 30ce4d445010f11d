"""How much page one can hold. The sizes are in points and mirror templates/print.css."""

from itertools import accumulate
from math import ceil

from report_pipeline.config.style import StyleConfig
from report_pipeline.narrative.finding import Finding
from report_pipeline.narrative.report import Narrative
from report_pipeline.narrative.sections.summary import Room
from report_pipeline.records.results import Results
from report_pipeline.render.figures.forest import row_height
from report_pipeline.render.figures.report_figures import WIDE
from report_pipeline.render.wording import Wording

PAGE_HEIGHT = {"A4": 759.0, "Letter": 709.0}
# Rules, two headings, margins, the picture's axis and caption, and the card's padding.
FIXED_HEIGHT = 215.0
CHARACTER_WIDTH, LINE_HEIGHT = 0.47, 1.32
FEWEST_PICTURE_POINTS, FEWEST_CURVE_POINTS, MOST_CURVE_POINTS = 75.0, 135.0, 210.0
PICTURE_SHARE = 0.45


def room_on_page_one(
    results: Results, narrative: Narrative, changes: list[Finding], say: Wording, style: StyleConfig
) -> Room:
    def height(said: Finding | list[Finding], size: float, width: float = WIDE, extra: str = "") -> float:
        return _text_height(say.plain(said) + extra, size, width)

    source, worst = results.provenance.source, narrative.warnings[0] if narrative.warnings else None
    banner = [worst.detail, *[narrative.trust] * results.fit.perfect] if worst else [narrative.trust]
    room = PAGE_HEIGHT[style.paper] - FIXED_HEIGHT
    room -= _text_height(
        f"{style.organisation or ''}{style.author or ''}{'.' * 45}", 8.5, WIDE - 140 * bool(style.logo)
    )
    room -= height(narrative.title, 19, WIDE - 140 * bool(style.logo), source.group or "") + height(
        narrative.question, 11.5
    )
    room -= (
        _text_height(source.name + "." * 30, 8.5)
        + height(narrative.context, 8.5, extra="." * 110)
        + height(changes, 8.5)
    )
    room -= height(banner, 10, 480, "." * 45) + (height(worst.advice, 8.5, 480, "." * 17) if worst else 0)
    room -= sum(height(check.brief, 9, 305) for check in narrative.checks.values())

    rows = list(accumulate(row_height(say.plain(line.label), WIDE) for line in narrative.lines_by_rank))
    curve = len(results.relations) == 1 and bool(results.curves)
    reserved = max(FEWEST_PICTURE_POINTS, PICTURE_SHARE * room)
    reserved = min(reserved, FEWEST_CURVE_POINTS if curve else rows[-1])
    needs = list(accumulate(height(answer, 10.5) + 4 for answer in narrative.answers))
    refit = height(list(worst.answers_in_prose), 10, 480) if worst else 0.0
    both_answers = needs[0] + refit + reserved <= room
    room -= refit * both_answers
    answers = max(sum(need + reserved <= room for need in needs), 1)
    picture = max(room - needs[answers - 1], FEWEST_PICTURE_POINTS, rows[0])
    fitting = {id(line) for line, total in zip(narrative.lines_by_rank, rows, strict=True) if total <= picture}
    lines = [line for line in narrative.lines if id(line) in fitting]
    return Room(
        answers if "summary" in style.sections else 0, both_answers, lines, min(picture, MOST_CURVE_POINTS) + 25
    )


def _text_height(text: str, size: float, width: float = WIDE) -> float:
    return ceil(len(text) * CHARACTER_WIDTH * size / width) * LINE_HEIGHT * size
