"""How many subjects were seen at each visit, under `model.time`."""

from itertools import pairwise

import numpy as np

from report_pipeline.model import Array
from report_pipeline.model.design.times import Times
from report_pipeline.model.estimated import EstimatedModel
from report_pipeline.model.round_numbers import round_step
from report_pipeline.records.estimates import Value
from report_pipeline.records.visits import Attendance, Visit

MOST_GROUPS = 6
# A number is taken to mark visits where it has this few values, and several rows at each.
MOST_VALUES, FEWEST_ROWS = 13, 3
MOST_STRETCHES = 12


def attendance(fit: EstimatedModel) -> Attendance | None:
    sample = fit.sample
    if sample.times is None or sample.subjects is None:
        return None
    by, (visits, spans) = grouped_by(fit), visits_of(sample.times)
    groups = sample.variables[by].levels if by else ()
    width = len(groups) or 1
    cells = visits.astype(np.int64) * width + (sample.columns[by] if by else 0)
    once_each = np.unique(sample.subjects.astype(np.int64) * len(spans) * width + cells) % (len(spans) * width)
    seen = np.bincount(once_each, minlength=len(spans) * width).reshape(-1, width).tolist()
    found = tuple(Visit(*span, tuple(counts)) for span, counts in zip(spans, seen, strict=True))
    return Attendance(sample.times.variable.name, by, groups, found)


def grouped_by(fit: EstimatedModel) -> str | None:
    """The exposure, or else what the time interacts with, if it has a few levels."""
    time = str(fit.model.time)
    names = filter(None, (fit.model.exposure, *fit.design.moderators(time)))
    return next(
        (one for one in names if one != time and 0 < len(fit.sample.variables[one].levels) <= MOST_GROUPS), None
    )


def visits_of(times: Times) -> tuple[Array, list[tuple[Value, float | None]]]:
    """Each row's place among the visits, and what `Visit` says of their times."""
    if times.variable.levels:
        return times.values, [(level, None) for level in times.variable.levels]
    values, codes, rows = np.unique(times.values, return_inverse=True, return_counts=True)
    if len(values) == 1 or (len(values) <= MOST_VALUES and rows.min() >= FEWEST_ROWS):
        return codes, [(value, None) for value in values.tolist()]
    step = round_step((values[-1] - values[0]) / (MOST_STRETCHES - 1))
    places = np.floor(times.values / step + 1e-9).astype(np.int64)
    edges = [float(f"{place * step:.12g}") for place in range(places.min(), places.max() + 2)]
    return places - places.min(), list(pairwise(edges))
