"""The textbook tests of normality, each with a reason where it cannot be computed."""

import warnings
from collections.abc import Callable

import numpy as np
from scipy import special, stats
from statsmodels.stats.diagnostic import lilliefors

from report_pipeline.model import Floats
from report_pipeline.records.checks import TestResult

SHAPIRO_MOST_ROWS = 5000
EXACT_KOLMOGOROV_ROWS = 10_000
SMALLEST_ANDERSON_P = 3.7e-24


def skewness_and_kurtosis(values: Floats, mean: Callable[[Floats], float] = np.mean) -> tuple[float, float]:
    """Skewness and excess kurtosis, both zero for a normal distribution."""
    z = values - mean(values)
    z /= mean(z * z) ** 0.5 or 1.0
    squares = z * z
    return float(mean(squares * z)), float(mean(squares * squares) - 3)


def normality_tests(residuals: Floats, df: int) -> dict[str, TestResult]:
    spread = residuals.std(ddof=1)
    z = (np.sort(residuals) - residuals.mean()) / (spread or 1.0)
    untestable = df < 2 or spread <= 1e-12 * np.abs(residuals).max()
    results = {}
    for name, fewest, test in (
        ("shapiro_wilk", 3, _shapiro_wilk),
        ("anderson_darling", 8, _anderson_darling),
        ("lilliefors", 5, _lilliefors),
        ("dagostino_pearson", 20, _dagostino_pearson),
    ):
        if len(z) < fewest:
            results[name] = TestResult(reason=f"needs at least {fewest} rows")
        else:
            results[name] = TestResult(reason="the residuals have no shape of their own") if untestable else test(z)
    results["kolmogorov_smirnov"] = _kolmogorov_smirnov(results["lilliefors"], len(z))
    return results


def _shapiro_wilk(z: Floats) -> TestResult:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*N > 5000")
        statistic, p_value = map(float, stats.shapiro(z))
    if len(z) > SHAPIRO_MOST_ROWS:
        return TestResult(statistic, reason=f"its p-value is not valid above {SHAPIRO_MOST_ROWS:,} rows")
    return TestResult(statistic, p_value)


def _anderson_darling(z: Floats) -> TestResult:
    """From log tails, as statsmodels' `normal_ad` is infinite beside an outlier."""
    n = len(z)
    logs = special.log_ndtr(z)
    logs += special.log_ndtr(-z[::-1])
    statistic = float(-n - np.arange(1.0, 2 * n, 2) @ logs / n)
    # D'Agostino and Stephens (1986).
    a = statistic * (1 + 0.75 / n + 2.25 / n**2)
    if a < 0.2:
        p_value = 1 - np.exp(-13.436 + 101.14 * a - 223.73 * a**2)
    elif a < 0.34:
        p_value = 1 - np.exp(-8.318 + 42.796 * a - 59.938 * a**2)
    elif a < 0.6:
        p_value = np.exp(0.9177 - 4.279 * a - 1.38 * a**2)
    else:
        p_value = np.exp(1.2937 - 5.709 * a + 0.0186 * a**2) if a < 10 else SMALLEST_ANDERSON_P
    return TestResult(statistic, float(p_value))


def _lilliefors(z: Floats) -> TestResult:
    statistic, p_value = lilliefors(z, pvalmethod="approx")
    return TestResult(float(statistic), float(p_value))


def _kolmogorov_smirnov(same_distance: TestResult, n: int) -> TestResult:
    if (distance := same_distance.statistic) is None:
        return same_distance
    exact = n <= EXACT_KOLMOGOROV_ROWS
    p_value = stats.kstwo.sf(distance, n) if exact else special.kolmogorov(distance * n**0.5)
    return TestResult(distance, float(p_value), reason="too lenient with an estimated mean and SD; see Lilliefors")


def _dagostino_pearson(z: Floats) -> TestResult:
    # SciPy's skewness test gives about 1 in place of 0 for an exactly symmetric sample.
    skew_z = stats.skewtest(z).statistic if abs(skewness_and_kurtosis(z)[0]) > 1e-12 else 0.0
    statistic = float(skew_z**2 + stats.kurtosistest(z).statistic ** 2)
    return TestResult(statistic, float(special.chdtrc(2, statistic)), (2,))
