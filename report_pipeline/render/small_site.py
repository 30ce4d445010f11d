"""The report of a site that is too small for any figure: one page that says so."""

from report_pipeline.narrative.blocks import Document, Heading, Panel, Paragraph, Span
from report_pipeline.narrative.finding import finding
from report_pipeline.narrative.privacy import withheld
from report_pipeline.records.results import Results
from report_pipeline.records.summary import Headline, Summary
from report_pipeline.render.wording import Wording


def notice(results: Results, say: Wording) -> tuple[Document, Summary]:
    model, source = results.model, results.provenance.source
    asked = tuple(results.variables[name] for name in ([model.exposure] if model.exposure else model.columns[1:]))
    key = "given" if results.title else "one" if len(asked) == 1 else "many"
    title = finding(f"title.{key}", title=results.title, outcome=results.outcome, predictors=asked, count=len(asked))
    answer, warnings = withheld(results, "site.answer"), [withheld(results, "site.warning")]
    warnings += [withheld(results, "site.changed")] * bool(results.data_changes)
    blocks = [
        Heading(finding("section.found"), anchor="summary"),
        Paragraph(answer, "headline"),
        Paragraph(withheld(results, "site.why"), "answer"),
        Panel("banner caution", [Paragraph([finding("verdict.caution"), *warnings])]),
    ]
    document = Document(
        title=title,
        group=source.group,
        kind=finding("page.kind"),
        created=results.provenance.created,
        preamble=[Paragraph(finding("page.source", source=source.name), "source")],
        verdict=Span(finding("verdict.short.caution"), "flag caution"),
        sections={"summary": blocks},  # type: ignore[dict-item]
    )
    summary = Summary(
        title=say.plain(title),
        created=results.provenance.created,
        rows_read=None,
        rows_used=None,
        verdict=results.verdict,
        warnings=tuple(map(say.plain, warnings)),
        answer=say.plain(answer),
        headline=Headline(say.plain("privacy.site.label"), "", None, None, None, say.plain("cell.withheld")),
        for_pooling=results.for_pooling,
    )
    return document, summary
