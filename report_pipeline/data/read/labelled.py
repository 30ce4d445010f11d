"""SPSS, Stata and SAS files. Codes are read as they are stored, with their labels beside them."""

import io
from collections import Counter
from dataclasses import replace
from typing import Any

import pyreadstat

from report_pipeline.data.layout.headers import build_table, select_columns
from report_pipeline.data.names import tidy
from report_pipeline.data.parse.cells import cell_text, distinct, matches
from report_pipeline.data.parse.dates import SERIAL
from report_pipeline.data.read.frame import from_python
from report_pipeline.data.read.time_formats import as_time
from report_pipeline.data.table import Column, Request, Table
from report_pipeline.errors import DataError, private
from report_pipeline.memory import require_memory

PROGRAMS = {"sav": "SPSS", "dta": "Stata", "sas7bdat": "SAS", "xport": "SAS transport"}
# Stata and SAS have no measurement level, and neither have old SPSS files.
NOMINAL = {"nominal": True, "ordinal": False, "scale": False}
# pyreadstat makes a Python object of every cell.
BYTES_A_CELL = 80


def read_labelled(raw: bytes, kind: str, request: Request) -> Table:
    def read(**options: Any) -> Any:
        reader = getattr(pyreadstat, f"read_{kind}")
        try:
            return reader(io.BytesIO(raw), encoding=request.options.encoding, output_format="dict", **options)
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
            raise DataError(
                f"cannot be read as a {PROGRAMS[kind]} file ({private(error)}). Save it again, or set data.encoding."
            ) from None

    outline = read(metadataonly=True, **({"user_missing": True} if kind == "sav" else {}))[1]
    headers: list[str] = outline.column_names
    chosen = select_columns(headers, request)
    needed = chosen.positions
    require_memory((outline.number_rows or len(raw) / 8 / len(headers)) * len(needed) * BYTES_A_CELL, "reading it")
    cells, meta = read(usecols=[headers[position] for position in needed], disable_datetime_conversion=True)
    types = {position: request.declared(name).type for name, position in chosen.named.items()}

    def column_at(position: int) -> Column:
        name = headers[position]
        column, form = from_python(cells.pop(name)), meta.original_variable_types.get(name) or ""
        timed = as_time(column.cells, kind, form, keep_periods=types.get(position) == "numeric")
        if not timed and types.get(position) == "date" and matches(distinct(column.cells).texts, SERIAL).any():
            raise DataError(
                f"column '{name}' holds numbers with no date format, so the day that they count from is unknown. "
                f"Give it a date format in {PROGRAMS[kind]}."
            )
        return replace(
            timed or column,
            label=tidy(meta.column_names_to_labels.get(name) or ""),
            value_labels=_distinct_labels(meta.variable_value_labels.get(name, {})),
            nominal=NOMINAL.get(meta.variable_measure.get(name)),
            declares_missing=name in outline.missing_ranges,
            ordered=meta.variable_measure.get(name) == "ordinal",
        )

    return build_table(chosen, column_at, (("format", PROGRAMS[kind]),))


def _distinct_labels(labels: dict[Any, str]) -> dict[str, str]:
    """Two codes that share a label stay two levels."""
    texts = {cell_text(code): tidy(label) or cell_text(code) for code, label in labels.items()}
    uses = Counter(texts.values())
    return {code: label if uses[label] == 1 else f"{label} ({code})" for code, label in texts.items()}
