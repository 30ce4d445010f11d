"""The one state that each site is in after a run, which settles what is mailed, what is tried again and who is told.

| State      | The site's report                          | Mailed | Tried again | Owner told |
|------------|--------------------------------------------|--------|-------------|------------|
| current    | is made from this due time's data          | yes    | no          | no         |
| incomplete | the same, but a further analysis failed    | yes    | yes         | yes        |
| awaited    | is the last due time's; new rows may come  | was    | yes         | no         |
| late       | the same, a day after the due time         | was    | yes         | yes        |
| waiting    | is too close to the last one mailed        | no     | yes         | yes        |
| held       | has suspect data                           | no     | yes         | yes        |
| failed     | could not be made                          | no     | yes         | yes        |
| gone       | has no rows in the data                    | no     | for a while | yes        |
"""

import re
import time
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from report_pipeline.data.site_files import DATE
from report_pipeline.records.listing import Report, State
from report_pipeline.runs.inputs import Inputs
from report_pipeline.runs.plain_text import one_line
from report_pipeline.runs.plan import Job
from report_pipeline.runs.schedule.timetable import next_two
from report_pipeline.runs.store.record import ALL_SITES, Record, Site

MAILED: tuple[State, ...] = ("current", "incomplete", "awaited", "late")
SERVED: tuple[State, ...] = ("current", "incomplete")
GRACE_SECONDS = 24 * 3600
# A site that has been absent for longer is taken to have left, and not to be late.
DUE_TIMES_AWAITED = 3


@dataclass(frozen=True)
class Notice:
    """Something to tell the owner, once."""

    text: str
    key: str = ""
    """What makes two notices the same problem; by default the text."""
    occasion: str = ""
    """Where this has changed by the next due time, the problem has cost another report, and is told again."""
    listed: bool = False
    """Whether it belongs among the notices of the index and run.json, which have other places for the rest."""


class SiteStates:
    """`due` is when the scheduler began on this due time, and `made` names the reports that its earlier tries made."""

    def __init__(
        self, job: Job, inputs: Inputs, reports: Mapping[Site, Report], due: float | None, made: Collection[str]
    ) -> None:
        self._job, self._inputs, self._records = job, inputs, inputs.store.records
        self._reports, self._due, self._made, self._now = reports, due, made, time.time()
        self._since: dict[object, float] = {}
        for record in self._records.values():
            self._since[record.site.series] = max(record.data_since or 0, self._since.get(record.site.series, 0))
        self.by_name = {report.name: self._state(site, report) for site, report in reports.items()}
        present = {site.series for site in reports} | {ALL_SITES.series}
        self._gone = {name: it for name, it in self._records.items() if it.site.series not in present}
        self._gone = {name: it for name, it in self._gone.items() if name not in self.by_name}

    @property
    def made(self) -> tuple[str, ...]:
        """The reports whose newer data wait for the next due time."""
        pooled = {report.name for report in self._reports.values() if report.pooled}
        return tuple(name for name, state in self.by_name.items() if state in SERVED and name not in pooled)

    @property
    def awaiting_data(self) -> bool:
        """Whether another try at this due time could bring a report, or a better one."""
        if self._due is None:
            return False
        # A database is not queried all week for a site that may have no new patients.
        settled = ("current", "late") if self._job.config.data.sql else ("current",)
        lately = self._due - (DUE_TIMES_AWAITED + 0.5) * self._period
        stacked = (since for name in self.by_name.keys() & self._records.keys() for _, since in self._parts(name))
        return (
            any(self.by_name[report.name] not in settled for report in self._reports.values() if not report.pooled)
            or any((record.data_since or 0) > lately for record in self._gone.values())
            or any(self._is_old(since) and not self._is_late(since) for since in stacked)
        )

    def notices(self) -> Iterator[Notice]:
        for site, report in self._reports.items():
            for notice in self._troubles(site, report, self.by_name[report.name]):
                yield replace(notice, key=f"{report.name} {notice.key}")
        for name, record in self._gone.items():
            label = self._inputs.store.names.label(record.site)
            yield Notice(f"{label} is no longer in the data, so it got no report.", f"{name} gone")

    def _state(self, site: Site, report: Report) -> State:
        if report.status == "failed":
            return "failed"
        record = self._records[report.name]
        if record.held:
            return "held"
        if record.too_close:
            return "waiting"
        since = self._since.get(site.series)
        if since and site != ALL_SITES and report.name not in self._made:
            if self._is_late(since):
                return "late"
            # Rows that came early but have not yet gone out are this due time's.
            if self._is_old(since) and (record.sent_to or record.owed_to or not record.mailed):
                return "awaited"
        return "incomplete" if report.failed_analyses else "current"

    def _troubles(self, site: Site, report: Report, state: State) -> Iterator[Notice]:
        if report.error:
            data = self._inputs.digest(site.file) if site.file in self._inputs.files else ""
            yield Notice(f"{report.label}: {report.error}", _without_numbers(report.error), data or this_week())
            return
        record, label = self._records[report.name], report.label
        release = f"report-pipeline run {self._job.name} --send --release-only {report.name}"
        if state == "held":
            why = [f"Its rows look like those of {record.copy_of}."] if record.copy_of else []
            why += record.summary.warnings[:1] if record.data_changes else ()
            text = (
                f"{label}: the report is held, and was not sent. {' '.join(why)} "
                f"It is in {self._job.out / report.name}. "
                f"Correct the export; or, if the change is real, send it with: {release}"
            )
            kinds = sorted({change.kind for change in record.data_changes})
            yield Notice(one_line(text), f"held {kinds} {record.copy_of}", str(record.data_since), bool(record.copy_of))
        if state == "waiting":
            text = (
                f"{label}: the report waits, and was not sent. In {record.too_close}, fewer than "
                f"{self._job.config.privacy.min_count} subjects differ from the last report sent, so subtracting the "
                "two could disclose them. It goes by itself once more differ. If they are in truth other subjects "
                f"with the same values, send it with: {release}"
            )
            yield Notice(one_line(text), "waiting", listed=True)
        if state == "late":
            yield _late(label, self._since[site.series])
        elif state in MAILED:
            late = ((part, since) for part, since in self._parts(report.name) if self._is_late(since))
            yield from (_late(f"{part}, in {label},", since) for part, since in late)
        for failure in report.failed_analyses:
            yield Notice(one_line(f"{label}: {failure}"), _without_numbers(failure))

    def _parts(self, name: str) -> list[tuple[str, float]]:
        """The stacked files that should change. One that is named for a date has no reason to."""
        record: Record = self._records[name]
        return [(part, since) for part, since in record.parts_since.items() if not DATE.search(part)]

    @property
    def _period(self) -> float:
        assert self._job.config.schedule is not None
        first, second = next_two(self._job.config.schedule, self._due or self._now)
        return second - first

    def _is_old(self, since: float) -> bool:
        """Data count for the due time nearest to their arrival: Tuesday's are Monday's, and so are Sunday's."""
        return self._due is not None and since <= self._due - self._period / 2

    def _is_late(self, since: float) -> bool:
        """Whether data have stood over two due times, or for a day after one that they were too old for."""
        if self._job.config.schedule is None:
            return False
        first, second = next_two(self._job.config.schedule, since)
        return second <= self._now or (first + GRACE_SECONDS <= self._now and first - since > (second - first) / 2)


def this_week() -> str:
    """The occasion of a problem that stops every report, whatever the data."""
    return f"{datetime.now(UTC):%G-%V}"


def _late(label: str, since: float) -> Notice:
    moment = f"{datetime.fromtimestamp(since, UTC):%Y-%m-%d %H:%M} UTC"
    text = one_line(f"{label} has not changed since {moment}, so it is late. Check that the export still runs.")
    return Notice(text, text, listed=True)


def _without_numbers(error: str) -> str:
    """Row numbers and counts move in a live table, while the fault stays. A number in quotes is part of a name."""
    return re.sub(r"('[^']*')|[\d.,]", r"\1", error)
