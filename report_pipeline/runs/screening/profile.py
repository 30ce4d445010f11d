"""A data set to its profile."""

from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from report_pipeline.config.schema import Config
from report_pipeline.data.sources import stack_labels
from report_pipeline.records.dataset import Dataset, Variable
from report_pipeline.records.profile import ColumnProfile, DataProfile, Moments, Part
from report_pipeline.runs.fingerprint import combined
from report_pipeline.runs.screening.overlap import PRIME
from report_pipeline.runs.screening.subjects import group_sets, row_hashes, subject_sets

# The mean of fewer would say too much about each.
FEWEST_SUBJECTS = 5
# On a short scale, such as 1 to 5, a few answers move the band by a whole step.
FEWEST_VALUES = 10
# A change of unit is plain in this many, and logs of a million rows take time.
MOST_SAMPLED = 20_000
FEWEST_EXPECTED = 10


def site_profile(dataset: Dataset, rows_digest: str, config: Config) -> DataProfile:
    """The profile, with what a job needs to follow its stacked files and its mailed subjects from week to week."""
    outline = replace(profile(dataset, rows_digest), parts=_parts(dataset, config))
    if not config.deliver:
        return outline
    needed = list(config.model.required_among(config.model.columns))
    complete = int((dataset.frame[needed].notna().all(axis=1).to_numpy() & dataset.eligible).sum())
    return replace(
        outline, rows_used=complete, subjects=subject_sets(dataset, config), groups=group_sets(dataset, config)
    )


def profile(dataset: Dataset, rows_digest: str) -> DataProfile:
    rows, ids = len(dataset.frame), dataset.roles.get("id")
    subjects = rows if ids is None else len(pd.unique(ids))
    sampled = np.random.default_rng(0).choice(rows, min(rows, MOST_SAMPLED), replace=False)
    sampled_ids = None if ids is None else ids[sampled]
    return DataProfile(
        rows_read=dataset.rows_read,
        rows_kept=rows,
        rows_per_subject=round(rows / subjects, 1),
        conditions=combined(*(cause.detail for cause in dataset.exclusions if cause.cause == "where")),
        columns={
            name: _column(dataset.frame[name], variable, sampled, sampled_ids)
            for name, variable in dataset.variables.items()
        },
        rows_digest=rows_digest[:16],
        input_digest=dataset.source.sha256,
    )


def _parts(dataset: Dataset, config: Config) -> dict[str, Part]:
    if not (files := dataset.source.stacked):
        return {}
    starts = np.searchsorted(dataset.frame.index.to_numpy(), [file.offset + 1 for file in files])
    digests = (int(rows.sum()) % PRIME for rows in np.split(row_hashes(dataset, dataset.frame), starts[1:]))
    labels = stack_labels(config.data, (file.name for file in files))
    expected = (dataset.source.group is None or file.rows >= FEWEST_EXPECTED for file in files)
    return dict(zip(labels, map(Part, digests, expected), strict=True))


def _column(
    column: pd.Series, variable: Variable, sampled: NDArray[np.int64], ids: NDArray[np.float64] | None
) -> ColumnProfile:
    outline = ColumnProfile(variable.label, variable.unit, missing=int(column.isna().sum()))
    if variable.levels:
        return outline
    values = column.to_numpy()[sampled]
    if variable.date_origin:
        days = values + (variable.date_origin - date.min).days
        return replace(outline, days=_moments(days, ids, decimals=-1))
    with np.errstate(divide="ignore"):
        return replace(outline, log_size=_moments(np.log(np.abs(values)), ids, decimals=2))


def _moments(values: NDArray[np.float64], ids: NDArray[np.float64] | None, decimals: int) -> Moments | None:
    """Rounded, so that two weeks' means do not give away the one subject by whom they differ."""
    known = np.isfinite(values)
    subjects = int(known.sum()) if ids is None else len(pd.unique(ids[known]))
    if subjects < FEWEST_SUBJECTS:
        return None
    values, tail = values[known], max(0.025, 2 / subjects)
    low, high = np.quantile(values, (tail, 1 - tail)) if len(pd.unique(values)) >= FEWEST_VALUES else (0, 0)
    mean, sd, band = (round(float(each), decimals) for each in (values.mean(), values.std(ddof=1), high - low))
    return Moments(subjects, mean, sd, band)
