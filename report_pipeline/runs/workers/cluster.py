"""Workers on a Dask cluster that shares no disk with this machine.

A Dask worker hands each call to a process of its own. Dask can neither stop a task that hangs nor confine one that
crashes.
"""

import io
import pickle
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePath
from queue import Empty, LifoQueue, SimpleQueue
from tempfile import TemporaryDirectory
from typing import Any

from report_pipeline.config.schema import Config
from report_pipeline.data.sources import Input, side_files
from report_pipeline.errors import ConfigError, DataError, OutputError, PipelineError
from report_pipeline.runs.workers import tasks
from report_pipeline.runs.workers.process import ProcessWorker, default_jobs
from report_pipeline.version import __version__

CONNECT_SECONDS = 30

_idle: SimpleQueue[ProcessWorker] = SimpleQueue()


class Cluster:
    def __init__(self, address: str, timeout: float) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise ConfigError('Dask is not installed. Install it with: pip install "report-pipeline[dask]"') from None
        self._timeout = timeout
        self._local = [ProcessWorker(timeout) for _ in range(default_jobs())]
        self._local_idle: LifoQueue[ProcessWorker] = LifoQueue()
        self._local_idle.queue.extend(self._local)
        client = None
        try:
            client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
            self.threads: int = sum(client.nthreads().values())
        except (OSError, ValueError, TypeError, RuntimeError):
            if client:
                client.close()
            raise OutputError(
                f"no Dask scheduler with a worker answers at {address}. Check the address, as in tcp://host:8786."
            ) from None
        self._client = client

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        content = None
        if function is tasks.read:
            input, config = arguments[:2]
            if input.path is None or side_files(config.data) or config.data.join or config.scoring:
                return self._call_here(function, *arguments)
            try:
                content = input.path.read_bytes()
            except OSError as error:
                raise DataError(f"{input.name}: cannot read the file ({error.strerror}). Check the path.") from None
        # As bytes, because Dask looks inside arguments for keys and tasks of its own.
        request = portable((function, arguments, content))
        try:
            future = self._client.submit(_relay, __version__, self._timeout, request, pure=False)
            # Twice the limit leaves room to wait for a turn, or to start again after a worker is lost.
            answer = future.result(timeout=2 * self._timeout + CONNECT_SECONDS)
        except Exception as error:
            raise PipelineError(
                f"the Dask cluster did not do the work ({type(error).__name__}). Check that it is up, and that "
                f"report-pipeline {__version__} is installed on every worker."
            ) from None
        if isinstance(answer, PipelineError):
            raise answer
        return pickle.loads(answer)

    def close(self) -> None:
        for worker in self._local:
            worker.close()
        if self._client.status == "running":
            with suppress(Exception):
                self._client.run(_dismiss_idle, on_error="ignore")
        self._client.close()

    def _call_here(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """A database's URL is a secret of this machine, and further files are known by their paths here."""
        worker = self._local_idle.get()
        try:
            return worker.call(function, *arguments)
        finally:
            self._local_idle.put(worker)


class _PortablePickler(pickle.Pickler):
    def reducer_override(self, given: Any) -> Any:
        # A WindowsPath cannot be made on Linux, nor a PosixPath on Windows.
        return (_native_path, (given.as_posix(),)) if isinstance(given, PurePath) else NotImplemented


def portable(request: object) -> bytes:
    """A pickle that any platform can open: paths travel as text."""
    stream = io.BytesIO()
    _PortablePickler(stream, pickle.HIGHEST_PROTOCOL).dump(request)
    return stream.getvalue()


def _native_path(text: str) -> Path:
    return Path(text)


def _relay(version: str, timeout: float, request: bytes) -> bytes | PipelineError:
    """Runs on the cluster. Errors are returned, since Dask would log a raised one with the task's arguments."""
    if version != __version__:
        return PipelineError(
            f"a Dask worker has report-pipeline {__version__}, not {version}. Install the same on all."
        )
    try:
        worker = _idle.get_nowait()
        worker.timeout = timeout
    except Empty:
        worker = ProcessWorker(timeout)
    try:
        function, arguments, content = pickle.loads(request)
        answer = worker.call(function, *arguments) if content is None else _read_copy(worker, content, *arguments)
        return pickle.dumps(answer)
    except PipelineError as error:
        return error
    finally:
        _idle.put(worker)


def _read_copy(worker: ProcessWorker, content: bytes, input: Input, config: Config, *rest: Any) -> Any:
    """The copy is made and removed here, so that it does not outlive a process that is killed while reading it."""
    assert input.path is not None
    with TemporaryDirectory() as folder:
        copy = Path(folder, input.path.name)
        copy.write_bytes(content)
        return worker.call(tasks.read, replace(input, path=copy), config, *rest)


def _dismiss_idle() -> None:
    with suppress(Empty):
        while True:
            _idle.get_nowait().close()
