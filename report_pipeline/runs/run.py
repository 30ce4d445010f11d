"""A run from start to end: lock the folder, bring every report up to date, send, and say what happened."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path

from filelock import FileLock, Timeout

from report_pipeline.config.schema import Config
from report_pipeline.data.sources import Input
from report_pipeline.errors import OutputError, PipelineError
from report_pipeline.runs.batch import Batch
from report_pipeline.runs.plan import Job, job_for, unknown_groups
from report_pipeline.runs.progress import Progress, silent
from report_pipeline.runs.result import RunResult
from report_pipeline.runs.store import run_files
from report_pipeline.runs.store.folder import Site, recover
from report_pipeline.runs.store.state import STATE_FOLDER, storage_error

LOCK_PATIENCE_SECONDS = 3600

log = logging.getLogger(__name__)


def run(
    config: str | PathLike[str] | Config,
    *,
    out: str | PathLike[str] | None = None,
    formats: str | Sequence[str] | None = None,
    jobs: int | None = None,
    force: bool = False,
    send: bool = False,
    dask: str | None = None,
) -> RunResult:
    """Write one report for each data set of a config.

    A report or a delivery that fails is recorded in the result. A PipelineError is raised only when the run
    as a whole cannot be done: a bad config, no data file, or an output folder that cannot be used.
    """
    return run_job(job_for(config, out=out, formats=formats, jobs=jobs, dask=dask), force=force, send=send)


def run_job(job: Job, *, force: bool = False, send: bool = False, progress: Progress = silent) -> RunResult:
    mailer = None
    if send:
        from report_pipeline.runs.mail.mailer import Mailer

        mailer = Mailer(job)
    try:
        files = _files(job)
        with _holding(job.out):
            batch = Batch(job, files, progress)
            result = batch.run(force)
            unknown = unknown_groups(job.config, [report.group for report in result.reports])
            if mailer:
                result = mailer.deliver(replace(result, problems=(*result.problems, *unknown)))
            for problem in dict.fromkeys((*result.problems, *unknown)):
                log.warning("%s", problem)
            run_files.write(job, result, batch.origins, batch.plots)
            return result
    except PipelineError as error:
        if mailer:
            mailer.report_failed_run(error)
        raise


def _files(job: Job) -> dict[Site, Input | PipelineError]:
    try:
        return job.files()
    except PipelineError as error:
        # With no data this week, last week's reports must not stay on show.
        if job.state_file("run").exists():
            with _holding(job.out):
                batch = Batch(job, {}, silent)
                result = batch.fail_all(error)
                run_files.write(job, result, batch.origins, batch.plots)
        raise


@contextmanager
def _holding(out: Path) -> Iterator[None]:
    """Have the output folder to ourselves, tidied after any kill. The system frees the lock if we die."""
    try:
        run_files.refuse_foreign_files(out)
        (out / STATE_FOLDER).mkdir(parents=True, exist_ok=True)
        lock = FileLock(out / STATE_FOLDER / "lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            log.warning("Another run is writing to %s. Waiting for it to finish.", out)
            lock.acquire(timeout=LOCK_PATIENCE_SECONDS)
        try:
            # A script must not take the last run's result for that of a run that never finished.
            (out / run_files.RUN_FILE).unlink(missing_ok=True)
            recover(out)
            yield
        finally:
            lock.release()
    except Timeout:
        raise OutputError(f"another run has held {out} for an hour. Stop it, or use another output folder.") from None
    except OSError as error:
        raise storage_error(error, out) from None
