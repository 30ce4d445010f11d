import os
import re
import shlex
import shutil
import subprocess
from datetime import UTC, datetime, timedelta

import pytest

from report_pipeline.config.job import ScheduleConfig
from report_pipeline.config.load import validated
from report_pipeline.errors import ConfigError
from report_pipeline.runs.schedule.scheduler import ScheduledJob, next_due
from report_pipeline.runs.schedule.system_entries import crontab_entry, systemd_units
from tests.runs.sites import COMMAND, project, rows_used, write_config

MONDAYS = {"cron": "0 6 * * 1", "timezone": "UTC"}
SUNDAY = datetime(2026, 1, 4, tzinfo=UTC)
posix = pytest.mark.skipif(os.name == "nt", reason="needs a POSIX system")


def due(cron, zone, after):
    moment = next_due(ScheduleConfig(cron=cron, timezone=zone), datetime.fromisoformat(after + "Z"))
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


@pytest.mark.usefixtures("inline")
def test_missed_runs_are_made_up_once_after_a_restart(tmp_path):
    config = project(tmp_path, "north", schedule=MONDAYS)
    assert ScheduledJob(config, SUNDAY).run_if_due(SUNDAY) is None
    later = SUNDAY + timedelta(weeks=5)
    restarted = ScheduledJob(config, later)
    assert [restarted.run_if_due(later), restarted.run_if_due(later)] == [0, None]
    assert ScheduledJob(config, later).run_if_due(later) is None
    assert rows_used(tmp_path / "outputs/north") == 30


@pytest.mark.usefixtures("inline")
def test_the_schedule_outlives_missing_data_and_a_broken_config_and_tells_the_owner(tmp_path, post):
    post.open()
    sections = {"schedule": MONDAYS, "deliver": {"from": "stats@example.org", "to": "lead@example.org"}}
    config = write_config(tmp_path, **sections)
    entry = ScheduledJob(config, SUNDAY)
    assert entry.run_if_due(SUNDAY + timedelta(weeks=1)) == 1
    config.write_text("modle: {}")
    assert entry.run_if_due(SUNDAY + timedelta(weeks=2)) == 1
    assert "modle" in post.messages_for("lead@example.org")[1].get_content()
    project(tmp_path, "north", **sections)
    assert entry.run_if_due(SUNDAY + timedelta(weeks=3)) == 0
    assert post.attachments_for("lead@example.org") == ["north.json"]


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


@posix
def test_cron_gets_the_times_themselves_only_on_a_machine_in_the_same_zone(tmp_path):
    config = write_config(tmp_path, schedule=MONDAYS, deliver={"from": "a@example.org", "to": "b@example.org"})

    def entry(zone):
        arguments = [*COMMAND, "schedule", config, "--print", "cron"]
        return shlex.split(subprocess.check_output(arguments, env=os.environ | {"TZ": zone}, text=True), comments=True)

    same, other = entry("UTC0"), entry("EST5")
    assert (same[:5], same[-3:]) == (["0", "6", "*", "*", "1"], ["run", str(config), "--send"])
    assert (other[0], other[-1]) == ("*/15", "--once")


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
@pytest.mark.parametrize("cron", ["0 6 * * 1", "15,45 9-17/4 13 * fri", "0 12 */2 3 0", "5 7 1 * *"])
def test_systemd_accepts_the_units_and_agrees_on_the_times(tmp_path, cron):
    (folder := tmp_path / '100% "sure" $x').mkdir()
    units = systemd_units(write_config(folder, schedule={"cron": cron, "timezone": "Europe/London"}))
    for kind, text in zip(("service", "timer"), units.split("# Save as")[1:], strict=True):
        (tmp_path / f"job.{kind}").write_text("#" + text)
    verified = subprocess.run(["systemd-analyze", "verify", tmp_path / "job.timer"], capture_output=True, text=True)
    assert (verified.returncode, "job." in verified.stderr) == (0, False)
    assert r"100%% \"sure\" $$x" in units

    calendars = re.findall("OnCalendar=(.*)", units)
    arguments = ["systemd-analyze", "calendar", "--base-time=2026-03-01 00:00 UTC", "--iterations=12", *calendars]
    said = subprocess.check_output(arguments, env=os.environ | {"TZ": "UTC"}, text=True)
    expected = ["2026-03-01 00:00"]
    for _ in range(12):
        expected.append(due(cron, "Europe/London", expected[-1]))
    assert sorted(set(re.findall(r"(\d{4}-\d\d-\d\d \d\d:\d\d):00 UTC", said)))[:12] == expected[1:]


@pytest.mark.parametrize("cron", ["30 1 * * *", "0 6 L * *"])
def test_systemd_is_not_given_times_that_it_would_skip_or_cannot_say(tmp_path, cron):
    units = systemd_units(write_config(tmp_path, schedule={"cron": cron, "timezone": "Europe/London"}))
    assert "OnCalendar=*:0/15" in units
    assert '"--once"' in units
