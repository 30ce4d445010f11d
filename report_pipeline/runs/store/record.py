"""A site's record: what its reports were made from, and who has had them. New fields have defaults."""

import math
from dataclasses import dataclass, field, replace

from report_pipeline.data.site_files import without_dates
from report_pipeline.records.breakdowns import Lags
from report_pipeline.records.profile import DataChange, DataProfile
from report_pipeline.records.summary import Summary

MOST_PAST_DIGESTS = 400
# An address that is refused for ever must not pile up mail for ever.
MOST_UNSENT = 12


@dataclass(frozen=True)
class Site:
    """What a report is about."""

    source: str
    """The data file or the pattern of its names, relative to the output folder; empty for a database or a stack."""
    stem: str
    group: str | None = None

    @property
    def file(self) -> "Site":
        return replace(self, group=None)

    @property
    def series(self) -> tuple[str, str | None]:
        """What is the same for each week's export under a new, dated name."""
        return without_dates(self.source) or self.stem, self.group


ALL_SITES = Site("", "all-sites")
"""What the report that pools the others is about."""


@dataclass(frozen=True)
class Record:
    """The last report written to a folder. It outlives the report's move to history."""

    owner: str
    """The id of the job that wrote it."""
    site: Site
    fingerprint: str
    formats: tuple[str, ...]
    stamp: str
    """The name that the report has, or will have, in history."""
    sizes: dict[str, int]
    summary: Summary
    previous: Summary | None = None
    sent_to: tuple[str, ...] = ()
    owed_to: tuple[str, ...] = ()
    """Those to whom a run meant to send it, and has not yet."""
    unconfirmed: tuple[str, ...] = ()
    """Those of `sent_to` for whom the server took the whole message and gave no answer."""
    profile: DataProfile | None = None
    data_since: float | None = None
    """The Unix time at which a run first met these rows."""
    data_changes: tuple[DataChange, ...] = ()
    held: bool = False
    past_digests: tuple[str, ...] = ()
    """Of the rows of the accepted reports before this one."""
    earlier: tuple["Record", ...] = ()
    """The reports in history that still matter, oldest first: the last accepted, the last mailed, any still owed."""
    choices: str = ""
    """A hash of the analyst's config and templates; empty before release 0.3."""
    too_close: str = ""
    """The analysis whose subjects differ too little from those last mailed for this report to be mailed as well."""
    copy_of: str = ""
    """The label of another site whose data these seem to be."""
    rises: int = 0
    """How many accepted reports in a row, up to this one, read more rows than the one before."""
    parts_since: dict[str, float] = field(default_factory=dict)
    """`data_since` for each stacked file."""
    lags: Lags = field(default_factory=Lags)
    """The groups that it does not describe, lest an earlier mail be subtracted from it."""

    @property
    def versions(self) -> tuple["Record", ...]:
        return (*self.earlier, self)

    @property
    def accepted(self) -> "Record | None":
        """The last version that is not held, against which new data are screened."""
        return next((version for version in reversed(self.versions) if not version.held), None)

    @property
    def mailed(self) -> "Record | None":
        """The last version that readers have had, or are owed."""
        return next((version for version in reversed(self.versions) if version.sent_to or version.owed_to), None)

    @property
    def rows_digest(self) -> str:
        return self.profile.rows_digest if self.profile else ""

    def has_data_of(self, other: "Record") -> bool:
        """The hash of the rows changes with their order and with the release, so it cannot settle this alone."""
        ours, theirs = self.profile, other.profile
        if ours and theirs and ours.rows_digest == theirs.rows_digest:
            return True
        if ours and theirs and other.choices:
            return bool(ours.subjects) and ours.subjects == theirs.subjects
        same_columns = not (ours and theirs) or _sizes(ours) == _sizes(theirs)
        return same_columns and self._has_figures_of(other)

    def repeats(self, other: "Record") -> bool:
        """Whether it tells readers nothing that the other did not, as when only the program's version has changed."""
        return self.fingerprint == other.fingerprint or (
            other.choices in ("", self.choices) and self.has_data_of(other) and self._has_figures_of(other)
        )

    def after(self, last: "Record") -> "Record":
        """This new record, with what it inherits from the one that it replaces."""
        accepted, mailed = last.accepted, last.mailed
        known = [version for version in (mailed, last, accepted) if version]
        same = next((version for version in known if self.repeats(version)), self)
        same_data = next((version for version in known if self.has_data_of(version)), self)
        kept = [
            replace(version, earlier=(), past_digests=())
            if version is not same
            else replace(version, earlier=(), past_digests=(), owed_to=(), unconfirmed=())
            for version in last.versions
            if version is accepted or version is mailed or version.owed_to or version.unconfirmed
        ]
        past = last.past_digests if last.held else (*last.past_digests, last.rows_digest)
        before, parts = last.profile.parts if last.profile else {}, self.profile.parts if self.profile else {}
        unchanged = {name: since for name, since in last.parts_since.items() if parts.get(name) == before.get(name)}
        return replace(
            self,
            previous=same.previous if same.owed_to else self.previous,
            sent_to=same.sent_to,
            owed_to=same.owed_to,
            unconfirmed=same.unconfirmed,
            copy_of=same.copy_of if not same.held else "",
            data_since=same_data.data_since or self.data_since,
            parts_since=self.parts_since | unchanged,
            past_digests=tuple(dict.fromkeys(past))[-MOST_PAST_DIGESTS:],
            earlier=tuple(kept[-MOST_UNSENT:]),
        )

    def _has_figures_of(self, other: "Record") -> bool:
        ours, theirs = self.summary, other.summary
        counts = {(each.rows_used, len(each.failed_analyses)) for each in (ours, theirs)}
        return len(counts) == 1 and math.isclose(ours.headline.estimate or 0, theirs.headline.estimate or 0)


def _sizes(profile: DataProfile) -> dict[str, object]:
    return {name: (column.missing, column.log_size) for name, column in profile.columns.items()}
