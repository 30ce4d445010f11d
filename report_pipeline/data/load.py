"""An input or a data frame to the data sets that the model stage fits."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from report_pipeline.config.data import DataConfig, TableConfig
from report_pipeline.config.load import validated
from report_pipeline.config.model import as_typed
from report_pipeline.config.schema import Config, Study
from report_pipeline.data.limits import MOST_GROUPS
from report_pipeline.data.names import tidy
from report_pipeline.data.parse.cells import cell_text, distinct
from report_pipeline.data.parse.levels import read_levels
from report_pipeline.data.parse.values import Values, rules_for
from report_pipeline.data.prepare.columns import PreparedTable, prepare
from report_pipeline.data.read.dispatch import naming, read_table
from report_pipeline.data.read.frame import read_frame
from report_pipeline.data.sources import Input
from report_pipeline.data.table import Mask, Request, Table, request_for
from report_pipeline.errors import DataError
from report_pipeline.records.dataset import Dataset, Source, Variable

Positions = NDArray[np.intp] | slice
# A slice selects without copying.
EVERY_ROW = slice(None)
NO_GROUP = "(blank)"
LONGEST_QUOTED = 40
MOST_FOOT_ROWS = 30


@dataclass(frozen=True)
class GroupData:
    """One report's rows, or why they cannot be used."""

    group: str | None
    dataset: Dataset | None
    error: str | None = None


def load_datasets(input: Input, config: Config) -> list[GroupData]:
    request = request_for(config, config.data)
    with naming(input.name):
        parts = parts_of(read_table(input, request), config, request, input.name)
    # Arrow keeps freed memory for itself, and the model stage needs it.
    pa.default_memory_pool().release_unused()
    return parts


def parts_of(table: Table, study: Study, request: Request, name: str) -> list[GroupData]:
    prepared = prepare(table, study, request)
    source = Source(name, table.sha256, reading=table.reading)
    if request.options.split_by:
        return list(_split(table, prepared, request, request.options.split_by, source))
    return [GroupData(None, _dataset(table, prepared, EVERY_ROW, source))]


def dataset_from_frame(frame: pd.DataFrame, study: Study, data: Mapping[str, Any] | None = None) -> Dataset:
    """`data` holds the keys of the config's section that apply to any table."""
    options = validated(TableConfig, data or {}, "analyse: data")
    request = request_for(study, DataConfig.model_construct(**dict(options)))
    with naming("data frame"):
        table = read_frame(frame, request)
        dataset = _dataset(table, prepare(table, study, request), EVERY_ROW, Source("data frame", ""))
    # The columns may be views of the caller's, which can change later.
    dataset = replace(dataset, frame=dataset.frame.copy())
    return replace(dataset, source=replace(dataset.source, sha256=rows_digest(dataset)))


def rows_digest(dataset: Dataset) -> str:
    """A hash of what a data set says, wherever its rows stand in the file."""
    meaning = (list(dataset.variables.values()), dataset.exclusions, list(dataset.roles))
    digest = hashlib.sha256(repr(meaning).encode())
    columns = [column.array for _, column in dataset.frame.items()]
    for numbers in (*(getattr(column, "codes", column) for column in columns), *dataset.roles.values()):
        digest.update(np.ascontiguousarray(numbers).data)
    return digest.hexdigest()


def _split(table: Table, prepared: PreparedTable, request: Request, name: str, source: Source) -> Iterator[GroupData]:
    column = table.columns[name]
    words = distinct(column.cells)
    if len(words.texts) > MOST_GROUPS:
        raise DataError(
            f"data.split_by: '{name}' has {len(words.texts):,} values, over the limit of {MOST_GROUPS:,}. "
            "Split by a column such as the site."
        )
    groups = read_levels(words, column, rules_for(name, table, request))
    # A group that `where` rules out by name, or that is only a totals row, is not owed a report.
    unwanted = np.logical_or.reduce([rows for _, rows, tested in prepared.dropped if tested in (None, name)])
    by_group = np.argsort(groups.data.astype(np.int16), kind="stable")
    ungrouped, *grouped = np.split(by_group, np.cumsum(np.bincount(groups.data + 1))[:-1])
    if unwanted.all():
        raise DataError("no row meets the conditions in data.where. Check their values.")
    for group, positions in zip(groups.levels, grouped, strict=False):
        if not unwanted[positions].all():
            try:
                yield GroupData(group, _dataset(table, prepared, positions, replace(source, group=group)))
            except DataError as error:
                yield GroupData(group, None, f"{source.name}: {error}")
    # These rows could be any group's, so no group's report can count them.
    if len(lost := ungrouped[prepared.kept[ungrouped]]):
        message = (
            f"{source.name}: row {table.rows[lost[0]]} has no usable value of '{name}', so it is in no report "
            f"({len(lost):,} in all). Fill it in, or leave such rows out with "
            f"`data: {{where: [{{column: {as_typed(name)}, present: true}}]}}`."
        )
        if (text := tidy(cell_text(column.cells[lost[0]].as_py()))).isalpha() and name not in prepared.private:
            message += f" If '{text}' is a group's name, list every group in variables.{as_typed(name)}.levels."
        yield GroupData(NO_GROUP, None, message)


def _dataset(table: Table, prepared: PreparedTable, positions: Positions, source: Source) -> Dataset:
    _raise_first_fault(table, prepared, positions)
    counted = (replace(cause, rows=int(rows[positions].sum())) for cause, rows, _ in prepared.dropped)
    exclusions = tuple(cause for cause in counted if cause.rows or cause.cause == "where")
    passed = prepared.kept[positions]
    kept = positions if passed.all() else _selected(positions, passed)
    if not passed.any():
        conditions = "; ".join(cause.detail for cause in exclusions if cause.cause == "where" and cause.rows)
        raise DataError(f"no row meets the conditions in data.where ({conditions}). Check their values.")
    columns, variables = {}, {}
    for name, values in prepared.values.items():
        columns[name], variables[name] = _column(values, prepared.variables[name], kept)
    return Dataset(
        pd.DataFrame(columns, index=table.rows[kept], copy=False),
        variables,
        source,
        exclusions,
        {role: keys[kept] if role == "order" else _renumbered(keys[kept]) for role, keys in prepared.roles.items()},
    )


def _selected(positions: Positions, chosen: Mask) -> NDArray[np.intp]:
    return np.flatnonzero(chosen) if isinstance(positions, slice) else positions[chosen]


def _raise_first_fault(table: Table, prepared: PreparedTable, positions: Positions) -> None:
    for name, fault in prepared.faults:
        if len(bad := _selected(positions, fault.rows[positions])):
            value = "…" if name in prepared.private else tidy(cell_text(table.columns[name].cells[bad[0]].as_py()))
            value = value if len(value) <= LONGEST_QUOTED else value[:LONGEST_QUOTED] + "…"
            more = f" (and {len(bad) - 1:,} more)" if len(bad) > 1 else ""
            place = f"column '{name}', row {table.rows[bad[0]]}{more}"
            raise DataError(f"{place}: '{value}' {fault.explain(value)}{_early_end(table.rows, bad[0])}")


def _early_end(rows: NDArray[np.int64], bad: int) -> str:
    """A bad cell under a blank row near the foot may belong to a second table."""
    above = rows[max(len(rows) - MOST_FOOT_ROWS, len(rows) // 2) : bad + 1]
    ends = above[:-1][np.diff(above) > 1]
    return f" If the table ends at row {ends[0]}, set `data: {{last_row: {ends[0]}}}`." if len(ends) else ""


def _column(values: Values, variable: Variable, kept: Positions) -> tuple[object, Variable]:
    data = values.data[kept]
    if values.kind == "numeric":
        return data, variable
    if values.kind == "date":
        # New Year's Day, as the earliest date itself may be someone's birthday.
        earliest = 0 if np.isnan(data).all() else int(np.floor(np.nanmin(data)))
        origin = np.datetime64(earliest, "D").astype("datetime64[Y]").astype("datetime64[D]")
        return data - origin.astype(np.int64), replace(variable, date_origin=date.fromisoformat(str(origin)))
    # Levels that only other groups have would disclose their rows.
    used = np.bincount(data + 1, minlength=len(values.levels) + 1)[1:] > 0
    used[values.levels.index(variable.reference)] = True
    levels = tuple(level for level, is_used in zip(values.levels, used, strict=True) if is_used)
    places = np.r_[np.cumsum(used) - 1, -1].astype(np.int16)
    codes = tuple((code, level) for code, level in variable.codes if level in levels)
    categories = pd.Categorical.from_codes(places[data], dtype=_category_type(levels), validate=False)
    return categories, replace(variable, levels=levels, codes=codes)


@lru_cache(maxsize=256)
def _category_type(levels: tuple[str, ...]) -> pd.CategoricalDtype:
    """Building one costs more than the rest of a small group's data set."""
    return pd.CategoricalDtype(levels)


def _renumbered(codes: NDArray[np.float64]) -> NDArray[np.float64]:
    """Number by first appearance, so that the codes owe nothing to other groups."""
    numbers = pd.factorize(codes)[0]
    return np.where(numbers < 0, np.nan, numbers)
