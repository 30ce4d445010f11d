"""Writes a file so that a kill or a full disk leaves the old content or the new."""

import os
from pathlib import Path
from secrets import token_hex

PARTIAL = ".partial"


def write_atomically(path: Path, content: bytes) -> None:
    partial = path.with_name(f".{token_hex(4)}{PARTIAL}")
    try:
        with partial.open("xb") as stream:
            stream.write(content)
            stream.flush()
            # Without the sync, a power cut can leave a renamed file empty.
            os.fsync(stream.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
