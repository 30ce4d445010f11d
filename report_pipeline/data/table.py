"""What every reader is asked for, and what it returns: cells that are not yet interpreted."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from report_pipeline.config.data import DataConfig
from report_pipeline.config.variables import VariableConfig
from report_pipeline.data.names import header_key

Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]
Reading = tuple[tuple[str, str], ...]
UNDECLARED = VariableConfig.model_construct()
NO_OPTIONS = DataConfig.model_construct()


@dataclass(frozen=True)
class Request:
    columns: tuple[str, ...] = ()
    """The columns that must be found, as the config spells them."""
    variables: Mapping[str, VariableConfig] = field(default_factory=dict)
    options: DataConfig = NO_OPTIONS
    every_column: bool = False
    optional: tuple[str, ...] = ()
    """Columns that are taken if the source has them."""
    notes: Mapping[str, str] = field(default_factory=dict)
    """For a column, a sentence to add to the error if it is absent."""
    outcome: tuple[str, ...] = ()
    """The columns that the outcome is or is derived from."""
    spare: int = 0
    """How many columns outside the request to keep, as they may group the rows."""
    on_header: Callable[[Sequence[str], Collection[str]], None] | None = None
    """Told of the headers and of the requested columns among them, before the rows are read."""

    def declared(self, name: str) -> VariableConfig:
        if name in self.variables:
            return self.variables[name]
        alike = (entry for entry in self.variables if entry not in self.columns)
        return next((self.variables[entry] for entry in alike if header_key(entry) == header_key(name)), UNDECLARED)


@dataclass(frozen=True)
class Column:
    cells: pa.ChunkedArray
    """Text, numbers or dates, as the source holds them."""
    label: str = ""
    unit: str = ""
    value_labels: Mapping[str, str] = field(default_factory=dict)
    """A label for each code, in the source's own order."""
    nominal: bool | None = None
    """Whether the source marks the codes as categories; None where the format cannot say."""
    closed: bool = False
    """Whether the value labels list every allowed value."""
    declares_missing: bool = False
    """Whether the source names codes for missing in this column, which are then blank already."""
    ordered: bool = False
    """Whether the source says that the categories have an order."""
    is_duration: bool = False
    """Whether the cells are spans of time, in `unit`."""
    offsets: Floats | None = None
    """For derived dates, as in `Values`."""


@dataclass(frozen=True)
class Dialect:
    """What the rest of a file says about how its values are written."""

    separator: str = ""
    marks: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """For each decimal mark, the numbers of the rows that prove it."""
    quotes_na: bool | None = None
    """Whether NA is in quotes, where a file quotes its text and nothing else, as R does."""

    @property
    def decimal(self) -> str:
        proven = [mark for mark, rows in self.marks.items() if rows]
        return proven[0] if len(proven) == 1 else ""

    def among(self, rows: NDArray[np.int64]) -> "Dialect":
        """What these rows alone say."""
        return replace(self, marks={mark: rows[np.isin(rows, own)].tolist() for mark, own in self.marks.items()})


@dataclass(frozen=True)
class Table:
    columns: Mapping[str, Column]
    rows: NDArray[np.int64]
    """The source's own number for each row."""
    margin: tuple[pa.ChunkedArray, ...] = ()
    """Leading columns outside the request, where a row may be captioned "Total"."""
    reading: Reading = ()
    dialect: Dialect = Dialect()
    sha256: str = ""
    headers: tuple[str, ...] = ()
    spare: Mapping[str, pa.ChunkedArray] = field(default_factory=dict)
    redcap: Mapping[str, pa.ChunkedArray] = field(default_factory=dict)
    """In a REDCap export, each row's record, event, instrument and instance."""
    subject: pa.ChunkedArray | None = None
    """Each row's subject, where the source itself says that one has several rows."""
