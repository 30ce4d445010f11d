"""A data set in outline, for comparing one export with the next. It holds nothing about any one subject."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from report_pipeline.records.breakdowns import Groups, Subjects


@dataclass(frozen=True)
class Moments:
    subjects: int
    mean: float
    sd: float
    band: float = 0
    """The width of the middle 95%, less at least two subjects at each end; 0 if there are few distinct values."""


@dataclass(frozen=True)
class ColumnProfile:
    label: str
    unit: str
    missing: int
    log_size: Moments | None = None
    """Of the log of the absolute values, zeros apart. A change of unit shifts it, whatever the distribution."""
    days: Moments | None = None
    """Of a date column."""


@dataclass(frozen=True)
class Part:
    """One of the stacked files."""

    digest: int = 0
    expected: bool = True
    """False where it has so few of a group's rows that it may have none next week."""


@dataclass(frozen=True)
class DataProfile:
    rows_read: int
    rows_kept: int = 0
    """After `data.where`."""
    rows_per_subject: float = 1
    conditions: str = ""
    """A hash of `data.where`."""
    columns: Mapping[str, ColumnProfile] = field(default_factory=dict)
    rows_digest: str = ""
    input_digest: str = ""
    modified: float | None = None
    """The data file's Unix time."""
    rows_used: int = 0
    """Those that are complete in the main model's columns."""
    subjects: Mapping[str, Subjects] = field(default_factory=dict)
    """For each analysis, in a job that mails its reports."""
    parts: Mapping[str, Part] = field(default_factory=dict)
    groups: tuple[Groups, ...] = ()
    """Likewise for each group that is described."""


@dataclass(frozen=True)
class DataChange:
    """A way in which a data set differs too much from that of its last accepted report."""

    kind: Literal["restored", "older", "fewer", "doubled", "larger", "smaller", "mixed", "missing", "absent"]
    label: str | None = None
    """The variable or the stacked file, where the change is in one."""
    before: float | None = None
    after: float | None = None
    """Counts of rows, or shares missing; for a change of scale, `after` is the factor."""
