"""The report's sections. A part is a function of the results and the narrative that yields blocks."""

from collections.abc import Collection

from report_pipeline.narrative.blocks import Block, Document, Heading, Paragraph
from report_pipeline.narrative.finding import Finding, finding
from report_pipeline.narrative.report import Narrative
from report_pipeline.narrative.sections import checks, findings, methods, summary
from report_pipeline.narrative.tables import coefficients, data, effects, fit, predictions
from report_pipeline.records.results import Results

PARTS = {
    "data": (data.flow, data.characteristics, data.correlations),
    "results": (
        effects.effects,
        findings.plots,
        effects.pairs,
        findings.added_variable,
        coefficients.equation,
        coefficients.coefficients,
        fit.anova,
        fit.measures,
        predictions.predictions,
        fit.compared,
    ),
    "checks": (checks.checks,),
    "methods": (methods.methods, methods.worked_calculation, methods.provenance),
}


def document(
    results: Results, narrative: Narrative, changes: list[Finding], wanted: Collection[str], room: summary.Room
) -> Document:
    sections: dict[str, list[Block]] = {}
    if "summary" in wanted:
        sections["summary"] = list(summary.summary(results, narrative, changes, room))
    else:
        sections["verdict"] = [summary.verdict(results, narrative, room)]
    for name in (name for name in PARTS if name in wanted):
        prose = [Paragraph(answer) for answer in narrative.answers[room.answers :][:30] if name == "results"]
        blocks = [block for part in PARTS[name] for block in part(results, narrative)]
        sections[name] = [Heading(finding(f"section.{name}"), anchor=name), *prose, *blocks]
    source, rows = results.provenance.source, results.rows
    used = finding("page.source", used=rows.used, read=rows.read, source=source.name)
    preamble = [Paragraph(narrative.question, "question"), Paragraph(used, "source")]
    return Document(narrative.title, source.group, finding("page.kind"), results.provenance.created, preamble, sections)
