"""`to_long`: a row for each visit, from a table that has a column for each."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np
import pyarrow as pa

from report_pipeline.config.data import LongConfig
from report_pipeline.config.variables import VariableConfig
from report_pipeline.data.parse.values import Fault, Kind, Rules, Values
from report_pipeline.data.prepare.stack import stacked_cells, stacked_values
from report_pipeline.data.prepare.working import WorkingTable
from report_pipeline.data.prepare.working_column import Positions, Question, WorkingColumn
from report_pipeline.data.table import UNDECLARED, Column, Mask
from report_pipeline.memory import require_memory

BYTES_A_CELL = 24
READING_KEYS = {"type", "levels", "unit", "date_order", "limits", "differs_by_file"}


@dataclass(frozen=True, eq=False)
class GatheredColumn(WorkingColumn):
    """Several columns as one. Each is read on its own, and a question names the one that holds the cell."""

    sources: Mapping[int, WorkingColumn] = field(default_factory=dict)
    """The columns of the wide table, by the place of their time."""
    declared: VariableConfig = UNDECLARED

    @cached_property
    def rules(self) -> Rules:
        valid = dict.fromkeys(text for source in self.sources.values() for text in source.rules.declared.valid)
        declared = self.declared.model_copy(update={"valid": tuple(valid)})
        return replace(next(iter(self.sources.values())).rules, name=self.name, declared=declared)

    @property
    def limit_rule(self) -> Literal["value", "half"] | None:
        return next(filter(None, (source.limit_rule for source in self.sources.values())), None)

    @cached_property
    def parts(self) -> list[Column]:
        # Their labels name one visit each.
        return [replace(part, label="") for source in self.sources.values() for part in source.parts]

    @cached_property
    def cells(self) -> pa.ChunkedArray:
        cells = stacked_cells([source.cells for source in self.sources.values()])
        return cells.take(pa.array(self._order, mask=self._order < 0))

    @cached_property
    def values(self) -> Values:
        return self._gathered([source.values for source in self.sources.values()])

    def by_file(self) -> list[Values]:
        """Totals are sought in the wide table, where this name can only be one of the sources'."""
        return next(source for source in self.sources.values() if source.name == self.name).by_file()

    def settled_on(self, kept: Callable[[], Mask]) -> Self:
        by_time = kept().reshape(-1, self.files[0].times)
        return replace(
            self, sources={at: source.settled_on(by_time[:, at].copy) for at, source in self.sources.items()}
        )

    def read_as(self, kind: Kind) -> Values:
        return self._gathered([source.read_as(kind) for source in self.sources.values()])

    @cached_property
    def _order(self) -> Positions:
        """For each row, its place in the sources laid end to end, or -1."""
        size = len(next(iter(self.sources.values())).cells)
        order = np.full((size, self.files[0].times), -1)
        order[:, list(self.sources)] = np.arange(size * len(self.sources)).reshape(-1, size).T
        return order.ravel()

    def _gathered(self, by_time: list[Values]) -> Values:
        named = {f"'{source.name}'": source.parts[0] for source in self.sources.values()}
        return stacked_values(by_time, named, self.rules).take(self._order)

    def asked(self, faults: Iterable[Fault]) -> list[Question]:
        time_of_row = np.arange(len(self._order)) % self.files[0].times
        return [
            Question(source.name, replace(fault, rows=rows))
            for fault in faults
            for time, source in self.sources.items()
            if (rows := fault.rows & (time_of_row == time)).any()
        ]

    def each_cell_once(self, rows: Mask) -> Mask:
        return rows


def wide_variables(layout: LongConfig, variables: Mapping[str, VariableConfig]) -> dict[str, VariableConfig]:
    """What the config says about reading a gathered column goes for each of the file's columns in it."""
    found = {}
    for name, listing in layout.columns.items():
        whole = variables.get(name, UNDECLARED)
        shared = whole.model_dump(include=READING_KEYS, exclude_defaults=True)
        shared |= {"type": "categorical"} if whole.reference else {}
        for column in listing:
            own = variables.get(column, UNDECLARED)
            lists = {"missing": (*whole.missing, *own.missing), "valid": (*whole.valid, *own.valid)}
            keys = shared | own.model_dump(exclude_defaults=True) | lists
            found[column] = own.model_copy(update=keys)
    return found


def to_long(wide: WorkingTable, layout: LongConfig, variables: Mapping[str, VariableConfig]) -> WorkingTable:
    """Each row becomes one for each time, in the order listed."""
    times = layout.times
    require_memory(len(wide.rows) * len(times) * len(wide.columns) * BYTES_A_CELL, "making a row for each visit")
    files = {file: replace(file, times=len(times)) for file in (*wide.main, *wide.joined)}
    long = replace(wide, main=tuple(map(files.__getitem__, wide.main)), columns={})
    long.joined = [files[file] for file in wide.joined]
    for name, column in wide.columns.items():
        own = tuple(files.get(file) or replace(file, times=len(times)) for file in column.files)
        long.columns[name] = replace(column, files=own)
    for name, listing in layout.columns.items():
        use = wide.uses.get(name, "filter")
        sources = {times.index(time): replace(wide.columns[column], use=use) for column, time in listing.items()}
        # It may take the name of one of its sources, whose questions must still find their file.
        own = long.columns[name if name in listing else next(iter(listing))].files
        long.columns[name] = GatheredColumn(name, own, use, sources=sources, declared=variables.get(name, UNDECLARED))
    cells = pa.chunked_array([pa.array(times).take(np.tile(np.arange(len(times)), len(wide.rows)))])
    column_of_times = Column(cells, value_labels={time: time for time in times})
    long.make(layout.time, column_of_times, variables.get(layout.time, UNDECLARED))
    return long
