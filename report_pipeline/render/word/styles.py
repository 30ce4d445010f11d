"""The Word file's named styles, through which an editor can restyle the whole report."""

from dataclasses import dataclass

from docx.document import Document
from docx.oxml.ns import qn

from report_pipeline.render.html.css_values import CssValues
from report_pipeline.render.word.xml import Element, shading, twips, w

# Every Word has it, LibreOffice has a twin of it, and it is about as wide as the PDF's font.
TYPEFACE = "Calibri"
# python-docx's list styles carry the bullets and numbers; its other 150 styles would only clutter the gallery.
KEPT_STYLES = ("DefaultParagraphFont", "TableNormal", "NoList", "ListBullet", "ListNumber")


@dataclass(frozen=True)
class Style:
    name: str
    selector: str
    """The stylesheet rule that gives its size and colours."""
    before: float = 4
    after: float = 0
    bold: bool = False
    keep_with_next: bool = False
    outline_level: int | None = None
    align: str | None = None
    based_on: str | None = "Normal"


PARAGRAPH_STYLES = {
    "Normal": Style("Normal", "body", based_on=None),
    "Title": Style("Title", "h1", 2, bold=True, keep_with_next=True),
    "Subtitle": Style("Subtitle", ".question", 1),
    "Heading1": Style("heading 1", "h2", 11, 2, bold=True, keep_with_next=True, outline_level=0),
    "Heading2": Style("heading 2", "h3", 10, bold=True, keep_with_next=True, outline_level=1),
    "Heading3": Style("heading 3", "h4", 8, bold=True, keep_with_next=True, outline_level=2),
    "Caption": Style("caption", "caption", 9, 2, bold=True, keep_with_next=True),
    "FigureCaption": Style("Figure Caption", "figcaption", 1, 3, based_on="Caption"),
    "Figure": Style("Figure", "figure", 6),
    "Logo": Style("Logo", ".logo", 0, align="right"),
    "Masthead": Style("Masthead", ".masthead", 0),
    "Headline": Style("Headline", ".headline", 2),
    "Answer": Style("Answer", ".answer"),
    "Note": Style("Note", ".note", 3),
    "Test": Style("Test", ".test", 2),
    "Equation": Style("Equation", ".equation"),
    "Quote": Style("Quote", "blockquote"),
    "Banner": Style("Banner", ".banner", 8, 3),
    "Sound": Style("Banner Sound", ".sound", 8, 3, based_on="Banner"),
    "Caution": Style("Banner Caution", ".caution", 8, 3, based_on="Banner"),
    "Perfect": Style("Banner Perfect", ".perfect", 8, 3, based_on="Banner"),
    "TableText": Style("Table Text", "table", 1.5, 1.5),
    "TableLevel": Style("Table Level", "table", 1.5, 1.5, based_on="TableText"),
    "TableNumber": Style("Table Number", "table", 1.5, 1.5, align="right", based_on="TableText"),
    "TableSpanner": Style("Table Spanner", "table", 1.5, 1.5, align="center", based_on="TableText"),
    "Lead": Style("Lead", ".lead", keep_with_next=True),
    "Header": Style("header", ".note", 0),
    "Footer": Style("footer", ".note", 0, align="right"),
}
TABLE_STYLE = "ReportTable"
CELL_PADDING = 3


def define_styles(document: Document, css: CssValues, language: str) -> None:
    styles = document.styles.element
    for old in styles.findall(qn("w:style")):
        if not old.styleId.startswith(KEPT_STYLES):
            styles.remove(old)
    typeface = w("rFonts", ascii=TYPEFACE, hAnsi=TYPEFACE, cs=TYPEFACE)
    defaults = w("docDefaults", w("rPrDefault", w("rPr", typeface, w("lang", val=language))))
    styles.replace(styles.find(qn("w:docDefaults")), defaults)
    styles.extend(_paragraph_style(key, style, css) for key, style in PARAGRAPH_STYLES.items())
    styles.append(_table_style(css))


def _paragraph_style(key: str, style: Style, css: CssValues) -> Element:
    size, colour = css.font_size(style.selector), css.colour(style.selector, "color")
    background = css.background(style.selector)
    layout = w(
        "pPr",
        w("keepNext", val=int(style.keep_with_next)),
        w("keepLines") if background or key == "Note" else None,
        w("widowControl"),
        _box(background, css.colour(style.selector, "border-color")) if background else None,
        shading(background),
        w("spacing", before=twips(style.before), after=twips(style.after)),
        w("ind", left=twips(9), right=twips(5)) if background or key in ("Quote", "TableLevel") else None,
        w("jc", val=style.align) if style.align else None,
        w("outlineLvl", val=style.outline_level) if style.outline_level is not None else None,
    )
    type_ = w(
        "rPr",
        w("b", val=int(style.bold)),
        w("color", val=colour) if colour else None,
        w("sz", val=round(2 * size)) if size else None,
    )
    return w(
        "style",
        w("name", val=style.name),
        w("basedOn", val=style.based_on) if style.based_on else None,
        w("next", val="Normal") if style.keep_with_next else None,
        w("qFormat"),
        layout,
        type_,
        type="paragraph",
        styleId=key,
        default=int(key == "Normal"),
    )


def _box(background: str, bar: str | None) -> Element:
    """Borders in the background's colour are Word's only padding."""
    top, bottom, right = (w(side, val="single", sz=4, space=4, color=background) for side in ("top", "bottom", "right"))
    return w("pBdr", top, w("left", val="single", sz=24, space=6, color=bar or background), bottom, right)


def _table_style(css: CssValues) -> Element:
    margins = w("tblCellMar", *(w(side, w=twips(CELL_PADDING), type="dxa") for side in ("left", "right")))
    return w(
        "style",
        w("name", val="Report Table"),
        w("basedOn", val="TableNormal"),
        w("tblPr", margins),
        w("tblStylePr", w("tcPr", shading(css.background("thead"))), type="firstRow"),
        type="table",
        styleId=TABLE_STYLE,
        customStyle=1,
    )
