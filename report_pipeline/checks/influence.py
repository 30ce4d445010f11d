"""Does the answer rest on a few rows?

The one to five rows with the largest Cook's distance are left out, by closed form. *Shift* is the
largest move of an interpreted estimate, in standard errors of the fit without them. *Isolation* is
how many times further out they lie than any other row, in the outcome or the predictors. Heavy
tails give a run of ever larger residuals, which robust intervals allow for, whereas a mistyped
value stands alone; so a warning needs both. More than five bad rows can hide one another.
"""

from dataclasses import dataclass

import numpy as np

from report_pipeline.checks.case import ROWS_TO_SEE, Case
from report_pipeline.model import Array, Floats
from report_pipeline.model.comparisons import combinations_for, effects
from report_pipeline.model.fit import Fit
from report_pipeline.model.sandwich import weighted_gram
from report_pipeline.model.solution import FULL_LEVERAGE, Solution, inverse_root_room
from report_pipeline.results.verdicts import Check, InfluentialRow, Measure, Refit

NAME, NEEDS_RESIDUALS = "influence", True

MOST_ROWS = 5
ROWS_PER_SUSPECT = 15
NOTABLE_SHIFT = 1.0
SHIFT_TIMES_ISOLATION = 9.0
MIDDLING_TAIL = 0.33
WILD_ISOLATION, WILD_INFLATION = 8.0, 1.5


@dataclass(frozen=True)
class _Deletion:
    positions: Array
    effect: int
    shift: float
    isolation: float
    inflation: float
    """Of the residual standard deviation, by these rows."""

    @property
    def moves(self) -> bool:
        return self.shift >= NOTABLE_SHIFT and self.shift * self.isolation >= SHIFT_TIMES_ISOLATION

    @property
    def wild(self) -> bool:
        return self.isolation >= WILD_ISOLATION and self.inflation >= WILD_INFLATION


def most_influential(solution: Solution) -> Array:
    """Positions of the rows with the largest Cook's distance, the largest first."""
    distances = _cooks_distances(solution)
    count = min(MOST_ROWS, solution.rows)
    top = np.argpartition(distances, -count)[-count:]
    return top[np.argsort(-distances[top], kind="stable")]


def influential_rows(fit: Fit) -> tuple[InfluentialRow, ...]:
    solution, numbers = fit.solution, fit.sample.row_numbers
    if solution.perfect:
        return ()
    distances = _cooks_distances(solution)
    pinned = np.flatnonzero(solution.leverage >= FULL_LEVERAGE)[:MOST_ROWS]
    rows = [InfluentialRow(int(numbers[at]), 1.0, None, None) for at in pinned]
    rows += [
        InfluentialRow(
            int(numbers[at]),
            float(solution.leverage[at]),
            float(solution.standardised_residuals[at]),
            float(distances[at]),
        )
        for at in most_influential(solution)
        if at not in pinned
    ]
    return tuple(rows[:MOST_ROWS])


def _cooks_distances(solution: Solution) -> Floats:
    scaled = solution.standardised_residuals * inverse_root_room(solution.leverage)
    return scaled * scaled * solution.leverage / len(solution.coordinates)


def judge(case: Case) -> Check:
    fit, solution = case.fit, case.fit.solution
    directions = solution.directions(combinations_for(fit, [effect.comparison for effect in case.effects]))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    if pinned := _pinned_slope(case, directions):
        return pinned
    suspects = most_influential(solution)[: max(case.rows // ROWS_PER_SUSPECT, 1)]
    attempts = (_delete(solution, directions, suspects[: count + 1]) for count in range(len(suspects)))
    deletions = [deletion for deletion in attempts if deletion]
    if not deletions:
        return Check("undetermined", "few_rows", {"rows": case.rows})
    # With two or three residual degrees of freedom, any row looks wild beside the rest.
    if solution.df > 4 and (harmful := [deletion for deletion in deletions if deletion.moves or deletion.wild]):
        worst = max(harmful, key=lambda deletion: deletion.isolation)
        return _with_both_answers(case, worst, "moves_answer" if worst.shift >= NOTABLE_SHIFT else "wild_value")
    single = deletions[0]
    if case.rows < ROWS_TO_SEE:
        return Check("undetermined", "few_rows", _measures(case, single))
    if single.shift >= NOTABLE_SHIFT:
        return _with_both_answers(case, single, "nudges_answer")
    return Check("ok", "steady", _measures(case, single))


def _pinned_slope(case: Case, directions: Floats) -> Check | None:
    """A slope that cannot be estimated at all without one row. A one-row level is a matter of sample size."""
    solution = case.fit.solution
    positions = np.flatnonzero(solution.leverage >= FULL_LEVERAGE)
    for effect, shares in zip(case.effects, (directions @ solution.q[positions].T) ** 2, strict=True):
        if effect.comparison.kind != "level" and shares.sum() > 1e-8:
            row = int(case.fit.sample.row_numbers[positions[shares.argmax()]])
            predictor = case.variable(effect.comparison.predictor)
            return Check("warning", "rests_on_one_row", {"row_numbers": (row,), "predictor": predictor})
    return None


def _delete(solution: Solution, directions: Floats, positions: Array) -> _Deletion | None:
    rows = solution.q[positions]
    room = np.eye(len(positions)) - rows @ rows.T
    if solution.df <= len(positions) or np.linalg.eigvalsh(room)[0] < 1 - FULL_LEVERAGE:
        return None
    inverse = np.linalg.inv(room)
    misses = inverse @ solution.residuals[positions]
    change = rows.T @ misses
    residuals = solution.residuals + solution.q @ change
    residuals[positions] = 0
    sd = max((float(residuals @ residuals) / (solution.df - len(positions))) ** 0.5, 1e-9 * solution.variance**0.5)
    # The larger of the classical and a robust variance, so that a fan of residuals does not inflate the shift.
    shares = directions @ rows.T
    moved = directions + shares @ inverse @ rows
    robust = np.sum((moved @ weighted_gram(solution.q, residuals)) * moved, axis=1)
    variances = np.maximum(sd**2 * (1 + np.sum((shares @ inverse) * shares, axis=1)), robust)
    shifts = np.abs(directions @ change) / np.sqrt(variances)

    reach = solution.leverage + np.sum((solution.q @ (rows.T @ np.linalg.cholesky(inverse))) ** 2, axis=1)
    reach[positions] = reach[reach >= FULL_LEVERAGE] = 0
    remoteness = np.sqrt((np.diag(inverse) - 1) / reach.max()) if reach.any() else np.zeros(len(positions))
    isolation = np.maximum(_apart(np.abs(misses), np.abs(residuals), sd), remoteness).min()
    effect = int(shifts.argmax())
    return _Deletion(positions, effect, float(shifts[effect]), float(isolation), float(solution.variance**0.5 / sd))


def _apart(misses: Floats, others: Floats, floor: float) -> Floats:
    """Times further out than any other residual, discounted where their tail is heavy (by Hill's index)."""
    count = min(max(len(others) // 8, 4), 20, len(others) - 1)
    tail = np.maximum(np.partition(others, -count - 1)[-count - 1 :], floor / 100)
    heaviness = float(np.log(tail[1:] / tail[0]).mean())
    return (misses / max(tail.max(), floor)) ** np.clip(MIDDLING_TAIL / max(heaviness, 1e-9), 0.5, 1.6)


def _measures(case: Case, deletion: _Deletion) -> dict[str, Measure]:
    return {
        "row_numbers": tuple(sorted(case.fit.sample.row_numbers[deletion.positions].tolist())),
        "predictor": case.variable(case.effects[deletion.effect].comparison.predictor),
        "shift": deletion.shift,
        "isolation": deletion.isolation,
        "inflation": deletion.inflation,
        "rows": case.rows,
    }


def _with_both_answers(case: Case, deletion: _Deletion, reason: str) -> Check:
    fit, main = case.fit, case.effects[deletion.effect]
    changed = fit.without_rows(fit.sample.row_numbers[deletion.positions])
    refit = Refit("without_rows", (main,), effects(changed, [main.comparison])) if changed else None
    return Check("note" if reason == "nudges_answer" else "warning", reason, _measures(case, deletion), refit)
