"""Rows under the header that belong to something else: a second table, or facts about each column."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from report_pipeline.data.layout.bounds import SAMPLE_ROWS, LayoutError, Row, filled, is_heading
from report_pipeline.data.parse.cells import NUMBER_MARKERS, among, has_letters, to_mask
from report_pipeline.data.parse.numbers import is_measurement
from report_pipeline.data.table import Mask

MOST_METADATA_ROWS = 15
# Of the different words in a column of numbers, only the first few are tried as names.
MOST_WORDS = 20
MOST_TITLES = 4


def second_table(row: int, last_row: int) -> LayoutError:
    return LayoutError(
        f"row {row} looks like the start of a second table. Set `data: {{last_row: {last_row}}}` to read the first "
        "alone, or data.header_row to read another.",
        {"last_row": int(last_row)},
    )


def refuse_metadata(body: Sequence[Row], first_row: int, skipped: int) -> None:
    """Rows such as Unit, Type and Count carry a name in the first column, where the data has numbers or dates."""
    firsts = [row[0].strip() if row else "" for row in body[: MOST_METADATA_ROWS + SAMPLE_ROWS]]
    count = next((at for at, cell in enumerate(firsts) if not re.fullmatch(r"\D{2,}", cell)), len(firsts))
    below = filled(firsts[count:])
    is_dated = len(below) > 2 and all(re.match(r"\d", cell) for cell in below[:-1])
    if skipped < count <= MOST_METADATA_ROWS and count > 1 and is_dated and len(set(firsts[:count])) == count:
        first, after = first_row + skipped, first_row + count
        raise LayoutError(
            f"rows {first_row} to {after - 1} seem to describe the columns. Set `data: {{first_row: {after}}}`; "
            f"or, if row {first} is a subject, `data: {{first_row: {first}}}`.",
            {"first_row": after},
        )


def headings_in(
    batch: pa.RecordBatch,
    rows: NDArray[np.int64],
    numeric: Sequence[int],
    header: Row,
    body: Sequence[Row],
    missing: Sequence[str],
) -> Iterator[int]:
    """The rows that hold names, found by a word in a column of numbers."""
    names = set(filled(header))
    for column in filter(has_letters, map(batch.column, numeric)):
        # Letters sort after digits and signs, and this is far quicker than a pattern.
        places = np.flatnonzero(to_mask(pc.greater_equal(column, "A")))
        if len(places):
            words = column.take(places)
            others = pc.unique(words)
            for word in others.filter(~among(others, (*NUMBER_MARKERS, *missing)))[:MOST_WORDS]:
                place = int(places[pc.index(words, word).as_py()])
                row = [each[place].as_py() for each in batch.columns]
                sample = [other for other in body if filled(other) != filled(row)][:SAMPLE_ROWS]
                cells = filled(row)
                # One word alone is a title only after a blank row.
                is_apart = len(set(cells)) > 1 or (len(cells) == 1 and place > 0 and rows[place] - rows[place - 1] > 1)
                if len(names.intersection(cells)) > 1 or (is_apart and is_heading(row, sample)):
                    yield rows[place]


def titles_in(batch: pa.RecordBatch, repeats: Mask, blank: Mask, preamble: Sequence[Row]) -> Iterator[int]:
    """The places of new titles, such as Week 12, above repeats of the header. Pages repeat theirs or number them."""
    if not repeats.any():
        return
    known = {cell for row in preamble for cell in filled(row)}
    written = np.flatnonzero(~blank)
    for place in written[:-1][repeats[written[1:]]].tolist():
        cells = filled([column[place].as_py() for column in batch.columns])
        if len(cells) == 1 and cells[0] not in known and not re.search(r"(?i)\bpage\b|^\W", cells[0]):
            yield place


def refuse_second_table(headings: list[int], rows: NDArray[np.int64], numeric: list[list[pa.Array]]) -> None:
    """`rows` are the table's own, without its footnotes, and `numeric` has the cells of its columns of numbers."""
    places = [place for place in np.searchsorted(rows, sorted(headings)).tolist() if 0 < place < len(rows) - 1]
    if not places:
        return
    start = places[0]
    columns = [pa.chunked_array(chunks) for chunks in numeric]
    # Its titles stand between the header and the blank row above it.
    for place in range(start, max(start - MOST_TITLES, 0), -1):
        if place < places[0] and any(is_measurement(column[place].as_py()) for column in columns):
            break
        if rows[place] - rows[place - 1] > 1:
            start = place
    raise second_table(rows[start], rows[start - 1])
