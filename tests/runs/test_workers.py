import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing, suppress
from pathlib import Path

import loky
import proclimits
import psutil
import pytest

from report_pipeline.errors import PipelineError
from report_pipeline.runs.run import run
from report_pipeline.runs.workers import child, process, tasks
from report_pipeline.runs.workers.pool import MOST_WAITING_RENDERS, Pool, Task
from report_pipeline.runs.workers.process import ProcessWorker
from tests.runs import faults
from tests.runs.sites import COMMAND, project, rows, statuses, wait_until, write_config, write_groups, write_site


def test_a_dead_or_crashing_worker_fails_that_report_alone(tmp_path, monkeypatch):
    write_groups(tmp_path / "v.csv", {"Crashes": rows(1), "Dies": rows(2), "Abbey": rows(3), "Wells": rows(4)})
    config = write_config(tmp_path, data={"path": "v.csv", "split_by": "site"})
    with monkeypatch.context() as patch:
        patch.setattr(tasks, "analyse", faults.analyse_or_misbehave)
        outcome = run(config, jobs=1)
    assert statuses(outcome) == {"v-abbey": "written", "v-crashes": "failed", "v-dies": "failed", "v-wells": "written"}
    crashed, died = outcome.failed
    assert "KeyError" in crashed.error
    assert "4711" not in crashed.error
    assert "worker process died" in died.error
    assert run(config, jobs=1).exit_status() == 0


def test_a_hung_call_is_stopped_and_the_worker_serves_again():
    with closing(ProcessWorker(timeout=0.5)) as hung:
        with pytest.raises(PipelineError, match=r"within 0\.5 seconds"):
            hung.call(time.sleep, 600)
        hung.timeout = 60
        assert hung.call(os.getenv, "OPENBLAS_NUM_THREADS") == "1"


def test_workers_are_recycled_and_printing_does_not_confuse_them(monkeypatch):
    monkeypatch.setattr(process, "CALLS_PER_PROCESS", 3)
    with closing(ProcessWorker(timeout=60)) as recycled:
        assert recycled.call(os.write, 1, b"noise") == 5
        first, same, second = (recycled.call(os.getpid) for _ in range(3))
    assert first == same != second
    assert not psutil.pid_exists(first)


def test_a_worker_that_dies_in_mid_message_or_while_idle_costs_one_call_at_most():
    with closing(ProcessWorker(timeout=60)) as worker:
        with pytest.raises(PipelineError, match="died"):
            worker.call(faults.die_while_answering)
        idle = psutil.Process(worker.call(os.getpid))
        idle.kill()
        wait_until(lambda: idle.status() == psutil.STATUS_ZOMBIE and idle.num_threads() == 1)
        frozen = psutil.Process(worker.call(os.getpid))
        frozen.suspend()
        worker.timeout = 0.2
        with pytest.raises(PipelineError, match="no answer"):
            worker.call(len, bytes(5_000_000))
    assert not frozen.is_running()


@pytest.mark.skipif(os.name == "nt", reason="imitates Windows")
def test_a_worker_that_dies_before_it_takes_its_end_of_the_pipe_is_noticed(monkeypatch):
    ours, still_open_here = multiprocessing.Pipe()
    dead = loky.backend.get_context("loky").Process(target=int)
    dead.start()
    monkeypatch.setattr(process, "start_child", lambda: child.Child(dead, ours))
    with ours, still_open_here, closing(ProcessWorker(60)) as worker, pytest.raises(PipelineError, match="died"):
        worker.call(len, bytes(5_000_000))


@pytest.mark.skipif(os.name == "nt", reason="needs SIGCHLD")
def test_a_dead_worker_that_something_else_has_reaped_is_an_ordinary_failure():
    earlier = signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    try:
        with closing(ProcessWorker(60)) as worker:
            idle = psutil.Process(worker.call(os.getpid))
            idle.kill()
            wait_until(lambda: not psutil.pid_exists(idle.pid))
            with pytest.raises(PipelineError, match="died"):
                worker.call(int)
    finally:
        signal.signal(signal.SIGCHLD, earlier)


def test_a_module_in_the_working_directory_is_not_imported(tmp_path):
    config = project(tmp_path, "north")
    (tmp_path / "random.py").write_text("raise SystemExit('mine')")
    done = subprocess.run([sys.executable, "-P", *COMMAND[1:], "run", config], cwd=tmp_path, capture_output=True)
    assert (done.returncode, b"mine" in done.stderr) == (0, False)


def test_a_busy_worker_dies_with_its_parent(tmp_path):
    script = (
        "import pathlib, sys; from report_pipeline.runs.workers.process import ProcessWorker; "
        "from tests.runs import faults; ProcessWorker(600).call(faults.announce_and_hang, pathlib.Path(sys.argv[1]))"
    )
    root = Path(__file__).parents[2]
    with subprocess.Popen([sys.executable, "-c", script, tmp_path / "pid"], cwd=root) as parent:
        try:
            wait_until((tmp_path / "pid").exists)
            child = psutil.Process(int((tmp_path / "pid").read_text()))
        finally:
            parent.kill()
    with suppress(psutil.NoSuchProcess):
        wait_until(lambda: child.status() == psutil.STATUS_ZOMBIE)


class Recorder:
    def __init__(self):
        self.calls = []

    def call(self, function, *arguments):
        self.calls.append(arguments[0])
        return function()

    def close(self):
        pass


def pool_of(workers, reports):
    def render(_):
        pool.add(Task("render", int, ("render",), int, pytest.fail))

    pool = Pool(workers)
    for _ in range(reports):
        pool.add(Task("analyse", int, ("analyse",), render, pytest.fail))
    return pool


def test_one_report_is_rendered_by_the_worker_that_warmed_up_meanwhile():
    workers = [Recorder(), Recorder(), Recorder(), Recorder()]
    warm = threading.Event()
    with closing(pool_of(workers, 1)) as pool:
        pool.warm_renderers(1, lambda: warm.wait(0.1), "warm")
        pool.drain()
    assert [each.calls for each in workers] == [["analyse"], ["warm", "render"], [], []]


def test_work_does_not_wait_behind_a_hung_call_while_another_worker_is_idle(monkeypatch):
    monkeypatch.setattr("report_pipeline.runs.workers.pool.PATIENCE_SECONDS", 0.05)
    released, answers = threading.Event(), []
    with closing(Pool([Recorder(), Recorder()])) as pool:
        pool.add(Task("analyse", lambda: released.wait(60), ("hung",), answers.append, pytest.fail))
        pool.add(Task("analyse", released.set, ("next",), answers.append, pytest.fail))
        pool.drain()
    assert set(answers) == {True, None}


def test_results_do_not_pile_up_waiting_to_be_rendered():
    only = Recorder()
    with closing(pool_of([only], 500)) as pool:
        pool.drain()
    assert only.calls.count("render") == 500
    assert only.calls.index("render") < MOST_WAITING_RENDERS + 5


@pytest.mark.parametrize(("cores", "room", "jobs"), [(8, 1.5, 1), (2, 1000, 2)])
def test_the_default_worker_count_respects_a_containers_limits(monkeypatch, cores, room, jobs):
    monkeypatch.setattr(process, "BYTES_PER_WORKER", 1e6)
    monkeypatch.setattr(loky, "cpu_count", lambda: cores)
    monkeypatch.setattr(proclimits, "get_memory_budget", lambda: proclimits.MemoryBudget(2**40, 0, int(room * 1e6)))
    assert process.default_jobs() == jobs


def test_pdfs_can_be_saved_from_several_threads_while_another_prints(tmp_path):
    script = """
import sys, pandas, report_pipeline
from concurrent.futures import ThreadPoolExecutor, wait
analysis = report_pipeline.analyse(pandas.read_csv("north.csv"), outcome="sbp", predictors=["age"])
ticks = 0
with ThreadPoolExecutor(4) as threads:
    saves = [threads.submit(analysis.save, f"{n}.pdf") for n in range(4)]
    while wait(saves, 0.02).not_done:
        ticks += 1
        print("tick")
print(ticks, len({save.result().read_bytes() for save in saves}))
"""
    write_site(tmp_path / "north.csv", 1)
    *ticks, last = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True).splitlines()
    assert last == f"{len(ticks)} 1"


def printed_by(script):
    """In a new Python, which has one thread and so can fork."""
    imports = "import os, signal, threading, warnings, psutil\n"
    imports += "from report_pipeline.runs.workers.process import PipelineError, ProcessWorker\n"
    done = subprocess.run([sys.executable, "-c", imports + script], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


forks = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")


@forks
@pytest.mark.parametrize(
    ("before", "forked"),
    [
        ("", True),
        ("import numpy", False),
        ("threading.Timer(1, int).start()", False),
    ],
)
def test_a_worker_is_forked_only_from_a_lone_thread_without_numpy(before, forked):
    script = f"""
{before}
worker = ProcessWorker(60)
same_command = psutil.Process(worker.call(os.getpid)).cmdline() == psutil.Process().cmdline()
print(same_command, worker.call(os.getenv, "OPENBLAS_NUM_THREADS"))
"""
    assert printed_by(script) == [str(forked), "1"]


@forks
def test_ctrl_c_during_a_fork_is_not_lost():
    script = """
def interrupt():
    signal.raise_signal(signal.SIGINT)
signal.signal(signal.SIGINT, signal.default_int_handler)
os.register_at_fork(after_in_parent=interrupt, after_in_child=interrupt)
try:
    ProcessWorker(60).start()
except KeyboardInterrupt:
    print("stopped")
"""
    assert printed_by(script) == ["stopped"]


@forks
def test_a_forked_worker_does_not_keep_the_callers_warning_filters():
    script = """
warnings.simplefilter("error")
print(ProcessWorker(60).call(warnings.warn, "from a library", DeprecationWarning))
"""
    assert printed_by(script) == ["None"]


@forks
def test_a_failed_call_leaves_no_descriptor_open():
    script = """
before, worker = psutil.Process().num_fds(), ProcessWorker(60)
try:
    worker.call(os._exit, 1)
except PipelineError:
    print(psutil.Process().num_fds() - before)
"""
    assert printed_by(script) == ["0"]
