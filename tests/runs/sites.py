"""Small projects to run, and ways to look at what a run left."""

import json
import random
import subprocess
import sys
import time
from pathlib import Path

COMMAND = (sys.executable, "-m", "report_pipeline")


def rows(seed, count=30, curve=0.0):
    chance = random.Random(seed)
    ages = [chance.randint(20, 80) for _ in range(count)]
    return [(age, round(100 + 0.5 * age + curve * (age - 50) ** 2 + chance.gauss(0, 6), 1)) for age in ages]


def write_site(path: Path, seed, count=30, curve=0.0):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("age,sbp\n" + "".join(f"{age},{sbp}\n" for age, sbp in rows(seed, count, curve)))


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
