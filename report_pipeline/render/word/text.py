"""Inline HTML to Word's runs: text with its emphasis, line breaks and pictures."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count
from urllib.request import DataHandler, Request

from bs4 import NavigableString, PageElement, Tag
from docx.document import Document
from docx.image.exceptions import InvalidImageStreamError, UnexpectedEndOfFileError, UnrecognizedImageError
from docx.oxml.shape import CT_Inline
from docx.shared import Pt

from report_pipeline.render.fonts import printable
from report_pipeline.render.html.css_values import CssValues
from report_pipeline.render.word.xml import Element, shading, w

BLOCKS = {
    *("address", "article", "aside", "blockquote", "details", "div", "footer", "header", "main", "nav", "section"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "hr", "p", "pre", "summary"),
    *("caption", "dd", "dl", "dt", "figcaption", "figure", "li", "ol", "table", "tr", "ul"),
}
# HTML collapses only these; a no-break space stays.
WHITE_SPACE = re.compile(r"[ \t\r\n]+")
UNREADABLE_PICTURE = (ValueError, OSError, InvalidImageStreamError, UnexpectedEndOfFileError, UnrecognizedImageError)

Marks = tuple[str, ...]
"""The selectors that apply to a piece of text, outermost first, as in ("strong", ".v"); and "#anchor" in a link."""


@dataclass(frozen=True)
class WordContext:
    """What is being written on, and with what. Sizes are in points."""

    document: Document
    pictures: Mapping[str, bytes]
    css: CssValues
    width: float
    height: float
    numbers: Iterator[int] = field(default_factory=lambda: count(1))
    """For pictures and bookmarks."""


def classes(tag: Tag) -> list[str]:
    return tag.get_attribute_list("class")


def selectors(tag: Tag) -> Marks:
    return (tag.name, *(f".{name}" for name in classes(tag)))


def bookmark(anchor: str) -> str:
    """Word allows only letters, digits and underscores."""
    return re.sub(r"\W", "_", anchor)[:40]


def runs(nodes: Iterable[PageElement], context: WordContext, marks: Marks = ()) -> list[Element]:
    made: list[Element] = []
    # Spaces and the breaks around blocks wait for the next visible piece, so none trails.
    gap, line_begun = "", False
    for piece, piece_marks in _pieces(nodes, marks):
        if isinstance(piece, Tag) and piece.name == "br":
            made.append(w("r", w("br")))
            gap, line_begun = "", False
        elif piece in (" ", "\n"):
            gap = "\n" if gap == "\n" else str(piece)
        else:
            before = gap if line_begun else ""
            if isinstance(piece, str):
                run = _text(before + piece, piece_marks, context.css)
                links = [mark[1:] for mark in piece_marks if mark.startswith("#")]
                made.append(w("hyperlink", run, anchor=bookmark(links[-1])) if links else run)
            else:
                if before:
                    made.append(_text(before, (), context.css))
                made.append(_picture(piece, context))
            gap, line_begun = "", True
    return made


def _pieces(nodes: Iterable[PageElement], marks: Marks) -> Iterator[tuple[str | Tag, Marks]]:
    for node in nodes:
        if isinstance(node, Tag) and node.name in ("br", "img"):
            yield node, marks
        elif isinstance(node, Tag):
            edge = [("\n", marks)] if node.name in BLOCKS else [(" ", marks)] if node.name in ("td", "th") else []
            address = str(node.get("href", ""))
            link = [address] if address.startswith("#") else []
            yield from (*edge, *_pieces(node.children, (*marks, *selectors(node), *link)), *edge)
        elif type(node) is NavigableString:  # Its subclasses are comments, scripts and styles.
            text = printable(node) if node.find_parent("pre") else WHITE_SPACE.sub(" ", printable(node))
            parts = " " if text.startswith(" ") else "", text.strip(" "), " " if text.endswith(" ") else ""
            yield from ((part, marks) for part in parts if part)


def _text(text: str, marks: Marks, css: CssValues) -> Element:
    def marked(*names: str) -> bool:
        return any(name in marks for name in names)

    colour = next(filter(None, (css.colour(mark, "color") for mark in reversed(marks))), None)
    emphasis = w(
        "rPr",
        w("b") if marked("strong", "b", "th", "dt", ".v") else None,
        w("i") if marked("em", "i", "cite", "var") else None,
        w("strike") if marked("s", "del") else None,
        w("color", val=colour) if colour else None,
        w("u", val="single") if marked("u", "ins") else None,
        shading(css.background("code")) if marked("code") else None,
        w("vertAlign", val="subscript" if marked("sub") else "superscript") if marked("sub", "sup") else None,
    )
    run = w("r", emphasis if len(emphasis) else None)
    run.text = text
    return run


def _picture(tag: Tag, context: WordContext) -> Element:
    """As in the PDF, a picture from a file or a server is never fetched: its alt text stands in."""
    source, alt = str(tag.get("src", "")), printable(str(tag.get("alt", "")))
    try:
        embedded = source.startswith("data:")
        content = DataHandler().data_open(Request(source)).read() if embedded else context.pictures.get(source, b"")
        relation, image = context.document.part.get_or_add_image(io.BytesIO(content))
    except UNREADABLE_PICTURE:
        return _text(alt, (), context.css)

    def declared(name: str, otherwise: float) -> float:
        return next(filter(None, (context.css.points(one, name) for one in reversed(selectors(tag)))), otherwise)

    aspect = image.px_width / image.px_height
    width = min(
        declared("width", image.width.pt),
        declared("max-width", context.width),
        declared("max-height", context.height) * aspect,
        context.width,
    )
    drawing = CT_Inline.new_pic_inline(next(context.numbers), relation, image.filename, Pt(width), Pt(width / aspect))
    drawing.docPr.set("descr", alt)
    for side in ("distT", "distB", "distL", "distR"):  # LibreOffice otherwise pads, and three no longer fit a line.
        drawing.set(side, "0")
    return w("r", w("drawing", drawing))
