"""Whether each input's data are new enough for the schedule.

Data count for the due time that is nearest to their arrival: a file that comes on Tuesday is Monday's and late, and
one that comes on Sunday is early.
"""

import time
from collections.abc import Collection, Iterator, Mapping
from datetime import UTC, datetime

from report_pipeline.config.schema import Config
from report_pipeline.records.listing import Report
from report_pipeline.runs.plain_text import one_line
from report_pipeline.runs.result import RunResult
from report_pipeline.runs.schedule.timetable import next_two
from report_pipeline.runs.store.moves import series
from report_pipeline.runs.store.record import ALL_SITES, Site
from report_pipeline.runs.store.reports import ReportStore

GRACE_SECONDS = 24 * 3600
# A file that has been absent for longer is taken to have left, and not to be late.
DUE_TIMES_AWAITED = 3


def late_inputs(config: Config, reports: Mapping[Site, Report], store: ReportStore) -> Iterator[str]:
    """A sentence for each input that has not changed over two due times, or is a day late for one."""
    if config.schedule is None:
        return
    now = time.time()
    made = {report.name: site for site, report in reports.items() if report.summary}
    troubled = {site.file for site, report in reports.items() if report.held or report.error}
    for file, since in _last_changes(made, store).items():
        first, second = next_two(config.schedule, since)
        label = store.names.file_label(file)
        unchanged = f"has not changed since {datetime.fromtimestamp(since, UTC):%Y-%m-%d %H:%M} UTC"
        if second <= now:
            yield one_line(f"{label} {unchanged}, over two due times or more. Check that the export still runs.")
        elif first + GRACE_SECONDS <= now and first - since > (second - first) / 2 and file not in troubled:
            yield one_line(f"{label} {unchanged}, so it is late, and the last due time had no new report.")


def made_on_time(
    config: Config,
    result: RunResult,
    sites: Mapping[str, Site],
    store: ReportStore,
    due: float,
    before: Collection[str],
) -> tuple[tuple[str, ...], bool]:
    """The reports that need no further try for this due time, and whether any data are still awaited."""
    assert config.schedule is not None
    first, second = next_two(config.schedule, due)
    period = second - first
    # The all-sites report has no data of its own to wait for.
    sites = {name: site for name, site in sites.items() if site != ALL_SITES}
    good = {r.name: sites[r.name] for r in result.reports if r.summary and not r.held and not r.pooled}
    fresh = {file for file, since in _last_changes(good, store).items() if since > due - period / 2}
    fresh |= {site.file for name, site in good.items() if name in before or name in (result.posted or ())}
    # A database has no moment of arrival to wait for.
    made = tuple(name for name, site in good.items() if site.file in fresh or config.data.sql)
    present = {series(site) for site in sites.values()}
    absent = any(
        series(record.site) not in present and (record.data_since or 0) > due - (DUE_TIMES_AWAITED + 0.5) * period
        for record in store.records.values()
        if record.site != ALL_SITES
    )
    return made, absent or len(made) < len(sites)


def _last_changes(sites: Mapping[str, Site], store: ReportStore) -> dict[Site, float]:
    """When the rows of any of each file's reports last changed."""
    changed: dict[Site, float] = {}
    for name, site in sites.items():
        if since := store.records[name].data_since:
            changed[site.file] = max(since, changed.get(site.file, 0))
    return changed
