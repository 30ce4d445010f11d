"""The outcome in each period, against what that period's case mix predicts from the earlier ones."""

from dataclasses import dataclass
from typing import Literal

from report_pipeline.config.study import Every

Signal = Literal["higher", "lower"]


@dataclass(frozen=True)
class Period:
    """Its figures are in the outcome's units: a mean, a geometric mean, a risk or a rate."""

    name: str
    place: int
    """How many periods after the first it comes. One without rows has no record."""
    status: Literal["baseline", "judged", "incomplete", "small"]
    """`baseline` while the earlier periods are too few to judge it by; `small` where its signal is withheld."""
    n: int
    subjects: int
    events: int | None
    non_events: int | None
    observed: float
    expected: float | None = None
    low: float | None = None
    high: float | None = None
    signal: Signal | None = None
    sustained: bool = False
    """Whether the signal comes from a run of periods, and not from this one being outside the limits."""
    rows_with_events: int | None = None
    """For the privacy rules alone."""
    wild_subject: bool = False
    """Whether it was judged without one subject who lies far from what was expected. Its figures include them."""


@dataclass(frozen=True)
class OverTime:
    column: str
    every: Every
    periods: tuple[Period, ...]
    undated: Period | None
    """The rows used that have no date, and so are in no period."""
    rounded: bool = False
    """Whether the periods' figures are too coarse for an earlier report's to be subtracted from them."""

    @property
    def latest(self) -> Period | None:
        """The last that is complete."""
        return next((period for period in reversed(self.periods) if period.status != "incomplete"), None)

    @property
    def signal(self) -> Signal | None:
        return self.latest.signal if self.latest else None
