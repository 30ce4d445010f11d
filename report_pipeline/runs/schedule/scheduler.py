"""Runs configs when they fall due, one at a time, and remembers across restarts what has been done."""

import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from cronsim import CronSim

from report_pipeline.config.job import ScheduleConfig
from report_pipeline.errors import ConfigError, PipelineError
from report_pipeline.runs.mail.mailer import Mailer
from report_pipeline.runs.plan import Job, job_for
from report_pipeline.runs.progress import log_line, log_totals
from report_pipeline.runs.result import DONE, FAILED
from report_pipeline.runs.run import run_job
from report_pipeline.runs.store.state import read_state, storage_error, write_state
from report_pipeline.runs.unexpected import explained

# Short naps, because a sleep does not count time during which the machine was suspended.
LONGEST_NAP_SECONDS = 30

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Served:
    until: float
    """Every due time up to this Unix time has had its run."""


def next_due(schedule: ScheduleConfig, after: datetime) -> datetime:
    """A time that the clocks skip falls due when they land; one that they repeat falls due the first time."""
    times = CronSim(schedule.cron, after.astimezone(ZoneInfo(schedule.timezone)))
    # From inside a repeated hour, cronsim offers that hour's first pass, which is already over.
    return next(due for due in times if due.timestamp() > after.timestamp())


def scheduled_job(path: Path) -> tuple[Job, ScheduleConfig]:
    job = job_for(path)
    if job.config.schedule is None:
        raise ConfigError(f'{path}: there is no schedule. Add schedule: {{cron: "0 6 * * 1", timezone: Europe/London}}')
    return job, job.config.schedule


class ScheduledJob:
    """One config on the timetable. It is read again at every look, so an edit needs no restart."""

    def __init__(self, path: Path, now: datetime) -> None:
        self._path = path
        self._job, self._schedule = scheduled_job(path)
        if self._job.config.deliver:
            Mailer(self._job)  # a missing SMTP URL should show now, and not next Monday
        try:
            served = read_state(self._job.state_file("schedule"), Served)
            # A new job waits for its first due time; a start within that very minute counts as on time.
            first = now.replace(second=0, microsecond=0) - timedelta(seconds=1)
            self._served = min(datetime.fromtimestamp(served.until, UTC), now) if served else first
            if not served:
                self._remember()
        except OSError as error:
            raise storage_error(error, self._job.out) from None

    @property
    def due(self) -> datetime:
        return next_due(self._schedule, self._served)

    def log_next(self) -> None:
        log.info("%s: next due %s", self._path, f"{self.due:%A %Y-%m-%d %H:%M} {self._schedule.timezone}")

    def run_if_due(self, now: datetime) -> int | None:
        """However many due times have passed, there is one run. Gives its exit status."""
        fault, schedule = None, self._schedule
        try:
            self._job, self._schedule = scheduled_job(self._path)
        except PipelineError as error:
            fault = error
        if schedule != self._schedule and next_due(schedule, self._served) > now:
            # Times that an edited schedule names in the past were not missed.
            self._served = max(self._served, now - timedelta(seconds=LONGEST_NAP_SECONDS))
        if self.due > now:
            return None
        status = self._run(fault)
        # Only now, so that a run cut short is made up at the next start.
        self._served = now
        with suppress(OSError):
            self._remember()
        self.log_next()
        return status

    def _run(self, fault: PipelineError | None) -> int:
        send = self._job.config.deliver is not None
        try:
            if fault:
                if send:
                    Mailer(self._job).report_failed_run(fault)
                raise fault
            result = run_job(self._job, send=send, progress=log_line)
        except Exception as error:
            log.error("%s: the run failed: %s", self._path, explained(error))
            return FAILED
        log_totals(result)
        return result.exit_status()

    def _remember(self) -> None:
        path = self._job.state_file("schedule")
        path.parent.mkdir(parents=True, exist_ok=True)
        write_state(path, Served(self._served.timestamp()))


def run_due(paths: Sequence[Path]) -> int:
    entries = [ScheduledJob(path, datetime.now(UTC)) for path in paths]
    return max(entry.run_if_due(datetime.now(UTC)) or DONE for entry in entries)


def run_forever(paths: Sequence[Path]) -> None:
    entries = [ScheduledJob(path, datetime.now(UTC)) for path in paths]
    for entry in entries:
        entry.log_next()
    while True:
        for entry in entries:
            entry.run_if_due(datetime.now(UTC))
        wait = min(entry.due.timestamp() for entry in entries) - time.time()
        time.sleep(min(max(wait, 0), LONGEST_NAP_SECONDS))
