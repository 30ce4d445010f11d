"""Outcomes that a linear model does not suit, whatever its residuals look like."""

import numpy as np

from report_pipeline.checks.context import Case
from report_pipeline.records.checks import Check, Measure

MOSTLY, PILE = 0.5, 0.15
SMALLEST_PILE = 8
ORDINAL_VALUES = 5
SMALL_COUNT = 10


def unsuited_outcome(case: Case) -> Check | None:
    column = case.fit.model.outcome.column
    values, profile = case.fit.sample.columns[column], case.fit.sample.profile(column)
    if profile.distinct == 2:
        return Check("warning", "two_values")
    for limit, side in ((profile.centiles[0], "lowest"), (profile.centiles[100], "highest")):
        pile = int(np.count_nonzero(values == limit))
        if pile < max(SMALLEST_PILE, PILE * case.rows):
            continue
        others = values[values != limit]
        neighbours = np.count_nonzero(others == (others.min() if side == "lowest" else others.max()))
        measures: dict[str, Measure] = {"share": pile / case.rows, "limit": float(limit)}
        if pile > MOSTLY * case.rows or pile >= 2 * neighbours:
            mostly_zeros = limit == 0 and side == "lowest" and pile > MOSTLY * case.rows
            return Check("warning", "mostly_zeros" if mostly_zeros else f"piled_at_{side}", measures)
    if profile.distinct <= ORDINAL_VALUES and case.rows >= 4 * profile.distinct:
        return Check("note", "few_values", {"values": profile.distinct})
    return None


def is_count(case: Case) -> bool:
    """Small whole numbers from zero. This only picks the words, since a change of unit would undo it."""
    column = case.fit.model.outcome.column
    values, centiles = case.fit.sample.columns[column], case.fit.sample.profile(column).centiles
    return bool(centiles[0] == 0 and centiles[50] <= SMALL_COUNT and np.array_equal(values, np.round(values)))
