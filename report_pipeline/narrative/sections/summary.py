"""Page one: the answer, the verdict, a picture that fills the room, and what the checks saw."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from report_pipeline.narrative.answer import monitoring
from report_pipeline.narrative.blocks import Block, Figure, Heading, Panel, Paragraph, Span, Table, Text
from report_pipeline.narrative.changes import data_cautions
from report_pipeline.narrative.finding import Finding, Keys, finding
from report_pipeline.narrative.report import EffectLine, Narrative
from report_pipeline.narrative.sections.checks import badge
from report_pipeline.narrative.sections.findings import curve_figure, forest_figure
from report_pipeline.narrative.sections.funnels import funnel_figure
from report_pipeline.narrative.sections.monitoring import chart, signal_banner
from report_pipeline.narrative.sections.survival import risk_figure
from report_pipeline.narrative.study.secondary import secondary_in_brief
from report_pipeline.narrative.tables.build import row
from report_pipeline.narrative.visits import attendance_along
from report_pipeline.records.results import Results

# Heights in points.
LEAST_PICTURE, LEAST_CURVE, MOST_CURVE = 70.0, 130.0, 380.0
FOREST_AXIS, FOREST_ROW = 50.0, 16.0
AT_RISK_ROW, MOST_RISKS = 11.0, 300.0
MOST_CHART, MOST_DATA_CHANGES = 240.0, 3
WORST_FIRST = ("warning", "undetermined", "note", "ok")
VERDICTS = Keys("verdict.sound", "verdict.caution", "verdict.perfect")
SHORT_VERDICTS = Keys("verdict.short.sound", "verdict.short.caution", "verdict.short.perfect")


class PageFit(Protocol):
    """What the renderer knows of sizes on paper."""

    def room(self, blocks: Sequence[Block]) -> float:
        """The height that these blocks, and the captions of their figures, leave for pictures."""

    def lines_that_fit(self, height: float) -> list[EffectLine]:
        """The highest ranked that a forest plot of this height can hold; perhaps none."""


def summary(results: Results, narrative: Narrative, changes: list[Finding], page: PageFit) -> list[Block]:
    """Where the words crowd the picture, the caution first loses its second answer, and then the picture moves on."""
    below: list[Block] = [Paragraph(narrative.context, "note"), Heading(finding("section.trust")), *_checks(narrative)]
    for both_answers, least in ((True, LEAST_CURVE), (False, LEAST_PICTURE)):
        above: list[Block] = [
            *signal_banner(results),
            Heading(finding("section.found"), anchor="summary"),
            *_answer_and_verdict(narrative, verdict_banner(results, narrative, both_answers)),
            Paragraph(secondary_in_brief(results), "answer"),
            Paragraph([*monitoring.over_time(results), *monitoring.benchmark(results)], "answer"),
            Paragraph(changes, "note"),
        ]
        if pictures := _pictures(results, narrative, [*above, *below], page, least):
            break
    return [*above, *pictures, *below]


def _answer_and_verdict(narrative: Narrative, banner: Panel) -> list[Block]:
    """Where a check has found a better answer than the model's own, the reader meets that one first."""
    support = Paragraph(narrative.support, "answer")
    if narrative.warnings and narrative.warnings[0].supersedes:
        return [banner, Paragraph(finding("verdict.superseded", sentence=narrative.headline), "answer"), support]
    return [Paragraph(narrative.headline, "headline"), support, banner]


def _checks(narrative: Narrative) -> Iterator[Block]:
    """A row for each check that saw something, the worst first. The others share a line."""
    checks = sorted(narrative.checks.values(), key=lambda check: WORST_FIRST.index(check.verdict))
    rows = [row(Span(one.title, link=one.name), badge(one), one.brief) for one in checks if one.verdict != "ok"]
    if rows:
        yield Table("", list(map(finding, ("column.check", "column.verdict", "column.seen"))), rows, style="card")
    if passed := tuple(finding("verdict.passed_check", check=one.title) for one in checks if one.verdict == "ok"):
        yield Paragraph(finding("verdict.passed", checks=passed), "passed")


def verdict_banner(results: Results, narrative: Narrative, both_answers: bool = True) -> Panel:
    """The worst warning in the reader's terms. What to do about it stands under its check."""
    paragraphs: list[list[Text]] = []
    if results.data_changes:
        paragraphs.append([finding("data_change.opening"), *data_cautions(results.data_changes)[:MOST_DATA_CHANGES]])
    if warnings := narrative.warnings:
        worst = warnings[0]
        answers = worst.answers_in_prose if both_answers else ()
        others = [finding("verdict.in_all", count=len(warnings))] if len(warnings) > 1 else []
        more = Span(finding("verdict.see_check", check=worst.title), link=worst.name, needs_link=True)
        paragraphs.append([worst.detail, *answers, *others, more])
    if results.fit.perfect or not paragraphs:
        paragraphs.append([narrative.trust])
    kind, (first, *rest) = verdict_kind(results), paragraphs
    return Panel(f"banner {kind}", [Paragraph(said) for said in ([finding(VERDICTS(kind)), *first], *rest)])


def verdict_kind(results: Results) -> str:
    return "perfect" if results.fit.perfect and results.verdict == "sound" else results.verdict


def _pictures(results: Results, narrative: Narrative, words: list[Block], page: PageFit, least: float) -> list[Figure]:
    """A signal's chart; or the headline's funnel or curve; or else the forest plot, which may also follow a curve."""
    if results.over_time and results.over_time.signal and (signalled := chart(results)):
        room = page.room([*words, signalled])
        return list(filter(None, [chart(results, min(room, MOST_CHART))])) if room >= LEAST_CURVE else []
    if narrative.funnel:
        room = page.room([*words, funnel_figure(results, narrative.funnel)])
        fits = room >= max(least, LEAST_CURVE)
        return [funnel_figure(results, narrative.funnel, min(room, MOST_CURVE))] if fits else []
    survival = results.survival
    if survival and survival.curves and not (survival.is_pooled and results.relations):
        room = page.room([*words, risk_figure(results, survival)])
        fits = room >= max(least, LEAST_CURVE + AT_RISK_ROW * (len(survival.curves) + 1))
        return [risk_figure(results, survival, min(room, MOST_RISKS))] if fits else []
    if narrative.withheld:
        return []
    lines, first = narrative.lines, narrative.lines_by_rank[0].effect.comparison.predictor
    curve = next((one for one in results.curves if len(results.relations) == 1 or one.predictor == first), None)
    if curve:
        # Means over time show the other visits' comparisons, once the primary one is in words.
        tabulated = narrative.tabulated and not (results.model.primary and attendance_along(results, curve))
        listed = FOREST_AXIS + FOREST_ROW * len(lines) if tabulated else 0.0
        forest = [forest_figure(results, narrative, lines, listed)] if listed else []
        room = page.room([*words, curve_figure(results, curve), *forest]) - listed
        if room >= max(LEAST_CURVE, least - listed) and (not listed or len(page.lines_that_fit(listed)) == len(lines)):
            return [curve_figure(results, curve, min(room, MOST_CURVE)), *forest]
    room = page.room([*words, forest_figure(results, narrative, [])])
    fitting = page.lines_that_fit(room) if room >= least and narrative.has_forest else []
    return [forest_figure(results, narrative, fitting, room)] if fitting else []
