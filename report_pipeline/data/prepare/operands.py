"""The typed values that an expression works on, and the conversions that are safe between them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, Literal

import numpy as np

from report_pipeline.data.names import level_key
from report_pipeline.data.parse.dates import as_days
from report_pipeline.data.parse.values import Values
from report_pipeline.data.prepare.working import WorkingTable
from report_pipeline.data.prepare.working_column import Question, WorkingColumn
from report_pipeline.data.table import Floats, Mask


class Mismatch(Exception):
    """An operation met a kind of value that it cannot take."""


@dataclass(frozen=True)
class Operand:
    kind: Literal["numeric", "date", "categorical", "truth", "missing"]
    data: Floats | np.float64
    """Numbers, days, places in `levels`, or 1 and 0; NaN where missing. A constant is a single one."""
    levels: tuple[str, ...] = ()
    codes: tuple[tuple[str, str], ...] = ()
    unit: str = ""
    column: WorkingColumn | None = None
    """Set while it is just that column."""
    literal: str | None = None
    """Set while it is just this text or number."""
    ordered: bool = False
    undefined: Any = np.False_
    """The rows that are missing through a division by zero or the like."""
    offsets: Any = None
    """For dates, as in `Values`."""

    @property
    def name(self) -> str:
        if self.column:
            return f"'{self.column.name}'"
        return "a value" if self.literal is None else f"'{self.literal}'"


@dataclass
class ColumnReader:
    """Hands out columns, and gathers the questions that each reading of them raises."""

    table: WorkingTable
    rows: Mask
    """All but the totals."""
    in_use: Mask
    """Those whose results some analysis may use, and on which a column is therefore judged."""
    whole: bool = True
    """False for a few new subjects, among whom a level may well be absent."""
    questions: list[Question] = field(default_factory=list)
    named: tuple[str, ...] = ()
    """The constants of the expression at hand, which has thereby allowed for them."""
    _read: dict[tuple[str, bool], tuple[Values, list[Question]]] = field(default_factory=dict)

    def values(self, name: str, as_numbers: bool = False) -> Values:
        column = self.table.columns[name]
        as_numbers = as_numbers and column.values.kind == "categorical"
        if (name, as_numbers) not in self._read:
            values = column.read_as("numeric") if as_numbers else column.values
            if as_numbers and self.whole and column.values.present.any() and not values.present.any():
                raise Mismatch(
                    f"'{name}' holds text, not numbers. Compare it with one of its levels, using ==; or, if it "
                    "holds dates, write them as 2024-01-31."
                )
            self._read[name, as_numbers] = values, column.questions(values, self.in_use)
        values, questions = self._read[name, as_numbers]
        if as_numbers and not self.whole:
            # Among a few rows, a bad cell or two can make a column of numbers look like text.
            self.questions = [question for question in self.questions if question.column != name]
        self.questions += questions
        return values

    def operand(self, name: str, as_numbers: bool = False) -> Operand:
        return operand_of(self.values(name, as_numbers), self.table.columns[name])

    def quantity(self, operand: Operand) -> Operand:
        """As numbers or dates. A coded column gives its codes, and a test gives 1 or 0."""
        if operand.kind != "categorical":
            return operand if operand.kind == "date" else replace(operand, kind="numeric")
        if operand.column:
            return self.operand(operand.column.name, as_numbers=True)
        if operand.literal and (moment := as_days(operand.literal)):
            return Operand("date", np.float64(moment[0]), literal=operand.literal, offsets=moment[1])
        raise Mismatch(f"{operand.name} is text, not a number. Write a number bare, and a date as in 2024-01-31.")

    def truth(self, operand: Operand) -> Operand:
        """A column of 1 for yes and 2 for no would be true throughout, so only 1 and 0 will do."""
        if operand.kind == "truth":
            return operand
        numbers = self.quantity(operand)
        others = self.in_use & ~np.isnan(numbers.data) & (numbers.data != 0) & (numbers.data != 1)
        if numbers.kind == "date" or (others & ~self._doubtful()).any():
            raise Mismatch(f"{operand.name} is not a test, and not just 1 or 0. Compare it, as in smoker == 1.")
        return replace(numbers, kind="truth")

    def _doubtful(self) -> Mask:
        return reduce(np.logical_or, (question.affected for question in self.questions), np.zeros_like(self.rows))


def operand_of(values: Values, column: WorkingColumn) -> Operand:
    data = np.where(values.present, values.data, np.nan) if values.kind == "categorical" else values.data
    operand = Operand(values.kind, data, values.levels, values.codes, column.unit(values), column)
    return replace(operand, ordered=column.ordered, offsets=values.offsets)


def on_shared_levels(operands: Sequence[Operand]) -> list[Operand]:
    """Categories on one list of levels, in sorted order, on which two spellings of a word are one."""
    spellings = {level_key(level): level for operand in reversed(operands) for level in operand.levels}
    places = {key: place for place, key in enumerate(sorted(spellings))}
    levels = tuple(spellings[key] for key in places)
    shared = []
    for operand in operands:
        renumbered = np.array([*(places[level_key(level)] for level in operand.levels), np.nan])
        data = renumbered[np.nan_to_num(operand.data, nan=-1).astype(np.intp)]
        shared.append(Operand("categorical", data, levels, undefined=operand.undefined))
    return shared
