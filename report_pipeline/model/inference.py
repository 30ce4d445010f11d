"""Intervals and tests for linear combinations of the estimates.

statsmodels' `t_test` and `f_test` cannot give each combination its own degrees of freedom.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
from scipy import linalg, special
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint
from statsmodels.stats.rates import confint_poisson

from report_pipeline.model import Floats
from report_pipeline.model.covariance.methods import Covariance, classical
from report_pipeline.model.estimators.working_fit import WorkingFit
from report_pipeline.records.estimates import Estimate, Inference, JointTest, Method
from report_pipeline.records.privacy import UNBOUNDED

PERFECT_FIT = "the fit is perfect, so there is no residual variation"
NO_ROBUST_FIGURE = "classical, because the robust figure is undefined: it rests on one row or one cluster"
SEPARATION = "it runs to infinity, because some group of rows has no events or only events (separation)"
TOO_MANY_CONSTRAINTS = "too few rows or clusters for a robust test of so many coefficients"


def critical_t(df: float, confidence: float) -> float:
    return float(-special.stdtrit(df, (1 - confidence) / 2))


def f_p_value(f: float, df: float, df_denominator: float) -> float:
    return float(special.chdtrc(df, f * df) if np.isinf(df_denominator) else special.fdtrc(df, df_denominator, f))


def critical_f(df: int, df_denominator: int, confidence: float) -> float:
    return float(special.fdtri(df, df_denominator, confidence))


def wilson(events: float, rows: float, confidence: float) -> tuple[float, float]:
    """With no events the lower limit is exactly zero, which statsmodels misses by rounding; and so for the upper."""
    low, high = proportion_confint(events, rows, 1 - confidence, "wilson")
    return float(low) if events > 0 else 0.0, float(high) if events < rows else 1.0


def exact_poisson(events: float, time: float, confidence: float) -> tuple[float, float]:
    """Garwood's limits for a rate, as R's `poisson.test`."""
    low, high = confint_poisson(events, time, "exact-c", 1 - confidence)
    return float(low) if events > 0 else 0.0, float(high)


def difference_by_limits(end: Sequence[float], start: Sequence[float]) -> tuple[float, float, float]:
    """Of two independent figures, each with its limits: Zou and Donner's MOVER, which on Wilson's is Newcombe's."""
    (first, low, high), (second, other_low, other_high) = end, start
    below, above = np.hypot([first - low, high - first], [other_high - second, second - other_low]).tolist()
    return first - second, first - second - below, first - second + above


def holm(p_values: Sequence[float | None], method: Literal["holm", "holm-sidak"] = "holm") -> list[float | None]:
    """Adjust p-values by Holm's steps, among the tests that could be made."""
    made = [p for p in p_values if p is not None]
    if len(made) < 2:
        return list(p_values)
    with np.errstate(divide="ignore"):
        adjusted = iter(multipletests(made, method=method)[1].tolist())
    return [None if p is None else next(adjusted) for p in p_values]


def t_inference(method: Method, value: float, std_error: float, df: float, confidence: float, family: int) -> Inference:
    critical, t = critical_t(df, confidence ** (1 / family)), value / std_error
    p_value = float(2 * special.stdtr(df, -abs(t)))
    if family > 1 and p_value < 1:
        p_value = float(-np.expm1(family * np.log1p(-p_value)))
    margin = critical * std_error
    return Inference(method, std_error, t, df, p_value, value - margin, value + margin, critical)


def estimate(
    working: WorkingFit, covariance: Covariance, direction: Floats, confidence: float, family: int = 1
) -> Estimate:
    """One estimate with both inferences; Šidák's correction allows for a `family` of them."""
    value, length = float(direction @ working.coordinates), float(np.linalg.norm(direction))
    if working.perfect:
        if abs(value) < 1e-12 * length * np.linalg.norm(working.coordinates):
            value = 0.0
        critical = critical_t(working.df, confidence)
        exact = Inference("classical", 0.0, None, working.df, None, value, value, critical, PERFECT_FIT)
        return Estimate(value, exact, exact)

    if length == 0:
        fixed = Inference("classical", 0.0, None, working.df, None, 0.0, 0.0, 0.0, "the model fixes this at zero")
        return Estimate(0.0, fixed, fixed)
    variance, df = working.classical_variance_and_df
    textbook = t_inference("classical", value, length * variance**0.5, df, confidence, family)
    if covariance.method == "classical":
        return Estimate(value, textbook, textbook)
    unit = direction[None] / length
    if not _has_robust_variance(working, covariance, unit):
        return Estimate(value, textbook, replace(textbook, reason=NO_ROBUST_FIGURE))
    std_error = float(np.sqrt(direction @ covariance.matrix @ direction))
    robust = t_inference(covariance.method, value, std_error, covariance.df(unit), confidence, family)
    return Estimate(value, textbook, robust)


def unbounded(method: Method) -> Estimate:
    none = Inference(method, UNBOUNDED, None, UNBOUNDED, None, UNBOUNDED, UNBOUNDED, UNBOUNDED, SEPARATION)
    return Estimate(UNBOUNDED, replace(none, method="classical"), none)


def joint_test(working: WorkingFit, covariance: Covariance, directions: Floats) -> JointTest:
    """The Wald F test that the estimates along orthonormal `directions` (rows) are all zero."""
    count = len(directions)
    if working.perfect:
        return JointTest("classical", count, reason=PERFECT_FIT)
    if covariance.method != "classical" and not _has_robust_variance(working, covariance, directions):
        return replace(joint_test(working, classical(working), directions), reason=NO_ROBUST_FIGURE)
    df = covariance.df(directions)
    df_denominator = df - count + 1 if covariance.small_sample else df
    sizes, axes = np.linalg.eigh(directions @ covariance.matrix @ directions.T)
    if df_denominator <= 0 or sizes[0] <= 1e-12 * sizes[-1]:
        return JointTest(covariance.method, count, reason=TOO_MANY_CONSTRAINTS)
    wald = float(np.sum((axes.T @ directions @ working.coordinates) ** 2 / sizes))
    f = wald / count * (df_denominator / df if covariance.small_sample else 1)
    return JointTest(covariance.method, count, f, df_denominator, f_p_value(f, count, df_denominator))


def orthonormal(directions: Floats) -> Floats:
    """Orthonormal rows with the same span."""
    return linalg.orth((directions / np.linalg.norm(directions, axis=1, keepdims=True)).T, rcond=1e-12).T


def _has_robust_variance(working: WorkingFit, covariance: Covariance, directions: Floats) -> bool:
    if covariance.blind.size and np.sum((covariance.blind @ directions.T) ** 2) > 1e-8:
        return False
    rounding = 1e-14 * max(np.trace(covariance.matrix), working.variance)
    return bool(np.sum((directions @ covariance.matrix) * directions) > rounding)


def score_test(statistic: float, df: int) -> JointTest:
    """From a chi-squared statistic."""
    return JointTest("score", df, statistic / df, None, float(special.chdtrc(df, statistic)))
