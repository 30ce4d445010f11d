"""Least squares on the orthonormal columns Q. On X itself statsmodels loses every digit of a timestamp or a power."""

from dataclasses import replace

import numpy as np
from statsmodels.regression.linear_model import OLS, WLS, RegressionResults

from report_pipeline.errors import ModelError
from report_pipeline.model import Floats
from report_pipeline.model.design.times import Times
from report_pipeline.model.design.weights import Weights
from report_pipeline.model.estimators.mixed import within_subjects
from report_pipeline.model.estimators.working_fit import WorkingFit, without_noise

# statsmodels' SVD takes time with the square of the columns, and holds four copies of them.
MOST_CELLS_FOR_STATSMODELS = 10_000_000


def is_solved_directly(cells: int) -> bool:
    """Whether a design is so large that its estimates are Qᵀy, and statsmodels gives only the statistics of the fit."""
    return cells > MOST_CELLS_FOR_STATSMODELS


def solve(q: Floats, r: Floats, outcome: Floats, intercept: bool, weights: Weights) -> WorkingFit:
    # Taking out the mean first keeps the digits of an outcome far from zero.
    mean = weights.mean(outcome) if intercept else 0.0
    roots = None if weights.values is None else np.sqrt(weights.values)
    if roots is None:
        model = OLS(outcome - mean, q, hasconst=intercept)
    else:
        model = WLS(outcome - mean, q / roots[:, None], weights.values, hasconst=intercept)
        model.wexog = q
    results = _fit(model, q)
    coordinates = results.params.copy()
    coordinates[0] += mean * r[0, 0]
    residuals = without_noise(results.wresid, outcome, roots)
    leverage, directly = np.einsum("ij,ij->i", q, q), is_solved_directly(q.size)
    return WorkingFit(outcome, residuals, leverage, roots, q, r, coordinates, results, solved_directly=directly)


def generalised(plain: WorkingFit, subjects: Floats, times: Times, intercept: bool) -> WorkingFit:
    """Generalised least squares: the ordinary fit's design and outcome, whitened and fitted again."""
    if not plain.is_ordinary:
        raise ModelError("a mixed model takes no weights. Remove weights or time.")
    whitening = within_subjects.whitening(plain, subjects, times)
    if plain.perfect:
        return replace(plain, whitening=whitening)
    q, r = np.linalg.qr(whitening.applied(plain.q.T).T)
    r, mean = r @ plain.r, plain.outcome.mean() if intercept else 0.0
    results = _fit(OLS(whitening.applied(plain.outcome - mean), q, hasconst=intercept), q)
    coordinates = results.params + mean * r[:, 0]
    leverage = np.einsum("ij,ij->i", q, q)
    whitened = WorkingFit(
        plain.outcome, results.wresid, leverage, None, q, r, coordinates, results, whitening=whitening
    )
    return replace(whitened, solved_directly=plain.solved_directly)


def _fit(model: WLS, q: Floats) -> RegressionResults:
    if is_solved_directly(q.size):
        model.rank = q.shape[1]
        return RegressionResults(model, q.T @ model.wendog, np.eye(q.shape[1]))
    results = model.fit()
    model.pinv_wexog = None  # It is as large as the design, and is only Q transposed.
    return results
