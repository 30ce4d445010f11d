"""An input or a data frame to the data sets that the model stage fits."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from report_pipeline.config.data import DataConfig, TableConfig
from report_pipeline.config.load import validated
from report_pipeline.config.schema import Config, Study
from report_pipeline.data.prepare.assemble import assemble
from report_pipeline.data.prepare.columns import prepare
from report_pipeline.data.prepare.datasets import dataset_of
from report_pipeline.data.prepare.derive import as_fitted
from report_pipeline.data.prepare.files import FRAME
from report_pipeline.data.prepare.new_subjects import NewTable, read_new_table, subjects_of
from report_pipeline.data.prepare.split import split
from report_pipeline.data.prepare.working import WorkingTable
from report_pipeline.data.prepare.working_column import Positions
from report_pipeline.data.read.dispatch import naming
from report_pipeline.data.sources import Input, find_inputs, joint_digest
from report_pipeline.errors import ConfigError, DataError
from report_pipeline.memory import releasing_memory
from report_pipeline.records.dataset import Dataset, NewSubjects, Source

UNSCORED = "(not scored)"


@dataclass(frozen=True)
class GroupData:
    """One report's rows, or why they cannot be used."""

    group: str | None
    dataset: Dataset | None
    error: DataError | None = None


def load_datasets(input: Input, config: Config) -> list[GroupData]:
    with naming(input.name), releasing_memory(), _system_memory():
        return list(_parts(assemble(input, config, config.data), config, config.data, input.name))


def dataset_from_frame(frame: pd.DataFrame, study: Study, data: Mapping[str, Any] | None = None) -> Dataset:
    """`data` holds the keys of the config's section that apply to any table. A joined table may be a data frame."""
    if not isinstance(frame, pd.DataFrame):
        raise DataError(
            f"analyse takes a pandas DataFrame, not a {type(frame).__name__}. Read a file with pandas first."
        )
    data, frames = _without_frames(data or {})
    options = DataConfig.model_construct(**dict(validated(TableConfig, data, "analyse: data")))
    with naming(FRAME):
        (part,) = _parts(assemble(frame, study, options, frames), study, options, FRAME)
    dataset = part.dataset
    assert dataset is not None
    return replace(dataset, source=replace(dataset.source, sha256=rows_digest(dataset)))


def rows_digest(dataset: Dataset) -> str:
    """A hash of what a data set says, wherever its rows stand in the file."""
    digest = hashlib.sha256()
    for content in _contents(dataset):
        digest.update(np.ascontiguousarray(content).data if isinstance(content, np.ndarray) else repr(content).encode())
    return digest.hexdigest()


def _contents(part: Dataset | NewSubjects | Exception | None) -> Iterator[object]:
    if part is None or isinstance(part, Exception):
        yield part
        return
    yield from (np.asarray(getattr(column.array, "codes", column.array)) for _, column in part.frame.items())
    if isinstance(part, NewSubjects):
        yield part.kept.to_dict("list"), part.problems
        return
    source, groupings = part.source, part.candidate_groupings
    yield list(part.variables.values()), part.exclusions, source.joins, source.derived, source.stacked, source.limits
    yield list(part.roles), list(groupings), list(part.variations), *part.unusable.items()
    yield from (*part.roles.values(), part.psus_by_stratum, *(grouping.codes for grouping in groupings.values()))
    for other in (*part.variations.values(), part.before_where, part.new_subjects):
        yield from _contents(other)


def _parts(table: WorkingTable, study: Study, options: DataConfig, name: str) -> Iterator[GroupData]:
    prepared = prepare(table, study, options)
    derivations = as_fitted(study.derive, (entry.record for entry in prepared.derived.values()))
    new = _new_table(study.model_copy(update={"derive": derivations}), options)
    files = (*table.main, *table.empty, *table.joined, *(new.table.main if isinstance(new, NewTable) else ()))
    source = Source(name, joint_digest(file.table.sha256 for file in files))
    patterns = () if options.stack else options.path
    shares_joins = bool(options.split_by or patterns[1:]) or any(not path.exists() for path in patterns)

    def dataset_for(group: str | None, positions: Positions) -> Dataset:
        dataset = dataset_of(prepared, study, positions, replace(source, group=group), shares_joins)
        subjects = subjects_of(new, study, dataset, group) if isinstance(new, NewTable) else new
        return replace(dataset, new_subjects=subjects)

    if not options.split_by:
        yield GroupData(None, dataset_for(None, np.arange(len(table.rows))))
        return
    groups = dict(split(prepared, options.split_by))
    for group, rows in groups.items():
        try:
            if isinstance(rows, DataError):
                raise rows
            yield GroupData(group, dataset_for(group, rows))
        except DataError as error:
            yield GroupData(group, None, error.within(name))
    if study.scoring and isinstance(new, NewTable):
        # Another input may hold the groups that this one lacks.
        is_only_input = bool(options.stack) or not find_inputs(options)[1:]
        if len(rows := new.unclaimed(groups if is_only_input else None)):
            yield GroupData(UNSCORED, None, _unscored(new.table.rows[rows], study.scoring.path, options.split_by))


def _unscored(rows: NDArray[np.int64], path: Path, split_by: str) -> DataError:
    return DataError(
        f"{path.name}: row {rows[0]} has no value of '{split_by}' for which there is a report, so it is not scored "
        f"({len(rows):,} in all). Correct the value, or remove such rows."
    )


def _new_table(study: Study, options: DataConfig) -> NewTable | DataError | None:
    if not study.scoring:
        return None
    try:
        return read_new_table(study.scoring.path, study, study.scoring.keep, options.missing, options.split_by)
    except DataError as error:
        return error


@contextmanager
def _system_memory() -> Iterator[None]:
    """Arrow's own allocator is slow to get a table's worth of memory, and keeps it from the model stage."""
    usual = pa.default_memory_pool()
    pa.set_memory_pool(pa.system_memory_pool())
    try:
        yield
    finally:
        pa.set_memory_pool(usual)


def _without_frames(data: Any) -> tuple[Any, dict[int, pd.DataFrame]]:
    """The config knows only paths, so a joined data frame is set aside under its place in the list."""
    joins = data.get("join") if isinstance(data, Mapping) else None
    if joins is None:
        return data, {}
    if isinstance(joins, pd.DataFrame):
        raise ConfigError('analyse: data: join needs its key too, as in {"join": {"path": frame, "by": "id"}}.')
    entries, frames = list(joins) if isinstance(joins, list | tuple) else [joins], {}
    for place, entry in enumerate(entries):
        if isinstance(entry, Mapping) and isinstance(entry.get("path"), pd.DataFrame):
            entries[place], frames[place] = {**entry, "path": FRAME}, entry["path"]
    return {**data, "join": entries}, frames
