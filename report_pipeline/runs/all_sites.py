"""The report on all sites together, which is made from what the sites' own reports have stored."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from report_pipeline.errors import ModelError
from report_pipeline.records.listing import Report
from report_pipeline.runs.fingerprint import combined
from report_pipeline.runs.inputs import Inputs
from report_pipeline.runs.plan import Job
from report_pipeline.runs.store.record import ALL_SITES, Site
from report_pipeline.runs.store.reports import ReportStore
from report_pipeline.runs.workers import tasks
from report_pipeline.runs.workers.pool import Pool

ONE_SITE = "pool needs several sites and there is one, so there is no all-sites report."


def update_all_sites(
    job: Job, inputs: Inputs, sites: Mapping[Site, Report], force: bool, workers: Callable[[], Pool]
) -> Report:
    """Keep the report if no site has changed, and otherwise write it."""
    from report_pipeline.render.index import in_order

    store, config = inputs.store, job.config
    reports = [_as_mailed(store, report) for report in in_order(sites.values())]
    gone = _gone(store, sites)
    if sum(bool(report.summary) and not report.held for report in reports) < 2:
        raise ModelError("pool needs two sites or more whose reports are written and not held. See the sites' own.")
    fingerprint = combined(inputs.settings, ascii((*map(_contribution, reports), gone)))
    if not force and store.current(ALL_SITES).get(None) == fingerprint:
        return store.keep(ALL_SITES)
    results = workers().call("analyse", tasks.pool_sites, reports, gone, config)
    arguments = (results, job.style, config.output.formats, store.previous(ALL_SITES, None))
    rendered = workers().call("render", tasks.render_all_sites, *arguments)
    return store.put(store.draft(ALL_SITES, fingerprint, None, rendered), rendered.files)


def _as_mailed(store: ReportStore, report: Report) -> Report:
    """A site that waits contributes what it last sent, since its newer figures would disclose as much here."""
    record = store.records.get(report.name)
    if report.summary and record and record.too_close and not record.held:
        mailed = record.mailed if record.mailed and record.mailed.choices == record.choices else None
        report = replace(report, summary=mailed.summary) if mailed else replace(report, held=True)
    return replace(report, previous=None)


def _contribution(report: Report) -> object:
    """Not when its report was written: the same results again are no reason to send this one again."""
    summary = report.summary
    return report.name, report.label, report.held, summary and (summary.for_pooling, summary.warnings)


def _gone(store: ReportStore, sites: Mapping[Site, Report]) -> list[str]:
    """The sites that once had a report. Last week's file of a dated series is not one."""
    present = {site.series for site in sites}
    names = {report.name for report in sites.values()}
    absent = (site for name, site in store.sites.items() if name not in names and site != ALL_SITES)
    latest = {site.series: site for site in absent}
    return sorted(store.names.label(site) for key, site in latest.items() if key not in present)
