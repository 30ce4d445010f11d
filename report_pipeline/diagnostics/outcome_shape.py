"""Outcomes that a linear model does not suit, whatever its residuals look like."""

import numpy as np

from report_pipeline.checks.context import CheckContext
from report_pipeline.records.checks import Check, Measure

MOSTLY, PILE = 0.5, 0.15
SMALLEST_PILE = 8
ORDINAL_VALUES = 5
SMALL_COUNT = 10


def unsuited_outcome(context: CheckContext) -> Check | None:
    column = context.fit.model.outcome.column
    values, profile = context.fit.sample.columns[column], context.fit.sample.profile(column)
    if profile.distinct == 2:
        return Check("warning", "two_values")
    for limit, side in ((profile.centiles[0], "lowest"), (profile.centiles[100], "highest")):
        pile = int(np.count_nonzero(values == limit))
        if pile < max(SMALLEST_PILE, PILE * context.rows):
            continue
        others = values[values != limit]
        neighbours = np.count_nonzero(others == (others.min() if side == "lowest" else others.max()))
        measures: dict[str, Measure] = {"share": pile / context.rows, "limit": float(limit)}
        if pile > MOSTLY * context.rows or pile >= 2 * neighbours:
            mostly_zeros = limit == 0 and side == "lowest" and pile > MOSTLY * context.rows
            return Check("warning", "mostly_zeros" if mostly_zeros else f"piled_at_{side}", measures)
    if profile.distinct <= ORDINAL_VALUES and context.rows >= 4 * profile.distinct:
        return Check("note", "few_values", {"values": profile.distinct})
    return None


def is_count(context: CheckContext) -> bool:
    """Small whole numbers from zero. This only picks the words, since a change of unit would undo it."""
    column = context.fit.model.outcome.column
    values, centiles = context.fit.sample.columns[column], context.fit.sample.profile(column).centiles
    return bool(centiles[0] == 0 and centiles[50] <= SMALL_COUNT and np.array_equal(values, np.round(values)))
