"""Are there enough rows?

Fewer than 15 rows warn, and so do fewer than 3 a coefficient, or 5 where that leaves under 20 residual degrees of
freedom: the intervals themselves allow for the rest. Fewer than 30 rows, or 10 a coefficient, get a note.
So does a level, or an interaction's cell, with under 10 rows, and an interpreted level with a single row
warns. These are rules of thumb for the other checks to work at all: whether the study was large enough
for its question shows in the width of the intervals.
"""

from collections.abc import Iterator
from typing import Annotated, Literal, NamedTuple

import numpy as np

from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.spec import ROWS_TO_SEE, CheckSpec, judged
from report_pipeline.model.design.basis import Categorical
from report_pipeline.model.fitted import FittedModel
from report_pipeline.records.checks import Check
from report_pipeline.records.dataset import Variable

FEWEST_ROWS, FEWEST_PER_COEFFICIENT = 15, 5
MODEST_ROWS, MODEST_PER_COEFFICIENT = 30, 10
OVERFITTED = 3
THIN_LEVEL = 10


class Amount(NamedTuple):
    reason: Literal["tiny", "overfitted", "modest", "enough", "single_row", "single_row_adjuster", "thin_level"]
    rows: int
    coefficients: int
    rows_per_coefficient: float
    predictor: Annotated[tuple[Variable, ...] | None, "single_row", "single_row_adjuster", "thin_level"] = None
    level: Annotated[str | None, "single_row", "single_row_adjuster", "thin_level"] = None
    level_rows: Annotated[int | None, "single_row", "single_row_adjuster", "thin_level"] = None


def judge(context: CheckContext) -> Check:
    rows, width = context.results.rows.used, context.fit.design.width
    each = rows / width
    found = Amount("enough", rows, width, each)
    if rows < FEWEST_ROWS:
        return judged("warning", found._replace(reason="tiny"))
    if each < (FEWEST_PER_COEFFICIENT if rows - width < ROWS_TO_SEE else OVERFITTED):
        return judged("warning", found._replace(reason="overfitted"))
    thinnest = min(_thinnest_cells(context.fit), default=None)
    if thinnest and thinnest[0] < THIN_LEVEL:
        count, adjustment, columns, levels = thinnest
        predictors = tuple(map(context.variable, columns))
        found = found._replace(predictor=predictors, level=" and ".join(levels), level_rows=count)
        variant = "complete" if rows > context.rows else ""
        if count != 1:
            return judged("note", found._replace(reason="thin_level"), variant=variant)
        if adjustment:
            return judged("note", found._replace(reason="single_row_adjuster"), variant=variant)
        return judged("warning", found._replace(reason="single_row"), variant=variant)
    if rows < MODEST_ROWS or each < MODEST_PER_COEFFICIENT:
        return judged("note", found._replace(reason="modest"))
    return judged("ok", found)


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


SPEC = CheckSpec("sample_size", judge, position=70, precedence=40, needs_residuals=False)
