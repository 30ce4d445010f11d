"""Page one: the answer, the verdict, one picture, and a line for each check."""

from collections.abc import Iterator
from dataclasses import dataclass

from report_pipeline.narrative.blocks import Block, Heading, Panel, Paragraph, Table
from report_pipeline.narrative.finding import Finding, finding
from report_pipeline.narrative.report import EffectLine, Narrative
from report_pipeline.narrative.sections.checks import badge
from report_pipeline.narrative.sections.findings import curve_figure, forest_figure
from report_pipeline.narrative.tables.build import row
from report_pipeline.records.results import Results


@dataclass(frozen=True)
class Room:
    answers: int
    """How many predictors' paragraphs fit; the rest go to the results."""
    both_answers: bool
    """Whether the worst warning can show its refit too."""
    lines: list[EffectLine]
    """The forest plot's rows: the highest ranked that fit, in the model's order."""
    curve_height: float


def summary(results: Results, narrative: Narrative, changes: list[Finding], room: Room) -> Iterator[Block]:
    yield Heading(finding("section.found"))
    yield from (Paragraph(answer, "answer") for answer in narrative.answers[: room.answers])
    rest = len(narrative.answers) - room.answers
    more = [finding("page.not_described", rest=rest, count=len(narrative.answers))] * bool(rest)
    yield Paragraph([*more, *narrative.context], "note")
    yield verdict(results, narrative, room)
    yield Paragraph(changes, "note")
    if len(results.relations) == 1 and results.curves:
        yield curve_figure(results, results.curves[0], room.curve_height)
    else:
        yield forest_figure(results, narrative, room.lines)
    yield Heading(finding("section.trust"))
    rows = [row(check.title, badge(check), check.brief) for check in narrative.checks.values()]
    yield Table("", [finding(f"column.{name}") for name in ("check", "verdict", "seen")], rows, style="card")


def verdict(results: Results, narrative: Narrative, room: Room) -> Panel:
    warnings, perfect = narrative.warnings, results.fit.perfect
    if not warnings:
        kind = "perfect" if perfect else "sound"
        return Panel(f"banner {kind}", [Paragraph([finding(f"verdict.{kind}"), narrative.trust])])
    worst, others = warnings[0], [finding("verdict.in_all", count=len(warnings))] * bool(warnings[1:])
    said = [finding("verdict.caution"), worst.detail, *worst.answers_in_prose * room.both_answers, *others]
    advice = Paragraph([finding("verdict.for_analyst"), worst.advice], "advice")
    return Panel("banner caution", [Paragraph([*said, *[narrative.trust] * perfect]), advice])
