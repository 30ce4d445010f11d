"""One report's folder, which shows a whole report or none.

New files are first written to `.incoming` inside it. The folder is then renamed out of sight, the last report moves
to `history`, the new one moves in, and the folder gets its name back. Those moves can be repeated, so `recover`
finishes whatever a kill cut short. Only files listed in the folder's record are ever moved, and none is deleted.
"""

import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from report_pipeline.atomic import PARTIAL, write_atomically
from report_pipeline.errors import OutputError
from report_pipeline.records.summary import Summary
from report_pipeline.runs.store.state import read_state, write_state

RECORD = ".record.json"
INCOMING = ".incoming"
HISTORY = "history"
UPDATING = ".report-updating"
RETIRING = ".report-retiring"


@dataclass(frozen=True)
class Site:
    """What a report is about."""

    source: str
    """The data file, relative to the output folder."""
    stem: str
    group: str | None = None


@dataclass(frozen=True)
class Record:
    """The last report written to a folder. It outlives the report's move to history."""

    owner: str
    """The job that wrote it."""
    site: Site
    fingerprint: str
    formats: tuple[str, ...]
    stamp: str
    """The name that the report has, or will have, in history."""
    sizes: dict[str, int]
    summary: Summary
    previous: Summary | None = None
    sent_to: tuple[str, ...] = ()


def read_records(out: Path) -> dict[str, Record]:
    found = ((path.name, read_state(path / RECORD, Record)) for path in sorted(out.glob("*")))
    return {name: record for name, record in found if record}


def is_intact(folder: Path, record: Record) -> bool:
    try:
        return all((folder / name).stat().st_size == size for name, size in record.sizes.items())
    except OSError:
        return False


def new_stamp(folder: Path, last: Record | None) -> str:
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H%M%SZ")
    stamps = (f"{now}-{number}" if number > 1 else now for number in count(1))
    return next(s for s in stamps if not (last and last.stamp == s) and not (folder / HISTORY / s).exists())


def publish(folder: Path, record: Record, files: Mapping[str, bytes]) -> None:
    ours = _shown_files(folder, read_state(folder / RECORD, Record))
    for name in files:
        if name not in ours and os.path.lexists(folder / name):
            raise OutputError(f"{folder / name} is in the way and was not written by this program. Move or rename it.")
    hidden = folder.with_name(f".{folder.name}{UPDATING}")
    incoming = (folder if folder.exists() else hidden) / INCOMING
    try:
        incoming.mkdir(parents=True)
        # Numbered, so that no search for report.pdf finds half of one.
        for number, name in enumerate(record.sizes):
            write_atomically(incoming / str(number), files[name])
        write_state(incoming / RECORD, record)
        if incoming.parent == folder:
            folder.rename(hidden)
    finally:
        _finish_swap(hidden)
        shutil.rmtree(folder / INCOMING, ignore_errors=True)


def retire(folder: Path) -> bool:
    """Move the report to history, if there is one. No file is written, as the disk may be full."""
    if not _shown_files(folder, read_state(folder / RECORD, Record)):
        return False
    _finish_swap(folder.rename(folder.with_name(f".{folder.name}{RETIRING}")))
    return True


def recover(out: Path) -> None:
    for hidden in [*out.glob(f".*{UPDATING}"), *out.glob(f".*{RETIRING}")]:
        _finish_swap(hidden)
    for record in out.glob(f"*/{RECORD}"):
        shutil.rmtree(record.with_name(INCOMING), ignore_errors=True)
    for partial in [*out.glob(f".????????{PARTIAL}"), *out.glob(f"*/.????????{PARTIAL}")]:
        partial.unlink()


def _finish_swap(hidden: Path) -> None:
    """Finish the work on a folder that is out of sight, and bring it back."""
    if not hidden.exists():
        return
    incoming = hidden / INCOMING
    new = read_state(incoming / RECORD, Record)
    if new or hidden.suffix == RETIRING:
        _archive(hidden)
    if new:
        # With the old record gone, a second pass cannot take the new files for the old ones.
        (hidden / RECORD).unlink(missing_ok=True)
        for number, name in enumerate(new.sizes):
            if (incoming / str(number)).exists():
                _move(incoming / str(number), hidden / name)
        (incoming / RECORD).rename(hidden / RECORD)
    shutil.rmtree(incoming, ignore_errors=True)
    if any(hidden.iterdir()):
        hidden.rename(hidden.with_name(hidden.stem.removeprefix(".")))
    else:
        hidden.rmdir()


def _archive(folder: Path) -> None:
    if record := read_state(folder / RECORD, Record):
        for name in _shown_files(folder, record):
            _move(folder / name, folder / HISTORY / record.stamp / name)
        for emptied in {(folder / name).parent for name in record.sizes} - {folder}:
            with suppress(OSError):
                emptied.rmdir()


def _shown_files(folder: Path, record: Record | None) -> list[str]:
    """A file whose namesake is already in history was put there by someone else."""
    if record is None:
        return []
    past = folder / HISTORY / record.stamp
    return [name for name in record.sizes if (folder / name).exists() and not (past / name).exists()]


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    source.rename(target)
