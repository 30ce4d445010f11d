"""The Word file, made from the same HTML and stylesheet as the PDF."""

import io
import zipfile
from datetime import datetime
from itertools import pairwise

import docx
from bs4 import BeautifulSoup
from docx.document import Document
from docx.oxml.ns import qn
from docx.shared import Mm

from report_pipeline.house_style import HouseStyle
from report_pipeline.render.fonts import printable
from report_pipeline.render.html import page
from report_pipeline.render.html.css_values import read_css_values
from report_pipeline.render.text.wording import wording
from report_pipeline.render.word.blocks import blocks
from report_pipeline.render.word.styles import define_styles
from report_pipeline.render.word.text import WordContext
from report_pipeline.render.word.xml import Element, paragraph, w

PAPER_MM = {"A4": (210.0, 297.0), "Letter": (215.9, 279.4)}
TEXT_WIDTH_MM, MARGIN_MM, RUNNING_HEAD_MM = 177.0, 16.0, 8.0
LONGEST_PROPERTY = 255  # python-docx refuses more.
# Left-overs in python-docx's blank document; the thumbnail would show an empty page as the file's preview.
UNUSED_PARTS = ("/thumbnail", "/stylesWithEffects", "/customXml")


def write_word(content: page.Content, style: HouseStyle) -> bytes:
    html = BeautifulSoup(printable(page.page(content, style)), "lxml")
    title = html.title.get_text() if html.title else content.title
    language = str(html.html.get("lang", "en")) if html.html else "en"
    css = read_css_values(page.stylesheet(style, "print"))
    for unseen in html.find_all(hidden=True):
        unseen.extract()

    document = _blank_document()
    define_styles(document, css, language)
    _describe(document, html, title, language, content.document.created)
    _lay_out_pages(document, style, title)
    text_height = Mm(PAPER_MM[style.config.paper][1] - 3 * MARGIN_MM)
    context = WordContext(document, content.pictures, css, Mm(TEXT_WIDTH_MM).pt, text_height.pt)
    end = document.element.body.sectPr
    for block, following in pairwise([*blocks(html.body or html, context), end]):
        end.addprevious(block)
        # Word joins tables that touch, and cannot end on one.
        if block.tag == qn("w:tbl") and following.tag != qn("w:p"):
            end.addprevious(paragraph("TableText"))
    return _saved(document)


def _blank_document() -> Document:
    document = docx.Document()
    for relations in (document.part.package.rels, document.part.rels):
        for key in [key for key, relation in relations.items() if relation.reltype.endswith(UNUSED_PARTS)]:
            del relations[key]
    # Else Word opens it in "Compatibility Mode".
    for setting in document.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']"):
        setting.set(qn("w:val"), "15")
    return document


def _describe(document: Document, html: BeautifulSoup, title: str, language: str, created: str) -> None:
    author = html.find("meta", attrs={"name": "author"})
    properties = document.core_properties
    properties.title = title[:LONGEST_PROPERTY]
    properties.author = str(author.get("content", ""))[:LONGEST_PROPERTY] if author else ""
    properties.language = language[:LONGEST_PROPERTY]
    properties.comments = "Made by report-pipeline"
    properties.created = properties.modified = datetime.fromisoformat(created)


def _lay_out_pages(document: Document, style: HouseStyle, title: str) -> None:
    width, height = PAPER_MM[style.config.paper]
    section = document.sections[0]
    section.page_width, section.page_height = Mm(width), Mm(height)
    section.left_margin = section.right_margin = Mm((width - TEXT_WIDTH_MM) / 2)
    section.top_margin = section.bottom_margin = Mm(MARGIN_MM)
    section.header_distance = section.footer_distance = Mm(RUNNING_HEAD_MM)
    section.different_first_page_header_footer = True

    section.header.paragraphs[0].text = title
    rule = w("bottom", val="single", sz=24, space=1, color=style.config.accent.removeprefix("#"))
    section.first_page_header.paragraphs[0]._p.get_or_add_pPr().append(w("pBdr", rule))
    for footer in (section.footer, section.first_page_footer):
        line = footer.paragraphs[0]
        for piece in wording(style).plain("page.number", page="|PAGE|", pages="|NUMPAGES|").split("|"):
            line._p.append(_field(piece) if piece in ("PAGE", "NUMPAGES") else line.add_run(piece)._r)


def _field(instruction: str) -> Element:
    """Its value is filled in by the word processor, which alone knows the pages."""
    return w("fldSimple", w("r", w("t")), instr=instruction)


def _saved(document: Document) -> bytes:
    """Packed again, since python-docx stamps each entry with the time of day."""
    stamped, timeless = io.BytesIO(), io.BytesIO()
    document.save(stamped)
    with zipfile.ZipFile(stamped) as source, zipfile.ZipFile(timeless, "w") as target:
        for name in source.namelist():
            method = zipfile.ZIP_STORED if name.startswith("word/media/") else zipfile.ZIP_DEFLATED
            target.writestr(zipfile.ZipInfo(name), source.read(name), method)
    return timeless.getvalue()
