"""The columns that group, order and weight a model's rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from report_pipeline.config.model import ModelConfig, Role
from report_pipeline.data.parse.identifiers import anonymous_codes
from report_pipeline.data.parse.values import rules_for
from report_pipeline.data.prepare.working import WorkingTable
from report_pipeline.data.prepare.working_column import Positions, Question
from report_pipeline.data.table import Floats, Mask
from report_pipeline.errors import DataError
from report_pipeline.records.dataset import Dataset


@dataclass(frozen=True)
class Roles:
    """For every row of the working table."""

    columns: Mapping[Role, Floats]
    psus_by_stratum: NDArray[np.int64] | None
    questions: tuple[Question, ...]

    def given_to(self, dataset: Dataset, kept: Positions | slice) -> Dataset:
        """The data set of these rows, with their roles."""
        roles = {
            role: renumbered(column[kept]) if role in ("id", "cluster", "psu") else column[kept]
            for role, column in self.columns.items()
        }
        return replace(dataset, roles=roles, psus_by_stratum=self.psus_by_stratum)


def roles_of(model: ModelConfig, table: WorkingTable, rows: Mask, kept: Mask) -> Roles:
    """`rows` are all but the totals, and `kept` those that pass `where`."""
    roles: dict[Role, Floats] = {}
    questions = [question for name in model.grouping_columns for question in table.columns[name].questions_as_key()]
    groupings: dict[Role, tuple[str, ...]] = {"id": model.id_columns, "cluster": model.cluster_columns}
    for role, names in groupings.items():
        if names:
            roles[role] = combined_codes([table.columns[name].anonymous for name in names])
    if "id" not in roles and (records := _records(table)) is not None:
        roles["id"] = records
    if model.order_by:
        column = table.columns[model.order_by]
        if column.values.kind == "categorical":
            raise DataError(f"model.order_by: '{column.name}' holds text. Name a column of dates or numbers.")
        roles["order"] = column.values.instants
        questions += column.questions(column.values, kept)
    if model.weight_column:
        column = table.columns[model.weight_column]
        if column.values.kind != "numeric":
            raise DataError(f"the weights '{column.name}' are not numbers. Name a column of numbers.")
        roles["weight"] = column.values.data
        questions += column.questions(column.values, kept)
    if not model.survey:
        return Roles(roles, None, tuple(questions))
    strata, psus = model.survey.strata, model.survey.psu
    strata_codes = table.columns[strata].anonymous if strata else np.zeros(len(rows))
    units = table.columns[psus].anonymous if psus else roles.get("id", np.arange(len(rows), dtype=np.float64))
    roles["stratum"] = renumbered(np.where(rows, strata_codes, np.nan))
    roles["psu"] = combined_codes([roles["stratum"], units])
    first_rows = ~pd.Index(roles["psu"]).duplicated() & ~np.isnan(roles["psu"])
    count = int(np.nanmax(roles["stratum"], initial=-1)) + 1
    return Roles(roles, np.bincount(roles["stratum"][first_rows].astype(np.intp), minlength=count), tuple(questions))


def _records(table: WorkingTable) -> Floats | None:
    """The subject that the source itself names, as REDCap does, or else the row that `to_long` made several of."""
    if not table.subject:
        return None
    codes = [
        np.arange(len(file.table.rows), dtype=np.float64)
        if file.table.subject is None
        else anonymous_codes(file.table.subject, rules_for("", file.table, file.request))
        for file in table.main
    ]
    # Each stacked file numbers its own.
    return combined_codes([table.file_of_row.astype(np.float64), np.repeat(np.concatenate(codes), table.times)])


def combined_codes(columns: Sequence[Floats]) -> Floats:
    """One code for each combination of codes; NaN where any of them is."""
    combined, *others = columns
    for codes in others:
        combined = renumbered(combined * (np.nanmax(codes, initial=0) + 1) + codes)
    return combined


def renumbered(codes: Floats) -> Floats:
    """Number by first appearance, so that the codes owe nothing to other groups."""
    numbers = pd.factorize(codes)[0]
    return np.where(numbers < 0, np.nan, numbers)
