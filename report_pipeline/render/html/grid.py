"""A table as rows of finished text, with the width of each column."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from math import ceil

from markupsafe import Markup

from report_pipeline.narrative.blocks import Cell, Row, Span, Table, Text
from report_pipeline.render.fonts import text_width
from report_pipeline.render.text.cells import shared_place
from report_pipeline.render.text.wording import plain_text

MOST_ROWS, MOST_ROWS_IN_A_BAND = 60, 9
# In points, as in templates/print.css.
TEXT_WIDTH, TYPE_SIZE, PADDING, INDENT = 500.0, 8.5, 7.0, 9.0
WRAPPED_TEXT = 115.0
# Allowances: for the bold face, and for text that is also set a little larger, as on page one.
BOLD, ROOMY_TEXT = 1.05, 1.12


@dataclass(frozen=True)
class GridCell:
    html: Markup
    style: str
    """Its classes in report.css: none for a number, "t" for text, and "in" where it is indented."""
    column: int = 0
    span: int = 1

    @property
    def tabs(self) -> str:
        """They keep it in step with the columns that it spans, when the table is pasted as plain text."""
        return "\t" * (self.span - 1)


@dataclass(frozen=True)
class Grid:
    head: list[list[GridCell]]
    body: list[tuple[str, list[GridCell]]]
    """Each row with its classes."""
    percents: list[float]
    lines: list[int]
    """How many lines of type the headings and each row take on paper."""
    fits: bool
    """Whether every figure has room on one line, so that WeasyPrint need not look for breaks."""


def grid(table: Table, html: Callable[..., Markup], size: float = TYPE_SIZE) -> Grid:
    rows, count = table.rows if table.uncut else table.rows[:MOST_ROWS], len(table.columns)
    columns = [[row.cells[index] for row in rows if index < len(row.cells)] for index in range(count)]
    places = [shared_place([cell for cell in column if isinstance(cell, Cell)]) for column in columns]
    styles = ["" if any(map(_is_number, column)) else "t" for column in columns]
    body = [list(_cells(row, places, styles, html)) for row in rows]
    headings = [GridCell(html(text), styles[index], index) for index, text in enumerate(table.columns)]
    spanners = [GridCell(html(text), "over" if text else "", span=span) for text, span in table.spanners]
    widths = _widths(headings, body, size)

    def lines(cell: GridCell) -> int:
        room = sum(widths[cell.column : cell.column + cell.span]) - _padding(cell) + 0.5
        return lines_of(plain_text(cell.html), max(room / size, 1))

    return Grid(
        head=[spanners, headings] if spanners else [headings],
        body=list(zip(_row_classes(rows), body, strict=True)),
        percents=[round(100 * width / TEXT_WIDTH, 1) for width in widths],
        lines=[max(map(lines, row)) for row in (headings, *body)],
        fits=all(lines(cell) <= 1 for row in body for cell in row if not cell.style),
    )


def lines_of(text: str, ems: float) -> int:
    """How many lines the text takes in a column this wide."""
    lines, used, space = 0, ems, text_width(" ", 1)
    for width in (text_width(word, 1) for word in text.split(" ") if word):
        if used + space + width <= ems:
            used += space + width
        else:
            lines, used = lines + ceil(width / ems), width % ems
    return lines


def _row_classes(rows: Sequence[Row]) -> Iterator[str]:
    """Indented rows share their heading's shade, unless they are so many that the eye needs stripes."""
    starts = [index for index, row in enumerate(rows) if index == 0 or not row.indented]
    shaded = True
    for start, end in pairwise([*starts, len(rows)]):
        size = end - start
        for index in range(size):
            if index == 0 or size > MOST_ROWS_IN_A_BAND:
                shaded = not shaded
            shade = "z" if shaded else ""
            yield f"{shade} group" if index == 0 and size > 1 else shade


def _is_number(text: Text) -> bool:
    """A cell inside a list stands with the numbers, but keeps its own decimals."""
    return isinstance(text, Cell) or (isinstance(text, list | tuple) and len(text) == 1 and _is_number(text[0]))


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
            continue
        for index in indexes:
            cell, style = cells[index], styles[index]
            if row.indented and index == 0:
                style += " in"
            if isinstance(cell, Span) and not (cell.link or cell.file):
                style, cell = f"{style} {cell.style}", cell.text
            yield GridCell(html(cell, places[index]), style, index)


def _padding(cell: GridCell) -> float:
    indented = cell.style.startswith("t") and (cell.column > 0 or cell.style.endswith(" in"))
    return PADDING + INDENT if indented else PADDING


def _widths(headings: Sequence[GridCell], body: list[list[GridCell]], size: float) -> list[float]:
    """Room goes first to whole words, then to figures on one line, then to text, and then to all alike.

    WeasyPrint could size the columns itself, but would measure every cell twice more.
    """
    by_column = []
    for heading in headings:
        cells = [cell for row in body for cell in row if cell.column == heading.column and cell.span == 1]
        by_column.append(_widths_to_try(heading, cells, size))
    # The table's width lies between two of the steps, and every column goes the same part of the way.
    steps = zip(*by_column, strict=True)
    narrower, wider = next((one, other) for one, other in pairwise(steps) if sum(other) >= TEXT_WIDTH)
    part = (TEXT_WIDTH - sum(narrower)) / (sum(wider) - sum(narrower))
    return [low + part * (high - low) for low, high in zip(narrower, wider, strict=True)]


def _widths_to_try(heading: GridCell, cells: list[GridCell], size: float) -> list[float]:
    """A column's width at each step, from no room to more than the page."""
    whole_words, title = _measured(heading, size * BOLD)
    sizes = [_measured(cell, size * (ROOMY_TEXT if cell.style else 1.02)) for cell in cells]
    whole_words = max([whole_words, *(word for word, _ in sizes)])
    cells_unbroken = max([whole_words, min(title / 1.6, WRAPPED_TEXT), *(line for _, line in sizes)])
    numbers_unbroken = max(whole_words, min(cells_unbroken, WRAPPED_TEXT)) if heading.style else cells_unbroken
    all_unbroken = max(cells_unbroken, title)
    return [0, whole_words, numbers_unbroken, cells_unbroken, all_unbroken, all_unbroken + TEXT_WIDTH]


def _measured(cell: GridCell, size: float) -> tuple[float, float]:
    """The width of its longest word, and of all its text on one line."""
    text = plain_text(cell.html)
    word = max(text_width(word, size) for word in text.split(" "))
    return min(word, WRAPPED_TEXT) + _padding(cell), text_width(text, size) + _padding(cell)
