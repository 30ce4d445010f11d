"""No week is lost, and none is sent twice."""

import asyncio
import errno
import os
import shutil
import subprocess
import time

import pytest
from filelock import FileLock

from report_pipeline import atomic
from report_pipeline.runs.mail import smtp
from report_pipeline.runs.schedule import scheduler
from tests.runs.sites import (
    COMMAND,
    DELIVER,
    LEAD,
    MONDAYS,
    NORTH,
    OWNER,
    SOUTH,
    cli,
    monday,
    project,
    received,
    rows,
    rows_used,
    run_json,
    unprivileged,
    write_config,
    write_groups,
    write_site,
)

pytestmark = pytest.mark.usefixtures("inline")


@pytest.fixture
def config(tmp_path):
    return project(tmp_path, "north", "south", deliver=DELIVER, schedule=MONDAYS)


@pytest.fixture
def once(config, clock):
    def once(week, **later):
        clock.move_to(monday(week, **later))
        return cli("schedule", config, "--once")

    return once


def export(config, site, count):
    write_site(config.parent / f"data/{site}.csv", f"{site}{count}", count)


def test_every_later_call_tries_again_after_an_outage_and_a_4xx_reply(post, once):
    assert once(0) == once(0, minutes=15) == 1
    post.open()
    post.busy = True
    assert once(0, minutes=30) == 1
    post.busy = False
    assert once(0, minutes=45) == once(0, hours=1) == 0
    assert [received(post, address) for address in (NORTH, SOUTH, LEAD)] == [[30], [30], [30, 30]]
    (notice,) = post.told(OWNER)
    assert "Mail was not sent" in notice and "451 try again later" in notice


def test_an_outage_that_outlasts_the_week_loses_no_report(config, post, once):
    once(0)
    export(config, "north", 31)
    export(config, "south", 1)
    once(1)
    post.open()
    once(1, days=1)
    assert (received(post, NORTH), received(post, SOUTH)) == ([30, 31], [30])
    assert ["could not be sent at the time" in text for text in post.told(NORTH)] == [True, False]


def test_an_unsent_report_that_was_deleted_is_not_stood_in_for(config, post, once):
    once(0)
    export(config, "north", 200)
    once(1)
    shutil.rmtree(config.parent / "outputs/north/history")
    post.open()
    once(1, hours=1)
    assert received(post, NORTH) == []
    assert "deleted from history" in post.told(OWNER)[0]


@pytest.mark.parametrize("meanwhile", ["old", "absent", "empty"])
def test_a_late_file_is_sent_when_it_comes_and_the_others_keep_their_day(config, post, once, meanwhile):
    post.open()
    once(0)
    export(config, "south", 31)
    if meanwhile != "old":
        (config.parent / "data/north.csv").write_text("")
    if meanwhile == "absent":
        (config.parent / "data/north.csv").unlink()
    once(1)
    export(config, "south", 32)
    once(1, days=1)
    assert ["north" in text for text in post.told(OWNER)] == [True]
    export(config, "north", 33)
    assert once(1, days=2) == 0
    assert (received(post, NORTH), received(post, SOUTH)) == ([30, 33], [30, 31])
    once(2)
    assert received(post, SOUTH) == [30, 31, 32]


def test_one_site_that_always_fails_does_not_make_a_daily_export_go_out_daily(tmp_path, post, once):
    post.open()
    write_config(tmp_path, data={"path": "v.csv", "split_by": "site"}, deliver=DELIVER, schedule=MONDAYS)
    for day in range(8):
        write_groups(tmp_path / "v.csv", {"north": rows(1, 30 + day), "south": rows(2, 1)})
        assert once(0, days=day) == 1
    assert (received(post, NORTH), len(post.told(OWNER))) == ([30, 37], 2)


def test_a_folder_that_another_run_holds_is_tried_again(config, post, once, monkeypatch):
    post.open()
    monkeypatch.setattr(scheduler, "LOCK_SECONDS", 0)
    with FileLock(config.parent / "outputs/.report-pipeline/lock"):
        assert once(0) == 1
    assert (once(0, minutes=15), received(post, NORTH)) == (0, [30])


def test_the_running_scheduler_backs_off(config, post, clock, monkeypatch):
    tries, run_job = [], scheduler.run_job

    def sleep(seconds):
        clock.shift(seconds)
        if len(tries) == 8 and not post.received and not post._controller:
            post.open()
        if time.time() > monday(0, hours=6).timestamp():
            raise KeyboardInterrupt

    monkeypatch.setattr(scheduler, "run_job", lambda *given: tries.append(time.time()) or run_job(*given))
    monkeypatch.setattr(scheduler, "time", type("Time", (), {"time": lambda: time.time(), "sleep": sleep}))
    clock.move_to(monday(0, minutes=-1))
    with pytest.raises(KeyboardInterrupt):
        cli("schedule", config)
    assert [round(moment - monday(0).timestamp()) / 60 for moment in tries] == [0, 1, 3, 7, 15, 31, 63, 123, 183]
    assert received(post, NORTH) == [30]


@pytest.mark.parametrize(("patience", "status"), [(600, 0), (0.1, 1)])
def test_a_slow_server_causes_no_duplicate(config, post, monkeypatch, patience, status):
    post.open()
    post.on_message = lambda: asyncio.sleep(1.2 if len(post.received) == 1 else 0)
    monkeypatch.setattr(smtp, "TIMEOUT_SECONDS", 1)
    monkeypatch.setattr(smtp, "ACCEPT_SECONDS", patience)
    assert (cli("run", config, "--send"), cli("run", config, "--send")) == (status, 0)
    assert received(post, NORTH) == received(post, SOUTH) == [30]
    assert ["never confirmed" in text for text in post.told(OWNER)] == [True] * status


def test_a_kill_as_the_server_takes_a_message_causes_no_duplicate(config, post):
    async def kill():
        victim.kill()

    cli("run", config)
    post.open()
    post.on_message = kill
    with subprocess.Popen([*COMMAND, "run", config, "--send"], stderr=subprocess.DEVNULL) as victim:
        pass
    post.on_message = None
    cli("run", config, "--send")
    assert received(post, NORTH) == received(post, SOUTH) == [30]
    assert "never confirmed" in post.told(OWNER)[0] and "cut short" in post.told(OWNER)[0]


@pytest.mark.parametrize(("place", "mode"), [("north", 0o555), ("north", 0), ("north/tables", 0o555)])
def test_a_site_folder_that_cannot_be_written_fails_alone_and_recovers(config, post, place, mode):
    post.open()
    out = config.parent / "outputs"
    cli("run", config, "--send")
    export(config, "north", 31)
    export(config, "south", 31)
    (out / place).chmod(mode)
    assert unprivileged("run", config, "--send", "--jobs", "1").returncode == 1
    assert {name: entry["status"] for name, entry in run_json(config.parent).items()} == {
        "north": "failed",
        "south": "written",
    }
    (out / place).chmod(0o755)
    assert cli("run", config, "--send") == 0
    assert received(post, NORTH) == received(post, SOUTH) == [30, 31]


def test_an_output_folder_that_cannot_be_written_is_reported_once(config, post):
    post.open()
    (config.parent / "outputs").mkdir(mode=0o555)
    assert [unprivileged("run", config, "--send").returncode for _ in range(2)] == [1, 1]
    assert ["cannot write" in text for text in post.told(OWNER)] == [True]


@pytest.mark.parametrize(
    ("refusals", "code", "status"), [(2, errno.EACCES, 0), (999, errno.EACCES, 1), (999, errno.ENAMETOOLONG, 1)]
)
def test_a_refused_rename_is_tried_again_and_at_worst_fails_its_site(config, post, monkeypatch, refusals, code, status):
    post.open()
    cli("run", config, "--send")
    left, replace = iter(range(refusals)), os.replace

    def refuse(source, target):
        if "north" in str(target) and "history" in str(target) and next(left, None) is not None:
            raise OSError(code, os.strerror(code))
        replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", refuse)
        patch.setattr(atomic, "RENAME_PAUSES", (0, 0, 0))
        export(config, "north", 31)
        for count in (31, 32):
            export(config, "south", count)
            assert cli("run", config, "--send") == status
    assert cli("run", config, "--send") == 0
    assert (received(post, NORTH), received(post, SOUTH)) == ([30, 31], [30, 31, 32])
    assert rows_used(config.parent / "outputs/north") == 31


def test_paths_stay_within_the_limit_of_windows(tmp_path):
    out = tmp_path / ("x" * (130 - len(str(tmp_path))))
    write_groups(tmp_path / "v.csv", {"Long name " * 30 + end: rows(end) for end in "ab"})
    config = write_config(tmp_path, data={"path": "v.csv", "split_by": "site"})
    assert cli("run", config, "--out", out) == cli("run", config, "--out", out, "--force") == 0
    assert len(list(out.glob("*/history/*/results.json"))) == 2
    assert max(len(str(path)) for path in out.rglob("*")) + len("..report-updating") < 260
