"""Remembers where a config's reports go and who owns it, for the day when the config can no longer say."""

import logging
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from os import PathLike
from pathlib import Path
from typing import Any

from report_pipeline.config.job import DeliverConfig
from report_pipeline.config.load import validated
from report_pipeline.config.schema import Config
from report_pipeline.errors import ConfigError, PipelineError
from report_pipeline.house_style import HouseStyle
from report_pipeline.runs.plain_text import one_line
from report_pipeline.runs.plan import Job, config_id, job_for
from report_pipeline.runs.store import run_files
from report_pipeline.runs.store.lock import folder_lock
from report_pipeline.runs.store.names import relative
from report_pipeline.runs.store.state import STATE_FOLDER, read_kept, read_state, state_file, write_kept

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class LastGood:
    out: str
    """Relative to the config's folder, so that a copy of a project does not speak for the original."""
    deliver: dict[str, Any] | None = None


def open_job(given: str | PathLike[str] | Config, send: bool, **options: Any) -> Job:
    """The job of a config. If the config has become invalid, run.json says so, and with `send` its owner is told."""
    if isinstance(given, Config):
        return job_for(given, **options)
    path = Path(given)
    try:
        job = _checked(job_for(path, **options), send)
    except ConfigError:
        # A mistyped option is no fault of the config's.
        try:
            _checked(job_for(path), send)
        except ConfigError as error:
            report_invalid(path, error, send, options.get("out"))
        raise
    if job.config.deliver or job.config.schedule:
        remember(path, job)
    return job


def _checked(job: Job, send: bool) -> Job:
    if send and job.config.deliver:
        from report_pipeline.runs.mail.smtp import server_for

        server_for(job.config.deliver)
    return job


def remember(path: Path, job: Job) -> None:
    deliver = job.config.deliver.model_dump(mode="json", by_alias=True) if job.config.deliver else None
    good = LastGood(relative(job.out, path.absolute().parent.resolve()), deliver)
    if good != read_kept(_file(path), LastGood):
        write_kept(_file(path), good)


def once_worked(path: Path) -> bool:
    return read_kept(_file(path), LastGood) is not None


def report_invalid(path: Path, error: PipelineError, send: bool, out: str | PathLike[str] | None = None) -> None:
    good = read_kept(_file(path), LastGood) or LastGood("outputs")
    folder = Path(out or path.absolute().parent / good.out).resolve()
    job_id, fault = config_id(path, folder), one_line(f"The config cannot be used, so nothing was run. {error}")
    with suppress(PipelineError):
        if last := read_state(state_file(folder, job_id, "run"), run_files.LastRun):
            run_files.refuse_foreign_files(folder)
            with folder_lock(folder, seconds=0):
                run_files.mark_not_run(folder, last, datetime.now(UTC).isoformat(timespec="seconds"), fault)
    if send and good.deliver:
        from report_pipeline.runs.mail.outbox import Outbox
        from report_pipeline.runs.mail.owner import OwnerMail
        from report_pipeline.runs.states import Notice, this_week

        with suppress(ConfigError):  # the fault may be that there is no server to tell the owner through
            outbox = Outbox(validated(DeliverConfig, good.deliver, str(_file(path))), folder, job_id, "further try")
            owner = OwnerMail(outbox, one_line(path.name), folder, job_id, HouseStyle())
            for problem in owner.tell([Notice(fault, occasion=this_week())], whole_run=False):
                log.error("%s", problem)


def _file(config: Path) -> Path:
    return config.absolute().parent / STATE_FOLDER / f"{config.name}.last-good.json"
