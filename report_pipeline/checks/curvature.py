"""Probes for curvature: spline columns added to the fitted model, without a second factorisation."""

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
WORTH_A_ROBUST_TEST = 0.05


@dataclass(frozen=True)
class Bend:
    column: str | None
    """None for curvature along the fitted values."""
    p_value: float
    against_noise: float
    """The curve's typical distance from the model, in residual standard deviations."""
    against_model: float
    """The same distance, as a share of the variation that the model gives to this column."""
    sum_sq: float
    bends: int


def bends_in(fit: Fit, basis: Numeric) -> list[Bend]:
    z, centiles = _standardised(fit, basis)
    terms = [term for term in fit.design.terms if basis.column in term.columns]
    modelled = float(np.sum((inference.orthonormal(fit.term_directions(terms)) @ fit.solution.coordinates) ** 2))
    more_knots = tuple(np.linspace(5, 95, len(basis.pieces()) + 3).round().astype(int))
    return _probe(fit, basis.column, z, centiles, modelled, [more_knots] if basis.curved else _layouts(fit))


def overall_bends(fit: Fit) -> list[Bend]:
    solution = fit.solution
    spread = float(solution.fitted.std())
    if spread <= 1e-8 * solution.variance**0.5:
        return []
    # Rounded, so that rows with equal predictors have equal fitted values.
    z = np.round((solution.fitted - solution.fitted.mean()) / spread, 7)
    return _probe(fit, None, z, profile_of(z).centiles, spread**2 * solution.rows, _layouts(fit))


def residuals_after_curve(fit: Fit, basis: Numeric) -> Floats:
    z, centiles = _standardised(fit, basis)
    added = _added_directions(fit, z, centiles, (1, 12, 31, 50, 69, 88, 99))
    return fit.solution.residuals - added @ (added.T @ fit.solution.residuals)


def _standardised(fit: Fit, basis: Numeric) -> tuple[Floats, Floats]:
    values, centiles = fit.sample.columns[basis.column], fit.sample.profile(basis.column).centiles
    return basis.standardised(values), basis.standardised(centiles)


def _layouts(fit: Fit) -> list[tuple[int, ...]]:
    return [ONE_BEND, SEVERAL_BENDS] if fit.solution.df >= ROWS_FOR_SEVERAL_BENDS else [ONE_BEND]


def _added_directions(fit: Fit, z: Floats, centiles: Floats, layout: tuple[int, ...]) -> Floats:
    knots = np.unique(centiles[list(layout)])
    if len(knots) < 3:
        knots = np.unique(np.quantile(np.unique(z), np.array(layout) / 100))
    if len(knots) < 3:
        return np.empty((len(z), 0))
    return fit.solution.new_directions(np.array(spline_bends(z, knots)).T)


def _probe(
    fit: Fit, column: str | None, z: Floats, centiles: Floats, modelled: float, layouts: list[tuple[int, ...]]
) -> list[Bend]:
    solution = fit.solution
    found = []
    for layout in layouts:
        added = _added_directions(fit, z, centiles, layout)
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
        found.append(Bend(column, p_value, against_noise, against_model, sum_sq, count))
    return found


def _robust_p_value(fit: Fit, added: Floats) -> float:
    """A classical test takes a fan of residuals for a curve."""
    extended = fit.solution.extended(added)
    if extended.perfect:
        return 0.0
    directions = np.eye(len(extended.coordinates))[-added.shape[1] :]
    test = inference.joint_test(extended, covariance.robust(extended, fit.sample), directions)
    return 1.0 if test.p_value is None or test.reason else test.p_value
