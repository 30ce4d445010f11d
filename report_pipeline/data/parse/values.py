"""A column once interpreted, and the cells that could not be."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from report_pipeline.config.terms import as_typed
from report_pipeline.config.variables import VariableConfig
from report_pipeline.data.names import level_key
from report_pipeline.data.parse.cells import as_number
from report_pipeline.data.table import Dialect, Floats, Mask, Request, Table

Kind = Literal["numeric", "date", "categorical"]


@dataclass(frozen=True)
class Rules:
    """Everything that the config and the file say about reading one column."""

    name: str
    declared: VariableConfig
    missing: tuple[str, ...]
    decimal: str | None
    date_order: str | None
    dialect: Dialect

    def setting(self, line: str) -> str:
        """The config line that gives this column a setting."""
        return f"`variables: {{{as_typed(self.name)}: {{{line}}}}}`"

    def declare_missing(self, listed: str) -> str:
        """The sentence that offers to read these cells as missing; none for too many to be markers."""
        markers = ", ".join((*map(as_marker, self.declared.missing), listed))
        return f"If it means missing, set {self.setting(f'missing: [{markers}]')}. " if listed else ""

    def settle(self, listed: str, real: str = "") -> str:
        """The sentences that offer to read doubtful cells as missing, or as they stand."""
        valid = ", ".join((*map(as_marker, self.declared.valid), real or listed or "…"))
        return f"{self.declare_missing(listed)}If it is real, set {self.setting(f'valid: [{valid}]')}."

    def doubting(self, why: str) -> Callable[[str], str]:
        return lambda listed: f"{why}. {self.settle(listed)}"


def rules_for(name: str, table: Table, request: Request) -> Rules:
    declared, options = request.declared(name), request.options
    missing = options.missing + declared.missing
    labels = set(map(level_key, missing))
    missing += tuple(code for code, label in declared.levels.items() if level_key(label) in labels)
    return Rules(name, declared, missing, options.decimal, declared.date_order or options.date_order, table.dialect)


@dataclass(frozen=True)
class Fault:
    """Cells that stop the analysis of any data set that uses their rows."""

    rows: Mask
    explain: Callable[[str], str]
    """What is wrong with a cell, and the remedy. It is given the cells' texts as a YAML list, or "" if many."""

    def placed(self, start: int, size: int) -> Self:
        """A stacked file's fault, among all the rows."""
        return replace(self, rows=np.pad(self.rows, (start, size - start - len(self.rows))))

    def repeated(self, times: int) -> Self:
        return replace(self, rows=np.repeat(self.rows, times))


@dataclass(frozen=True)
class Values:
    kind: Kind
    data: NDArray[Any]
    """Numbers, or days since 1970, with NaN for missing; or places in `levels`, with -1 for missing."""
    levels: tuple[str, ...] = ()
    codes: tuple[tuple[str, str], ...] = ()
    unit: str = ""
    faults: tuple[Fault, ...] = ()
    is_duration: bool = False
    offsets: Floats | None = None
    """For dates, how many days each is ahead of UTC; NaN where it has no zone, and None if none has."""
    is_monthly: bool = False
    """Whether the dates were written without days, and stand for the first of their months."""
    is_inferred: bool = False
    """Whether other cells decided how some are read, as they do for 1,234 or 01/02/2024."""

    @property
    def present(self) -> Mask:
        return self.data >= 0 if self.kind == "categorical" else ~np.isnan(self.data)

    def observed(self, rows: Mask) -> NDArray[Any]:
        """The values that these rows have."""
        known = rows & self.present
        # Far quicker than indexing with a mask whose gaps are scattered.
        return self.data if known.all() else self.data.compress(known)

    @property
    def instants(self) -> Floats:
        """Numbers as they are, and dates in UTC where they have a zone."""
        return self.data if self.offsets is None else self.data - np.nan_to_num(self.offsets)

    @property
    def is_plain(self) -> bool:
        """Whether any of the rows would be read in the same way alone."""
        return not (self.faults or self.is_inferred) and all(level[:1].isalpha() for level in self.levels)

    def overlaid(self, some: Self, places: NDArray[np.intp]) -> Self:
        """The same, but with the cells at these places read as in `some`."""
        origin = np.full(len(self.data), -1)
        origin[places] = np.arange(len(places))
        some = some.take(origin)
        faults = (*some.faults, *(replace(fault, rows=fault.rows & (origin < 0)) for fault in self.faults))
        if self.kind == "categorical":
            return replace(self, faults=faults)
        return replace(some, data=np.where(origin < 0, self.data, some.data), faults=faults, offsets=self.offsets)

    def with_faults(self, faults: Iterable[Fault]) -> Self:
        return replace(self, faults=(*self.faults, *faults))

    def take(self, positions: NDArray[np.intp]) -> Self:
        """The values at these positions, and a missing one for each -1."""
        faults = tuple(replace(fault, rows=np.append(fault.rows, False)[positions]) for fault in self.faults)
        data = self.data[positions]
        data[positions < 0] = -1 if self.kind == "categorical" else np.nan
        return replace(
            self, data=data, faults=faults, offsets=None if self.offsets is None else self.offsets[positions]
        )


def faults_in(rows: Mask, explain: Callable[[str], str] | str) -> tuple[Fault, ...]:
    """The fault of these rows, if there are any."""
    return (Fault(rows, explain if callable(explain) else lambda _: explain),) if rows.any() else ()


def faults_at(flagged: Mask, positions: NDArray[np.int32], explain: Callable[[str], str] | str) -> tuple[Fault, ...]:
    """The same for the rows whose distinct text is flagged."""
    return faults_in(flagged[positions], explain) if flagged.any() else ()


def as_marker(text: str) -> str:
    """A cell's text as it is typed in a config's list. A number needs no quotes there."""
    return as_typed(text) if as_number(text) is None else text
