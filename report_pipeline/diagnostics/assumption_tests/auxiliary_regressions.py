"""Tests that regress the residuals on something: Breusch-Pagan, White and RESET."""

from collections.abc import Callable

import numpy as np
from scipy import linalg, special
from statsmodels.stats.diagnostic import het_breuschpagan

from report_pipeline.model import Floats
from report_pipeline.model.estimators.least_squares import is_solved_directly
from report_pipeline.model.estimators.working_fit import WorkingFit
from report_pipeline.model.inference import f_p_value
from report_pipeline.model.row_blocks import sum_over_blocks
from report_pipeline.records.checks import TestResult

WHITE_MOST_TERMS = 600
WHITE_ROWS_PER_TERM = 5
NO_VARIATION = "the residuals are too few, or all of one size"
TOO_FEW = "too few rows, or no variation to test against"


def breusch_pagan(working: WorkingFit, intercept: bool) -> TestResult:
    """Koenker's studentised form, on the predictors."""
    if _untestable(working):
        return TestResult(reason=NO_VARIATION)
    # On a design this large, statsmodels' test takes longer than all the rest of the analysis.
    if is_solved_directly(working.q.size):
        return _lagrange(working, lambda rows: _with_constant(working, rows, intercept))
    # It needs an exact constant, and takes the number of columns for the rank.
    columns = _predictors(working, slice(None)).T
    if not intercept or np.ptp(columns[:, 0]):
        varying = columns[:, 1:] if intercept else linalg.orth(columns - columns.mean(axis=0), rcond=1e-6)
        columns = np.vstack([np.full(working.rows, working.rows**-0.5), varying.T]).T
    if not 0 < (df := columns.shape[1] - 1) < working.rows - 1:
        return TestResult(reason=TOO_FEW)
    statistic, p_value, *_ = het_breuschpagan(working.residuals / working.variance**0.5, columns)
    return TestResult(max(float(statistic), 0.0), float(p_value), (df,))


def white(working: WorkingFit, intercept: bool) -> TestResult:
    """By hand, since `het_white` fits rounding noise among a factor's products, and holds all products in memory."""
    if _untestable(working):
        return TestResult(reason=NO_VARIATION)
    width = working.q.shape[1] + (not intercept)
    if width * (width + 1) / 2 <= WHITE_MOST_TERMS:
        full = _lagrange(working, lambda rows: _products(_with_constant(working, rows, intercept)))
        if full.df and working.rows >= WHITE_ROWS_PER_TERM * (full.df[0] + 1):
            return full
    z = _standardised_fitted(working)
    short = _lagrange(working, lambda rows: z[rows] ** np.arange(3)[:, None])
    reason = short.reason or "on fitted values and their squares, as the full form has too many terms"
    return TestResult(short.statistic, short.p_value, short.df, reason)


def reset(working: WorkingFit, intercept: bool) -> TestResult:
    """Ramsey's F test on squared and cubed fitted values. `linear_reset` rejects right models with a large mean."""
    z = _standardised_fitted(working) if intercept else working.fitted / (np.abs(working.fitted).max() or 1.0)
    squares = z * z
    cubes = np.multiply(z, squares, out=z)
    added = working.new_directions([squares, cubes])
    count = added.shape[1]
    if count == 0:
        return TestResult(reason="the fitted values take too few different values")
    gain, df = float(np.sum((added.T @ working.residuals) ** 2)), working.df - count
    if df < 1:
        return TestResult(reason="too few rows")
    f = gain / count / (max(working.ss_error - gain, 1e-15 * gain) / df)
    return TestResult(f, f_p_value(f, count, df), (count, df))


def _standardised_fitted(working: WorkingFit) -> Floats:
    """Raw powers of values far from zero would be collinear to rounding error."""
    spread = working.fitted.std()
    flat = spread <= 1e-8 * working.variance**0.5
    return (working.fitted - working.fitted.mean()) / (np.inf if flat else spread)


def _predictors(working: WorkingFit, rows: slice) -> Floats:
    """Well-scaled columns with the span of the design, one to a row."""
    columns = working.design_columns(rows)
    return columns if working.root_weights is None else columns * working.root_weights[0]


def _with_constant(working: WorkingFit, rows: slice, intercept: bool) -> Floats:
    columns = _predictors(working, rows)
    return columns if intercept else np.vstack([np.full(columns.shape[1], working.rows**-0.5), columns])


def _products(columns: Floats) -> Floats:
    """Of every pair. Those of Q's columns span what those of the predictors span, and are far better scaled."""
    return np.concatenate([column * columns[first:] for first, column in enumerate(columns)])


def _untestable(working: WorkingFit) -> bool:
    return working.df < 2 or float(np.var(working.residuals**2 / working.variance)) < 1e-16


def _lagrange(working: WorkingFit, regressors: Callable[[slice], Floats]) -> TestResult:
    """n R² of the squared residuals on `regressors` (one a row, spanning the constant), a block at a time."""
    squares = working.residuals**2 / working.variance
    squares -= squares.mean()
    total = float(squares @ squares)

    def products(rows: slice) -> Floats:
        block = regressors(rows)
        return np.column_stack([block @ block.T, block @ squares[rows]])

    sums = sum_over_blocks(products, working.rows, len(regressors(slice(0, 1))))
    gram, moments = sums[:, :-1], sums[:, -1]
    sizes, axes = np.linalg.eigh(gram)
    kept = sizes > 1e-12 * sizes[-1]
    df = int(kept.sum()) - 1
    if not 0 < df < working.rows - 1:
        return TestResult(reason=TOO_FEW)
    statistic = float(working.rows * np.sum((axes[:, kept].T @ moments) ** 2 / sizes[kept]) / total)
    return TestResult(statistic, float(special.chdtrc(df, statistic)), (df,))
