"""The sentences by key: the built-in ones, the user's own over them, and the overlays that hold for an analysis."""

import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import Any

import yaml

from report_pipeline.errors import OutputError, suggestion
from report_pipeline.house_style import BUILT_IN_TEMPLATES, template_names

FILES = tuple(name for name in template_names() if name.startswith("wording/"))
OVERLAY = "when_"
Sentences = dict[str, str]


@lru_cache(maxsize=64)
def overlaid(files: tuple[tuple[str, str], ...], overlays: tuple[str, ...]) -> Sentences:
    if overlays:
        sentences, prefix = overlaid(files, overlays[:-1]), overlays[-1] + "."
        return _over(
            sentences, {key.removeprefix(prefix): it for key, it in sentences.items() if key.startswith(prefix)}
        )
    sentences = _built_in()
    for name, text in files:
        sentences = _over(sentences, _known(name, _read(name, text)))
    return sentences


def plain_key(key: str) -> str:
    """The key of which "key/variant" is a special case."""
    return key.partition("/")[0]


def _over(sentences: Sentences, given: Sentences) -> Sentences:
    """A sentence replaces its special cases too, unless they are given."""
    return {key: given.get(plain_key(key), sentence) for key, sentence in sentences.items()} | given


@cache
def _built_in() -> Sentences:
    sentences: Sentences = {}
    for name in FILES:
        sentences |= _read(name, (BUILT_IN_TEMPLATES / name).read_text(encoding="utf-8"))
    # Without its overlay such a sentence says nothing, as does a check's advice where there is nothing to do.
    silent = [key.partition(".")[2] for key in sentences if key.startswith(OVERLAY)]
    silent += [key.removesuffix("brief") + "advice" for key in sentences if re.fullmatch(r"checks\..*\.brief", key)]
    return dict.fromkeys(silent, "") | sentences


def _known(name: str, given: Sentences) -> Sentences:
    """Under today's keys. A sentence that reports no longer have is left out, and any other key is a mistake."""
    moved = _read("", (BUILT_IN_TEMPLATES / "moved_wording.txt").read_text(encoding="utf-8"))
    given = {moved.get(key, key): sentence for key, sentence in given.items() if moved.get(key) != ""}
    if unknown := [key for key in given if key not in _built_in()]:
        raise OutputError(
            f"style.templates: {name} has the key '{unknown[0]}', which no sentence has. "
            f"{suggestion(unknown[0], _built_in())}"
        )
    return given


def _read(name: str, text: str) -> Sentences:
    try:
        return dict(_flattened(yaml.load(text, yaml.CBaseLoader) or {}, ""))
    except (yaml.YAMLError, AttributeError) as error:
        raise OutputError(f"style.templates: {name} must hold keys and sentences in YAML ({error}).") from None


def _flattened(tree: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, branch in tree.items():
        if isinstance(branch, str):
            yield prefix + key, branch
        else:
            yield from _flattened(branch, f"{prefix}{key}.")
