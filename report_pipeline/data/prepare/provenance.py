"""What a report says of how its rows were put together. It counts no row of another report."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from report_pipeline.data.prepare.columns import PreparedTable
from report_pipeline.data.prepare.working import WorkingTable
from report_pipeline.data.prepare.working_column import Positions
from report_pipeline.records.dataset import Join, Limits, Source, StackedFile


def numbering(table: WorkingTable, positions: Positions) -> tuple[NDArray[Any], tuple[StackedFile, ...]]:
    """The rows' numbers, which run on from file to file, and the stacked files that hold them."""
    numbers = table.rows if len(positions) == len(table.rows) else table.rows[positions]
    stacked: tuple[StackedFile, ...] = ()
    if table.main[0].name:
        files, starts, counts = np.unique(table.file_of_row[positions], return_index=True, return_counts=True)
        offsets = np.r_[0, np.cumsum(numbers[starts + counts - 1])[:-1]]
        numbers = numbers + np.repeat(offsets, counts)
        stacked = tuple(map(StackedFile, (table.main[file].name for file in files), counts.tolist(), offsets.tolist()))
        if len(positions) == len(table.rows):
            stacked += tuple(StackedFile(file.name, 0, int(numbers[-1])) for file in table.empty)
    return numbers if table.times == 1 else numbers + positions % table.times / table.times, stacked


def source_of(prepared: PreparedTable, positions: Positions, source: Source, shares_joins: bool) -> Source:
    table = prepared.table
    files = [table.main[place] for place in np.unique(table.file_of_row[positions])] if table.main[1:] else table.main
    findings: dict[str, dict[str, None]] = {}
    for aspect, finding in (pair for file in files for pair in file.table.reading):
        findings.setdefault(aspect, {})[finding] = None
    reading = [(aspect, " or ".join(found)) for aspect, found in findings.items()]
    reading += [(f"{aspect} of {file.name}", found) for file in table.joined for aspect, found in file.table.reading]
    joins = joins_of(table, positions[prepared.subjects[positions]]) if table.joined else ()
    derived = (
        replace(entry.record, undefined=entry.count_undefined(positions))
        for name, entry in prepared.derived.items()
        if name in prepared.used
    )
    return replace(
        source,
        reading=tuple(reading),
        joins=tuple(replace(join, joined_rows=None, unused=None) if shares_joins else join for join in joins),
        derived=tuple(derived),
        limits=tuple(_limits(prepared, positions)),
        times=table.times,
        subject=table.subject,
    )


def _limits(prepared: PreparedTable, positions: Positions) -> Iterator[Limits]:
    for column in (prepared.table.columns[name] for name in prepared.used):
        if column.limit_rule and column.limits is not None:
            rows = np.zeros(len(column.limits), dtype=bool)
            rows[positions] = (prepared.main.selection.kept & column.values.present)[positions]
            sides = column.limits[column.each_cell_once(rows)]
            yield Limits(column.label, column.limit_rule, int((sides < 0).sum()), int((sides > 0).sum()))


def joins_of(table: WorkingTable, positions: Positions) -> tuple[Join, ...]:
    joins = []
    positions = positions if table.times == 1 else np.unique(positions // table.times)
    for file, entry in zip(table.joined, table.main[0].request.options.join, strict=True):
        assert file.partners is not None
        partners, size = file.partners[positions], len(file.table.rows)
        used = np.zeros(size + 1, dtype=bool)
        used[partners] = True
        used = used if file.repeats is None else used[file.repeats]
        unmatched, unused = int(np.count_nonzero(partners < 0)), size - int(np.count_nonzero(used[:size]))
        repeats = None if file.repeats is None else entry.repeats
        joins.append(Join(file.name, tuple(entry.by), len(positions) - unmatched, unmatched, size, unused, repeats))
    return tuple(joins)
