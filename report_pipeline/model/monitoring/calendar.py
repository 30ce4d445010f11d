"""Dates to calendar periods. Days are counted from 1 January 1970, and weeks are ISO's, from Monday."""

from datetime import date, timedelta

import numpy as np

from report_pipeline.config.study import Every
from report_pipeline.model import Array

EPOCH = date(1970, 1, 1)
MONTHS = {"month": 1, "quarter": 3, "year": 12}
# 1 January 1970 was a Thursday.
DAYS_SINCE_MONDAY = 3
RECENT_PERIODS = 24


def period_numbers(days: Array, every: Every) -> Array:
    if every == "week":
        return (days + DAYS_SINCE_MONDAY) // 7
    return days.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64) // MONTHS[every]


def first_days(numbers: Array, every: Every) -> Array:
    if every == "week":
        return 7 * numbers - DAYS_SINCE_MONDAY
    return (numbers * MONTHS[every]).astype("datetime64[M]").astype("datetime64[D]").astype(np.int64)


def period_name(number: int, every: Every) -> str:
    start = EPOCH + timedelta(int(first_days(np.array([number]), every)[0]))
    quarter = f"{start.year}-Q{(start.month + 2) // 3}"
    return {"week": f"{start:%G-W%V}", "month": f"{start:%Y-%m}", "quarter": quarter, "year": f"{start.year}"}[every]


def last_is_complete(days: Array, every: Every, today: int) -> bool:
    """Whether the last period is over, and its dates reach as near to its end as those of some recent period did.

    Few periods have a row on their very last day, and an export may be cut at any time.
    """
    days = np.unique(days)
    numbers = period_numbers(days, every)
    is_last = np.r_[numbers[1:] != numbers[:-1], True]
    *earlier, gap = first_days(numbers[is_last] + 1, every) - 1 - days[is_last]
    return bool(gap <= max(earlier[-RECENT_PERIODS:], default=0) and not days[-1] <= today <= days[-1] + gap)
