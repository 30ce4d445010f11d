"""Repeated visits: how a subject's measurements vary together, and who was seen when."""

from dataclasses import dataclass
from typing import Literal

from report_pipeline.records.estimates import Value

Structure = Literal[
    "unstructured", "toeplitz", "autoregressive", "compound_symmetry", "random_slope", "random_intercept", "independent"
]


@dataclass(frozen=True)
class Visit:
    value: Value
    """A level of the time or one of its few values; or else the start of a stretch of time."""
    until: float | None
    """Where that stretch ends."""
    seen: tuple[int, ...]
    """The subjects with a row in the model there, for each group."""


@dataclass(frozen=True)
class Attendance:
    time: str
    by: str | None
    """The column whose levels are the groups. Without one, everyone makes one group."""
    groups: tuple[str, ...]
    visits: tuple[Visit, ...]
