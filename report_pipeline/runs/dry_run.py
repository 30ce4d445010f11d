"""The `check` command: what a run would read, write and send. It writes nothing."""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime

from report_pipeline.data.inspect.describe import describe_input
from report_pipeline.data.load import load_datasets
from report_pipeline.data.sources import Input
from report_pipeline.errors import ConfigError, PipelineError
from report_pipeline.runs.fingerprint import recipe_digest
from report_pipeline.runs.mail.smtp import server_from
from report_pipeline.runs.plan import Job, unknown_groups
from report_pipeline.runs.result import DONE, FAILED
from report_pipeline.runs.schedule.scheduler import next_due
from report_pipeline.runs.store.folder import Site
from report_pipeline.runs.store.names import printable
from report_pipeline.runs.store.reports import Shelf
from report_pipeline.runs.workers.tasks import fingerprint


def check(job: Job, show: Callable[[str], None]) -> int:
    files = job.files()
    shelf = Shelf(job, list(files))
    recipe = recipe_digest(job.config, job.style)
    fates: dict[Site, str] = {}
    for file, input in files.items():
        if isinstance(input, PipelineError):
            fates[file] = f"would fail: {input}"
        else:
            found = _fates(job, file, input, recipe, shelf.current(file), show)
            shelf.names.follow_respellings(file, dict.fromkeys(site.group for site in found))
            fates |= found
    show(f"Reports in {job.out}, as {', '.join(job.config.output.formats)}:")
    deliver = job.config.deliver
    for site, fate in fates.items():
        show(printable(f"  {shelf.names.name(site)}: {fate}"))
        if deliver and not fate.startswith("would fail"):
            show(f"    for {', '.join(deliver.recipients(shelf.group_key(site))) or 'nobody'}")
    unknown = unknown_groups(job.config, [shelf.group_key(site) for site in fates])
    for line in (*_arrangements(job), *unknown):
        show(line)
    return FAILED if unknown or any(fate.startswith("would fail") for fate in fates.values()) else DONE


def _fates(
    job: Job, file: Site, input: Input, recipe: str, current: dict[str | None, str], show: Callable[[str], None]
) -> dict[Site, str]:
    try:
        show(describe_input(input, job.config).rstrip() + "\n")
        parts = load_datasets(input, job.config)
    except ConfigError:
        raise
    except PipelineError as error:
        return {file: f"would fail: {error}"}
    fates = {}
    for part in parts:
        if part.dataset is None:
            fate = f"would fail: {part.error}"
        elif fingerprint(recipe, part.dataset) == current.get(part.group):
            fate = "unchanged"
        else:
            fate = "would be written"
        fates[replace(file, group=part.group)] = fate
    return fates


def _arrangements(job: Job) -> list[str]:
    lines = []
    if deliver := job.config.deliver:
        lines.append(f"Failures go to {', '.join(deliver.owners)}. Mail is sent only by `run --send` and `schedule`.")
        try:
            server = server_from(deliver.smtp_url_env)
            lines.append(f"The mail server is {server.host}:{server.port}; it was not contacted.")
        except ConfigError as error:
            lines.append(str(error))
    if schedule := job.config.schedule:
        lines.append(f"Next due {next_due(schedule, datetime.now(UTC)):%A %d %B %Y, %H:%M} in {schedule.timezone}.")
    return lines
