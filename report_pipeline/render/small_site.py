"""The report of a site that is too small for any figure: one page that says so."""

from collections.abc import Collection
from dataclasses import replace

from report_pipeline.config.job import FILE_BY_FORMAT
from report_pipeline.house_style import HouseStyle
from report_pipeline.narrative.blocks import Block, Document, Heading, Panel, Paragraph, Span
from report_pipeline.narrative.finding import finding
from report_pipeline.narrative.privacy import withheld
from report_pipeline.narrative.report import title_and_question
from report_pipeline.records.results import Results
from report_pipeline.records.summary import Headline, Summary
from report_pipeline.render.documents import write_other_report
from report_pipeline.render.plain_data import to_json
from report_pipeline.render.results_json import results_dict
from report_pipeline.render.text.wording import Wording, wording


def render(
    results: Results, style: HouseStyle, formats: Collection[str]
) -> tuple[dict[str, bytes], Summary, tuple[str, ...]]:
    document, summary = _notice(results, wording(style))
    # Changes in the data are found after the privacy rules have run, and they count rows.
    changes = tuple(replace(change, before=None, after=None) for change in results.data_changes)
    results = replace(results, data_changes=changes)
    files = {FILE_BY_FORMAT["json"]: to_json(results_dict(results))} if "json" in formats else {}
    written, notices = write_other_report(document, style, formats, results)
    return files | written, summary, notices


def _notice(results: Results, say: Wording) -> tuple[Document, Summary]:
    (title, _), source = title_and_question(results, results.title), results.provenance.source
    answer, warnings = withheld(results, "privacy.site.answer"), [withheld(results, "privacy.site.warning")]
    if results.data_changes:
        warnings.append(withheld(results, "privacy.site.changed"))
    blocks: list[Block] = [
        Heading(finding("section.found"), anchor="summary"),
        Paragraph(answer, "headline"),
        Paragraph(withheld(results, "privacy.site.why"), "answer"),
        Panel("banner caution", [Paragraph([finding("verdict.caution"), *warnings])]),
    ]
    document = Document(
        title=title,
        group=source.group,
        kind=finding("page.kind"),
        created=results.provenance.created,
        preamble=[Paragraph(finding("page.source", source=source.name), "source")],
        verdict=Span(finding("verdict.short.caution"), "flag caution"),
        sections={"summary": blocks},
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
    )
    return document, summary
