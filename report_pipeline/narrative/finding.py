"""A sentence before it has words, and the kinds of value that fill its slots."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import floor, log10
from typing import Any

from report_pipeline.records.dataset import Variable
from report_pipeline.records.estimates import Value

# Shares of a margin of error, and of a number, that are only the error of arithmetic.
NOISE, ROUNDING = 1e-7, 1e-15


@dataclass(frozen=True)
class Finding:
    key: str
    values: Mapping[str, Any]
    overlays: tuple[str, ...] | None = None
    """Where it is about another analysis than its document is, the overlays of that one's wording."""
    variant: str = ""
    """A special case that only some of a check's sentences have."""


def finding(key: str, /, **values: Any) -> Finding:
    return Finding(key, values)


def findings_where(conditions: Mapping[str, object], values: Mapping[str, Any]) -> list[Finding]:
    """A finding for each key whose condition is true, all with the same values."""
    return [Finding(key, values) for key, applies in conditions.items() if applies]


class Keys:
    """A choice of wording keys, each written out in full so that a search finds it."""

    def __init__(self, *keys: str) -> None:
        self._keys = keys

    def __call__(self, *ending: str, variant: str = "") -> str:
        """The key with these last parts; or its special case, where that is listed."""
        (key,) = (key for key in self._keys if tuple(key.split(".")[-len(ending) :]) == ending)
        return f"{key}/{variant}" if f"{key}/{variant}" in self._keys else key


def last_place(precision: float) -> int:
    """The power of ten of the last digit that is worth showing: the first or second of this margin or spread."""
    return floor(log10(abs(precision) / 3))


@dataclass(frozen=True)
class Amount:
    value: float
    precision: float | None = None
    """Half the width of its interval, which sets the digits; None for an exact value."""
    unit: str = ""


@dataclass(frozen=True)
class Reading:
    """A predictor's value: a level, a date, or a number with its unit."""

    variable: Variable
    value: Value


@dataclass(frozen=True)
class Interval:
    """An estimate on the reader's scale."""

    estimate: float
    low: float
    high: float
    unit: str
    of_ratio: bool = False
    """Whether these are the percentage changes of a ratio, which is given wherever figures stand without words."""

    def __post_init__(self) -> None:
        # Groups with the same events differ by what is left of the fit's iterations, which must not be printed.
        if 0 < abs(self.estimate) < NOISE * min(self.high - self.estimate, self.estimate - self.low):
            object.__setattr__(self, "estimate", 0.0)

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0

    @property
    def figures(self) -> tuple[Amount, Amount, Amount]:
        """The estimate and its limits; a ratio with two decimals as a rule."""
        if not self.of_ratio:
            return self.amount(self.estimate), self.amount(self.low, False), self.amount(self.high, False)
        ratio, low, high = (1 + value / 100 for value in (self.estimate, self.low, self.high))
        precision = min(filter(None, (ratio - low, 3 * low, 0.1 if ratio < 10 else 1)))
        return Amount(ratio, precision), Amount(low, precision), Amount(high, precision)

    @property
    def precision(self) -> float | None:
        """From the nearer limit, as an exponentiated interval is lopsided; or from the other, for a risk of 0."""
        nearer, further = sorted((self.high - self.estimate, self.estimate - self.low))
        margin = further if nearer <= ROUNDING * abs(self.estimate) else nearer
        return min(margin, 0.15 * max(-self.low, self.high)) or None

    def amount(self, value: float, with_unit: bool = True) -> Amount:
        return Amount(value, self.precision, self.unit if with_unit or self.unit == "%" else "")
