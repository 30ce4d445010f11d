"""Which rows to suspect, and what leaving them out would do, by closed form."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from report_pipeline.model import Array, Floats
from report_pipeline.model.estimators.least_squares import FULL_LEVERAGE, Observations, Solution, weighted_gram
from report_pipeline.model.fitted import FittedModel
from report_pipeline.records.checks import InfluentialRow

MOST_BY_DISTANCE = 5
ROWS_PER_SUSPECT = 15
LARGEST_BATCH_SHARE = 0.1
# A batch lies this many times further from the median than the next row, and than the 90th centile of distances.
BATCH_GAP, BATCH_DISTANCE = 2.5, 4.0
MIDDLING_TAIL = 0.33


@dataclass(frozen=True)
class Deletion:
    positions: Array
    effect: int
    """Which estimate moves most."""
    shift: float
    """Its move, in standard errors of the fit without these rows."""
    inflation: float
    """Of the residual standard deviation, by these rows."""
    isolation: float | None = None
    """How many times further out than any other row they lie, in the outcome or the predictors."""


def most_influential(seen: Observations) -> Array:
    """Positions of the rows with the largest Cook's distance, the largest first."""
    distances = seen.cooks_distances
    count = min(MOST_BY_DISTANCE, seen.rows)
    top = np.argpartition(distances, -count)[-count:]
    return top[np.argsort(-distances[top], kind="stable")]


def influential_rows(fit: FittedModel) -> tuple[InfluentialRow, ...]:
    seen, numbers = fit.observations, fit.sample.row_numbers
    if seen.perfect:
        return ()
    pinned = np.flatnonzero(seen.leverage >= FULL_LEVERAGE)[:MOST_BY_DISTANCE]
    rows = [InfluentialRow(int(numbers[at]), 1.0, None, None) for at in pinned]
    rows += [
        InfluentialRow(
            int(numbers[at]),
            float(seen.leverage[at]),
            float(seen.standardised_residuals[at]),
            float(seen.cooks_distances[at]),
        )
        for at in most_influential(seen)
        if at not in pinned
    ]
    return tuple(rows[:MOST_BY_DISTANCE])


def sole_support(fit: FittedModel, combinations: Floats) -> Iterator[tuple[int, int]]:
    """Each combination that cannot be estimated at all without one row: its place, and that row's number."""
    positions = np.flatnonzero(fit.solution.leverage >= FULL_LEVERAGE)
    for place, shares in enumerate((_unit_directions(fit, combinations) @ fit.solution.q[positions].T) ** 2):
        if shares.sum() > 1e-8:
            yield place, int(fit.sample.row_numbers[positions[shares.argmax()]])


def _unit_directions(fit: FittedModel, combinations: Floats) -> Floats:
    directions = fit.solution.directions(combinations)
    return directions / np.linalg.norm(directions, axis=1, keepdims=True)


def suspects(fit: FittedModel) -> Iterator[Array]:
    """The most influential row, then with the next, and so on; then batches, whose rows would hide one another."""
    ranked = most_influential(fit.solution)[: max(len(fit.sample) // ROWS_PER_SUSPECT, 1)]
    yield from (ranked[: count + 1] for count in range(len(ranked)))
    for column, values in fit.sample.columns.items():
        if not fit.sample.variables[column].levels:
            centiles = fit.sample.profile(column).centiles
            bulk = (centiles[89] - centiles[11]) / 2
            if 0 < BATCH_DISTANCE * bulk < max(centiles[100] - centiles[50], centiles[50] - centiles[0]):
                yield from _beyond_a_gap(np.abs(values - centiles[50]))
    yield from _beyond_a_gap(np.abs(fit.solution.residuals - np.median(fit.solution.residuals)))


def _beyond_a_gap(distances: Floats) -> Iterator[Array]:
    count = int(LARGEST_BATCH_SHARE * len(distances)) + 1
    furthest = np.sort(np.partition(distances, -count)[-count:])
    gaps = (furthest[1:] > BATCH_GAP * furthest[:-1]) & (furthest[1:] > BATCH_DISTANCE * furthest[0])
    if furthest[0] > 0 and gaps[:-1].any():
        yield np.flatnonzero(distances > furthest[gaps.argmax()])


def delete(fit: FittedModel, combinations: Floats, positions: Array, notable: tuple[float, float]) -> Deletion | None:
    """None if the model needs these rows. Isolation is measured only from a `notable` shift or inflation."""
    solution, directions = fit.solution, _unit_directions(fit, combinations)
    rows = solution.q[positions]
    _, sizes, axes = np.linalg.svd(rows, full_matrices=False)
    if solution.df <= len(positions) or sizes[0] ** 2 >= FULL_LEVERAGE:
        return None
    # Without the rows, (QᵀQ)⁻¹ is I + stretchᵀ stretch.
    stretch = axes * (sizes / np.sqrt(1 - sizes**2))[:, None]
    pull = rows.T @ solution.residuals[positions]
    change = pull + stretch.T @ (stretch @ pull)
    remaining = max(solution.ss_error - float(np.sum(solution.residuals[positions] ** 2) + pull @ change), 0.0)
    sd = max((remaining / (solution.df - len(positions))) ** 0.5, 1e-7 * solution.variance**0.5)
    shares = directions @ stretch.T
    moves, variances = np.abs(directions @ change), sd**2 * (1 + np.sum(shares**2, axis=1))
    inflation, isolation = solution.variance**0.5 / sd, None
    if np.max(moves / np.sqrt(variances)) >= notable[0] or inflation >= notable[1]:
        residuals = solution.residuals + solution.q @ change
        misses = np.abs(residuals[positions])
        residuals[positions] = 0
        # The larger of the classical and a robust variance, so that a fan of residuals does not inflate the shift.
        moved = directions + shares @ stretch
        variances = np.maximum(variances, np.sum((moved @ weighted_gram(solution.q, residuals**2)) * moved, axis=1))
        apart = np.maximum(_apart(misses, np.abs(residuals), sd), _remoteness(solution, stretch, positions))
        isolation = float(apart.min())
    shifts = moves / np.sqrt(variances)
    return Deletion(positions, int(shifts.argmax()), float(shifts.max()), inflation, isolation)


def _apart(misses: Floats, others: Floats, floor: float) -> Floats:
    """Times further out than any other residual, discounted where their tail is heavy (by Hill's index)."""
    count = min(max(len(others) // 8, 4), 20, len(others) - 1)
    tail = np.maximum(np.partition(others, -count - 1)[-count - 1 :], floor / 100)
    heaviness = float(np.log(tail[1:] / tail[0]).mean())
    return (misses / max(tail.max(), floor)) ** np.clip(MIDDLING_TAIL / max(heaviness, 1e-9), 0.5, 1.6)


def _remoteness(solution: Solution, stretch: Floats, positions: Array) -> Floats:
    """Times further out among the predictors than any other row, by leverage in the fit without them."""
    reach = solution.leverage + np.sum((solution.q @ stretch.T) ** 2, axis=1)
    own = reach[positions]
    reach[positions] = 0
    reach[reach >= FULL_LEVERAGE] = 0
    return np.sqrt(own / reach.max()) if reach.any() else np.zeros(len(positions))
