"""Predictions at given values and for new subjects, marked as interpolation or extrapolation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from report_pipeline.errors import ModelError
from report_pipeline.model import Array, Floats
from report_pipeline.model.design.basis import Basis, Numeric
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.estimated import EstimatedModel
from report_pipeline.model.inference import critical_t
from report_pipeline.model.planning.typed_values import typed_value
from report_pipeline.model.prediction.error_distribution import ErrorDistribution, error_distribution
from report_pipeline.records.dataset import NewSubjects
from report_pipeline.records.prediction import IntervalMethod, Prediction, Scores
from report_pipeline.records.privacy import UNBOUNDED

SCORED = ("mean", "ci_low", "ci_high", "pi_low", "pi_high")


@dataclass(frozen=True)
class _Predicted:
    figures: dict[str, Floats]
    """In the outcome's units, under the names of `Prediction`'s fields."""
    pi_method: IntervalMethod | None
    outside: dict[str, Array]
    extrapolation: Array
    errors: ErrorDistribution | None


def predictions(fit: EstimatedModel, cases: Sequence[Mapping[str, str]]) -> tuple[Prediction, ...]:
    if not cases:
        return ()
    bases, variables, points = fit.design.bases, fit.sample.variables, []
    for position, case in enumerate(cases, start=1):
        try:
            points.append({name: typed_value(case.get(name), basis, variables[name]) for name, basis in bases.items()})
        except ModelError as error:
            raise error.within(f"predict, item {position}") from None
    numbers = {name: np.array([point[name] for point in points]) for name in bases if not variables[name].levels}
    found = _predict(fit, fit.design.rows_at(points), numbers)
    return tuple(
        Prediction(
            at=tuple(point.items()),
            assumed=tuple(name for name in point if name not in case),
            pi_method=found.pi_method,
            extrapolation=bool(found.extrapolation[row]),
            outside=tuple(name for name, outside in found.outside.items() if outside[row]),
            **{name: _figure(name, values[row]) for name, values in found.figures.items()},
        )
        for row, (case, point) in enumerate(zip(cases, points, strict=True))
    )


def _figure(name: str, value: float) -> Any:
    return float(value) if np.isfinite(value) else None if "pi_" in name else UNBOUNDED


def scores(fit: EstimatedModel, subjects: NewSubjects) -> Scores:
    """A row that cannot be scored gets its reason, and costs the others nothing."""
    problems, columns = np.array(subjects.problems, dtype=object), {}
    usable = np.array([problem is None for problem in subjects.problems], dtype=bool)
    for name, basis in fit.design.bases.items():
        columns[name], faults = _model_values(subjects, basis)
        for reason, rows in faults.items():
            problems[rows & usable] = reason
            usable &= ~rows
    figures, extrapolation = np.full((len(SCORED), len(usable)), np.nan), np.zeros(len(usable), dtype=bool)
    found, standing = None, {}
    if usable.any():
        columns = {name: values[usable] for name, values in columns.items()}
        design_rows = fit.design.matrix(Sample(columns, fit.sample.variables, np.flatnonzero(usable), None, False))
        numbers = {name: values for name, values in columns.items() if not fit.sample.variables[name].levels}
        found = _predict(fit, design_rows, numbers)
        figures[:, usable], extrapolation[usable] = [found.figures[name] for name in SCORED], found.extrapolation
        problems[usable & np.isnan(figures[0])] = "fitted rows like this one had no events, or only events"
        if subjects.outcome is not None and fit.family.least_squares and not fit.perfect:
            standing = {name: np.full(len(usable), np.nan) for name in ("z_score", "centile")}
            z, share = _standing(fit, found.errors, design_rows, subjects.outcome[usable])
            standing["z_score"][usable], standing["centile"][usable] = z, 100 * share
    kept = {str(name): column.fillna("").tolist() for name, column in subjects.kept.items()}
    return Scores(
        kept,
        dict(zip(SCORED, figures, strict=True)),
        extrapolation,
        tuple(problems),
        found.pi_method if found else None,
        standing,
    )


def _standing(
    fit: EstimatedModel, errors: ErrorDistribution | None, design_rows: Floats, outcome: Floats
) -> tuple[Floats, Floats]:
    """Each outcome's z-score and the share of like subjects below it, as for the prediction intervals."""
    gaps = fit.scale.link(outcome) - design_rows @ fit.coefficients
    if errors:
        return errors.standing(design_rows, gaps)
    z = gaps / (fit.residual_variance * fit.sample.weights.new_row_variance) ** 0.5
    return z, special.stdtr(fit.residual_df, z)


def _model_values(subjects: NewSubjects, basis: Basis) -> tuple[Array, dict[str, Array]]:
    """A column as the design takes it, and the rows that it cannot take, by the reason."""
    name, column = basis.column, subjects.frame[basis.column]
    if not isinstance(basis, Numeric):
        codes = column.cat.set_categories(basis.levels).cat.codes.to_numpy()
        return codes, {f"no fitted row has this level of '{name}'": codes < 0}
    values = column.to_numpy()
    return values, {
        f"'{name}' is zero or less, so it has no log": basis.log & (values <= 0),
        f"the value of '{name}' is too large": ~basis.is_in_reach(values),
    }


def _predict(fit: EstimatedModel, design_rows: Floats, numbers: Mapping[str, Floats]) -> _Predicted:
    mean, leverage, margin = design_rows @ fit.coefficients, fit.leverage_at(design_rows), fit.margins(design_rows)
    mean[fit.runs_to_infinity(design_rows)] = np.nan
    variance, df = fit.mean_of(lambda one: np.array(one.working.classical_variance_and_df))
    scale = critical_t(df, fit.model.confidence) * variance**0.5
    classical, single = scale * np.sqrt(leverage), scale * np.sqrt(leverage + fit.sample.weights.new_row_variance)
    # One row's events have no interval.
    single *= 1 if (measured := fit.family.least_squares) else np.nan
    errors = error_distribution(fit) if measured else None
    below, above = errors.offsets(design_rows, fit.std_errors(design_rows)) if errors else (-single, single)
    offsets = {"mean": 0.0, "pi_low": below, "pi_high": above}
    for name, width in (("ci", margin), ("classical_ci", classical), ("classical_pi", single)):
        offsets |= {f"{name}_low": -width, f"{name}_high": width}
    ranges = {name: fit.sample.profile(name).centiles for name in numbers}
    outside = {name: (values < ranges[name][0]) | (values > ranges[name][100]) for name, values in numbers.items()}
    # Each value may be familiar and the combination new; a lone predictor has no combinations.
    new_combination = (len(fit.design.bases) > 1) & (leverage > fit.furthest_leverage)
    figures = {name: fit.scale.in_outcome_units(mean + offset) for name, offset in offsets.items()}
    extrapolation = np.any([new_combination, *outside.values()], axis=0)
    return _Predicted(
        figures, "empirical" if errors else "classical" if measured else None, outside, extrapolation, errors
    )
