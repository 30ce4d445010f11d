"""Errors that users can act on. Each message names the cause and the remedy."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Self

# Unicode keeps these three noncharacters for a program's own use.
PRIVATE = re.compile("\ufdd0([0-9a-f]*)\ufdd1(.*?)\ufdd2", re.DOTALL)


def private(text: object, instead: str = "…") -> str:
    """Mark the part of an error's message that comes from the data; `instead` stands for it in the safe text.

    The text is encoded, so that it can neither end its own mark nor be read in a message that goes astray.
    """
    return f"\ufdd0{_revealed(str(text)).encode(errors='replace').hex()}\ufdd1{instead}\ufdd2"


def _revealed(message: str) -> str:
    return PRIVATE.sub(lambda mark: bytes.fromhex(mark[1]).decode(errors="replace"), message)


class PipelineError(Exception):
    """The root of every expected failure. `str(error)` leaves out the private parts, so it may be mailed and stored."""

    def __init__(self, message: str) -> None:
        super().__init__(PRIVATE.sub(r"\2", message))
        self.marked = message
        """The message with its marks, for quoting inside another error."""
        if self.full != str(self):
            self.add_note(f"In full: {self.full}")

    @property
    def full(self) -> str:
        """The message with the data's own values, for `check` and the terminal."""
        return _revealed(self.marked)

    def within(self, place: str) -> Self:
        """The same error, with the file or key that it arose in at the front."""
        return type(self)(f"{place}: {self.marked}")


class ConfigError(PipelineError):
    """The config or the command line is wrong, whatever the data (exit status 2)."""


class DataError(PipelineError):
    """A data set cannot be read safely."""


class ModelError(PipelineError):
    """The model cannot be fitted to these rows."""


class OutputError(PipelineError):
    """A report cannot be rendered, stored or delivered."""


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that this may be a slip for."""
    by_folded = {name.casefold(): name for name in known}
    close = get_close_matches(word.casefold(), by_folded, n=1)
    return by_folded[close[0]] if close else None


def suggestion(word: str, known: Iterable[str], most_listed: int = 12) -> str:
    """A sentence offering the nearest known word, or else listing the choices."""
    names = list({name.casefold(): name for name in known}.values())
    if close := nearest(word, names):
        return f"Did you mean '{close}'?"
    more = f" and {len(names) - most_listed} more" if len(names) > most_listed else ""
    return f"The choices are: {', '.join(names[:most_listed])}{more}."
