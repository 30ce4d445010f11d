"""How single rows scatter round the fit, for prediction intervals that follow its width and its skew.

The size of the residuals is modelled by a gamma regression, whose terms are chosen by BIC from the predictors and the
fitted value. The limits are centiles of the residuals over that size. statsmodels' `get_prediction` has one pooled
variance and normal tails.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from operator import itemgetter

import numpy as np
from scipy import linalg

from report_pipeline.model import Floats
from report_pipeline.model.design.basis import Numeric, spline_bends
from report_pipeline.model.estimators.least_squares import hc2_weights
from report_pipeline.model.fitted import FittedModel

MOST_ROWS = 20_000
MOST_TERMS = 3
ROWS_PER_COLUMN = 20

Feature = Callable[[Floats], Floats]
"""Columns for the model of size, from rows of the design."""


@dataclass(frozen=True)
class Scatter:
    features: tuple[Feature, ...]
    coefficients: Floats
    centiles: tuple[float, float]
    variance: float
    """Both are of the residuals over their size."""

    def offsets(self, design_rows: Floats, std_errors: Floats) -> tuple[Floats, Floats]:
        """From the fitted value to each limit, allowing for that value's own standard error."""
        size = np.exp(_columns(self.features, design_rows) @ self.coefficients)
        size = np.sqrt(size**2 + std_errors**2 / self.variance)
        return self.centiles[0] * size, self.centiles[1] * size


def scatter_of(fit: FittedModel) -> Scatter | None:
    """None where there are too few rows to have any beyond the limits."""
    observed, tail = fit.observations, (1 - fit.model.confidence) / 2
    factors = hc2_weights(observed.leverage)
    rows = np.flatnonzero(factors)
    if observed.perfect or (observed.df + 1) * tail < 1:
        return None
    if len(rows) > MOST_ROWS:
        rows = np.random.default_rng(0).choice(rows, MOST_ROWS, replace=False)
    sample, residuals = fit.sample.take(rows), (observed.raw_residuals * factors)[rows]
    design = fit.design.matrix(sample)
    features, coefficients = _size_model(_candidates(fit, design), design, np.abs(residuals))
    scaled = residuals / np.exp(_columns(features, design) @ coefficients)
    if sample.survey and sample.weights is not None:
        low, high = np.quantile(scaled, [tail, 1 - tail], weights=sample.weights, method="inverted_cdf")
    else:
        # The (n + 1)p-th value, which a new row passes with probability p.
        low, high = np.quantile(scaled, [tail, 1 - tail], method="weibull")
    return Scatter(features, coefficients, (float(low), float(high)), float(np.mean(scaled**2)))


def _candidates(fit: FittedModel, design: Floats) -> list[Feature]:
    found = _line_and_curve(lambda rows: rows @ fit.coefficients, design)
    for basis, span in zip(fit.design.bases.values(), fit.design.slices, strict=False):
        if isinstance(basis, Numeric):
            found += _line_and_curve(itemgetter(np.s_[:, span.start]), design)
        elif design[:, span].sum(axis=0).min() >= ROWS_PER_COLUMN / 2:
            found.append(itemgetter(np.s_[:, span]))
    return found


def _line_and_curve(value: Callable[[Floats], Floats], design: Floats) -> list[Feature]:
    """Both are level beyond the data, where a growing size would be a guess."""
    low, *knots, high = np.quantile(value(design), [0, 0.1, 0.5, 0.9, 1])

    def line(rows: Floats) -> Floats:
        return (np.clip(value(rows), low, high)[:, None] - low) / ((high - low) or 1)

    def curve(rows: Floats) -> Floats:
        return np.column_stack([z := line(rows), *spline_bends(z, (np.array(knots) - low) / (high - low))])

    return [line, curve] if np.diff(knots).min() > 1e-6 * (high - low) else [line]


def _size_model(candidates: list[Feature], design: Floats, sizes: Floats) -> tuple[tuple[Feature, ...], Floats]:
    """Add the feature with the best score test, for as long as it pays the BIC's price."""
    from statsmodels.genmod.families import Gamma, links
    from statsmodels.genmod.generalized_linear_model import GLM

    sizes = np.maximum(sizes, 1e-3 * sizes.mean())
    chosen: tuple[Feature, ...] = ()
    coefficients = np.log(sizes.mean(keepdims=True))
    for _ in range(MOST_TERMS):
        columns = _columns(chosen, design)
        misses = sizes / np.exp(columns @ coefficients) - 1
        basis = linalg.orth(columns)
        gains = [_gain(misses, basis, feature(design)) for feature in candidates]
        if max(gains) <= 0:
            break
        chosen = (*chosen, candidates[int(np.argmax(gains))])
        with warnings.catch_warnings(action="ignore"):
            # A curve overlaps a line that was chosen before it, which leaves the fitted sizes as they are.
            coefficients = GLM(sizes, _columns(chosen, design), Gamma(links.Log())).fit().params
    return chosen, coefficients


def _gain(misses: Floats, basis: Floats, new: Floats) -> float:
    axes, lengths, _ = np.linalg.svd(new - basis @ (basis.T @ new), full_matrices=False)
    added, rows = axes[:, lengths > 1e-6], len(misses)
    if rows < ROWS_PER_COLUMN * (basis.shape[1] + added.shape[1]) or misses @ misses < 1e-12:
        return 0.0
    return float(rows * np.sum((misses @ added) ** 2) / (misses @ misses) - added.shape[1] * np.log(rows))


def _columns(features: tuple[Feature, ...], design_rows: Floats) -> Floats:
    return np.column_stack([np.ones(len(design_rows)), *(feature(design_rows) for feature in features)])
