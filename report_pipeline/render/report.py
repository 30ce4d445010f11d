"""One analysis to the files of its report. The libraries that draw load only if a document is asked for."""

from collections.abc import Collection
from dataclasses import replace

from report_pipeline.config.job import FILE_BY_FORMAT
from report_pipeline.house_style import HouseStyle
from report_pipeline.narrative.changes import changes
from report_pipeline.narrative.overlays import overlays
from report_pipeline.narrative.report import narrate
from report_pipeline.narrative.sections import front, sections
from report_pipeline.records.results import Results
from report_pipeline.records.summary import Summary
from report_pipeline.render import small_site
from report_pipeline.render.documents import DOCUMENT_FORMATS, write_documents
from report_pipeline.render.plain_data import to_json
from report_pipeline.render.results_json import results_dict
from report_pipeline.render.summary import report_summary
from report_pipeline.render.tables_csv import csv_tables, scored_csv
from report_pipeline.render.text.wording import wording


def render(
    results: Results, style: HouseStyle, formats: Collection[str], previous: Summary | None
) -> tuple[dict[str, bytes], Summary, tuple[str, ...]]:
    if results.privacy.whole:
        return small_site.render(results, style, formats)
    narrative, say = narrate(results), wording(style, overlays(results))
    summary = report_summary(results, narrative, say)
    stored = results_dict(results)
    tables = csv_tables(stored)
    files = dict(tables)
    if results.scores:
        files["scored.csv"] = scored_csv(results.scores)
    if "json" in formats:
        files[FILE_BY_FORMAT["json"]] = to_json(stored)
    if not DOCUMENT_FORMATS.intersection(formats):
        return files, summary, ()

    from report_pipeline.render.figures.report_figures import Figures
    from report_pipeline.render.html import page
    from report_pipeline.render.html.css_values import read_css_values
    from report_pipeline.render.html.layout import Layout
    from report_pipeline.render.html.page_one import PageOne

    wanted, document = style.config.sections, front(results, narrative)
    figures = Figures(say, page.legible(style.config.accent), "html" in formats, results=results, narrative=narrative)
    page_one = PageOne(document, Layout(style, say, figures), figures, read_css_values(page.stylesheet(style, "print")))
    changed = changes(previous, summary) if previous else []
    document = replace(document, sections=sections(results, narrative, changed, wanted, page_one))
    # A report cut down to some sections must not carry the others' tables.
    downloads = tables if {"data", "results", "checks"} <= set(wanted) else {}
    content = page.content(document, style, figures, results, downloads, formats)
    written, notices = write_documents(content, figures, style, formats)
    return files | written, summary, notices


def prepare(style: HouseStyle, formats: Collection[str]) -> None:
    """Do ahead of time all that does not depend on the data."""
    wording(style)
    if DOCUMENT_FORMATS.intersection(formats):
        from report_pipeline.render.warm_up import warm_up

        warm_up(style, formats)
