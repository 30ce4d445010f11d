"""Periods that would describe a small group, and those that must be withheld with them."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from report_pipeline.disclosure.census import Census
from report_pipeline.disclosure.rewriting import without
from report_pipeline.model.round_numbers import round_step
from report_pipeline.records.cover import covered
from report_pipeline.records.fit import FitStatistics
from report_pipeline.records.over_time import OverTime, Period
from report_pipeline.records.privacy import is_withheld
from report_pipeline.records.results import Results
from report_pipeline.records.scale import DIFFERENCE

# A total that is known only to within this many standard deviations says next to nothing of one value in it.
SPREAD = 3
Test = Callable[[Collection[int]], bool]
"""Whether the periods at these positions, taken together, hold a small group."""


def without_small_periods(found: OverTime, census: Census, adjusted: bool) -> OverTime:
    """The report's totals give back what is withheld, so that must add up to a large group.

    With no predictors, each `expected` is the mean of all that came before, so the same holds for each run of periods.
    """
    periods = [*found.periods, *filter(None, [found.undated])]
    few_subjects, few_of_any = (partial(_are_few, tuple(periods), census, events) for events in (False, True))
    cover = _with_earliest if adjusted else _with_neighbours
    uncounted = cover(len(periods), few_subjects, set())
    for at in cover(len(periods), few_of_any, uncounted):
        one = without(periods[at], "small_group", "events", "non_events", "rows_with_events", "observed")
        if at in uncounted:
            one = without(one, "small_group", "n", "subjects")
        if few_subjects([at]) or not adjusted:
            one = without(one, "small_group", "expected", "low", "high")
        if few_subjects([at]) and one.status == "judged":
            one = replace(one, status="small", signal=None, sustained=False, wild_subject=False)
        periods[at] = one
    return replace(found, periods=tuple(periods[: len(found.periods)]), undated=found.undated and periods[-1])


def rounded(results: Results) -> OverTime | None:
    """So coarse that a period's total, less that in an earlier report, does not give the few who differ.

    Withholding would not do: one late record would cost that period its point for good, and another's to cover for it.
    """
    if not (found := results.over_time):
        return None
    least, scale = results.privacy.min_count, DIFFERENCE if results.scale.noun else results.scale
    spread = SPREAD * results.fit.residual_se if isinstance(results.fit, FitStatistics) else None
    rates = [(one.events / one.observed, one.n) for one in found.periods if one.events and one.observed > 0]
    time_per_row = sum(time for time, _ in rates) / sum(n for _, n in rates) if rates else 1

    def count(value: Any) -> Any:
        return value if is_withheld(value) else max(least * round(value / least), least)

    def figure(value: Any, blur: float, rows: float) -> Any:
        if value is None or is_withheld(value):
            return value
        step = round_step(blur / rows)
        return float(f"{scale.in_outcome_units(step * round(float(scale.link(value)) / step)):.12g}")

    def shown(one: Period) -> Period:
        rows = least if is_withheld(one.n) else count(one.n)
        # What is expected of one subject is about one event at most.
        blur, of_expected = (spread, spread) if spread is not None else (least / time_per_row, 1 / time_per_row)
        return replace(
            without(one, "small_change", "events", "non_events", "rows_with_events"),
            n=count(one.n),
            subjects=count(one.subjects),
            observed=figure(one.observed, blur, rows),
            **{name: figure(getattr(one, name), of_expected, rows) for name in ("expected", "low", "high")},
        )

    undated = found.undated and shown(found.undated)
    return replace(found, periods=tuple(map(shown, found.periods)), undated=undated, rounded=True)


def _are_few(periods: Sequence[Period], census: Census, events: bool, chosen: Collection[int]) -> bool:
    group = [periods[at] for at in chosen]
    # One subject may have rows in several periods, so only so many rows are sure to be enough.
    subjects = 0 if census.counted_by else max((one.subjects for one in group), default=0)
    if subjects < census.min_count and 0 < sum(one.n for one in group) < census.enough_rows:
        return True
    sides = sum(one.events or 0 for one in group), sum(one.non_events or 0 for one in group)
    # A count's events may all be one subject's, so the rows that have any are counted too.
    having = sum(one.rows_with_events or 0 for one in group)
    return events and any(0 < count < census.min_count for count in (*sides, having))


def _with_earliest(count: int, are_few: Test, hidden: set[int]) -> set[int]:
    """The earliest periods cover for the small ones, as they matter least."""
    return covered(hidden | {at for at in range(count) if are_few([at])}, range(count), are_few)


def _with_neighbours(count: int, are_few: Test, hidden: set[int]) -> set[int]:
    """Each run takes in the periods that follow it; the last, those that come before."""
    hidden, run = set(hidden), set[int]()
    for at in range(count):
        run = run | {at} if at in hidden or are_few(run) or are_few([at]) else set()
        hidden |= run
    while run and min(run) > 0 and (are_few(run) or min(run) - 1 in hidden):
        run.add(min(run) - 1)
    return hidden | run
