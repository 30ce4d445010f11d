"""Some rows of a prepared table as a data set, which holds nothing of the other rows."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from report_pipeline.config.schema import Study
from report_pipeline.data.parse.questions import as_error, raise_questions
from report_pipeline.data.parse.values import Values
from report_pipeline.data.prepare.columns import ModelRows, PreparedTable
from report_pipeline.data.prepare.filter import RowSelection
from report_pipeline.data.prepare.groupings import groupings_of_rows
from report_pipeline.data.prepare.provenance import numbering, source_of
from report_pipeline.data.prepare.questions import questions_for
from report_pipeline.data.prepare.working_column import Positions
from report_pipeline.data.table import Mask
from report_pipeline.errors import DataError
from report_pipeline.records.dataset import Dataset, Exclusion, Source, Variable

# The only level of a categorical column in which a group has no value.
NO_LEVEL = "(none)"


@dataclass(frozen=True)
class _Group:
    """The rows of one report."""

    prepared: PreparedTable
    positions: Positions
    row_numbers: NDArray[Any]
    source: Source

    def among(self, rows: Mask) -> Mask:
        """These rows' flags for the group's rows alone."""
        return rows if len(rows) == len(self.positions) else rows[self.positions]

    def chosen(self, rows: Mask) -> Positions | slice:
        # A slice selects without copying.
        return slice(None) if len(rows) == len(self.positions) and rows.all() else self.positions[self.among(rows)]


def dataset_of(
    prepared: PreparedTable, study: Study, positions: Positions, source: Source, shares_joins: bool
) -> Dataset:
    """`shares_joins` says that other reports draw on the joined files too."""
    unusable = _unusable_columns(prepared, positions)
    usable = [name for name in prepared.variables if name not in unusable]
    row_numbers, stacked = numbering(prepared.table, positions)
    source = replace(source_of(prepared, positions, source, shares_joins), stacked=stacked)
    group = _Group(prepared, positions, row_numbers, source)
    dataset = _with_rows(_columns(group, usable, prepared.main.selection.kept), group, prepared.main)
    dataset = replace(dataset, unusable=unusable, units=prepared.units, outcomes=prepared.outcomes)
    arm = study.model.exposure if study.model.randomised else None
    if arm and dataset.exclusions:
        dataset = replace(dataset, exclusions=_exclusions(group, prepared.main.selection, prepared.values[arm]))
    if arm and len(dataset.frame) < group.among(prepared.subjects).sum():
        everyone = RowSelection(prepared.subjects, prepared.subjects, prepared.main.selection.dropped[:1])
        baseline = _columns(group, (name for name in prepared.baseline if name in usable), prepared.subjects)
        dataset = replace(dataset, before_where=_with_rows(baseline, group, ModelRows(everyone, prepared.main.roles)))
    variations = {name: _variation(dataset, group, rows) for name, rows in prepared.variations.items()}
    groupings = groupings_of_rows(prepared.groupings, group.chosen(prepared.main.selection.kept))
    return replace(dataset, variations=variations, candidate_groupings=groupings)


def _unusable_columns(prepared: PreparedTable, positions: Positions) -> dict[str, DataError]:
    """A question about the main analysis stops the report, and then the extra analyses' questions are listed too."""
    extras = {
        name: [asked.marked] if isinstance(asked, DataError) else questions_for(prepared.table, asked, positions)
        for name, asked in prepared.extras.items()
    }
    if main := questions_for(prepared.table, prepared.questions, positions):
        raise as_error(list(dict.fromkeys(chain(main, *extras.values()))))
    return {name: as_error(questions) for name, questions in extras.items() if questions}


def _columns(group: _Group, names: Iterable[str], rows: Mask) -> Dataset:
    kept, columns, variables = group.chosen(rows), {}, {}
    for name in names:
        columns[name], variables[name] = _column(group.prepared.values[name], group.prepared.variables[name], kept)
    index = group.row_numbers if isinstance(kept, slice) else group.row_numbers[group.among(rows)]
    return Dataset(pd.DataFrame(columns, index=index, copy=False), variables, group.source)


def _with_rows(dataset: Dataset, group: _Group, rows: ModelRows) -> Dataset:
    exclusions = _exclusions(group, rows.selection)
    if not len(dataset.frame):
        conditions = "; ".join(
            cause.detail if cause.cause == "where" else f"{cause.detail} has a value"
            for cause in exclusions
            if cause.cause != "totals" and cause.rows
        )
        raise DataError(f"no row meets the conditions of `where` ({conditions}). Check their values.")
    return rows.roles.given_to(replace(dataset, exclusions=exclusions), group.chosen(rows.selection.kept))


def _variation(main: Dataset, group: _Group, rows: ModelRows | DataError) -> Dataset | DataError:
    """Cut from the main data set, so that the two agree in their levels and their origins of dates."""
    if isinstance(rows, DataError):
        return rows
    try:
        asked = [(question, rows.selection.in_doubt) for question in rows.questions]
        raise_questions(questions_for(group.prepared.table, asked, group.positions))
        kept = rows.selection.kept[group.chosen(group.prepared.main.selection.kept)]
        frame = main.frame if kept.all() else main.frame[kept]
        return _with_rows(Dataset(frame, main.variables, main.source, unusable=main.unusable), group, rows)
    except DataError as error:
        return error


def _exclusions(group: _Group, selection: RowSelection, arms: Values | None = None) -> tuple[Exclusion, ...]:
    counted = []
    for cause, dropped, _ in selection.dropped:
        cause = replace(cause, rows=int(np.count_nonzero(group.among(dropped))))
        if arms and arms.kind == "categorical" and cause.cause != "totals":
            counts = np.bincount(arms.data[group.chosen(dropped)] + 1)[1:].tolist()
            cause = replace(cause, by_level=tuple(pair for pair in zip(arms.levels, counts, strict=False) if pair[1]))
        counted.append(cause)
    return tuple(cause for cause in counted if cause.rows or cause.cause == "where")


def _column(values: Values, variable: Variable, kept: Positions | slice) -> tuple[object, Variable]:
    data = values.data[kept]
    if values.kind == "numeric":
        return data, variable
    if values.kind == "date":
        # New Year's Day, as the earliest date itself may be someone's birthday.
        earliest = 0 if np.isnan(data).all() else int(np.floor(np.nanmin(data)))
        origin = np.datetime64(earliest, "D").astype("datetime64[Y]").astype("datetime64[D]")
        return data - origin.astype(np.int64), replace(variable, date_origin=date.fromisoformat(str(origin)))
    # A level that only other groups have would disclose their rows, even as the reference.
    used = np.bincount(data + 1, minlength=len(values.levels) + 1)[1:] > 0
    levels = tuple(level for level, is_used in zip(values.levels, used, strict=True) if is_used) or (NO_LEVEL,)
    reference = variable.reference if variable.reference in levels else levels[0]
    places = np.r_[np.cumsum(used) - 1, -1].astype(np.int16)
    codes = tuple((code, level) for code, level in variable.codes if level in levels)
    categories = pd.Categorical.from_codes(places[data], dtype=_category_type(levels), validate=False)
    return categories, replace(variable, levels=levels, reference=reference, codes=codes)


@lru_cache(maxsize=256)
def _category_type(levels: tuple[str, ...]) -> pd.CategoricalDtype:
    """Building one costs more than the rest of a small group's data set."""
    return pd.CategoricalDtype(levels)
