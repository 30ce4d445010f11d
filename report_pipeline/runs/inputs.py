"""A job's data files as they stand at the start of a run, set against what the last run made from them."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache

from report_pipeline.data.sources import Input, files_read, joint_digest
from report_pipeline.errors import PipelineError
from report_pipeline.runs.fingerprint import combined, file_digest, settings_digest
from report_pipeline.runs.plan import Job
from report_pipeline.runs.store.moves import moved_files
from report_pipeline.runs.store.record import Site
from report_pipeline.runs.store.reports import ReportStore
from report_pipeline.runs.store.run_files import Origin, last_run


class Inputs:
    def __init__(self, job: Job, files: Mapping[Site, Input | PipelineError]) -> None:
        self.files, self._config = files, job.config
        self.settings = settings_digest(job.config, job.style) if files else ""
        self.digest = cache(self._digest)
        self.last = last_run(job, files)
        origins = self.last.origins if self.last else ()
        moved = moved_files(files, origins, self.digest)
        self.store = ReportStore(job, files, origins, moved)
        self.origins: dict[Site, list[Origin]] = {}
        """By file."""
        for origin in origins:
            file = moved.get(origin.site.source, origin.site.file)
            self.origins.setdefault(file, []).append(replace(origin, site=replace(file, group=origin.site.group)))

    def modified(self, file: Site) -> float | None:
        input = self.files[file]
        with suppress(OSError):
            if isinstance(input, Input) and input.path:
                return input.path.stat().st_mtime
        return None

    def _digest(self, file: Site) -> str:
        """A hash of the settings and of every file that feeds this one's reports; empty if there is none to read."""
        input = self.files[file]
        with suppress(PipelineError):
            if isinstance(input, Input) and (paths := files_read(input, self._config)):
                return combined(self.settings, joint_digest(map(file_digest, paths)))
        return ""
