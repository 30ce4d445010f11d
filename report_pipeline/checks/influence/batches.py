"""Batches of rows that lie apart from the rest, in a predictor or from the fit. Cook's distance misses them.

Whether a batch is more than a long tail is a test on the spacings of the largest distances from the median. In an
exponential tail, i·(dᵢ − dᵢ₊₁) are independent exponentials (Rényi), so those at the batch's edge can be set against
those further in by an F test. It is made on square roots, whose tail is about exponential even for lognormal values.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import log

import numpy as np

from report_pipeline.diagnostics.assumption_tests.normality import skewness_and_kurtosis
from report_pipeline.diagnostics.deletion import off_the_line, residuals_of_fit_to
from report_pipeline.model import Array, Floats, inference
from report_pipeline.model.design.basis import Numeric
from report_pipeline.model.estimators.working_fit import WorkingFit
from report_pipeline.model.fitted import FittedModel

# In standard deviations, as the median distance gives them.
FAR_OUT, CENTRAL, NARROWEST_GAP = 3.0, 2.0, 0.3
WIDER_THAN_CENTRAL = 1.5
MEDIAN_DISTANCE = 0.6745
LARGEST_SHARE = 0.3
FEWEST_VALUES = 8
# A doubled value of a column that varies by a fifth lies about this many times closer in logs.
LOGS_CLOSER, SLIGHT_SKEW = 1.45, 0.2
LIGHTEST_TAIL, WIDE_SPACING = 0.12, 2.0
KEPT_SHARE, STEPS, ROWS_PER_COEFFICIENT, MOST_ROWS_TO_TRIM = 0.7, 3, 8, 2000
EVIDENT_BEND, BEND_EXPLAINS = 2.0, 0.5
MOST_ROWS_SAMPLED = 20_000


@dataclass(frozen=True)
class Batch:
    positions: Array
    column: str | None
    """The predictor in which they lie apart; None where they lie apart from the fit."""
    apart: float
    """The p-value for their being the end of an ordinary tail."""


def batches(fit: FittedModel) -> Iterator[Batch]:
    for column, basis in fit.design.bases.items():
        if isinstance(basis, Numeric) and fit.sample.profile(column).distinct >= FEWEST_VALUES:
            values = fit.sample.columns[column]
            yield from _far_out(np.log(values) if basis.log else values, column)
    if fit.sample.profile(fit.model.outcome.column).distinct >= FEWEST_VALUES:
        residuals = fit.sample.weights.comparable(_resistant_residuals(fit.working))
        # Errors are often skewed, so each tail is judged by itself.
        yield from (batch for side in (1, -1) for batch in _far_out(residuals, None, side))


def _far_out(values: Floats, column: str | None, side: int = 0) -> Iterator[Batch]:
    """The rows beyond the widest gap, and all that are far out."""
    n, some = len(values), _thinned(values)
    median = np.median(some)
    spread = np.median(np.abs(some - median)) / MEDIAN_DISTANCE
    # Normal values reach about √(2 log n) standard deviations.
    above, below = values.max() - median, median - values.min()
    if not 1e-9 * some.std() < spread < max(above, below) / max((2 * log(n)) ** 0.5, FAR_OUT):
        return
    distances = (side * (values - median)).clip(0) if side else np.abs(values - median)
    far = np.flatnonzero(distances > FAR_OUT * spread)
    if not side and far.size:
        # A wrong unit errs one way, and the other tail would only dilute it.
        lean = np.sign(np.sum((values[far] - median) ** 3))
        distances[far[np.sign(values[far] - median) != lean]] = 0
        far = far[distances[far] > 0]
    if not 0 < len(far) <= LARGEST_SHARE * n:
        return
    least = np.quantile(_thinned(distances), max(1 - (3 * len(far) + 60) / n, 0.3))
    ordered = np.sort(distances[distances >= max(least, 1e-9 * spread)])[::-1] / spread
    if len(ordered) <= len(far) + 3:
        return
    central = np.sort(some[np.abs(some - median) < CENTRAL * spread]) / spread
    # Among thousands of spacings some are improbable by chance, or part heaps of rounded values, yet too small to see.
    narrowest = max(NARROWEST_GAP, WIDER_THAN_CENTRAL * np.diff(central).max())
    edge, gap, bump = _gap_and_bump(ordered, len(far), narrowest, n)
    yield Batch(far[distances[far] / spread >= ordered[edge - 1]], column, min(gap, bump) if edge == len(far) else gap)
    if edge < len(far):
        yield Batch(far, column, bump)


def _gap_and_bump(ordered: Floats, far: int, narrowest: float, rows: int) -> tuple[int, float, float]:
    """How many rows lie beyond the widest gap; and the p-values for that gap, and for a bump of all the `far` rows.

    `ordered` holds the largest distances, the largest first. A gap counts only if it is wider than `narrowest`.
    """
    falls = -np.diff(np.sqrt(ordered))
    spacings = falls * np.arange(1.0, len(ordered))
    # Rounded values tie, and the gap after a heap of them is no surprise.
    gaps = (falls * np.cumsum(falls > 1e-9))[:far]
    is_wide = -np.diff(ordered[: far + 1]) > narrowest
    edge = int(np.lexsort((gaps, is_wide))[-1]) + 1
    gap = _spacing_test(gaps[edge - 1 : edge], spacings[edge:], rows, edge) if is_wide[edge - 1] else 1.0
    first, last = (far + 1) // 2, far * 3 // 2
    bump = _spacing_test(spacings[first - 1 : last], spacings[last:], rows, last) if far > 2 else 1.0
    return edge, gap, bump


def _thinned(values: Floats) -> Floats:
    return values[:: 1 + len(values) // MOST_ROWS_SAMPLED]


def _spacing_test(tested: Floats, further_in: Floats, rows: int, rank: int) -> float:
    usual = further_in[: max(min(rows // 4, 30), rank)]
    ratio = tested.mean() / max(usual.mean(), LIGHTEST_TAIL) if len(usual) >= 3 else 0.0
    return inference.f_p_value(ratio, 2 * len(tested), 2 * len(usual)) if ratio >= WIDE_SPACING else 1.0


def _resistant_residuals(working: WorkingFit) -> Floats:
    """From a fit that a batch cannot pull: a few steps of least trimmed squares, then all the rows that fit it.

    statsmodels' `RLM` starts from least squares and iterates to convergence, at many times the cost.
    """
    if not ROWS_PER_COEFFICIENT * working.width <= working.rows <= MOST_ROWS_TO_TRIM:
        return working.residuals
    residuals, kept = working.residuals, int(KEPT_SHARE * working.rows)
    for step in range(STEPS + 1):
        distances = np.abs(residuals - np.median(residuals))
        limit = np.sort(distances)[kept] if step < STEPS else FAR_OUT * np.median(distances) / MEDIAN_DISTANCE
        residuals = residuals_of_fit_to(working, distances <= limit * (1 + 1e-9))[0]
    return residuals


def remoteness(fit: FittedModel, batch: Batch) -> tuple[float, float]:
    """The batch's median distance from the other rows in their SDs, and their skewness towards it.

    High values of a positive, skewed column are judged by their logs too, on which many long tails are no tails at all.
    """
    values, form = fit.sample.columns[str(batch.column)], fit.forms[str(batch.column)]
    side = 1 if np.median(values[batch.positions]) > fit.sample.profile(form.column).centiles[50] else -1

    def standardised(scale: Floats) -> tuple[float, float]:
        others = np.delete(scale, batch.positions)[:: 1 + len(scale) // MOST_ROWS_SAMPLED]
        centre, spread = others.mean(), side * max(others.std(), 1e-100)
        return float(np.median((scale[batch.positions] - centre) / spread)), side * skewness_and_kurtosis(others)[0]

    distance, skewness = standardised(np.log(values) if form.transform else values)
    if side < 0 or skewness < SLIGHT_SKEW or values.min() <= 0 or form.transform:
        return distance, skewness
    logged, skewness = standardised(np.log(values))
    return min(distance, logged * LOGS_CLOSER), skewness


def against_the_line(fit: FittedModel, batch: Batch) -> tuple[float, bool]:
    """The p-value for a batch lying on the other rows' line, and whether those rows already bend towards it."""
    basis = fit.design.bases[str(batch.column)]
    assert isinstance(basis, Numeric)
    z = basis.standardised(fit.sample.columns[basis.column])
    p_value, bend, share = off_the_line(fit.working, batch.positions, z - np.median(_thinned(z)))
    return p_value, bend >= EVIDENT_BEND and share >= BEND_EXPLAINS
