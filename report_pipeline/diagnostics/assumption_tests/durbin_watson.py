"""The Durbin-Watson statistic with its two-sided p-value, which statsmodels lacks."""

import numpy as np
from scipy import linalg, special
from statsmodels.stats.stattools import durbin_watson as statistic_of

from report_pipeline.model import Floats
from report_pipeline.model.estimators.working_fit import WorkingFit
from report_pipeline.model.row_blocks import for_blocks, gram
from report_pipeline.records.checks import TestResult

# As in R's dwtest. From here on, the normal approximation with exact moments is within 0.002.
EXACT_BELOW_ROWS = 100


def durbin_watson(working: WorkingFit) -> TestResult:
    statistic = float(statistic_of(working.residuals))
    if working.df < 2:
        return TestResult(statistic, reason="too few rows for a p-value")
    below = (_exact if working.rows < EXACT_BELOW_ROWS else _approximate)(working.q, statistic)
    return TestResult(statistic, float(np.clip(2 * min(below, 1 - below), 0, 1)))


def _exact(q: Floats, statistic: float) -> float:
    """P(Σ(λ − d)z² < 0) by Imhof's integral, which the trapezoid rule settles quickly on a log scale."""
    steps = np.diff(linalg.null_space(q.T), axis=0)
    gaps = np.linalg.eigvalsh(steps.T @ steps) - statistic
    logs, step = np.linspace(-32, 32, 1025, retstep=True)
    scaled = np.exp(logs)[:, None] * gaps
    integrand = np.sin(np.arctan(scaled).sum(axis=1) / 2) * np.exp(-np.log1p(scaled**2).sum(axis=1) / 4)
    return float(0.5 - integrand.sum() * step / np.pi)


def _approximate(q: Floats, statistic: float) -> float:
    n, df = len(q), len(q) - q.shape[1]
    qaq = gram(lambda block: np.diff(q[block.start : block.stop + 1].T), *q.shape)
    # ‖AQ‖². A's rows are second differences, but for the first and the last.
    inner = for_blocks(lambda block: np.sum(np.diff(q[block.start : block.stop + 2].T, 2) ** 2), *q.shape)
    qaaq = sum(inner) + np.sum((q[1] - q[0]) ** 2) + np.sum((q[-1] - q[-2]) ** 2)
    trace = 2 * (n - 1) - np.trace(qaq)
    trace_of_square = 2 * (3 * n - 4) - 2 * qaaq + np.sum(qaq**2)
    variance = 2 * (trace_of_square - trace**2 / df) / (df * (df + 2))
    return float(special.ndtr((statistic - trace / df) / np.sqrt(variance)))
