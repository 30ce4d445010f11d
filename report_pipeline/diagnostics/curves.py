"""Fitted lines and curves with their confidence bands."""

import numpy as np

from report_pipeline.diagnostics.scatter_data import scatter_data
from report_pipeline.model.contrasts import moderator_settings
from report_pipeline.model.design.basis import Numeric
from report_pipeline.model.fitted import FittedModel
from report_pipeline.records.estimates import Setting
from report_pipeline.records.plots import Band, Curve

GRID_POINTS = 61
# Degrees of freedom cost a pass over the rows and change slowly along a curve, so they are interpolated.
EXACT_EVERY = 10
MOST_BANDS = 6
MOST_CURVES = 12


def curves(fit: FittedModel) -> tuple[Curve, ...]:
    """For a lone interpreted predictor, and for any whose one slope would not tell the story."""
    numeric = [basis for column in fit.interpreted if isinstance(basis := fit.design.bases[column], Numeric)]
    lone = len(fit.interpreted) == 1
    shown = [basis for basis in numeric if lone or basis.curved or basis.log or fit.design.moderators(basis.column)]
    return tuple(_curve(fit, basis) for basis in shown[:MOST_CURVES])


def _curve(fit: FittedModel, basis: Numeric) -> Curve:
    sample, coefficients = fit.sample, fit.coefficients
    settings = moderator_settings(sample, fit.design, basis.column)
    bands = tuple(_band(fit, basis, at) for at in settings[:MOST_BANDS])
    adjusted = len(fit.design.bases) > 1 + len(settings[0])
    x = sample.columns[basis.column]
    if not adjusted:
        points = scatter_data(x, sample.columns[fit.model.outcome.column])
    elif len(settings) == 1:
        # Partial residuals: each row moved to typical values of the other predictors.
        span = fit.design.positions(fit.design.terms_with(basis.column))
        typical = fit.design.rows_at([{}])[0]
        typical[span] = 0
        moved = fit.observations.residuals + typical @ coefficients
        for weight, column in zip(coefficients[span], basis.columns(x), strict=True):
            moved += weight * column
        points = scatter_data(x, fit.scale.in_outcome_units(moved))
    else:
        points = None
    return Curve(basis.column, bands, points, adjusted, len(settings))


def _band(fit: FittedModel, basis: Numeric, at: Setting) -> Band:
    sample = fit.sample
    observed = sample.columns[basis.column]
    for name, level in at:
        if isinstance(level, str):
            # A group's line stops where its own data stop.
            own = sample.columns[basis.column][sample.columns[name] == sample.variables[name].levels.index(level)]
            observed = own if len(own) < len(observed) else observed
    x = (np.geomspace if basis.log else np.linspace)(observed.min(), observed.max(), GRID_POINTS)
    rows = fit.design.rows_at([{**dict(at), basis.column: value} for value in x.tolist()])
    exact = [estimate.reported for estimate in fit.estimates(rows[::EXACT_EVERY])]
    std_errors = fit.std_errors(rows, classical=any(inference.method == "classical" for inference in exact))
    margin = np.interp(x, x[::EXACT_EVERY], [inference.critical_t for inference in exact]) * std_errors
    middle = rows @ fit.coefficients
    middle, low, high = fit.scale.in_outcome_units(np.array([middle, middle - margin, middle + margin]))
    return Band(x, middle, low, high, at)
