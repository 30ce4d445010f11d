"""A house style with its files read in, so that it can travel to a worker that shares no disk."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import get_args

from report_pipeline.config.style import SectionName, StyleConfig
from report_pipeline.errors import ConfigError, suggestion

BUILT_IN_TEMPLATES = Path(__file__).parent / "templates"
TEMPLATE_SUFFIXES = (".j2", ".css", ".yaml")
LOGO_SUFFIXES = (".png", ".jpg", ".jpeg")
MOST_LOGO_BYTES = 10_000_000
UPGRADE_STEP = (
    "If it was copied from an earlier release, delete it and make its changes again: words in wording/, looks in the "
    "CSS, and anything else in this release's templates (see docs/style.md)."
)


@dataclass(frozen=True)
class HouseStyle:
    config: StyleConfig = field(default_factory=StyleConfig)
    logo: bytes | None = None
    overrides: Mapping[str, str] = field(default_factory=dict)
    """Template text by its path inside the templates folder."""

    def without_own_sections(self) -> "HouseStyle":
        """A user's own sections are written for one site's full results, and suit no other document."""
        overrides = {name: text for name, text in self.overrides.items() if not name.startswith("sections/")}
        return replace(self, overrides=overrides)


def load_style(config: StyleConfig) -> HouseStyle:
    try:
        return HouseStyle(config, _logo(config.logo), _overrides(config.templates))
    except OSError as error:
        raise ConfigError(f"style: cannot read {error.filename} ({error.strerror}). Check the path.") from None
    except UnicodeDecodeError:
        raise ConfigError(f"style.templates: a file in {config.templates} is not UTF-8. Save it as UTF-8.") from None


def template_names(folder: Path = BUILT_IN_TEMPLATES) -> list[str]:
    files = (path for path in folder.rglob("*") if path.suffix in TEMPLATE_SUFFIXES and not path.name.startswith("."))
    return sorted(path.relative_to(folder).as_posix() for path in files)


def section_template(section: str) -> str:
    return f"sections/{section}.html.j2"


def _logo(path: Path | None) -> bytes | None:
    if path is None:
        return None
    if path.suffix.lower() not in LOGO_SUFFIXES or path.stat().st_size > MOST_LOGO_BYTES:
        raise ConfigError(f"style.logo: {path} must be a PNG or JPEG file of at most 10 MB. Export it as one.")
    return path.read_bytes()


def _overrides(folder: Path | None) -> dict[str, str]:
    if folder is None:
        return {}
    if not folder.is_dir():
        raise ConfigError(f"style.templates: {folder} is not a folder. Check the path.")
    names, built_in = template_names(folder), template_names()
    built_in += map(section_template, get_args(SectionName))
    if name := min(set(names).difference(built_in), default=None):
        raise ConfigError(
            f"style.templates: '{name}' replaces no template. {suggestion(name, built_in)} {UPGRADE_STEP}"
        )
    return {name: (folder / name).read_text(encoding="utf-8-sig") for name in names}
