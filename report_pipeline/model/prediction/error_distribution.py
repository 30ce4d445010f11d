"""The distribution of a new row's error, for prediction intervals that follow its width and its skew.

The size of the residuals is modelled by a gamma regression, whose terms are chosen by BIC from the predictors and the
fitted value. The limits are centiles of the residuals over that size. statsmodels' `get_prediction` has one pooled
variance and normal tails.
"""

import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

import numpy as np
from scipy import linalg

from report_pipeline.model import Floats
from report_pipeline.model.design.basis import Numeric, spline_bends
from report_pipeline.model.estimated import EstimatedModel
from report_pipeline.model.estimators.working_fit import hc2_weights

MOST_ROWS = 20_000
MOST_TERMS = 3
ROWS_PER_COLUMN = 20
SHARES = np.linspace(0.001, 0.999, 999).tolist()

Feature = Callable[[Floats], Floats]
"""Columns for the model of size, from rows of the design."""


@dataclass(frozen=True)
class ErrorDistribution:
    size_at: Callable[[Floats], Floats]
    quantiles: Floats
    """Of the residuals over their size, at each of `SHARES`."""
    centiles: tuple[float, float]
    variance: float

    def standing(self, design_rows: Floats, errors: Floats) -> tuple[Floats, Floats]:
        """Each error in standard deviations of rows like its own, and the share of those rows that lie below it."""
        scaled = errors / self.size_at(design_rows)
        return scaled / self.variance**0.5, np.interp(scaled, self.quantiles, SHARES)

    def offsets(self, design_rows: Floats, std_errors: Floats) -> tuple[Floats, Floats]:
        """From the fitted value to each limit, allowing for that value's own standard error."""
        size = self.size_at(design_rows)
        size = np.sqrt(size**2 + std_errors**2 / self.variance)
        return self.centiles[0] * size, self.centiles[1] * size


def error_distribution(fit: EstimatedModel) -> ErrorDistribution | None:
    """None where there are too few rows to have any beyond the limits."""
    tail = (1 - fit.model.confidence) / 2
    if fit.perfect or (fit.residual_df + 1) * tail < 1:
        return None
    rows = np.flatnonzero(np.all([hc2_weights(one.working.leverage) for one in fit.fits], axis=0))
    if len(rows) > MOST_ROWS:
        rows = np.random.default_rng(0).choice(rows, MOST_ROWS, replace=False)
    # The fits share the rows, so that none speaks for all.
    shares = list(zip(fit.fits, np.array_split(rows, len(fit.fits)), strict=True))
    design = np.concatenate([fit.design.matrix(one.sample.take(own)) for one, own in shares])
    residuals = np.concatenate(
        [one.working.raw_residuals[own] * hc2_weights(one.working.leverage[own]) for one, own in shares]
    )
    size_at = _size_model(_candidates(fit, design), design, np.abs(residuals))
    scaled = residuals / size_at(design)
    # A new row passes the (n + 1)p-th value with probability p.
    found = fit.sample.weights.in_population.take(rows).quantiles(scaled, [tail, 1 - tail, *SHARES], "weibull")
    low, high = found[:2]
    return ErrorDistribution(size_at, found[2:], (float(low), float(high)), float(np.mean(scaled**2)))


def _candidates(fit: EstimatedModel, design: Floats) -> list[tuple[Feature, Feature]]:
    """Each is the feature to test, and the feature to use if it passes."""
    found = _line_and_curve(lambda rows: rows @ fit.coefficients, design)
    for basis, span in zip(fit.design.bases.values(), fit.design.slices, strict=False):
        if isinstance(basis, Numeric):
            found += _line_and_curve(itemgetter(np.s_[:, span.start]), design)
        elif design[:, span].sum(axis=0).min() >= ROWS_PER_COLUMN / 2:
            levels = itemgetter(np.s_[:, span])
            found.append((levels, levels))
    return found


def _line_and_curve(value: Callable[[Floats], Floats], design: Floats) -> list[tuple[Feature, Feature]]:
    """A line is the keener test, but the log of a fan's width is a curve. Both are level beyond the data."""
    low, *knots, high = np.quantile(value(design), [0, 0.1, 0.5, 0.9, 1])

    def line(rows: Floats) -> Floats:
        return (np.clip(value(rows), low, high)[:, None] - low) / ((high - low) or 1)

    def curve(rows: Floats) -> Floats:
        z = line(rows)
        return np.column_stack([z, *spline_bends(z, (np.array(knots) - low) / (high - low))])

    return [(line, curve), (curve, curve)] if np.diff(knots).min() > 1e-6 * (high - low) else [(line, line)]


def _size_model(candidates: list[tuple[Feature, Feature]], design: Floats, sizes: Floats) -> Callable[[Floats], Floats]:
    """Add the feature with the best score test, for as long as it pays the BIC's price."""
    mean = sizes.mean()
    sizes = np.maximum(sizes / mean, 1e-3)
    chosen: tuple[Feature, ...] = ()
    fitted, results = np.ones(len(sizes)), None
    for _ in range(MOST_TERMS):
        basis = linalg.orth(_columns(chosen, design))
        gains = [_gain(sizes / fitted - 1, basis, tested(design)) for tested, _ in candidates]
        if max(gains) <= 0:
            break
        chosen = (*chosen, candidates[int(np.argmax(gains))][1])
        results = _gamma_regression(sizes, _columns(chosen, design))
        fitted = results.fittedvalues
    if results is None:
        return lambda rows: np.full(len(rows), mean)
    return lambda rows: mean * np.clip(results.predict(_columns(chosen, rows)), fitted.min(), fitted.max())


def _gamma_regression(sizes: Floats, columns: Floats) -> Any:
    """The size may grow by equal factors or by equal amounts, so both links are tried."""
    from statsmodels.genmod.families import Gamma, links
    from statsmodels.genmod.generalized_linear_model import GLM

    # Features may overlap, and the identity link may stray below zero, which rules it out.
    with warnings.catch_warnings(action="ignore"):
        fits = [GLM(sizes, columns, Gamma(links.Log())).fit()]
        start = np.linalg.lstsq(columns / fits[0].mu[:, None], np.ones(len(sizes)))[0]
        with suppress(ValueError):
            fits.append(GLM(sizes, columns, Gamma(links.Identity())).fit(start, maxiter=20))
        return min((fit for fit in fits if fit.mu.min() > 0), key=lambda fit: fit.deviance)


def _gain(misses: Floats, basis: Floats, new: Floats) -> float:
    axes, lengths, _ = np.linalg.svd(new - basis @ (basis.T @ new), full_matrices=False)
    added, rows = axes[:, lengths > 1e-6], len(misses)
    if rows < ROWS_PER_COLUMN * (basis.shape[1] + added.shape[1]) or misses @ misses < 1e-12:
        return 0.0
    return float(rows * np.sum((misses @ added) ** 2) / (misses @ misses) - added.shape[1] * np.log(rows))


def _columns(features: tuple[Feature, ...], design_rows: Floats) -> Floats:
    return np.column_stack([np.ones(len(design_rows)), *(feature(design_rows) for feature in features)])
