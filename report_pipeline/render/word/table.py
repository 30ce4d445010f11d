"""An HTML table to a native Word table. Rows are built whole, as python-docx's cell look-ups are quadratic."""

import re
from dataclasses import dataclass

from bs4 import Tag

from report_pipeline.render.word.styles import TABLE_STYLE
from report_pipeline.render.word.text import WordContext, classes, runs, selectors
from report_pipeline.render.word.xml import Element, paragraph, shading, twips, w

PERCENT_WIDTH = re.compile(r"(?<![\w-])width:\s*(\d+(?:\.\d+)?)%")
STYLE_BY_CLASS = {".over": "TableSpanner", ".in": "TableLevel", ".t": "TableText"}
NARROWEST_PERCENT = 5.0
MOST_COLUMNS = 63  # Word's limit.


@dataclass(frozen=True)
class PlacedCell:
    tag: Tag | None
    """None where a row is short, or a cell from above reaches down."""
    column: int
    span: int = 1
    merge: str | None = None


def table(tag: Tag, context: WordContext) -> Element | None:
    rows = [row for row in tag.find_all("tr") if row.find_parent("table") is tag]
    grid = _grid(rows)
    if not any(grid):
        return None
    widths = [twips(share * context.width) for share in _shares(tag.find_all("col"), grid)]
    whole = any("whole" in classes(parent) for parent in tag.parents) or "card" in classes(tag)
    heads = [_is_head(row) for row in rows]
    properties = w(
        "tblPr",
        w("tblStyle", val=TABLE_STYLE),
        w("tblW", w=sum(widths), type="dxa"),
        w("tblLayout", type="fixed"),
        w("tblLook", val="0420" if heads[0] else "0400", firstRow=int(heads[0]), noHBand=0, noVBand=1),
    )
    made = w("tbl", properties, w("tblGrid", *(w("gridCol", w=width) for width in widths)))
    for row, cells, head in zip(rows, grid, heads, strict=True):
        if row is rows[-1]:
            keep = tag.find_next_sibling("p", class_="note") is not None
        else:
            keep = head or whole or "group" in classes(row)
        row_properties = w("trPr", w("cantSplit"), w("tblHeader") if head else None)
        fill = context.css.background("thead" if head else ".z") if head or "z" in classes(row) else None
        made.append(w("tr", row_properties, *(_cell(cell, widths, head, keep, fill, context) for cell in cells)))
    return made


def _is_head(row: Tag) -> bool:
    return row.find("td", recursive=False) is row.find(scope="row") is None or (
        row.parent is not None and row.parent.name == "thead"
    )


def _grid(rows: list[Tag]) -> list[list[PlacedCell]]:
    """Every row filled out to the same number of columns."""
    placed: list[dict[int, PlacedCell]] = [{} for _ in rows]
    for index, (row, cells) in enumerate(zip(rows, placed, strict=True)):
        column = 0
        for tag in row.find_all(("td", "th"), recursive=False):
            while column in cells:
                column += cells[column].span
            span, depth = _span(tag, "colspan"), _span(tag, "rowspan")
            cells[column] = PlacedCell(tag, column, span, "restart" if depth > 1 else None)
            for below in placed[index + 1 : index + depth]:
                below[column] = PlacedCell(None, column, span, "continue")
    columns = max((cell.column + cell.span for cells in placed for cell in cells.values()), default=0)
    grid: list[list[PlacedCell]] = [[] for _ in rows]
    for cells, filled in zip(placed, grid, strict=True):
        column = 0
        while column < columns:
            filled.append(cells.get(column, PlacedCell(None, column)))
            column += filled[-1].span
    return grid


def _span(tag: Tag, attribute: str) -> int:
    value = str(tag.get(attribute, ""))
    return min(max(int(value), 1), MOST_COLUMNS) if value.isdecimal() else 1


def _shares(columns: list[Tag], grid: list[list[PlacedCell]]) -> list[float]:
    """The percentages of the columns or else the first row; the columns without one share what is left."""
    stated: list[float | None] = []
    all_declared = len(columns) == sum(cell.span for cell in grid[0])
    cells = [PlacedCell(tag, 0) for tag in columns] if all_declared else grid[0]
    for cell in cells:
        match = PERCENT_WIDTH.search(str(cell.tag.get("style", ""))) if cell.tag else None
        stated += [float(match[1]) / cell.span if match else None] * cell.span
    spare = (100 - sum(filter(None, stated))) / max(stated.count(None), 1)
    percents = [percent or max(spare, NARROWEST_PERCENT) for percent in stated]
    return [percent / sum(percents) for percent in percents]


def _cell(
    cell: PlacedCell, widths: list[int], head: bool, keep_with_next: bool, fill: str | None, context: WordContext
) -> Element:
    properties = w(
        "tcPr",
        w("tcW", w=sum(widths[cell.column : cell.column + cell.span]), type="dxa"),
        w("gridSpan", val=cell.span) if cell.span > 1 else None,
        w("vMerge", val=cell.merge) if cell.merge else None,
        shading(fill),
        w("vAlign", val="bottom") if head else None,
    )
    marks = selectors(cell.tag) if cell.tag else ()
    content = runs(cell.tag.children, context, marks) if cell.tag else []
    style = next((name for mark, name in STYLE_BY_CLASS.items() if mark in marks), "TableNumber")
    return w("tc", properties, paragraph(style, *content, keep_with_next=keep_with_next))
