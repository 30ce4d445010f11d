"""Typed columns, from pandas or Arrow, in the few types that the later steps know."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from report_pipeline.data.layout.headers import build_table, select_columns
from report_pipeline.data.parse.cells import cell_text, is_text
from report_pipeline.data.parse.identifiers import filled_down
from report_pipeline.data.parse.numbers import as_entered
from report_pipeline.data.read.redcap_rows import with_records
from report_pipeline.data.table import Column, Request, Table
from report_pipeline.errors import DataError


def read_frame(frame: pd.DataFrame, request: Request) -> Table:
    if not isinstance(frame, pd.DataFrame):
        raise DataError(f"expected a pandas DataFrame, but got {type(frame).__name__}. Convert it first.")
    headers = [str(name) for name in frame.columns]
    # Copies, since Arrow would share the caller's memory, which can change later.
    table = build_table(select_columns(headers, request), lambda place: from_python(frame.iloc[:, place].copy()))
    return with_records(filled_down(table, request), request)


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
        return Column(texts.take(encoded.indices), value_labels=levels, nominal=True, ordered=kind.ordered)
    if getattr(kind, "extension_name", "") == "pandas.interval":
        intervals = pd.Categorical(cells.to_pandas(), ordered=True)
        return from_python(intervals.rename_categories(str))
    if pa.types.is_boolean(kind):
        return Column(pc.if_else(cells, "True", "False"))
    if pa.types.is_duration(kind):
        return Column(pa.chunked_array([cells.to_numpy() / np.timedelta64(1, "D")]), unit="days", is_duration=True)
    if pa.types.is_floating(kind):
        if (entered := as_entered(cells)) is None:
            return Column(cells.cast(pa.float64()))
        return Column(pa.chunked_array([pa.array(entered, from_pandas=bool(cells.null_count))]))
    usable = (pa.types.is_integer, pa.types.is_timestamp, pa.types.is_date)
    # A decimal goes through its text, which is rounded once.
    return Column(cells if is_text(cells) or any(test(kind) for test in usable) else _as_text(cells))


def _as_text(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    if not isinstance(cells.type, pa.BaseExtensionType):
        try:
            return cells.cast(pa.string())
        except pa.ArrowException:
            pass
    return pa.chunked_array([[cell_text(value) for value in cells.to_pylist()]], pa.string())
