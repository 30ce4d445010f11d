"""Small projects to run, and ways to look at what a run left."""

import json
import os
import random
import shutil
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from itertools import count as counter
from pathlib import Path

import pytest

from report_pipeline.cli import main

COMMAND = (sys.executable, "-m", "report_pipeline")
SUNDAY = datetime(2026, 1, 4, 12, tzinfo=UTC)
MONDAYS = {"cron": "0 6 * * 1", "timezone": "UTC"}
LEAD, NORTH, SOUTH, OWNER, SENDER = (f"{name}@example.org" for name in ("lead", "north", "south", "owner", "stats"))
DELIVER = {"from": SENDER, "to": LEAD, "owner": OWNER, "to_by_group": {"north": NORTH, "south": SOUTH}}


def monday(week, **later):
    """The due time of a week, counted from 0."""
    return datetime(2026, 1, 5, 6, tzinfo=UTC) + timedelta(weeks=week, **later)


def rows(seed, count=30, curve=0.0):
    chance = random.Random(seed)
    ages = [chance.randint(20, 80) for _ in range(count)]
    return [(age, round(100 + 0.5 * age + curve * (age - 50) ** 2 + chance.gauss(0, 6), 1)) for age in ages]


def in_kpa(its_rows):
    return [(age, round(sbp / 7.5, 2)) for age, sbp in its_rows]


def write_rows(path: Path, its_rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("age,sbp\n" + "".join(f"{age},{sbp}\n" for age, sbp in its_rows))


def write_site(path: Path, seed, count=30, curve=0.0):
    write_rows(path, rows(seed, count, curve))


def write_groups(path: Path, groups):
    """`groups` maps each site's name to its rows."""
    lines = (f'"{site}",{age},{sbp}\n' for site, its_rows in groups.items() for age, sbp in its_rows)
    path.write_text("site,age,sbp\n" + "".join(lines), encoding="utf-8")


def write_config(folder: Path, name="job.yaml", **sections):
    config = {
        "data": {"path": "data/*.csv"},
        "model": {"outcome": "sbp", "predictors": ["age"]},
        "output": {"formats": ["json"]},
    }
    (folder / name).write_text(json.dumps(config | sections, ensure_ascii=False), encoding="utf-8")
    return folder / name


def project(folder: Path, *sites, **sections):
    for site in sites:
        write_site(folder / "data" / f"{site}.csv", site)
    return write_config(folder, **sections)


def command(*arguments, **options):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, check=False, **options)


def cli(*arguments):
    """The command, in this process."""
    return main(list(map(str, arguments)))


def unprivileged(*arguments):
    """The command, bound by permissions even where the tests run as root."""
    if os.name == "nt" or (os.geteuid() == 0 and not shutil.which("setpriv")):
        pytest.skip("needs POSIX permissions that bind")
    rights = "-dac_override,-dac_read_search"
    prefix = ["setpriv", f"--bounding-set={rights}", f"--inh-caps={rights}"] if os.geteuid() == 0 else []
    return subprocess.run([*prefix, *COMMAND, *map(str, arguments)], capture_output=True, text=True, check=False)


def run_json(folder: Path):
    """The entries of a project's run.json, by name."""
    return {entry["name"]: entry for entry in json.loads((folder / "outputs/run.json").read_text())["reports"]}


def received(post, address):
    """The rows used by each report that an address was sent."""
    parts = (part for message in post.messages_for(address) for part in message.iter_attachments())
    return [json.loads(part.get_content())["rows"]["used"] for part in parts]


def statuses(outcome):
    return {report.name: report.status for report in outcome.reports}


def rows_used(folder: Path):
    return json.loads((folder / "results.json").read_text(encoding="utf-8"))["rows"]["used"]


def history(folder: Path):
    return [rows_used(past) for past in sorted(folder.glob("history/*"))]


def snapshot(folder: Path):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def wait_until(condition, patience=120):
    deadline = time.monotonic() + patience
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)


def killed_at(step, action):
    """Whether the action reached that step. The process ends there with no clean-up, as under SIGKILL."""
    if (child := os.fork()) == 0:
        steps = counter()

        def fatal(call):
            return lambda *given, **named: os._exit(9) if next(steps) == step else call(*given, **named)

        try:
            for name in ("rename", "replace", "mkdir", "rmdir", "unlink", "fsync"):
                setattr(os, name, fatal(getattr(os, name)))
            action()
            os._exit(0)
        finally:
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, 9)
    return status == 9
