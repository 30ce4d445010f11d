"""How often an interval would miss, where skewed errors meet an estimate that rests on few rows."""

import numpy as np

from report_pipeline.model import Floats
from report_pipeline.model.estimators.working_fit import hc2_weights
from report_pipeline.model.fitted import FittedModel

RUNS = 2000
SIMULATED_ROWS = 100
MOST_RESIDUALS = 100_000


def lopsidedness(fit: FittedModel, direction: Floats) -> float:
    """The share of the errors' skewness that is left in an estimate: 1/√n for a mean, zero for two equal groups."""
    shares = fit.working.q @ direction
    return float(abs((shares * shares) @ shares) / (shares @ shares) ** 1.5)


def score_skewness(fit: FittedModel, direction: Floats) -> tuple[float, float]:
    """An estimate's skewness, from each row's part in it; and that over its standard error, which one row makes 1."""
    scores = fit.working.q @ direction * fit.working.residuals
    cubes = (scores / max(float(np.linalg.norm(scores)), 1e-100)) ** 3
    return float(abs(cubes.sum())), float(abs(cubes.sum()) / max(float(np.linalg.norm(cubes)), 1e-100))


def simulated_misses(fit: FittedModel, direction: Floats, critical_t: float) -> float:
    """By a residual bootstrap of the HC2 interval. Rows with little say in the estimate enter as one normal draw."""
    working = fit.working
    shares = working.q @ (direction / np.linalg.norm(direction))
    # Sorted, so that the order of the rows in the file does not change the draws.
    rows = np.argsort(-np.round(np.abs(shares), 12), kind="stable")[:SIMULATED_ROWS]
    pool = np.sort(working.standardised_residuals[:: 1 + working.rows // MOST_RESIDUALS])
    pool = (pool - pool.mean()) / pool.std()
    rng = np.random.default_rng(0)
    errors, own, q = pool[rng.integers(len(pool), size=(RUNS, len(rows)))], shares[rows], working.q[rows]
    rest = max(1 - float(own @ own), 0.0)
    estimates = errors @ own + rest**0.5 * rng.normal(size=RUNS)
    variances = (errors - errors @ q @ q.T) ** 2 @ (own * hc2_weights(working.leverage[rows])) ** 2 + rest
    return float(np.mean(estimates**2 > critical_t**2 * variances))
