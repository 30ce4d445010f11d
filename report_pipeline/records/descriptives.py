"""Descriptive statistics of the rows, and of a trial's arms."""

from collections.abc import Mapping
from dataclasses import dataclass

from report_pipeline.records.dataset import Variable


@dataclass(frozen=True)
class Spread:
    mean: float
    sd: float | None
    minimum: float
    q1: float
    median: float
    q3: float
    maximum: float


@dataclass(frozen=True)
class Group:
    """Descriptive statistics of all rows used (level None), or of one level of the exposure."""

    level: str | None
    n: int
    numeric: Mapping[str, Spread]
    counts: Mapping[str, Mapping[str, int]]
    shares: Mapping[str, Mapping[str, float]]
    """Weighted where there are weights, like the numeric figures and unlike the counts."""
    subjects: int | None
    typical_outcome: float | None
    """The mean, or the geometric mean of a logged outcome."""


@dataclass(frozen=True)
class DescribedColumn:
    """A column that is in the descriptive tables and not in the model."""

    variable: Variable
    missing: int
    """Among the eligible rows, as in `Rows.missing`."""


@dataclass(frozen=True)
class Arm:
    """One arm of a trial, counted in subjects; in rows where there is no `id`."""

    baseline: Group
    """Everyone randomised, in what was fixed for each subject. Its figures are of the values recorded."""
    missing: Mapping[str, int]
    eligible: int
    """Those with a row that passes `where`."""
    analysed: int


@dataclass(frozen=True)
class Correlation:
    first: str
    second: str
    r: float
