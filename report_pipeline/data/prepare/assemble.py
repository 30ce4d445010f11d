"""Stack, join and reshape the files that a config names."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from report_pipeline.config.data import DataConfig, JoinConfig
from report_pipeline.config.schema import Study
from report_pipeline.data.names import header_key
from report_pipeline.data.prepare.files import read_files
from report_pipeline.data.prepare.join import matched, same_cells
from report_pipeline.data.prepare.long import to_long, wide_variables
from report_pipeline.data.prepare.needs import measured_columns, notes_on, used_columns, uses_of, with_sources
from report_pipeline.data.prepare.working import WorkingTable
from report_pipeline.data.prepare.working_column import File, WorkingColumn
from report_pipeline.data.sources import Input
from report_pipeline.data.table import UNDECLARED, Column, Request
from report_pipeline.errors import DataError, suggestion

if TYPE_CHECKING:
    import pandas as pd


def assemble(
    source: Input | pd.DataFrame,
    study: Study,
    options: DataConfig,
    frames: Mapping[int, pd.DataFrame] | None = None,
    every_column: bool = False,
) -> WorkingTable:
    """`frames` holds the joined tables that are in memory, by their places in `options.join`."""
    layout = options.to_long
    gathered = layout.columns if layout else {}
    made = {*study.derive, options.stack, *gathered, layout and layout.time}

    def in_files(names: Iterable[str]) -> tuple[str, ...]:
        sources = with_sources(names, study.derive)
        return tuple(column for name in sources for column in gathered.get(name) or {name} - made)

    keys = [name for entry in options.join for name in entry.by if name != options.stack]
    outcome = in_files([study.model.outcome.column])
    wanted = tuple(
        dict.fromkeys((*outcome, *keys, *in_files((*used_columns(study, options), *study.derive, *gathered))))
    )
    variables = {name: variable for name, variable in study.variables.items() if name not in made}
    variables |= wide_variables(layout, study.variables) if layout else {}
    request = Request(wanted, variables, options, every_column, notes=notes_on(wanted, study.derive), outcome=outcome)
    with ThreadPoolExecutor(2) as background:
        main, joined = read_files(source, request, frames or {}, background)
        table = _main_table(main, wanted, study, options)
        unread = measured_columns(study)
        for entry, file in zip(options.join, joined, strict=True):
            _start_reading(table, unread, background)
            try:
                _join(table, file, entry, wanted)
            except DataError as error:
                raise DataError(f"joined {file.name}: {error.marked}") from None
            _start_reading(table, unread, background)
    if joined:
        _require_known_variables(table, request)
    return to_long(table, layout, study.variables) if layout else table


def _main_table(files: tuple[File, ...], wanted: Sequence[str], study: Study, options: DataConfig) -> WorkingTable:
    id_columns = {name for model in study.models for name in model.id_columns}
    shown = {*study.analysed_columns, options.split_by, options.stack}
    main, empty = (
        tuple(file for file in files if bool(len(file.table.rows)) == has_rows) for has_rows in (True, False)
    )
    table = WorkingTable(main, uses_of(study), frozenset(id_columns - shown), empty)
    for name in wanted:
        if all(name in file.table.columns for file in main):
            table.add(name, main)
    if options.stack:
        _add_stems(table, options.stack, study)
    return table


def _start_reading(table: WorkingTable, unread: set[str], background: Executor) -> None:
    """Interpret these columns while the keys are matched. An error here is met again when one is used."""
    for name in unread & table.columns.keys():
        background.submit(table.columns[name].by_file)
        unread.remove(name)


def _add_stems(table: WorkingTable, name: str, study: Study) -> None:
    for file in table.main:
        if header_key(name) in map(header_key, file.table.headers):
            raise DataError(f"data.stack: {file.name} has a column '{name}' already. Give the new column another name.")
    stems = [file.stem for file in table.main]
    if len(set(stems)) < len(stems):
        twins = [file.name for file, stem in zip(table.main, stems, strict=True) if stems.count(stem) > 1]
        raise DataError(f"{twins[0]} and {twins[1]} may hold the same rows. Remove one, or give them different names.")
    cells = pa.chunked_array([pa.array(stems).take(table.file_of_row)])
    column = Column(cells, value_labels={stem: stem for stem in sorted(stems, key=str.casefold)}, nominal=True)
    table.make(name, column, study.variables.get(name, UNDECLARED))


def _join(table: WorkingTable, file: File, entry: JoinConfig, wanted: Sequence[str]) -> None:
    if absent := [name for name in entry.by if name not in table.columns]:
        raise DataError(f"its key '{absent[0]}' comes from a file that is joined later. List that file first.")
    file = matched(table, file, entry)
    partners = file.partners
    assert partners is not None
    table.joined.append(file)
    for name in (name for name in wanted if name in file.request.columns):
        if name not in table.columns:
            if any(name in main.table.columns for main in table.main):
                raise DataError(
                    f"some stacked files have a column '{name}' too. Set `prefix` in its entry of data.join."
                )
            table.add(name, (file,))
            continue
        differs = ~same_cells(table.columns[name], WorkingColumn(name, (file,), "filter")) & (partners >= 0)
        if differs.any():
            raise DataError(
                f"the table has a column '{name}' already, and row {file.table.rows[partners[np.argmax(differs)]]} "
                "gives it another value. Set `prefix: other_` in this file's entry of data.join, and name its "
                f"columns as in other_{name}."
            )


def _require_known_variables(table: WorkingTable, request: Request) -> None:
    headers = [header for file in (*table.main, *table.joined) for header in file.table.headers if header]
    known = set(map(header_key, (*headers, *table.columns)))
    for name, variable in request.variables.items():
        if header_key(name) not in known and not variable.position:
            raise DataError(f"variables.{name} names no column. {suggestion(name, headers)}")
