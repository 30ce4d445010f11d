"""A worker process that can hang or die at the cost of one call."""

import gc
import logging
import multiprocessing
import os
import pickle
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from threading import RLock, Thread, Timer
from time import monotonic
from typing import Any

import loky
import psutil

from report_pipeline.errors import PipelineError
from report_pipeline.memory import free_bytes
from report_pipeline.runs.unexpected import explained

# WeasyPrint and Pango keep a little memory from every document.
CALLS_PER_PROCESS = 250
BYTES_PER_WORKER = 400e6
# Rendering makes many small objects; collecting between calls is cheaper than during them.
ALLOCATIONS_PER_COLLECTION = 500_000
THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")

_changing = RLock()
# Nothing is sent through this pipe. It closes when this process ends, however it ends.
_parent_gone, _parent_alive = multiprocessing.Pipe(duplex=False)


class ProcessWorker:
    """The process starts when it is first needed, and again after it has ended or made its share of calls."""

    def __init__(self, timeout: float) -> None:
        self.timeout = timeout
        self._running: tuple[Any, Connection] | None = None
        self._calls = 0
        self._closed = False

    def start(self) -> Connection:
        with _changing:
            if self._closed:
                raise PipelineError("the run was stopped.")
            if self._running and (self._calls >= CALLS_PER_PROCESS or not self._running[0].is_alive()):
                self._kill()
            try:
                self._running = self._running or _started()
            except OSError as error:
                raise PipelineError(f"cannot start a worker process ({error.strerror}). Try fewer --jobs.") from None
            return self._running[1]

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        connection, deadline = self.start(), monotonic() + self.timeout
        self._calls += 1
        limit = Timer(self.timeout, self._kill)
        limit.start()
        try:
            connection.send((function, arguments))
            answer = connection.recv()
        except (EOFError, OSError):
            self._kill()
            answer = PipelineError(
                f"no answer within {self.timeout:g} seconds, so the work was stopped. "
                "If it needs longer, raise output.timeout_seconds."
                if monotonic() >= deadline
                else "the worker process died, perhaps for lack of memory. Run again, with fewer --jobs if it recurs."
            )
        finally:
            limit.cancel()
            limit.join()
        if isinstance(answer, PipelineError):
            raise answer
        return answer

    def close(self) -> None:
        """End the process for good. A call under way in another thread then fails."""
        self._closed = True
        self._kill()

    def _kill(self) -> None:
        """Workers write no reports, so killing one loses nothing and spares the wait for Python to unload."""
        with _changing:
            running, self._running, self._calls = self._running, None, 0
            if not running or not (process := running[0]).is_alive():
                return
            psutil.Process(process.pid).kill()
        process.join()


def default_jobs() -> int:
    """One worker for each core that this process may use, as far as memory allows."""
    return max(1, min(int(loky.cpu_count()), int(free_bytes() / BYTES_PER_WORKER)))


def _started() -> tuple[Any, Connection]:
    # A fork spares the start of Python and our imports. It is safe only with one thread and no BLAS loaded.
    forks = sys.platform == "linux" and psutil.Process().num_threads() == 1 and "numpy" not in sys.modules
    context: Any = multiprocessing.get_context("fork") if forks else loky.backend.get_context("loky")
    # Dask's workers are daemons, which may not have children lest they outlive them. Ours never do.
    multiprocessing.current_process().daemon = False
    ours, theirs = multiprocessing.Pipe()
    process = context.Process(target=_serve, args=(theirs, _parent_gone), daemon=True)
    # loky starts Python without -P, so a random.py in the working directory would replace the real one.
    added = {"PYTHONSAFEPATH": "1"} if "PYTHONSAFEPATH" not in os.environ else {}
    os.environ.update(added)
    try:
        with theirs:
            process.start()
    finally:
        for name in added:
            del os.environ[name]
    return process, ours


def _serve(connection: Connection, parent_gone: Connection) -> None:
    _detach(parent_gone)
    with suppress(EOFError, OSError):
        while True:
            connection.send_bytes(_answer(connection.recv_bytes()))
            gc.collect()


def _detach(parent_gone: Connection) -> None:
    """Leave the terminal, the log and signals to the parent, and end when it does."""

    def end_with_parent() -> None:
        with suppress(OSError):
            wait([parent_gone])
        os._exit(0)

    _parent_alive.close()
    Thread(target=end_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    logging.root.handlers.clear()
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.environ.update(dict.fromkeys(THREAD_LIMITS, "1"))
    gc.freeze()
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)


def _answer(request: bytes) -> bytes:
    try:
        function, arguments = pickle.loads(request)
        return pickle.dumps(function(*arguments), pickle.HIGHEST_PROTOCOL)
    except Exception as error:
        return pickle.dumps(explained(error))
