"""Read the main and the joined files. Arrow lets threads run together, so the joined ones are read meanwhile."""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, replace
from itertools import permutations
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING

from report_pipeline.config.data import DataConfig, FileConfig, JoinConfig
from report_pipeline.data.names import header_key
from report_pipeline.data.parse.cells import as_text
from report_pipeline.data.prepare.groupings import spare_columns_for
from report_pipeline.data.prepare.questions import for_entry
from report_pipeline.data.prepare.working_column import File
from report_pipeline.data.read.dispatch import naming, read_sheets, read_table
from report_pipeline.data.read.frame import read_frame
from report_pipeline.data.sources import Input, file_input, stack_labels, stacked_files
from report_pipeline.data.table import NO_OPTIONS, Request, Table
from report_pipeline.errors import DataError, nearest

if TYPE_CHECKING:
    import pandas as pd

FRAME = "data frame"
FEWEST_ALIKE, COMPARED_CELLS = 10, 10_000
NO_ROWS = "there are no rows of data under the header. Check the export."


@dataclass(frozen=True)
class _Offer:
    """What a joined file's header shows, under the config's names."""

    file: str
    headers: tuple[str, ...]
    columns: tuple[str, ...]


def read_files(
    source: Input | pd.DataFrame, request: Request, frames: Mapping[int, pd.DataFrame], background: Executor
) -> tuple[tuple[File, ...], list[File]]:
    """The main files and the joined ones. What the main ones must hold is known from the others' headers."""
    offers, reads = [], []
    for place, entry in enumerate(request.options.join):
        news: SimpleQueue[_Offer | Future[File]] = SimpleQueue()
        reads.append(background.submit(_joined_file, frames.get(place, entry.path), entry, request, news.put))
        # A read that ends before it has a header has failed.
        reads[-1].add_done_callback(news.put)
        if isinstance(offer := news.get(), _Offer):
            offers.append(offer)
        else:
            offer.result()
    try:
        main = _main_files(source, _of_main(request, offers) if offers else request)
    finally:
        joined = [read.result() for read in reads]
    return main, joined


def read_source(source: Input | pd.DataFrame, request: Request) -> Table:
    table = read_table(source, request) if isinstance(source, Input) else read_frame(source, request)
    if not len(table.rows):
        raise DataError(NO_ROWS)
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
    files: list[File] = []
    start = 0
    for (name, input), stem in zip(inputs.items(), stack_labels(request.options, inputs), strict=True):
        with naming(name):
            tables = (
                read_sheets(input, request) if request.options.takes_every_sheet else {"": read_table(input, request)}
            )
        for sheet, table in tables.items():
            own = "/".join(filter(None, (stem, sheet))) if len(inputs) > 1 else sheet or stem
            file = File(f"{name}, sheet {sheet}" if sheet else name, table, request, start, stem=own)
            files.append(file)
            start += len(table.rows)
    if not start:
        raise DataError(NO_ROWS)
    _refuse_copies(files)
    return tuple(files)


def _refuse_copies(files: Sequence[File]) -> None:
    """By the cells that were read, since a copy may be another sheet, or a later export that has grown."""
    files = [file for file in files if len(file.table.rows)]
    cells = [{**file.table.spare} | {name: part.cells for name, part in file.table.columns.items()} for file in files]
    shared = [name for name in cells[0] if all(name in own for own in cells)]
    size = max(FEWEST_ALIKE, COMPARED_CELLS // (len(files) * max(len(shared), 1)))
    heads = [set(zip(*(as_text(own[name][:size]).to_pylist() for name in shared), strict=True)) for own in cells]
    # Rows that often repeat within a file would be found in another by chance.
    varied = [
        len(head) >= max(FEWEST_ALIKE, 0.9 * min(size, len(file.table.rows)))
        for file, head in zip(files, heads, strict=True)
    ]
    for place, other in permutations(range(len(files)), 2):
        if heads[other] <= heads[place]:
            labels = ([part.value_labels for part in files[at].table.columns.values()] for at in (place, other))
            if (varied[place] and varied[other]) or (cells[place] == cells[other] and operator.eq(*labels)):
                raise DataError(
                    f"{files[other].name} is a copy of {files[place].name}, or of part of it, so its rows would count "
                    "twice. Remove one."
                )


def _joined_file(source: Path | pd.DataFrame, entry: JoinConfig, main: Request, tell: Callable[[_Offer], None]) -> File:
    """The file's keys under their own names, and its other columns under the config's, which hold any prefix."""
    prefix, keys = entry.prefix, tuple(entry.by.values())
    ours = set(map(header_key, entry.by))
    wanted = [name for name in main.columns if name.startswith(prefix) and header_key(name) not in ours]
    own = {name.removeprefix(prefix): name for name in wanted}
    declared = {header: main.declared(name) for header, name in own.items()}
    for our, their in entry.by.items():
        # These two settings of our key are about our file's layout.
        unset = {"position": None, "fill_down": None} if our == their else {}
        declared[their] = main.declared(their).model_copy(update=unset)
        if our != their:
            missing = declared[their].missing + main.declared(our).missing
            declared[their] = declared[their].model_copy(update={"missing": missing})
    options = reading_options(entry, main.options.missing)
    name, input = (source.name, file_input(source)) if isinstance(source, Path) else (FRAME, source)

    def offer(headers: Sequence[str], found: Collection[str]) -> _Offer:
        offered = tuple(own[header] for header in own if header in found)
        return _Offer(name, tuple(prefix + header for header in headers), offered)

    outcome = tuple(header for header in own if own[header] in main.outcome)
    request = Request(keys, declared, options, main.every_column, optional=(*own, *keys), outcome=outcome)
    request = replace(request, spare=spare_columns_for([input]), on_header=lambda *header: tell(offer(*header)))
    try:
        table = read_source(input, request)
    except DataError as error:
        raise DataError(f"joined {name}: {for_entry(error.marked, 'data.join')}") from None
    columns = {
        prefix + header: column for header, column in table.columns.items() if header in own or header not in keys
    }
    columns |= {key: table.columns[key] for key in keys}
    variables = {own[header]: declared[header] for header in own} | {key: declared[key] for key in keys}
    spare = {prefix + header: cells for header, cells in table.spare.items()}
    offered = offer(table.headers, table.columns)
    table = replace(table, columns=columns, headers=offered.headers, spare=spare)
    return File(name, table, Request(offered.columns, variables, options))


def _of_main(request: Request, offers: Sequence[_Offer]) -> Request:
    """The main file must hold every column that no joined file does."""
    offered = {name for offer in offers for name in offer.columns}
    first_keys = request.options.join[0].by
    required = tuple(name for name in request.columns if name not in offered or name in first_keys)
    notes = dict(request.notes)
    for name in required:
        others = [] if name in first_keys else [_absence(name, offer) for offer in offers]
        notes[name] = " ".join((*others, notes.get(name, ""))).strip()
    return replace(request, columns=required, optional=request.columns, notes=notes)


def _absence(name: str, offer: _Offer) -> str:
    prefixed = (header for header in offer.headers if header_key(header).endswith(header_key(name)))
    near = nearest(name, offer.headers) or next(prefixed, "")
    return f"{offer.file} has '{near}'." if near else f"Nor is it in {offer.file}."
