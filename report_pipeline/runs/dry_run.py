"""The `check` command: what a run would read, write and send. It writes nothing."""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime

from report_pipeline.data.inspect.describe import describe_input
from report_pipeline.data.load import load_datasets
from report_pipeline.data.sources import Input
from report_pipeline.errors import ConfigError, PipelineError
from report_pipeline.runs.fingerprint import settings_digest
from report_pipeline.runs.mail.smtp import server_from
from report_pipeline.runs.plan import Job, unknown_groups
from report_pipeline.runs.result import DONE, FAILED
from report_pipeline.runs.schedule.scheduler import next_due
from report_pipeline.runs.store.folder import Site
from report_pipeline.runs.store.names import one_line
from report_pipeline.runs.store.reports import ReportStore
from report_pipeline.runs.workers.tasks import fingerprint


def check(job: Job, show: Callable[[str], None]) -> int:
    files = job.files()
    store = ReportStore(job, list(files))
    settings = settings_digest(job.config, job.style)
    forecasts: dict[Site, str] = {}
    for file, input in files.items():
        if isinstance(input, PipelineError):
            forecasts[file] = f"would fail: {input}"
        else:
            found = _forecasts(job, file, input, settings, store.current(file), show)
            store.names.follow_respellings(file, dict.fromkeys(site.group for site in found))
            forecasts |= found
    show(f"Reports in {job.out}, as {', '.join(job.config.output.formats)}:")
    deliver = job.config.deliver
    for site, forecast in forecasts.items():
        show(one_line(f"  {store.names.name(site)}: {forecast}"))
        if deliver and not forecast.startswith("would fail"):
            show(f"    for {', '.join(deliver.recipients(store.group_key(site))) or 'nobody'}")
    unknown = unknown_groups(job.config, [store.group_key(site) for site in forecasts])
    for line in (*_arrangements(job), *unknown):
        show(line)
    return FAILED if unknown or any(forecast.startswith("would fail") for forecast in forecasts.values()) else DONE


def _forecasts(
    job: Job, file: Site, input: Input, settings: str, current: dict[str | None, str], show: Callable[[str], None]
) -> dict[Site, str]:
    try:
        show(describe_input(input, job.config).rstrip() + "\n")
        parts = load_datasets(input, job.config)
    except ConfigError:
        raise
    except PipelineError as error:
        return {file: f"would fail: {error}"}
    forecasts = {}
    for part in parts:
        if part.dataset is None:
            forecast = f"would fail: {part.error}"
        elif fingerprint(settings, part.dataset) == current.get(part.group):
            forecast = "unchanged"
        else:
            forecast = "would be written"
        forecasts[replace(file, group=part.group)] = forecast
    return forecasts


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
