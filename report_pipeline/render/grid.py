"""A table as rows of finished text, with the width of each column."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from html import unescape
from itertools import accumulate, groupby, pairwise
from math import ceil

from markupsafe import Markup

from report_pipeline.narrative.blocks import Cell, Row, Span, Table
from report_pipeline.render.cells import shared_place
from report_pipeline.render.fonts import text_width

MOST_ROWS = 60
# In points, as in templates/print.css.
TEXT_WIDTH, TYPE_SIZE, PADDING, INDENT = 500.0, 8.5, 7.0, 9.0
WRAPPED_TEXT, BOLD = 105.0, 1.05
TAG = re.compile("<[^>]*>")


@dataclass(frozen=True)
class GridCell:
    html: Markup
    style: str
    column: int = 0
    span: int = 1


@dataclass(frozen=True)
class Grid:
    head: list[list[GridCell]]
    body: list[tuple[bool, list[GridCell]]]
    """Each row, and whether it is shaded. Indented rows share the shade of the row above."""
    percents: list[float]
    lines: list[int]
    """How many lines of type the headings and each row take on paper."""


def grid(table: Table, html: Callable[..., Markup], size: float = TYPE_SIZE) -> Grid:
    rows, count = table.rows[:MOST_ROWS], len(table.columns)
    figures = [[cell for row in rows for cell in row.cells[i : i + 1] if isinstance(cell, Cell)] for i in range(count)]
    places, styles = [shared_place(cells) for cells in figures], ["" if cells else "t" for cells in figures]
    body = [list(_cells(row, places, styles, html)) for row in rows]
    headings = [GridCell(html(text), styles[index], index) for index, text in enumerate(table.columns)]
    spanners = [GridCell(html(text), "over" if text else "", span=span) for text, span in table.spanners]
    shaded = [not band % 2 for band in accumulate(not row.indented for row in rows)]
    widths = _widths(headings, body, size)

    def lines(cell: GridCell) -> int:
        room = sum(widths[cell.column : cell.column + cell.span]) - _padding(cell) + 0.5
        return lines_of(plain(cell.html), max(room / size, 1))

    return Grid(
        head=[spanners, headings] if spanners else [headings],
        body=list(zip(shaded, body, strict=True)),
        percents=[round(100 * width / TEXT_WIDTH, 1) for width in widths],
        lines=[max(map(lines, row)) for row in (headings, *body)],
    )


def plain(html: Markup) -> str:
    """Unlike `striptags`, it keeps no-break spaces."""
    return unescape(TAG.sub("", str(html)))


def lines_of(text: str, ems: float) -> int:
    """How many lines the text takes in a column this wide."""
    lines, used, space = 0, ems, text_width(" ", 1)
    for width in (text_width(word, 1) for word in text.split(" ") if word):
        if used + space + width <= ems:
            used += space + width
        else:
            lines, used = lines + ceil(width / ems), width % ems
    return lines


def _cells(row: Row, places: list[int | None], styles: list[str], html: Callable[..., Markup]) -> Iterator[GridCell]:
    """Blanks side by side become one cell, since cells are most of a PDF's cost."""
    cells = [*row.cells, *[""] * (len(styles) - len(row.cells))]
    if not any(cells[1:]):
        yield GridCell(html(cells[0]), "t in" if row.indented else "t", span=len(cells))
        return
    for blank, run in groupby(range(len(cells)), lambda index: not cells[index]):
        indexes = list(run)
        if blank:
            yield GridCell(Markup(), "", indexes[0], len(indexes))
        for index in () if blank else indexes:
            cell, style = cells[index], styles[index] + " in" * (row.indented and not index)
            if isinstance(cell, Span) and not cell.link:
                style, cell = f"{style} {cell.style}", cell.text
            yield GridCell(html(cell, places[index], row.withheld), style, index)


def _padding(cell: GridCell) -> float:
    return PADDING + INDENT * (cell.style.startswith("t") and (cell.column > 0 or cell.style.endswith(" in")))


def _widths(headings: Sequence[GridCell], body: list[list[GridCell]], size: float) -> list[float]:
    """Room goes first to whole words, then to figures on one line, then to text, and then to all alike.

    WeasyPrint could size the columns itself, but would measure every cell twice more.
    """

    def measured(cell: GridCell, size: float) -> tuple[float, float]:
        text = plain(cell.html)
        word = max(text_width(word, size) for word in text.split(" "))
        return min(word, WRAPPED_TEXT) + _padding(cell), text_width(text, size) + _padding(cell)

    needs = []
    for heading in headings:
        cells = [cell for row in body for cell in row if cell.column == heading.column and cell.span == 1]
        (word, title), sizes = measured(heading, size * BOLD), [measured(cell, size * 1.02) for cell in cells]
        word = max([word, *(one for one, _ in sizes)])
        line = max([word, min(title / 1.6, WRAPPED_TEXT), *(one for _, one in sizes)])
        wrapped = max(word, min(line, WRAPPED_TEXT)) if heading.style else line
        needs.append([0, word, wrapped, line, max(line, title), max(line, title) + TEXT_WIDTH])
    less, more = next(pair for pair in pairwise(zip(*needs, strict=True)) if sum(pair[1]) >= TEXT_WIDTH)
    part = (TEXT_WIDTH - sum(less)) / (sum(more) - sum(less))
    return [low + part * (high - low) for low, high in zip(less, more, strict=True)]
