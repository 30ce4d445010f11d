"""Probes for a wrong shape: columns added to the fitted model, without a second factorisation."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import accumulate, combinations, pairwise, starmap
from typing import NamedTuple

import numpy as np

from report_pipeline.model import Array, Floats, inference
from report_pipeline.model.covariance import methods as covariance
from report_pipeline.model.design.basis import Numeric, spline_bends
from report_pipeline.model.design.sample import profile_of
from report_pipeline.model.fitted import FittedModel
from report_pipeline.model.row_blocks import scaled_gram

# Harrell's knots. They stay inside the data, so that no single row decides the test.
ONE_BEND = (10, 50, 90)
SEVERAL_BENDS = (5, 28, 50, 72, 95)
ROWS_FOR_SEVERAL_BENDS = 30
MOST_PRODUCT_COLUMNS, MOST_SHAPES_A_PASS = 24, 60

Shape = Callable[[slice], list[Floats]]
"""A probe's columns for some rows. Whole, they would take several times the design's memory."""


class _Candidate(NamedTuple):
    columns: tuple[str, ...]
    shape: Shape
    chosen_from: int = 1


@dataclass(frozen=True)
class CurvatureProbe:
    fit: FittedModel
    columns: tuple[str, ...]
    """One predictor for a curve, two for an interaction, and none for a curve along the fitted values."""
    shape: Shape
    sum_sq: float
    count: int
    chosen_from: int = 1

    @cached_property
    def _variance(self) -> float:
        ss_error = self.fit.working.ss_error
        return max(ss_error - self.sum_sq, 1e-15 * ss_error) / (self.fit.working.df - self.count)

    @property
    def against_noise(self) -> float:
        """The curve's typical distance from the model, in residual standard deviations; or in log odds or log rates."""
        if (roots := self.fit.working.root_weights) is not None and self.fit.working.dispersion:
            return float((self.sum_sq / (roots @ roots)) ** 0.5)
        return float((self.sum_sq / self.fit.working.rows / self._variance) ** 0.5)

    @cached_property
    def against_model(self) -> float:
        """The same distance, as a share of the variation that the model gives to these columns."""
        design, observed = self.fit.design, self.fit.working
        if self.columns:
            modelled = sum(self.fit.sum_of_squares(design.selection(design.terms_with(name))) for name in self.columns)
        else:
            deviations = observed.whitened(observed.fitted - observed.fitted.mean())
            modelled = float(deviations @ deviations)
        return float((self.sum_sq / max(modelled, 1e-12 * self.sum_sq, 1e-300)) ** 0.5)

    @cached_property
    def classical_p_value(self) -> float:
        f = self.sum_sq / self.count / self._variance
        return self.chosen_from * inference.f_p_value(f, self.count, self.fit.working.df - self.count)

    def within(self, groups: Array) -> "CurvatureProbe | None":
        """The same probe with a mean for each group, for its classical test; None if that model holds it already."""
        means = [groups == group for group in range(groups.max() + 1)]
        working = self.fit.working.extended(self.fit.working.new_directions(means))
        found = _probe(replace(self.fit, working=working), [_Candidate(self.columns, self.shape)])
        return found[0] if found and not working.perfect else None

    def moves(self, directions: Floats) -> tuple[Floats, Floats]:
        """How far the shape would move each estimate, and the standard error of that move were it by chance."""
        working = self.fit.working
        columns = working.whitened(np.array(self.shape(slice(None)), float))
        inside = columns @ working.q
        columns -= inside @ working.q.T
        slopes = np.linalg.lstsq(columns.T, working.residuals, rcond=1e-7)[0]
        chance = directions @ scaled_gram(working.q, slopes @ columns)
        return directions @ (slopes @ inside), np.sqrt(np.sum(chance * directions, axis=1))

    @cached_property
    def p_value(self) -> float:
        """The larger of the classical and the robust one. A classical test takes a fan of residuals for a curve."""
        added = self.fit.working.new_directions(self.shape(slice(None)))
        extended = self.fit.working.extended(added)
        if extended.perfect:
            return 0.0
        directions = np.eye(len(extended.coordinates))[-added.shape[1] :]
        test = inference.joint_test(extended, covariance.robust(extended, self.fit.sample), directions)
        if test.p_value is None or test.reason:
            return 1.0
        return max(self.chosen_from * test.p_value, self.classical_p_value)


def bendable(fit: FittedModel) -> list[Numeric]:
    numeric = (basis for basis in fit.design.bases.values() if isinstance(basis, Numeric))
    return [basis for basis in numeric if fit.sample.profile(basis.column).distinct > 2]


def curvature_probes(fit: FittedModel) -> list[CurvatureProbe]:
    candidates = [bend for basis in bendable(fit) for bend in _bends_in(fit, basis)]
    if len(fit.design.bases) > 1:
        candidates += _overall_bends(fit) + _interaction_bends(fit)
    # Several share a pass over a wide design, but their products with one another are wasted.
    step = int(np.clip(fit.design.width // 2, 4, MOST_SHAPES_A_PASS))
    return [bend for start in range(0, len(candidates), step) for bend in _probe(fit, candidates[start : start + step])]


def shapes_in(fit: FittedModel, basis: Numeric) -> list[Shape]:
    """The splines come first."""
    values, profile = fit.sample.columns[basis.column], fit.sample.profile(basis.column)
    axis = _Axis(values, profile.centiles, basis.standardised)
    more_knots = tuple(np.linspace(5, 95, len(basis.pieces()) + 3).round().astype(int))
    return [axis.spline(more_knots)] if basis.curved else _shapes(fit, axis)


def _bends_in(fit: FittedModel, basis: Numeric) -> list[_Candidate]:
    shapes = shapes_in(fit, basis)
    # Where the slope may differ by group, so may the bend.
    shapes += [
        _product(shapes[0], _as_member(fit, name), keep_first=True) for name in fit.design.moderators(basis.column)
    ]
    return [_Candidate((basis.column,), shape) for shape in shapes]


def _overall_bends(fit: FittedModel) -> list[_Candidate]:
    """Along the fitted values, less any exposure's part in them, so that the bend lies among the adjusters alone."""
    working, fitted = fit.working, fit.working.fitted
    if fit.model.exposure:
        own = fit.design.positions(fit.design.terms_with(fit.model.exposure))
        fitted = fitted - working.unwhitened(working.q @ (working.r[:, own] @ fit.coefficients[own]))
    centre, spread = float(fitted.mean()), float(fitted.std())
    if spread <= 1e-8 * working.variance**0.5:
        return []
    # Rounded, so that rows with equal predictors have equal fitted values.
    axis = _Axis(fitted, profile_of(fitted).centiles, lambda y: np.round((y - centre) / spread, 7))
    return [_Candidate((), shape) for shape in _shapes(fit, axis)]


def _interaction_bends(fit: FittedModel) -> list[_Candidate]:
    """The likeliest missing interaction. Σ e x xᵀ holds every product's covariance with the residuals at once."""
    working, design = fit.working, fit.design
    pairs = [pair for pair in combinations(design.bases, 2) if pair[1] not in design.moderators(pair[0])]
    if not pairs:
        return []
    spans = dict(zip(design.bases, design.slices, strict=False))
    spreads = np.linalg.norm(working.r[design.intercept :], axis=0)
    units = working.r / np.where(spreads > 0, spreads, np.inf)
    # Raised to be positive, the residuals have roots, which halves the work. As QᵀQ = I, that is easily undone.
    least = working.residuals.min()
    raised = scaled_gram(working.q, np.sqrt(working.residuals - least))
    moments = units.T @ (raised + least * np.eye(len(raised))) @ units
    first, second = max(pairs, key=lambda pair: np.sum(moments[spans[pair[0]], spans[pair[1]]] ** 2))
    shape = _product(_as_member(fit, first), _as_member(fit, second))
    return [_Candidate((first, second), shape, len(pairs))]


@dataclass(frozen=True)
class _Axis:
    values: Floats
    centiles: Floats
    standardised: Callable[[Floats], Floats]

    def spline(self, layout: tuple[int, ...]) -> Shape:
        knots = np.unique(self.standardised(self.centiles[list(layout)]))
        if len(knots) < 3:
            knots = np.unique(np.quantile(np.unique(self.standardised(self.values)), np.array(layout) / 100))
        return lambda rows: spline_bends(self.standardised(self.values[rows]), knots) if len(knots) >= 3 else []

    def power(self, exponent: int) -> Shape:
        middle = self.standardised(self.centiles).mean()
        return lambda rows: [reduce(np.multiply, [self.standardised(self.values[rows]) - middle] * exponent)]


def _shapes(fit: FittedModel, axis: _Axis) -> list[Shape]:
    """One bend; then, given the rows, several, and the powers that bend most in the tails."""
    if fit.working.df < ROWS_FOR_SEVERAL_BENDS:
        return [axis.spline(ONE_BEND)]
    return [axis.spline(ONE_BEND), axis.spline(SEVERAL_BENDS), axis.power(2), axis.power(3)]


def _as_member(fit: FittedModel, column: str) -> Shape:
    """As the predictor would enter an interaction."""
    basis, values = fit.design.bases[column], fit.sample.columns[column]
    if isinstance(basis, Numeric):
        return lambda rows: [basis.standardised(values[rows])]
    return lambda rows: basis.columns(values[rows])


def _product(first: Shape, second: Shape, keep_first: bool = False) -> Shape:
    def columns(rows: slice) -> list[Floats]:
        ones, others = first(rows), second(rows)
        if len(ones) * len(others) > MOST_PRODUCT_COLUMNS:
            return []
        products = [np.multiply(one, other, dtype=float) for one in ones for other in others]
        return ones + products if keep_first else products

    return columns


def _probe(fit: FittedModel, candidates: list[_Candidate]) -> list[CurvatureProbe]:
    """What each shape would add, from one pass over the design for all of them."""
    working, shapes = fit.working, [candidate.shape for candidate in candidates]
    gram, inside, moments = working.cross_products(lambda rows: [new for shape in shapes for new in shape(rows)])
    scales = 1 / np.sqrt(np.diag(gram)).clip(1e-100)
    remainder, moments = scales * (gram - inside @ inside.T) * scales[:, None], scales * moments
    edges = accumulate((len(shape(slice(0, 1))) for shape in shapes), initial=0)
    found = []
    for (columns, shape, chosen_from), own in zip(candidates, starmap(slice, pairwise(edges)), strict=True):
        sizes, axes = np.linalg.eigh(remainder[own, own])
        kept = sizes > 1e-10
        if 0 < (count := int(kept.sum())) <= working.df - 2:
            sum_sq = float(np.sum((axes[:, kept].T @ moments[own]) ** 2 / sizes[kept]))
            found.append(CurvatureProbe(fit, columns, shape, sum_sq, count, chosen_from))
    return found
