"""Periods that would describe a small group, and those that must be withheld with them."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial

from report_pipeline.disclosure.census import Census
from report_pipeline.disclosure.rewriting import without
from report_pipeline.records.over_time import OverTime, Period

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
            one = replace(one, status="small", signal=None, sustained=False)
        periods[at] = one
    return replace(found, periods=tuple(periods[: len(found.periods)]), undated=found.undated and periods[-1])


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
    hidden = hidden | {at for at in range(count) if are_few([at])}
    for at in range(count):
        if are_few(hidden):
            hidden.add(at)
    return hidden


def _with_neighbours(count: int, are_few: Test, hidden: set[int]) -> set[int]:
    """Each run takes in the periods that follow it; the last, those that come before."""
    hidden, run = set(hidden), set[int]()
    for at in range(count):
        run = run | {at} if at in hidden or are_few(run) or are_few([at]) else set()
        hidden |= run
    while run and min(run) > 0 and (are_few(run) or min(run) - 1 in hidden):
        run.add(min(run) - 1)
    return hidden | run
