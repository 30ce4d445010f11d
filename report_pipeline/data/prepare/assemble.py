"""Read the files that a config names, stack them and join them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from report_pipeline.config.data import DataConfig, FileConfig, JoinConfig
from report_pipeline.config.schema import Study
from report_pipeline.data.names import header_key
from report_pipeline.data.prepare.groupings import spare_columns_for
from report_pipeline.data.prepare.join import partners_in, same_cells
from report_pipeline.data.prepare.needs import near_name, notes_on, used_columns, uses_of, with_sources
from report_pipeline.data.prepare.questions import for_entry
from report_pipeline.data.prepare.working import File, WorkingColumn, WorkingTable
from report_pipeline.data.read.dispatch import naming, read_table
from report_pipeline.data.read.frame import read_frame
from report_pipeline.data.sources import Input, file_input, stacked_files
from report_pipeline.data.table import NO_OPTIONS, UNDECLARED, Column, Request, Table
from report_pipeline.errors import DataError, suggestion

if TYPE_CHECKING:
    import pandas as pd

FRAME = "data frame"


def assemble(
    source: Input | pd.DataFrame,
    study: Study,
    options: DataConfig,
    frames: Mapping[int, pd.DataFrame] | None = None,
    every_column: bool = False,
) -> WorkingTable:
    """`frames` holds the joined tables that are in memory, by their places in `options.join`."""
    made = {*study.derive, options.stack}
    keys = [name for entry in options.join for name in entry.by if name != options.stack]
    used = with_sources((*used_columns(study, options, options.split_by), *study.derive), study.derive)
    # The readers take the first column for the outcome.
    used = (*with_sources([study.model.outcome.column], study.derive), *keys, *used)
    wanted = tuple(dict.fromkeys(name for name in used if name not in made or name in keys))
    variables = {name: variable for name, variable in study.variables.items() if name not in made}
    request = Request(wanted, variables, options, every_column, notes=notes_on(wanted, study.derive))
    joined = [
        _joined_file((frames or {}).get(place, entry.path), entry, request) for place, entry in enumerate(options.join)
    ]
    main = _main_files(source, _of_main(request, joined) if joined else request)
    subjects = {name for model in study.models for name in model.id_columns}
    shown = {*study.analysed_columns, options.split_by, options.stack}
    table = WorkingTable(main, uses_of(study), frozenset(subjects - shown))
    for name in wanted:
        if all(name in file.table.columns for file in main):
            table.add(name, main)
    if options.stack:
        _add_stems(table, options.stack, study)
    for entry, file in zip(options.join, joined, strict=True):
        try:
            _join(table, file, entry, wanted)
        except DataError as error:
            raise DataError(f"joined {file.name}: {error.marked}") from None
    if joined:
        _require_known_variables(table, request)
    return table


def read_source(source: Input | pd.DataFrame, request: Request) -> Table:
    table = read_table(source, request) if isinstance(source, Input) else read_frame(source, request)
    if not len(table.rows):
        raise DataError("there are no rows of data under the header. Check the export.")
    return table


def reading_options(entry: FileConfig, missing: tuple[str, ...]) -> DataConfig:
    """Another file takes the main one's markers for missing, but no other key: it may come from another program."""
    keys = {key: getattr(entry, key) for key in FileConfig.model_fields}
    return NO_OPTIONS.model_copy(update=keys | {"missing": missing + entry.missing})


def _main_files(source: Input | pd.DataFrame, request: Request) -> tuple[File, ...]:
    if not request.options.stack:
        return (File("", read_source(source, replace(request, spare=spare_columns_for([source]))), request),)
    inputs = {name: file_input(path) for name, path in stacked_files(request.options).items()}
    request = replace(request, spare=spare_columns_for(list(inputs.values())))
    files: dict[str, File] = {}
    start = 0
    for name, input in inputs.items():
        with naming(name):
            table = read_source(input, request)
        if twin := files.get(table.sha256):
            raise DataError(f"{name} is a copy of {twin.name}, so its rows would count twice. Remove one of them.")
        files[table.sha256] = File(name, table, request, start)
        start += len(table.rows)
    return tuple(files.values())


def _add_stems(table: WorkingTable, name: str, study: Study) -> None:
    for file in table.main:
        if header_key(name) in map(header_key, file.table.headers):
            raise DataError(f"data.stack: {file.name} has a column '{name}' already. Give the new column another name.")
    stems = [Path(file.name).with_name(file_input(Path(file.name)).stem).as_posix() for file in table.main]
    if len(set(stems)) < len(stems):
        twins = [file.name for file, stem in zip(table.main, stems, strict=True) if stems.count(stem) > 1]
        raise DataError(f"{twins[0]} and {twins[1]} may hold the same rows. Remove one, or give them different names.")
    cells = pa.chunked_array([pa.array(stems).take(table.file_of_row)])
    column = Column(cells, value_labels={stem: stem for stem in sorted(stems, key=str.casefold)}, nominal=True)
    table.make(name, column, study.variables.get(name, UNDECLARED))


def _joined_file(source: Path | pd.DataFrame, entry: JoinConfig, main: Request) -> File:
    """The file's keys under their own names, and its other columns under the config's, which hold any prefix."""
    prefix, keys = entry.prefix, tuple(entry.by.values())
    ours = set(map(header_key, entry.by))
    wanted = [name for name in main.columns if name.startswith(prefix) and header_key(name) not in ours]
    own = {name.removeprefix(prefix): name for name in wanted}
    declared = {header: main.declared(name) for header, name in own.items()}
    for our, their in entry.by.items():
        # These two settings of our key are about our file's layout.
        declared[their] = main.declared(their).model_copy(
            update={"position": None, "fill_down": None} if our == their else {}
        )
    options = reading_options(entry, main.options.missing)
    name, input = (source.name, file_input(source)) if isinstance(source, Path) else (FRAME, source)
    optional = (*own, *keys)
    request = Request(keys, declared, options, main.every_column, optional=optional, spare=spare_columns_for([input]))
    try:
        table = read_source(input, request)
    except DataError as error:
        raise DataError(f"joined {name}: {for_entry(error.marked, 'data.join')}") from None
    columns = {
        prefix + header: column for header, column in table.columns.items() if header in own or header not in keys
    }
    columns |= {key: table.columns[key] for key in keys}
    variables = {own[header]: declared[header] for header in own} | {key: declared[key] for key in keys}
    headers = tuple(prefix + header for header in table.headers)
    spare = {prefix + header: cells for header, cells in table.spare.items()}
    offered = tuple(own[header] for header in own if header in table.columns)
    return File(
        name, replace(table, columns=columns, headers=headers, spare=spare), Request(offered, variables, options)
    )


def _of_main(request: Request, joined: Sequence[File]) -> Request:
    """The main file must hold every column that no joined file does."""
    offered = {name for file in joined for name in file.request.columns}
    required = tuple(name for name in request.columns if name not in offered or name in request.options.join[0].by)
    notes = dict(request.notes)
    for name in required:
        others = [] if name in request.options.join[0].by else [_absence(name, file) for file in joined]
        notes[name] = " ".join((*others, notes.get(name, ""))).strip()
    return replace(request, columns=required, optional=request.columns, notes=notes)


def _absence(name: str, file: File) -> str:
    prefixed = (f"'{header}'" for header in file.table.headers if header_key(header).endswith(header_key(name)))
    near = near_name(name, file.table.headers) or next(prefixed, "")
    return f"{file.name} has {near}." if near else f"Nor is it in {file.name}."


def _join(table: WorkingTable, file: File, entry: JoinConfig, wanted: Sequence[str]) -> None:
    for name in (name for name in entry.by if name not in table.columns):
        raise DataError(f"its key '{name}' comes from a file that is joined later. List that file first.")
    theirs = WorkingTable((replace(file, name=""),))
    for name in entry.by.values():
        theirs.add(name, theirs.main)
    file = replace(file, partners=(partners := partners_in(table, theirs, entry)))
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
