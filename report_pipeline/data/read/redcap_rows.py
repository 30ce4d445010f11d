"""REDCap puts a record's forms on separate rows. This brings the requested fields onto the same ones."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from report_pipeline.data.layout.headers import REDCAP_HEADERS
from report_pipeline.data.parse.cells import among, distinct
from report_pipeline.data.table import Mask, Request, Table

Codes = NDArray[np.intp]
# Each arm has its own copy of an event. Letters after the arm tell apart two events of like names.
ARM = re.compile(r"(?<=_arm_)\d+(?=[a-z]*\d*$)| \(Arm \d+.*\)$")
EVERY_ROW_HAS = {"redcap_data_access_group", "Data Access Group", *(n for ns in REDCAP_HEADERS.values() for n in ns)}


def with_records(table: Table, request: Request) -> Table:
    """Keep the rows of the outcome's form, and carry onto them what a record or an event has only once."""
    if not table.redcap or not len(table.rows):
        return table
    size = len(table.rows)
    record, event, instrument = (_codes(table.redcap.get(part), size) for part in ("record", "event", "instrument"))
    repeats = _filled(table.redcap["instance"]) if "instance" in table.redcap else np.zeros(size, dtype=bool)
    # Rows of one kind hold the same forms.
    kind = np.unique((event * (instrument.max() + 1) + instrument) * 2 + repeats, return_inverse=True)[1]
    fields: dict[str, Mask] = {}
    for name in (*request.columns, *request.optional):
        column = table.columns.get(name)
        if column is None or name in EVERY_ROW_HAS or column.cells is table.redcap["record"]:
            continue
        if (filled := _filled(column.cells)).any():
            fields[name] = filled
    if not fields:
        return table
    holds = {name: np.isin(kind, kind[filled]) for name, filled in fields.items()}
    # An outcome that is derived from several forms has the rows of the most frequent, or else of the latest.
    outcomes = [name for name in request.outcome if name in fields] or [next(iter(fields))]
    wanted = max(
        (holds[name] for name in outcomes),
        key=lambda rows: (repeats[rows].any(), len(np.unique(kind[rows])), rows.argmax()),
    )
    columns, carried = dict(table.columns), []
    for name, filled in fields.items():
        if (wanted & ~holds[name]).any() and not repeats[filled].any():
            key = record if len(np.unique(kind[filled])) == 1 else record * (event.max() + 1) + event
            source = _source_rows(key, filled)
            taken = columns[name].cells.take(np.where(holds[name] | (source < 0), np.arange(size), source))
            columns[name] = replace(columns[name], cells=taken)
            carried.append(name)
    # A record without the outcome's form keeps one row, and so is counted among the missing.
    firsts = np.unique(record, return_index=True)[1]
    kept = wanted.copy()
    kept[firsts[~np.isin(record[firsts], record[wanted])]] = True
    reading = table.reading
    if carried:
        reading += (("carried from other forms", ", ".join(carried)),)
    if not kept.all():
        reading += (("rows of other forms", "skipped"),)
    return replace(
        table,
        columns={name: replace(column, cells=column.cells.filter(kept)) for name, column in columns.items()},
        rows=table.rows[kept],
        margin=tuple(cells.filter(kept) for cells in table.margin),
        spare={name: cells.filter(kept) for name, cells in table.spare.items()},
        redcap={},
        subject=table.redcap["record"].filter(kept) if kept.sum() > len(firsts) else None,
        reading=reading,
    )


def _codes(cells: pa.ChunkedArray | None, size: int) -> Codes:
    if cells is None:
        return np.zeros(size, np.intp)
    words = distinct(cells)
    return np.unique([ARM.sub("", text) for text in words.texts.to_pylist()], return_inverse=True)[1][words.positions]


def _filled(cells: pa.ChunkedArray) -> Mask:
    words = distinct(cells)
    return ~among(words.texts, ("", "na", "nan"))[words.positions]


def _source_rows(key: Codes, filled: Mask) -> Codes:
    """For each row, the filled row that has its key, or -1."""
    places = np.unique(key, return_inverse=True)[1]
    source = np.full(places.max() + 1, -1)
    source[places[filled]] = np.flatnonzero(filled)
    return source[places]
