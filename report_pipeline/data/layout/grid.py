"""Rows of text cells, from a sheet or a text file, to a table of the requested columns."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from report_pipeline.data.layout.bounds import (
    Header,
    LayoutError,
    Row,
    count_subheaders,
    filled,
    is_note,
    numeric_columns,
)
from report_pipeline.data.layout.headers import ChosenColumns, build_table, select_columns
from report_pipeline.data.layout.other_tables import headings_in, refuse_metadata, refuse_second_table, titles_in
from report_pipeline.data.limits import HEAD_ROWS
from report_pipeline.data.names import tidy
from report_pipeline.data.parse.cells import PADDING, to_mask
from report_pipeline.data.parse.numbers import decimal_marks, looks_numeric
from report_pipeline.data.table import Column, Dialect, Mask, Reading, Request, Table

BATCH_CELLS = 200_000
MOST_NOTES = 200
LONGEST_UNIT = 16


@dataclass(frozen=True)
class Layout:
    """What the first rows say about the table."""

    header: Row
    header_row: int
    first_row: int
    chosen: ChosenColumns
    units: Row
    head: Sequence[Row]

    @property
    def body(self) -> Sequence[Row]:
        """The first rows of data."""
        return self.head[self.first_row - 1 :]


def head_size(request: Request) -> int:
    return HEAD_ROWS + (request.options.header_row or 0)


def find_layout(head: Sequence[Row], found: Header, request: Request) -> Layout:
    if found.is_data:
        raise LayoutError(
            "the first rows look like data, with no header above them. Set `data: {header: false}` and give each "
            "column its place, as in `variables: {age: {position: 1}}`; or name the header's row in data.header_row.",
            {"header": False},
        )
    given, start = request.options.first_row, found.index + 2
    body = head[start - 1 :]
    if request.options.header:
        header = head[found.index]
    else:
        width = max(map(len, head[(given or 1) - 1 :]), default=1)
        header = [f"column {position + 1}" for position in range(width)]
    chosen = select_columns(header, request)
    subheaders = 0
    if request.options.header and not given:
        subheaders = count_subheaders(body)
        refuse_metadata(body, start, subheaders)
    first_row = given or start + subheaders
    units = body[0] if subheaders == 1 else ()
    return Layout(header, found.index + 1, first_row, chosen, units, head)


def batches_of(rows: Iterable[Row], width: int) -> Iterator[pa.RecordBatch]:
    """Rows of equal length as batches."""
    remaining = iter(rows)
    while block := list(islice(remaining, max(BATCH_CELLS // width, MOST_NOTES))):
        columns = [pa.array(cells, pa.string()) for cells in zip(*block, strict=True)]
        yield pa.record_batch(columns, names=[str(position) for position in range(width)])


def table_from_batches(batches: Iterable[pa.RecordBatch], layout: Layout, request: Request, reading: Reading) -> Table:
    """Keep the requested columns of batches that start at the first row, without blank rows or footnotes."""
    chunks: dict[int, list[pa.Array]] = {position: [] for position in layout.chosen.positions}
    numbers: list[NDArray[np.int64]] = [np.zeros(0, np.int64)]
    foot: list[pa.RecordBatch] = []
    numeric = numeric_columns(layout.body, sorted(set(layout.chosen.named.values())))
    missing = [*request.options.missing, *(word for one in request.variables.values() for word in one.missing)]
    headings: list[int] = []
    next_row = layout.first_row
    for batch in batches:
        rows = np.arange(next_row, next_row + len(batch))
        next_row += len(batch)
        firsts = pc.utf8_trim(batch.column(0), PADDING)
        blank = _rows_equal_to([""] * len(layout.header), batch, firsts)
        repeats = _repeats_of(layout.header, batch, firsts)
        if not request.options.last_row:
            headings += [rows[place] for place in titles_in(batch, repeats, blank, layout.head[: layout.header_row])]
        skipped = blank | repeats | _repeats_of(layout.units, batch, firsts)
        if skipped.any():
            batch, rows = batch.filter(~skipped), rows[~skipped]
        if len(batch):
            headings += headings_in(batch, rows, numeric, layout.header, layout.body, missing)
            numbers.append(rows)
            foot = [*foot[-1:], batch[-min(MOST_NOTES, len(batch)) :]]
            for position, column in chunks.items():
                column.append(batch.column(position))

    rows = np.concatenate(numbers)
    size = len(rows) if request.options.last_row else len(rows) - _count_notes(foot, rows, layout)
    refuse_second_table(headings, rows[:size], [chunks[position] for position in numeric])
    if layout.header_row != 1:
        reading += (("header", f"row {layout.header_row}" if layout.header_row else "none"),)
    if layout.first_row > layout.header_row + 1:
        reading += (("data start", f"row {layout.first_row}"),)
    if size < len(rows):
        # A count, since a row number here would tell one site how many rows the others have.
        reading += (("notes under the table", f"{len(rows) - size} skipped"),)

    def column_at(position: int) -> Column:
        return Column(pa.chunked_array(chunks[position], pa.string())[:size], unit=_unit(layout, position))

    dialect = Dialect(marks=decimal_marks(layout.body, layout.first_row))
    return replace(build_table(layout.chosen, column_at, reading, rows[:size]), dialect=dialect)


def _repeats_of(heading: Row, batch: pa.RecordBatch, firsts: pa.Array) -> Mask:
    """Files that were joined or paged repeat their header. One made of numbers could equal a subject."""
    if all(map(looks_numeric, filled(heading))):
        return np.zeros(len(batch), dtype=bool)
    return _rows_equal_to(heading, batch, firsts)


def _rows_equal_to(row: Row, batch: pa.RecordBatch, firsts: pa.Array) -> Mask:
    """`firsts` is the first column without padding, which rules out nearly every row."""
    equal = to_mask(pc.equal(firsts, row[0].strip(PADDING))).copy()
    for position, cell in enumerate(row[1 : batch.num_columns], 1):
        if not equal.any():
            break
        equal &= to_mask(pc.equal(pc.utf8_trim(batch.column(position), PADDING), cell.strip(PADDING)))
    return equal


def _count_notes(foot: list[pa.RecordBatch], rows: NDArray[np.int64], layout: Layout) -> int:
    if not foot:
        return 0
    last = pa.Table.from_batches(foot)
    requested = list(layout.chosen.named.values())
    notes = 0
    for count in range(1, min(len(last), len(rows) - 1) + 1):
        row = [column[-count].as_py() for column in last.columns]
        if not is_note(row, True, requested):
            break
        # Rows that are notes only by standing apart count once the blank row above them is reached.
        after_gap = rows[-count] - rows[-count - 1] > 1
        if after_gap or (notes == count - 1 and is_note(row, False, requested)):
            notes = count
    return notes


def _unit(layout: Layout, position: int) -> str:
    unit = tidy(layout.units[position]) if position < len(layout.units) else ""
    unit = unit[1:-1] if unit[:1] + unit[-1:] in ("()", "[]") else unit
    return unit if len(unit) <= LONGEST_UNIT and unit.strip("-=:") and unit != tidy(layout.header[position]) else ""
