"""What the plots beside a Cox model's checks show."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from report_pipeline.diagnostics.curvature import bendable
from report_pipeline.diagnostics.scatter_data import scatter_data
from report_pipeline.diagnostics.survival.one_step import columns_for, cox_of, on_columns
from report_pipeline.diagnostics.survival.time_trends import trends_in
from report_pipeline.model.estimators.working_fit import largest
from report_pipeline.model.families.cox import observed_in
from report_pipeline.model.fitted import FittedModel
from report_pipeline.model.survival.observed import grouping_column, values_of
from report_pipeline.model.survival.summary import MOST_CURVES
from report_pipeline.records.checks import Check
from report_pipeline.records.dataset import Variable
from report_pipeline.records.estimates import Comparison, Effect
from report_pipeline.records.plots import ScatterData
from report_pipeline.records.survival import Ratios, Steps, SurvivalPlots

MOST_COMPARISONS, MOST_PREDICTORS, NAMED_ROWS = 3, 6, 3
MOST_PERIODS, EVENTS_A_PERIOD = 6, 30
MOST_BINS, EVENTS_A_BIN = 8, 15
FOLLOW_UP_STEPS = 40


def survival_plots(fit: FittedModel, effects: Sequence[Effect], checks: Mapping[str, Check]) -> SurvivalPlots | None:
    """Whatever a check has named comes first."""
    if not (fit.family.has_baseline and fit.design.terms):
        return None
    finite = [effect for effect in effects if not effect.unbounded]
    changing = checks["proportional_hazards"].measures.get("comparison")
    pulled = checks["influence"].measures.get("predictor")
    by_pull = sorted(finite, key=lambda effect: fit.sample.variables[effect.comparison.predictor] != pulled)
    bent = checks["linearity"].measures.get("predictors")
    return SurvivalPlots(
        tuple(_over_follow_up(fit, sorted(finite, key=lambda effect: effect.comparison != changing))),
        tuple(_along_predictors(fit, bent if isinstance(bent, tuple) else ())),
        _pulls(fit, by_pull[0]) if finite else None,
        tuple(_still_followed(fit)),
    )


def _over_follow_up(fit: FittedModel, effects: Sequence[Effect]) -> Iterator[tuple[Comparison, Ratios]]:
    count = int(np.clip(cox_of(fit).likelihood.sets.counts.sum() // EVENTS_A_PERIOD, 2, MOST_PERIODS))
    for effect in effects[:MOST_COMPARISONS]:
        if periods := trends_in(fit).periods(columns_for(fit, effect.comparison.predictor), count):
            moves, errors = periods.changes(on_columns(fit, fit.design.contrast_rows([effect.comparison])))
            logs, margins = effect.estimate + moves[:, 0], observed_in(fit).critical_z * errors[:, 0]
            ratios, low, high = fit.scale.in_outcome_units(np.array([logs, logs - margins, logs + margins]))
            assumed = float(fit.scale.in_outcome_units(effect.estimate))
            yield effect.comparison, Ratios(periods.middles, ratios, low, high, tuple(periods.events.tolist()), assumed)


def _along_predictors(fit: FittedModel, first: Sequence[Variable | int]) -> Iterator[tuple[str, Ratios]]:
    """In bins with about as many events each, at the mean of those events' values."""
    likelihood = cox_of(fit).likelihood
    events = likelihood.sets.events
    count, expected = min(int(events.sum()) // EVENTS_A_BIN, MOST_BINS), events - likelihood.martingale_residuals
    columns = sorted(
        (basis.column for basis in bendable(fit)), key=lambda name: fit.sample.variables[name] not in first
    )
    for column in columns[:MOST_PREDICTORS] if count > 2 else ():
        values = fit.sample.columns[column]
        cuts = np.unique(np.quantile(values[events], np.arange(1, count) / count, method="lower"))
        bins = np.searchsorted(cuts[cuts < values[events].max()], values)
        seen = np.bincount(bins[events])
        ratios, spread = seen / np.bincount(bins, expected), np.exp(observed_in(fit).critical_z / np.sqrt(seen))
        middles = np.bincount(bins[events], values[events]) / seen
        yield column, Ratios(middles, ratios, ratios / spread, ratios * spread, tuple(seen.tolist()), 1.0)


def _pulls(fit: FittedModel, effect: Effect) -> ScatterData:
    """Each row's dfbeta in standard errors, against its follow-up."""
    working = fit.working
    (direction,) = working.directions(fit.design.contrast_rows([effect.comparison]))
    pulls = working.q @ (direction / np.linalg.norm(direction)) * working.residuals
    return scatter_data(working.outcome, pulls, fit.sample.row_numbers, named=largest(np.abs(pulls), NAMED_ROWS))


def _still_followed(fit: FittedModel) -> Iterator[Steps]:
    observed, column = observed_in(fit), grouping_column(fit.sample, fit.model)
    values = values_of(fit.sample, column) if column else ()
    grid = np.linspace(0, observed.follow_up.max(), FOLLOW_UP_STEPS + 1)[1:]
    for group in (observed.group(column, value) for value in values if len(values) <= MOST_CURVES):
        times = grid[: np.searchsorted(grid, group.incidence.follow_up.max()) + 1]
        left = group.leaving.at(times)[0]
        yield Steps(times, left, left, left, np.zeros(len(times), int), float(times[-1]))
