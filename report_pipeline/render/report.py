"""One analysis to the files of its report. Each format's libraries load only when it is asked for."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING

from report_pipeline.config.job import FILE_BY_FORMAT
from report_pipeline.house_style import HouseStyle
from report_pipeline.narrative import scale
from report_pipeline.narrative.answer.funnel import overall_mean
from report_pipeline.narrative.changes import changes, data_cautions
from report_pipeline.narrative.finding import finding
from report_pipeline.narrative.report import Narrative, narrate
from report_pipeline.narrative.sections import front, sections
from report_pipeline.narrative.study.overview import overview
from report_pipeline.records.estimates import Comparison, Effect
from report_pipeline.records.funnel import Funnel
from report_pipeline.records.results import Modelled, Results
from report_pipeline.records.summary import Headline, Summary
from report_pipeline.render.results_json import results_dict, to_json
from report_pipeline.render.tables_csv import csv_tables, scored_csv
from report_pipeline.render.text.wording import Wording, interval_text, wording

if TYPE_CHECKING:
    from report_pipeline.render.figures.figure_set import FigureSet
    from report_pipeline.render.html.page import Content

DOCUMENT_FORMATS = {"html", "pdf", "docx"}


def render(
    results: Results, style: HouseStyle, formats: Collection[str], previous: Summary | None
) -> tuple[dict[str, bytes], Summary, tuple[str, ...]]:
    if results.privacy.whole:
        from report_pipeline.render import small_site

        return small_site.render(results, style, formats)
    narrative = narrate(results)
    summary = _summary(results, narrative, wording(style))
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

    say, wanted, document = wording(style), style.config.sections, front(results, narrative)
    figures = Figures(say, page.legible(style.config.accent), "html" in formats, results=results, narrative=narrative)
    page_one = PageOne(document, Layout(style, say, figures), figures, read_css_values(page.stylesheet(style, "print")))
    changed = changes(previous, summary) if previous else []
    document = replace(document, sections=sections(results, narrative, changed, wanted, page_one))
    # A report cut down to some sections must not carry the others' tables.
    downloads = tables if {"data", "results", "checks"} <= set(wanted) else {}
    written, notices = write_documents(
        page.content(document, style, figures, results, downloads), figures, style, formats
    )
    return files | written, summary, notices


def write_documents(
    content: Content, figures: FigureSet, style: HouseStyle, formats: Collection[str]
) -> tuple[dict[str, bytes], tuple[str, ...]]:
    """Any document's HTML, PDF, Word and figure files by path, and what the log should say of them."""
    from report_pipeline.render import fonts, pdf
    from report_pipeline.render.html import page

    files = dict(figures.files)
    if "html" in formats:
        files[FILE_BY_FORMAT["html"]] = page.self_contained_html(content, style)
    if "pdf" in formats:
        html, css = page.page(content, style), page.stylesheet(style, "print")
        files[FILE_BY_FORMAT["pdf"]] = pdf.write_pdf(html, css, content.pictures | figures.printed)
    if "docx" in formats:
        from report_pipeline.render.word.document import write_word

        files[FILE_BY_FORMAT["docx"]] = write_word(replace(content, pictures=content.pictures | figures.bitmaps), style)
    missing = fonts.missing_glyphs(content.body)
    return files, (_glyph_notice(missing),) if missing else ()


def prepare(style: HouseStyle, formats: Collection[str]) -> None:
    """Do ahead of time all that does not depend on the data."""
    wording(style)
    if DOCUMENT_FORMATS.intersection(formats):
        from report_pipeline.render.warm_up import warm_up

        warm_up(style, formats)


def _summary(results: Results, narrative: Narrative, say: Wording) -> Summary:
    main, data_changes = narrative.main, data_cautions(results.data_changes)
    held = [[finding("data_change.opening"), *data_changes]] if data_changes else []
    followed = _funnel_headline(results, main, say) if isinstance(main, Funnel) else headline(results, main.effect, say)
    further = overview(results)
    return Summary(
        title=say.plain(narrative.title),
        created=results.provenance.created,
        rows_read=results.rows.read,
        rows_used=results.rows.used,
        verdict=results.verdict,
        warnings=(*map(say.plain, held), *(say.plain(warning.brief) for warning in narrative.warnings)),
        answer=say.plain([said for said in (narrative.headline, *narrative.support) if said not in further]),
        headline=followed,
        further=tuple(map(say.plain, further)),
        failed_analyses=tuple(say.plain("page.failed", name=name, reason=why) for name, why in results.failed_analyses),
        for_pooling=results.for_pooling,
    )


def headline(results: Modelled, effect: Effect, say: Wording) -> Headline:
    shown = scale.difference(results, effect)
    label = say.plain("headline", outcome=results.outcome, label=scale.label(results, effect.comparison))
    key = _comparison_key(results, effect.comparison)
    if effect.withheld:
        return Headline(label, shown.unit, None, None, None, say.plain("cell.withheld"), key)
    text = interval_text(shown, say, with_unit=True, confidence=results.model.confidence)
    return Headline(label, shown.unit, shown.estimate, shown.low, shown.high, text, key)


def _funnel_headline(results: Results, funnel: Funnel, say: Wording) -> Headline:
    """No one level speaks for a funnel, so the mean of all is followed."""
    mean, outcome = overall_mean(results, funnel), results.model.outcome
    return Headline(
        say.plain("funnel.headline.label", outcome=results.outcome, predictor=funnel.predictor),
        mean.unit,
        mean.value,
        mean.value,
        mean.value,
        say.plain("funnel.headline.text", mean=mean, outside=len(funnel.outside), count=len(funnel.levels)),
        repr((outcome.column, outcome.transform, funnel.predictor.name)),
    )


def _comparison_key(results: Modelled, comparison: Comparison) -> str:
    """Names what is estimated, whatever its wording. A slope is the same wherever it starts."""
    ends = (comparison.start, comparison.end) if comparison.has_fixed_ends else comparison.step
    outcome = results.model.outcome
    return repr((outcome.column, outcome.transform, comparison.predictor, comparison.kind, ends, comparison.at))


def _glyph_notice(missing: list[str]) -> str:
    listed = ", ".join(f"{character} (U+{ord(character):04X})" for character in missing[:8])
    return (
        f"the report's fonts have no glyph for {listed}{' and more' if len(missing) > 8 else ''}. Figures show a box "
        "there, and the PDF depends on this machine's fonts. Give a label in Latin, Greek or Cyrillic letters."
    )
