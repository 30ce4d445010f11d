"""Runs configs when they fall due, one at a time, and keeps trying until each due time's mail is out."""

import logging
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock, Timeout

from report_pipeline.config.job import ScheduleConfig
from report_pipeline.errors import ConfigError, PipelineError
from report_pipeline.runs import last_good
from report_pipeline.runs.mail.smtp import server_for
from report_pipeline.runs.plan import Job, job_for
from report_pipeline.runs.progress import Progress, log_changes, log_line, log_totals
from report_pipeline.runs.result import DONE, FAILED, MISUSED
from report_pipeline.runs.run import RunOptions, run_job
from report_pipeline.runs.schedule.timetable import next_due
from report_pipeline.runs.store.state import read_kept, write_kept
from report_pipeline.runs.unexpected import explained

# Short naps, because a sleep does not count time during which the machine was suspended.
LONGEST_NAP_SECONDS = 30
FIRST_BACKOFF_SECONDS, LONGEST_BACKOFF_SECONDS = 60, 3600
# The other configs are waiting, and there will be another try.
LOCK_SECONDS = 20

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Served:
    until: float
    """Work has begun on every due time up to this Unix time."""
    pending: bool = False
    """Whether the last of them needs another try."""
    made: tuple[str, ...] = ()
    """The reports already made for it. Newer data of theirs wait for the next due time."""
    timetable: str = ""


def scheduled_job(path: Path) -> tuple[Job, ScheduleConfig]:
    job = job_for(path)
    if job.config.schedule is None:
        raise ConfigError(f'{path}: there is no schedule. Add schedule: {{cron: "0 6 * * 1", timezone: Europe/London}}')
    return job, job.config.schedule


class ScheduledJob:
    """One config on the timetable. It is read again at every look, so an edit needs no restart."""

    def __init__(self, path: Path, running: bool = False) -> None:
        self._path, self._running = path, running
        self._fault = ""
        self._announced = self._retry_at = self._backoff = 0.0
        self.wake_at = 0.0

    def run_if_due(self) -> int | None:
        """However many due times have passed, there is one run. Gives its exit status, or None if none was due."""
        self.wake_at = time.time() + LONGEST_NAP_SECONDS
        try:
            job, schedule = scheduled_job(self._path)
            if job.config.deliver:
                server_for(job.config.deliver)  # a missing secret should show now, and not next Monday
        except ConfigError as error:
            return self._invalid(error)
        self._fault = ""
        try:
            last_good.remember(self._path, job)
            with _scheduler_lock(job):
                return self._run_or_wait(job, schedule)
        except Timeout:
            return None  # another scheduler is still at work on this job
        except Exception as error:
            log.error("%s: the run failed: %s", self._path, explained(error))
            return FAILED

    def _invalid(self, error: PipelineError) -> int:
        if str(error) != self._fault or time.time() >= self._retry_at:
            log.error("error: %s", error)
            if last_good.once_worked(self._path):
                last_good.report_invalid(self._path, error, send=True)
            self._back_off()
        self._fault = str(error)
        return MISUSED

    def _run_or_wait(self, job: Job, schedule: ScheduleConfig) -> int | None:
        now = time.time()
        served = _served(job, schedule, now)
        due = next_due(schedule, served.until)
        if due.timestamp() <= now:
            self._backoff = 0
            return self._run(job, Served(now, pending=True, timetable=served.timetable), first=True)
        if served.pending and now >= self._retry_at:
            return self._run(job, served, first=False)
        if self._running and due.timestamp() != self._announced:
            log.info("%s: next due %s", self._path, f"{due:%A %Y-%m-%d %H:%M} {schedule.timezone}")
        self._announced = due.timestamp()
        self.wake_at = min(self.wake_at, due.timestamp())
        return None

    def _run(self, job: Job, served: Served, first: bool) -> int:
        # Written before the run, so that one which is cut short is made up at the next look.
        write_kept(job.state_file("schedule"), served)
        send = job.config.deliver is not None
        options = RunOptions(
            send=send, lock_seconds=LOCK_SECONDS, due=served.until, leave=None if first else served.made
        )
        try:
            result = run_job(job, options, Progress(log_line if first else log_changes))
        finally:
            self._back_off()
        pending = bool(result.awaiting_data or result.problems)
        write_kept(job.state_file("schedule"), replace(served, pending=pending, made=result.made))
        if first or any(report.status != "unchanged" for report in result.reports):
            log_totals(result)
        return result.exit_status()

    def _back_off(self) -> None:
        self._backoff = min(max(2 * self._backoff, FIRST_BACKOFF_SECONDS), LONGEST_BACKOFF_SECONDS)
        self._retry_at = time.time() + self._backoff


def _served(job: Job, schedule: ScheduleConfig, now: float) -> Served:
    timetable = f"{schedule.cron} {schedule.timezone}"
    stored = read_kept(job.state_file("schedule"), Served)
    # A new job waits for its first due time; a start within that very minute counts as on time.
    this_minute = now // 60 * 60 - 1
    served = replace(stored, until=min(stored.until, now)) if stored else Served(this_minute)
    if served.timetable not in ("", timetable):
        cron, _, zone = served.timetable.rpartition(" ")
        # Times that an edited schedule names in the past were not missed.
        if next_due(ScheduleConfig(cron=cron, timezone=zone), served.until).timestamp() > now:
            served = replace(served, until=max(served.until, this_minute))
    served = replace(served, timetable=timetable)
    if served != stored:
        write_kept(job.state_file("schedule"), served)
    return served


def _scheduler_lock(job: Job) -> ExitStack:
    """Keep other schedulers off a job. If the folder allows no lock, the run will fail there and say why."""
    stack, path = ExitStack(), job.state_file("schedule").with_suffix(".lock")
    try:
        stack.enter_context(FileLock(path, blocking=False))
    except Timeout:
        raise
    except OSError:
        pass
    return stack


def run_due(paths: Sequence[Path]) -> int:
    return max(ScheduledJob(path).run_if_due() or DONE for path in paths)


def run_forever(paths: Sequence[Path]) -> int:
    """Return only if no config can be used at the start."""
    jobs = [ScheduledJob(path, running=True) for path in paths]
    statuses = {job.run_if_due() for job in jobs}
    if statuses == {MISUSED} and not any(map(last_good.once_worked, paths)):
        return MISUSED
    while True:
        time.sleep(max(min(job.wake_at for job in jobs) - time.time(), 0))
        for job in jobs:
            job.run_if_due()
