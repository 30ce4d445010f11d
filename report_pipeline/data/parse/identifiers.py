"""Identifiers and group names that were written only on the first of their rows."""

from dataclasses import replace

import numpy as np

from report_pipeline.data.parse.cells import distinct, matches
from report_pipeline.data.parse.values import Fault, Rules
from report_pipeline.data.table import Floats, Request, Table


def unfilled_identifiers(codes: Floats, rules: Rules) -> tuple[Fault, ...]:
    """The blanks, where most values head a run of them and none follows itself. NaN marks a blank."""
    blank = np.isnan(codes)
    if rules.declared.fill_down is not None or not blank.any() or blank[0]:
        return ()
    written = codes[~blank]
    runs = np.count_nonzero(blank[1:] & ~blank[:-1])
    if runs < 2 or 2 * runs < len(written) or (written[1:] == written[:-1]).any():
        return ()
    question = (
        "is blank, and each value seems to be written only on the first of its rows. "
        f"Set {rules.setting('fill_down: true')} to repeat it, or `fill_down: false` if the blanks are unknown."
    )
    return (Fault.saying(blank, question),)


def filled_down(table: Table, request: Request) -> Table:
    """In each column that is declared so, give a blank cell the value above it."""
    columns = dict(table.columns)
    for name, column in table.columns.items():
        if request.declared(name).fill_down:
            words = distinct(column.cells)
            blank = matches(words.texts, "^$")[words.positions]
            above = np.maximum.accumulate(np.where(blank, 0, np.arange(len(blank))))
            columns[name] = replace(column, cells=column.cells.take(above))
    return replace(table, columns=columns)
