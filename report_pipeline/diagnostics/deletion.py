"""What leaving rows out would do, by closed form."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy import special

from report_pipeline.diagnostics.curvature import bendable
from report_pipeline.model import Array, Floats
from report_pipeline.model.estimators.working_fit import FULL_LEVERAGE, MOST_BY_DISTANCE, WorkingFit
from report_pipeline.model.fitted import FittedModel
from report_pipeline.model.row_blocks import for_blocks, scaled_gram
from report_pipeline.records.checks import InfluentialRow

# Hill's index of a tail for which a residual's isolation needs no discount.
MIDDLING_TAIL = 0.33
# How many times further out than the next row, and the largest share of the rows.
REMOTE, MOST_REMOTE = 2.0, 0.1


@dataclass(frozen=True)
class Deletion:
    positions: Array
    effect: int
    """Which estimate moves most."""
    shift: float
    """Its move, in standard errors of the fit without these rows."""
    inflation: float
    """Of the residual standard deviation, by these rows."""
    narrowing: float
    """How many times wider an interval would be without them, for want of their leverage."""
    narrowest: int
    """Which estimate's that is."""
    studentised: float
    """How far the furthest of them lies from the fit without them, in standard errors."""
    moved_share: float
    """That move, as a share of the estimate with or without them, whichever is larger."""
    skewness: float
    """Of the other rows' residuals, towards these."""
    isolation: float | None
    """How many times further out than any other row they lie, in the outcome or the predictors."""


def influential_rows(fit: FittedModel) -> tuple[InfluentialRow, ...]:
    observed, numbers = fit.working, fit.sample.row_numbers
    if observed.perfect or fit.family.has_baseline:
        return ()
    pinned = np.flatnonzero(observed.leverage >= FULL_LEVERAGE)[:MOST_BY_DISTANCE]
    rows = [InfluentialRow(int(numbers[at]), 1.0, None, None) for at in pinned]
    for at, distance in observed.most_influential.items():
        if at not in pinned:
            leverage, residual = float(observed.leverage[at]), float(observed.standardised_residuals[at])
            rows.append(InfluentialRow(int(numbers[at]), leverage, residual, distance))
    return tuple(rows[:MOST_BY_DISTANCE])


def remote_rows(fit: FittedModel) -> Iterator[tuple[str, Array]]:
    """For each number, the few rows beyond a wide gap in their distance from its median."""
    for basis in bendable(fit):
        low, middle, high = basis.standardised(fit.sample.profile(basis.column).centiles[[10, 50, 90]])
        distances = np.abs(basis.standardised(fit.sample.columns[basis.column]) - middle)
        far = np.flatnonzero(distances > high - low)
        far = far[np.argsort(-distances[far], kind="stable")]
        ranked = np.append(distances[far], high - low)[: max(int(MOST_REMOTE * len(distances)), 3) + 1]
        if high > low and (apart := standing_apart(ranked, REMOTE)):
            yield basis.column, far[:apart]


def standing_apart(sizes: Floats, factor: float) -> int:
    """How many of these sizes, the largest first, come before the last fall by more than this factor."""
    return int(np.flatnonzero(sizes[:-1] > factor * sizes[1:]).max(initial=-1)) + 1


def sole_support(fit: FittedModel, combinations: Floats) -> Iterator[tuple[int, int]]:
    """Each combination that cannot be estimated at all without one row: its place, and that row's number."""
    positions = np.flatnonzero(fit.working.leverage >= FULL_LEVERAGE)
    for place, shares in enumerate((_unit_directions(fit, combinations) @ fit.working.q[positions].T) ** 2):
        if shares.sum() > 1e-8:
            yield place, int(fit.sample.row_numbers[positions[shares.argmax()]])


def _unit_directions(fit: FittedModel, combinations: Floats) -> Floats:
    directions = fit.working.directions(combinations)
    return directions / np.linalg.norm(directions, axis=1, keepdims=True).clip(1e-300)


def delete(
    fit: FittedModel, combinations: Floats, positions: Array, notable: Callable[[float, float], bool]
) -> Deletion | None:
    """None if the model needs these rows. Isolation is measured only where the shift or the ratios are `notable`."""
    working, directions = fit.working, _unit_directions(fit, combinations)
    rows = working.q[positions]
    _, lengths, axes = np.linalg.svd(rows, full_matrices=False)
    if working.df <= len(positions) or lengths[0] ** 2 >= FULL_LEVERAGE:
        return None
    # Without the rows, (QᵀQ)⁻¹ is I + stretchᵀ stretch.
    stretch = axes * (lengths / np.sqrt(1 - lengths**2))[:, None]
    pull = rows.T @ working.residuals[positions]
    change = pull + stretch.T @ (stretch @ pull)
    remaining = max(working.ss_error - float(np.sum(working.residuals[positions] ** 2) + pull @ change), 0.0)
    sd = max((remaining / (working.df - len(positions))) ** 0.5, 1e-7 * working.variance**0.5)
    shares = directions @ stretch.T
    moves, variances = np.abs(directions @ change), sd**2 * (1 + np.sum(shares**2, axis=1))
    narrowing, narrowest = float(np.sqrt(variances.max()) / sd), int(variances.argmax())
    reach = 1 + np.sum(rows**2, axis=1) + np.sum((rows @ stretch.T) ** 2, axis=1)
    studentised = float(np.max(np.abs(working.residuals[positions] + rows @ change) / np.sqrt(reach)) / sd)
    inflation, skewness, isolation = working.variance**0.5 / sd, 0.0, None
    if notable(np.max(moves / np.sqrt(variances)), max(inflation, narrowing)):
        residuals = working.residuals + working.q @ change
        misses, side = np.abs(residuals[positions]), np.sign(residuals[positions].sum())
        residuals[positions] = 0
        mean_square = max(residuals @ residuals / working.rows, 1e-14 * sd**2)
        skewness = float(side * (residuals**2 @ residuals) / (working.rows - len(positions)) / mean_square**1.5)
        # The larger of the classical and a robust variance, so that a fan of residuals does not inflate the shift.
        moved = directions + shares @ stretch
        variances = np.maximum(variances, np.sum((moved @ scaled_gram(working.q, residuals)) * moved, axis=1))
        by_residual = _apart_by_residual(misses, np.abs(residuals, out=residuals), sd)
        isolation = float(np.maximum(by_residual, _apart_by_leverage(working, stretch, positions)).min())
    shifts = moves / np.sqrt(variances)
    effect = int(shifts.argmax())
    estimate = directions[effect] @ working.coordinates
    moved_share = moves[effect] / max(abs(estimate), abs(estimate - directions[effect] @ change), 1e-300)
    return Deletion(
        positions=positions,
        effect=effect,
        shift=float(shifts[effect]),
        inflation=inflation,
        narrowing=narrowing,
        narrowest=narrowest,
        studentised=studentised,
        moved_share=float(moved_share),
        skewness=skewness,
        isolation=isolation,
    )


def _apart_by_residual(misses: Floats, others: Floats, floor: float) -> Floats:
    """Times further out than any other residual, discounted where their tail is heavy (by Hill's index)."""
    count = min(max(len(others) // 8, 4), 20, len(others) - 1)
    tail = np.maximum(np.partition(others, -count - 1)[-count - 1 :], floor / 100)
    heaviness = float(np.log(tail[1:] / tail[0]).mean())
    return (misses / max(tail.max(), floor)) ** np.clip(MIDDLING_TAIL / max(heaviness, 1e-9), 0.5, 1.6)


def _apart_by_leverage(working: WorkingFit, stretch: Floats, positions: Array) -> Floats:
    """Times further out among the predictors than any other row, by leverage in the fit without them."""
    reach = working.leverage.copy()

    def add_gain(block: slice) -> None:
        reach[block] += np.square(stretch @ working.q[block].T).sum(axis=0)

    for_blocks(add_gain, *working.q.shape)
    own = reach[positions]
    reach[positions] = 0
    reach[reach >= FULL_LEVERAGE] = 0
    return np.sqrt(own / reach.max()) if reach.any() else np.zeros(len(positions))


def residuals_of_fit_to(working: WorkingFit, used: Array) -> tuple[Floats, Array]:
    """Every row's residual from the fit to the rows used, and that fit's (QᵀQ)⁻¹."""
    inverse = np.linalg.inv(scaled_gram(working.q, used) + 1e-10 * np.eye(working.width))
    return working.residuals - working.q @ (inverse @ (working.q.T @ (used * working.residuals))), inverse


def off_the_line(working: WorkingFit, rows: Array, z: Floats) -> tuple[float, float, float]:
    """Whether rows far out in `z`, a predictor less its median, lie on the line of the other rows.

    That is a p-value. The others are the t statistic of a bend in the other rows, and the share of the miss that the
    bend would explain.
    """
    used = np.ones(len(z), dtype=bool)
    used[rows] = False
    residuals, inverse = residuals_of_fit_to(working, used)
    sides = np.sign(z[rows])
    misses, place = sides * residuals[rows], sides @ working.q[rows] / len(rows)
    # The scatter may grow towards the batch, so the rows next to it have a say in its size.
    toward = z[used] * (np.sign(sides.sum()) or 1)
    outer = residuals[used][toward >= np.quantile(toward, 1 - max(0.15, min(8 / len(z), 0.5)))]
    variance = max(residuals[used] @ residuals[used] / max(working.df - len(rows), 1), np.mean(outer**2), 1e-300)
    own = max(variance, misses.var(ddof=1) if len(rows) > 2 else 0)
    t = misses.mean() / (variance * place @ inverse @ place + own / len(rows)) ** 0.5

    inner = used & (np.abs(z) <= 0.8 * np.abs(z[rows]).min())
    residuals, inverse = residuals_of_fit_to(working, inner)
    square = working.whitened(z * z)
    bend = square - working.q @ (inverse @ (working.q.T @ (inner * square)))
    size = max((inner * bend) @ bend, 1e-300)
    curvature = (inner * bend) @ residuals / size
    share = curvature * (sides @ bend[rows]) / (sides @ residuals[rows] or np.inf)
    p_value = 2 * special.stdtr(max(working.df - len(rows), 1), -abs(t))
    return float(p_value), float(abs(curvature) * (size / variance) ** 0.5), float(share)
