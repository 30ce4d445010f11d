"""The curves and the figures of each group, as the results hold them."""

from dataclasses import replace

import numpy as np

from report_pipeline.model import Floats
from report_pipeline.model.design.events import COMPETING, EVENT
from report_pipeline.model.survival import horizon
from report_pipeline.model.survival.incidence import limits, median
from report_pipeline.model.survival.observed import (
    NOT_FOLLOWED,
    Observed,
    ObservedGroup,
    grouping_column,
    time_unit,
    values_of,
)
from report_pipeline.records.dataset import Dataset
from report_pipeline.records.survival import EVERYONE, RiskCurve, Steps, Survival, SurvivalGroup, group_name

MOST_CURVES, MOST_STEPS, FINE_STEPS_A_TICK = 6, 300, 36
ROWS_UNRELATED = "it takes the rows to be independent, and here they are in clusters"


def survival(observed: Observed, dataset: Dataset, drawn: bool) -> Survival:
    sample, model, outcome = observed.sample, observed.model, observed.model.outcome
    column = grouping_column(sample, model)
    values = values_of(sample, column) if column else (EVERYONE,)
    groups = {group_name(value): observed.group(column, value) for value in values}
    log_rank = observed.log_rank(column, observed.status == EVENT) if column else None
    if log_rank and sample.clusters is not None:
        log_rank = replace(log_rank, p_value=None, reason=ROWS_UNRELATED)
    ticks = horizon.ticks(float(observed.follow_up.max()), time_unit(sample, model))
    shown = groups if len(groups) <= MOST_CURVES else {EVERYONE: observed.group(None, EVERYONE)}
    leaving = observed.group(None, EVERYONE).leaving
    statuses = dataset.variables[str(outcome.status)].levels
    return Survival(
        horizon=observed.horizon,
        predictor=sample.variables[column] if column else None,
        groups=tuple(_group(observed, name, group) for name, group in groups.items()),
        log_rank=log_rank,
        median_follow_up=median(leaving.sets.times, leaving.at(leaving.sets.times)[0]),
        censored=tuple(level for level in statuses if level not in (outcome.event, *outcome.competing)),
        ticks=ticks,
        curves=tuple(_curve(observed, name, group, ticks) for name, group in shown.items() if drawn),
    )


def _group(observed: Observed, name: str, group: ObservedGroup) -> SurvivalGroup:
    incidence, confidence = group.incidence, observed.model.confidence
    events, times = incidence.status == EVENT, incidence.sets.times
    risks, errors = incidence.at(times)
    found = SurvivalGroup(
        name=name,
        n=len(events),
        events=int(events.sum()),
        non_events=int((~events).sum()),
        competing=int(np.count_nonzero(incidence.status == COMPETING)),
        median=median(times, risks),
    )
    if observed.sample.clusters is None:
        low, high = limits(risks, errors, confidence)
        found = replace(found, median_ci_low=median(times, high), median_ci_high=median(times, low))
    if not group.is_followed:
        return replace(found, reason=NOT_FOLLOWED)
    risk, mean = group.risk, group.restricted_mean
    risk_error, mean_error = (observed.std_error((group.rows, figure.influence)) for figure in (risk, mean))
    lowest, highest = (
        observed.score_limits(group, confidence)
        if group.is_extreme
        else map(float, limits(np.array(risk.value), np.array(risk_error), confidence))
    )
    found = replace(found, risk=risk.value, risk_ci_low=lowest, risk_ci_high=highest, rmst=mean.value)
    margin = observed.critical_z * mean_error
    return replace(found, rmst_ci_low=mean.value - margin, rmst_ci_high=mean.value + margin) if margin else found


def _curve(observed: Observed, name: str, group: ObservedGroup, ticks: tuple[float, ...]) -> RiskCurve:
    follow_up, subjects = group.incidence.follow_up, observed.sample.subjects
    events = np.flatnonzero(group.incidence.status == EVENT)
    events = events[np.argsort(follow_up[events])]
    times = np.unique(follow_up[events])
    if subjects is not None:
        events = events[np.sort(np.unique(subjects[group.rows][events], return_index=True, equal_nan=False)[1])]
    last = float(follow_up.max())

    def steps(at: Floats, end: float) -> Steps:
        risks, errors = group.incidence.at(at)
        if observed.sample.clusters is not None:
            errors = np.array([observed.std_error((group.rows, group.incidence.risk(time).influence)) for time in at])
        counts = np.searchsorted(follow_up[events], at, side="right")
        return Steps(at, risks, *limits(risks, errors, observed.model.confidence), counts, end)

    def on_grid(per_tick: int) -> Steps:
        grid = horizon.grid(ticks, observed.horizon, per_tick)
        grid = grid[: np.searchsorted(grid, last) + 1]
        return steps(grid, float(grid[-1]))

    exact = steps(times, last) if len(times) <= MOST_STEPS else replace(on_grid(FINE_STEPS_A_TICK), end=last)
    at_risk = tuple(int(np.count_nonzero(follow_up >= tick)) for tick in ticks)
    return RiskCurve(name, exact, on_grid(horizon.STEPS_A_TICK), at_risk)
