"""Entries for cron and systemd. They call `schedule --once` every few minutes, so that a failed run is tried again."""

import os
import shlex
import sys
from datetime import datetime
from math import gcd
from pathlib import Path

from cronsim import CronSim

from report_pipeline.config.job import ScheduleConfig
from report_pipeline.errors import ConfigError
from report_pipeline.runs.plain_text import one_line
from report_pipeline.runs.plan import Job
from report_pipeline.runs.schedule.scheduler import scheduled_job
from report_pipeline.runs.store.names import slug


def crontab_entry(path: Path) -> str:
    job, schedule = scheduled_job(path)
    command = shlex.join(_command(path)).replace("%", r"\%")
    lines = [_heading(job, schedule)]
    if secrets := _secrets(job):
        lines.append(f"# Set {secrets} on a line above, as NAME=value.")
    return "\n".join([*lines, f"*/{_polling_minutes(schedule)} * * * * {command}\n"])


def systemd_units(path: Path) -> str:
    job, schedule = scheduled_job(path)
    unit = "report-pipeline-" + slug(path.stem).encode("ascii", "backslashreplace").decode().replace("\\", "")
    program, *arguments = (_systemd_word(word) for word in _command(path))
    secrets = _secrets(job)
    lines = [
        _heading(job, schedule),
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
        f"OnCalendar=*:0/{_polling_minutes(schedule)}",
        "Persistent=true",
        "",
        "[Install]",
        "WantedBy=timers.target",
    ]
    return "\n".join(lines) + "\n"


def _heading(job: Job, schedule: ScheduleConfig) -> str:
    return f"# {job.name}: {schedule.cron} in {schedule.timezone}. The call below runs it only when due or unfinished."


def _command(path: Path) -> list[str]:
    config = str(path.absolute())
    if one_line(config) != config or (os.sep == "/" and "\\" in config):
        raise ConfigError(f"{one_line(config)}: a scheduler cannot take this path. Rename it with plainer characters.")
    return [sys.executable, "-P", "-m", "report_pipeline", "schedule", config, "--once"]


def _secrets(job: Job) -> str:
    sql, deliver = job.config.data.sql, job.config.deliver
    names = [deliver.smtp_url_env if deliver else None, sql.url_env if sql else None]
    if deliver and deliver.oauth:
        names += [deliver.oauth.client_secret_env, deliver.oauth.refresh_token_env]
    return one_line(" and ".join(filter(None, names)))


def _polling_minutes(schedule: ScheduleConfig) -> int:
    """Every zone's offset is a multiple of 15 minutes, so this step meets each due time."""
    return gcd(15, *CronSim(schedule.cron, datetime.now()).minutes)


def _systemd_word(word: str) -> str:
    return '"' + word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%") + '"'
