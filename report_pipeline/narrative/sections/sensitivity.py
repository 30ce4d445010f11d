"""The main answer beside the same answer under each variation."""

from collections.abc import Iterator
from dataclasses import replace

from report_pipeline.narrative import labels, scale
from report_pipeline.narrative.blocks import Block, Heading, Paragraph, Table
from report_pipeline.narrative.finding import Finding, finding
from report_pipeline.narrative.overlays import on_each_scale
from report_pipeline.narrative.report import Narrative
from report_pipeline.narrative.sections.funnels import outliers_by_analysis
from report_pipeline.narrative.study.agreement import agreement_sentence
from report_pipeline.narrative.study.answers import common_comparison, completed
from report_pipeline.narrative.study.methods import sensitivity_definitions
from report_pipeline.narrative.tables.analyses import (
    analysis_rows,
    cautions,
    failure,
    main_name,
    size_heading,
)
from report_pipeline.narrative.tables.build import row, table, table_slots
from report_pipeline.records.results import Results


def sensitivity(results: Results, narrative: Narrative) -> Iterator[Block]:
    if not (extras := results.sensitivity):
        return
    yield Heading(finding("sensitivity.heading"), 3, "sensitivity")
    yield Paragraph(agreement_sentence(results))
    yield outliers_by_analysis(results) if results.answering_funnel else _table(results)
    done = [(finding("study.quoted", name=extra.name), extra.results) for extra in extras if extra.results]
    yield from cautions(results, done)
    yield from (failure(extra.name, extra.error) for extra in extras if extra.error)


def _table(results: Results) -> Table:
    extras = results.sensitivity
    analyses = [results, *completed(extras)]
    common, alike = common_comparison(analyses), len({other.model.outcome for other in analyses}) == 1
    rows = list(
        analysis_rows(
            main_name(results, "sensitivity.main"), replace(results, sensitivity=()), bool(common), own_unit=not alike
        )
    )
    for extra in extras:
        not_done = [row(extra.name, "", finding("study.not_done"))]
        rows += (
            analysis_rows(extra.name, extra.results, bool(common), own_unit=not alike) if extra.results else not_done
        )
    first, checks = finding("study.column.analysis"), finding("study.column.checks")
    values = table_slots(results) | {
        "subject": finding(
            "sensitivity.subject/unit" if alike else "sensitivity.subject",
            outcome=results.outcome,
            unit=scale.unit_of_effects(results),
        ),
        "label": common and labels.label(results, common),
    }
    notes = [*on_each_scale(analyses, finding("table.sensitivity.scale")), *sensitivity_definitions(results)]
    heading = "column.difference" if len({other.scale for other in analyses}) == 1 else "study.column.estimate"
    columns: list[str | Finding] = [first, size_heading(results), heading, "column.p", checks]
    made = table("table.sensitivity.caption", columns, rows, {}, *notes, **values)
    return replace(made, caption=Finding("table.sensitivity.caption/common", values)) if common else made
