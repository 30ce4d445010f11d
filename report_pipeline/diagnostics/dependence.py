"""Measures of how alike rows are, within groups or along their order.

An estimate's error is the sum of the rows' *scores*: each row's share in the estimate times its residual.
"""

from collections.abc import Iterator

import numpy as np
from scipy import fft, special

from report_pipeline.model import Array, Floats
from report_pipeline.model.covariance.methods import lag_one_correlation
from report_pipeline.model.covariance.sandwich import sandwich
from report_pipeline.model.estimators.working_fit import WorkingFit


def within(groups: Array, values: Floats) -> Floats:
    """The values less their group's mean."""
    return values - (np.bincount(groups, values) / np.bincount(groups))[groups]


def intraclass_correlation(groups: Array, values: Floats) -> float:
    """One less the ratio of the variance within groups to that of all, and never below zero."""
    inside = np.sum(within(groups, values) ** 2) / (len(values) - groups.max() - 1)
    return max(float(1 - inside / values.var(ddof=1)), 0.0)


def shares_in(working: WorkingFit, direction: Floats, rows: slice = slice(None)) -> Floats:
    return working.q[rows] @ direction


def clustered_df(working: WorkingFit, clusters: Array, directions: list[Floats]) -> Iterator[float]:
    """Bell and McCaffrey's, for each direction."""
    rows = sandwich(working, clusters)
    return (rows.df(direction[None] / np.linalg.norm(direction)) for direction in directions)


def effective_clusters(shares: Floats, clusters: Array, correlation: float) -> float:
    """Carter, Schnepel and Steigerwald's (2017) count, for an estimate in which the rows have these shares."""
    apart, together = np.bincount(clusters, shares**2), np.bincount(clusters, shares) ** 2
    variances = apart + correlation * (together - apart)
    return float(variances.sum() ** 2 / (variances @ variances))


def neighbour_p_value(working: WorkingFit, residuals: Floats) -> float:
    """One-sided, for the lag-one correlation of the first rows' residuals, which the fit itself pulls below zero."""
    q = working.q[: len(residuals)]
    expected = -np.einsum("ij,ij->", q[1:], q[:-1]) / working.df
    return float(special.ndtr((expected - lag_one_correlation(residuals)) * len(residuals) ** 0.5))


def moving_block_ratio(scores: Floats, window: int) -> tuple[float, float]:
    """The variance when clustered by every run of `window` rows (Newey-West's), over the plain one; and its p-value."""
    scores = scores / max(float(np.linalg.norm(scores)), 1e-150)
    kernel = 1 - np.arange(1, window) / window
    ratio = max(1 + 2 * float(kernel @ _lagged_products(scores, window)), 0.0)
    df = 1 / max(2 * float(kernel**2 @ _lagged_products(scores**2, window)), 1e-12)
    return ratio, float(special.chdtrc(df, df * ratio))


def _lagged_products(values: Floats, window: int) -> Floats:
    """Their sums at lags 1 to `window` - 1. scipy.signal would add a tenth of a second to every start."""
    length = fft.next_fast_len(len(values) + window, real=True)
    return fft.irfft(np.abs(fft.rfft(values, length)) ** 2, length)[1:window]
