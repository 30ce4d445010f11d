"""Every column of a table in a line, for `init` and `check`. Identifiers and free text are counted, never shown."""

import re
from dataclasses import dataclass

import numpy as np

from report_pipeline.data.names import names_an_identifier
from report_pipeline.data.parse.cells import MARKERS, among, distinct
from report_pipeline.data.parse.interpret import interpret
from report_pipeline.data.parse.missing_codes import undeclared_codes
from report_pipeline.data.parse.values import Values, rules_for
from report_pipeline.data.table import Floats, Mask, Request, Table
from report_pipeline.errors import DataError

PERSONAL = re.compile(r"(?i)name|initials|address|e-?mail|phone|post ?code|zip|^(patient|subject|participant|person)$")
NUMBERING = re.compile(r"(?i)(^|[\W_])(no|nr|num|number|code|key|serial|pid|subj|case|chart|record|obs)\.?$|(num|#)$")
TIME = re.compile(r"(?i)(^|[\W_])(year|month|week|day|date|time|age)s?$")
MOST_LEVELS_SHOWN = 12


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    summary: str
    values: Values | None = None
    """None where the column could not enter a model as it stands."""
    codes: tuple[str, ...] = ()
    """The cells that look like codes for missing."""


def summarise(name: str, table: Table, request: Request, rows: Mask, is_id: bool = False) -> ColumnSummary:
    column, rules = table.columns[name], rules_for(name, table, request)
    if is_id or (names_an_identifier(name) and not rules.declared.type):
        words = distinct(column.cells)
        count = len(np.unique(words.positions[rows & ~among(words.texts, MARKERS)[words.positions]]))
        return ColumnSummary(name, f"identifier, {count:,} different values")
    try:
        values = interpret(column, rules, "predictor")
    except DataError:
        return ColumnSummary(name, "free text or identifiers")
    codes = undeclared_codes(values, rows, column, rules)
    for fault in values.faults + codes:
        if len(bad := table.rows[fault.rows & rows]):
            is_code = any(fault is code for code in codes)
            why = "a likely code for missing" if is_code else "a cell unlike the others"
            cells = distinct(column.cells.filter(fault.rows & rows)).texts.to_pylist() if is_code else ()
            summary = f"{values.kind}, with {why} in row {bad[0]} ({len(bad):,} in all)"
            return ColumnSummary(name, summary, codes=tuple(cells))
    observed = values.observed(rows)
    if not len(observed):
        return ColumnSummary(name, "empty")
    missing = f"; {absent:,} missing" if (absent := rows.sum() - len(observed)) else ""
    if values.kind == "date":
        first, last = (np.datetime64(int(day), "D").astype("datetime64[Y]") for day in (observed.min(), observed.max()))
        return ColumnSummary(name, f"date, {first} to {last}{missing}", values)
    if values.kind == "numeric":
        if not rules.declared.type and name not in request.columns and _are_record_numbers(name, observed):
            return ColumnSummary(name, f"identifier, {len(np.unique(observed)):,} different values")
        # Long whole numbers that never repeat are record numbers more often than measurements.
        serial = observed.min() >= 1e4 and (observed % 1 == 0).all() and len(np.unique(observed)) == len(observed)
        extent = "whole numbers" if serial or PERSONAL.search(name) else f"{observed.min():g} to {observed.max():g}"
        return ColumnSummary(name, f"numeric, {extent}{missing}", values)
    counts = {values.levels[place]: count for place, count in enumerate(np.bincount(observed)) if count}
    if len(counts) > MOST_LEVELS_SHOWN or 2 * len(counts) > len(observed) or PERSONAL.search(name):
        return ColumnSummary(name, f"text, {len(counts):,} different values{missing}")
    listed = ", ".join(f"{level} ({count:,})" for level, count in counts.items())
    return ColumnSummary(name, f"categorical: {listed}{missing}", values)


def _are_record_numbers(name: str, numbers: Floats) -> bool:
    """Whole numbers that are named as such, count the rows, or are long and all of one length."""
    if (numbers % 1).any() or numbers.min() < 0:
        return False
    values = np.unique(numbers)
    if PERSONAL.search(name) or NUMBERING.search(name):
        return len(values) > MOST_LEVELS_SHOWN or len(values) == len(numbers)
    if TIME.search(name):
        return False
    is_unique = len(values) == len(numbers) > 5
    # Measurements packed so closely would be expected to tie several times.
    is_packed = len(values) ** 2 / 10 > np.ptp(values) > 0 and len(values) > 20
    counts_rows = is_packed or (np.ptp(values) < len(values) and (values[0] <= 1 or values[0] % 100 == 1))
    one_length = len(f"{values[0]:.0f}") == len(f"{values[-1]:.0f}")
    are_long = one_length and values[0] >= (1e5 if is_unique else 1e6) and (values % 10).any()
    return bool((is_unique and counts_rows) or are_long)
