"""Short ways to make a table and its cells."""

from collections.abc import Iterable, Mapping
from typing import Any

from report_pipeline.narrative.blocks import Cell, Row, Table, Text
from report_pipeline.narrative.finding import Finding, Interval, findings_where
from report_pipeline.records.results import Results


def table(
    caption: str,
    columns: Iterable[str | Finding],
    rows: Iterable[Row],
    notes: Mapping[str, object],
    *more: Finding,
    **values: Any,
) -> Table:
    """From wording keys, with those of the notes that are true."""
    headings = [Finding(column, values) if isinstance(column, str) else column for column in columns]
    said = findings_where(notes, values)
    return Table(Finding(caption, values), headings, list(rows), [*said, *more])


def table_slots(results: Results) -> dict[str, Any]:
    """What any caption, heading or note may mention."""
    level, method = results.model.confidence, results.procedure.method
    return {"outcome": results.outcome, "confidence": level, "alpha": 1 - level, "method": method}


def row(*cells: Text, indented: bool = False) -> Row:
    return Row(cells, indented)


def count(value: int | None) -> Cell:
    return Cell("count", (value,))


def share(number: int | None, part: float | None) -> Cell:
    """A count, and the part of the whole that it stands for."""
    return Cell("share", (number, part))


def estimate(shown: Interval, with_unit: bool = False) -> Cell:
    if shown.of_ratio:
        return Cell("estimate", tuple(figure.value for figure in shown.figures), shown.figures[0].precision)
    values = (shown.estimate,) if shown.low == shown.high else (shown.estimate, shown.low, shown.high)
    return Cell("estimate", values, shown.precision, shown.amount(shown.estimate, with_unit).unit)


def precise(*values: float | None, error: float | None = None) -> Cell:
    """With enough digits for an analyst to check against other software."""
    return Cell("precise", values, error)


def statistic(value: float | None, places: int = 3) -> Cell:
    return Cell("statistic", (value,), places)


def fraction(value: float | None, places: int = 4) -> Cell:
    """For r and R², which never round to one."""
    return Cell("fraction", (value,), places)


def p_value(value: float | None) -> Cell:
    return Cell("p", (value,))
