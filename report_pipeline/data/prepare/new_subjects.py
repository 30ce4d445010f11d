"""Rows to predict for, read as the fitted rows were. A value that cannot be used fails its own row alone."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from report_pipeline.config.data import FileConfig
from report_pipeline.config.derive import sources_of
from report_pipeline.config.schema import Study
from report_pipeline.data.names import level_key
from report_pipeline.data.parse.cells import as_text, cell_text
from report_pipeline.data.parse.levels import find_level, level_lookup
from report_pipeline.data.parse.units import are_known_units, unit_key
from report_pipeline.data.parse.values import Kind, Values
from report_pipeline.data.prepare.derive import as_fitted, derive
from report_pipeline.data.prepare.files import FRAME, read_source, reading_options
from report_pipeline.data.prepare.needs import with_sources
from report_pipeline.data.prepare.operands import ColumnReader
from report_pipeline.data.prepare.outcomes import events_of
from report_pipeline.data.prepare.questions import for_entry
from report_pipeline.data.prepare.working import WorkingTable
from report_pipeline.data.prepare.working_column import File, Positions, Question
from report_pipeline.data.sources import file_input
from report_pipeline.data.table import Mask, Request
from report_pipeline.errors import DataError, private, suggestion
from report_pipeline.records.dataset import Dataset, NewSubjects

NO_KEYS = FileConfig.model_construct()


@dataclass(frozen=True)
class NewTable:
    """The file as read and derived. It is read once, however many reports score it."""

    table: WorkingTable
    kept: pd.DataFrame
    groups: Values | None
    """Each row's group, where the reports are split and the file has that column."""

    def rows_of(self, group: str | None) -> Positions:
        if self.groups is None or group is None:
            return np.arange(len(self.kept))
        return np.flatnonzero(_is_among(self.groups, [group]))

    def unclaimed(self, groups: Iterable[str] | None) -> Positions:
        """The rows that none of these groups scores; or, where the groups are not all known, the rows without one."""
        if self.groups is None:
            return np.zeros(0, np.intp)
        return np.flatnonzero(~_is_among(self.groups, self.groups.levels if groups is None else groups))


def _is_among(values: Values, levels: Iterable[str]) -> Mask:
    keys = set(map(level_key, levels))
    return np.isin(values.data, [place for place, level in enumerate(values.levels) if level_key(level) in keys])


def read_subjects(frame: pd.DataFrame, study: Study, fitted: Dataset, missing: tuple[str, ...] = ()) -> NewSubjects:
    """`missing` holds the markers of `data.missing`."""
    study = study.model_copy(update={"derive": as_fitted(study.derive, fitted.source.derived)})
    return subjects_of(read_new_table(frame, study, (), missing), study, fitted)


def read_new_table(
    source: Path | pd.DataFrame,
    study: Study,
    keep: Sequence[str],
    missing: tuple[str, ...],
    split_by: str | None = None,
) -> NewTable:
    is_file = isinstance(source, Path)
    predictors = study.model.predictor_columns
    names = with_sources((*study.model.columns, *keep, *filter(None, [split_by])), study.derive)
    # A position is a place in the fitted file; only a file without a header can be meant to have the same layout.
    options = reading_options(study.scoring if study.scoring and is_file else NO_KEYS, missing)
    placeless = {"position": None} if options.header else {}
    declared = {name: entry.model_copy(update=placeless) for name, entry in study.variables.items()}
    required = tuple(name for name in dict.fromkeys((*predictors, *keep)) if name not in study.derive)
    request = Request(required, declared, options, optional=names)
    try:
        file = File("", read_source(file_input(source) if isinstance(source, Path) else source, request), request)
        table = _derived(file, study, names, (*predictors, *keep))
    except DataError as error:
        raise DataError(f"{source.name if is_file else FRAME}: {for_entry(error.marked, 'predict')}") from None
    kept = {name: as_text(table.columns[name].cells).fill_null("").to_pylist() for name in keep}
    groups = table.columns[split_by].read_as("categorical") if split_by and split_by in table.columns else None
    return NewTable(table, pd.DataFrame(kept, index=table.rows, dtype=object), groups)


def subjects_of(new: NewTable, study: Study, fitted: Dataset, group: str | None = None) -> NewSubjects:
    positions, columns = new.rows_of(group), {}
    problems = np.full(len(positions), None, dtype=object)
    for name in reversed(study.model.predictor_columns):
        column, variable = new.table.columns[name], fitted.variables[name]
        kind: Kind = "categorical" if variable.levels else "date" if variable.date_origin else "numeric"
        values = column.read_as(kind)
        data = values.data[positions]
        if variable.levels:
            lookup = level_lookup(variable.levels, variable.codes)
            found = [find_level(level, lookup) for level in values.levels]
            places = np.array([*(variable.levels.index(level) if level else -1 for level in found), -1])[data]
            columns[name] = pd.Categorical.from_codes(places, variable.levels)
            unseen = np.array([f"no fitted row has the level '{level}' of '{name}'" for level in values.levels], object)
            problems[(places < 0) & (data >= 0)] = unseen[data[(places < 0) & (data >= 0)]]
        else:
            origin = np.datetime64(variable.date_origin or "1970-01-01", "D").astype(np.int64)
            columns[name] = data - origin
            if values.kind != kind:
                problems[:] = f"'{name}' holds dates, but was fitted as a number"
        problems[~values.present[positions]] = f"no value for '{name}'"
        for question in reversed(column.questions(values, np.ones(len(new.kept), dtype=bool))):
            for place in np.flatnonzero(question.affected[positions]):
                problems[place] = _problem(question, positions[place], new.table)
    if mismatch := _other_unit(new.table, fitted.units):
        problems[:] = mismatch
    frame = pd.DataFrame(dict(reversed(columns.items())), index=new.table.rows[positions])
    outcome = _outcome(new.table, study.model.outcome.column, fitted)
    return NewSubjects(
        frame, new.kept.iloc[positions], tuple(problems), None if outcome is None else outcome[positions]
    )


def _outcome(table: WorkingTable, name: str, fitted: Dataset) -> NDArray[np.float64] | None:
    """None where the file lacks it, or has it in another unit. A doubtful value costs its row no score."""
    if name not in table.columns or _other_unit(table, {name: fitted.variables[name].unit}):
        return None
    if event := fitted.variables[name].event:
        return events_of(table.columns[name], event)
    values = table.columns[name].read_as("numeric")
    usable = values.present.copy()
    for question in table.columns[name].questions(values, np.ones(len(usable), dtype=bool)):
        usable &= ~question.affected
    return np.where(usable, values.data, np.nan) if usable.any() and values.kind == "numeric" else None


def _other_unit(table: WorkingTable, fitted: Mapping[str, str]) -> str | None:
    """The first column that is in another unit than when it was fitted. Words under a header may be no unit at all."""
    for name in (name for name in fitted if name in table.columns):
        values = table.columns[name].read_as("numeric")
        unit = table.columns[name].unit(values)
        if unit_key(unit) != unit_key(fitted[name]) and (values.unit or are_known_units(unit, fitted[name])):
            return f"'{name}' is in {unit}, but was fitted in {fitted[name]}"
    return None


def _derived(file: File, study: Study, names: Sequence[str], needed: Sequence[str]) -> WorkingTable:
    """A derived column is computed where the file has its sources, and else read from the file."""
    table = WorkingTable((file,))
    for name in file.table.columns:
        table.add(name, (file,))
    derivations = {}
    for name, derivation in study.derive.items():
        if name in names and all(source in table.columns or source in derivations for source in sources_of(derivation)):
            derivations[name] = derivation
    if lacking := [name for name in needed if name not in table.columns and name not in derivations]:
        name = lacking[0]
        sources = [source for source in with_sources([name], study.derive) if source not in study.derive]
        absent = next(source for source in sources if source not in table.columns)
        hint = private(suggestion(absent, filter(None, file.table.headers)), "")
        raise DataError(f"there is no column '{name}', nor '{absent}' to derive it from. Add one of them. {hint}")
    everyone = np.ones(len(table.rows), dtype=bool)
    derive(derivations, study.variables, ColumnReader(table, everyone, everyone, whole=False), everyone)
    return table


def _problem(question: Question, position: int, table: WorkingTable) -> str:
    position = position if question.via is None else question.via[position]
    # The remedy that follows the first sentence is for the config's author.
    reason = DataError(question.fault.explain("")).full.partition(". ")[0].removesuffix(".")
    if not question.column:
        return f"row {table.rows[position]} {reason}"
    cell = cell_text(table.columns[question.column].cells[position].as_py())
    return f"'{cell}' in '{question.column}' {reason}"
