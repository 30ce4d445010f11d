"""Delimited text: CSV, TSV and columns aligned with spaces."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, pairwise

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from report_pipeline.data.layout.bounds import Row, filled, is_note
from report_pipeline.data.layout.grid import Layout, batches_of, find_layout, table_from_batches
from report_pipeline.data.layout.other_tables import second_table
from report_pipeline.data.parse.numbers import looks_numeric
from report_pipeline.data.read.encoding import decode
from report_pipeline.data.read.separators import (
    HEAD_BYTES,
    Syntax,
    choose_syntax,
    offset_after,
    single_spaced,
    split_rows,
)
from report_pipeline.data.table import Dialect, Request, Table
from report_pipeline.errors import DataError
from report_pipeline.memory import require_memory

QUOTE_REMEDY = "Close the quotation mark, or set `data: {quotes: false}` to read such marks as ordinary characters."
# A cell's text, its offset and its number.
BYTES_A_CELL = 20
# Each column of each batch costs a few calls, so a wide file takes larger batches.
BLOCK_BYTES, BLOCK_BYTES_A_COLUMN = 1 << 20, 40_000


def read_text(raw: bytes, request: Request) -> Table:
    text, encoding = decode(raw, request.options.encoding)
    # DOS programs end a file with Ctrl-Z.
    text = text.removesuffix(b"\x1a")
    try:
        syntax, head, header = choose_syntax(text, request)
        layout = find_layout(head, header, request)
        if len(text) > HEAD_BYTES:
            lines = text.count(b"\n", 0, HEAD_BYTES) * len(text) // HEAD_BYTES
            require_memory(lines * (len(layout.chosen.positions) + 1) * BYTES_A_CELL, "reading it")
        reading = (("encoding", encoding), ("separator", syntax.name))
        batches = _batches(text, syntax, layout, request)
        if syntax.quotes and b'"' in text:
            batches = _check_quotes(batches, syntax, layout)
        table = table_from_batches(batches, layout, request, reading)
        return replace(table, dialect=Dialect(syntax.separator, table.dialect.marks, _quotes_na(text, syntax)))
    except csv.Error:
        raise DataError(f"a cell runs on for over {csv.field_size_limit():,} characters. {QUOTE_REMEDY}") from None


def _quotes_na(text: bytes, syntax: Syntax) -> bool | None:
    """Where text is in quotes and numbers are not, quotes tell the text NA from the marker."""
    mark = re.escape(syntax.separator.encode())
    if not text.startswith(b'"') or not re.search(rb'"%b\d|\d%b"' % (mark, mark), text[:HEAD_BYTES]):
        return None
    return b'"NA"' in text


def _batches(text: bytes, syntax: Syntax, layout: Layout, request: Request) -> Iterator[pa.RecordBatch]:
    """Arrow is many times faster, but takes only rows of one length, so Python goes on from where it stops."""
    done = layout.first_row - 1
    if (syntax.is_plain or syntax.separator == " ") and not request.options.last_row:
        regular = _regular_batches(single_spaced(text) if syntax.separator == " " else text, syntax, layout)
        with suppress(pa.ArrowInvalid):
            # One batch is held back, since a blank row at its end bears on the rows after it.
            for batch, _ in pairwise(chain(regular, [None])):
                assert batch is not None
                yield batch.select(range(len(layout.header)))
                done += len(batch)
            return
    rows = enumerate(islice(split_rows(text, syntax), done, request.options.last_row), done + 1)
    yield from batches_of(_even_rows(rows, layout, request), len(layout.header))


def _usual_length(layout: Layout) -> int:
    lengths = Counter(len(row) for row in layout.body if row)
    return max(lengths, key=lengths.__getitem__, default=0)


def _regular_batches(text: bytes, syntax: Syntax, layout: Layout) -> Iterator[pa.RecordBatch]:
    width = _usual_length(layout)
    if width < len(layout.header):
        raise pa.ArrowInvalid("short rows")
    names = [str(position) for position in range(width)]
    for batch in pyarrow.csv.open_csv(
        pa.py_buffer(text).slice(offset_after(layout.first_row - 1, text, syntax)),
        pyarrow.csv.ReadOptions(
            column_names=names, use_threads=False, block_size=max(BLOCK_BYTES, width * BLOCK_BYTES_A_COLUMN)
        ),
        pyarrow.csv.ParseOptions(
            delimiter=syntax.separator,
            quote_char='"' if syntax.quotes else False,
            newlines_in_values=True,
            ignore_empty_lines=False,
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    ):
        if any(pc.any(pc.not_equal(surplus, "")).as_py() for surplus in batch.columns[len(layout.header) :]):
            raise pa.ArrowInvalid("long rows")
        yield batch


def _even_rows(rows: Iterable[tuple[int, Row]], layout: Layout, request: Request) -> Iterator[Row]:
    """Rows of the header's length. One of another length is refused, as its cells may have shifted."""
    width = len(layout.header)
    named = max((position + 1 for position, name in enumerate(layout.header) if name.strip()), default=width)
    requested = list(layout.chosen.named.values())
    longest = max(width, _usual_length(layout))
    # Where the last column can be empty, a spare empty cell may be that column, pushed along by an unquoted comma.
    always_ends_filled = all(filled(row[named - 1 :]) for row in layout.body if filled(row[1:]))
    odd: DataError | None = None
    after_gap, last_data = False, layout.first_row
    for number, row in rows:
        if len(row) == width and not odd and not after_gap:
            last_data = number
            yield row
            continue
        cells = filled(row)
        if not cells or (len(row) < named and re.match(r"#\D|[-=+|]{3,}$", cells[0])):
            after_gap = True
            yield [""] * width
            continue
        if len(row) > longest:
            fits = always_ends_filled and not filled(row[named:])
        else:
            fits = not filled(row[width:]) and (len(row) >= named or request.options.pad_short_rows)
        # Whether a remark is a footnote is known only when no data follows it.
        remark = is_note(row, after_gap, requested) or (not fits and len(row) != width and _is_prose(row))
        if not fits and not odd:
            starts_table = after_gap and not any(map(looks_numeric, cells))
            odd = second_table(number, last_data) if starts_table else _wrong_length(number, row, named)
        if odd and not remark:
            raise odd
        if not remark:
            after_gap, last_data = False, number
        yield [*row, *[""] * width][:width] if fits else ["* " + " ".join(cells), *[""] * (width - 1)]


def _is_prose(row: Row) -> bool:
    """A sentence that its own commas or spaces have cut into cells."""
    return (
        not looks_numeric(row[0])
        and bool(re.search(r"\w \w|:|^\W|^\D+$", row[0]))
        and 3 * sum(map(looks_numeric, row)) < len(row)
    )


def _wrong_length(number: int, row: Row, width: int) -> DataError:
    count = f"row {number} has {len(row)} cells, but the header has {width} columns"
    if any("\n" in cell for cell in row):
        return DataError(f"{count}, and a quote runs on into the next rows. {QUOTE_REMEDY}")
    if len(row) > width:
        return DataError(f"{count}. Put quotes around any value that holds the separator, or set data.separator.")
    return DataError(
        f"{count}. Complete the row; if only empty last cells were left off, set `data: {{pad_short_rows: true}}`; "
        f"if the table ends above it, set `data: {{last_row: {number - 1}}}`."
    )


def _check_quotes(batches: Iterable[pa.RecordBatch], syntax: Syntax, layout: Layout) -> Iterator[pa.RecordBatch]:
    """Refuse a cell that has swallowed whole rows between two stray quotes."""
    first_row = layout.first_row
    for batch in batches:
        for column in batch.columns:
            letters = bytes(column.buffers()[2] or b"")
            if b"\n" in letters or b"\r" in letters:
                for place, cell in enumerate(column.to_pylist()):
                    if _holds_rows(cell, syntax.separator, len(layout.header)):
                        raise DataError(f"row {first_row + place}: a quote runs on into the next rows. {QUOTE_REMEDY}")
        first_row += len(batch)
        yield batch


def _holds_rows(cell: str, separator: str, width: int) -> bool:
    lines = cell.strip().splitlines()
    if len(lines) < 2:
        return False
    pieces = [piece for line in lines for piece in line.split(separator)]
    return len(pieces) > (len(lines) - 1) * width and any(map(looks_numeric, pieces))
