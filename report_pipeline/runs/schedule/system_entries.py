"""Entries for cron and systemd.

Where the system's scheduler would keep the config's times, it is given them. Where it would not, it calls
`schedule --once` every few minutes, and that decides.
"""

import os
import re
import shlex
import sys
from datetime import UTC, datetime, timedelta
from math import gcd
from pathlib import Path
from zoneinfo import ZoneInfo

from cronsim import CronSim

from report_pipeline.config.job import ScheduleConfig
from report_pipeline.errors import ConfigError
from report_pipeline.runs.plan import Job
from report_pipeline.runs.schedule.scheduler import scheduled_job
from report_pipeline.runs.store.names import one_line, slug

WEEKDAYS = ("Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
# In every zone, clocks change within these hours.
SMALL_HOURS = {22, 23, 0, 1, 2, 3}


def crontab_entry(path: Path) -> str:
    job, schedule = scheduled_job(path)
    # Most crons know only the machine's own zone.
    direct = _is_plain(schedule) and _offsets(ZoneInfo(schedule.timezone)) == _offsets(None)
    times = schedule.cron if direct else f"*/{_polling_minutes(schedule)} * * * *"
    command = shlex.join(_command(path, job, direct)).replace("%", r"\%")
    lines = [_heading(job, schedule, direct)]
    if secrets := _secrets(job):
        lines.append(f"# Set {secrets} on a line above, as NAME=value.")
    return "\n".join([*lines, f"{times} {command}\n"])


def systemd_units(path: Path) -> str:
    job, schedule = scheduled_job(path)
    fields = CronSim(schedule.cron, datetime.now())
    # systemd drops a time that the clocks skip.
    may_be_skipped = len(set(_offsets(ZoneInfo(schedule.timezone)))) > 1 and fields.hours & SMALL_HOURS
    direct = _is_plain(schedule) and not may_be_skipped
    calendars = _calendars(fields, schedule.timezone) if direct else [f"*:0/{_polling_minutes(schedule)}"]
    unit = "report-pipeline-" + slug(path.stem).encode("ascii", "backslashreplace").decode().replace("\\", "")
    program, *arguments = (_systemd_word(word) for word in _command(path, job, direct))
    secrets = _secrets(job)
    lines = [
        _heading(job, schedule, direct),
        f"# Save as ~/.config/systemd/user/{unit}.service",
        "[Unit]",
        f"Description=Reports from {job.name.replace('%', '%%')}",
        "",
        "[Service]",
        "Type=oneshot",
        *([f"# Put {secrets} in this file, as NAME=value.", f"EnvironmentFile=%E/{unit}.env"] if secrets else []),
        # Variables are expanded in the arguments alone.
        f"ExecStart={program} {' '.join(arguments).replace('$', '$$')}",
        "",
        f"# Save as ~/.config/systemd/user/{unit}.timer, then: systemctl --user enable --now {unit}.timer",
        "[Timer]",
        *(f"OnCalendar={calendar}" for calendar in calendars),
        "Persistent=true",
        "",
        "[Install]",
        "WantedBy=timers.target",
    ]
    return "\n".join(lines) + "\n"


def _heading(job: Job, schedule: ScheduleConfig, direct: bool) -> str:
    how = "" if direct else "; the frequent call below runs it only when it is due"
    return f"# {job.name}: {schedule.cron} in {schedule.timezone}{how}."


def _command(path: Path, job: Job, direct: bool) -> list[str]:
    config = str(path.absolute())
    if one_line(config) != config or (os.sep == "/" and "\\" in config):
        raise ConfigError(f"{one_line(config)}: a scheduler cannot take this path. Rename it with plainer characters.")
    action = ["run", config, *(["--send"] if job.config.deliver else [])] if direct else ["schedule", config, "--once"]
    return [sys.executable, "-P", "-m", "report_pipeline", *action]


def _secrets(job: Job) -> str:
    sql, deliver = job.config.data.sql, job.config.deliver
    names = (deliver.smtp_url_env if deliver else None, sql.url_env if sql else None)
    return one_line(" and ".join(filter(None, names)))


def _is_plain(schedule: ScheduleConfig) -> bool:
    """Free of what only some crons know: L, #, a step with no range, and names in lists or ranges."""
    item = r"(\*|\d+-\d+)(/\d+)?|\d+"
    return all(re.fullmatch(rf"({item})(,({item}))*|[A-Za-z]{{3}}", field) for field in schedule.cron.split())


def _offsets(zone: ZoneInfo | None) -> list[timedelta | None]:
    now = datetime.now(UTC)
    return [(now + timedelta(days=day)).astimezone(zone).utcoffset() for day in range(366)]


def _polling_minutes(schedule: ScheduleConfig) -> int:
    """Every zone's offset is a multiple of 15 minutes, so this step meets each due time."""
    return gcd(15, *CronSim(schedule.cron, datetime.now()).minutes)


def _calendars(fields: CronSim, zone: str) -> list[str]:
    def listed(values: set[int], all_of_them: int) -> str:
        return "*" if len(values) == all_of_them else ",".join(f"{value:02}" for value in sorted(values))

    names = [
        name for name in WEEKDAYS[1:] if any(WEEKDAYS[day] == name for day in fields.weekdays if isinstance(day, int))
    ]
    weekdays = "" if len(names) == 7 else ",".join(names) + " "
    month, days = listed(fields.months, 12), listed(fields.days, 31)
    time = f"{listed(fields.hours, 24)}:{listed(fields.minutes, 60)}:00 {zone}"
    if fields.day_and:
        return [f"{weekdays}*-{month}-{days} {time}"]
    # Given both a day of the month and a weekday, cron takes either, where systemd would need both.
    return [f"*-{month}-{days} {time}", f"{weekdays}*-{month}-* {time}"]


def _systemd_word(word: str) -> str:
    return '"' + word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%") + '"'
