"""Writes a file so that a kill or a full disk leaves the old content or the new."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path
from secrets import token_hex

PARTIAL = ".partial"
RENAME_PAUSES = (0.05, 0.2, 0.5, 1.0)


def write_atomically(path: Path, content: bytes, like: Path | None = None) -> None:
    """Replace a file, keeping its permissions. A new file gets those of `like`, if that exists."""
    partial = path.with_name(f".{token_hex(4)}{PARTIAL}")
    try:
        with partial.open("xb") as stream:
            copy_permissions(like if like and not path.exists() else path, partial)
            stream.write(content)
            stream.flush()
            # Without the sync, a power cut can leave a renamed file empty.
            os.fsync(stream.fileno())
        rename(partial, path)
    except BaseException:
        partial.unlink(missing_ok=True)
        raise


def copy_permissions(source: Path, target: Path) -> None:
    """Copy the mode, the access list on Linux, and the group and the user as far as we may."""
    if not source.exists():
        return
    if hasattr(os, "chown"):
        held_by = source.stat()
        with suppress(OSError):
            os.chown(target, -1, held_by.st_gid)
            os.chown(target, held_by.st_uid, -1)
    # Some network shares have no modes to set.
    with suppress(PermissionError):
        shutil.copystat(source, target)


def rename(source: Path, target: Path) -> None:
    """Rename, with patience: on Windows a virus scanner or a backup holds a new file for a moment."""
    for pause in RENAME_PAUSES:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause)
    source.replace(target)
