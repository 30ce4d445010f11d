"""Hashes that tell whether a report would come out the same as last time."""

import hashlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

from report_pipeline.config.schema import Config
from report_pipeline.data.sources import side_files
from report_pipeline.house_style import BUILT_IN_TEMPLATES, HouseStyle, template_names
from report_pipeline.version import __version__

if TYPE_CHECKING:
    from report_pipeline.records.dataset import Source

SHAPES_NO_REPORT: dict[str, Any] = {
    **dict.fromkeys(("output", "schedule", "deliver"), True),
    "data": {"path": True, "join": {"__all__": {"path"}}},
    "style": {"logo", "templates"},
}
NOT_IN_A_REPORT = ("index.", "mail/", "wording/runs.")


def combined(*parts: str | None) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def report_fingerprint(settings: str, source: "Source", rows_digest: str) -> str:
    return combined(settings, source.name, source.group, rows_digest)


def file_digest(path: Path | None) -> str | None:
    """None for what is not a readable file; reading it as data will say why."""
    try:
        if path is None or not path.is_file():
            return None
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return None


def choices_digest(config: Config, style: HouseStyle) -> str:
    """The analyst's own part of the settings, which stays the same when the program is upgraded."""
    ignored = SHAPES_NO_REPORT | ({"predict": {"path"}} if config.scoring else {})
    keys = config.model_dump_json(exclude=ignored, exclude_defaults=True)
    templates = (text for name, text in sorted(style.overrides.items()) if not name.startswith(NOT_IN_A_REPORT))
    logo = hashlib.sha256(style.logo or b"").hexdigest()
    return combined(keys, logo, *templates, *map(file_digest, side_files(config.data)))


def settings_digest(config: Config, style: HouseStyle) -> str:
    """Everything but the rows that shapes a report. Where files lie and who gets the report do not."""
    built_in = (name for name in template_names() if not name.startswith(NOT_IN_A_REPORT))
    templates = ((BUILT_IN_TEMPLATES / name).read_text(encoding="utf-8") for name in built_in)
    return combined(__version__, choices_digest(config, style), *templates)
