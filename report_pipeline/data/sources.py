"""Which inputs a config names. Nothing is read here, so an unchanged rerun stays quick."""

import glob
from dataclasses import dataclass
from pathlib import Path

from report_pipeline.config.data import DataConfig
from report_pipeline.errors import DataError, suggestion

PACKED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst", ".zip")
# What Office, LibreOffice and macOS leave beside a real file.
LEFTOVER_PREFIXES = ("~$", ".~lock.", "._")


@dataclass(frozen=True)
class Input:
    stem: str
    name: str
    path: Path | None = None
    """None for a database query."""


def find_inputs(data: DataConfig) -> tuple[Input, ...]:
    if data.sql:
        return (Input("query", "database query"),)
    files: dict[Path, Path] = {}
    for pattern in data.path:
        for path in _expand(pattern):
            files.setdefault(path.resolve(), path)
    return tuple(file_input(path) for path in files.values())


def side_files(data: DataConfig) -> tuple[Path, ...]:
    """The other files whose content changes how an input is read."""
    return (data.dictionary,) if data.dictionary else ()


def file_input(path: Path) -> Input:
    inner = Path(path.stem) if path.suffix.lower() in PACKED_SUFFIXES else path
    return Input(inner.stem, path.name, path)


def _expand(pattern: Path) -> list[Path]:
    try:
        if pattern.is_dir():
            raise DataError(f"{pattern} is a folder. Name a file, or a pattern such as {pattern / '*.csv'}.")
        if pattern.exists():
            return [pattern]
        # The part that exists is taken literally, whatever characters its folders have.
        folder = next(parent for parent in pattern.absolute().parents if parent.is_dir())
        rest = pattern.absolute().relative_to(folder)
        matches = [folder / match for match in glob.glob(str(rest), root_dir=folder, recursive=True)]  # noqa: PTH207
        if files := sorted(path for path in matches if path.is_file() and not path.name.startswith(LEFTOVER_PREFIXES)):
            return files
        neighbours = sorted(path.name for path in folder.iterdir())
    except OSError as error:
        raise DataError(f"{pattern}: cannot be read ({error.strerror}). Check data.path.") from None
    if glob.has_magic(str(rest)):
        raise DataError(f"no file matches {pattern}. Check data.path, which is relative to the config.")
    hint = suggestion(rest.parts[0], neighbours, most_listed=6) if neighbours else ""
    raise DataError(f"{pattern}: no such file. Check data.path, which is relative to the config. {hint}".strip())
