"""A job's reports in its output folder: which are current, and what becomes of each in a run."""

import json
import logging
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from report_pipeline.errors import OutputError
from report_pipeline.pipeline import Rendered
from report_pipeline.records.breakdowns import Lags
from report_pipeline.records.listing import Report, Retired
from report_pipeline.records.profile import DataProfile
from report_pipeline.records.summary import Summary
from report_pipeline.runs.fingerprint import choices_digest
from report_pipeline.runs.plain_text import plain_lines
from report_pipeline.runs.plan import Job
from report_pipeline.runs.screening.stored_results import Stored
from report_pipeline.runs.store import admission, folder
from report_pipeline.runs.store.names import Names
from report_pipeline.runs.store.record import ALL_SITES, Record, Site
from report_pipeline.runs.store.run_files import Origin
from report_pipeline.runs.store.state import storage_error, write_state

log = logging.getLogger(__name__)


class ReportStore:
    def __init__(self, job: Job, files: Collection[Site], origins: Sequence[Origin], moved: Mapping[str, Site]) -> None:
        """`origins` are the last run's, and `moved` gives the file that now stands for each source that has gone."""
        self._job = job
        self._formats = tuple(sorted(set(job.config.output.formats)))
        self.records = job.own(folder.read_records(job.out), [*(file.source for file in files), *moved])
        # The last run knows of a site whose record is out of reach, which must not start afresh under another name.
        self.sites = {name: record.site for name, record in self.records.items()} | {
            origin.name: origin.site
            for origin in origins
            if origin.name in self.records or (origin.name and folder.is_locked(job.out / origin.name))
        }
        """Every site that had a folder before this run, by the folder's name."""
        self.names = Names(job.out, list(files), self.sites, moved, job.config.pool)
        self._choices = choices_digest(job.config, job.style)
        by_age = sorted(self.records.items(), key=lambda item: item[1].stamp) if job.config.deliver else []
        self._latest_in_series = {record.site.series: (name, record) for name, record in by_age}

    def record(self, site: Site) -> Record | None:
        return self.records.get(self.names.name(site))

    def current(self, file: Site) -> dict[str | None, str]:
        """The fingerprint of each of a file's groups whose report is in place, in the formats asked for."""
        fingerprints = {}
        for site in self.names.sites_of(file):
            record, place = self.record(site), self._job.out / self.names.name(site)
            if record and record.formats == self._formats and folder.is_intact(place, record):
                fingerprints[site.group] = record.fingerprint
        return fingerprints

    def screen(self, site: Site, fingerprint: str, profile: DataProfile) -> admission.Screened:
        return admission.screen(*self._last(site), fingerprint, profile)

    def previous(self, site: Site, profile: DataProfile | None) -> Summary | None:
        """The report with which a new one is compared: the last that readers have had, or else the last accepted."""
        last = self.record(site)
        if last and last.mailed:
            return last.mailed.summary
        accepted = last.accepted if last else None
        if not accepted or (profile and self._too_close(site, accepted, profile, {})):
            return None
        return accepted.summary

    def too_close(self, site: Site, profile: DataProfile, results: Stored) -> str:
        _, last = self._last(site)
        return self._too_close(site, last.mailed, profile, results) if last and last.mailed else ""

    def lags(self, site: Site, profile: DataProfile) -> Lags:
        _, last = self._last(site)
        return admission.lags(last.mailed, profile, self._choices, self._job.config) if last and last.mailed else Lags()

    def hold_copies(self, reports: Collection[Report]) -> None:
        """Hold each report that seems to be of another site's data, and free one that no longer does."""
        labels = {report.name: report.label for report in reports if report.summary}
        for name, other in list(admission.copies(self.records, labels)):
            if other != (record := self.records[name]).copy_of:
                self.amend(name, copy_of=other, held=bool(other or record.data_changes))

    def keep(self, site: Site) -> Report:
        name = self.names.name(site)
        if (self.records[name].owner, self.records[name].site) != (self._job.id, site):
            self.amend(name, owner=self._job.id, site=site)
        return replace(self.report(site, self.records[name]), status="unchanged")

    def draft(self, site: Site, fingerprint: str, profile: DataProfile | None, rendered: Rendered) -> Record:
        """The record that a new report would have."""
        (_, last), now = self._last(site), time.time()
        screened = self.screen(site, fingerprint, profile) if profile else admission.Screened()
        record = Record(
            owner=self._job.id,
            site=site,
            fingerprint=fingerprint,
            formats=self._formats,
            stamp="",
            sizes={file: len(content) for file, content in rendered.files.items()},
            summary=rendered.summary,
            previous=self.previous(site, profile),
            profile=profile,
            data_since=now,
            data_changes=screened.changes,
            held=screened.held,
            choices=self._choices,
            rises=screened.rises,
            parts_since=dict.fromkeys(profile.parts if profile else (), now),
            lags=self.lags(site, profile) if profile else Lags(),
        )
        record = record.after(last) if last else record
        if profile and record.mailed not in (None, record):
            results = json.loads(rendered.files.get(admission.RESULTS, b"{}"))
            record = replace(record, too_close=self.too_close(site, profile, results))
        return record

    def put(self, record: Record, files: Mapping[str, bytes]) -> Report:
        name = self.names.name(record.site)
        with self._writing(name):
            if folder.is_locked(self._job.out / name):
                raise OutputError(
                    f"{self._job.out / name} is locked, or was left half moved as a hidden folder beside it. "
                    "Check that you may read and write all of it and that no file in it is open, then run again."
                )
            stamp = folder.new_stamp(self._job.out / name, (*record.earlier, self.records.get(name, record)))
            record = replace(record, stamp=stamp)
            folder.publish(self._job.out / name, record, files)
        self.records[name] = record
        return self.report(record.site, record)

    def amend(self, name: str, stamp: str | None = None, /, **changes: Any) -> None:
        """Change the record of a folder's last report, or of the earlier one with this stamp."""
        record = self.records[name]
        if stamp not in (None, record.stamp):
            earlier = (replace(each, **changes) if each.stamp == stamp else each for each in record.earlier)
            changes = {"earlier": tuple(earlier)}
        with self._writing(name):
            write_state(self._job.out / name / folder.RECORD, replace(record, **changes))
        self.records[name] = replace(record, **changes)

    def read(self, name: str, version: Record, file: str) -> bytes:
        """One file of a folder's last report, or of an earlier one."""
        place, is_last = self._job.out / name, version.stamp == self.records[name].stamp
        path = folder.location(place, version, file) if is_last else place / folder.HISTORY / version.stamp / file
        return path.read_bytes()

    def fail(self, site: Site, error: str) -> Report:
        name = self.names.name(site)
        try:
            if name in self.records:
                folder.retire(self._job.out / name)
        except OSError as fault:
            error += f" The last report is out of date but could not be moved to history ({fault.strerror})."
        return replace(self.report(site, None), status="failed", error=plain_lines(error))

    def retire_others(self, reports: Sequence[Report]) -> tuple[tuple[Retired, ...], tuple[str, ...]]:
        """Move to history every report that this run did not make. Gives the sites that have gone, and any failures."""
        retired, problems = [], []
        for name in sorted(self.records.keys() - {report.name for report in reports}):
            site, place = self.records[name].site, self._job.out / name
            label = self.names.label(site)
            state = "no longer pooled" if site == ALL_SITES else "no longer in the data"
            try:
                moved = folder.retire(place)
            except OSError as error:
                problems.append(f"{label} is {state}: {storage_error(error, place)}")
                continue
            if moved:
                log.warning("%s: %s; its last report moved to history.", name, state)
            if site != ALL_SITES:
                retired.append(Retired(name, label, new=moved))
        return tuple(retired), tuple(problems)

    def report(self, site: Site, record: Record | None) -> Report:
        name = self.names.name(site)
        history = folder.latest_history(self._job.out / name)
        report = Report(name, self.names.label(site), "written", history=history, pooled=site == ALL_SITES)
        if record is None:
            return report
        return replace(
            report, summary=record.summary, previous=record.previous, files=tuple(record.sizes), held=record.held
        )

    def _last(self, site: Site) -> tuple[Path, Record | None]:
        """A site's last record and its folder. A newly dated file has its forerunner's, less the mail that is owed."""
        name = self.names.name(site)
        if name in self.records or site.series not in self._latest_in_series:
            return self._job.out / name, self.records.get(name)
        name, record = self._latest_in_series[site.series]
        *earlier, last = (replace(version, owed_to=(), unconfirmed=()) for version in record.versions)
        return self._job.out / name, replace(last, earlier=tuple(earlier))

    def _too_close(self, site: Site, earlier: Record, profile: DataProfile, results: Stored) -> str:
        def both_results() -> tuple[Stored, Stored]:
            place, last = self._last(site)
            return admission.stored_results(place, last or earlier, earlier), results

        return admission.too_close(earlier, profile, self._choices, self._job.config, both_results)

    @contextmanager
    def _writing(self, name: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise storage_error(error, self._job.out / name) from None
