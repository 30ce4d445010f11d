"""Does the answer rest on a few rows?

The one to five rows with the largest Cook's distance are left out, and so is any batch of up to a tenth
of the rows that lies beyond a wide gap. *Shift* is the largest move of an interpreted estimate, in
standard errors. *Isolation* is how many times further out the rows lie than any other. Heavy tails give
a run of ever larger residuals, which robust intervals allow for, whereas a mistyped value stands alone;
so a warning needs both. A larger batch, or one with no gap, passes for part of the data.
"""

import numpy as np

from report_pipeline.checks.context import ROWS_TO_SEE, CheckContext
from report_pipeline.diagnostics.deletion import MOST_BY_DISTANCE, Deletion, delete, most_influential, suspects
from report_pipeline.model import Floats
from report_pipeline.model.contrasts import combinations_for, effects
from report_pipeline.model.estimators.least_squares import FULL_LEVERAGE
from report_pipeline.model.fitted import FittedModel
from report_pipeline.records.checks import Check, InfluentialRow, Measure, Refit

NAME, NEEDS_RESIDUALS = "influence", True

NOTABLE_SHIFT = 1.0
# Leaving out a whole batch moves an estimate by a standard error or so even if its rows are sound.
BATCH_SHIFT = 2.5
SHIFT_TIMES_ISOLATION = 9.0
WILD_ISOLATION, WILD_INFLATION = 8.0, 1.5


def influential_rows(fit: FittedModel) -> tuple[InfluentialRow, ...]:
    solution, numbers = fit.solution, fit.sample.row_numbers
    if solution.perfect:
        return ()
    pinned = np.flatnonzero(solution.leverage >= FULL_LEVERAGE)[:MOST_BY_DISTANCE]
    rows = [InfluentialRow(int(numbers[at]), 1.0, None, None) for at in pinned]
    rows += [
        InfluentialRow(
            int(numbers[at]),
            float(solution.leverage[at]),
            float(solution.standardised_residuals[at]),
            float(solution.cooks_distances[at]),
        )
        for at in most_influential(solution)
        if at not in pinned
    ]
    return tuple(rows[:MOST_BY_DISTANCE])


def judge(context: CheckContext) -> Check:
    fit, solution = context.fit, context.fit.solution
    directions = solution.directions(combinations_for(fit, [effect.comparison for effect in context.effects]))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    if pinned := _pinned_slope(context, directions):
        return pinned
    attempts = (delete(solution, directions, rows, (NOTABLE_SHIFT, WILD_INFLATION)) for rows in suspects(fit))
    deletions = [deletion for deletion in attempts if deletion]
    if not deletions:
        return Check("undetermined", "few_rows", {"rows": context.rows})
    # With two or three residual degrees of freedom, any row looks wild beside the rest.
    if solution.df > 4 and (harmful := [deletion for deletion in deletions if _moves(deletion) or _wild(deletion)]):
        worst = max(harmful, key=lambda deletion: deletion.isolation or 0)
        return _with_both_answers(context, worst, "moves_answer" if _moves(worst) else "wild_value")
    single = deletions[0]
    if context.rows < ROWS_TO_SEE:
        return Check("undetermined", "few_rows", _measures(context, single))
    if single.shift >= NOTABLE_SHIFT:
        return _with_both_answers(context, single, "nudges_answer")
    return Check("ok", "steady", _measures(context, single))


def _pinned_slope(context: CheckContext, directions: Floats) -> Check | None:
    """A slope that cannot be estimated at all without one row. A one-row level is a matter of sample size."""
    solution = context.fit.solution
    positions = np.flatnonzero(solution.leverage >= FULL_LEVERAGE)
    for effect, shares in zip(context.effects, (directions @ solution.q[positions].T) ** 2, strict=True):
        if effect.comparison.kind != "level" and shares.sum() > 1e-8:
            row = int(context.fit.sample.row_numbers[positions[shares.argmax()]])
            predictor = context.variable(effect.comparison.predictor)
            return Check("warning", "rests_on_one_row", {"row_numbers": (row,), "predictor": predictor})
    return None


def _moves(deletion: Deletion) -> bool:
    least = BATCH_SHIFT if len(deletion.positions) > MOST_BY_DISTANCE else NOTABLE_SHIFT
    return deletion.shift >= least and deletion.shift * (deletion.isolation or 0) >= SHIFT_TIMES_ISOLATION


def _wild(deletion: Deletion) -> bool:
    return (deletion.isolation or 0) >= WILD_ISOLATION and deletion.inflation >= WILD_INFLATION


def _measures(context: CheckContext, deletion: Deletion) -> dict[str, Measure]:
    return {
        "row_numbers": tuple(sorted(context.fit.sample.row_numbers[deletion.positions].tolist())),
        "predictor": context.variable(context.effects[deletion.effect].comparison.predictor),
        "shift": deletion.shift,
        "isolation": deletion.isolation,
        "inflation": deletion.inflation,
        "rows": context.rows,
    }


def _with_both_answers(context: CheckContext, deletion: Deletion, reason: str) -> Check:
    fit, main = context.fit, context.effects[deletion.effect]
    changed = fit.without_rows(fit.sample.row_numbers[deletion.positions])
    refit = Refit("without_rows", (main,), effects(changed, [main.comparison])) if changed else None
    return Check("note" if reason == "nudges_answer" else "warning", reason, _measures(context, deletion), refit)
