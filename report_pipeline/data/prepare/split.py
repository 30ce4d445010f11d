"""`split_by`: the rows of each report."""

from collections.abc import Iterator

import numpy as np

from report_pipeline.config.terms import as_typed
from report_pipeline.data.limits import MOST_GROUPS
from report_pipeline.data.names import tidy
from report_pipeline.data.parse.cells import cell_text, distinct
from report_pipeline.data.prepare.columns import PreparedTable
from report_pipeline.data.prepare.files import NO_ROWS
from report_pipeline.data.prepare.questions import raise_anywhere
from report_pipeline.data.prepare.working_column import Positions
from report_pipeline.errors import DataError, private

NO_GROUP = "(blank)"


def split(prepared: PreparedTable, name: str) -> Iterator[tuple[str, Positions | DataError]]:
    table, selection = prepared.table, prepared.main.selection
    column = table.columns[name]
    if (count := len(distinct(column.cells).texts)) > MOST_GROUPS:
        raise DataError(
            f"data.split_by: '{name}' has {count:,} values, over the limit of {MOST_GROUPS:,}. "
            "Split by a column such as the site."
        )
    groups = column.read_as("categorical")
    # A doubt about which group a row is in is a doubt about every report.
    raise_anywhere(table, column.unfilled(), selection.in_doubt)
    # A group that `where` rules out by name, or that is only a totals row, is not owed a report.
    unwanted = np.logical_or.reduce([each.rows for each in selection.dropped if each.column in (None, name)])
    if unwanted.all():
        raise DataError("no row meets the conditions in data.where. Check their values.")
    by_group = np.argsort(groups.data.astype(np.int16), kind="stable")
    ungrouped, *grouped = np.split(by_group, np.cumsum(np.bincount(groups.data + 1))[:-1])
    for group, positions in zip(groups.levels, grouped, strict=False):
        if not unwanted[positions].all():
            yield group, positions
    if name == table.main[0].request.options.stack:
        yield from ((file.stem, DataError(f"{file.name}: {NO_ROWS}")) for file in table.empty)
    # These rows could be any group's, so no group's report can count them.
    if len(lost := ungrouped[selection.kept[ungrouped]]):
        file = table.main[table.file_of_row[lost[0]]].name
        message = (
            f"{file and file + ': '}row {table.rows[lost[0]]} has no usable value of '{name}', so it is in no report "
            f"({len(lost):,} in all). Fill it in, or leave such rows out with "
            f"`data: {{where: [{{column: {as_typed(name)}, present: true}}]}}`."
        )
        if (text := tidy(cell_text(column.cells[lost[0]].as_py()))).isalpha() and not table.is_private(name):
            cell = private(repr(text), "the cell")
            message += f" If {cell} is a group's name, list every group in variables.{as_typed(name)}.levels."
        yield NO_GROUP, DataError(message)
