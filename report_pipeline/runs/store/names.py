"""Folder names that are safe on every system, never collide, and stay with their site."""

import os
import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from itertools import chain, count
from pathlib import Path, PurePosixPath

from report_pipeline.data.names import level_key
from report_pipeline.runs.plain_text import one_line
from report_pipeline.runs.store.folder import INCOMING
from report_pipeline.runs.store.record import ALL_SITES, Site

MOST_NAME_BYTES = 60
FEWEST_NAME_BYTES = 24
# Windows takes 259 characters. A file in the history of a folder that is out of sight needs this many beside the name.
LONGEST_PATH, PATH_RESERVE = 259, 100
WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


def slug(text: str, most_bytes: int = MOST_NAME_BYTES) -> str:
    """Letters and digits of any script are kept. With no dot, a slug cannot be `index.html` or a hidden file."""
    folded = unicodedata.normalize("NFKC", text).lower()
    kept = "".join(c if c == "_" or unicodedata.category(c)[0] in "LMN" else " " for c in folded)
    name = "-".join(kept.split()).encode()[:most_bytes].decode(errors="ignore").strip("-") or "report"
    return f"{name}-report" if WINDOWS_DEVICE.fullmatch(name) else name


def relative(path: Path, out: Path) -> str:
    """A path as seen from the output folder, so that a project can move without losing its history."""
    real = path.absolute().parent.resolve() / path.name
    seen = Path(os.path.relpath(real, out)) if real.drive == out.drive else real
    return os.fsencode(seen.as_posix()).decode(errors="backslashreplace")


class Names:
    """Hands out one job's folder names, given its current files and the sites that already have a folder."""

    def __init__(
        self,
        out: Path,
        files: Sequence[Site],
        known: Mapping[str, Site],
        moved: Mapping[str, Site],
        pools: bool = False,
    ) -> None:
        self._files = len(files)
        self._sources: dict[str, set[str]] = {}
        for file in files:
            self._sources.setdefault(file.stem, set()).add(file.source)
        self._most_bytes = max(FEWEST_NAME_BYTES, min(MOST_NAME_BYTES, LONGEST_PATH - PATH_RESERVE - len(str(out))))
        self._given = {replace(moved.get(site.source, site), group=site.group): name for name, site in known.items()}
        self._taken = {_folded(path.name) for path in out.glob("*") if not _is_vacant(path)} | set(map(_folded, known))
        self._known_in: dict[str, list[Site]] = {}
        for site in self._given:
            self._known_in.setdefault(site.source, []).append(site)
        # Named now, so that which of two look-alikes gets the plain name does not hang on which is read first.
        for file in [ALL_SITES, *files] if pools else files:
            self.name(file)

    def name(self, site: Site) -> str:
        if site not in self._given:
            plain = slug(" ".join(filter(None, (self.file_label(site), site.group))), self._most_bytes)
            marked = (f"{plain}-{sha256(ascii((site, n)).encode()).hexdigest()[:6]}" for n in count())
            self._given[site] = next(name for name in chain([plain], marked) if _folded(name) not in self._taken)
            self._taken.add(_folded(self._given[site]))
        return self._given[site]

    def follow_respellings(self, file: Site, groups: Collection[str | None]) -> None:
        """A site keeps its folder when North becomes NORTH, as the two are one value in the data."""
        absent = {
            level_key(site.group): site for site in self.sites_of(file) if site.group and site.group not in groups
        }
        for group in filter(None, groups):
            site = replace(file, group=group)
            if site not in self._given and (earlier := absent.pop(level_key(group), None)):
                self._given[site] = self._given[earlier]

    def sites_of(self, file: Site) -> list[Site]:
        """The sites in a file that had a folder before this run."""
        return self._known_in.get(file.source, [])

    def file_label(self, site: Site) -> str:
        """The stem, or as much of the path as tells the file from others of that stem."""
        others = [PurePosixPath(source).parts for source in self._sources.get(site.stem, set()) - {site.source}]
        if not others or site == ALL_SITES:
            return site.stem
        parts = PurePosixPath(site.source).parts
        lengths = (n for n in range(2, len(parts)) if all(other[-n:] != parts[-n:] for other in others))
        return "/".join(parts[-next(lengths, len(parts)) :])

    def label(self, site: Site) -> str:
        if site == ALL_SITES:
            return "All sites"
        if site.group is None:
            return one_line(self.file_label(site))
        return one_line(site.group if self._files == 1 else f"{site.group} ({self.file_label(site)})")


def _folded(name: str) -> str:
    """Equal for names that Windows or macOS would take for the same."""
    return unicodedata.normalize("NFKC", name.upper().casefold())


def _is_vacant(path: Path) -> bool:
    """An empty folder may have been made ready for a report, with that site's permissions."""
    try:
        return path.name == slug(path.name) and all(entry.name == INCOMING for entry in path.iterdir())
    except OSError:
        return False
