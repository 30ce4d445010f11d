"""When a schedule falls due."""

from datetime import datetime
from zoneinfo import ZoneInfo

from cronsim import CronSim

from report_pipeline.config.job import ScheduleConfig


def next_due(schedule: ScheduleConfig, after: float) -> datetime:
    """The first due time after a Unix time. One that the clocks skip comes when they land; one they repeat, once."""
    times = CronSim(schedule.cron, datetime.fromtimestamp(after, ZoneInfo(schedule.timezone)))
    # From inside a repeated hour, cronsim offers that hour's first pass, which is already over.
    return next(due for due in times if due.timestamp() > after)


def next_two(schedule: ScheduleConfig, after: float) -> tuple[float, float]:
    first = next_due(schedule, after).timestamp()
    return first, next_due(schedule, first).timestamp()
