"""Everything that a file leaves in doubt, as one message, so that one round of edits settles it."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from report_pipeline.data.names import tidy
from report_pipeline.data.parse.cells import cell_text, distinct
from report_pipeline.data.parse.values import Fault, as_marker
from report_pipeline.data.table import Table
from report_pipeline.errors import DataError, private

LONGEST_QUOTED = 40
MOST_LISTED = 12
MOST_QUESTIONS = 30


def list_questions(table: Table, faults: Iterable[tuple[str, Fault]], identifiers: Collection[str]) -> list[str]:
    """A question for each fault. A fault under the name "" is about whole rows."""
    questions = []
    doubted = np.zeros(len(table.rows), dtype=bool)
    for name, fault in sorted(faults, key=lambda entry: bool(entry[0])):
        # Declaring the word Total missing would only hide that its row is no subject.
        bad = np.flatnonzero(fault.rows & ~doubted)
        if not len(bad):
            continue
        place = f"row {table.rows[bad[0]]}" + (f" (and {len(bad) - 1:,} more)" if len(bad) > 1 else "")
        if not name:
            doubted |= fault.rows
            others = ", ".join(map(str, table.rows[bad[1:MOST_LISTED]]))
            more = " and others" if len(bad) > MOST_LISTED else ""
            also = f" The same goes for row {others}{more}." if others else ""
            questions.append(f"row {table.rows[bad[0]]} {fault.explain('')}{also}")
        elif name in identifiers:
            questions.append(f"column '{name}', {place}: the cell {fault.explain('…')}")
        else:
            cells = table.columns[name].cells.take(bad)
            texts = dict.fromkeys(distinct(cells).texts[: MOST_LISTED + 1].to_pylist())
            listed = private(", ".join(map(as_marker, texts))) if len(texts) <= MOST_LISTED else ""
            first = _quoted(cell_text(cells[0].as_py()))
            questions.append(f"column '{name}', {place}: {first} {fault.explain(listed)}")
    return questions


def raise_questions(questions: Sequence[str]) -> None:
    if questions:
        raise as_error(questions)


def as_error(questions: Sequence[str]) -> DataError:
    if len(questions) == 1:
        return DataError(questions[0])
    listed = "".join(f"\n  {number}. {text}" for number, text in enumerate(questions[:MOST_QUESTIONS], 1))
    first = f"; the first {MOST_QUESTIONS} are" if len(questions) > MOST_QUESTIONS else ""
    return DataError(f"{len(questions)} things need settling{first}:{listed}")


def _quoted(cell: str) -> str:
    text = tidy(cell)
    shortened = text if len(text) <= LONGEST_QUOTED else text[:LONGEST_QUOTED] + "…"
    return private(f"'{shortened}'", "the cell") if text not in ("", "nan") else "the cell"
