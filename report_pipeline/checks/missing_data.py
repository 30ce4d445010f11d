"""Could the rows left out for missing values change the answer?

The measures are the share left out, and the largest standardised difference between those rows and the
rows used, in anything recorded for both. Losing 40% warns, and so does losing 15% that clearly differ
(by 0.25 SD, p < 0.01 after Bonferroni), or 15 points more of one compared group than of the rest. No
check can see a difference in the missing values themselves.
"""

from collections.abc import Iterator
from typing import Annotated, Literal, NamedTuple

import numpy as np
from scipy import special, stats

from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.spec import CheckSpec, judged
from report_pipeline.model.design.sample import column_values, missing_in
from report_pipeline.records.checks import Check
from report_pipeline.records.dataset import Variable

FEW, MANY, MOST = 0.05, 0.15, 0.4
DIFFERENT, EVIDENCE = 0.25, 0.01
UNEVEN = 0.15
ROWS_TO_COMPARE = 5


class Loss(NamedTuple):
    reason: Literal["complete", "few", "some", "some_unknown", "most", "some_differ", "many_differ", "uneven"]
    dropped: int
    share: float
    most_missing: Variable | str
    differs_in: Annotated[Variable | None, "some_differ", "many_differ"] = None
    difference: Annotated[float | None, "some_differ", "many_differ"] = None
    predictor: Annotated[Variable | None, "uneven"] = None
    level: Annotated[str | None, "uneven"] = None
    level_share: Annotated[float | None, "uneven"] = None
    other_share: Annotated[float | None, "uneven"] = None


def judge(context: CheckContext) -> Check:
    dropped, missing = len(context.dataset.frame) - context.rows, context.selection.missing
    share, gappiest = dropped / len(context.dataset.frame), max(missing, key=missing.__getitem__)
    loss = dropped, share, context.dataset.variables.get(gappiest, gappiest)
    if dropped and (uneven := _uneven_loss(context, loss)):
        return judged("warning", uneven)
    if share < FEW:
        return judged("ok", Loss("few" if dropped else "complete", *loss))
    compared = list(_differences(context))
    clear = [(size, column) for size, p, column in compared if size >= DIFFERENT and p * len(compared) < EVIDENCE]
    if clear:
        size, column = max(clear)
        found = Loss("many_differ" if share >= MANY else "some_differ", *loss, context.variable(column), size)
        return judged("warning" if share >= MANY else "note", found)
    if share >= MOST:
        return judged("warning", Loss("most", *loss))
    return judged("note", Loss("some" if compared else "some_unknown", *loss))


def _uneven_loss(context: CheckContext, loss: tuple[int, float, Variable | str]) -> Loss | None:
    """One compared group losing far more rows than the others, as with dropout from a treatment arm."""
    for column in context.fit.interpreted:
        if not (levels := context.dataset.variables[column].levels):
            continue
        codes = column_values(context.dataset, column)
        known = ~missing_in(codes)
        rows = np.bincount(codes[known], minlength=len(levels))
        lost = np.bincount(codes[known & ~context.selection.complete], minlength=len(levels))
        own, others = lost / np.maximum(rows, 1), (lost.sum() - lost) / np.maximum(rows.sum() - rows, 1)
        for level in np.flatnonzero(own - others >= UNEVEN):
            if stats.hypergeom.sf(lost[level] - 1, rows.sum(), lost.sum(), rows[level]) * len(levels) < EVIDENCE:
                found = Loss("uneven", *loss, predictor=context.variable(column), level=levels[level])
                return found._replace(level_share=float(own[level]), other_share=float(others[level]))
    return None


def _differences(context: CheckContext) -> Iterator[tuple[float, float, str]]:
    """Size, p-value and column, for each number and each level."""
    complete = context.selection.complete
    for column in context.fit.sample.columns:
        variable, values = context.dataset.variables[column], column_values(context.dataset, column)
        kept, lost = values[complete], values[~complete]
        lost = lost[~missing_in(lost)]
        if len(lost) < ROWS_TO_COMPARE:
            continue
        if variable.levels:
            first, second = (np.bincount(codes, minlength=len(variable.levels)) for codes in (kept, lost))
            pooled = (first + second) / (len(kept) + len(lost))
            gaps, variances = first / len(kept) - second / len(lost), pooled * (1 - pooled)
        else:
            gaps, variances = np.array([kept.mean() - lost.mean()]), np.array([np.concatenate([kept, lost]).var()])
        for size in np.abs(gaps[variances > 0]) / np.sqrt(variances[variances > 0]):
            yield float(size), float(2 * special.ndtr(-size / (1 / len(kept) + 1 / len(lost)) ** 0.5)), column


SPEC = CheckSpec("missing_data", judge, position=80, precedence=60, needs_residuals=False)
