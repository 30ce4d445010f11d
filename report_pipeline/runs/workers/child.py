"""The program that a worker process runs: calls come in on one pipe and answers leave on another."""

import gc
import os
import pickle
import traceback
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any, BinaryIO

from report_pipeline.errors import ConfigError, PipelineError

TRACEBACK_VARIABLE = "REPORT_PIPELINE_TRACEBACK"
# Rendering makes many small objects; collecting between calls is cheaper than during them.
ALLOCATIONS_PER_COLLECTION = 500_000


def explained(error: Exception) -> PipelineError:
    """An error in words that are safe to show and in a class that the parent can import."""
    if isinstance(error, PipelineError):
        return (ConfigError if isinstance(error, ConfigError) else PipelineError)(str(error))
    if isinstance(error, MemoryError):
        return PipelineError("there was not enough memory. Use fewer --jobs, or a larger machine.")
    if os.environ.get(TRACEBACK_VARIABLE):
        traceback.print_exception(error)
    # A library's own message may quote a cell of the data, so it stays out of logs, mail and the index.
    place = traceback.extract_tb(error.__traceback__)[-1]
    return PipelineError(
        f"an unexpected {type(error).__name__} in {Path(place.filename).name}, line {place.lineno}. "
        f"This is a fault in report-pipeline; set {TRACEBACK_VARIABLE}=1 to see the details."
    )


def _answer(request: bytes) -> Any:
    try:
        function, arguments = pickle.loads(request)
        return function(*arguments)
    except Exception as error:
        return explained(error)


def _listen(pipe: BinaryIO, requests: SimpleQueue[bytes]) -> None:
    """The pipe closes when the parent ends, however it ends, and this process goes with it even in mid-call."""
    try:
        while True:
            requests.put(pickle.load(pipe))
    finally:
        os._exit(0)


def _serve() -> None:
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # A library that prints must not garble an answer.
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    requests: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_listen, args=(incoming, requests), daemon=True).start()
    try:
        while True:
            pickle.dump(_answer(requests.get()), outgoing, pickle.HIGHEST_PROTOCOL)
            outgoing.flush()
            gc.collect()
    except BrokenPipeError:
        os._exit(0)


if __name__ == "__main__":
    _serve()
