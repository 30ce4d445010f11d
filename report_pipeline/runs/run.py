"""A run from start to end: lock the folder, bring every report up to date, send, and say what happened."""

import logging
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from os import PathLike
from typing import TYPE_CHECKING

from report_pipeline.config.schema import Config
from report_pipeline.errors import ConfigError, PipelineError
from report_pipeline.records.listing import Listing, Report
from report_pipeline.runs.all_sites import ONE_SITE
from report_pipeline.runs.batch import Batch
from report_pipeline.runs.inputs import Inputs
from report_pipeline.runs.last_good import open_job
from report_pipeline.runs.mail.recipients import route
from report_pipeline.runs.plan import Job
from report_pipeline.runs.progress import SILENT, Progress
from report_pipeline.runs.result import RunResult
from report_pipeline.runs.schedule.lateness import late_inputs, made_on_time
from report_pipeline.runs.store import run_files
from report_pipeline.runs.store.folder import recover
from report_pipeline.runs.store.lock import folder_lock
from report_pipeline.runs.store.record import ALL_SITES
from report_pipeline.runs.store.reports import ReportStore
from report_pipeline.runs.unexpected import explained

if TYPE_CHECKING:
    from report_pipeline.runs.mail.mailer import Mailer

CUT_SHORT = "An earlier run in this folder was cut short. This one has done what was left."

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class RunOptions:
    force: bool = False
    send: bool = False
    release: bool | Collection[str] = False
    """Whether to accept the reports that an earlier run held, or the names of those to accept."""
    lock_seconds: float = 3600
    due: float | None = None
    """The Unix time at which the scheduler began on the due time that this run serves."""
    leave: Collection[str] | None = None
    """On a further try at one due time, the reports that earlier tries have made."""


def run(
    config: str | PathLike[str] | Config,
    *,
    out: str | PathLike[str] | None = None,
    formats: str | Sequence[str] | None = None,
    jobs: int | None = None,
    force: bool = False,
    send: bool = False,
    release: bool | Collection[str] = False,
    dask: str | None = None,
) -> RunResult:
    """Write one report for each data set of a config.

    A report or a delivery that fails is recorded in the result. A PipelineError is raised only when the run
    as a whole cannot be done: a bad config, no data file, or an output folder that cannot be used.
    """
    job = open_job(config, send, out=out, formats=formats, jobs=jobs, dask=dask)
    return run_job(job, RunOptions(force, send, [release] if isinstance(release, str) else release))


def run_job(job: Job, options: RunOptions, progress: Progress = SILENT) -> RunResult:
    mailer = None
    if options.send:
        from report_pipeline.runs.mail.mailer import Mailer

        mailer = Mailer(job, remind=options.leave is None)
    fault, files = None, {}
    try:
        try:
            files = job.files()
        except PipelineError as error:
            # With no data this week, last week's reports must not stay on show.
            if not job.state_file("run").exists():
                raise
            fault = error
        run_files.refuse_foreign_files(job.out)
        with folder_lock(job.out, options.lock_seconds):
            recover(job.out)
            result = _update(job, Inputs(job, files), fault, options, progress, mailer)
    except Exception as error:
        if mailer:
            mailer.report_failed_run(explained(error))
        raise
    if fault and (result.failed or not options.leave):
        raise fault
    return result


def _update(
    job: Job,
    inputs: Inputs,
    fault: PipelineError | None,
    options: RunOptions,
    progress: Progress,
    mailer: "Mailer | None",
) -> RunResult:
    store = inputs.store
    to_release = _held_rows(store, options.release)
    events = [CUT_SHORT] if run_files.begin(job.out) else []
    batch = Batch(job, inputs, SILENT if fault else progress, options.leave or ())
    with closing(batch):
        if fault:
            batch.fail_all(fault)
        else:
            batch.run(options.force)
        _release(batch, store, to_release)
        written = [report for report in batch.reports.values() if report.summary]
        lone_site = job.config.pool and len(written) == len(batch.reports) == 1
        if job.config.pool and not lone_site:
            batch.pool_sites(options.force)

    by_site = batch.reports | ({ALL_SITES: batch.all_sites} if batch.all_sites else {})
    sites = {report.name: site for site, report in by_site.items()}
    routing = route(job.config, sites, store.sites)
    reports = sorted((replace(r, group=routing.keys[r.name]) for r in by_site.values()), key=lambda r: r.name)
    retired, problems = store.retire_others(reports)
    notices = (*late_inputs(job.config, batch.reports, store), *routing.unaddressed(reports))
    if lone_site:
        notices += (ONE_SITE,)
    finished = datetime.now(UTC).isoformat(timespec="seconds")
    result = RunResult(job.out, finished, tuple(reports), retired, problems, notices, batch.misconfigured)
    if mailer:
        result = replace(result, problems=(*problems, *routing.faults))
        result = mailer.deliver(result, store, sites, routing.recipients, events)
    if options.due is not None:
        made, awaited = made_on_time(job.config, result, sites, store, options.due, options.leave or ())
        result = replace(result, made=made, awaiting_data=awaited)
    new_notices = notices if options.leave is None else ()  # a further try would only repeat them
    for problem in dict.fromkeys((*result.problems, *routing.faults, *new_notices)):
        log.warning("%s", problem)

    title = job.config.title or _shared_title(reports) or f"Reports from {job.name}"
    listing = Listing(title, job.name, finished, result.reports, retired, result.problems, batch.plots, notices)
    run_files.finish(job.out, run_files.LastRun(job.id, listing, batch.origins), job.style)
    return result


def _shared_title(reports: Sequence[Report]) -> str | None:
    titles = {report.summary.title for report in reports if report.summary}
    return titles.pop() if len(titles) == 1 else None


def _held_rows(store: ReportStore, release: bool | Collection[str]) -> dict[str, str]:
    """The hash of the rows of each report that is to be released."""
    held = {name: record.rows_digest for name, record in store.records.items() if record.held}
    if isinstance(release, bool):
        return held if release else {}
    if unknown := set(release) - held.keys():
        raise ConfigError(
            f"--release-only: no report named '{min(unknown)}' is held. Held: {', '.join(held) or 'none'}."
        )
    return {name: held[name] for name in release}


def _release(batch: Batch, store: ReportStore, held_rows: Mapping[str, str]) -> None:
    """Accept only the rows that the owner has had the chance to see."""
    for site, report in batch.reports.items():
        if report.held and store.records[report.name].rows_digest == held_rows.get(report.name):
            store.amend(report.name, held=False)
            batch.reports[site] = replace(report, held=False)
            log.info("%s: released", report.name)
