"""The typed table that the data stage hands to the model stage."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from numpy.typing import NDArray

Role = Literal["id", "cluster", "order"]


@dataclass(frozen=True)
class Variable:
    name: str
    """The column as the config spells it."""
    label: str
    unit: str = ""
    per: float | None = None
    meaningful_difference: float | None = None
    levels: tuple[str, ...] = ()
    """A categorical column's levels in display order; empty for a numeric one."""
    reference: str | None = None
    codes: tuple[tuple[str, str], ...] = ()
    """(code, level) pairs, where the file holds codes and the levels are their labels."""
    date_origin: date | None = None
    """Set for a date column, whose values are days since this date."""


@dataclass(frozen=True)
class Exclusion:
    cause: Literal["where", "totals", "missing"]
    rows: int
    detail: str = ""
    """The condition in plain words ("Age at least 18"), or the label of the column that was missing."""


@dataclass(frozen=True)
class Source:
    name: str
    """The file's name without its folder, "database query" or "data frame"."""
    sha256: str
    group: str | None = None
    """The split_by value."""
    reading: tuple[tuple[str, str], ...] = ()
    """How the file was read, such as ("encoding", "cp1252") or ("sheet", "Data")."""


@dataclass(frozen=True)
class Dataset:
    frame: pd.DataFrame
    """The analysed columns, float64 or categorical, NaN where missing. The index holds source row numbers."""
    variables: Mapping[str, Variable]
    source: Source
    exclusions: tuple[Exclusion, ...] = ()
    """Rows that were read but are not in the frame."""
    roles: Mapping[Role, NDArray[np.float64]] = field(default_factory=dict)
    """A value for each row, NaN where missing: anonymous codes for `id` and `cluster`, and sort keys for `order`."""

    @property
    def rows_read(self) -> int:
        return len(self.frame) + sum(exclusion.rows for exclusion in self.exclusions)
