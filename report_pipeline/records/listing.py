"""A run's reports, as the index, run.json and the mail list them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from report_pipeline.records.summary import Summary

DOCUMENTS = {"report.html": "HTML", "report.pdf": "PDF", "report.docx": "Word", "results.json": "JSON"}
State = Literal["current", "incomplete", "awaited", "late", "waiting", "held", "failed", "gone"]
Plots = Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Report:
    name: str
    """The report's folder."""
    label: str
    """The site, as readers know it."""
    status: Literal["written", "unchanged", "failed"]
    group: str | None = None
    """The key under which `deliver.to_by_group` finds it."""
    error: str | None = None
    summary: Summary | None = None
    previous: Summary | None = None
    """The report before this one."""
    files: tuple[str, ...] = ()
    held: bool = False
    """Whether its data differ too much from the last accepted report's for it to be sent unseen."""
    history: tuple[str, ...] = ()
    """The main file of each of the latest earlier reports, as TIMESTAMP/FILE, the newest first."""
    pooled: bool = False
    """Whether it is the report on all sites together."""
    state: State | None = None
    """What the run made of the site, as `runs.states` sets out; None until it is over."""

    @property
    def failed_analyses(self) -> tuple[str, ...]:
        return self.summary.failed_analyses if self.summary else ()

    @property
    def signal(self) -> str | None:
        """Of its control chart, in a few words."""
        return (self.summary and self.summary.signal) or None

    @property
    def verdict(self) -> str | None:
        return self.summary.verdict if self.summary else None

    @property
    def exhibits(self) -> list[str]:
        """The tables and figures. Rows of subjects, as in scored.csv, are not among them."""
        return [name for name in self.files if name.startswith(("tables/", "figures/"))]

    @property
    def documents(self) -> dict[str, str]:
        """Each format's name by its file, with the one that a reader would open first at the front."""
        return {name: kind for name, kind in DOCUMENTS.items() if name in self.files}


@dataclass(frozen=True)
class Retired:
    """A site that has a history but is no longer in the data."""

    name: str
    label: str
    new: bool
    """Whether it was this run that found it gone."""


@dataclass(frozen=True)
class Listing:
    """One job's last run."""

    title: str
    job: str
    finished: str
    reports: tuple[Report, ...]
    retired: tuple[Retired, ...] = ()
    problems: tuple[str, ...] = ()
    plots: Plots = field(default_factory=dict)
    """The index's pictures, by a hash of what they show."""
    notices: tuple[str, ...] = ()
