"""Fitted lines, curves and series with their confidence bands, and the rows to draw beside them."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from math import ceil

import numpy as np

from report_pipeline.diagnostics.event_plots import standardised
from report_pipeline.diagnostics.scatter_data import bin_means, scatter_of, usual_range
from report_pipeline.diagnostics.series import followers, interruptions, is_time, periods, time_for
from report_pipeline.model import Array, Floats
from report_pipeline.model.description.attendance import grouped_by
from report_pipeline.model.design.basis import Numeric
from report_pipeline.model.estimated import EstimatedModel
from report_pipeline.model.fitted import FittedModel
from report_pipeline.model.planning.contrasts import moderator_settings
from report_pipeline.records.estimates import Setting
from report_pipeline.records.plots import Band, Curve, Means

GRID_POINTS = 61
# Degrees of freedom cost a pass over the rows and change slowly along a curve, so they are interpolated.
EXACT_EVERY = 10
MOST_BANDS = 6
MOST_CURVES = 12
# A logged column that spans this factor gets a log axis, as a plain one would crowd its rows into a corner.
LOG_AXIS_FROM = 20
MOST_TIMES, ROWS_PER_TIME = 120, 3

DesignRows = Callable[[Array, Setting], Floats]
"""For values along the curve, in one group."""


def curves(fit: EstimatedModel, seen: FittedModel) -> tuple[Curve, ...]:
    """The model's lines, over the rows that were `seen` whole."""
    lines = _curves(fit)
    rows = {curve.predictor: curve for curve in (lines if fit is seen else _curves(seen))}
    return tuple(_over(curve, rows.get(curve.predictor, curve)) for curve in lines if curve.bands)


def _over(lines: Curve, rows: Curve) -> Curve:
    """The lines, which come in their own units, on the axes of the rows."""

    def placed(band: Band) -> Band:
        if rows.log_x:
            observed = band.observed and replace(band.observed, x=np.log(band.observed.x))
            band = replace(band, x=np.log(band.x), observed=observed)
        if rows.log_y:
            heights = {name: getattr(band, name) for name in ("middle", "low", "high", "counterfactual")}
            band = replace(band, **{name: np.log(y) for name, y in heights.items() if y is not None})
        return band

    bands = tuple(map(placed, lines.bands))
    return replace(lines, bands=bands, scatter=rows.scatter, log_x=rows.log_x, log_y=rows.log_y)


def _curves(fit: EstimatedModel) -> tuple[Curve, ...]:
    """For a lone interpreted predictor, and for any whose one slope would not tell the story."""
    design, lone = fit.design, len(fit.interpreted) == 1
    if (visits := fit.model.time) and visits in design.bases:
        return tuple(_curve(fit, column) for column in dict.fromkeys([*_curved(fit), visits]))
    if lone and (time := time_for(fit, fit.interpreted[0])):
        return (_curve(fit, time),)
    times = (name for name in fit.interpreted if is_time(fit, name))
    if not lone and (
        broken := next((name for name in times if periods(fit, name) or interruptions(followers(fit, name))), None)
    ):
        return (_curve(fit, broken),)
    return tuple(_curve(fit, column) for column in _curved(fit))


def _curved(fit: EstimatedModel) -> list[str]:
    design, lone = fit.design, len(fit.interpreted) == 1
    numeric = [basis for column in fit.interpreted if isinstance(basis := design.bases[column], Numeric)]
    # A line between two values says less than their two risks do.
    numeric = [one for one in numeric if fit.family.least_squares or fit.sample.profile(one.column).distinct > 2]
    shown = [basis for basis in numeric if lone or basis.curved or basis.log or design.moderators(basis.column)]
    return [basis.column for basis in shown[:MOST_CURVES]]


def _curve(fit: EstimatedModel, column: str) -> Curve:
    sample, series = fit.sample, is_time(fit, column)
    x, levels, settings = sample.columns[column], sample.variables[column].levels, _settings(fit, column, series)
    groups = {at: sample.at(at) for at in settings[:MOST_BANDS]}
    following = followers(fit, column) if series else {}
    rows_at = partial(_design_rows, fit, column, following)
    adjusted = len(fit.design.bases) > 1 + len(settings[0]) + len(following)
    band = partial(_band, fit, rows_at, partial(_counterfactual, fit, column, following, next(iter(groups))))
    log_x = not (levels or series) and bool(fit.forms[column].transform and x.max() >= LOG_AXIS_FROM * x.min())
    across, from_axis = (np.log(x), np.exp) if log_x else (x, np.asarray)
    if fit.family.expected_events:
        grids = {
            at: np.unique(x[rows]) if levels else _grid(fit, column, x[rows].clip(*from_axis(usual_range(across))))
            for at, rows in groups.items()
        }
        moved = (
            standardised(fit, band(grid, at), column, partial(_setting, fit, column, following, at))
            for at, grid in grids.items()
        )
        bands = tuple(one for one in moved if len(one.x))
        return _earlier_first(fit, Curve(column, bands, None, adjusted, len(settings), levels, log_x))
    if levels:
        bands = tuple(band(np.unique(x[rows]), at) for at, rows in groups.items())
        return _earlier_first(fit, Curve(column, bands, None, adjusted, len(settings), levels))

    # Where a number moderates, or some groups are left out, the rows cannot be shared among the lines.
    shared = len(groups) == len(settings) and all(isinstance(value, str) for _, value in settings[0])
    y: Floats | None = None
    if isinstance(fit, FittedModel) and fit.family.least_squares and (shared or not adjusted):
        y = _partial_residuals(fit, column, rows_at, groups) if adjusted else fit.working.outcome
    scatter, means, log_y, (low, high) = None, {}, False, (-np.inf, np.inf)
    if y is not None and shared and series and _is_crowded(fit, column):
        means = {at: _series(fit, x, y, rows) for at, rows in groups.items()}
    elif y is not None:
        log_y = fit.scale.ratio and bool(np.ptp(y) >= np.log(LOG_AXIS_FROM))
        scatter = scatter_of(sample, across, y if log_y else fit.scale.in_outcome_units(y))
        low, high = from_axis(scatter.extent[:2])
    bands = tuple(
        replace(band(_grid(fit, column, x[rows].clip(low, high)), at), means=means.get(at))
        for at, rows in groups.items()
    )
    return Curve(column, bands, scatter, adjusted, len(settings), log_x=log_x, log_y=log_y)


def _is_crowded(fit: EstimatedModel, column: str) -> bool:
    """Whether many rows share each time. A mistyped date would stretch a series of means, which has no row to label."""
    x = fit.sample.columns[column]
    return len(x) >= ROWS_PER_TIME * fit.sample.profile(column).distinct and bool(np.ptp(usual_range(x)) == np.ptp(x))


def _settings(fit: EstimatedModel, column: str, series: bool) -> list[Setting]:
    """One for each line that has rows. A series also breaks between periods that only shift its level."""
    sample = fit.sample
    settings, breaks = moderator_settings(sample, fit.design, column), periods(fit, column) if series else []
    for name in filter(None, (*breaks, grouped_by(fit) if column == fit.model.time else None)):
        if name not in dict(settings[0]):
            settings = [(*at, (name, level)) for at in settings for level in sample.variables[name].levels]
    settings = [at for at in settings if sample.at(at).any()]
    return sorted(settings, key=lambda at: sample.columns[column][sample.at(at)].min()) if breaks else settings


def _grid(fit: EstimatedModel, column: str, observed: Floats) -> Floats:
    """A line stops where its own rows stop."""
    space = np.geomspace if fit.forms[column].transform else np.linspace
    return space(float(observed.min()), float(observed.max()), GRID_POINTS)


def _partial_residuals(fit: FittedModel, column: str, rows_at: DesignRows, groups: dict[Setting, Array]) -> Floats:
    """Each row's outcome, on the model's scale, moved to typical values of the other predictors."""
    x, moved = fit.sample.columns[column], fit.working.raw_residuals.copy()
    grid = np.union1d(fit.sample.profile(column).centiles[::4], np.linspace(*usual_range(x), GRID_POINTS))
    for at, rows in groups.items():
        moved[rows] += np.interp(x[rows], grid, rows_at(grid, at) @ fit.coefficients)
    return moved


def _series(fit: EstimatedModel, x: Floats, y: Floats, rows: Array) -> Means:
    """The mean at each time, or in runs of neighbouring times where there are too many to draw."""
    times, codes = np.unique(x[rows], return_inverse=True)
    means = bin_means(x[rows], y[rows], codes // ceil(len(times) / MOST_TIMES), fit.sample.weights.take(rows))
    return replace(means, y=fit.scale.in_outcome_units(means.y))


def _setting(
    fit: EstimatedModel, column: str, following: Mapping[str, tuple[Floats, Floats]], at: Setting, x: float
) -> Setting:
    levels = fit.sample.variables[column].levels
    others = ((name, float(np.interp(x, *known))) for name, known in following.items())
    return (*at, (column, levels[int(x)] if levels else x), *others)


def _design_rows(
    fit: EstimatedModel, column: str, following: Mapping[str, tuple[Floats, Floats]], x: Array, at: Setting
) -> Floats:
    return fit.design.rows_at([dict(_setting(fit, column, following, at, value)) for value in x.tolist()])


def _band(
    fit: EstimatedModel, rows_at: DesignRows, without: Callable[[Array, Setting], Floats | None], x: Array, at: Setting
) -> Band:
    rows, every = rows_at(x, at), EXACT_EVERY if len(x) == GRID_POINTS else 1
    exact = [estimate.reported for estimate in fit.estimates(rows[::every])]
    std_errors = fit.std_errors(rows, classical=any(inference.method == "classical" for inference in exact))
    margin = np.interp(x, x[::every], [inference.critical_t for inference in exact]) * std_errors
    middle = rows @ fit.coefficients
    middle, low, high = fit.scale.in_outcome_units(np.array([middle, middle - margin, middle + margin]))
    return Band(x.astype(float), middle, low, high, at, counterfactual=without(x, at))


def _counterfactual(
    fit: EstimatedModel,
    column: str,
    following: Mapping[str, tuple[Floats, Floats]],
    first: Setting,
    x: Array,
    at: Setting,
) -> Floats | None:
    """A group's line had it changed as its comparison group did; or a series' line had it gone on as it began."""
    actual, primary = _design_rows(fit, column, following, x, at), fit.plan.primary
    if primary and primary.baseline:
        if dict(at).get(primary.predictor) != primary.end:
            return None
        other, gap = {**dict(at), primary.predictor: primary.start}, replace(primary, at=primary.baseline, baseline=())
        rows = _design_rows(fit, column, following, x, tuple(other.items())) + fit.design.contrast_rows([gap])
        variable, start = fit.sample.variables[column], dict(primary.baseline)[column]
        shown = x >= (variable.levels.index(str(start)) if variable.ordered else -np.inf if variable.levels else start)
    elif is_time(fit, column):
        held = interruptions(following)
        before = {**dict(at), **{name: dict(first)[name] for name in periods(fit, column)}, **held}
        moving = {name: known for name, known in following.items() if name not in held}
        rows = _design_rows(fit, column, moving, x, tuple(before.items()))
        shown = (rows != actual).any(axis=1)
    else:
        return None
    return np.where(shown, fit.scale.in_outcome_units(rows @ fit.coefficients), np.nan) if shown.any() else None


def _earlier_first(fit: EstimatedModel, curve: Curve) -> Curve:
    """A difference in differences over levels of no order of their own is drawn from its baseline to its end."""
    primary = fit.plan.primary
    if not (primary and primary.baseline) or fit.sample.variables[curve.predictor].ordered:
        return curve
    ends = tuple(str(dict(each)[curve.predictor]) for each in (primary.baseline, primary.at))
    codes = [curve.levels.index(level) for level in ends]
    bands = (band.at_points(np.searchsorted(band.x, codes)) for band in curve.bands if np.isin(codes, band.x).all())
    return replace(curve, bands=tuple(replace(band, x=np.arange(2.0)) for band in bands), levels=ends)
