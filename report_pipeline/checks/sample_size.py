"""Are there enough rows?

Fewer than 15 rows warn, and so do fewer than 3 a coefficient, or 5 where that leaves under 20 residual degrees of
freedom: the intervals themselves allow for the rest. Fewer than 30 rows, or 10 a coefficient, get a note.
So does a level, or an interaction's cell, with under 10 rows, and an interpreted level with a single row
warns. These are rules of thumb for the other checks to work at all: whether the study was large enough
for its question shows in the width of the intervals.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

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
    reason: Literal["tiny", "overfitted", "modest", "enough"]
    rows: int
    coefficients: int
    rows_per_coefficient: float


class ThinLevel(NamedTuple):
    reason: Literal["single_row", "single_row_adjuster", "thin_level"]
    rows: int
    coefficients: int
    rows_per_coefficient: float
    predictor: tuple[Variable, ...]
    level: str
    level_rows: int


def judge(context: CheckContext) -> Check:
    rows, width = context.imputation.rows if context.imputation else context.rows, context.fit.design.width
    _, _, each = amount = rows, width, rows / width
    if rows < FEWEST_ROWS or each < (FEWEST_PER_COEFFICIENT if rows - width < ROWS_TO_SEE else OVERFITTED):
        return judged("warning", Amount("tiny" if rows < FEWEST_ROWS else "overfitted", *amount))
    thinnest = min(_thinnest_cells(context.fit), default=None)
    if thinnest and thinnest[0] < THIN_LEVEL:
        count, adjustment, columns, levels = thinnest
        thin = *amount, tuple(map(context.variable, columns)), " and ".join(levels), count
        variant = "complete" if context.imputation else ""
        if count == 1 and not adjustment:
            return judged("warning", ThinLevel("single_row", *thin), variant=variant)
        return judged("note", ThinLevel("single_row_adjuster" if count == 1 else "thin_level", *thin), variant=variant)
    if rows < MODEST_ROWS or each < MODEST_PER_COEFFICIENT:
        return judged("note", Amount("modest", *amount))
    return judged("ok", Amount("enough", *amount))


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
