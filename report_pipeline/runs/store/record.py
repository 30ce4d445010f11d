"""What a report's folder remembers. New fields have defaults, so that older records open."""

from dataclasses import dataclass, replace

from report_pipeline.records.profile import DataChange, DataProfile
from report_pipeline.records.summary import Summary

MOST_PAST_DIGESTS = 400
# An address that is refused for ever must not pile up mail for ever.
MOST_UNSENT = 12


@dataclass(frozen=True)
class Site:
    """What a report is about."""

    source: str
    """The data file, relative to the output folder; empty for a database."""
    stem: str
    group: str | None = None

    @property
    def file(self) -> "Site":
        return replace(self, group=None)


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
    """The reports in history that still matter, oldest first: the last accepted one, and any with mail to go."""

    @property
    def versions(self) -> tuple["Record", ...]:
        return (*self.earlier, self)

    @property
    def accepted(self) -> "Record | None":
        return next((version for version in reversed(self.versions) if not version.held), None)

    @property
    def rows_digest(self) -> str:
        return self.profile.rows_digest if self.profile else ""

    def after(self, last: "Record") -> "Record":
        """This new record, with what it inherits from the one that it replaces."""
        accepted = last.accepted
        # Writing the same report again is no reason to send it again.
        same = next((each for each in (last, accepted) if each and each.fingerprint == self.fingerprint), self)
        same_rows = next((each for each in (last, accepted) if each and each.rows_digest == self.rows_digest), self)
        kept = [
            replace(version, earlier=(), past_digests=())
            for version in last.versions
            if (version is accepted and self.held) or (version is not same and (version.owed_to or version.unconfirmed))
        ]
        past = last.past_digests if last.held else (*last.past_digests, last.rows_digest)
        return replace(
            self,
            previous=accepted.summary if accepted else None,
            sent_to=same.sent_to,
            owed_to=same.owed_to,
            unconfirmed=same.unconfirmed,
            data_since=same_rows.data_since,
            past_digests=tuple(dict.fromkeys(past))[-MOST_PAST_DIGESTS:],
            earlier=tuple(kept[-MOST_UNSENT:]),
        )
