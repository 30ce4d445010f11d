"""Takes each data set through reading, analysis and rendering, skipping what is unchanged."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from report_pipeline.data.sources import Input
from report_pipeline.errors import ConfigError, OutputError, PipelineError
from report_pipeline.pipeline import Rendered
from report_pipeline.records.listing import Report
from report_pipeline.render.index import forest_plots
from report_pipeline.runs.fingerprint import combined, file_digest, settings_digest
from report_pipeline.runs.plan import Job
from report_pipeline.runs.progress import Progress
from report_pipeline.runs.result import RunResult
from report_pipeline.runs.store.folder import Site
from report_pipeline.runs.store.names import one_line
from report_pipeline.runs.store.reports import ReportStore
from report_pipeline.runs.store.run_files import LastRun, Origin
from report_pipeline.runs.store.state import read_state
from report_pipeline.runs.workers import tasks
from report_pipeline.runs.workers.pool import Pool, Task, Worker

log = logging.getLogger(__name__)


class Batch:
    _pool: Pool

    def __init__(self, job: Job, files: Mapping[Site, Input | PipelineError], progress: Progress) -> None:
        self._job, self._progress = job, progress
        self._files = files
        self._store = ReportStore(job, list(self._files))
        self._settings = settings_digest(job.config, job.style) if files else ""
        last = read_state(job.state_file("run"), LastRun)
        self._last_origins: dict[Site, list[Origin]] = {}
        for origin in last.origins if last else ():
            self._last_origins.setdefault(replace(origin.site, group=None), []).append(origin)
        self._reports: dict[Site, Report] = {}
        self._origins: dict[Site, Origin] = {}
        self._expected = len(self._files)
        self._misconfigured = False
        self.plots = last.listing.plots if last else {}

    @property
    def origins(self) -> tuple[Origin, ...]:
        return tuple(self._origins.get(site, Origin(site)) for site in self._reports)

    def run(self, force: bool) -> RunResult:
        to_read = []
        for file, input in self._files.items():
            current = {} if force else self._store.current(file)
            if isinstance(input, PipelineError):
                self._file_failed(file, input)
            elif not self._kept_unread(file, input, current):
                arguments = (input, self._job.config, self._settings, current)
                then, otherwise = partial(self._read, file), partial(self._file_failed, file)
                to_read.append(Task("analyse", tasks.read, arguments, then, otherwise))
        if to_read:
            self._work(to_read)
        return self._result()

    def fail_all(self, error: PipelineError) -> RunResult:
        for file in self._last_origins:
            self._file_failed(file, error)
        return self._result()

    def _work(self, to_read: Sequence[Task]) -> None:
        try:
            self._pool = Pool(_workers(self._job))
        except OutputError as error:
            for task in to_read:
                task.otherwise(error)
            return
        with closing(self._pool) as pool:
            pool.warm_renderers(len(to_read), tasks.ready_to_render, self._job.style, self._job.config.output.formats)
            for task in to_read:
                pool.add(task)
            pool.drain()
            if len(self._reports) > 1:
                # A worker has matplotlib loaded already. Should it fail, the index draws its own.
                arguments = (list(self._reports.values()), self._job.style, self.plots)
                pool.add(Task("render", forest_plots, arguments, partial(setattr, self, "plots"), log.debug))
                pool.drain()

    def _kept_unread(self, file: Site, input: Input, current: dict[str | None, str]) -> bool:
        """Keep a file's reports without reading it, if the last finished run made them from these very bytes."""
        origins = self._last_origins.get(file)
        if not origins or any(current.get(origin.site.group) != origin.fingerprint for origin in origins):
            return False
        digest = combined(self._settings, file_digest(input.path))
        if any(origin.file_digest != digest for origin in origins):
            return False
        self._expected += len(origins) - 1
        for origin in origins:
            self._origins[origin.site] = origin
            self._done(origin.site, self._store.keep(origin.site))
        return True

    def _read(self, file: Site, states: list[tasks.GroupState]) -> None:
        self._expected += len(states) - 1
        self._store.names.follow_respellings(file, dict.fromkeys(state.group for state in states))
        for state in states:
            site = replace(file, group=state.group)
            self._store.names.name(site)  # in the file's order, and not the order in which workers finish
            # The hash is of the bytes that the worker read, since the file may have changed again since.
            self._origins[site] = Origin(site, state.fingerprint, combined(self._settings, state.file_sha256))
            if state.error is not None:
                self._failed(site, PipelineError(state.error))
            elif state.results is not None:
                self._analysed(site, state.results)
            elif state.dataset is not None:
                then, otherwise = partial(self._analysed, site), partial(self._failed, site)
                task = Task("analyse", tasks.analyse, (state.dataset, self._job.config), then, otherwise)
                self._pool.add(task, first=True)  # before more files are read into memory
            else:
                self._done(site, self._store.keep(site))

    def _analysed(self, site: Site, results: bytes) -> None:
        last = self._store.record(site)
        arguments = (results, self._job.style, self._job.config.output.formats, last.summary if last else None)
        then, otherwise = partial(self._rendered, site), partial(self._failed, site)
        self._pool.add(Task("render", tasks.render, arguments, then, otherwise))

    def _rendered(self, site: Site, rendered: Rendered) -> None:
        try:
            report = self._store.put(site, self._origins[site].fingerprint, rendered.files, rendered.summary)
        except PipelineError as error:
            self._failed(site, error)
            return
        for notice in rendered.notices:
            log.warning("%s: %s", report.name, one_line(notice))
        self._done(site, report)

    def _file_failed(self, file: Site, error: PipelineError) -> None:
        """Every site that the file held last time has failed, which is not the same as having left."""
        sites = [origin.site for origin in self._last_origins.get(file, ())] or [file]
        self._expected += len(sites) - 1
        for site in sites:
            self._failed(site, error)

    def _failed(self, site: Site, error: PipelineError) -> None:
        self._misconfigured |= isinstance(error, ConfigError)
        self._origins.pop(site, None)
        self._done(site, self._store.fail(site, str(error)))

    def _done(self, site: Site, report: Report) -> None:
        self._reports[site] = report
        self._progress(report, len(self._reports), self._expected)

    def _result(self) -> RunResult:
        reports = tuple(sorted(self._reports.values(), key=lambda report: report.name))
        retired, problems = self._store.retire_others(reports)
        finished = datetime.now(UTC).isoformat(timespec="seconds")
        return RunResult(self._job.out, finished, reports, retired, problems, self._misconfigured)


def _workers(job: Job) -> Sequence[Worker]:
    output = job.config.output
    if output.dask:
        from report_pipeline.runs.workers.cluster import cluster_workers

        return cluster_workers(output.dask, output.jobs, output.timeout_seconds)
    from report_pipeline.runs.workers.process import ProcessWorker, default_jobs

    return [ProcessWorker(output.timeout_seconds) for _ in range(output.jobs or default_jobs())]
