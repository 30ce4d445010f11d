"""How many subjects the groups among some rows have. Results count rows, and one subject may have many."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import prod
from typing import Self

import numpy as np
import pandas as pd

from report_pipeline.config.model import ModelConfig
from report_pipeline.model import Array
from report_pipeline.model.design.selection import column_values, select_rows
from report_pipeline.records.dataset import Dataset
from report_pipeline.records.estimates import Setting, Value

FIRST_LOOK = 200


@dataclass(frozen=True)
class Census:
    dataset: Dataset
    min_count: int
    rows: Array | None = None
    """Which of the data set's rows are counted; None for all."""
    _coded: dict[str, tuple[tuple[Value, ...], Array]] = field(default_factory=dict, init=False)
    _sizes: dict[tuple[str, ...], Array] = field(default_factory=dict, init=False)

    def fitted(self, model: ModelConfig, used: int, columns: Iterable[str] = (), impute: bool = True) -> Self:
        """Of the rows that a model used. Their number spares selecting them again when none was left out."""
        if used == len(self.dataset.frame):
            return self
        return replace(self, rows=select_rows(self.dataset, model, columns or model.columns, impute).complete)

    @property
    def mask(self) -> Array:
        return np.ones(len(self.dataset.frame), bool) if self.rows is None else self.rows

    def values(self, column: str) -> Array:
        values = column_values(self.dataset, column)
        return values if self.rows is None else values[self.rows]

    @cached_property
    def subjects(self) -> Array | None:
        """A code for each row; None unless some subject has several. A row without an id is a subject of its own."""
        if (ids := self.dataset.roles.get("id")) is None:
            return None
        codes, known = pd.factorize(ids if self.rows is None else ids[self.rows])
        codes[codes < 0] = len(known) + np.arange(np.count_nonzero(codes < 0))
        return codes if codes.max(initial=-1) + 1 < len(codes) else None

    def rows_for(self, count: int, within: str | None = None) -> int:
        """The fewest rows that are sure to belong to so many subjects; or the same among rows that share a value."""
        if self.subjects is None or count < 2:
            return count
        keys = self.subjects
        if within:
            keys = pd.factorize(keys + len(keys) * (pd.factorize(self.values(within))[0] + 1))[0]
        return 1 + int(np.sort(np.bincount(keys))[1 - count :].sum())

    @cached_property
    def enough_rows(self) -> int:
        return self.rows_for(self.min_count)

    def levels(self, column: str) -> tuple[Value, ...]:
        """A number with just two values marks groups as levels do. Any other number has none."""
        return self._code(column)[0]

    def _code(self, column: str) -> tuple[tuple[Value, ...], Array]:
        """The levels, and each row's position among them counted from one, with zero for a missing value."""
        if column not in self._coded:
            values, levels = self.values(column), self.dataset.variables[column].levels
            if levels:
                self._coded[column] = levels, values.astype(np.int16) + 1
            elif two := _two_values(values):
                self._coded[column] = two, (values >= two[0]).astype(np.int8) + (values == two[1])
            else:
                self._coded[column] = (), (values == values).view(np.int8)
        return self._coded[column]

    def sizes(self, *columns: str) -> Array:
        """The subjects at each combination of levels; for a number without levels, those who have a value.

        A cell that is sure to be large enough holds its rows instead, which are far quicker to count.
        """
        if columns not in self._sizes:
            shape = [1 + (len(self.levels(column)) or 1) for column in columns]
            cells = np.zeros(np.count_nonzero(self.mask), np.intp)
            for column, length in zip(columns, shape, strict=True):
                cells *= length
                cells += self._code(column)[1]
            sizes = np.bincount(cells, minlength=prod(shape))
            if self.subjects is not None and sizes[thin := sizes < self.enough_rows].any():
                rows = thin[cells]
                pairs = np.unique(cells[rows] * len(cells) + self.subjects[rows])
                sizes[thin] = np.bincount(pairs // len(cells), minlength=len(sizes))[thin]
            self._sizes[columns] = sizes.reshape(shape)[(slice(1, None),) * len(shape)]
        return self._sizes[columns]

    def size(self, setting: Setting = ()) -> int:
        """Of the group with all the setting's levels. Its other numbers rule out no row."""
        named = {column: self.levels(column).index(value) for column, value in setting if value in self.levels(column)}
        return int(self.sizes(*named)[tuple(named.values())])

    def is_small(self, setting: Setting = ()) -> bool:
        return 0 < self.size(setting) < self.min_count

    def small_cells(self, *columns: str) -> list[dict[str, Value]]:
        """The small groups that these columns' levels make."""
        factors = [column for column in columns if self.levels(column)]
        if not factors:
            return []
        sizes = self.sizes(*factors)
        cells = np.argwhere((sizes > 0) & (sizes < self.min_count))
        return [{name: self.levels(name)[code] for name, code in zip(factors, cell, strict=True)} for cell in cells]

    def present(self, column: str) -> list[Value]:
        return [level for level, size in zip(self.levels(column), self.sizes(column), strict=False) if size]

    def reference(self, column: str) -> Value:
        usual, present = self.dataset.variables[column].reference, self.present(column)
        return usual if usual is not None and usual in present else present[0]


def _two_values(values: Array) -> tuple[float, ...]:
    first = values[:FIRST_LOOK]
    if len(np.unique(first[first == first])) > 2:
        return ()
    distinct = pd.unique(values[values == values])
    return tuple(sorted(distinct.tolist())) if len(distinct) == 2 else ()
