"""Starting a child process, and what it does: answer calls from a pipe until its parent ends."""

import gc
import logging
import multiprocessing
import os
import pickle
import signal
import sys
import warnings
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from threading import Thread
from typing import Any

import loky
import psutil

from report_pipeline.memory import reuse_freed_memory
from report_pipeline.runs.unexpected import explained

# Rendering makes many small objects; collecting between calls is cheaper than during them.
ALLOCATIONS_PER_COLLECTION = 500_000
THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
IGNORED_BY_DEFAULT = (DeprecationWarning, PendingDeprecationWarning, ImportWarning, ResourceWarning)

# Nothing is sent through this pipe. It closes when this process ends, however it ends.
_parent_gone, _parent_alive = multiprocessing.Pipe(duplex=False)


@dataclass(frozen=True)
class Child:
    process: BaseProcess
    connection: Connection

    def wait_until_ready(self) -> None:
        """Call once, before the first request. Raises EOFError if the child has died.

        On Windows the pipe does not show a death until the child has taken its end from this process.
        """
        if self.connection not in wait([self.connection, self.process.sentinel]):
            raise EOFError
        self.connection.recv_bytes()


def start_child() -> Child:
    # A fork spares the start of Python and our imports. It is safe only with one thread and no BLAS loaded.
    forks = sys.platform == "linux" and psutil.Process().num_threads() == 1 and "numpy" not in sys.modules
    context: Any = multiprocessing.get_context("fork") if forks else loky.backend.get_context("loky")
    # Dask's workers are daemons, which may not have children lest they outlive them. Ours never do.
    multiprocessing.current_process().daemon = False
    ours, theirs = multiprocessing.Pipe()
    process = context.Process(target=_serve, args=(theirs, _parent_gone, forks), daemon=True)
    with theirs, ExitStack() as undo:
        if forks:
            # Python discards an exception raised in the hooks around a fork, so a Ctrl-C there would be lost.
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
            undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        elif "PYTHONSAFEPATH" not in os.environ:
            # loky starts Python without -P, so a random.py in the working directory would replace the real one.
            os.environ["PYTHONSAFEPATH"] = "1"
            undo.callback(os.environ.pop, "PYTHONSAFEPATH")
        process.start()
    return Child(process, ours)


def _serve(connection: Connection, parent_gone: Connection, forked: bool) -> None:
    # Ctrl-C and standard output are the parent's.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    if forked:
        _reset_inherited()
    Thread(target=_end_with_parent, args=(parent_gone,), daemon=True).start()
    os.environ.update(dict.fromkeys(THREAD_LIMITS, "1"))
    reuse_freed_memory()
    gc.freeze()
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
    with suppress(EOFError, OSError):
        connection.send_bytes(b"ready")
        while True:
            connection.send_bytes(_answer(connection.recv_bytes()))
            gc.collect()


def _reset_inherited() -> None:
    """Drop the calling program's signal handlers, log and warning filters, which a new Python would not have."""
    _parent_alive.close()
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
    logging.root.handlers.clear()
    warnings.resetwarnings()
    for category in IGNORED_BY_DEFAULT:
        warnings.simplefilter("ignore", category)


def _end_with_parent(parent_gone: Connection) -> None:
    with suppress(OSError):
        wait([parent_gone])
    os._exit(0)


def _answer(request: bytes) -> bytes:
    try:
        function, arguments = pickle.loads(request)
        return pickle.dumps(function(*arguments), pickle.HIGHEST_PROTOCOL)
    except Exception as error:
        return pickle.dumps(explained(error))
