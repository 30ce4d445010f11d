"""How an analysis came about: which rows it used, what was done with them, and from which input and versions."""

from collections.abc import Mapping
from dataclasses import dataclass

from report_pipeline.records.dataset import Exclusion, Source
from report_pipeline.records.estimates import Method
from report_pipeline.records.visits import Structure


@dataclass(frozen=True)
class Rows:
    read: int
    used: int
    exclusions: tuple[Exclusion, ...]
    missing: Mapping[str, int]
    """By column, among the rows that passed the filters."""
    subjects: int | None = None
    """How many the rows used belong to, where there is an `id`."""
    events: int | None = None
    """Among the rows used; None for a measurement."""
    non_events: int | None = None
    """The rows used that have no event; None for a count too."""

    def left_out(self, *causes: str) -> int:
        return sum(exclusion.rows for exclusion in self.exclusions if exclusion.cause in causes)

    @property
    def repeated(self) -> bool:
        """Whether some subject has several of the rows used."""
        return (self.subjects or self.used) < self.used


@dataclass(frozen=True)
class Procedure:
    """What was really done, where the data had a say."""

    method: Method
    clusters: int | None
    lag: int | None
    knots: Mapping[str, tuple[float, ...]]
    absent_references: Mapping[str, str]
    """Reference levels that no row used here has, by column."""
    typical_outcome: float
    """The mean, or the geometric mean of a logged outcome."""
    zero_in_range: bool
    never_negative: bool
    """Whether no outcome is below zero."""
    solved_directly: bool
    """Whether the design was too large for statsmodels' own fit."""
    strata: int | None = None
    psus: int | None = None
    structure: Structure | None = None
    """Under `time`, that of the covariance within subjects."""

    @property
    def design_df(self) -> int:
        """Zero outside a survey."""
        return (self.psus or 0) - (self.strata or 0)


@dataclass(frozen=True)
class Provenance:
    source: Source
    config_sha256: str
    versions: Mapping[str, str]
    created: str
