"""The groups that a report describes, as they are followed from one mailed report to the next."""

from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from typing import Literal

Who = Literal["analysed", "lost", "subjects"]
"""An analysis's rows; those that it leaves out; or its subjects, known by what is fixed for each of them."""
RECORDED = "recorded"
"""The one group of a measurement."""
PERIOD, VISIT = "(period)", "(visit)"
"""Groups that are the levels of no column. A visit is a stretch of a time that is a number."""


@dataclass(frozen=True)
class Subjects:
    """A set of subjects as digests of their analysed values, taken together."""

    count: int
    sums: tuple[int, ...]
    """Power sums of their hashes, which tell by how many two sets differ, if that is few."""
    signature: str = ""
    """Bits that mostly agree for two sets that are mostly the same."""


@dataclass(frozen=True)
class Breakdown:
    """Some rows, parted by the levels of one column."""

    analysis: str
    """Empty for the main one."""
    who: Who
    by: str
    among: tuple[str, str] | None = None
    """A column and the mark of one of its levels, to which the rows are confined."""


@dataclass(frozen=True)
class Groups:
    breakdown: Breakdown
    by_mark: Mapping[str, Subjects]


@dataclass(frozen=True)
class Lag:
    """The groups of a breakdown that a report must not describe, since they differ too little from an earlier one's."""

    breakdown: Breakdown
    as_described: Mapping[str, Subjects]
    """By its mark, each as it was when it was last described."""
    uncompared: tuple[str, ...]
    """Those that must not be compared with another group either."""


@dataclass(frozen=True)
class Lags:
    found: tuple[Lag, ...] = ()
    rounds_chart: bool = False


def mark(level: object) -> str:
    """Stands for a level in a record, which must not name a rare one."""
    return sha256(ascii(str(level)).encode()).hexdigest()[:12]
