"""Cells as text, and the usual ways of writing that a value is missing."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from report_pipeline.data.table import Mask

SPREADSHEET_ERRORS = ("#n/a", "#na", "#nv", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!")
MARKERS = frozenset(
    ("", ".", "?", "na", "n/a", "n.a.", "nan", "nat", "null", "(null)", "<na>", "\\n", *SPREADSHEET_ERRORS)
)
DASHES = frozenset(("-", "--", "---", "–", "—"))
# Among words these can be levels: a negative test, or a deliberate "Missing" group.
NUMBER_MARKERS = MARKERS | DASHES | {"missing", ".."}
# These may be levels too, so they are only ever asked about.
NO_ANSWER = re.compile(
    r"(?i)missing|refus|declined|unknown|^(unk|n/?[dk]|dk)$|do ?n.?t know|no (answer|response|reply|data)|prefer not"
    r"|not (known|applicable|ascertained|recorded|asked|answered|done|stated|available|reported|assessed|tested)"
    r"|pending|unbekannt|keine angabe|inconnu|ne sait pas|desconocid|no sabe|onbekend"
)
# A trial on this many cells rules out most readings of a column.
PROBE_CELLS = 64
PADDING = " \t\r\n\0\xa0\u2009\u200b\u202f\u3000\ufeff"


@dataclass(frozen=True)
class Distinct:
    """A column's distinct texts, so that each is interpreted once."""

    texts: pa.StringArray
    positions: NDArray[np.int32]
    """For each row, the place of its text."""

    @property
    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.positions, minlength=len(self.texts))


def distinct(cells: pa.ChunkedArray) -> Distinct:
    encoded = pc.dictionary_encode(cells, null_encoding="encode")
    if not len(encoded):
        return Distinct(pa.array([], pa.string()), np.zeros(0, np.int32))
    # Every chunk shares one dictionary.
    texts = pc.utf8_trim(encoded.chunks[-1].dictionary.cast(pa.string()).fill_null(""), PADDING)
    if pc.any(pc.starts_with(texts, '="')).as_py():
        # Exports write ="007" so that Excel leaves the text alone.
        texts = pc.replace_substring_regex(texts, '^="([^"]*)"$', r"\1")
    return Distinct(texts, np.concatenate([chunk.indices.to_numpy() for chunk in encoded.chunks]))


def is_text(cells: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type))


def as_text(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Arrow would write a long whole number with an exponent."""
    if not pa.types.is_floating(cells.type):
        return cells.cast(pa.string())
    whole = pc.and_(pc.equal(pc.floor(cells), cells), pc.less(pc.abs(cells), 2.0**63))
    return pc.if_else(whole, cells.cast(pa.int64(), safe=False).cast(pa.string()), cells.cast(pa.string()))


def has_letters(cells: pa.Array | pa.ChunkedArray) -> bool:
    """False only if no cell has a letter. Letters sort after digits and signs, so the largest byte tells at once."""
    chunks = cells.chunks if isinstance(cells, pa.ChunkedArray) else [cells]
    return any(np.frombuffer(chunk.buffers()[2] or b"", np.uint8).max(initial=0) >= ord("A") for chunk in chunks)


def matches(texts: pa.Array | pa.ChunkedArray, pattern: str) -> Mask:
    return to_mask(pc.match_substring_regex(texts, pattern))


def among(texts: pa.Array, words: Iterable[str]) -> Mask:
    """Which texts are one of the words, in any letter case."""
    return to_mask(pc.is_in(pc.utf8_lower(texts), pa.array([word.strip().lower() for word in words], pa.string())))


def to_mask(flags: pa.Array | pa.ChunkedArray) -> Mask:
    return np.asarray(flags.fill_null(False) if flags.null_count else flags, dtype=bool)


def cell_text(value: Any) -> str:
    """A Python value as a person would type it; floats keep every digit."""
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0")
    return "" if value is None else str(value)


def as_number(text: str) -> float | None:
    """A number typed in the config, or None."""
    try:
        number = float(text)
    except ValueError:
        return None
    return number if np.isfinite(number) and "_" not in text else None
