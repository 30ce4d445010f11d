"""What the diagnostic figures show."""

from collections.abc import Mapping
from dataclasses import replace
from typing import cast

import numpy as np
from scipy import special

from report_pipeline.diagnostics.deletion import most_influential
from report_pipeline.diagnostics.scatter_data import scatter_data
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
    observed = fit.observations
    if observed.perfect:
        return None
    residuals, scaled = observed.residuals, observed.standardised_residuals
    ordered = np.sort(scaled)
    quantiles, band = _quantile_plot(ordered)
    position = np.arange(1.0, observed.rows + 1) if fit.sample.ordered else fit.sample.row_numbers.astype(float)
    named = tuple(
        (float(observed.leverage[at]), float(scaled[at]), int(fit.sample.row_numbers[at]))
        for at in most_influential(fit.solution)[:NAMED_ROWS]
    )
    return ResidualPlots(
        fitted=scatter_data(observed.fitted, residuals, trend=True),
        by_predictor=_by_predictor(fit, checks["linearity"]),
        quantiles=quantiles,
        quantile_band=band,
        histogram=_histogram(ordered),
        scale_location=scatter_data(observed.fitted, np.sqrt(np.abs(scaled)), trend=True),
        in_order=scatter_data(position, residuals, trend=True),
        influence=scatter_data(observed.leverage, scaled, named=named),
        added_variable=_added_variable(fit),
    )


def _by_predictor(fit: FittedModel, linearity: Check) -> tuple[tuple[TermPart, ScatterData | Boxes], ...]:
    named = cast(tuple[Variable, ...], linearity.measures.get("predictors", ()))
    urgent = {fit.model.exposure, *(variable.name for variable in named)}
    shown = set(sorted(fit.design.bases, key=lambda column: column not in urgent)[:MOST_PREDICTOR_PLOTS])
    plots: list[tuple[TermPart, ScatterData | Boxes]] = []
    for column, basis in fit.design.bases.items():
        if column not in shown:
            continue
        values = fit.sample.columns[column]
        if isinstance(basis, Numeric):
            points = scatter_data(np.log(values) if basis.log else values, fit.observations.residuals, trend=True)
            plots.append((TermPart(column, basis.log), points))
        else:
            grouped = fit.observations.residuals[np.argsort(values, kind="stable")]
            groups = np.split(grouped, np.cumsum(fit.sample.level_counts(column))[:-1])
            plots.append((TermPart(column), Boxes(basis.levels, np.array([_five_numbers(group) for group in groups]))))
    return tuple(plots)


def _five_numbers(values: Floats) -> Floats:
    return np.sort(values)[np.round(np.linspace(0, len(values) - 1, 5)).astype(int)]


def _quantile_plot(ordered: Floats) -> tuple[ScatterData, Band]:
    """Evenly spaced on the normal scale, which keeps every row of the tails; the band is pointwise 95%."""
    n = len(ordered)
    ranks: Array = np.arange(1, n + 1)
    if n > QUANTILE_POINTS:
        edge = special.ndtri(0.5 / n)
        ranks = np.unique(np.round(special.ndtr(np.linspace(edge, -edge, QUANTILE_POINTS)) * n + 0.5).astype(int))
    expected = special.ndtri((ranks - 0.5) / n)
    few = np.unique(np.linspace(0, len(ranks) - 1, 40).round().astype(int))
    low, high = (special.ndtri(special.betaincinv(ranks[few], n + 1 - ranks[few], tail)) for tail in (0.025, 0.975))
    return scatter_data(expected, ordered[ranks - 1]), Band(expected[few], expected[few], low, high)


def _histogram(ordered: Floats) -> tuple[Floats, Floats]:
    bins = int(np.clip(2 * len(ordered) ** (1 / 3), 4, 60))
    edges = np.linspace(min(ordered[0], -1), max(ordered[-1], 1), bins + 1)
    counts = np.diff(np.append(np.searchsorted(ordered, edges[:-1]), len(ordered)))
    return counts / len(ordered) / np.diff(edges), edges


def _added_variable(fit: FittedModel) -> tuple[tuple[TermPart, ScatterData], ...]:
    """The outcome against a predictor, each less what the other predictors explain; its slope is the coefficient."""
    design = fit.design
    plots = []
    for term in design.terms if len(design.bases) > 1 else ():
        basis = term.members[0]
        plain = isinstance(basis, Numeric) and not basis.curved and not design.moderators(basis.column)
        if isinstance(basis, Numeric) and plain and basis.column in fit.interpreted:
            (position,) = design.positions([term])
            unexplained, slope = fit.unexplained_part(position), fit.coefficients[position]
            points = scatter_data(unexplained * basis.scale, fit.observations.residuals + slope * unexplained)
            ends = np.array(points.extent[:2])
            plots.append((term.parts[0], replace(points, trend=(ends, ends * slope / basis.scale))))
        if len(plots) == MOST_ADDED_VARIABLE_PLOTS:
            break
    return tuple(plots)
