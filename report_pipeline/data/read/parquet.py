"""Parquet files, of which only the requested columns are decoded."""

import pyarrow as pa
import pyarrow.parquet

from report_pipeline.data.layout.headers import build_table, select_columns
from report_pipeline.data.read.frame import from_arrow
from report_pipeline.data.table import Column, Request, Table
from report_pipeline.errors import DataError
from report_pipeline.memory import require_memory

BYTES_A_CELL = 24


def read_parquet(raw: bytes, request: Request) -> Table:
    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(raw))
        headers = file.schema_arrow.names
        chosen = select_columns(headers, request)
        require_memory(file.metadata.num_rows * len(chosen.positions) * BYTES_A_CELL, "reading it")

        def column_at(position: int) -> Column:
            namesakes = file.read([headers[position]], use_threads=False)
            return from_arrow(namesakes.column(headers[:position].count(headers[position])))

        return build_table(chosen, column_at, (("format", "Parquet"),))
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError, OSError):
        raise DataError("the Parquet file is damaged or cut short. Save or copy it again.") from None
