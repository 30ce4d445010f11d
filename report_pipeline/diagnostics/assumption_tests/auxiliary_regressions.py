"""Tests that regress the residuals on something: Breusch-Pagan, White and RESET."""

from collections.abc import Callable

import numpy as np
from scipy import linalg, special
from statsmodels.stats.diagnostic import het_breuschpagan

from report_pipeline.model import Floats
from report_pipeline.model.estimators.least_squares import Solution
from report_pipeline.model.inference import f_p_value
from report_pipeline.model.row_blocks import sum_over_blocks
from report_pipeline.records.checks import TestResult

# statsmodels' test holds five copies of the design, so a larger one goes block by block, like White's.
MOST_CELLS_TO_COPY = 1_000_000
WHITE_MOST_TERMS = 600
WHITE_ROWS_PER_TERM = 5
NO_VARIATION = "the residuals are too few, or all of one size"
TOO_FEW = "too few rows, or no variation to test against"


def breusch_pagan(solution: Solution, intercept: bool) -> TestResult:
    """Koenker's studentised form, on the predictors."""
    if _untestable(solution):
        return TestResult(reason=NO_VARIATION)
    if solution.q.size > MOST_CELLS_TO_COPY:
        return _lagrange(solution, lambda rows: _with_constant(solution, rows, intercept))
    # It needs an exact constant, and takes the number of columns for the rank.
    spanning = _predictors(solution, slice(None))
    varying = spanning[:, 1:] if intercept else linalg.orth(spanning - spanning.mean(axis=0), rcond=1e-6)
    columns = np.vstack([np.full(solution.rows, solution.rows**-0.5), varying.T]).T
    if not 0 < (df := columns.shape[1] - 1) < solution.rows - 1:
        return TestResult(reason=TOO_FEW)
    statistic, p_value, *_ = het_breuschpagan(solution.residuals / solution.variance**0.5, columns)
    return TestResult(max(float(statistic), 0.0), float(p_value), (df,))


def white(solution: Solution, intercept: bool) -> TestResult:
    """By hand, since `het_white` fits rounding noise among a factor's products, and holds all products in memory."""
    if _untestable(solution):
        return TestResult(reason=NO_VARIATION)
    width = solution.q.shape[1] + (not intercept)
    if width * (width + 1) / 2 <= WHITE_MOST_TERMS:
        full = _lagrange(solution, lambda rows: _products(_with_constant(solution, rows, intercept)))
        if full.df and solution.rows >= WHITE_ROWS_PER_TERM * (full.df[0] + 1):
            return full
    z = _standardised_fitted(solution)
    short = _lagrange(solution, lambda rows: z[rows] ** np.arange(3)[:, None])
    reason = short.reason or "on fitted values and their squares, as the full form has too many terms"
    return TestResult(short.statistic, short.p_value, short.df, reason)


def reset(solution: Solution, intercept: bool) -> TestResult:
    """Ramsey's F test on squared and cubed fitted values. `linear_reset` rejects right models with a large mean."""
    z = _standardised_fitted(solution) if intercept else solution.fitted / (np.abs(solution.fitted).max() or 1.0)
    squares = z * z
    cubes = np.multiply(z, squares, out=z)
    added = solution.new_directions([squares, cubes])
    count = added.shape[1]
    if count == 0:
        return TestResult(reason="the fitted values take too few different values")
    gain, df = float(np.sum((added.T @ solution.residuals) ** 2)), solution.df - count
    if df < 1:
        return TestResult(reason="too few rows")
    f = gain / count / (max(solution.ss_error - gain, 1e-15 * gain) / df)
    return TestResult(f, f_p_value(f, count, df), (count, df))


def _standardised_fitted(solution: Solution) -> Floats:
    """Raw powers of values far from zero would be collinear to rounding error."""
    spread = solution.fitted.std()
    flat = spread <= 1e-8 * solution.variance**0.5
    return (solution.fitted - solution.fitted.mean()) / (np.inf if flat else spread)


def _predictors(solution: Solution, rows: slice) -> Floats:
    """Well-scaled columns with the span of the unweighted design."""
    roots = solution.root_weights
    return solution.q[rows] if roots is None else solution.q[rows] * (roots[0] / roots[rows, None])


def _with_constant(solution: Solution, rows: slice, intercept: bool) -> Floats:
    columns = _predictors(solution, rows).T
    return columns if intercept else np.vstack([np.full(columns.shape[1], solution.rows**-0.5), columns])


def _products(columns: Floats) -> Floats:
    """Of every pair. Those of Q's columns span what those of the predictors span, and are far better scaled."""
    return np.concatenate([column * columns[first:] for first, column in enumerate(columns)])


def _untestable(solution: Solution) -> bool:
    return solution.df < 2 or float(np.var(solution.residuals**2 / solution.variance)) < 1e-16


def _lagrange(solution: Solution, regressors: Callable[[slice], Floats]) -> TestResult:
    """n R² of the squared residuals on `regressors` (one a row, spanning the constant), a block at a time."""
    squares = solution.residuals**2 / solution.variance
    squares -= squares.mean()
    total = float(squares @ squares)

    def products(rows: slice) -> Floats:
        block = regressors(rows)
        return np.column_stack([block @ block.T, block @ squares[rows]])

    sums = sum_over_blocks(products, solution.rows, len(regressors(slice(0, 1))))
    gram, moments = sums[:, :-1], sums[:, -1]
    sizes, axes = np.linalg.eigh(gram)
    kept = sizes > 1e-12 * sizes[-1]
    df = int(kept.sum()) - 1
    if not 0 < df < solution.rows - 1:
        return TestResult(reason=TOO_FEW)
    statistic = float(solution.rows * np.sum((axes[:, kept].T @ moments) ** 2 / sizes[kept]) / total)
    return TestResult(statistic, float(special.chdtrc(df, statistic)), (df,))
