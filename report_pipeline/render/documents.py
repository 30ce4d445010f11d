"""A document to its HTML, PDF and Word files. Each format's libraries load only when it is asked for."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from report_pipeline.config.job import FILE_BY_FORMAT
from report_pipeline.house_style import HouseStyle
from report_pipeline.narrative.blocks import Document
from report_pipeline.records.results import Results
from report_pipeline.render.text.wording import wording

if TYPE_CHECKING:
    from report_pipeline.render.figures.figure_set import FigureSet
    from report_pipeline.render.html.page import Content

DOCUMENT_FORMATS = {"html", "pdf", "docx"}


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


def write_other_report(
    document: Document,
    style: HouseStyle,
    formats: Collection[str],
    results: Results | None = None,
    tables: Mapping[str, bytes] | None = None,
) -> tuple[dict[str, bytes], tuple[str, ...]]:
    """As `write_documents`, for a report that is not on one site's full results: all sites', or a small site's."""
    if not DOCUMENT_FORMATS.intersection(formats):
        return {}, ()

    from report_pipeline.render.figures.figure_set import FigureSet
    from report_pipeline.render.html import page

    style = style.without_own_sections()
    figures = FigureSet(wording(style, document.overlays), page.legible(style.config.accent), "html" in formats)
    return write_documents(page.content(document, style, figures, results, tables, formats), figures, style, formats)


def _glyph_notice(missing: list[str]) -> str:
    listed = ", ".join(f"{character} (U+{ord(character):04X})" for character in missing[:8])
    return (
        f"the report's fonts have no glyph for {listed}{' and more' if len(missing) > 8 else ''}. Figures show a box "
        "there, and the PDF depends on this machine's fonts. Give a label in Latin, Greek or Cyrillic letters."
    )
