"""Could the rows left out for missing values change the answer?

The measures are the share left out, and the largest standardised difference between those rows and the
rows used, in anything recorded for both. Losing 40% warns, or 25% of the outcomes. So does losing 15% that clearly
differ (by 0.25 SD, p < 0.01 after Bonferroni), or 15 points more of one compared group than of the rest. Under
`impute` the rows are not lost, and it warns where half the information on an estimate is missing, or where
matching would bias one. No check can see a difference in the missing values themselves.
"""

from collections.abc import Iterator
from typing import Annotated, Literal, NamedTuple

import numpy as np
from scipy import special, stats

from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.missing_data import dropout
from report_pipeline.checks.spec import CheckSpec, judged
from report_pipeline.model.design.selection import column_values, missing_in
from report_pipeline.records.checks import Check
from report_pipeline.records.dataset import Variable

FEW, MANY, MOST = 0.05, 0.15, 0.4
# Leaving often follows the outcome itself, which nothing recorded can show.
MANY_OUTCOMES = 0.25
DIFFERENT, EVIDENCE = 0.25, 0.01
UNEVEN = 0.15
MOST_INFORMATION = 0.5
ROWS_TO_COMPARE = 5


class Loss(NamedTuple):
    reason: Literal[
        "complete", "few", "some", "some_unknown", "most", "some_differ", "many_differ", "uneven", "some_in_trial",
        "outcome_missing", "imputed", "mostly_imputed", "imputed_product", "no_donors", "imputed_curve",
    ]  # fmt: skip
    dropped: int
    share: float
    most_missing: Variable | str
    differs_in: Annotated[Variable | None, "some_differ", "many_differ"] = None
    difference: Annotated[float | None, "some_differ", "many_differ"] = None
    predictor: Annotated[Variable | None, "uneven", "some_in_trial"] = None
    level: Annotated[str | None, "uneven", "some_in_trial"] = None
    level_share: Annotated[float | None, "uneven", "some_in_trial"] = None
    other_share: Annotated[float | None, "uneven", "some_in_trial"] = None
    outcome_share: Annotated[float | None, "outcome_missing"] = None
    missing_information: Annotated[float | None, "imputed", "mostly_imputed"] = None
    column: Annotated[Variable | None, "imputed_product", "no_donors", "imputed_curve"] = None


def judge(context: CheckContext) -> Check:
    if (course := dropout.course_of(context)) is None:
        return _rows_left_out(context)
    visits, rows = dropout.judge(context, course), _rows_left_out(dropout.without_missed_visits(context))
    return visits if visits and (visits.verdict == "warning" or rows.verdict != "warning") else rows


def _rows_left_out(context: CheckContext) -> Check:
    dropped, missing, model = context.selection.incomplete, context.selection.missing, context.fit.model
    share, gappiest = dropped / (dropped + context.rows), max(missing, key=missing.__getitem__)
    loss = Loss("few" if dropped else "complete", dropped, share, context.dataset.variables.get(gappiest, gappiest))
    if (imputation := context.results.imputation) and (weak := imputation.weakness):
        return judged("warning", loss._replace(reason=weak.reason, column=context.dataset.variables[weak.column]))
    if imputation:
        loss = loss._replace(missing_information=imputation.missing_information)
        most = imputation.missing_information > MOST_INFORMATION
        return judged("warning" if most else "note", loss._replace(reason="mostly_imputed" if most else "imputed"))
    variant = "" if context.fit.sample.clusters is not None or model.bars_imputing else "imputable"
    by_level = sorted(_losses_by_level(context, loss), key=lambda each: -each[0]) if dropped else []
    for gap, p_value, uneven in by_level:
        if gap >= UNEVEN and p_value < EVIDENCE:
            return judged("warning", uneven, variant=variant)
    if share < FEW:
        return judged("ok", loss)
    compared = list(_differences(context))
    if clear := [(size, column) for size, p, column in compared if size >= DIFFERENT and p * len(compared) < EVIDENCE]:
        size, column = max(clear)
        loss = loss._replace(differs_in=context.variable(column), difference=size)
    if share >= (MANY if clear else MOST):
        return judged("warning", loss._replace(reason="many_differ" if clear else "most"), variant=variant)
    if (unknown := missing.get(model.outcome.column, 0) / (dropped + context.rows)) >= MANY_OUTCOMES:
        return judged("warning", loss._replace(reason="outcome_missing", outcome_share=unknown))
    if model.randomised and by_level:
        return judged("note", by_level[0][2]._replace(reason="some_in_trial"), variant=variant)
    if clear:
        return judged("note", loss._replace(reason="some_differ"))
    return judged("note", loss._replace(reason="some" if compared else "some_unknown"))


def _losses_by_level(context: CheckContext, loss: Loss) -> Iterator[tuple[float, float, Loss]]:
    """How much more of its rows a compared group lost than the others, as with dropout from an arm; and the p-value."""
    for column in context.fit.interpreted:
        if not (levels := context.dataset.variables[column].levels):
            continue
        codes = column_values(context.dataset, column)
        known = ~missing_in(codes) & context.dataset.eligible
        rows = np.bincount(codes[known], minlength=len(levels))
        lost = np.bincount(codes[known & ~context.selection.complete], minlength=len(levels))
        own, others = lost / np.maximum(rows, 1), (lost.sum() - lost) / np.maximum(rows.sum() - rows, 1)
        for level in np.flatnonzero(own >= others):
            p_value = 1.0
            if (gap := float(own[level] - others[level])) >= UNEVEN:
                p_value = stats.hypergeom.sf(lost[level] - 1, rows.sum(), lost.sum(), rows[level]) * len(levels)
            found = loss._replace(reason="uneven", predictor=context.variable(column), level=levels[level])
            yield gap, p_value, found._replace(level_share=float(own[level]), other_share=float(others[level]))


def _differences(context: CheckContext) -> Iterator[tuple[float, float, str]]:
    """Size, p-value and column, for each number and each level."""
    complete = context.selection.complete
    for column in context.fit.sample.columns:
        variable, values = context.dataset.variables[column], column_values(context.dataset, column)
        kept, lost = values[complete], values[~complete & context.dataset.eligible]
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
