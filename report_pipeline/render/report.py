"""One analysis to the files of its report. Each format's libraries load only when it is asked for."""

from collections.abc import Collection

from report_pipeline.config.job import FILE_BY_FORMAT
from report_pipeline.house_style import HouseStyle
from report_pipeline.narrative.changes import changes
from report_pipeline.narrative.report import Narrative, narrate
from report_pipeline.narrative.sections import document
from report_pipeline.records.results import Results
from report_pipeline.records.summary import Headline, Summary
from report_pipeline.render.results_json import results_dict, to_json
from report_pipeline.render.tables_csv import csv_tables
from report_pipeline.render.wording import Wording, interval_text, wording

DOCUMENTS = {"html", "pdf", "docx"}


def render(
    results: Results, style: HouseStyle, formats: Collection[str], previous: Summary | None
) -> tuple[dict[str, bytes], Summary, tuple[str, ...]]:
    narrative = narrate(results)
    summary = _summary(results, narrative, wording(style))
    stored = results_dict(results)
    files = csv_tables(stored)
    if "json" in formats:
        files[FILE_BY_FORMAT["json"]] = to_json(stored)
    if not DOCUMENTS.intersection(formats):
        return files, summary, ()

    from report_pipeline.render import fonts, page, pdf
    from report_pipeline.render.figures.report_figures import Figures
    from report_pipeline.render.page_one import room_on_page_one

    say, changed = wording(style), changes(previous, summary) if previous else []
    room = room_on_page_one(results, narrative, changed, say, style.config)
    figures = Figures(results, narrative, say, page.legible(style.config.accent), "html" in formats)
    content = page.content(document(results, narrative, changed, style.config.sections, room), style, figures, results)
    if "html" in formats:
        files[FILE_BY_FORMAT["html"]] = page.self_contained_html(content, style)
    if "pdf" in formats:
        files[FILE_BY_FORMAT["pdf"]] = pdf.write_pdf(
            page.page(content, style), page.stylesheet(style, "print"), content.pictures
        )
    if "docx" in formats:
        from report_pipeline.render.word.document import write_word

        files[FILE_BY_FORMAT["docx"]] = write_word(content, style)
    missing = fonts.missing_glyphs(content.body)
    return files, summary, (_glyph_notice(missing),) if missing else ()


def prepare(style: HouseStyle, formats: Collection[str]) -> None:
    """Do ahead of time all that does not depend on the data."""
    wording(style)
    if not DOCUMENTS.intersection(formats):
        return
    from report_pipeline.render import environment, page, pdf
    from report_pipeline.render.figures import drawing

    drawing.warm_up()
    for name in ("blocks", "body", "page"):
        environment.environment(style).get_template(f"{name}.html.j2")
    if "pdf" in formats:
        pdf.write_pdf("<title>.</title><p>0 <strong>0</strong>", page.stylesheet(style, "print"), {})


def _summary(results: Results, narrative: Narrative, say: Wording) -> Summary:
    line = narrative.lines[0]
    shown = line.adjusted
    label = say.plain("headline", outcome=results.outcome, label=line.label)
    return Summary(
        title=say.plain(narrative.title),
        created=results.provenance.created,
        rows_read=results.rows.read,
        rows_used=results.rows.used,
        verdict=results.verdict,
        warnings=tuple(say.plain(warning.brief) for warning in narrative.warnings),
        answer=say.plain(narrative.answers[0]),
        headline=Headline(
            label,
            shown.unit,
            shown.estimate,
            shown.low,
            shown.high,
            interval_text(shown, with_unit=True, confidence=results.model.confidence),
        ),
    )


def _glyph_notice(missing: list[str]) -> str:
    listed = ", ".join(f"{character} (U+{ord(character):04X})" for character in missing[:8])
    return (
        f"the report's fonts have no glyph for {listed}{' and more' if len(missing) > 8 else ''}. Figures show a box "
        "there, and the PDF depends on this machine's fonts. Give a label in Latin, Greek or Cyrillic letters."
    )
