"""A job's data files as they stand at the start of a run, set against what the last run made from them."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import PurePosixPath

from report_pipeline.config.schema import Config
from report_pipeline.data.site_files import DATE, SITE
from report_pipeline.data.sources import Input, files_read, joint_digest
from report_pipeline.errors import PipelineError
from report_pipeline.runs.fingerprint import combined, file_digest, settings_digest
from report_pipeline.runs.plain_text import one_line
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


def dated_names(config: Config, files: Mapping[Site, Input | PipelineError]) -> list[str]:
    """What to write in a weekly job whose glob finds files with dates in their paths."""
    if not (config.deliver or config.schedule):
        return []
    patterns, advice = " ".join(map(str, config.data.path)), set()
    for file, input in files.items():
        parts = PurePosixPath(file.source).parts
        dated = [place for place, part in enumerate(parts) if DATE.search(part) and part not in patterns]
        if dated and isinstance(input, Input) and not input.pattern:
            ending = DATE.sub("*", "/".join([*parts[dated[0] : -1], input.stem]))
            # The last words are the site. Where there are none, the folder is.
            marked, found = re.subn(r"[^\W_](?:[^*/]*[^\W_])?(?=[\W_]*$)", SITE, ending)
            advice.add((marked if found else f"{SITE}/{ending}") + input.name.removeprefix(input.stem))
    return [
        one_line(
            "The files' names hold dates, so each new one counts as a new site, with no history and a new key. "
            f"To take each site's newest file, end data.path with {pattern} and put it in quotes."
        )
        for pattern in sorted(advice)
    ]
