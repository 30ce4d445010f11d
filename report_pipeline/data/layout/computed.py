"""Whether a row's numbers were computed from other rows, judged to the digits that it shows."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from report_pipeline.data.table import Floats, Mask

Statistic = Callable[[Floats], Any]

MOST_DECIMALS, SAMPLE_ROWS = 9, 2000
_sd = partial(np.std, ddof=1)
AVERAGES: tuple[Statistic, ...] = (np.mean, np.median)
DEVIATIONS: tuple[Statistic, ...] = (_sd, np.std, lambda values: _sd(values) / np.sqrt(len(values)))
OTHERS: tuple[Statistic, ...] = (
    np.min,
    np.max,
    np.ptp,
    len,
    partial(np.var, ddof=1),
    partial(np.percentile, q=25),
    partial(np.percentile, q=75),
    lambda values: np.ptp(np.percentile(values, (25, 75))),
    lambda values: 100 * _sd(values) / values.mean(),
)
STATISTICS = (*AVERAGES, *DEVIATIONS, *OTHERS)


class Comparison:
    """The numbers that a row states, each beside its column in a group of subjects."""

    def __init__(self, numbers: Sequence[Floats], row: int, span: slice, members: Mask) -> None:
        self.size = np.count_nonzero(members)
        self.stated = [(place, column[row]) for place, column in enumerate(numbers) if not np.isnan(column[row])]
        # Most comparisons end at the first column.
        self.values = cache(lambda place: recorded(numbers[place][span], members))

    def _sample(self, place: int) -> Floats:
        return self.values(place)[:: len(self.values(place)) // SAMPLE_ROWS + 1]

    def _agreeing(self, statistic: Statistic) -> Iterator[bool]:
        return (len(self.values(at)) > 1 and rounds_to(statistic(self.values(at)), own) for at, own in self.stated)

    def gives(self, statistics: Sequence[Statistic]) -> bool:
        return any(all(self._agreeing(statistic)) for statistic in statistics)

    def is_total(self) -> bool:
        """A totals row may average a column, such as age, that makes no sense as a sum."""
        either = map(max, self._agreeing(np.sum), self._agreeing(np.mean))
        return all(either) and not self.gives([np.mean])

    def has_more_digits(self) -> bool:
        """A mean of 5.8 among whole numbers was not measured."""
        return any(last_place(own) < last_place(self._sample(at)).min() for at, own in self.stated)

    def chance(self) -> float:
        """About how often one more subject of the group would have just these numbers, by a Cauchy kernel."""
        chance = 1.0
        for place, own in self.stated:
            values = self._sample(place)
            step, shown = last_place(values).min(), last_place(own)
            width = max(step, shown, values.std() / 2)
            density = np.mean(width / np.pi / (width**2 + (values - own) ** 2))
            chance *= max(shown * density, np.mean(values == own)) / (len(values) if shown < step else 1)
        return chance


def recorded(values: Floats, members: Mask) -> Floats:
    kept = members & ~np.isnan(values)
    return values if kept.all() else values[kept]


def last_place(numbers: Any) -> Any:
    """The worth of each number's last digit: 0.1 for 5.8, and 1 for 120."""
    scaled = np.multiply.outer(numbers, 10.0 ** np.arange(MOST_DECIMALS))
    return 10.0 ** -np.count_nonzero(np.abs(scaled - np.rint(scaled)) > 1e-15 * np.abs(scaled), axis=-1)


def rounds_to(exact: Any, shown: Any) -> Any:
    return np.abs(exact - shown) <= 0.501 * last_place(shown) + 1e-9 * np.abs(shown)
