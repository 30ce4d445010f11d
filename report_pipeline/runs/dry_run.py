"""The `check` command: what a run would read, write and send. It writes nothing."""

import time
from collections.abc import Callable
from dataclasses import replace

from report_pipeline.data.inspect.describe import describe_input
from report_pipeline.data.load import load_datasets, rows_digest
from report_pipeline.data.sources import Input
from report_pipeline.errors import ConfigError, PipelineError
from report_pipeline.narrative.changes import data_cautions
from report_pipeline.records.dataset import Dataset
from report_pipeline.render.text.wording import wording
from report_pipeline.runs.all_sites import ONE_SITE
from report_pipeline.runs.fingerprint import report_fingerprint
from report_pipeline.runs.inputs import Inputs, dated_names
from report_pipeline.runs.mail.recipients import route
from report_pipeline.runs.mail.smtp import server_for
from report_pipeline.runs.plain_text import one_line, plain_lines
from report_pipeline.runs.plan import Job
from report_pipeline.runs.result import DONE, FAILED
from report_pipeline.runs.schedule.timetable import next_due
from report_pipeline.runs.screening.profile import site_profile
from report_pipeline.runs.store.record import ALL_SITES, Site


def check(job: Job, show: Callable[[str], None]) -> int:
    inputs = Inputs(job, job.files())
    forecasts: dict[Site, str] = {}
    extra_errors: dict[Site, tuple[PipelineError, ...]] = {}
    for file, input in inputs.files.items():
        found = _read(job, file, input, show)
        inputs.store.names.follow_respellings(file, dict.fromkeys(site.group for site in found))
        current = inputs.store.current(file)
        forecasts |= {site: _forecast(job, inputs, site, rows, current) for site, rows in found.items()}
        extra_errors |= {site: rows.errors for site, rows in found.items() if isinstance(rows, Dataset)}
    if job.config.pool and len(forecasts) > 1:
        forecasts[ALL_SITES] = "would pool the reports that are neither held nor failed"
    elif job.config.pool:
        show(ONE_SITE)
    sites = {inputs.store.names.name(site): site for site in forecasts}
    routing = route(job.config, sites, inputs.store.sites)
    failing = [name for name, site in sites.items() if forecasts[site].startswith("would fail")]
    show(f"Reports in {job.out}, as {', '.join(job.config.output.formats)}:")
    for name, site in sites.items():
        show(plain_lines(f"  {name}: {forecasts[site]}"))
        for error in extra_errors.get(site, ()):
            show(plain_lines(f"    an extra analysis would fail: {error.full}"))
        if job.config.deliver and name not in failing:
            show(f"    for {', '.join(routing.recipients[name]) or 'nobody'}")
            if site != ALL_SITES:
                show(one_line(f"    its key in to_by_group is '{routing.keys[name]}'"))
    for line in (*_arrangements(job), *dated_names(job.config, inputs.files), *routing.faults):
        show(line)
    return FAILED if routing.faults or failing or any(extra_errors.values()) else DONE


def _read(
    job: Job, file: Site, input: Input | PipelineError, show: Callable[[str], None]
) -> dict[Site, Dataset | PipelineError]:
    if isinstance(input, PipelineError):
        return {file: input}
    try:
        show(describe_input(input, job.config).rstrip() + "\n")
        parts = load_datasets(input, job.config)
    except ConfigError:
        raise
    except PipelineError as error:
        return {file: error}
    by_site = {replace(file, group=part.group): part.dataset or part.error for part in parts}
    return {site: found for site, found in by_site.items() if found}


def _forecast(
    job: Job, inputs: Inputs, site: Site, dataset: Dataset | PipelineError, current: dict[str | None, str]
) -> str:
    if isinstance(dataset, PipelineError):
        return f"would fail: {dataset.full}"
    rows = rows_digest(dataset)
    fingerprint = report_fingerprint(inputs.settings, dataset.source, rows)
    forecast = "unchanged" if fingerprint == current.get(site.group) else "would be written"
    outline = replace(site_profile(dataset, rows, job.config), modified=inputs.modified(site.file))
    if (screened := inputs.store.screen(site, fingerprint, outline)).held:
        return f"{forecast}, and held. {wording(job.style).plain(data_cautions(screened.changes))}"
    if analysis := inputs.store.too_close(site, outline, {}):
        return f"{forecast}, and would wait: in {analysis}, too few subjects differ from the last report sent"
    return forecast


def _arrangements(job: Job) -> list[str]:
    lines = []
    if deliver := job.config.deliver:
        lines.append(f"Failures go to {', '.join(deliver.owners)}. Mail is sent only by `run --send` and `schedule`.")
        try:
            server = server_for(deliver)
            lines.append(f"The mail server is {server.host}:{server.port}; it was not contacted.")
        except ConfigError as error:
            lines.append(str(error))
    if schedule := job.config.schedule:
        lines.append(f"Next due {next_due(schedule, time.time()):%A %d %B %Y, %H:%M} in {schedule.timezone}.")
    return lines
