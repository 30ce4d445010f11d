"""Probes for curvature: columns added to the fitted model, without a second factorisation."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from report_pipeline.model import Floats, covariance, inference
from report_pipeline.model.basis import Numeric, spline_bends
from report_pipeline.model.fit import Fit
from report_pipeline.model.sample import profile_of

# Harrell's knots. They stay inside the data, so that no single row decides the test.
ONE_BEND = (10, 50, 90)
SEVERAL_BENDS = (5, 28, 50, 72, 95)
ROWS_FOR_SEVERAL_BENDS = 30
WORTH_A_ROBUST_TEST = 0.04


@dataclass(frozen=True)
class Bend:
    column: str | None
    """None for curvature along the fitted values."""
    p_value: float
    """The larger of the classical and the robust one."""
    against_noise: float
    """The curve's typical distance from the model, in residual standard deviations."""
    against_model: float
    """The same distance, as a share of the variation that the model gives to this column."""
    sum_sq: float


def bends_in(fit: Fit, basis: Numeric) -> list[Bend]:
    z, centiles = _standardised(fit, basis)
    terms = [term for term in fit.design.terms if basis.column in term.columns]
    modelled = float(np.sum((inference.orthonormal(fit.term_directions(terms)) @ fit.solution.coordinates) ** 2))
    more_knots = tuple(np.linspace(5, 95, len(basis.pieces()) + 3).round().astype(int))
    shapes = [_spline(z, centiles, more_knots)] if basis.curved else _shapes(fit, z, centiles)
    return _probe(fit, basis.column, shapes, modelled)


def overall_bends(fit: Fit) -> list[Bend]:
    solution = fit.solution
    spread = float(solution.fitted.std())
    if spread <= 1e-8 * solution.variance**0.5:
        return []
    # Rounded, so that rows with equal predictors have equal fitted values.
    z = np.round((solution.fitted - solution.fitted.mean()) / spread, 7)
    return _probe(fit, None, _shapes(fit, z, profile_of(z).centiles), spread**2 * solution.rows)


def residuals_after_curve(fit: Fit, basis: Numeric) -> Floats:
    added = fit.solution.new_directions(_spline(*_standardised(fit, basis), (1, 12, 31, 50, 69, 88, 99)))
    return fit.solution.residuals - added @ (added.T @ fit.solution.residuals)


def _standardised(fit: Fit, basis: Numeric) -> tuple[Floats, Floats]:
    values, centiles = fit.sample.columns[basis.column], fit.sample.profile(basis.column).centiles
    return basis.standardised(values), basis.standardised(centiles)


def _shapes(fit: Fit, z: Floats, centiles: Floats) -> Iterator[Floats]:
    """One bend; then, given the rows, several, and the powers that bend most in the tails."""
    yield _spline(z, centiles, ONE_BEND)
    if fit.solution.df >= ROWS_FOR_SEVERAL_BENDS:
        yield _spline(z, centiles, SEVERAL_BENDS)
        centred = (z - z.mean())[:, None]
        yield (squares := centred * centred)
        yield squares * centred


def _spline(z: Floats, centiles: Floats, layout: tuple[int, ...]) -> Floats:
    knots = np.unique(centiles[list(layout)])
    if len(knots) < 3:
        knots = np.unique(np.quantile(np.unique(z), np.array(layout) / 100))
    return np.array(spline_bends(z, knots)).T if len(knots) >= 3 else np.zeros((len(z), 1))


def _probe(fit: Fit, column: str | None, shapes: Iterable[Floats], modelled: float) -> list[Bend]:
    solution = fit.solution
    found = []
    for shape in shapes:
        added = solution.new_directions(shape)
        count = added.shape[1]
        if count == 0 or solution.df - count < 2:
            continue
        sum_sq = float(np.sum((added.T @ solution.residuals) ** 2))
        variance = max(solution.ss_error - sum_sq, 1e-15 * solution.ss_error) / (solution.df - count)
        p_value = inference.f_p_value(sum_sq / count / variance, count, solution.df - count)
        if p_value < WORTH_A_ROBUST_TEST:
            p_value = max(p_value, _robust_p_value(fit, added))
        against_noise = (sum_sq / solution.rows / variance) ** 0.5
        against_model = (sum_sq / max(modelled, 1e-12 * sum_sq, 1e-300)) ** 0.5
        found.append(Bend(column, p_value, against_noise, against_model, sum_sq))
    return found


def _robust_p_value(fit: Fit, added: Floats) -> float:
    """A classical test takes a fan of residuals for a curve."""
    extended = fit.solution.extended(added)
    if extended.perfect:
        return 0.0
    directions = np.eye(len(extended.coordinates))[-added.shape[1] :]
    test = inference.joint_test(extended, covariance.robust(extended, fit.sample), directions)
    return 1.0 if test.p_value is None or test.reason else test.p_value
