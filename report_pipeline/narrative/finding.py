"""A sentence before it has words, and the kinds of value that fill its slots."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from report_pipeline.records.dataset import Variable
from report_pipeline.records.estimates import Value


@dataclass(frozen=True)
class Finding:
    key: str
    values: Mapping[str, Any]


def finding(key: str, /, **values: Any) -> Finding:
    return Finding(key, values)


def findings_where(conditions: Mapping[str, object], values: Mapping[str, Any], prefix: str = "") -> list[Finding]:
    """A finding for each key whose condition is true, all with the same values."""
    return [Finding(prefix + key, values) for key, applies in conditions.items() if applies]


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

    @property
    def precision(self) -> float | None:
        """From the nearer limit, as an interval that has been exponentiated is lopsided."""
        margin = min(self.high - self.estimate, self.estimate - self.low)
        return min(margin, 0.15 * max(-self.low, self.high)) or None

    def amount(self, value: float, with_unit: bool = True) -> Amount:
        return Amount(value, self.precision, self.unit if with_unit or self.unit == "%" else "")
