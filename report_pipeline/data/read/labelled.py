"""SPSS, Stata and SAS files. Codes are read as they are stored, with their labels beside them."""

import io
from collections import Counter
from dataclasses import replace
from typing import Any

import pyreadstat

from report_pipeline.data.layout.headers import build_table, select_columns
from report_pipeline.data.names import tidy
from report_pipeline.data.parse.cells import cell_text
from report_pipeline.data.read.frame import from_python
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

    outline = read(metadataonly=True)[1]
    headers: list[str] = outline.column_names
    selection = select_columns(headers, request)
    needed = selection.positions
    require_memory((outline.number_rows or len(raw) / 8 / len(headers)) * len(needed) * BYTES_A_CELL, "reading it")
    cells, meta = read(usecols=[headers[position] for position in needed])

    def column_at(position: int) -> Column:
        name = headers[position]
        return replace(
            from_python(cells.pop(name)),
            label=tidy(meta.column_names_to_labels.get(name) or ""),
            value_labels=_distinct_labels(meta.variable_value_labels.get(name, {})),
            nominal=NOMINAL.get(meta.variable_measure.get(name)),
            ordered=meta.variable_measure.get(name) == "ordinal",
        )

    return build_table(selection, column_at, (("format", PROGRAMS[kind]),))


def _distinct_labels(labels: dict[Any, str]) -> dict[str, str]:
    """Two codes that share a label stay two levels."""
    texts = {cell_text(code): tidy(label) or cell_text(code) for code, label in labels.items()}
    uses = Counter(texts.values())
    return {code: label if uses[label] == 1 else f"{label} ({code})" for code, label in texts.items()}
