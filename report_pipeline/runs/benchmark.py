"""Gathers the sites' rows for `benchmark`, which must see them all before any report is rendered."""

import logging
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import partial

from report_pipeline.data.sources import Input
from report_pipeline.errors import PipelineError
from report_pipeline.records.funnel import Benchmark
from report_pipeline.runs.inputs import Inputs
from report_pipeline.runs.plan import Job
from report_pipeline.runs.store.record import Site
from report_pipeline.runs.workers import tasks
from report_pipeline.runs.workers.pool import Pool, Task

log = logging.getLogger(__name__)


class SiteRows:
    def __init__(self, job: Job, inputs: Inputs) -> None:
        self._job, self._inputs, self._store = job, inputs, inputs.store
        self._rows: dict[Site, bytes] = {}

    def add(self, file: Site, groups: Iterable[tasks.ReadGroup]) -> None:
        """Data that are held or waiting would mislead, or disclose, in another site's report as in their own."""
        for read in groups:
            site = replace(file, group=read.group)
            if read.to_compare and read.error is None and not self._is_stopped(site, read):
                self._rows[site] = read.to_compare

    def benchmarks(self, pool: Pool, unread: Iterable[Site], failed: Collection[Site]) -> dict[Site, Benchmark]:
        """`unread` are the files that the run skipped as unchanged."""
        for file in unread:
            if isinstance(input := self._inputs.files[file], Input):
                arguments = (input, self._job.config, self._inputs.settings, self._store.current(file))
                pool.add(Task("analyse", tasks.read, arguments, partial(self.add, file), log.debug))
        pool.drain()
        sites = sorted(self._rows.keys() - set(failed), key=self._store.names.name)
        try:
            found = pool.call("analyse", tasks.benchmark, [self._rows[site] for site in sites], self._job.config)
        except PipelineError as error:
            log.warning("benchmark: %s", error)
            found = [Benchmark("no_fit")] * len(sites)
        return dict(zip(sites, found, strict=True))

    def _is_stopped(self, site: Site, read: tasks.ReadGroup) -> bool:
        if read.profile is None:
            record = self._store.record(site)
            return record is None or record.held or bool(record.too_close)
        profile = replace(read.profile, modified=self._inputs.modified(site.file))
        return self._store.screen(site, read.fingerprint, profile).held or bool(
            self._store.too_close(site, profile, {})
        )
