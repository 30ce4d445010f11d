"""A worker process that can hang or die at the cost of one call.

The pools of loky and pebble add a tenth or more to a single report, and loky's hangs if a worker dies in mid-message.
"""

from collections.abc import Callable
from contextlib import suppress
from threading import Event, RLock, Timer
from typing import Any

import loky
import psutil

from report_pipeline.errors import PipelineError
from report_pipeline.memory import free_bytes
from report_pipeline.runs.workers.child import Child, start_child

# WeasyPrint and Pango keep a little memory from every document.
CALLS_PER_PROCESS = 250
BYTES_PER_WORKER = 400e6

# One for all workers, since starting a process changes the environment and reaps other processes.
_changing = RLock()


class ProcessWorker:
    """The process starts when it is first needed, and again after it has ended or made its share of calls."""

    def __init__(self, timeout: float) -> None:
        self.timeout = timeout
        self._child: Child | None = None
        self._calls = 0
        self._closed = False

    def start(self) -> Child:
        with _changing:
            if self._closed:
                raise PipelineError("the run was stopped.")
            if self._child and (self._calls >= CALLS_PER_PROCESS or not self._child.process.is_alive()):
                self._kill()
            if self._child is None:
                try:
                    self._child, self._calls = start_child(), 0
                except OSError as error:
                    message = f"cannot start a worker process ({error.strerror}). Try fewer --jobs."
                    raise PipelineError(message) from None
            return self._child

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        answer = self._ask(function, arguments)
        if isinstance(answer, PipelineError):
            raise answer
        return answer

    def close(self) -> None:
        """End the process for good. A call under way in another thread then fails."""
        self._closed = True
        self._kill()

    def _ask(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        """An error is returned, because a traceback through here would keep the pipe open for as long as it lives."""
        child, timed_out = self.start(), Event()
        self._calls += 1

        def time_out() -> None:
            timed_out.set()
            self._kill()

        timer = Timer(self.timeout, time_out)
        timer.start()
        try:
            if self._calls == 1:
                child.wait_until_ready()
            child.connection.send((function, arguments))
            return child.connection.recv()
        except BaseException as error:
            self._kill()  # whatever went wrong, the pipe may hold the rest of a message
            if not isinstance(error, EOFError | OSError):
                raise
        finally:
            timer.cancel()
            timer.join()
        if timed_out.is_set():
            return PipelineError(
                f"no answer within {self.timeout:g} seconds, so the work was stopped. "
                "If it needs longer, raise output.timeout_seconds."
            )
        return PipelineError(
            "the worker process died, perhaps for lack of memory. Run again, with fewer --jobs if it recurs."
        )

    def _kill(self) -> None:
        """Workers write no reports, so killing one loses nothing and spares the wait for Python to unload."""
        with _changing:
            child, self._child = self._child, None
            if child is None or not child.process.is_alive():
                return
            # loky's processes have no `kill` of their own.
            with suppress(psutil.NoSuchProcess):
                psutil.Process(child.process.pid).kill()
        child.process.join()


def default_jobs() -> int:
    """One worker for each core that this process may use, as far as memory allows."""
    return max(1, min(int(loky.cpu_count()), int(free_bytes() / BYTES_PER_WORKER)))
