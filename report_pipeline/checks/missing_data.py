"""Could the rows left out for missing values change the answer?

The measures are the share left out, and the largest standardised difference between those rows and the
rows used, in anything recorded for both. Losing 40% warns, and so does losing 15% that clearly differ
(by 0.25 SD, p < 0.01 after Bonferroni), or 15 points more of one compared group than of the rest. No
check can see a difference in the missing values themselves.
"""

from collections.abc import Iterator

import numpy as np
from scipy import special, stats

from report_pipeline.checks.context import CheckContext
from report_pipeline.model.design.sample import column_values, missing_in
from report_pipeline.records.checks import Check, Measure

NAME, NEEDS_RESIDUALS = "missing_data", False

FEW, MANY, MOST = 0.05, 0.15, 0.4
DIFFERENT, EVIDENCE = 0.25, 0.01
UNEVEN = 0.15
ROWS_TO_COMPARE = 5


def judge(context: CheckContext) -> Check:
    dropped = len(context.dataset.frame) - context.rows
    if not dropped:
        return Check("ok", "complete")
    share, missing = dropped / len(context.dataset.frame), context.selection.missing
    gappiest = max(missing, key=missing.__getitem__)
    measures: dict[str, Measure] = {
        "dropped": dropped,
        "share": share,
        "most_missing": context.dataset.variables.get(gappiest, gappiest),
    }
    if uneven := _uneven_loss(context):
        return Check("warning", "uneven", measures | uneven)
    if share < FEW:
        return Check("ok", "few", measures)
    compared = list(_differences(context))
    clear = [(size, column) for size, p, column in compared if size >= DIFFERENT and p * len(compared) < EVIDENCE]
    if clear:
        size, column = max(clear)
        measures |= {"differs_in": context.variable(column), "difference": size}
        return Check("warning", "many_differ", measures) if share >= MANY else Check("note", "some_differ", measures)
    if share >= MOST:
        return Check("warning", "most", measures)
    return Check("note", "some" if compared else "some_unknown", measures)


def _uneven_loss(context: CheckContext) -> dict[str, Measure] | None:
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
                shares = {"level_share": float(own[level]), "other_share": float(others[level])}
                return {"predictor": context.variable(column), "level": levels[level], **shares}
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
