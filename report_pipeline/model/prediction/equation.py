"""The fitted model as a sum of terms that a reader can work out: levels, numbers, powers and truncated cubes."""

from collections import defaultdict
from itertools import product
from math import floor, log10, prod

import numpy as np

from report_pipeline.model.design.basis import Basis, Numeric
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.estimated import EstimatedModel
from report_pipeline.model.planning.support import landmarks
from report_pipeline.records.estimates import Value
from report_pipeline.records.prediction import Equation, EquationTerm, Factor, Validation
from report_pipeline.records.privacy import UNBOUNDED

Expansion = list[tuple[Factor | None, float]]
"""A working column as a weighted sum of factors; None is the constant."""


def equation(fit: EstimatedModel, validation: Validation) -> Equation:
    design, sample = fit.design, fit.sample
    if fit.runs_to_infinity(np.eye(design.width)).any():
        return Equation((), (), UNBOUNDED, validation)
    origins = {name: _origin(basis) for name, basis in design.bases.items()}
    totals: dict[tuple[Factor, ...], float] = defaultdict(float)
    if design.intercept:
        totals[()] = fit.coefficients[0]
    order = list(design.bases)
    for term, span in zip(design.terms, design.slices, strict=True):
        # The first member varies fastest, as in the design.
        columns = product(*(_expansions(member, origins[member.column]) for member in reversed(term.members)))
        for coefficient, expansions in zip(fit.coefficients[span], columns, strict=True):
            for summands in product(*expansions):
                factors = sorted((item for item, _ in summands if item), key=lambda item: order.index(item.column))
                if weight := prod(weight for _, weight in summands):
                    totals[tuple(factors)] += coefficient * weight
    visible = max(fit.residual_variance**0.5, 1e-4 * validation.outcome_sd) / 20 if fit.family.least_squares else 0.005
    terms = tuple(
        EquationTerm(factors, float(total), visible / prod(_largest(sample, factor) for factor in factors))
        for factors, total in sorted(totals.items(), key=lambda item: _position(item[0], order))
    )
    example = {name: _usual_value(sample, name) for name in design.bases}
    return Equation(terms, tuple(example.items()), float(design.rows_at([example])[0] @ fit.coefficients), validation)


def _position(factors: tuple[Factor, ...], order: list[str]) -> tuple[object, ...]:
    """In the model's order, and a spline's pieces by their knots."""
    return len(factors), [order.index(one.column) for one in factors], [(one.truncated, one.shift) for one in factors]


def _origin(basis: Basis) -> float:
    """Powers are taken about a round number near the mean; those of a raw year would need fifteen digits."""
    return round(basis.centre, -floor(log10(basis.scale))) if isinstance(basis, Numeric) and basis.degree > 1 else 0.0


def _expansions(basis: Basis, origin: float) -> list[Expansion]:
    if not isinstance(basis, Numeric):
        return [[(Factor(basis.column, basis.levels[code]), 1.0)] for code in basis.coded]
    factors = [None, *(Factor(basis.column, None, basis.log, origin, power + 1) for power in range(basis.degree))]
    powers = [list(zip(factors, shares, strict=False)) for shares in basis.powers_about(origin)]
    return powers + [_bend(basis, knot) for knot in basis.knots[:-2]]


def _bend(basis: Numeric, knot: float) -> Expansion:
    """A column of `spline_bends`, multiplied out."""
    first, *_, penultimate, last = basis.knots
    share, size = (last - knot) / (last - penultimate), basis.scale * (last - first) ** 2
    places = 4 - floor(log10(np.diff(basis.knots).min()))
    return [
        (Factor(basis.column, None, basis.log, round(at, places), 3, truncated=True), weight / size)
        for at, weight in ((knot, 1.0), (penultimate, -share), (last, share - 1))
    ]


def _largest(sample: Sample, factor: Factor) -> float:
    """Over the data, and for a spline's piece as far again beyond its knot."""
    if factor.level is not None:
        return 1.0
    ends = sample.profile(factor.column).centiles[[0, 100]]
    ends = np.log(ends) if factor.log else ends
    return float(np.ptp(ends) if factor.truncated else np.abs(ends - factor.shift).max()) ** factor.power


def _usual_value(sample: Sample, column: str) -> Value:
    variable = sample.variables[column]
    if variable.levels:
        return variable.levels[int(sample.level_counts(column).argmax())]
    marks = landmarks(sample, column)
    middle = marks[len(marks) // 2]
    return float(round(middle)) if variable.date_origin else float(f"{middle:.6g}")
