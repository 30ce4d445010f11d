"""The covariance of the estimates under each method, with its degrees of freedom."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from statsmodels.stats.sandwich_covariance import S_hac_simple, S_white_simple

from report_pipeline.config.model import ModelConfig
from report_pipeline.model import Floats
from report_pipeline.model.covariance.sandwich import sandwich
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.design.weights import SurveyDesign
from report_pipeline.model.estimators.working_fit import WorkingFit, hc2_weights
from report_pipeline.records.estimates import Method


@dataclass(frozen=True)
class Covariance:
    method: Method
    matrix: Floats
    df: Callable[[Floats], float]
    """For orthonormal directions, given as rows."""
    blind: Floats
    """Directions (rows) whose variance no residual tells."""
    small_sample: bool = False
    """Whether `df` is Hotelling's, as opposed to the denominator of a plain F test."""
    lag: int | None = None
    prepare_df: Callable[[Floats], None] = lambda _: None
    """Takes directions whose `df` will be asked for one by one, to spare a pass over the rows for each."""


def classical(working: WorkingFit) -> Covariance:
    width, (variance, df) = len(working.coordinates), working.classical_variance_and_df
    return Covariance("classical", variance * np.eye(width), lambda _: df, np.empty((0, width)))


def hc3(working: WorkingFit) -> Covariance:
    """From our own scores, since statsmodels' `cov_HC3` is rounding noise where a row has leverage 1."""
    rows = sandwich(working, None)
    matrix = S_white_simple(working.q * (working.residuals * hc2_weights(working.leverage) ** 2)[:, None])
    return Covariance("HC3", matrix, lambda _: working.df, rows.blind)


def chosen(working: WorkingFit, sample: Sample, model: ModelConfig) -> Covariance:
    """The one that `standard_errors` asks for."""
    if model.standard_errors == "classical" or working.perfect:
        return classical(working)
    return hc3(working) if model.standard_errors == "hc3" else robust(working, sample)


def robust(working: WorkingFit, sample: Sample) -> Covariance:
    """The default, which follows the declared design. No pre-test chooses it."""
    if survey := sample.weights.survey:
        df, blind = survey.df, sandwich(working, None).blind
        # Joint tests then have Korn and Graubard's adjustment.
        return Covariance("Taylor", _linearised(working, survey), lambda _: df, blind, True)
    if sample.ordered and sample.clusters is None:
        return _newey_west(working)
    rows = sandwich(working, sample.clusters)
    method: Method = "HC2" if sample.clusters is None else "CR2"
    return Covariance(method, rows.covariance(), rows.df, rows.blind, small_sample=True, prepare_df=rows.prepare_df)


def _linearised(working: WorkingFit, survey: SurveyDesign) -> Floats:
    """As R's svyglm, with PSUs drawn with replacement. One with no row here still counts, with a total of zero."""
    totals = working.score_totals(survey.psus)
    strata = np.zeros(totals.shape[1], np.intp)
    strata[survey.psus] = survey.strata
    sizes = survey.psus_by_stratum
    sums = np.array([np.bincount(strata, row, len(sizes)) for row in totals])
    # A stratum's only PSU is measured against the overall mean, which is zero.
    scales = np.where(sizes > 1, sizes / np.maximum(sizes - 1, 1), 1.0)
    centring = np.where(sizes > 1, scales / np.maximum(sizes, 1), 0.0)
    return (totals * scales[strata]) @ totals.T - (sums * centring) @ sums.T


def lag_one_correlation(residuals: Floats) -> float:
    total = residuals @ residuals
    return float(residuals[1:] @ residuals[:-1] / total) if total else 0.0


def _newey_west(working: WorkingFit) -> Covariance:
    """Bartlett weights, no prewhitening, and the n/(n − k) correction."""
    n = working.rows
    lag = _newey_west_lag(n, lag_one_correlation(working.residuals))
    rows = sandwich(working, None)
    window_df = 1.5 * n / (lag + 1)

    def df(directions: Floats) -> float:
        return max(1 / (1 / rows.df(directions) + 1 / window_df), 1.0)

    # In row order, each lag's rows go to BLAS without a copy.
    matrix = S_hac_simple(np.multiply(working.q, working.residuals[:, None], order="C"), lag) * n / working.df
    return Covariance("Newey-West", matrix, df, rows.blind, small_sample=True, lag=lag, prepare_df=rows.prepare_df)


def _newey_west_lag(n: int, correlation: float) -> int:
    """The larger of Newey and West's rule of thumb and Andrews's AR(1) rule, up to a quarter of the rows."""
    rho = min(abs(correlation), 0.99)
    andrews = 1.1447 * (n * (2 * rho / (1 - rho**2)) ** 2) ** (1 / 3)
    return int(min(max(4 * (n / 100) ** (2 / 9), andrews), n / 4))
