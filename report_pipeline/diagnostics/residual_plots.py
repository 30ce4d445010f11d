"""What the diagnostic figures show."""

from collections.abc import Mapping
from dataclasses import replace
from typing import cast

import numpy as np
from scipy import special

from report_pipeline.diagnostics.scatter_data import scatter_data, scatter_of, usual_range
from report_pipeline.model import Array, Floats
from report_pipeline.model.design.basis import Numeric
from report_pipeline.model.fitted import FittedModel
from report_pipeline.records.checks import Check
from report_pipeline.records.dataset import Variable
from report_pipeline.records.estimates import TermPart
from report_pipeline.records.plots import Band, Boxes, ResidualPlots, ScatterData

MOST_PREDICTOR_PLOTS = 11
MOST_ADDED_VARIABLE_PLOTS = 6
QUANTILE_POINTS = 400
NAMED_ROWS = 3


def residual_plots(fit: FittedModel, checks: Mapping[str, Check]) -> ResidualPlots | None:
    observed = fit.working
    if observed.perfect or not fit.family.least_squares:
        return None
    rows, shares, standardised = (
        fit.sample.row_numbers,
        fit.sample.weights.in_population,
        observed.standardised_residuals,
    )
    scaled, ordered = shares.standardised(standardised, observed.raw_residuals)
    usual = usual_range(ordered)
    quantiles, band = _quantile_plot(ordered, scaled, rows, usual)
    histogram = _histogram(ordered, usual)
    del ordered
    fitted = scatter_of(fit.sample, observed.fitted, _residuals(fit), trend=True)
    return ResidualPlots(
        fitted=fitted,
        by_predictor=_by_predictor(fit, checks["linearity"], fitted.extent[2:]) if fit.design.terms else (),
        quantiles=quantiles,
        quantile_band=band,
        histogram=histogram,
        scale_location=scatter_data(observed.fitted, np.sqrt(np.abs(scaled)), rows, shares, trend=True),
        in_order=scatter_of(fit.sample, _positions(fit), _residuals(fit), trend=True),
        influence=scatter_data(
            observed.leverage, standardised, rows, named=list(observed.most_influential)[:NAMED_ROWS]
        ),
        added_variable=_added_variables(fit),
    )


def _residuals(fit: FittedModel) -> Floats:
    """A mixed model's are whitened. Under dropout the raw ones drift from zero, though the model is right."""
    return fit.working.residuals if fit.working.whitening else fit.working.raw_residuals


def _positions(fit: FittedModel) -> Floats:
    return np.arange(1.0, len(fit.sample) + 1) if fit.sample.ordered else fit.sample.row_numbers.astype(float)


def _by_predictor(
    fit: FittedModel, linearity: Check, limits: tuple[float, float]
) -> tuple[tuple[TermPart, ScatterData | Boxes], ...]:
    named = cast(tuple[Variable, ...], linearity.measures.get("predictors", ()))
    urgent = {fit.model.exposure, *(variable.name for variable in named)}
    shown = set(sorted(fit.design.bases, key=lambda column: column not in urgent)[:MOST_PREDICTOR_PLOTS])
    plots: list[tuple[TermPart, ScatterData | Boxes]] = []
    for column, basis in fit.design.bases.items():
        if column not in shown:
            continue
        values, residuals, weights = fit.sample.columns[column], _residuals(fit), fit.sample.weights
        if isinstance(basis, Numeric):
            x = np.log(values) if basis.log else values
            points = scatter_of(fit.sample, x, residuals, trend=True)
            plots.append((TermPart(column, basis.log), points))
        else:
            groups = np.split(np.argsort(values, kind="stable"), np.cumsum(fit.sample.level_counts(column))[:-1])
            five = [weights.take(rows).quantiles(residuals[rows], np.linspace(0, 1, 5), "nearest") for rows in groups]
            plots.append((TermPart(column), Boxes(basis.levels, np.array(five), limits)))
    return tuple(plots)


def _quantile_plot(
    ordered: Floats, scaled: Floats, rows: Array, usual: tuple[float, float]
) -> tuple[ScatterData, Band]:
    """Evenly spaced on the normal scale, which keeps every row of the tails; the band is pointwise 95%."""
    n = len(ordered)
    ranks: Array = np.arange(1, n + 1)
    if n > QUANTILE_POINTS:
        edge = special.ndtri(0.5 / n)
        ranks = np.unique(np.round(special.ndtr(np.linspace(edge, -edge, QUANTILE_POINTS)) * n + 0.5).astype(int))
    expected = special.ndtri((ranks - 0.5) / n)
    few = np.unique(np.linspace(0, len(ranks) - 1, 40).round().astype(int))
    low, high = (special.ndtri(special.betaincinv(ranks[few], n + 1 - ranks[few], tail)) for tail in (0.025, 0.975))
    # Only a wild point needs its row number, which spares sorting the rows.
    shown, numbers = ordered[ranks - 1], np.zeros(len(ranks), int)
    for at in np.flatnonzero((scaled < usual[0]) | (scaled > usual[1])):
        numbers[shown == scaled[at]] = rows[at]
    return scatter_data(expected, shown, numbers), Band(expected[few], expected[few], low, high)


def _histogram(ordered: Floats, usual: tuple[float, float]) -> tuple[Floats, Floats]:
    bins = int(np.clip(2 * len(ordered) ** (1 / 3), 4, 60))
    edges = np.linspace(min(usual[0], -1), max(usual[1], 1), bins + 1)
    counts = np.diff(np.append(np.searchsorted(ordered, edges[:-1]), np.searchsorted(ordered, edges[-1], "right")))
    return counts / len(ordered) / np.diff(edges), edges


def _added_variables(fit: FittedModel) -> tuple[tuple[TermPart, ScatterData], ...]:
    """For the interpreted numbers that have one plain slope."""
    design = fit.design
    if len(design.bases) < 2:
        return ()
    numbers = [basis for basis in map(design.bases.get, fit.interpreted) if isinstance(basis, Numeric)]
    plain = [basis for basis in numbers if not basis.curved and not design.moderators(basis.column)]
    shown = plain[:MOST_ADDED_VARIABLE_PLOTS]
    return tuple((TermPart(basis.column, basis.log), _added_variable(fit, basis)) for basis in shown)


def _added_variable(fit: FittedModel, basis: Numeric) -> ScatterData:
    """The outcome against a predictor, each less what the other predictors explain; its slope is the coefficient."""
    (position,) = fit.design.positions(fit.design.terms_with(basis.column))
    unexplained, slope = fit.unexplained_part(position), fit.coefficients[position]
    y = slope * unexplained
    y += fit.working.raw_residuals
    unexplained *= basis.scale
    points = scatter_of(fit.sample, unexplained, y)
    ends = np.array(points.extent[:2])
    return replace(points, trend=(ends, ends * slope / basis.scale))
