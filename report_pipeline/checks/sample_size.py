"""Are there enough rows?

Fewer than 15 rows, or fewer than 5 a coefficient, warn; fewer than 30, or 10 a coefficient, get a note.
So does a level, or an interaction's cell, with under 10 rows, and an interpreted level with a single row
warns. These are rules of thumb for the other checks to work at all: whether the study was large enough
for its question shows in the width of the intervals.
"""

from collections.abc import Iterator

import numpy as np

from report_pipeline.checks.context import CheckContext
from report_pipeline.model.design.basis import Categorical
from report_pipeline.model.fitted import FittedModel
from report_pipeline.records.checks import Check, Measure

NAME, NEEDS_RESIDUALS = "sample_size", False

FEWEST_ROWS, FEWEST_PER_COEFFICIENT = 15, 5
MODEST_ROWS, MODEST_PER_COEFFICIENT = 30, 10
THIN_LEVEL = 10


def judge(context: CheckContext) -> Check:
    fit = context.fit
    each = context.rows / fit.design.width
    measures: dict[str, Measure] = {
        "rows": context.rows,
        "coefficients": fit.design.width,
        "rows_per_coefficient": each,
    }
    if context.rows < FEWEST_ROWS:
        return Check("warning", "tiny", measures)
    if each < FEWEST_PER_COEFFICIENT:
        return Check("warning", "overfitted", measures)
    if (cells := list(_thinnest_cells(context.fit))) and (thinnest := min(cells))[0] < THIN_LEVEL:
        count, adjustment, columns, levels = thinnest
        measures |= {
            "predictor": tuple(map(context.variable, columns)),
            "level": " and ".join(levels),
            "level_rows": count,
        }
        if count == 1:
            return (
                Check("note", "single_row_adjuster", measures)
                if adjustment
                else Check("warning", "single_row", measures)
            )
        return Check("note", "thin_level", measures)
    if context.rows < MODEST_ROWS or each < MODEST_PER_COEFFICIENT:
        return Check("note", "modest", measures)
    return Check("ok", "enough", measures)


def _thinnest_cells(fit: FittedModel) -> Iterator[tuple[int, bool, tuple[str, ...], tuple[str, ...]]]:
    """For each term's factors: the fewest rows in a cell, whether it is only adjustment, its columns and levels."""
    for term in fit.design.terms:
        if factors := [member for member in term.members if isinstance(member, Categorical)]:
            sizes = [len(factor.levels) for factor in factors]
            cells = np.ravel_multi_index([fit.sample.columns[factor.column] for factor in factors], sizes)
            counts = np.bincount(cells, minlength=int(np.prod(sizes)))
            codes = np.unravel_index(counts.argmin(), sizes)
            levels = tuple(factor.levels[code] for factor, code in zip(factors, codes, strict=True))
            columns = tuple(factor.column for factor in factors)
            yield int(counts.min()), term.columns.isdisjoint(fit.interpreted), columns, levels
