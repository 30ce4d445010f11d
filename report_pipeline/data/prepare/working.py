"""The table being prepared: columns of stacked and joined files and derived ones, lined up on the same rows."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from report_pipeline.config.variables import VariableConfig
from report_pipeline.data.names import names_an_identifier
from report_pipeline.data.parse.interpret import Use
from report_pipeline.data.prepare.working_column import File, Positions, Question, WorkingColumn
from report_pipeline.data.table import Column, Mask, Request, Table
from report_pipeline.errors import DataError


@dataclass
class WorkingTable:
    main: tuple[File, ...]
    """One file, or those that are stacked."""
    uses: Mapping[str, Use] = field(default_factory=dict)
    id_columns: frozenset[str] = frozenset()
    """The columns that identify a subject, whatever their names."""
    empty: tuple[File, ...] = ()
    """The stacked files that have only a header."""
    joined: list[File] = field(default_factory=list)
    columns: dict[str, WorkingColumn] = field(default_factory=dict)

    @cached_property
    def rows(self) -> NDArray[np.int64]:
        """Each row's number in its own file."""
        rows = np.concatenate([file.table.rows for file in self.main]) if self.main[1:] else self.main[0].table.rows
        return rows if self.times == 1 else np.repeat(rows, self.times)

    @property
    def spans(self) -> list[slice]:
        """The working rows of each main file."""
        return [slice(file.start * file.times, (file.start + len(file.table.rows)) * file.times) for file in self.main]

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

    def settle_on(self, names: Iterable[str], kept: Callable[[], Mask]) -> None:
        """Let only the kept rows decide how these columns are read."""
        for name in self.columns.keys() & names:
            # Whatever uses a column that cannot be read meets the error again, and reports it.
            with suppress(DataError):
                self.columns[name] = self.columns[name].settled_on(kept)

    def add(self, name: str, files: tuple[File, ...]) -> None:
        self.columns[name] = WorkingColumn(name, files, self.uses.get(name, "filter"))

    def make(self, name: str, column: Column, declared: VariableConfig, inherited: Iterable[Question] = ()) -> None:
        """Add a column that no file holds. `data.missing` does not apply to it: a change of -9 is real."""
        file = File("", Table({name: column}, self.rows), Request((name,), {name: declared}))
        use = self.uses.get(name, "filter")
        self.columns[name] = WorkingColumn(name, (file,), use, tuple(inherited), is_derived=True)
