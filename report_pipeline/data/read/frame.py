"""Typed columns, from pandas or Arrow, in the few types that the later steps know."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from report_pipeline.data.layout.headers import locate, margin_of
from report_pipeline.data.parse.cells import cell_text, is_text
from report_pipeline.data.table import Column, Reading, Request, Table
from report_pipeline.errors import DataError


def read_frame(frame: pd.DataFrame, request: Request) -> Table:
    if not isinstance(frame, pd.DataFrame):
        raise DataError(f"expected a pandas DataFrame, but got {type(frame).__name__}. Convert it first.")
    headers = [str(name) for name in frame.columns]
    return typed_table(headers, lambda place: from_python(frame.iloc[:, place]), request)


def typed_table(
    headers: Sequence[str], column_at: Callable[[int], Column], request: Request, reading: Reading = ()
) -> Table:
    """A table from a source that has a header of its own and no titles or notes; rows count from 1."""
    positions = locate(headers, request)
    columns = {name: column_at(position) for name, position in positions.items()}
    margin = (column_at(position).cells for position in margin_of(len(headers), positions))
    size = max((len(column.cells) for column in columns.values()), default=0)
    return Table(columns, np.arange(1, size + 1), tuple(filter(is_text, margin)), reading)


def from_python(values: Any) -> Column:
    try:
        cells = pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError):
        cells = pa.array(["" if pd.isna(value) is True else cell_text(value) for value in values], pa.string())
    return from_arrow(cells)


def from_arrow(cells: pa.Array | pa.ChunkedArray) -> Column:
    cells = cells if isinstance(cells, pa.ChunkedArray) else pa.chunked_array([cells])
    kind = cells.type
    if pa.types.is_dictionary(kind):
        encoded = cells.combine_chunks()
        texts = _as_text(from_arrow(encoded.dictionary).cells)
        levels = {level: level for level in texts.to_pylist() if level}
        return Column(texts.take(encoded.indices), value_labels=levels, nominal=True)
    if pa.types.is_timestamp(kind) and kind.tz:
        return Column(cells.cast(pa.timestamp(kind.unit)))
    if pa.types.is_boolean(kind):
        return Column(pc.if_else(cells, "True", "False"))
    if pa.types.is_duration(kind):
        return Column(pa.chunked_array([cells.to_numpy() / np.timedelta64(1, "D")]), unit="days")
    if pa.types.is_float16(kind):
        return Column(cells.cast(pa.float64()))
    usable = (pa.types.is_integer, pa.types.is_floating, pa.types.is_timestamp, pa.types.is_date)
    # A decimal goes through its text, which is rounded once.
    return Column(cells if is_text(cells) or any(test(kind) for test in usable) else _as_text(cells))


def _as_text(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    if not isinstance(cells.type, pa.BaseExtensionType):
        try:
            return cells.cast(pa.string())
        except pa.ArrowException:
            pass
    return pa.chunked_array([[cell_text(value) for value in cells.to_pylist()]], pa.string())
