"""Takes each data set through reading, analysis and rendering, skipping what is unchanged."""

import logging
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from report_pipeline.errors import ConfigError, OutputError, PipelineError
from report_pipeline.pipeline import Rendered
from report_pipeline.records.funnel import Benchmark
from report_pipeline.records.listing import Report
from report_pipeline.records.profile import DataProfile
from report_pipeline.runs.all_sites import update_all_sites
from report_pipeline.runs.benchmark import SiteRows
from report_pipeline.runs.fingerprint import combined
from report_pipeline.runs.inputs import Inputs
from report_pipeline.runs.plain_text import one_line
from report_pipeline.runs.plan import Job
from report_pipeline.runs.progress import Progress
from report_pipeline.runs.screening import lagging
from report_pipeline.runs.store.admission import is_held_like
from report_pipeline.runs.store.record import ALL_SITES, Record, Site
from report_pipeline.runs.store.run_files import Origin
from report_pipeline.runs.workers import tasks
from report_pipeline.runs.workers.pool import Pool, Task, Worker

log = logging.getLogger(__name__)


class Batch:
    def __init__(self, job: Job, inputs: Inputs, progress: Progress, leave: Collection[str] | None = None) -> None:
        """On a further try, the reports in `leave` stay as they are, unless new data mend a failed analysis."""
        self._job, self._inputs, self._store, self._progress = job, inputs, inputs.store, progress
        self.reports: dict[Site, Report] = {}
        self.all_sites: Report | None = None
        self.misconfigured = False
        self._opened: Pool | None = None
        self.plots = inputs.last.listing.plots if inputs.last else {}
        self._origins: dict[Site, Origin] = {}
        self._extra_errors: dict[Site, tuple[PipelineError, ...]] = {}
        self._expected = len(inputs.files)
        self._site_rows = SiteRows(job, inputs)
        self._unread: list[Site] = []
        self._unrendered: list[tuple[Origin, DataProfile, bytes]] = []
        self._further_try = leave is not None
        self._left: set[str] = set()
        for file, origins in inputs.origins.items():
            current = self._store.current(file) if leave else {}
            for origin in origins:
                if origin.name in (leave or ()) and origin.site.group in current:
                    self._keep(origin)
                    self._left.add(origin.name)

    @property
    def origins(self) -> tuple[Origin, ...]:
        return tuple(replace(self._origins.get(site, Origin(site)), name=r.name) for site, r in self.reports.items())

    def run(self, force: bool) -> None:
        to_read = []
        for file, input in self._inputs.files.items():
            current = {} if force else self._store.current(file)
            if isinstance(input, PipelineError):
                self._file_failed(file, input)
            elif self._kept_unread(file, current):
                self._unread.append(file)
            else:
                arguments = (input, self._job.config, self._inputs.settings, current)
                then, otherwise = partial(self._read, file), partial(self._file_failed, file)
                to_read.append(Task("analyse", tasks.read, arguments, then, otherwise))
        if to_read:
            self._work(to_read)

    def fail_all(self, error: PipelineError) -> None:
        for file in self._inputs.origins:
            self._file_failed(file, error)

    def pool_sites(self, force: bool) -> None:
        """Bring the all-sites report up to date. It comes last, when it is known which reports are held."""
        error = None
        try:
            self.all_sites = update_all_sites(self._job, self._inputs, self.reports, force, self._pool)
        except PipelineError as fault:
            self.all_sites, error = self._store.fail(ALL_SITES, str(fault)), fault
        self._progress.finished(self.all_sites, (error,) if error else (), len(self.reports) + 1, self._expected + 1)

    def close(self) -> None:
        if self._opened:
            self._opened.close()

    def _pool(self, reports: int = 1) -> Pool:
        """The workers, which start only when there is work."""
        if self._opened is None:
            self._opened = Pool(_workers(self._job, reports))
            self._progress.working()
            self._opened.warm_renderers(
                reports, tasks.ready_to_render, self._job.style, self._job.config.output.formats
            )
        return self._opened

    def _work(self, to_read: Sequence[Task]) -> None:
        try:
            pool = self._pool(len(to_read))
        except OutputError as error:
            for task in to_read:
                task.otherwise(error)
            return
        for task in to_read:
            pool.add(task)
        pool.drain(meanwhile=self._load_index)
        if self._unrendered:
            failed = [site for site, report in self.reports.items() if report.error]
            benchmarks = self._site_rows.benchmarks(pool, self._unread, failed)
            for origin, profile, results in self._unrendered:
                self._render(origin, profile, results, benchmarks.get(origin.site, Benchmark("left_out")))
            pool.drain()
        if len(self.reports) > 1:
            # A worker has matplotlib loaded already. Should it fail, the index draws its own.
            arguments = (list(self.reports.values()), self._job.style, self.plots)
            pool.add(Task("render", tasks.plot, arguments, partial(setattr, self, "plots"), log.debug))
            pool.drain()

    def _load_index(self) -> None:
        from report_pipeline.render.index import prepare_index

        prepare_index(self._job.style)

    def _kept_unread(self, file: Site, current: dict[str | None, str]) -> bool:
        """Keep a file's reports without reading it, if the last finished run made them from these very bytes."""
        known = self._inputs.origins.get(file, [])
        origins = [origin for origin in known if origin.name not in self._left]
        if not known or any(current.get(origin.site.group) != origin.fingerprint for origin in origins):
            return False
        # Those that are left count too: the file may have gained a site.
        if any(origin.file_digest != self._inputs.digest(file) for origin in known):
            return False
        self._expected += len(known) - 1
        for origin in origins:
            self._keep(origin)
        return True

    def _read(self, file: Site, groups: list[tasks.ReadGroup]) -> None:
        self._expected += len(groups) - 1
        self._store.names.follow_respellings(file, dict.fromkeys(read.group for read in groups))
        self._site_rows.add(file, groups)
        for read in groups:
            site = replace(file, group=read.group)
            # The hash is of the bytes that the worker read, since the file may have changed again since.
            origin = Origin(site, read.fingerprint, combined(self._inputs.settings, read.file_sha256))
            # Named here, in the file's order, and not in the order in which workers finish.
            if (name := self._store.names.name(site)) in self._left:
                self._origins[site] = origin
                if not (read.profile and self._store.records[name].summary.failed_analyses):
                    continue
            self._extra_errors[site] = read.extra_errors
            if read.error is not None:
                self._failed(site, read.error)
            elif read.profile is None:
                self._keep(origin)
            else:
                analysed = partial(self._analysed, origin, replace(read.profile, modified=self._inputs.modified(file)))
                if read.results is not None:
                    analysed(read.results)
                else:
                    arguments = (read.dataset, self._job.config)
                    task = Task("analyse", tasks.analyse, arguments, analysed, partial(self._failed, site))
                    self._pool().add(task, first=True)  # before more files are read into memory

    def _analysed(self, origin: Origin, profile: DataProfile, results: bytes) -> None:
        lags, then = self._store.lags(origin.site, profile), partial(self._disclosed, origin, profile)
        if lags.found or lags.rounds_chart:
            task = Task("analyse", lagging.applied, (results, lags), then, partial(self._failed, origin.site))
            self._pool().add(task, first=True)
        else:
            then(results)

    def _disclosed(self, origin: Origin, profile: DataProfile, results: bytes) -> None:
        if self._job.config.benchmark:
            self._unrendered.append((origin, profile, results))
        else:
            self._render(origin, profile, results, None)

    def _render(self, origin: Origin, profile: DataProfile, results: bytes, benchmark: Benchmark | None) -> None:
        previous = self._store.previous(origin.site, profile)
        changes = self._store.screen(origin.site, origin.fingerprint, profile).changes
        arguments = (results, self._job.style, self._job.config.output.formats, previous, changes, benchmark)
        then, otherwise = partial(self._rendered, origin, profile), partial(self._failed, origin.site)
        self._pool().add(Task("render", tasks.render, arguments, then, otherwise))

    def _rendered(self, origin: Origin, profile: DataProfile, rendered: Rendered) -> None:
        record = self._store.draft(origin.site, origin.fingerprint, profile, rendered)
        if self._further_try and self._is_no_better(record):
            self._keep(origin)
            return
        try:
            report = self._store.put(record, rendered.files)
        except PipelineError as error:
            self._failed(origin.site, error)
            return
        for notice in rendered.notices:
            log.warning("%s: %s", report.name, one_line(notice))
        self._origins[origin.site] = origin
        self._done(origin.site, report)

    def _is_no_better(self, new: Record) -> bool:
        """A live source changes between tries, and that alone must not bring one report after another."""
        name, last = self._store.names.name(new.site), self._store.record(new.site)
        if not last or new.site.group not in self._store.current(new.site.file):
            return False
        if name in self._left:
            mends = len(new.summary.failed_analyses) < len(last.summary.failed_analyses)
            return new.held or not mends
        return is_held_like(last, new)

    def _keep(self, origin: Origin) -> None:
        try:
            report = self._store.keep(origin.site)
        except PipelineError as error:
            self._failed(origin.site, error)
            return
        self._origins[origin.site] = origin
        self._done(origin.site, report)

    def _file_failed(self, file: Site, error: PipelineError) -> None:
        """Every site that the file held last time has failed, which is not the same as having left."""
        origins = self._inputs.origins.get(file) or [Origin(file)]
        self._expected += len(origins) - 1
        for origin in origins:
            self._failed(origin.site, error)

    def _failed(self, site: Site, error: PipelineError) -> None:
        if self._store.names.name(site) in self._left:
            return
        self.misconfigured |= isinstance(error, ConfigError)
        self._done(site, self._store.fail(site, str(error)), error)

    def _done(self, site: Site, report: Report, error: PipelineError | None = None) -> None:
        self.reports[site] = report
        errors = (error,) if error else self._extra_errors.pop(site, ())
        self._progress.finished(report, errors, len(self.reports), self._expected)


def _workers(job: Job, reports: int) -> Sequence[Worker]:
    output = job.config.output
    if output.dask:
        from report_pipeline.runs.workers.cluster import Cluster

        cluster = Cluster(output.dask, output.timeout_seconds)
        return [cluster] * (output.jobs or cluster.threads)
    from report_pipeline.runs.workers.process import ProcessWorker, default_jobs

    workers = [ProcessWorker(output.timeout_seconds) for _ in range(output.jobs or default_jobs())]
    # One for each stage of each report starts now, before any thread does. A fault shows again at the first call.
    with suppress(PipelineError):
        for worker in workers[: 2 * reports]:
            worker.start()
    return workers
