"""Rows that sum up others. One is dropped when its caption and its arithmetic agree; either alone is a question."""

import re
from collections.abc import Mapping

import numpy as np

from report_pipeline.data.layout.captions import CAPTION, agrees, captions_in
from report_pipeline.data.layout.subjects import FOOT_ROWS, Subjects
from report_pipeline.data.layout.uncaptioned import MOST_ROWS, uncaptioned_summaries
from report_pipeline.data.parse.cells import is_text
from report_pipeline.data.parse.values import Fault, Values, faults_in
from report_pipeline.data.table import Mask, Request, Table


@np.errstate(all="ignore")
def find_totals(table: Table, typed: Mapping[str, Values], request: Request) -> tuple[Mask, tuple[Fault, ...]]:
    """The rows to drop, and the questions about those in doubt."""
    size = len(table.rows)
    dropped = np.zeros(size, dtype=bool)
    if request.options.totals == "keep" or not size:
        return dropped, ()
    numbers = [values.data for values in typed.values() if values.kind == "numeric"]
    labels = [column.cells for name, column in table.columns.items() if _may_hold_labels(typed.get(name), size)]
    texts = [*filter(is_text, labels), *table.margin]
    captions = {row: text for cells in texts for row, text in captions_in(cells, numbers, table.rows).items()}
    subjects = Subjects(numbers, table.rows, list(captions))
    for row, caption in captions.items():
        dropped[row] = agrees(caption, row, subjects)
    unconfirmed = ~subjects.mask & ~dropped
    computed, odd = uncaptioned_summaries(subjects, texts if size <= MOST_ROWS else [], table.spare.values())
    # Under a confirmed caption, the statistics that close the table need no caption of ours.
    closing = size - np.argmin((dropped | computed)[::-1])
    if closing < size and dropped[closing]:
        dropped[closing:], computed[closing:] = True, False
    if request.options.totals == "drop":
        return dropped | unconfirmed | computed | odd, ()
    doubts = {
        "is captioned as a summary, though its numbers are not those of the other rows": unconfirmed,
        "equals the sum or the mean of other rows": computed,
        "is labelled unlike the subjects, and seems to sum them up": odd,
    }
    remedy = "Set `data: {totals: drop}` if it is a totals row, or `data: {totals: keep}` if it is a subject"
    if dropped.any():
        remedy += f", having deleted the totals in row {', '.join(map(str, table.rows[dropped][:FOOT_ROWS]))}"
    return dropped, tuple(fault for why, rows in doubts.items() for fault in faults_in(rows, f"{why}. {remedy}."))


def _may_hold_labels(values: Values | None, size: int) -> bool:
    if values is None or values.faults:
        return True
    return any(size <= MOST_ROWS or re.search(CAPTION, level) for level in values.levels)
