"""The `data` section."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PositiveInt, field_validator, model_validator

from report_pipeline.config.fields import ConfigPath, OneOrMany, Section, names_a_variable
from report_pipeline.config.variables import DateOrder, Markers, as_mapping

MOST_TIMES = 500
SEPARATOR_NAMES = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "whitespace": " ", "space": " "}


def _as_pairs(given: Any) -> Any:
    return as_mapping([given] if isinstance(given, str | int) else given)


Keys = Annotated[dict[str, str], BeforeValidator(_as_pairs, json_schema_input_type=str | list[str] | dict[str, str])]


class SqlConfig(Section):
    url_env: Annotated[str, names_a_variable("CLINIC_DB", "URL")]
    """The name of the environment variable that holds the SQLAlchemy URL."""
    query: str
    """One SELECT statement."""


class Condition(Section):
    """A row is kept when its value passes every test given."""

    column: str
    equals: OneOrMany[str] = ()
    """The value, or any of a list of values."""
    not_equals: OneOrMany[str] = ()
    at_least: str | None = None
    at_most: str | None = None
    above: str | None = None
    below: str | None = None
    present: bool | None = None
    """true keeps the rows that have a value, false those that lack one."""
    missing: Literal["keep", "drop"] | None = None
    """What becomes of a row without a value. It is dropped unless this says otherwise; not_equals asks."""

    @property
    def leaves_blanks_open(self) -> bool:
        return bool(self.not_equals) and not self.equals and self.missing is None and self.present is None

    @property
    def bounds(self) -> dict[str, str]:
        given = {"at_least": self.at_least, "above": self.above, "at_most": self.at_most, "below": self.below}
        return {test: bound for test, bound in given.items() if bound is not None}

    @model_validator(mode="after")
    def _tests_something(self) -> Self:
        if not (self.equals or self.not_equals or self.bounds or self.present is not None):
            raise ValueError("add a test: equals, not_equals, at_least, at_most, above, below or present.")
        if self.missing and self.present is not None:
            raise ValueError("present and missing both say what becomes of a blank. Keep one of them.")
        return self


class CellConfig(Section):
    """The reading keys that apply to a data frame too."""

    missing: Markers = ()
    """Values that mean missing in every column, besides the usual markers."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark. The other mark then groups thousands."""
    date_order: DateOrder | None = None
    """Whether 01/02/2024 has the day or the month first."""
    totals: Literal["drop", "keep"] | None = None
    """What to do with a row that looks like the total of the others."""


class FileConfig(CellConfig):
    """How one file is read."""

    sheet: str | None = None
    """The worksheet's name, needed when several have the model's columns; or all, with stack."""
    dictionary: ConfigPath | None = None
    """A REDCap data dictionary that supplies labels and choices."""
    encoding: str | None = None
    """The text encoding, such as cp1250 or shift_jis."""
    separator: str | None = None
    """One character, or tab, or whitespace."""
    header_row: PositiveInt | None = None
    """The row that holds the column names."""
    header: bool = True
    """false says that no row names the columns; each then needs a position under variables."""
    first_row: PositiveInt | None = None
    """The first row of data."""
    last_row: PositiveInt | None = None
    """The last row of data."""
    quotes: bool = True
    """false reads quotation marks as ordinary characters."""
    pad_short_rows: bool = False
    """true reads the absent last cells of a short row as missing."""

    @field_validator("separator")
    @classmethod
    def _one_character(cls, separator: str) -> str:
        character = SEPARATOR_NAMES.get(separator.lower(), separator)
        if len(character) != 1 or not character.isascii() or character in '"\r\n\0':
            raise ValueError(f"'{separator}' is not a separator. Give one character in quotes, tab or whitespace.")
        return character

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str) -> str:
        try:
            "a".encode(encoding)
        except (LookupError, ValueError):
            raise ValueError(f"'{encoding}' is not an encoding. Try utf-8, cp1252, cp1250 or utf-16.") from None
        return encoding

    @model_validator(mode="after")
    def _rows_in_order(self) -> Self:
        first = self.first_row or (self.header_row or 0) + 1
        if not (self.header_row or 0) < first <= (self.last_row or first):
            raise ValueError("header_row, first_row and last_row must come in that order. Correct the numbers.")
        return self


class JoinConfig(FileConfig):
    path: ConfigPath
    """The file whose columns are added."""
    by: Keys = Field(min_length=1)
    """The key: a column, a list of them, or {ours: theirs} where the files name it differently."""
    prefix: str = ""
    """Put before the names of this file's columns, to tell them from others of the same name."""
    keys: Literal["exact", "loose"] | None = None
    """Whether keys such as 007 and 7 differ (exact) or match (loose)."""
    repeats: Literal["first", "last", "mean"] | None = None
    """What to take where several of the file's rows have one key."""

    @model_validator(mode="before")
    @classmethod
    def _has_a_key(cls, given: Any) -> Any:
        if isinstance(given, dict) and "by" not in given:
            raise ValueError("name the column that the two files share under `by`, as in {path: lab.csv, by: id}.")
        return given


class LongConfig(Section):
    time: str
    """The name of the new column that says which visit a row is."""
    columns: dict[str, dict[str, str]] = Field(min_length=1)
    """For each new column, the file's columns that it gathers, each with its time."""

    @property
    def times(self) -> tuple[str, ...]:
        """In the order listed, going by the column that has the most."""
        listings = sorted(self.columns.values(), key=len, reverse=True)
        return tuple(dict.fromkeys(time for listing in listings for time in listing.values()))

    @model_validator(mode="after")
    def _one_column_a_time(self) -> Self:
        for name, listing in self.columns.items():
            if not listing or len({*map(str.casefold, listing.values())}) < len(listing):
                raise ValueError(f"give each column under '{name}' a time of its own, as in {{sbp_0: 0, sbp_6: 6}}.")
            if self.time in (name, *listing):
                raise ValueError(f"'{self.time}' is both the time and a column to gather. Give time a new name.")
        if not 1 < len(self.times) <= MOST_TIMES:
            raise ValueError(f"columns must list from 2 to {MOST_TIMES} times, but lists {len(self.times)}.")
        return self


class TableConfig(CellConfig):
    """The keys of `data` that apply to a data frame too."""

    join: OneOrMany[JoinConfig] = ()
    to_long: LongConfig | None = None
    """Make a row for each visit from a file that has a column for each."""
    where: OneOrMany[Condition] = ()


class DataConfig(TableConfig, FileConfig):
    path: OneOrMany[ConfigPath] = ()
    """A file, a glob or a list of them. Each file gets a report, unless they are stacked. `{site}` marks the site's
    part of a name, as in `{site}_*.csv`; each site's newest file is then taken."""
    sql: SqlConfig | None = None
    stack: str | None = None
    """Make one table of the files. This new column holds each row's file name, without its suffix."""
    split_by: str | None = None
    """One report for each value of this column."""

    @property
    def takes_every_sheet(self) -> bool:
        return (self.sheet or "").lower() == "all"

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if bool(self.path) == bool(self.sql):
            raise ValueError("give either path or sql, as in {path: visits.csv}.")
        if self.stack and (self.sql or self.stack.lower() in ("true", "false")):
            raise ValueError("stack goes with path, and names a new column for each row's file, as in {stack: site}.")
        return self
