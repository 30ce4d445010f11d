"""What the figures of a logistic or Poisson model show: observed beside fitted, in groups of rows."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from report_pipeline.diagnostics.curvature import bendable
from report_pipeline.model import Array, Floats
from report_pipeline.model.description.event_bins import event_bins
from report_pipeline.model.design.events import events_in, time_at_risk
from report_pipeline.model.estimated import EstimatedModel
from report_pipeline.model.fitted import FittedModel
from report_pipeline.records.estimates import Setting
from report_pipeline.records.plots import Band, EventBins, EventPlots

MOST_PREDICTOR_PLOTS = 6
# A standardised figure takes a pass over the rows, and its distance from the typical row's changes slowly.
STANDARDISED_POINTS = 7


def event_plots(fit: FittedModel) -> EventPlots | None:
    if not fit.family.expected_events or fit.perfect:
        return None
    columns = sorted((basis.column for basis in bendable(fit)), key=lambda column: column not in fit.interpreted)
    return EventPlots(
        by_fitted=_binned(fit, fit.working.fitted.round(7)),
        by_predictor=tuple((name, _binned(fit, fit.sample.columns[name])) for name in columns[:MOST_PREDICTOR_PLOTS]),
    )


def _binned(fit: FittedModel, x: Floats, rows: Array | slice = slice(None)) -> EventBins:
    sample, outcome = fit.sample, fit.model.outcome
    assert fit.family.expected_events
    events, expected, time = events_in(sample, outcome), fit.family.expected_events(fit), time_at_risk(sample, outcome)
    weights, subjects = sample.weights.take(rows), None if sample.subjects is None else sample.subjects[rows]
    return event_bins(x[rows], events[rows], expected[rows], fit.scale, time[rows], weights, subjects)


def standardised(fit: EstimatedModel, band: Band, column: str, setting_at: Callable[[float], Setting]) -> Band:
    """A typical row's line, moved to the average of all rows; without points where that has no estimate."""
    levelled, scale = bool(fit.sample.variables[column].levels), fit.scale
    exact = band.x if levelled else band.x[np.linspace(0, len(band.x) - 1, STANDARDISED_POINTS).astype(int)]
    if not (found := fit.family.means(fit, [setting_at(x) for x in exact.tolist()])):
        return band.at_points([])
    typical = fit.design.rows_at([dict(setting_at(x)) for x in band.x.tolist()]) @ fit.coefficients
    shift = np.interp(band.x, exact, [one.estimate for one in found] - np.interp(exact, band.x, typical))
    margin = np.interp(band.x, exact, [one.reported.ci_high - one.estimate for one in found])
    middle, low, high = (scale.factor * scale.in_outcome_units(typical + shift + side * margin) for side in (0, -1, 1))
    other = band.counterfactual
    other = None if other is None else scale.factor * scale.in_outcome_units(scale.link(other) + shift)
    return Band(
        band.x, middle, low, high, band.at, counterfactual=other, observed=_beside(fit, band, column, typical + shift)
    )


def _beside(fit: EstimatedModel, band: Band, column: str, line: Floats) -> EventBins | None:
    """The observed groups, each as far from the line as it lies from its own fitted value."""
    shared = all(isinstance(value, str) for _, value in band.at) and not fit.sample.variables[column].levels
    if not (shared and isinstance(fit, FittedModel)):
        return None
    bins, scale = _binned(fit, fit.sample.columns[column], fit.sample.at(band.at)), fit.scale
    moved = scale.link(bins.observed) - scale.link(bins.fitted) + np.interp(bins.x, band.x, line)
    return replace(bins, observed=scale.factor * scale.in_outcome_units(moved)) if len(bins.x) > 1 else None
