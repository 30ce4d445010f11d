"""Whether a row's numbers were computed from other rows, judged to the digits that it shows."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Statistic = Callable[[Floats], Any]

MOST_DECIMALS = 9
FEWEST_ADDENDS = 3
PRECISE_SDS = 0.1


def _sd(values: Floats) -> Any:
    return values.std(ddof=1)


AVERAGES: tuple[Statistic, ...] = (np.mean, np.median)
DEVIATIONS: tuple[Statistic, ...] = (_sd, np.std, lambda values: _sd(values) / np.sqrt(len(values)))
STATISTICS: tuple[Statistic, ...] = (
    *AVERAGES,
    *DEVIATIONS,
    *(np.sum, np.min, np.max, np.ptp, len),
    *(partial(np.percentile, q=quartile) for quartile in (25, 75)),
    lambda values: np.ptp(np.percentile(values, (25, 75))),
    lambda values: _sd(values) ** 2,
    lambda values: 100 * _sd(values) / (values.mean() or np.nan),
)


class Block:
    """Some subjects' numbers, a column at a time, with each statistic worked out once."""

    def __init__(self, numbers: Sequence[Floats], rows: Any) -> None:
        self.columns = [values[~np.isnan(values)] for values in (column[rows] for column in numbers)]
        self._known: dict[tuple[Statistic, int], float] = {}

    def agreeing(self, row: Floats, statistic: Statistic) -> NDArray[np.bool_]:
        """In which columns the row gives this statistic."""
        for place, values in enumerate(self.columns):
            if (statistic, place) not in self._known:
                self._known[statistic, place] = statistic(values) if len(values) > 1 else np.nan
        return rounds_to(np.array([self._known[statistic, place] for place in range(len(row))]), row)

    def gives(self, row: Floats, statistics: Sequence[Statistic]) -> bool:
        """Whether one of the statistics explains every number in the row."""
        stated = ~np.isnan(row)
        return bool(stated.any()) and any(self.agreeing(row, statistic)[stated].all() for statistic in statistics)

    def is_summed_by(self, row: Floats) -> bool:
        """A totals row may average a column, such as age, that makes no sense as a sum."""
        sums, means = self.agreeing(row, np.sum), self.agreeing(row, np.mean)
        return bool((sums & ~means).any() and (sums | means | np.isnan(row)).all())

    def has_fewer_digits(self, row: Floats) -> bool:
        """A mean of 5.8 among whole numbers was not measured."""
        return any(
            last_place(own) < 1 and last_place(own) < last_place(values).min(initial=1)
            for own, values in zip(row, self.columns, strict=True)
            if not np.isnan(own)
        )

    def is_pinned_by(self, row: Floats) -> bool:
        """Whether two of the row's numbers have so many digits, for their spread, that they agree by no chance."""
        spreads = np.array([values.std() if len(values) else 0 for values in self.columns])
        return bool((last_place(row) < PRECISE_SDS * spreads)[~np.isnan(row)].sum() >= 2)


def last_place(numbers: Any) -> Any:
    """The worth of each number's last digit: 0.1 for 5.8, and 1 for 120."""
    decimals = sum(np.round(numbers, digits) != numbers for digits in range(MOST_DECIMALS))
    return 10.0**-decimals


def rounds_to(exact: Floats, shown: Floats) -> NDArray[np.bool_]:
    return np.abs(exact - shown) <= 0.501 * last_place(shown) + 1e-9 * np.abs(shown)
