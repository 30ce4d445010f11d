"""Which inputs a config names. Nothing is read here, so an unchanged rerun stays quick."""

import glob
import hashlib
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from report_pipeline.config.data import DataConfig
from report_pipeline.config.schema import Config
from report_pipeline.data.site_files import SITE, newest_by_site
from report_pipeline.errors import DataError, suggestion

PACKED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst", ".zip")
# What Office, LibreOffice and macOS leave beside a real file.
LEFTOVER_PREFIXES = ("~$", ".~lock.", "._")


@dataclass(frozen=True)
class Input:
    stem: str
    name: str
    path: Path | None = None
    """None for a database query, and for files that are stacked."""
    pattern: Path | None = None
    """Where `data.path` names the site's part of a file name, the pattern of all this site's files."""


def find_inputs(data: DataConfig) -> tuple[Input, ...]:
    if data.sql:
        return (Input("query", "database query"),)
    files = _files(data)
    return (Input("stacked", "stacked files"),) if data.stack else tuple(files.values())


def stacked_files(data: DataConfig) -> dict[str, Path]:
    """Each by its name; or, where folders hold files of one name, by its path from the folder that they share."""
    files = [path.absolute() for path in _files(data)]
    if len({path.name for path in files}) == len(files):
        return {path.name: path for path in files}
    shared = os.path.commonpath([os.path.normpath(path) for path in files])
    return {Path(os.path.relpath(path, shared)).as_posix(): path for path in files}


def stack_labels(data: DataConfig, names: Iterable[str]) -> list[str]:
    """What the `stack` column holds for each of these stacked files: its site, or else its name without the suffix."""
    sites = {}
    if any(SITE in str(pattern) for pattern in data.path):
        inputs = zip(stacked_files(data), _files(data).values(), strict=True)
        sites = {name: input.stem for name, input in inputs if input.pattern}
    return [sites.get(name) or Path(name).with_name(file_input(Path(name)).stem).as_posix() for name in names]


def files_read(input: Input, config: Config) -> tuple[Path, ...]:
    """Every file whose rows reach this input's reports."""
    if config.data.sql:
        return ()
    main = [input.path] if input.path else list(_files(config.data))
    scoring = (config.scoring.path, config.scoring.dictionary) if config.scoring else ()
    return (*main, *(entry.path for entry in config.data.join), *filter(None, scoring))


def joint_digest(digests: Iterable[str | None]) -> str:
    """One hash for several files. That of a single file is its own."""
    known = [digest or "" for digest in digests]
    return known[0] if len(known) == 1 else hashlib.sha256(" ".join(known).encode()).hexdigest()


def side_files(data: DataConfig) -> tuple[Path, ...]:
    """The other files whose content changes how an input is read."""
    return tuple(entry.dictionary for entry in (data, *data.join) if entry.dictionary)


def file_input(path: Path) -> Input:
    inner = Path(path.stem) if path.suffix.lower() in PACKED_SUFFIXES else path
    return Input(inner.stem, path.name, path)


def _files(data: DataConfig) -> dict[Path, Input]:
    joined = {entry.path.resolve() for entry in data.join}
    files: dict[Path, tuple[Path, Input]] = {}
    for pattern in data.path:
        matches = _expand(Path(str(pattern).replace(SITE, "*")))
        # A pattern such as *.csv may catch a joined file too.
        paths = [path for path in matches if path.resolve() not in joined] or matches
        inputs = _site_inputs(pattern, paths) if SITE in str(pattern) else {path: file_input(path) for path in paths}
        for path, input in inputs.items():
            files.setdefault(path.resolve(), (path, input))
    return dict(files.values())


def _site_inputs(pattern: Path, paths: list[Path]) -> dict[Path, Input]:
    if not (newest := newest_by_site(pattern, paths)):
        raise DataError(f"{paths[0].name} has a date where {pattern.name} has {SITE}. Write * in place of the date.")
    return {path: Input(site, path.name, path, Path(str(pattern).replace(SITE, site))) for site, path in newest.items()}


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
