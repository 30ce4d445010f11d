"""Times that may be censored must not pass for a measurement: a linear model of them can reverse the answer."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
import pyarrow as pa

from report_pipeline.config.terms import Outcome, as_typed
from report_pipeline.data.follow_up import MOST_STATUSES, is_status, names_a_follow_up
from report_pipeline.data.parse.cells import NUMBER_MARKERS, among, distinct
from report_pipeline.data.prepare.working import WorkingTable
from report_pipeline.data.prepare.working_column import WorkingColumn, lined_up
from report_pipeline.data.table import Mask
from report_pipeline.errors import DataError

ROWS_LOOKED_AT = 20_000


def refuse_censored_times(outcomes: Sequence[Outcome], column: WorkingColumn, table: WorkingTable, kept: Mask) -> None:
    """Where every row kept has the same status, as when all had the event, the times are a measurement like any."""
    unstated = [one for one in outcomes if one.kind == "measurement" and not one.stated_kind]
    if not unstated or not (names_a_follow_up(column.name) or names_a_follow_up(column.label)):
        return
    rows = np.flatnonzero(kept & column.values.present)
    rows = rows[:: len(rows) // ROWS_LOOKED_AT + 1]
    times = column.values.data[rows]
    if len(np.unique(times)) <= 2 or times.min() < 0:
        return
    for name, cells in _other_columns(table, column.name):
        with suppress(pa.ArrowException):
            if is_status(name, _few_values(cells.take(rows))):
                survival = Outcome(column=column.name, kind="time_to_event", status=name)
                measured = unstated[0].model_copy(update={"stated_kind": "measurement"})
                raise DataError(
                    f"the outcome '{column.name}' looks like a follow-up time, and '{name}' like how it ended. For "
                    "those without the event the true time is longer than the one recorded, so a linear model would "
                    f"mislead. Use `{as_typed(survival)}` as the outcome, with `event:` and the value that marks the "
                    f"event unless that is 1, true or yes. If every time is complete, use `{as_typed(measured)}`."
                )


def _other_columns(table: WorkingTable, outcome: str) -> Iterator[tuple[str, pa.ChunkedArray]]:
    yield from ((name, column.cells) for name, column in table.columns.items() if name != outcome)
    for files in (table.main, *((file,) for file in table.joined)):
        for name in files[0].table.spare:
            with suppress(KeyError, pa.ArrowException):
                yield name, lined_up([file.table.spare[name] for file in files], files)


def _few_values(cells: pa.ChunkedArray) -> list[str]:
    texts = distinct(cells).texts
    if len(texts) > 3 * MOST_STATUSES:
        return []
    return [str(text) for text in texts.filter(~among(texts, NUMBER_MARKERS)).to_pylist() if text]
