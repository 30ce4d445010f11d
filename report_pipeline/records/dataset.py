"""The typed table that the data stage hands to the model stage."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import TYPE_CHECKING, Literal

from report_pipeline.errors import PipelineError

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from numpy.typing import NDArray

    from report_pipeline.config.model import Role
    from report_pipeline.config.terms import Outcome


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
    ordered: bool = False
    """Whether the levels have an order of their own: by the config or the file, as bands of a `cut`, or as numbers."""
    better: Literal["lower", "higher"] | None = None
    against_overall: bool = False
    """Whether each level is to be compared with the mean of all."""
    change_of: tuple[str, str] | None = None
    """For a change score, the labels of the later value and of the earlier one that is taken from it."""
    hides_extremes: bool = False
    """Whether its minimum and maximum are withheld, so that no comparison may be made at either."""
    has_label: bool = False
    """False where the column's name stands in for one."""
    event: str | None = None
    """For a binary outcome, the value that is counted as 1."""

    def code_of(self, value: float | str) -> float:
        """As a column holds it: a level's position, or the number itself."""
        return self.levels.index(value) if isinstance(value, str) else value

    @property
    def heading(self) -> str:
        """The label where it opens a sentence or stands alone. A first word such as pH or hs-CRP keeps its case."""
        plain = self.has_label and re.match(r"[a-z]{2,}(-[a-z]+)*(?![^\s,])", self.label)
        return self.label[0].upper() + self.label[1:] if plain else self.label


@dataclass(frozen=True)
class Exclusion:
    cause: Literal["where", "blank", "totals", "missing", "zero_weight"]
    """`blank` is for rows that a `where` condition dropped because they had no value to test."""
    rows: int
    detail: str = ""
    """The condition in plain words ("Age at least 18"), or the label of the column that was blank or missing."""
    by_level: tuple[tuple[str, int], ...] = ()
    """In a randomised design, the rows at each level of the exposure. A row without a level is in none."""


@dataclass(frozen=True)
class StackedFile:
    name: str
    rows: int
    offset: int
    """What was added to this file's row numbers, so that they run on from those of the files before it."""


@dataclass(frozen=True)
class Join:
    name: str
    """The joined file's name without its folder, or "data frame"."""
    by: tuple[str, ...]
    matched: int
    unmatched: int
    """Rows that were read and found no partner. They stay, with the joined columns missing."""
    joined_rows: int | None
    unused: int | None
    """Those of the joined file's rows that no row matched. Both are None where other reports share the file."""
    repeats: Literal["first", "last", "mean"] | None = None
    """What was taken of several rows with one key."""


@dataclass(frozen=True)
class DerivedColumn:
    name: str
    label: str
    kind: Literal["expression", "cut", "value_of"]
    definition: str
    """The expression as it was typed; or the label of the column that is cut, or whose value is taken."""
    bands: tuple[tuple[str, str], ...] = ()
    """For `cut`, each level with its range, such as ("Middle", "40 to <60")."""
    conditions: tuple[str, ...] = ()
    """For `value_of`, what marks the row that gives the value, in plain words."""
    by: tuple[str, ...] = ()
    """For `value_of`, the columns that the two rows share."""
    difference_of: tuple[str, str] | None = None
    """Where the expression is one column minus another, their labels."""
    undefined: int = 0
    """Rows that were read and got no value through a division by zero, the log of zero or the like."""


@dataclass(frozen=True)
class Limits:
    """The cells such as <2 and >90 in one column, among the rows that `where` keeps."""

    label: str
    rule: Literal["value", "half"]
    below: int
    above: int


@dataclass(frozen=True)
class Source:
    name: str
    """The file's name without its folder, "stacked files", "database query" or "data frame"."""
    sha256: str
    """Of the file; where several were read, of their hashes in turn."""
    group: str | None = None
    """The split_by value."""
    reading: tuple[tuple[str, str], ...] = ()
    """How the file was read, such as ("encoding", "cp1252") or ("sheet", "Data")."""
    stacked: tuple[StackedFile, ...] = ()
    joins: tuple[Join, ...] = ()
    derived: tuple[DerivedColumn, ...] = ()
    """Those that the analysis rests on, in the config's order."""
    limits: tuple[Limits, ...] = ()
    times: int = 1
    """Under `to_long`, the rows that each row of the file became. Their numbers differ in the fraction."""
    subject: str = ""
    """What tells subjects apart where the source does, as REDCap's record or the row that `to_long` made several of."""

    def locate(self, row: float) -> tuple[str, int]:
        """The file that holds a row of the data set, and the row's number there."""
        row = int(row)
        file = next((file for file in reversed(self.stacked) if file.offset < row), None)
        return (file.name, row - file.offset) if file else (self.name, row)

    def row_name(self, row: float) -> str:
        """A row of the data set, as a message names it."""
        name, own = self.locate(row)
        return f"row {own} of {name}" if self.stacked else f"row {own}"


@dataclass(frozen=True)
class Grouping:
    codes: NDArray[np.float64]
    """From 0, with NaN where missing. Those of numbers keep their order."""
    kind: Literal["subject", "centre", "text", "number"]
    """The first two where the column is named like one, or else what it holds."""


@dataclass(frozen=True)
class NewSubjects:
    """Rows to predict for."""

    frame: pd.DataFrame
    """The predictors in the fitted data's levels and units. The index holds source row numbers."""
    kept: pd.DataFrame
    """The `keep` columns, as text."""
    problems: tuple[str | None, ...]
    """For each row, why it cannot be scored. These quote its cells, so they belong only beside that row."""
    outcome: NDArray[np.float64] | None = None
    """Where the file has it; NaN where it is missing or cannot be used."""


@dataclass(frozen=True)
class Dataset:
    frame: pd.DataFrame
    """The analysed columns, float64 or categorical, NaN where missing. The index holds source row numbers."""
    variables: Mapping[str, Variable]
    source: Source
    exclusions: tuple[Exclusion, ...] = ()
    """Rows that were read but are not in the frame."""
    roles: Mapping[Role, NDArray[np.float64]] = field(default_factory=dict)
    """A value for each row, NaN where missing: sort keys for `order`, weights, and anonymous codes for the rest."""
    psus_by_stratum: NDArray[np.int64] | None = None
    """For a survey, the PSUs that each stratum has before any row is left out, by the stratum's code."""
    candidate_groupings: Mapping[str, Grouping] = field(default_factory=dict)
    """Anonymous codes of columns that the config does not name, but that could mark a subject or a centre."""
    variations: Mapping[str, Dataset | PipelineError] = field(default_factory=dict)
    """The rows and roles of each `sensitivity` entry, or what stopped it."""
    before_where: Dataset | None = None
    """In a randomised design, the predictors and subgroups of every row; None if `where` removed no row."""
    new_subjects: NewSubjects | PipelineError | None = None
    """The rows of `predict.path`, or why the file cannot be read."""
    unusable: Mapping[str, PipelineError] = field(default_factory=dict)
    """Columns of extra analyses that are left out of the frame, each with the error that fails those analyses."""
    units: Mapping[str, str] = field(default_factory=dict)
    """Of the predictors and the columns that they are derived from. New subjects must be in the same."""
    outcomes: Mapping[Outcome, Outcome] = field(default_factory=dict)
    """For `Study.settled`: the config's outcomes, each with its kind and its events as the data spell them."""

    @property
    def errors(self) -> tuple[PipelineError, ...]:
        """What will fail an extra analysis, though not the report."""
        parts = (*self.unusable.values(), *self.variations.values(), self.new_subjects)
        return tuple(part for part in parts if isinstance(part, PipelineError))

    @property
    def eligible(self) -> NDArray[np.bool_]:
        """All rows but those of zero weight, which are no part of the population described."""
        import numpy as np

        return self.roles["weight"] != 0 if "weight" in self.roles else np.ones(len(self.frame), dtype=bool)

    def within(self, rows: NDArray[np.bool_], columns: Iterable[str]) -> Dataset:
        """These rows and columns, as if no others had been read. A survey keeps its whole design."""
        frame = self.frame.loc[rows, [name for name in dict.fromkeys(columns) if name in self.frame]]
        roles = {role: values[rows] for role, values in self.roles.items()}
        return replace(self, frame=frame, roles=roles, exclusions=(), candidate_groupings={}, before_where=None)

    def with_roles_of(self, parts: Sequence[Dataset]) -> Dataset:
        """Where its rows are those of the parts, end to end. No code is shared between parts, and no order runs on."""
        import numpy as np

        roles, strata = {}, [part.psus_by_stratum for part in parts if part.psus_by_stratum is not None]
        for role in parts[0].roles.keys() - {"order"}:
            values = [part.roles[role] for part in parts]
            sizes = map(len, strata) if role == "stratum" else (np.nanmax(codes, initial=0) + 1 for codes in values)
            starts = np.cumsum([0, *sizes]) * (role != "weight")
            roles[role] = np.concatenate([own + start for own, start in zip(values, starts, strict=False)])
        return replace(self, roles=roles, psus_by_stratum=np.concatenate(strata) if strata else None)

    @property
    def rows_read(self) -> int:
        return len(self.frame) + sum(exclusion.rows for exclusion in self.exclusions)
