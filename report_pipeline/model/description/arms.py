"""The arms of a randomised trial: who was randomised, what they were like, and how many were analysed."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from report_pipeline.model import Array
from report_pipeline.model.description.descriptives import describe_columns
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.design.selection import column_values, missing_in
from report_pipeline.records.dataset import Dataset
from report_pipeline.records.descriptives import Arm, Group


def arms(dataset: Dataset, sample: Sample, exposure: str, columns: Iterable[str]) -> tuple[Arm, ...]:
    everyone = dataset.before_where or dataset
    codes, rows = column_values(everyone, exposure), everyone.frame.index
    # A row without an identifier is a subject of its own.
    subjects = np.nan_to_num(everyone.roles.get("id", np.full(len(rows), np.nan)), nan=-1)
    subjects = np.where(subjects < 0, -1 - np.arange(len(rows)), subjects)
    values = pd.DataFrame({name: _as_floats(column_values(everyone, name)) for name in columns}, index=range(len(rows)))
    by_subject = values.groupby([codes, subjects])
    # A week or a later measurement is no baseline.
    baseline = by_subject.first().loc[:, (by_subject.nunique() <= 1).all()]
    eligible, analysed = rows.isin(dataset.frame.index), rows.isin(sample.row_numbers)
    found = []
    for code, level in enumerate(everyone.variables[exposure].levels):
        if (own := codes == code).any():
            group, missing = _described(baseline.loc[code], everyone, level)
            found.append(Arm(group, missing, *(len(np.unique(subjects[own & kept])) for kept in (eligible, analysed))))
    return tuple(found)


def _as_floats(values: Array) -> Array:
    return np.where(missing_in(values), np.nan, values)


def _described(subjects: pd.DataFrame, dataset: Dataset, level: str) -> tuple[Group, dict[str, int]]:
    columns, gaps = {}, {}
    for name, values in subjects.items():
        gaps[name] = np.flatnonzero(values.isna())
        columns[name] = values.fillna(0).to_numpy(np.intp if dataset.variables[name].levels else float)
    sample = Sample(columns, dataset.variables, np.arange(len(subjects)), None, False, gaps=gaps)
    group = Group(level, len(subjects), *describe_columns(sample), len(subjects), None)
    return group, {name: len(rows) for name, rows in gaps.items()}
