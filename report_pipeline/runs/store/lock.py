"""One run at a time in an output folder."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from report_pipeline.errors import OutputError
from report_pipeline.runs.store.state import STATE_FOLDER, storage_error

log = logging.getLogger(__name__)


@contextmanager
def folder_lock(out: Path, seconds: float) -> Iterator[None]:
    """Have the folder to ourselves, after waiting up to so many seconds. The system frees the lock if we die."""
    try:
        (out / STATE_FOLDER).mkdir(parents=True, exist_ok=True)
        lock = FileLock(out / STATE_FOLDER / "lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            log.warning("Another run is writing to %s. Waiting for it to finish.", out)
            lock.acquire(timeout=seconds)
        try:
            yield
        finally:
            lock.release()
    except Timeout:
        raise OutputError(f"another run is still holding {out}. Stop it, or use another output folder.") from None
    except OSError as error:
        raise storage_error(error, out) from None
