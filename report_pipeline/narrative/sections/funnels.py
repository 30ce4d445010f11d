"""Each funnel plot with its caption, and the table of its figures in the levels' own order."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from report_pipeline.narrative import scale
from report_pipeline.narrative.answer.funnel import funnel_paragraph, shown_precision, shown_value
from report_pipeline.narrative.blocks import Block, Cell, Figure, Paragraph, Table, Text
from report_pipeline.narrative.finding import Finding, Keys, finding, findings_where
from report_pipeline.narrative.overlays import about
from report_pipeline.narrative.report import Narrative
from report_pipeline.narrative.study.answers import completed
from report_pipeline.narrative.study.methods import secondary_definitions, sensitivity_definitions
from report_pipeline.narrative.tables.analyses import main_name, size, size_heading, verdict_badge
from report_pipeline.narrative.tables.build import count, row, table
from report_pipeline.records.funnel import Funnel
from report_pipeline.records.results import EstimateSet, Results

POSITIONS = Keys("funnel.position.within", "funnel.position.above", "funnel.position.below")


def funnel_figure(results: EstimateSet, funnel: Funnel, *height: float) -> Figure:
    said = {
        "funnel.caption.dots/adjusted" if len(results.model.predictor_columns) > 1 else "funnel.caption.dots": True,
        "funnel.caption.limits" if funnel.limits.tau_squared is not None else "funnel.caption.chance": True,
        "funnel.caption.inner": True,
        "funnel.caption.marked": funnel.outside,
    }
    values = {"outcome": results.outcome, "predictor": funnel.predictor, "alpha": 1 - results.model.confidence}
    caption = findings_where(said, values)
    return Figure(
        {"funnel": (results, funnel, *height)},
        about(results, Finding("funnel.caption.title", values)),
        _about(results, caption),
    )


def funnels(results: Results, narrative: Narrative) -> Iterator[Block]:
    """The headline's own picture has come before, and so have the words for any predictor that is interpreted."""
    for funnel in results.funnels:
        if funnel.predictor not in results.interpreted:
            yield Paragraph(funnel_paragraph(results, funnel))
        if funnel is not narrative.funnel:
            yield funnel_figure(results, funnel)
        yield funnel_table(results, funnel, narrative.noun)


def secondary_funnels(results: Results, narrative: Narrative) -> Iterator[Block]:
    yield Paragraph([*secondary_definitions(results), finding("funnel.secondary")], "note")
    for other in completed(results.secondary_outcomes):
        if funnel := other.answering_funnel:
            yield funnel_figure(other, funnel)
            yield funnel_table(other, funnel, narrative.noun)


def outliers_by_analysis(results: Results) -> Table:
    """The levels outside the limits in the main analysis, and in each sensitivity analysis."""

    def cells(other: EstimateSet | None) -> list[Text]:
        if not (other and (funnel := other.answering_funnel)):
            return ["", finding("funnel.no_funnel" if other else "study.not_done")]
        sides = (tuple(one.level for one in funnel.outside if one.position == side) for side in ("above", "below"))
        named = (finding("funnel.listed" if levels else "funnel.nobody", levels=levels) for levels in sides)
        return [size(other.rows), *named, verdict_badge(other.verdict)]

    rows = [row(main_name(results, "sensitivity.main"), *cells(results))]
    rows += [row(extra.name, *cells(extra.results)) for extra in results.sensitivity]
    sides = map(finding, ("funnel.column.above", "funnel.column.below"))
    columns = [finding("study.column.analysis"), size_heading(results), *sides, finding("study.column.checks")]
    return table(
        "table.funnel_sensitivity.caption",
        columns,
        rows,
        {},
        *sensitivity_definitions(results),
        outcome=results.outcome,
    )


def funnel_table(results: EstimateSet, funnel: Funnel, noun: Finding) -> Table:
    effect_scale, precision = results.scale.of_funnels, shown_precision(results, funnel)
    digits_and_unit = scale.difference_from_overall(results, shown_value(results, funnel.overall_mean), precision)

    def means(*values: float) -> Cell:
        return Cell("estimate", tuple(shown_value(results, value) for value in values), precision)

    rows = [
        row(
            level.level,
            count(level.rows),
            means(level.mean, level.ci_low, level.ci_high),
            Cell("estimate", (effect_scale.as_shown(level.difference),), *digits_and_unit),
            means(level.low, level.high),
            finding(POSITIONS(level.position)),
        )
        for level in funnel.levels
    ]
    values = {
        "outcome": results.outcome,
        "predictor": funnel.predictor,
        "noun": noun,
        "confidence": results.model.confidence,
    }
    columns = [
        "funnel.column.level",
        "funnel.column.rows",
        "funnel.column.mean",
        "funnel.column.difference",
        "funnel.column.limits",
        "funnel.column.position",
    ]
    notes = {"table.funnel.adjusted": len(results.model.predictor_columns) > 1, "table.funnel.order": True}
    made = table("table.funnel.caption", columns, rows, notes, finding("table.funnel.scale"), **values)
    return replace(made, **{part: _about(results, getattr(made, part)) for part in ("caption", "columns", "notes")})


def _about(results: EstimateSet, said: Finding | list[Finding]) -> Any:
    return about(results, said) if isinstance(said, Finding) else [about(results, one) for one in said]
