import os
import re
import shutil
import subprocess
from datetime import UTC, datetime

import pytest

from report_pipeline.config.job import ScheduleConfig
from report_pipeline.config.load import validated
from report_pipeline.errors import ConfigError
from report_pipeline.runs.schedule.system_entries import crontab_entry, systemd_units
from report_pipeline.runs.schedule.timetable import next_due
from tests.runs.sites import COMMAND, MONDAYS, cli, history, monday, project, rows_used, write_config, write_site

posix = pytest.mark.skipif(os.name == "nt", reason="needs a POSIX system")


def due(cron, zone, after):
    moment = next_due(ScheduleConfig(cron=cron, timezone=zone), datetime.fromisoformat(after + "Z").timestamp())
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M}"


@pytest.mark.parametrize(
    ("cron", "zone", "after", "expected"),
    [
        ("0 6 * * 1", "Europe/London", "2026-07-01 00:00", "2026-07-06 05:00"),
        ("0 6 * * 7", "UTC", "2026-07-01 00:00", "2026-07-05 06:00"),
        ("0 9 13 * fri", "UTC", "2026-07-01 00:00", "2026-07-03 09:00"),
        ("30 2 * * *", "Europe/Berlin", "2026-03-28 12:00", "2026-03-29 01:00"),
        ("30 2 * * *", "Europe/Berlin", "2026-10-24 12:00", "2026-10-25 00:30"),
        ("30 2 * * *", "Europe/Berlin", "2026-10-25 00:30", "2026-10-26 01:30"),
        ("30 2 * * *", "Europe/Berlin", "2026-10-25 01:10", "2026-10-26 01:30"),
    ],
)
def test_due_times_follow_cron_and_come_once_across_clock_changes(cron, zone, after, expected):
    assert due(cron, zone, after) == expected


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"cron": "0 6 * *"}, "five fields"),
        ({"cron": "0 25 * * *"}, "bad hour"),
        ({"cron": "0 0 30 2 *"}, "not a cron expression"),
        ({"timezone": "Europe/Lundon"}, "Europe/London"),
        ({"timezone": "../etc"}, "not a time zone"),
    ],
)
def test_a_bad_schedule_is_explained(change, words):
    with pytest.raises(ConfigError, match=words):
        validated(ScheduleConfig, MONDAYS | change, "job.yaml")


def test_missed_runs_are_made_up_once_and_new_data_wait_for_their_time(tmp_path, inline, clock):
    config, north = project(tmp_path, "north", schedule=MONDAYS), tmp_path / "outputs/north"
    assert (cli("schedule", config, "--once"), north.exists()) == (0, False)
    clock.move_to(monday(5, days=2))
    assert cli("schedule", config, "--once") == 0
    write_site(tmp_path / "data/north.csv", 2, count=35)
    assert cli("schedule", config, "--once") == 0
    assert (rows_used(north), history(north)) == (30, [])


def test_past_times_of_an_edited_schedule_were_not_missed(tmp_path, inline, clock):
    cli("schedule", project(tmp_path, "north", schedule={"cron": "0 6 * * 5", "timezone": "UTC"}), "--once")
    clock.move_to(monday(0, days=1))
    cli("schedule", write_config(tmp_path, schedule=MONDAYS), "--once")
    assert not (tmp_path / "outputs/north").exists()


@posix
def test_sigterm_stops_the_scheduler_cleanly(tmp_path):
    config = write_config(tmp_path, schedule={"cron": "0 0 29 2 *", "timezone": "UTC"})
    with subprocess.Popen([*COMMAND, "schedule", config], stderr=subprocess.PIPE, text=True) as scheduler:
        first_line = scheduler.stderr.readline()
        scheduler.terminate()
        assert "Stopped" in scheduler.stderr.read()
    assert "next due" in first_line
    assert scheduler.returncode == 0


@posix
def test_a_crontab_entry_runs_from_an_awkward_folder(tmp_path):
    (folder := tmp_path / "it's 100% $HOME; `x`").mkdir()
    config = project(folder, "north", schedule={"cron": "* * * * *", "timezone": "Pacific/Chatham"})
    *times, entry = crontab_entry(config).splitlines()[-1].split(" ", 5)
    assert times == ["*/1", "*", "*", "*", "*"]
    assert not re.search(r"(?<!\\)%", entry)
    subprocess.run(["/bin/sh", "-c", entry.replace(r"\%", "%")], env={}, cwd="/", check=True, capture_output=True)
    assert rows_used(folder / "outputs/north") == 30


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
@pytest.mark.parametrize(("cron", "step"), [("0 6 * * 1", 15), ("10,40 9-17/4 13 * fri", 5), ("7 6 L * *", 1)])
def test_systemd_accepts_the_units_whose_calls_meet_every_due_time(tmp_path, cron, step):
    (folder := tmp_path / '100% "sure" $x').mkdir()
    units = systemd_units(write_config(folder, schedule={"cron": cron, "timezone": "Europe/London"}))
    for kind, text in zip(("service", "timer"), units.split("# Save as")[1:], strict=True):
        (tmp_path / f"job.{kind}").write_text("#" + text)
    verified = subprocess.run(["systemd-analyze", "verify", tmp_path / "job.timer"], capture_output=True, text=True)
    assert (verified.returncode, "job." in verified.stderr) == (0, False)
    assert r"100%% \"sure\" $$x" in units
    assert f"OnCalendar=*:0/{step}\n" in units
    assert '"--once"' in units
