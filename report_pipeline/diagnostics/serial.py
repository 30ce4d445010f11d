"""Whether rows that lie near one another in some order are alike, and what that would do to the estimates.

The statistic is the variance of moving sums of residuals, over what independent rows would give (Lo and
MacKinlay's variance ratio). A window of two is the Durbin-Watson test. Wider ones see centres of many rows, whose
neighbours correlate too weakly to show. statsmodels' `acorr_ljungbox` is two-sided and ignores what the fit absorbs.
"""

from dataclasses import dataclass
from math import log

import numpy as np
from scipy import special

from report_pipeline.diagnostics.curvature import CurvatureProbe, free_curve
from report_pipeline.diagnostics.sorting import follows, has_a_sequence
from report_pipeline.model import Array, Floats
from report_pipeline.model.covariance.methods import lag_one_correlation
from report_pipeline.model.estimators.working_fit import WorkingFit
from report_pipeline.model.fitted import FittedModel

WINDOWS, FEWEST_WINDOWS = (2, 8, 32, 128, 512, 2048), 6
MOST_ROWS = 50_000
CLIPPED_AT = 3.0
CLEAR_MARGIN = 6.0


@dataclass(frozen=True)
class SerialCorrelation:
    """Among the rows of a moving window, allowing for what the fit absorbs."""

    window: int
    p_value: float
    """Corrected for the number of windows tried."""
    correlation: float
    """The average between two residuals."""
    tracking: float
    """The same between two rows' weights in an estimate, at most: near 1 for a trend, or a trait of whole centres."""

    @property
    def understated(self) -> float:
        """Roughly how many times too small that estimate's standard error is."""
        return float(max(1 + 2 * (self.window - 1) * max(self.correlation, 0) * self.tracking, 1) ** 0.5)


def serial_pattern(working: WorkingFit, order: Array | slice, directions: Floats) -> list[SerialCorrelation]:
    """For each window, adjacent rows first. `directions` are the estimates', among the model's own columns."""
    rows = order[:MOST_ROWS] if isinstance(order, np.ndarray) else slice(MOST_ROWS)
    q, residuals = working.q[rows], clipped(working.residuals[rows])
    n, width = len(residuals), directions.shape[1]
    running = np.zeros((working.width + 1, n + 1))
    np.cumsum(np.vstack([q.T, residuals]), axis=1, out=running[:, 1:])
    columns = q[:, :width].T @ q[:, :width]
    own = np.sum((directions @ columns) * directions, axis=1).clip(1e-300)
    windows = [window for window in WINDOWS if window == 2 or window * FEWEST_WINDOWS <= n]
    unevenness, found = _unevenness(residuals), []
    for window in windows:
        stride = max(window // 8, 1)
        ends = np.arange(1, n + window, stride)
        sums = running[:, np.minimum(ends, n)] - running[:, np.maximum(ends - window, 0)]
        squares = sums @ sums.T * stride / window
        expected = max(n - np.trace(squares[:-1, :-1]), 1.0) / max(n - working.width, 1)
        ratio = squares[-1, -1] / max(residuals @ residuals, 1e-300) / expected
        df = 3 * window * n / ((window - 1) * (2 * window - 1) * unevenness)
        # Skewed like a chi-square, except for adjacent rows.
        p_value = special.ndtr((1 - ratio) * (df / 2) ** 0.5) if window == 2 else special.chdtrc(df, df * ratio)
        alike = np.sum((directions @ (squares[:width, :width] - columns)) * directions, axis=1) / own
        averages = (float(excess / (window - 1)) for excess in (ratio - 1, alike.max()))
        found.append(SerialCorrelation(window, min(float(p_value) * len(windows), 1.0), *averages))
    return found


def clipped(residuals: Floats) -> Floats:
    """So that two wild rows side by side are not taken for a pattern."""
    limit = CLIPPED_AT * 1.25 * np.abs(residuals).mean()
    inside = residuals.clip(-limit, limit)
    return inside + (residuals.mean() - inside.mean())


def _unevenness(residuals: Floats, parts: int = 4) -> float:
    """Scatter that changes along the order makes chance correlations larger, by this factor in their variance."""
    variances = np.array([part @ part / max(len(part), 1) for part in np.array_split(residuals, parts)])
    return max(float(np.mean(variances**2) / max(variances.mean() ** 2, 1e-300)) - 3 * parts / len(residuals), 1.0)


def reshaped_fit(fit: FittedModel, probes: list[CurvatureProbe], order: Array | slice) -> WorkingFit | None:
    """The fit with the likeliest curve or interaction; None unless by BIC it beats carry-over from row to row."""
    working = fit.working

    def score(candidate: WorkingFit) -> float:
        carried = max(lag_one_correlation(candidate.residuals[order]), 0.0)
        error = max(candidate.ss_error * (1 - carried**2), 1e-300)
        return working.rows * log(error) + candidate.width * log(working.rows)

    if not probes:
        return None
    best = max(probes, key=lambda probe: probe.sum_sq / working.ss_error - probe.count * 2 / working.rows)
    shapes = [best.shape(slice(None))]
    if len(best.columns) == 1:
        shapes.append(free_curve(fit, best.columns[0]))
    fits = [working.extended(working.new_directions(shape)) for shape in shapes if shape]
    winner = min([working, *(each for each in fits if each.df > 2)], key=score)
    # Over evenly spaced values, as of time, a slow drift often passes for a curve by a small margin.
    sequence = len(best.columns) == 1 and follows(fit, best.columns[0]) and has_a_sequence(fit)
    many = sequence and fit.sample.profile(best.columns[0]).distinct > working.rows / 2
    return winner if score(winner) < score(working) - (CLEAR_MARGIN if many else 0) else None
