"""Judges each period against the earlier ones only, so that a later run does not rewrite it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date

import numpy as np

from report_pipeline.config.model import ModelConfig
from report_pipeline.config.study import PeriodConfig
from report_pipeline.errors import ModelError
from report_pipeline.model import Array, Floats
from report_pipeline.model.design.basis import transformed
from report_pipeline.model.design.events import event_counts, events_in, time_at_risk
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.families import family_of
from report_pipeline.model.monitoring import calendar, control_chart
from report_pipeline.model.monitoring.case_mix import PeriodSums, period_sums
from report_pipeline.records.dataset import Dataset
from report_pipeline.records.over_time import OverTime, Period
from report_pipeline.records.scale import EffectScale

MOST_PERIODS = 2000
FEWEST_EARLIER_ROWS, FEWEST_EARLIER_EVENTS = 30, 10
# The case mix is fitted afresh once the earlier rows have grown by this share, so time stays in step with the rows.
GROWTH, GROWTH_OF_MANY, MANY_ROWS = 0.05, 0.5, 20_000
# A few dates in the future are slips, and must not make the present period look complete.
MOST_SLIPS = 0.01


def over_time(dataset: Dataset, sample: Sample, model: ModelConfig, period: PeriodConfig) -> OverTime:
    """`sample` has the complete rows."""
    today = (date.today() - calendar.EPOCH).days
    every_day = _days(dataset, period.column, today)
    days = every_day[dataset.frame.index.get_indexer(sample.row_numbers)]
    dated, undated = np.flatnonzero(~np.isnan(days)), sample.take(np.isnan(days))
    left_over = _observed(undated, model, "", 0) if len(undated) else None
    if not len(dated):
        return OverTime(period.column, period.every, (), left_over)
    numbers, periods = np.unique(calendar.period_numbers(days[dated].astype(int), period.every), return_inverse=True)
    if len(numbers) > MOST_PERIODS:
        raise ModelError(f"period: there are over {MOST_PERIODS:,} {period.every}s. Choose a longer one under `every`.")
    order = np.argsort(periods, kind="stable")
    # The chart is of those who came, and a mixed model would expect what everyone would have had.
    sample, periods = replace(sample.take(dated[order]), times=None), periods[order]
    ends = np.r_[0, np.cumsum(np.bincount(periods))]
    every_day = every_day[~np.isnan(every_day)].astype(int)
    is_open = calendar.period_numbers(every_day.max(keepdims=True), period.every)[0] == numbers[-1]
    is_open = is_open and not calendar.last_is_complete(every_day, period.every, today)
    # The date must not explain away the very change that is looked for.
    mix = model.with_predictors(entry for entry in model.predictors if period.column not in entry.columns)
    chart, found = control_chart.Chart(), []
    for at, (number, sums) in enumerate(zip(numbers.tolist(), _expectations(sample, periods, ends, mix), strict=True)):
        rows = sample.take(slice(ends[at], ends[at + 1]))
        one = _observed(rows, model, calendar.period_name(number, period.every), number - int(numbers[0]))
        if is_open and at == len(numbers) - 1:
            one = replace(one, status="incomplete")
        if sums and (reference := _reference(sums, at, ends[at], model)):
            one = _judged(one, rows, model, float(sums.differences[at]), float(sums.wild[at]), reference, chart)
        found.append(one)
    return OverTime(period.column, period.every, tuple(found), left_over)


def period_of_rows(dataset: Dataset, period: PeriodConfig) -> Floats:
    """Each row's period as a number; NaN where it has none."""
    days = _days(dataset, period.column, (date.today() - calendar.EPOCH).days)
    return np.where(np.isnan(days), np.nan, calendar.period_numbers(np.nan_to_num(days).astype(int), period.every))


def _days(dataset: Dataset, column: str, today: int) -> Floats:
    origin = dataset.variables[column].date_origin or calendar.EPOCH
    days = np.floor(dataset.frame[column].to_numpy()) + (origin - calendar.EPOCH).days
    future = days > today + 1
    return np.asarray(np.where(future, np.nan, days) if future.mean() <= MOST_SLIPS else days)


def _expectations(sample: Sample, periods: Array, ends: Array, model: ModelConfig) -> Iterator[PeriodSums | None]:
    """For each period, the sums from a fit to earlier periods; None until there are enough to fit."""
    sums, reach = None, 0
    for at, earlier in enumerate(ends[:-1].tolist()):
        if at >= reach:
            sums = None
            if at >= control_chart.FEWEST_EARLIER_PERIODS and _are_enough(sample.take(slice(earlier)), model):
                grown = earlier * (1 + (GROWTH if earlier < MANY_ROWS else GROWTH_OF_MANY))
                until = min(int(np.searchsorted(ends, grown)), len(ends) - 1)
                rows = slice(ends[until])
                with suppress(ModelError):
                    sums, reach = period_sums(sample.take(rows), periods[rows], earlier, model), until
        yield sums


def _are_enough(earlier: Sample, model: ModelConfig) -> bool:
    events, without = event_counts(earlier, model.outcome)
    rarer = min(events, without or 0) if events and EffectScale.of(model.outcome).is_risk else events
    return len(earlier) >= FEWEST_EARLIER_ROWS and (rarer is None or rarer >= FEWEST_EARLIER_EVENTS)


def _reference(sums: PeriodSums, at: int, rows: int, model: ModelConfig) -> control_chart.Reference | None:
    informative = np.flatnonzero(sums.variances[:at] > 0)
    if len(informative) < control_chart.FEWEST_EARLIER_PERIODS or rows < 2 * sums.width or not sums.variances[at]:
        return None
    total = sums.variances[:at].sum()
    # Events vary at least as much as their distribution says.
    scale = max(sums.squares[:at].sum() / total * rows / (rows - sums.width), not family_of(model).least_squares)
    if not scale:
        return None
    return control_chart.reference(
        variance=scale * (sums.variances[at] + sums.estimation[at]),
        third_moment=sums.cubes[:at].sum() / total * sums.variances[at],
        earlier=sums.differences[informative] / np.sqrt(scale * sums.variances[informative]),
    )


def _totals(rows: Sample, model: ModelConfig) -> tuple[float, float]:
    """Of the outcome on the scale of the model, and of what it is divided by: the rows, or their follow-up."""
    values, time = transformed(rows, model.outcome), time_at_risk(rows, model.outcome)
    return float(rows.weights.times(values).sum()), float(rows.weights.times(time).sum())


def _shown(mean: float, model: ModelConfig) -> float:
    scale = EffectScale.of(model.outcome)
    return float(np.clip(mean, 0, 1 if scale.is_risk else None) if scale.noun else scale.in_outcome_units(mean))


def _observed(rows: Sample, model: ModelConfig, name: str, place: int) -> Period:
    total, exposure = _totals(rows, model)
    (events, without), subjects = event_counts(rows, model.outcome), rows.subject_count() or len(rows)
    having = None if events is None else int(np.count_nonzero(events_in(rows, model.outcome)))
    observed = _shown(total / exposure, model)
    return Period(name, place, "baseline", len(rows), subjects, events, without, observed, rows_with_events=having)


def _judged(
    period: Period,
    rows: Sample,
    model: ModelConfig,
    difference: float,
    wild: float,
    reference: control_chart.Reference,
    chart: control_chart.Chart,
) -> Period:
    total, exposure = _totals(rows, model)
    expected, low, high = (_shown((total - difference + by) / exposure, model) for by in (0, *reference.limits()))
    period = replace(period, expected=expected, low=low, high=high)
    if period.status == "incomplete":
        return period
    # The figures keep a wild subject, since figures with and without would give that subject's values away.
    signal = chart.signal(score := reference.score(difference - wild))
    sustained = bool(signal) and abs(score) <= control_chart.SIGMAS
    return replace(period, status="judged", signal=signal, sustained=sustained, wild_subject=bool(wild))
