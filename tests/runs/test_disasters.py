import errno
import json
import os
import random
import signal
import subprocess
import time

import pytest
from filelock import FileLock

from report_pipeline.errors import OutputError
from report_pipeline.runs.plan import job_for
from report_pipeline.runs.run import RunOptions, run, run_job
from tests.runs.sites import COMMAND, history, project, rows_used, statuses, wait_until, write_site

SITES = [f"site{number}" for number in range(8)]


@pytest.mark.usefixtures("inline")
def test_runs_killed_at_random_moments_lose_nothing_and_the_next_finishes(tmp_path):
    config, out, chance = project(tmp_path, *SITES), tmp_path / "outputs", random.Random(5)
    run(config)
    for count in (31, 32, 33):
        for site in SITES:
            write_site(tmp_path / "data" / f"{site}.csv", site, count)
        with subprocess.Popen([*COMMAND, "run", config, "--jobs", "1"], stderr=subprocess.PIPE) as victim:
            for _ in range(chance.randint(1, 4)):
                victim.stderr.readline()
            time.sleep(chance.uniform(0, 0.02))
            victim.kill()
        assert all(rows_used(path.parent) <= count for path in out.rglob("results.json"))

        assert run(config).exit_status() == 0
        for site in SITES:
            assert (rows_used(out / site), history(out / site)) == (count, list(range(30, count)))
    assert {path.name for path in out.rglob(".*")} == {".record.json", ".report-pipeline"}


@pytest.mark.usefixtures("inline")
@pytest.mark.parametrize("writes_that_fit", [0, 1])
def test_a_full_disk_leaves_nothing_torn_or_stale_and_the_next_run_finishes(tmp_path, monkeypatch, writes_that_fit):
    config = project(tmp_path, "north", "south")
    out = run(config).out
    write_site(tmp_path / "data/north.csv", 1, count=40)
    room = iter(range(writes_that_fit))

    def fill_up(descriptor):
        if next(room, None) is None:
            os.ftruncate(descriptor, 3)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch, pytest.raises(OutputError, match="No space left"):
        patch.setattr(os, "fsync", fill_up)
        run(config)
    assert {path.name for path in out.iterdir()} == {".report-pipeline", "north", "south"}
    assert {path.name for path in (out / "north").iterdir()} == {".record.json", "history"}

    assert statuses(run(config)) == {"north": "written", "south": "unchanged"}
    assert (rows_used(out / "north"), history(out / "north")) == (40, [30])


@pytest.mark.usefixtures("inline")
def test_a_second_run_waits_for_the_first(tmp_path):
    config = project(tmp_path, "north")
    out = run(config).out
    with FileLock(out / ".report-pipeline/lock"):
        with pytest.raises(OutputError, match="another run"):
            run_job(job_for(config), RunOptions(force=True, lock_seconds=0.1))
        second = subprocess.Popen([*COMMAND, "run", config], stderr=subprocess.PIPE, text=True)
        assert "Waiting" in second.stderr.readline()
    second.communicate()
    assert second.returncode == 0
    assert json.loads((out / "run.json").read_text())["reports"][0]["status"] == "unchanged"
    assert history(out / "north") == []


@pytest.mark.skipif(os.name == "nt", reason="needs SIGTERM")
def test_a_stopped_run_leaves_no_run_json_and_no_traceback(tmp_path, inline):
    config = project(tmp_path, "north")
    out = run(config).out
    with subprocess.Popen([*COMMAND, "run", config, "--force"], stderr=subprocess.PIPE, text=True) as stopped:
        wait_until(lambda: not (out / "run.json").exists())
        stopped.terminate()
        assert stopped.stderr.read().startswith("Stopped.")
    assert stopped.returncode == 143
    assert rows_used(out / "north") == 30


@pytest.mark.skipif(os.name == "nt", reason="needs process groups")
def test_ctrl_c_reaches_the_workers_too_and_shows_no_traceback(tmp_path):
    arguments = [*COMMAND, "run", project(tmp_path, *SITES), "--jobs", "1"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True, start_new_session=True) as stopped:
        stopped.stderr.readline()
        os.killpg(stopped.pid, signal.SIGINT)
        said = [line for line in stopped.stderr if not line.startswith("site")]
    assert (stopped.returncode, [line[:8] for line in said]) == (130, ["Stopped."])
