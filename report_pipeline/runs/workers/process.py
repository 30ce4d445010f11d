"""A worker process that can hang or die at the cost of one call.

multiprocessing would import the caller's script again in each worker, which breaks a script with no main guard.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from threading import Lock, Timer
from time import monotonic
from typing import Any

from report_pipeline.errors import PipelineError

# WeasyPrint and Pango keep a little memory from every document.
CALLS_PER_PROCESS = 250
BYTES_PER_WORKER = 400e6
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


class ProcessWorker:
    """The process starts at the first call, and again after it has ended or served its turn."""

    def __init__(self, timeout: float) -> None:
        self.timeout = timeout
        self._process: subprocess.Popen[bytes] | None = None
        self._calls = 0
        self._closed = False
        self._starting = Lock()

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        request = pickle.dumps((function, arguments), pickle.HIGHEST_PROTOCOL)
        process = self._running()
        assert process.stdin and process.stdout
        deadline = monotonic() + self.timeout
        alarm = Timer(self.timeout, process.kill)
        alarm.daemon = True
        alarm.start()
        try:
            pickle.dump(request, process.stdin)
            process.stdin.flush()
            answer = pickle.load(process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            _end(process)
            raise PipelineError(
                f"no answer within {self.timeout:g} seconds, so the work was stopped. "
                "If it needs longer, raise output.timeout_seconds."
                if monotonic() >= deadline
                else f"the worker process died (status {process.returncode}), perhaps for lack of memory. "
                "Run again, with fewer --jobs if it recurs."
            ) from None
        finally:
            alarm.cancel()
        if isinstance(answer, PipelineError):
            raise answer
        return answer

    def close(self) -> None:
        """Safe during a call from another thread, which then fails."""
        with self._starting:
            self._closed = True
            if self._process:
                _end(self._process)

    def _running(self) -> subprocess.Popen[bytes]:
        with self._starting:
            if self._closed:
                raise PipelineError("the run was stopped.")
            if self._process is None or self._process.poll() is not None or self._calls >= CALLS_PER_PROCESS:
                if self._process:
                    _end(self._process)
                self._process, self._calls = _start(), 0
            self._calls += 1
            return self._process


def default_jobs() -> int:
    """One worker for each core that this process may use, as far as memory allows."""
    from report_pipeline.memory import free_bytes

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min(cores, int(free_bytes() / BYTES_PER_WORKER)))


def _start() -> subprocess.Popen[bytes]:
    try:
        return subprocess.Popen(
            # -P and PYTHONPATH give the worker the parent's modules, and none from the working directory.
            [sys.executable, "-P", "-m", "report_pipeline.runs.workers.child"],
            env={**os.environ, **ONE_THREAD, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Ctrl-C is for the parent to handle.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
    except OSError as error:
        raise PipelineError(f"cannot start a worker process ({error.strerror}). Try fewer --jobs.") from None


def _end(process: subprocess.Popen[bytes]) -> None:
    """Workers write no reports, so killing one loses nothing and spares the wait for Python to unload."""
    process.kill()
    process.wait()
    for pipe in filter(None, (process.stdin, process.stdout)):
        with suppress(OSError):
            pipe.close()
