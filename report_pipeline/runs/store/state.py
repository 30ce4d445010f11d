"""The versioned records that a run keeps for the next."""

import json
import logging
from collections.abc import Callable
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter

from report_pipeline.atomic import write_atomically
from report_pipeline.errors import OutputError

FORMAT_VERSION = 1
STATE_FOLDER = ".report-pipeline"

Stored = TypeVar("Stored")
log = logging.getLogger(__name__)
_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


def write_state(path: Path, record: Any) -> None:
    write_atomically(path, json.dumps({"format_version": FORMAT_VERSION, **asdict(record)}).encode())


def read_state(path: Path, kind: type[Stored]) -> Stored | None:
    try:
        stored = json.loads(path.read_bytes())
        if stored["format_version"] > FORMAT_VERSION:
            raise OutputError(f"{path} was written by a newer report-pipeline. Upgrade, or use another output folder.")
        record: Stored = _adapter(kind).validate_python(stored)
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return None
    except (ValueError, KeyError, TypeError):
        log.warning("%s is damaged and is ignored.", path)
        return None
    return record


def storage_error(error: OSError, place: Path) -> OutputError:
    return OutputError(
        f"cannot write to {place} ({error.strerror or error}). Check that the disk has room, that you may write "
        "there and that no file in it is open, then run again."
    )
