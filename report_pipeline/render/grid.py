"""A table as rows of finished text, with the width of each column."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise

from markupsafe import Markup
from PIL import ImageFont

from report_pipeline.narrative.blocks import Cell, Row, Span, Table, Text
from report_pipeline.render import fonts
from report_pipeline.render.cells import shared_place

MOST_ROWS, MOST_LINES_UNSPLIT = 60, 20
# In points, as in templates/print.css.
TEXT_WIDTH, TYPE_SIZE, PADDING, INDENT = 500.0, 8.5, 7.0, 10.0
WRAPPED_TEXT = 100.0


@dataclass(frozen=True)
class GridCell:
    html: Markup
    style: str
    span: int = 1


@dataclass(frozen=True)
class Grid:
    head: list[list[GridCell]]
    body: list[tuple[bool, list[GridCell]]]
    """Each row, and whether it is shaded. Indented rows share the shade of the row above."""
    percents: list[float]
    whole: bool
    """Whether it is short enough to keep on one page."""


def grid(table: Table, html: Callable[..., Markup]) -> Grid:
    rows, count = table.rows[:MOST_ROWS], len(table.columns)
    figures = [[cell for row in rows for cell in row.cells[i : i + 1] if isinstance(cell, Cell)] for i in range(count)]
    places, styles = [shared_place(cells) for cells in figures], ["" if cells else "t" for cells in figures]
    body = [list(_cells(row, places, styles, html)) for row in rows]
    headings = [GridCell(html(text), style) for text, style in zip(table.columns, styles, strict=True)]
    spanners = [GridCell(html(text), "over" if text else "", span) for text, span in table.spanners]
    shaded = [not band % 2 for band in accumulate(not row.indented for row in rows)]
    widths = _widths(headings, body)
    lines = sum(1 + text_width(row[0].html.striptags()) // (widths[0] * row[0].span) for row in body)
    head = [spanners, headings] if spanners else [headings]
    percents = [round(100 * width / TEXT_WIDTH, 1) for width in widths]
    return Grid(head, list(zip(shaded, body, strict=True)), percents, lines <= MOST_LINES_UNSPLIT)


def text_width(text: str, size: float = TYPE_SIZE) -> float:
    return size * sum(map(_advance, text))


def _cells(row: Row, places: list[int | None], styles: list[str], html: Callable[..., Markup]) -> Iterator[GridCell]:
    """Blanks at the end become one cell, since cells are most of a PDF's cost."""
    cells: list[Text] = list(row.cells)
    while cells[-1] == "":
        cells.pop()
    for index, cell in enumerate(cells):
        style = styles[index] + " in" * (row.indented and not index)
        if isinstance(cell, Span) and not cell.link:
            style, cell = f"{style} {cell.style}", cell.text
        yield GridCell(html(cell, places[index], row.withheld), style, len(styles) if len(cells) == 1 else 1)
    if 1 < len(cells) < len(styles):
        yield GridCell(Markup(), "", len(styles) - len(cells))


def _widths(headings: Sequence[GridCell], body: list[list[GridCell]]) -> list[float]:
    """Room goes first to whole words, then to figures on one line, then to text, and then to all alike.

    WeasyPrint could size the columns itself, but would lay out every cell three times.
    """
    needs = []
    for index, heading in enumerate(headings):
        cells = [row[index] for row in body if index < len(row) and row[index].span == 1]
        title, *texts = (cell.html.striptags().replace("\u00a0", "_") for cell in (heading, *cells))
        word = min(max(text_width(word) for text in (title, *texts) for word in text.split(" ")), WRAPPED_TEXT)
        line = max(word, *map(text_width, texts), 0)
        wrapped = max(word, min(line, WRAPPED_TEXT)) if heading.style else line
        whole, padding = max(line, text_width(title)), PADDING + INDENT * bool(heading.style)
        needs.append([0, *(need + padding for need in (word, wrapped, line, whole, whole + TEXT_WIDTH))])
    less, more = next(pair for pair in pairwise(zip(*needs, strict=True)) if sum(pair[1]) >= TEXT_WIDTH)
    part = (TEXT_WIDTH - sum(less)) / (sum(more) - sum(less))
    return [low + part * (high - low) for low, high in zip(less, more, strict=True)]


@cache
def _advance(character: str) -> float:
    """In ems, and in the bold face, which is the wider."""
    return _font().getlength(character) / 1000


@cache
def _font() -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(fonts.BOLD, 1000, layout_engine=ImageFont.Layout.BASIC)
