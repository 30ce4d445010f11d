"""The table being prepared: columns of stacked and joined files and derived ones, lined up on the same rows."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from report_pipeline.config.data import VariableConfig
from report_pipeline.data.names import names_an_identifier
from report_pipeline.data.parse.identifiers import unfilled_identifiers
from report_pipeline.data.parse.interpret import Use, interpret
from report_pipeline.data.parse.levels import anonymous_codes
from report_pipeline.data.parse.missing_codes import undeclared_codes
from report_pipeline.data.parse.values import Fault, Kind, Rules, Values, rules_for
from report_pipeline.data.prepare.stack import stacked_cells, stacked_column, stacked_values
from report_pipeline.data.table import Column, Floats, Mask, Request, Table

Positions = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class File:
    """A table as it was read, and where its rows stand in the working table."""

    name: str
    """Empty where messages need not name it: for the only main file, and for columns that are made here."""
    table: Table
    request: Request
    start: int = 0
    partners: Positions | None = None
    """For a joined file, the position here of each working row's partner, or -1."""
    times: int = 1
    """How many working rows `to_long` made of each. `start` and `partners` count the rows before that."""

    def own(self, positions: Positions) -> Positions:
        """The positions in this file of those working rows that it has a part in."""
        positions = positions if self.times == 1 else np.unique(positions // self.times)
        own = positions - self.start if self.partners is None else np.unique(self.partners[positions])
        return own[(own >= 0) & (own < len(self.table.rows))]


@dataclass(frozen=True, eq=False)
class Question:
    """A fault in working rows, which stops any data set that rests on one of them."""

    column: str
    """Empty for a fault of the whole row."""
    fault: Fault
    via: Positions | None = None
    """Where values are copied between rows: for each row, the faulty row that it rests on, or -1."""

    @property
    def affected(self) -> Mask:
        return self.fault.rows if self.via is None else self.via >= 0


@dataclass(frozen=True, eq=False)
class WorkingColumn:
    """Each file's cells are interpreted on their own, since files differ in their decimal marks and labels."""

    name: str
    files: tuple[File, ...]
    use: Use
    inherited: tuple[Question, ...] = ()
    """The questions about the columns that this one is derived from."""
    is_derived: bool = False
    _readings: dict[Kind, Values] = field(default_factory=dict, init=False)
    _by_file: list[Values] = field(default_factory=list, init=False)

    @cached_property
    def rules(self) -> Rules:
        return rules_for(self.name, self.files[0].table, self.files[0].request)

    @cached_property
    def parts(self) -> list[Column]:
        """The column in each of its files."""
        return [file.table.columns[self.name] for file in self.files]

    @cached_property
    def cells(self) -> pa.ChunkedArray:
        """Those of every working row."""
        return lined_up([part.cells for part in self.parts], self.files)

    def by_file(self) -> list[Values]:
        # In Python 3.11 a cached_property would let only one thread run at a time.
        if not self._by_file:
            self._by_file[:] = self._interpreted(self.rules.declared)
        return self._by_file

    @cached_property
    def values(self) -> Values:
        return self._lined_up(self.by_file())

    @cached_property
    def anonymous(self) -> Floats:
        return anonymous_codes(self.cells, self.rules)

    @property
    def label(self) -> str:
        return self.rules.declared.label or next((part.label for part in self.parts if part.label), self.name)

    @property
    def ordered(self) -> bool:
        declared = self.rules.declared.ordered
        return all(part.ordered for part in self.parts) if declared is None else declared

    def unit(self, values: Values) -> str:
        return self.rules.declared.unit or values.unit or next((part.unit for part in self.parts if part.unit), "")

    def read_as(self, kind: Kind) -> Values:
        if kind not in self._readings:
            plain: dict[str, object] = {} if kind == "categorical" else {"levels": {}, "reference": None}
            declared = self.rules.declared.model_copy(update={"type": kind, **plain})
            self._readings[kind] = self._lined_up(self._interpreted(declared))
        return self._readings[kind]

    def questions_as_key(self) -> list[Question]:
        """The doubts about a column that says which rows belong together."""
        as_written = not self.is_derived and self.files[0].partners is None
        times = self.files[0].times
        faults = unfilled_identifiers(self.anonymous[::times], self.rules) if as_written else ()
        return self._asked(fault.repeated(times) for fault in faults)

    def questions(self, values: Values, judged_on: Mask | None) -> list[Question]:
        """The faults of one reading, and any codes for missing that stand out in the rows of `judged_on`."""
        faults = values.faults
        if judged_on is not None and not self.is_derived:
            faults += undeclared_codes(values, self._each_cell_once(judged_on), stacked_column(self.parts), self.rules)
        return self._asked(faults)

    def _asked(self, faults: Iterable[Fault]) -> list[Question]:
        return [*self.inherited, *(Question(self.name, fault) for fault in faults)]

    def _each_cell_once(self, rows: Mask) -> Mask:
        """One of these rows for each cell, since an unusual value that is copied to every visit looks like a code."""
        file, places = self.files[0], np.flatnonzero(rows)
        if file.times == 1 and file.partners is None:
            return rows
        cells = places // file.times if file.partners is None else file.partners[places // file.times]
        chosen, once = np.full(cells.max(initial=0) + 2, -1), np.zeros(len(rows) + 1, dtype=bool)
        chosen[cells] = places
        once[chosen] = True
        return once[:-1]

    def _interpreted(self, declared: VariableConfig) -> list[Values]:
        rules = (replace(rules_for(self.name, file.table, file.request), declared=declared) for file in self.files)
        return [interpret(part, own, self.use) for part, own in zip(self.parts, rules, strict=True)]

    def _lined_up(self, by_file: list[Values]) -> Values:
        file, values = self.files[0], by_file[0]
        if len(by_file) > 1:
            named = {file.name: part for file, part in zip(self.files, self.parts, strict=True)}
            values = stacked_values(by_file, named, self.rules)
        places = _places(file, len(values.data))
        return values if places is None else values.take(places)


@dataclass
class WorkingTable:
    main: tuple[File, ...]
    """One file, or those that are stacked."""
    uses: Mapping[str, Use] = field(default_factory=dict)
    id_columns: frozenset[str] = frozenset()
    """The columns that identify a subject, whatever their names."""
    joined: list[File] = field(default_factory=list)
    columns: dict[str, WorkingColumn] = field(default_factory=dict)

    @cached_property
    def rows(self) -> NDArray[np.int64]:
        """Each row's number in its own file."""
        rows = np.concatenate([file.table.rows for file in self.main]) if self.main[1:] else self.main[0].table.rows
        return rows if self.times == 1 else np.repeat(rows, self.times)

    @property
    def times(self) -> int:
        return self.main[0].times

    @cached_property
    def file_of_row(self) -> Positions:
        return np.repeat(np.arange(len(self.main)), [len(file.table.rows) * file.times for file in self.main])

    @property
    def subject(self) -> str:
        """The name of what marks a subject with several rows, where the source itself shows it."""
        if any(file.table.subject is not None for file in self.main):
            return next(filter(None, self.main[0].table.headers))
        return "row of the file" if self.times > 1 else ""

    def is_private(self, name: str) -> bool:
        """Whether it holds identifiers, which no message may show."""
        return name in self.id_columns or (names_an_identifier(name) and name != self.main[0].request.options.split_by)

    def add(self, name: str, files: tuple[File, ...]) -> None:
        self.columns[name] = WorkingColumn(name, files, self.uses.get(name, "filter"))

    def make(self, name: str, column: Column, declared: VariableConfig, inherited: Iterable[Question] = ()) -> None:
        """Add a column that no file holds. `data.missing` does not apply to it: a change of -9 is real."""
        file = File("", Table({name: column}, self.rows), Request((name,), {name: declared}))
        use = self.uses.get(name, "filter")
        self.columns[name] = WorkingColumn(name, (file,), use, tuple(inherited), is_derived=True)


def lined_up(cells: list[pa.ChunkedArray], files: tuple[File, ...]) -> pa.ChunkedArray:
    whole = stacked_cells(cells)
    places = _places(files[0], len(whole))
    return whole if places is None else whole.take(pa.array(places, mask=places < 0))


def _places(file: File, size: int) -> Positions | None:
    """For each working row, the place of its cell among those read, or -1. None if they are in place already."""
    if file.times == 1:
        return file.partners
    return np.repeat(np.arange(size) if file.partners is None else file.partners, file.times)


def about_rows(rows: Mask, message: str) -> list[Question]:
    """The question, if any row raises it, whose message quotes no cell."""
    return [Question("", Fault.saying(rows, message))] if rows.any() else []
