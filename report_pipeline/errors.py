"""Errors that users can act on. Each message names the cause and the remedy."""

from collections.abc import Iterable
from difflib import get_close_matches


class PipelineError(Exception):
    """The root of every expected failure; shown without a traceback."""


class ConfigError(PipelineError):
    """The config or the command line is wrong, whatever the data (exit status 2)."""


class DataError(PipelineError):
    """A data set cannot be read safely."""


class ModelError(PipelineError):
    """The model cannot be fitted to these rows."""


class OutputError(PipelineError):
    """A report cannot be rendered, stored or delivered."""


def suggestion(word: str, known: Iterable[str], most_listed: int = 12) -> str:
    """A sentence offering the nearest known word, or else listing the choices."""
    by_folded = {name.casefold(): name for name in known}
    if close := get_close_matches(word.casefold(), by_folded, n=1):
        return f"Did you mean '{by_folded[close[0]]}'?"
    names = list(by_folded.values())
    more = f" and {len(names) - most_listed} more" if len(names) > most_listed else ""
    return f"The choices are: {', '.join(names[:most_listed])}{more}."
