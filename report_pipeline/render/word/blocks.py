"""Block-level HTML to Word's paragraphs and tables. An element that is not known gives its text."""

from collections.abc import Iterator
from itertools import groupby

from bs4 import PageElement, Tag
from docx.shared import Emu

from report_pipeline.render.word.table import table
from report_pipeline.render.word.text import BLOCKS, WordContext, bookmark, classes, runs, selectors
from report_pipeline.render.word.xml import Element, paragraph, twips, w

STYLE_BY_SELECTOR = {
    "h1": "Title",
    "h2": "Heading1",
    "h3": "Heading2",
    "h4": "Heading3",
    "h5": "Heading3",
    "h6": "Heading3",
    "caption": "Caption",
    "figcaption": "FigureCaption",
    "figure": "Figure",
    "blockquote": "Quote",
    ".test": "Test",
    ".masthead": "Masthead",
    ".question": "Subtitle",
    ".source": "Note",
    ".headline": "Headline",
    ".answer": "Answer",
    ".lead": "Lead",
    ".note": "Note",
    ".equation": "Equation",
    ".sound": "Sound",
    ".caution": "Caution",
    ".perfect": "Perfect",
}
KEPT_TOGETHER = {"figure", ".banner", ".check"}
DEEPEST_LIST = 3


def blocks(tag: Tag, context: WordContext, inherited: str = "Normal") -> list[Element]:
    marks = selectors(tag)
    style = next((STYLE_BY_SELECTOR[mark] for mark in reversed(marks) if mark in STYLE_BY_SELECTOR), inherited)
    if tag.name == "table":
        return list(_captioned_table(tag, context))
    if tag.name in ("ul", "ol"):
        return list(_list(tag, context))
    made = list(_children(tag, context, style))
    if tag.get("id") and made and hasattr(made[0], "pPr"):
        number = next(context.numbers)
        made[0].insert(1, w("bookmarkStart", id=number, name=bookmark(str(tag["id"]))))
        made[0].append(w("bookmarkEnd", id=number))
    if KEPT_TOGETHER.intersection(marks):
        for properties in _properties(made[:-1]):
            properties.keepNext_val = True
    previous = tag.find_previous_sibling() if tag.name == "section" else None
    if previous and "summary" in classes(previous):
        for properties in _properties(made[:1]):
            properties.pageBreakBefore_val = True
    return made


def _children(tag: Tag, context: WordContext, style: str) -> Iterator[Element]:
    for apart, group in groupby(tag.children, _stands_apart):
        if not apart:
            if content := runs(group, context, ("dt",) if tag.name == "dt" else ()):
                yield paragraph(style, *content)
            continue
        for child in group:
            assert isinstance(child, Tag)
            yield from [_logo(child, context)] if child.name == "img" else blocks(child, context, style)


def _logo(tag: Tag, context: WordContext) -> Element:
    """In a frame at the right margin, so that it takes no room from page one."""
    made = paragraph("Logo", *runs([tag], context))
    for width in made.xpath(".//wp:extent/@cx"):
        place = {"hAnchor": "margin", "xAlign": "right", "vAnchor": "text", "y": 1}
        made.pPr.append(w("framePr", w=Emu(int(width)).twips, hSpace=twips(9), wrap="around", **place))
    return made


def _stands_apart(node: PageElement) -> bool:
    if not isinstance(node, Tag):
        return False
    return node.name in BLOCKS or (node.name == "img" and "logo" in classes(node))


def _properties(elements: list[Element]) -> list[Element]:
    return [element.pPr for element in elements if hasattr(element, "pPr")]


def _captioned_table(tag: Tag, context: WordContext) -> Iterator[Element]:
    if caption := tag.find("caption", recursive=False):
        yield from blocks(caption, context)
    if (made := table(tag, context)) is not None:
        yield made


def _list(tag: Tag, context: WordContext) -> Iterator[Element]:
    depth = min(len(tag.find_parents(("ul", "ol"))) + 1, DEEPEST_LIST)
    style = ("ListNumber" if tag.name == "ol" else "ListBullet") + (str(depth) if depth > 1 else "")
    numbering = context.document.part.numbering_part.element
    shared = numbering.num_having_numId(context.document.styles.element.get_by_id(style).pPr.numPr.numId.val)
    # Without numbering of its own, a list would count on from the one before.
    own = numbering.add_num(shared.abstractNumId.val)
    own.add_lvlOverride(0).add_startOverride(1)
    for item in tag.find_all(recursive=False):
        made = blocks(item, context)
        for properties in _properties(made[:1]) if item.name == "li" else ():
            properties.style = style
            properties._remove_numPr()
            properties._insert_numPr(w("numPr", w("ilvl", val=0), w("numId", val=own.numId)))
        yield from made
