"""The all-sites report as sections of blocks."""

from collections.abc import Collection, Iterator

from report_pipeline.narrative.all_sites import findings, forests, tables
from report_pipeline.narrative.blocks import Block, Document, Heading, Panel, Paragraph, Span
from report_pipeline.narrative.finding import Finding, finding
from report_pipeline.narrative.overlays import overlays
from report_pipeline.narrative.report import title_and_question
from report_pipeline.narrative.sections.methods import provenance_blocks
from report_pipeline.narrative.sections.summary import SHORT_VERDICTS, VERDICTS
from report_pipeline.records.all_sites import AllSites

MOST_LINES_ON_PAGE_ONE, MOST_FORESTS = 24, 8
# In points. It leaves the words of page one half as much again as they usually take.
PICTURE_HEIGHT = 300.0


def document(results: AllSites, label: str, changes: list[Finding], wanted: Collection[str]) -> Document:
    """`wanted` names sections as for a site's report, of which the data and the checks are one here."""
    title, question = title_and_question(results, results.title)
    sections: dict[str, list[Block]] = {"verdict": [_verdict(results)]}
    if "summary" in wanted:
        sections = {"summary": list(_summary(results, changes))}
    if "results" in wanted:
        sections["results"] = list(_results(results, "summary" in wanted))
    if "data" in wanted or "checks" in wanted:
        heading = Heading(finding("pooled.section.sites"), anchor="sites")
        sections["data"] = [heading, tables.left_out_table(results), tables.included_table(results)]
    if "methods" in wanted:
        sections["methods"] = list(_methods(results))
    repeated = any((site.subjects or site.rows_used) < site.rows_used for site in results.sites)
    account = finding(
        "pooled.account/some" if results.left_out else "pooled.account",
        rows=results.rows_used,
        noun=results.subjects if results.subjects and not repeated else finding("noun.rows"),
        sites=len(results.sites),
        left_out=len(results.left_out),
    )
    return Document(
        title=title,
        group=label,
        kind=finding("pooled.kind"),
        created=results.provenance.created,
        preamble=[Paragraph(question, "question"), Paragraph(account, "source")],
        verdict=Span(finding(SHORT_VERDICTS(results.verdict)), f"flag {results.verdict}"),
        sections=sections,
        overlays=overlays(results),
    )


def _summary(results: AllSites, changes: list[Finding]) -> Iterator[Block]:
    headline, *support = findings.answer(results)
    yield Heading(finding("section.found"), anchor="summary")
    yield Paragraph(headline, "headline")
    yield Paragraph(support, "answer")
    yield _verdict(results)
    yield Paragraph(changes, "note")
    if _sites_on_page_one(results):
        yield from forests.sites_forests(results, results.effects[0], PICTURE_HEIGHT)
    else:
        yield forests.pooled_forest(results, results.effects[: MOST_LINES_ON_PAGE_ONE // 2], PICTURE_HEIGHT)
    yield Paragraph(list(findings.context(results)), "note")


def _sites_on_page_one(results: AllSites) -> bool:
    alone = results.has_primary or len(results.effects) == 1
    return alone and len(results.effects[0].pooled.contributions) <= MOST_LINES_ON_PAGE_ONE


def _verdict(results: AllSites) -> Panel:
    doubts, said = findings.doubts(results), [finding(VERDICTS(results.verdict))]
    if results.verdict == "sound":
        said.append(finding("pooled.sound/despite" if doubts else "pooled.sound"))
    return Panel(f"banner {results.verdict}", [Paragraph([*said, *doubts])])


def _results(results: AllSites, after_summary: bool) -> Iterator[Block]:
    yield Heading(finding("section.results"), anchor="results")
    if not after_summary:
        yield Paragraph(findings.answer(results))
    yield tables.effects_table(results)
    yield Paragraph([said for item in results.effects[1:] for said in findings.gaps(results, item)], "note")
    yield Paragraph(list(findings.outliers(results, results.effects[1:])), "note")
    drawn_already = 1 if after_summary and _sites_on_page_one(results) else 0
    for item in results.effects[drawn_already:MOST_FORESTS]:
        yield from forests.sites_forests(results, item)
    yield tables.coefficients_table(results)


def _methods(results: AllSites) -> Iterator[Block]:
    yield Heading(finding("section.methods"), anchor="methods")
    yield Paragraph(list(findings.methods(results)))
    yield from provenance_blocks(results.provenance, [finding("pooled.input")])
