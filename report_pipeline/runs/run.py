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
from report_pipeline.runs.inputs import Inputs, dated_names
from report_pipeline.runs.last_good import open_job
from report_pipeline.runs.mail.recipients import route
from report_pipeline.runs.plan import Job
from report_pipeline.runs.progress import SILENT, Progress
from report_pipeline.runs.result import RunResult
from report_pipeline.runs.states import Notice, SiteStates
from report_pipeline.runs.store import run_files
from report_pipeline.runs.store.admission import is_held_like
from report_pipeline.runs.store.folder import recover
from report_pipeline.runs.store.lock import folder_lock
from report_pipeline.runs.store.record import ALL_SITES, Record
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

        further = options.leave is not None
        mailer = Mailer(job, "further try" if further else "by hand" if options.due is None else "due time")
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
    to_release = _to_release(store, options.release)
    events = [CUT_SHORT] if run_files.begin(job.out) else []
    batch = Batch(job, inputs, SILENT if fault else progress, options.leave)
    with closing(batch):
        if fault:
            batch.fail_all(fault)
        else:
            batch.run(options.force)
        store.hold_copies(batch.reports.values())
        _release(batch, store, to_release)
        written = [report for report in batch.reports.values() if report.summary]
        lone_site = job.config.pool and len(written) == len(batch.reports) == 1
        if job.config.pool and not lone_site:
            batch.pool_sites(options.force)

    by_site = batch.reports | ({ALL_SITES: batch.all_sites} if batch.all_sites else {})
    sites = {report.name: site for site, report in by_site.items()}
    routing = route(job.config, sites, store.sites)
    states = SiteStates(job, inputs, by_site, options.due, options.leave or ())
    reports = [replace(r, group=routing.keys[r.name], state=states.by_name[r.name]) for r in by_site.values()]
    reports.sort(key=lambda report: report.name)
    retired, problems = store.retire_others(reports)
    of_sites = list(states.notices())
    general = (*dated_names(job.config, inputs.files), *routing.unaddressed(reports), *[ONE_SITE] * lone_site)
    # The index and run.json have places of their own for the rest.
    notices = (*(notice.text for notice in of_sites if notice.listed), *general)
    finished = datetime.now(UTC).isoformat(timespec="seconds")
    result = RunResult(job.out, finished, tuple(reports), retired, problems, notices, batch.misconfigured)
    result = replace(result, made=states.made, awaiting_data=states.awaiting_data)
    if mailer:
        result = replace(result, problems=(*problems, *routing.faults))
        for_owner = [*of_sites, *map(Notice, (*general, *events))]
        result = mailer.deliver(result, store, sites, routing.recipients, for_owner)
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


def _to_release(store: ReportStore, release: bool | Collection[str]) -> dict[str, Record]:
    """The records, as the owner has had the chance to see them. One that waits is released only by name."""
    if isinstance(release, bool):
        return {name: record for name, record in store.records.items() if release and record.held}
    stopped = {name: record for name, record in store.records.items() if record.held or record.too_close}
    if unknown := set(release) - stopped.keys():
        raise ConfigError(
            f"--release-only: no report named '{min(unknown)}' is held. Held: {', '.join(stopped) or 'none'}."
        )
    return {name: stopped[name] for name in release}


def _release(batch: Batch, store: ReportStore, seen: Mapping[str, Record]) -> None:
    """A live source has moved on since the owner looked, so a held report need only be like the one seen."""
    for site, report in batch.reports.items():
        if not report.summary:
            continue
        name, record = report.name, store.records[report.name]
        if name in seen and is_held_like(seen[name], record):
            store.amend(name, held=False)
            log.info("%s: released", name)
        elif name in seen and not seen[name].held and record.too_close and record.has_data_of(seen[name]):
            store.amend(name, too_close="")
            log.info("%s: released", name)
        batch.reports[site] = replace(report, held=store.records[name].held)
