"""The subgroups: the overall effect, the tests of interaction, and then a forest plot."""

from collections.abc import Iterator
from dataclasses import replace
from math import nan

from report_pipeline.narrative import labels, scale
from report_pipeline.narrative.answer.better import favours
from report_pipeline.narrative.blocks import Block, Cell, Heading, Paragraph
from report_pipeline.narrative.finding import Finding, Interval, finding, findings_where
from report_pipeline.narrative.report import Narrative
from report_pipeline.narrative.study.forests import ForestLine, ForestPlot, forest_figures
from report_pipeline.narrative.study.overview import interaction_sentences
from report_pipeline.narrative.tables.analyses import failure, size, size_heading, size_of_answer
from report_pipeline.narrative.tables.build import estimate, table_slots
from report_pipeline.records.estimates import Effect
from report_pipeline.records.results import Results, Subgroups

NOT_DRAWN = Interval(nan, nan, nan, "")


def subgroups(results: Results, narrative: Narrative) -> Iterator[Block]:
    if not results.subgroups:
        return
    yield Heading(finding("subgroups.heading"), 3, "subgroups")
    if done := [groups for groups in results.subgroups if groups.levels]:
        overall = finding("subgroups.overall", sentence=narrative.headline)
        yield Paragraph([overall, *interaction_sentences(results), finding("subgroups.reading")])
        yield from _forest(results, done)
    yield from (failure(groups.variable, groups.error) for groups in results.subgroups if groups.error)


def _forest(results: Results, done: list[Subgroups]) -> Iterator[Block]:
    overall, values = results.answer, table_slots(results)
    lines = [
        replace(line, bold=True) for line in _lines(results, finding("subgroups.all"), size_of_answer(results), overall)
    ]
    effects = list(overall)
    for groups in done:
        tested = finding(
            "subgroups.interaction/untested" if groups.p_value is None else "subgroups.interaction",
            p_value=groups.p_value,
        )
        lines.append(ForestLine(finding("term.plain", predictor=groups.variable), text=tested))
        for level in groups.levels:
            found = level.results
            own = found.answer if found and bool(found.primary) == bool(results.primary) else ()
            n = size_of_answer(replace(found, rows=groups.rows[level.name])) if found else size(groups.rows[level.name])
            lines += _lines(results, level.name, n, own, groups.variable.name)
            effects += own
    band = scale.meaningful_band(results, effects)
    said = {
        "subgroups.caption.lead": True,
        "caption.forest.band": band,
        "table.models.uncorrected": results.answering_funnel,
        "subgroups.caption.no_rows": any(line.interval is NOT_DRAWN for line in lines),
        "subgroups.caption.stand_in": any(effect.reported.stands_in for effect in effects) and not results.fit.perfect,
    }
    caption = findings_where(said, values)
    for groups in done:
        if (lacking := results.rows.used - sum(rows.used for rows in groups.rows.values())) > 0:
            caption.append(finding("subgroups.caption.lacking", count=lacking, variable=groups.variable))
    axis = finding("axis.difference", outcome=results.outcome, unit=scale.difference(results, overall[0]).unit)
    headings = size_heading(results), Finding("column.difference", values)
    label = labels.label(results, overall[0].comparison)
    title = finding(
        "subgroups.title/common" if len(overall) == 1 else "subgroups.title",
        label=label,
        exposure=results.variables[overall[0].comparison.predictor],
        **values,
    )
    plot = ForestPlot("subgroups", lines, axis, headings, favours(results, effects), band)
    yield from forest_figures(plot, title, caption)


def _lines(
    results: Results, group: Finding | str, n: Finding | Cell, effects: tuple[Effect, ...], column: str = ""
) -> Iterator[ForestLine]:
    """All have the decimals of the overall effect."""
    first, *others = results.answer
    if not effects:
        yield ForestLine(group, NOT_DRAWN, finding("subgroups.not_estimated"), n)
    for position, effect in enumerate(effects):
        label = finding("subgroups.within", group=group, label=_label(results, effect, column)) if others else group
        shown = scale.difference(results, effect)
        text = replace(estimate(shown), precision=estimate(scale.difference(results, first)).precision)
        yield ForestLine(label, shown, text, None if position else n)


def _label(results: Results, effect: Effect, column: str) -> Finding:
    """Without the subgroup's own setting, and for two plain levels without the exposure's name."""
    comparison = replace(effect.comparison, at=tuple(pair for pair in effect.comparison.at if pair[0] != column))
    if comparison.kind == "level" and not comparison.at:
        return finding("subgroups.levels", end=comparison.end, start=comparison.start)
    return labels.label(results, comparison)
