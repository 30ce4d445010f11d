"""When each row was measured, under `model.time`."""

from dataclasses import dataclass

import numpy as np

from report_pipeline.config.terms import as_typed
from report_pipeline.errors import ModelError
from report_pipeline.model import Array, Floats
from report_pipeline.records.dataset import Source, Variable

# The covariance has a parameter for each pair of visits; and each subject's own is a full matrix.
MOST_VISITS, MOST_ROWS_A_SUBJECT = 30, 1000


@dataclass(frozen=True)
class Times:
    variable: Variable
    values: Array
    """Numbers, or positions in the variable's levels, which are then visits."""


def require_visits(times: Times, subjects: Floats, row_numbers: Array, source: Source) -> None:
    name, visits = times.variable.name, times.variable.levels
    if len(visits) > MOST_VISITS:
        raise ModelError(
            f"model.time: '{name}' has {len(visits):,} visits, and a covariance can be estimated for at most "
            f"{MOST_VISITS}. Merge visits; or give the time as numbers, with `variables: {{{as_typed(name)}: "
            "{type: numeric}}`, for a random intercept and slope."
        )
    if not visits:
        if (most := np.unique(subjects, return_counts=True)[1].max()) > MOST_ROWS_A_SUBJECT:
            raise ModelError(
                f"model.time: one subject has {most:,} rows, and the limit is {MOST_ROWS_A_SUBJECT:,}. Check that id "
                "names the subject. Average the rows within periods, or remove time."
            )
        return
    cells = subjects * len(visits) + times.values
    order = np.argsort(cells, kind="stable")
    if len(twice := np.flatnonzero(np.diff(cells[order]) == 0)):
        first, second = (source.row_name(number) for number in row_numbers[order[twice[0] :][:2]])
        raise ModelError(
            f"model.time: {first} and {second} are the same subject at the same visit of '{name}'. "
            "Correct or remove one of them. If they are different subjects, list under id all the columns "
            "that tell subjects apart."
        )
