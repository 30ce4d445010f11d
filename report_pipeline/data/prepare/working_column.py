"""One column of the table being prepared: its cells in each file, lined up on the working rows, and their faults."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from report_pipeline.config.variables import VariableConfig
from report_pipeline.data.names import names_a_grouping
from report_pipeline.data.parse.cells import distinct, is_text, matches
from report_pipeline.data.parse.identifiers import anonymous_codes, placeholder_keys, unfilled_identifiers
from report_pipeline.data.parse.interpret import Use, interpret
from report_pipeline.data.parse.missing_codes import undeclared_codes
from report_pipeline.data.parse.numbers import BELOW_LIMIT, LIMIT, STRICT_LIMIT, without_noise
from report_pipeline.data.parse.spellings import second_spellings
from report_pipeline.data.parse.values import Fault, Kind, Rules, Values, faults_in, rules_for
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
    repeats: Positions | None = None
    """Where its keys repeat, the position for each of its rows of the one that stands for them."""
    is_averaged: bool = False
    """Whether that one stands for their mean."""
    stem: str = ""
    """For a stacked file or sheet, its value in the new column."""
    times: int = 1
    """How many working rows `to_long` made of each. `start` and `partners` count the rows before that."""

    @cached_property
    def is_copied(self) -> bool:
        """Whether any of its rows stands in several working rows."""
        return self.times > 1 or (self.partners is not None and np.bincount(self.partners + 1)[1:].max() > 1)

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
    def limit_rule(self) -> Literal["value", "half"] | None:
        return self.rules.declared.limits

    @cached_property
    def limits(self) -> NDArray[np.int8] | None:
        """Under `limits`, -2 for a cell such as <2, -1 for ≤2, 1 for ≥90, 2 for >90, and 0 for any other."""
        if not (self.limit_rule and is_text(self.cells)):
            return None
        words = distinct(self.cells)
        limited, below, strict = (matches(words.texts, pattern) for pattern in (LIMIT, BELOW_LIMIT, STRICT_LIMIT))
        return (limited * np.where(below, -1, 1) * (1 + strict)).astype(np.int8)[words.positions]

    def for_tests(self, numbers: Any) -> Floats:
        """A result of <60 counts as 60 in arithmetic, but is below 60 in a test."""
        if self.limits is None or self.files[0].is_averaged:
            return numbers
        return numbers + np.fix(self.limits / 2) * 1e-8 * np.maximum(np.abs(numbers), 1e-6)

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

    def settled_on(self, kept: Callable[[], Mask]) -> Self:
        """The column as these rows alone would have it read. Its other rows are then read as the same kind."""
        whole = self.by_file()
        is_plain = len({values.kind for values in whole}) == 1 and all(values.is_plain for values in whole)
        if self.is_derived or is_plain:
            return self
        places = [file.own(np.flatnonzero(kept())) for file in self.files]
        if sum(map(len, places)) == sum(len(values.data) for values in whole):
            return self
        readings = {at: self._read_alone(at, own) for at, own in enumerate(places) if len(own)}
        if len(kinds := {values.kind for values in readings.values() if values.present.any()}) != 1:
            return self
        if {values.kind for values in whole} != kinds:
            whole = self._interpreted(self.rules.declared.model_copy(update={"type": kinds.pop()}))
        settled = replace(self)
        for at, rest in enumerate(whole):
            is_read = at in readings and readings[at].kind == rest.kind
            settled._by_file.append(rest.overlaid(readings[at], places[at]) if is_read else rest)
        return settled

    def _read_alone(self, at: int, places: Positions) -> Values:
        """Some rows of one file, as if it had no others."""
        rules, part = self._rules_in(at), self.parts[at]
        rules = replace(rules, dialect=rules.dialect.among(self.files[at].table.rows[places]))
        return interpret(replace(part, cells=part.cells.take(places)), rules, self.use)

    def placeholders(self, codes: NDArray[np.int64] | None = None) -> list[Question]:
        """Keys that stand for nobody. With a join's `codes`, one row is enough to find a false partner."""
        rows = slice(None, None, self.files[0].times)
        cells = self.cells if rows.step == 1 else self.cells[rows]
        own = np.nan_to_num(self.anonymous[rows], nan=-1).astype(np.int64) if codes is None else codes
        faults = placeholder_keys(cells, own, self.rules, fewest_rows=2 if codes is None else 1)
        return self.asked(fault.repeated(rows.step) for fault in faults)

    def questions_as_key(self) -> list[Question]:
        """The doubts about a column that says which rows are one subject's or one cluster's."""
        return [*self.unfilled(), *self.placeholders()]

    def unfilled(self) -> list[Question]:
        as_written = not self.is_derived and self.files[0].partners is None
        times = self.files[0].times
        faults = unfilled_identifiers(self.anonymous[::times], self.rules) if as_written else ()
        return self.asked(fault.repeated(times) for fault in faults)

    def questions(self, values: Values, judged_on: Mask | None) -> list[Question]:
        """The faults of one reading, and any codes for missing or second spellings in the rows of `judged_on`."""
        faults = values.faults
        if judged_on is not None:
            faults += self.codes(values, judged_on) + self.spellings(values, judged_on)
        return self.asked(faults)

    def codes(self, values: Values, rows: Mask) -> tuple[Fault, ...]:
        if self.is_derived or self.files[0].is_averaged:
            return ()
        # A pile at >999 is no code for missing.
        rows = rows if self.limits is None else rows & (self.limits == 0)
        return undeclared_codes(values, self.each_cell_once(rows), stacked_column(self.parts), self.rules)

    def spellings(self, values: Values, rows: Mask, tested: Sequence[str] = ()) -> tuple[Fault, ...]:
        """The names of places and people may well be alike, and a derived column's levels were chosen."""
        is_name = self.is_derived or names_a_grouping(self.name)
        return () if is_name else second_spellings(values, rows, self.rules, tested)

    def asked(self, faults: Iterable[Fault]) -> list[Question]:
        return [*self.inherited, *(Question(self.name, fault) for fault in faults)]

    def each_cell_once(self, rows: Mask) -> Mask:
        """One of these rows for each cell, since an unusual value that is copied to every visit looks like a code."""
        if not (file := self.files[0]).is_copied:
            return rows
        places = np.flatnonzero(rows)
        cells = places // file.times if file.partners is None else file.partners[places // file.times]
        chosen, once = np.full(cells.max(initial=0) + 2, -1), np.zeros(len(rows) + 1, dtype=bool)
        chosen[cells] = places
        once[chosen] = True
        return once[:-1]

    def _interpreted(self, declared: VariableConfig) -> list[Values]:
        return [
            interpret(part, replace(self._rules_in(at), declared=declared), self.use)
            for at, part in enumerate(self.parts)
        ]

    def _rules_in(self, place: int) -> Rules:
        return rules_for(self.name, self.files[place].table, self.files[place].request)

    def _lined_up(self, by_file: list[Values]) -> Values:
        file, values = self.files[0], by_file[0]
        if len(by_file) > 1:
            named = {file.name: part for file, part in zip(self.files, self.parts, strict=True)}
            values = stacked_values(by_file, named, self.rules)
        if file.is_averaged and file.repeats is not None and values.kind != "categorical":
            values = _averaged(values, file.repeats)
        places = _places(file, len(values.data))
        return values if places is None else values.take(places)


def _averaged(values: Values, firsts: Positions) -> Values:
    """At each key's first row, the mean of the values that its rows have."""
    keys, size = firsts[values.present], len(firsts)
    with np.errstate(invalid="ignore"):
        means = np.bincount(keys, values.data[values.present], size) / np.bincount(keys, minlength=size)
    return replace(values, data=without_noise(means))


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
    return [Question("", fault) for fault in faults_in(rows, message)]
