"""Whether a row's numbers were computed from the rows above it, judged to the digits that it shows."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Numbers = Sequence[Floats]
Statistic = Callable[[Floats], Any]

MOST_DECIMALS = 9
FEWEST_VALUES = 3
PRECISE_SDS = 0.1


def _sd(values: Floats) -> Any:
    return values.std(ddof=1)


DEVIATIONS: tuple[Statistic, ...] = (_sd, np.std, lambda values: _sd(values) / np.sqrt(len(values)))
FOLLOWERS: tuple[Statistic, ...] = (
    *DEVIATIONS,
    *(np.sum, np.mean, np.median, np.min, np.max, np.ptp, len),
    *(partial(np.percentile, q=quartile) for quartile in (25, 75)),
    lambda values: _sd(values) ** 2,
    lambda values: 100 * _sd(values) / (values.mean() or np.nan),
)


def last_place(numbers: Any) -> Any:
    """The worth of each number's last digit: 0.1 for 5.8, and 1 for 120."""
    decimals = sum(np.round(numbers, digits) != numbers for digits in range(MOST_DECIMALS))
    return 10.0**-decimals


def states(row: int, statistics: Sequence[Statistic], numbers: Numbers, subjects: Any) -> bool:
    """Whether the row gives one of these statistics of the subjects in every column where it has a number."""
    stated = [column for column in numbers if not np.isnan(column[row])]
    return len(stated) >= min(2, len(numbers)) > 0 and any(
        all(_rounds_to(column[row], statistic, column[subjects]) for column in stated) for statistic in statistics
    )


def has_extra_digits(row: int, numbers: Numbers, subjects: Any) -> bool:
    """A mean of 5.8 among whole numbers was not measured."""
    return any(
        last_place(column[row]) < last_place(column[subjects][~np.isnan(column[subjects])]).min(initial=1)
        for column in numbers
        if not np.isnan(column[row])
    )


def is_precise(row: int, numbers: Numbers, subjects: Any) -> bool:
    """Whether two of the row's numbers have so many digits, for their spread, that they would not agree by chance."""
    stated = [column for column in numbers if not np.isnan(column[row])]
    return sum(last_place(column[row]) < PRECISE_SDS * np.nanstd(column[subjects]) for column in stated) >= 2


def _rounds_to(own: float, statistic: Statistic, values: Floats) -> bool:
    values = values[~np.isnan(values)]
    return len(values) >= FEWEST_VALUES and bool(
        np.isclose(statistic(values), own, rtol=1e-9, atol=0.501 * last_place(own))
    )
