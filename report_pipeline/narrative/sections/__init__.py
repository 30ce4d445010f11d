"""The report's sections. A part is a function of the results and the narrative that yields blocks."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from report_pipeline.narrative import privacy
from report_pipeline.narrative.blocks import Block, Document, Figure, Heading, Paragraph, Span, Table
from report_pipeline.narrative.finding import Finding, Keys, finding
from report_pipeline.narrative.report import Narrative
from report_pipeline.narrative.sections import (
    checks,
    findings,
    methods,
    monitoring,
    secondary,
    sensitivity,
    subgroups,
    summary,
    survival,
)
from report_pipeline.narrative.sections.funnels import funnel_figure, funnels
from report_pipeline.narrative.tables import (
    attendance,
    characteristics,
    coefficients,
    compare,
    effects,
    fit,
    flow,
    measures,
    missing,
    predictions,
)
from report_pipeline.records.results import Results

Part = Callable[[Results, Narrative], Iterable[Block]]
HEADINGS = Keys("section.data", "section.results", "section.checks", "section.methods")


def _privacy_note(results: Results, narrative: Narrative) -> Iterator[Block]:
    yield Paragraph(privacy.in_full(results), "note")


def _withheld_note(results: Results, narrative: Narrative) -> Iterator[Block]:
    if "small_group" in results.privacy.reasons:
        yield Paragraph(privacy.withheld(results, "privacy.in_tables"), "note")


def _appendix(results: Results, narrative: Narrative) -> Iterator[Block]:
    yield Heading(finding("section.model"), anchor="model")
    yield Paragraph(finding("section.model_lead"), "lead")


def _more_on_the_data(results: Results, narrative: Narrative) -> Iterator[Block]:
    """It is for the analyst, and so follows the model where the report has that."""
    blocks = [*missing.imputed_values(results, narrative), *characteristics.correlations(results, narrative)]
    if any(not isinstance(block, Table) or block.rows for block in blocks):
        yield from (Heading(finding("section.more_data"), 3, "more-data"), *blocks)


PARTS = {
    "data": (
        _withheld_note,
        flow.flow,
        attendance.attendance,
        characteristics.baseline,
        characteristics.characteristics,
        missing.left_out,
    ),
    "results": (
        survival.groups,
        effects.effects,
        measures.measures,
        missing.complete_cases,
        funnels,
        compare.effects,
        secondary.secondary_outcomes,
        sensitivity.sensitivity,
        subgroups.subgroups,
    ),
    "checks": (checks.checks,),
    "methods": (methods.methods, _privacy_note, methods.worked_calculation, methods.provenance),
}
# The analyst's part of `results`.
MODEL = (
    _appendix,
    coefficients.equation,
    coefficients.coefficients,
    fit.anova,
    fit.measures,
    effects.pairs,
    compare.fits,
    findings.added_variable,
    predictions.predictions,
)
MOST_PARAGRAPHS, TALLEST_FOREST = 30, 500.0


def front(results: Results, narrative: Narrative) -> Document:
    """The report without its sections."""
    source, kind = results.provenance.source, summary.verdict_kind(results)
    account = [*narrative.rows, finding("page.source", source=source.name)]
    return Document(
        title=narrative.title,
        group=source.group,
        kind=finding("page.kind"),
        created=results.provenance.created,
        preamble=[Paragraph(narrative.question, "question"), Paragraph(account, "source")],
        verdict=Span(finding(summary.SHORT_VERDICTS(kind)), f"flag {kind}"),
    )


def sections(
    results: Results, narrative: Narrative, changes: list[Finding], wanted: Collection[str], page: summary.PageFit
) -> dict[str, list[Block]]:
    first = summary.summary(results, narrative, changes, page) if "summary" in wanted else []
    made: dict[str, list[Block]] = {}
    if first:
        made["summary"] = first
    else:
        made["verdict"] = [*monitoring.signal_banner(results), summary.verdict_banner(results, narrative)]

    def blocks_of(parts: Iterable[Part]) -> Iterator[Block]:
        return (block for part in parts for block in part(results, narrative))

    for name, parts in PARTS.items():
        if name not in wanted:
            continue
        opening = _beyond_page_one(results, narrative, first, page) if name == "results" else ()
        made[name] = [Heading(finding(HEADINGS(name)), anchor=name), *opening, *blocks_of(parts)]
    if "results" in made:
        made["results"] += [*monitoring.over_time(results, first), *monitoring.benchmark(results), *blocks_of(MODEL)]
    if "data" in made:
        made.get("results", made["data"]).extend(_more_on_the_data(results, narrative))
    return made


def _beyond_page_one(
    results: Results, narrative: Narrative, first: Sequence[Block], page: summary.PageFit
) -> Iterator[Block]:
    """The findings in words and pictures, but for those that page one has."""
    shown = {name: given[0] for block in first if isinstance(block, Figure) for name, given in block.plots.items()}
    page_one = [narrative.headline, *narrative.support]
    answers = [said for said in narrative.answers if any(sentence not in page_one for sentence in said)]
    answers = answers if first else [page_one, *answers]
    yield from map(Paragraph, answers[:MOST_PARAGRAPHS])
    if results.survival and results.survival.curves and "risks" not in shown:
        yield survival.risk_figure(results, results.survival)
    if narrative.funnel and "funnel" not in shown:
        yield funnel_figure(results, narrative.funnel)
    if (
        narrative.has_forest
        and "forest" not in shown
        and (narrative.meaningful or shown.keys() <= {"funnel", "over_time", "risks" if narrative.tabulated else ""})
    ):
        lines = page.lines_that_fit(TALLEST_FOREST) or narrative.lines_by_rank[:1]
        yield findings.forest_figure(results, narrative, lines)
    yield from (findings.curve_figure(results, curve) for curve in results.curves if curve is not shown.get("curve"))
