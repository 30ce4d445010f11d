"""YAML text to a validated config, with errors that give the line."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from report_pipeline.config.schema import Config
from report_pipeline.errors import ConfigError

Schema = TypeVar("Schema", bound=BaseModel)
KeyPath = tuple[str | int, ...]

MOST_BYTES = 1_000_000
MOST_VALUES = 100_000
# Marks that look like YAML's quotes or spaces, but would become part of the value.
LOOKALIKES = re.compile(r"^[“‘„][^”’“]*[”’“]?$|(^|:|^-)\xa0|\xa0(#|$)|\u200b")
# JSON writes a character such as an emoji as two escapes, which libyaml refuses.
ESCAPED_PAIR = re.compile(rb"(?i)(?<!\\)(\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})+")


class _Loader(yaml.composer.Composer, yaml.CBaseLoader):
    """libyaml parses, since it allows JSON's tabs. Python composes, since deep nesting would overflow the C stack."""

    def __init__(self, raw: bytes) -> None:
        yaml.CBaseLoader.__init__(self, ESCAPED_PAIR.sub(lambda pair: json.loads(b'"%b"' % pair[0]).encode(), raw))
        yaml.composer.Composer.__init__(self)


def load_config(path: Path) -> Config:
    try:
        with path.open("rb") as stream:
            raw = stream.read(MOST_BYTES + 1)
    except OSError as error:
        raise ConfigError(f"{path}: cannot read the config ({error.strerror}). Check the path.") from None
    if len(raw) > MOST_BYTES:
        raise ConfigError(f"{path}: over 1 MB, so not a config. For a data file use `quick` or `init`.")
    if not raw.strip():
        raise ConfigError(f"{path}: the config is empty. Draft one with `report-pipeline init DATA`.")
    lines: dict[KeyPath, int] = {}
    try:
        given = _plain(_Loader(raw).get_single_node(), (), lines)
    except yaml.error.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise ConfigError(
            f"{path}{line}: not valid YAML ({error.problem}). Use plain spaces, not tabs or no-break spaces, and no "
            "``` lines. Put quotes around text that holds a colon or starts with a symbol; single quotes around a "
            "Windows path."
        ) from None
    except (yaml.YAMLError, UnicodeError):
        raise ConfigError(f"{path}: the encoding is not UTF-8. Save the config as UTF-8 text.") from None
    except RecursionError:
        raise ConfigError(f"{path}: nested too deeply. Remove any alias that refers to itself.") from None
    except ValueError as error:
        raise ConfigError(f"{path}, {error}") from None
    return validated(Config, given, origin=str(path), folder=path.absolute().parent, lines=lines)


def validated(
    schema: type[Schema],
    given: Any,
    origin: str,
    folder: Path | None = None,
    lines: Mapping[KeyPath, int] | None = None,
) -> Schema:
    """Validate plain values; relative paths are taken from `folder`, or else the working directory."""
    try:
        return schema.model_validate(given, context={"folder": folder or Path.cwd()})
    except ValidationError as error:
        faults = error.errors()
        # A list that lost its items to errors is also reported as too short, which helps nobody.
        causes = [fault for fault in faults if fault["type"] != "too_short"] or faults
        raise ConfigError("\n".join(_explain(fault, origin, lines or {}) for fault in causes)) from None


def _scalar(node: yaml.ScalarNode) -> str | None:
    text: str = node.value
    if not node.style and LOOKALIKES.search(text):
        raise ValueError(
            f"line {node.start_mark.line + 1}: has curly quotes or an invisible or no-break space, as pasted text "
            "often does. Type the line again, with straight quotes and plain spaces."
        )
    return None if not node.style and text in ("", "~", "null") else text


def _plain(node: yaml.Node | None, at: KeyPath, lines: dict[KeyPath, int]) -> Any:
    """Keep scalars as text, since YAML would turn No into False and 010 into 8."""
    if node is None:
        return {}
    lines.setdefault(at, node.start_mark.line + 1)
    if len(lines) > MOST_VALUES:
        raise ValueError(f"line {lines[at]}: more than {MOST_VALUES:,} values. Shorten the config.")
    if isinstance(node, yaml.ScalarNode):
        return _scalar(node)
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item, (*at, position), lines) for position, item in enumerate(node.value)]
    mapping: dict[str, Any] = {}
    for key, value in node.value:
        line = key.start_mark.line + 1
        if not isinstance(key.value, str) or (name := _scalar(key) or key.value) in mapping:
            raise ValueError(f"line {line}: the key '{key.value}' is repeated or is not a name. Give each key once.")
        lines[(*at, name)] = line
        mapping[name] = _plain(value, (*at, name), lines)
    return mapping


def _explain(fault: Mapping[str, Any], origin: str, lines: Mapping[KeyPath, int]) -> str:
    at: KeyPath = fault["loc"]
    # A URL typed in the wrong place may hold a password.
    given = re.sub(r"://\S*", "://…", repr(fault["input"]))[:60]
    located = at
    if fault["type"] == "value_error":
        message = str(fault["ctx"]["error"])
        if message.startswith("unknown key"):
            located = (*at, message.split("'")[1])
    elif fault["type"] == "missing":
        message = "this key is required. Add it."
    elif fault["type"] in ("model_type", "dict_type"):
        message = f"expected keys and values, as in {{key: value}}, but found {given}."
    else:
        message = f"{fault['msg'].replace('Input', 'the value').replace('Tuple', 'the list')}, but is {given}."
    line = next((lines[located[:depth]] for depth in range(len(located), 0, -1) if located[:depth] in lines), None)
    key = "".join(f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in at).lstrip(".")
    return ": ".join(filter(None, (f"{origin}, line {line}" if line else origin, key, message)))
