"""One report's folder, which shows a whole report or none.

New files are first written to `.incoming` inside it. The folder is then renamed out of sight, the last report moves
to `history`, the new one moves in, and the folder gets its name back. Those moves can be repeated, so `recover`
finishes whatever a kill cut short. Only files listed in the folder's record are ever moved, and none is deleted.
"""

import errno
import os
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from report_pipeline.atomic import PARTIAL, copy_permissions, rename, write_atomically
from report_pipeline.errors import OutputError
from report_pipeline.records.listing import DOCUMENTS
from report_pipeline.render.html.file_links import moved_to_history
from report_pipeline.runs.store.record import Record
from report_pipeline.runs.store.state import read_state, write_state

RECORD = ".record.json"
INCOMING = ".incoming"
HISTORY = "history"
UPDATING = ".report-updating"
RETIRING = ".report-retiring"
MOST_LINKED = 8


def read_records(out: Path) -> dict[str, Record]:
    found = ((path.name, read_state(path / RECORD, Record)) for path in sorted(out.glob("[!.]*")))
    return {name: record for name, record in found if record}


def is_locked(folder: Path) -> bool:
    """Whether the folder's record cannot be read, or a swap in it could not be finished."""
    try:
        with suppress(FileNotFoundError, NotADirectoryError):
            (folder / RECORD).open("rb").close()
        return any(_hidden(folder, ending).exists() for ending in (UPDATING, RETIRING))
    except OSError:
        return True


def is_intact(folder: Path, record: Record) -> bool:
    try:
        return all((folder / name).stat().st_size == size for name, size in record.sizes.items())
    except OSError:
        return False


def location(folder: Path, record: Record, name: str) -> Path:
    """Where a file of the folder's last report is, whether or not the report has moved to history."""
    past = folder / HISTORY / record.stamp / name
    return past if past.exists() else folder / name


def latest_history(folder: Path) -> tuple[str, ...]:
    """The main file of each of the latest reports in history, as TIMESTAMP/FILE."""
    try:
        main_files = []
        for past in sorted((folder / HISTORY).iterdir(), reverse=True)[:MOST_LINKED]:
            main = next((name for name in DOCUMENTS if (past / name).exists()), None)
            if main:
                main_files.append(f"{past.name}/{main}")
        return tuple(main_files)
    except OSError:
        return ()


def new_stamp(folder: Path, earlier: Iterable[Record]) -> str:
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H%M%SZ")
    stamps = (f"{now}-{number}" if number > 1 else now for number in count(1))
    used = {version.stamp for version in earlier}
    return next(stamp for stamp in stamps if stamp not in used and not (folder / HISTORY / stamp).exists())


def publish(folder: Path, record: Record, files: Mapping[str, bytes]) -> None:
    last = read_state(folder / RECORD, Record)
    ours = _shown_files(folder, last)
    for name in files:
        if name not in ours and os.path.lexists(folder / name):
            raise OutputError(f"{folder / name} is in the way and was not written by this program. Move or rename it.")
    _require_writable(folder, [*ours, *files])
    hidden = _hidden(folder, UPDATING)
    incoming = (folder if folder.exists() else hidden) / INCOMING
    try:
        incoming.mkdir(parents=True)
        # Numbered, so that no search for report.pdf finds half of one.
        for number, name in enumerate(record.sizes):
            write_atomically(incoming / str(number), files[name], like=location(folder, last, name) if last else None)
        write_state(incoming / RECORD, record, like=folder / RECORD)
        if incoming.parent == folder:
            rename(folder, hidden)
    finally:
        _finish_swap(hidden)
        shutil.rmtree(folder / INCOMING, ignore_errors=True)


def retire(folder: Path) -> bool:
    """Move the report to history, if there is one. It needs no room, as the disk may be full."""
    if not (shown := _shown_files(folder, read_state(folder / RECORD, Record))):
        return False
    _require_writable(folder, shown)
    rename(folder, _hidden(folder, RETIRING))
    _finish_swap(_hidden(folder, RETIRING))
    return True


def recover(out: Path) -> None:
    """Tidy up after a kill. A folder that resists is left as it is, and fails its own report alone."""
    for hidden in [*out.glob(f".*{UPDATING}"), *out.glob(f".*{RETIRING}")]:
        with suppress(OSError):
            _finish_swap(hidden)
    for folder in (out, *out.glob("*/")):
        with suppress(OSError):
            if not folder.name.startswith(".") and (folder / RECORD).exists():
                shutil.rmtree(folder / INCOMING, ignore_errors=True)
            for partial in folder.glob(f".????????{PARTIAL}"):
                partial.unlink()


def _hidden(folder: Path, ending: str) -> Path:
    return folder.with_name(f".{folder.name}{ending}")


def _require_writable(folder: Path, names: list[str]) -> None:
    """Refuse before the folder goes out of sight, where a move that fails would strand it."""
    for place in {folder / HISTORY, folder, *((folder / name).parent for name in names)}:
        if place.exists() and not (place.is_dir() and os.access(place, os.W_OK | os.X_OK)):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))


def _finish_swap(hidden: Path) -> None:
    """Finish the work on a folder that is out of sight, and bring it back."""
    if not hidden.exists():
        return
    incoming = hidden / INCOMING
    old, new = read_state(hidden / RECORD, Record), read_state(incoming / RECORD, Record)
    if old and (new or hidden.suffix == RETIRING):
        _archive(hidden, old)
    if new:
        for subfolder in _subfolders(new):
            (hidden / subfolder).mkdir(exist_ok=True)
            if old:
                copy_permissions(hidden / HISTORY / old.stamp / subfolder, hidden / subfolder)
        # With the old record gone, a second pass cannot take the new files for the old ones.
        (hidden / RECORD).unlink(missing_ok=True)
        for number, name in enumerate(new.sizes):
            if (incoming / str(number)).exists():
                rename(incoming / str(number), hidden / name)
        rename(incoming / RECORD, hidden / RECORD)
    shutil.rmtree(incoming, ignore_errors=True)
    if any(hidden.iterdir()):
        rename(hidden, hidden.with_name(hidden.stem.removeprefix(".")))
    else:
        hidden.rmdir()


def _archive(folder: Path, record: Record) -> None:
    past = folder / HISTORY / record.stamp
    for name in _shown_files(folder, record):
        (past / name).parent.mkdir(parents=True, exist_ok=True)
        if "/" in name:
            copy_permissions((folder / name).parent, (past / name).parent)
        rename(folder / name, past / name)
    # A full disk costs the page its way back to the index, and nothing else.
    with suppress(OSError):
        page = past / "report.html"
        if (moved := moved_to_history(stored := page.read_bytes())) != stored:
            write_atomically(page, moved)
    for emptied in _subfolders(record):
        with suppress(OSError):
            (folder / emptied).rmdir()


def _subfolders(record: Record) -> set[str]:
    return {name.rpartition("/")[0] for name in record.sizes} - {""}


def _shown_files(folder: Path, record: Record | None) -> list[str]:
    """A file whose namesake is already in history was put there by someone else."""
    if record is None:
        return []
    past = folder / HISTORY / record.stamp
    return [name for name in record.sizes if (folder / name).exists() and not (past / name).exists()]
