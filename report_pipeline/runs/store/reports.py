"""A job's reports in its output folder: which are current, and what becomes of each in a run."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace

from report_pipeline.records.listing import Report, Retired
from report_pipeline.records.summary import Summary
from report_pipeline.runs.plan import Job
from report_pipeline.runs.store import folder
from report_pipeline.runs.store.folder import Record, Site
from report_pipeline.runs.store.names import one_line
from report_pipeline.runs.store.state import storage_error, write_state

log = logging.getLogger(__name__)


class ReportStore:
    def __init__(self, job: Job, files: Sequence[Site]) -> None:
        self._job = job
        self._formats = tuple(sorted(set(job.config.output.formats)))
        self._records = job.own(folder.read_records(job.out), files)
        self.names = job.names(self._records, files)

    def record(self, site: Site) -> Record | None:
        return self._records.get(self.names.name(site))

    def current(self, file: Site) -> dict[str | None, str]:
        """The fingerprint of each of a file's groups whose report is in place, in the formats asked for."""
        return {
            site.group: record.fingerprint
            for site in self.names.sites_of(file)
            if (record := self.record(site))
            and record.formats == self._formats
            and folder.is_intact(self._job.out / self.names.name(site), record)
        }

    def keep(self, site: Site) -> Report:
        name = self.names.name(site)
        record = self._records[name]
        if (record.owner, record.site) != (self._job.id, site):
            write_state(self._job.out / name / folder.RECORD, replace(record, owner=self._job.id, site=site))
        return replace(self._report(site, record), status="unchanged")

    def put(self, site: Site, fingerprint: str, files: Mapping[str, bytes], summary: Summary) -> Report:
        place, last = self._job.out / self.names.name(site), self.record(site)
        record = Record(
            owner=self._job.id,
            site=site,
            fingerprint=fingerprint,
            formats=self._formats,
            stamp=folder.new_stamp(place, last),
            sizes={name: len(content) for name, content in files.items()},
            summary=summary,
            previous=last.summary if last else None,
            # Writing the same report again is no reason to send it again.
            sent_to=last.sent_to if last and last.fingerprint == fingerprint else (),
        )
        try:
            folder.publish(place, record, files)
        except OSError as error:
            raise storage_error(error, place) from None
        return self._report(site, record)

    def fail(self, site: Site, error: str) -> Report:
        name = self.names.name(site)
        try:
            if name in self._records:
                folder.retire(self._job.out / name)
        except OSError as fault:
            error += f" The last report is out of date but could not be moved to history ({fault.strerror})."
        return replace(self._report(site, None), status="failed", error=one_line(error))

    def retire_others(self, reports: Sequence[Report]) -> tuple[tuple[Retired, ...], tuple[str, ...]]:
        """Move to history the report of every site that this run did not meet; also say where that failed."""
        retired, problems = [], []
        for name in sorted(self._records.keys() - {report.name for report in reports}):
            label = self.names.label(self._records[name].site)
            try:
                retired.append(Retired(name, label, new=folder.retire(self._job.out / name)))
            except OSError as error:
                problems.append(f"{label} is no longer in the data: {storage_error(error, self._job.out / name)}")
        for site in retired:
            if site.new:
                log.warning("%s: no longer in the data; its last report moved to history.", site.name)
        return tuple(retired), tuple(problems)

    def _report(self, site: Site, record: Record | None) -> Report:
        report = Report(self.names.name(site), self.names.label(site), "written", self.group_key(site))
        if record is None:
            return report
        return replace(report, summary=record.summary, previous=record.previous, files=tuple(record.sizes))

    def group_key(self, site: Site) -> str | None:
        return site.group if self._job.config.data.split_by else self.names.file_label(site)
