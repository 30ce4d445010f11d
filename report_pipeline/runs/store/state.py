"""The versioned records that a run keeps for the next."""

import json
import logging
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter

from report_pipeline.atomic import write_atomically
from report_pipeline.errors import OutputError
from report_pipeline.runs.fingerprint import combined

FORMAT_VERSION = 1
STATE_FOLDER = ".report-pipeline"

Stored = TypeVar("Stored")
log = logging.getLogger(__name__)
_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


def state_file(out: Path, job_id: str, kind: str) -> Path:
    return out / STATE_FOLDER / f"{combined(job_id)[:16]}.{kind}.json"


def write_state(path: Path, record: Any, like: Path | None = None) -> None:
    content = {"format_version": FORMAT_VERSION, **asdict(record)}
    try:
        _adapter(type(record)).validate_python(content)
    except ValueError:
        # It would be taken for damaged when it is read, and its report dropped without a word.
        raise OutputError(f"the record for {path.parent} is not valid. This is a fault in report-pipeline.") from None
    write_atomically(path, json.dumps(content).encode(), like)


def read_state(path: Path, kind: type[Stored]) -> Stored | None:
    try:
        stored = json.loads(path.read_bytes())
        if stored["format_version"] > FORMAT_VERSION:
            raise OutputError(f"{path} was written by a newer report-pipeline. Upgrade, or use another output folder.")
        record: Stored = _adapter(kind).validate_python(stored)
    except OSError:
        return None
    except (ValueError, KeyError, TypeError):
        log.warning("%s is damaged and is ignored.", path)
        return None
    return record


def write_kept(path: Path, record: Any) -> None:
    """Write a record that matters most when its folder cannot be written; it then goes to the home folder."""
    spare = _spare(path)
    if _written(path, record):
        with suppress(OSError):
            spare.unlink()
    elif not _written(spare, record):
        log.warning("%s cannot be written, so the next run may repeat this one's messages.", path)


def _written(path: Path, record: Any) -> bool:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_state(path, record)
    except OSError:
        return False
    return True


def read_kept(path: Path, kind: type[Stored]) -> Stored | None:
    return read_state(_spare(path), kind) or read_state(path, kind)


def _spare(path: Path) -> Path:
    # Unlike Path.home, this does not raise for an account with no home.
    home = Path(os.path.expanduser("~"))  # noqa: PTH111
    return home / STATE_FOLDER / f"{combined(str(path))[:16]}.json"


def storage_error(error: OSError, place: Path) -> OutputError:
    return OutputError(
        f"cannot write to {place} ({error.strerror or error}). Check that the disk has room, that you may write "
        "there and that no file in it is open, then run again."
    )
