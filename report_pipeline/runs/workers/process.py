"""A worker process that can hang or die at the cost of one call.

Each has a loky executor to itself, since a death breaks the whole of an executor.
"""

import gc
import multiprocessing
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from threading import RLock, Thread
from typing import Any

import loky

from report_pipeline.errors import PipelineError
from report_pipeline.memory import free_bytes
from report_pipeline.runs.unexpected import explained

# WeasyPrint and Pango keep a little memory from every document.
CALLS_PER_PROCESS = 250
BYTES_PER_WORKER = 400e6
# Rendering makes many small objects; collecting between calls is cheaper than during them.
ALLOCATIONS_PER_COLLECTION = 500_000
ENVIRONMENT = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"),
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e18",  # a large table is no leak
}

_starting = RLock()
# Nothing is sent through this pipe. It closes when this process ends, however it ends.
_parent_gone, _parent_alive = multiprocessing.Pipe(duplex=False)


class ProcessWorker:
    """The process starts at the first call, and again after it has ended or made its share of calls."""

    def __init__(self, timeout: float) -> None:
        self.timeout = timeout
        self._executor: Any = None
        self._calls = 0
        self._closed = False

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        try:
            answer = self._submit(function, arguments).result(self.timeout)
        except TimeoutError:
            fault = (
                f"no answer within {self.timeout:g} seconds, so the work was stopped. "
                "If it needs longer, raise output.timeout_seconds."
            )
        except OSError as error:
            fault = f"cannot start a worker process ({error.strerror}). Try fewer --jobs."
        except RuntimeError:
            fault = "the worker process died, perhaps for lack of memory. Run again, with fewer --jobs if it recurs."
        else:
            if isinstance(answer, PipelineError):
                raise answer
            return answer
        self._kill()
        raise PipelineError(fault)

    def close(self) -> None:
        """End the process for good. A call under way in another thread then fails."""
        self._closed = True
        self._kill()

    def _submit(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        with _starting:
            if self._closed:
                raise PipelineError("the run was stopped.")
            if self._calls >= CALLS_PER_PROCESS:
                self._kill()
            self._calls += 1
            self._executor = self._executor or _start()
            try:
                return self._executor.submit(_answer, function, arguments)
            except loky.BrokenProcessPool:  # it died while idle, which is no fault of this call
                self._executor = _start()
                return self._executor.submit(_answer, function, arguments)

    def _kill(self) -> None:
        """Workers write no reports, so killing one loses nothing and spares the wait for Python to unload."""
        with _starting:
            executor, self._executor, self._calls = self._executor, None, 0
        if executor:
            for process in list(executor._processes.values()):
                process.terminate()
            executor.shutdown(kill_workers=True)


def default_jobs() -> int:
    """One worker for each core that this process may use, as far as memory allows."""
    return max(1, min(int(loky.cpu_count()), int(free_bytes() / BYTES_PER_WORKER)))


def _start() -> Any:
    # Dask's workers are daemons, which may not have children lest they outlive them. Ours never do.
    multiprocessing.current_process().daemon = False
    # loky starts Python without -P, so a random.py in the working directory would replace the real one.
    added = {"PYTHONSAFEPATH": "1"} if "PYTHONSAFEPATH" not in os.environ else {}
    os.environ.update(added)
    try:
        executor = loky.ProcessPoolExecutor(1, initializer=_prepare, initargs=(_parent_gone,), env=ENVIRONMENT)
        executor.submit(int)
    finally:
        for name in added:
            del os.environ[name]
    # While these ends stay open here, loky waits for ever on a worker that dies in mid-message.
    executor._result_queue._writer.close()
    executor._call_queue._reader.close()
    return executor


def _prepare(parent_gone: Connection) -> None:
    def end_with_parent() -> None:
        with suppress(OSError):
            wait([parent_gone])
        os._exit(0)

    Thread(target=end_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)


def _answer(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    gc.collect()
    try:
        return function(*arguments)
    except Exception as error:
        return explained(error)
