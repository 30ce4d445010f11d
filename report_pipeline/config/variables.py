"""The `variables` section, and the kinds of value that `data` shares with it."""

from datetime import date
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PositiveFloat, PositiveInt, model_validator

from report_pipeline.config.fields import OneOrMany, Section


def _without_blanks(given: Any) -> Any:
    """YAML reads an unquoted null as nothing, and both already mean missing."""
    return [item for item in given if item is not None] if isinstance(given, list) else given


def as_mapping(given: Any) -> Any:
    return {str(level): level for level in given} if isinstance(given, list | tuple) else given


Typed = Annotated[str, BeforeValidator(lambda given: given.isoformat() if isinstance(given, date) else given)]
Markers = Annotated[OneOrMany[str], BeforeValidator(_without_blanks)]
Levels = Annotated[dict[str, str], BeforeValidator(as_mapping, json_schema_input_type=dict[str, str] | list[str])]
DateOrder = Literal["dmy", "mdy"]


class VariableConfig(Section):
    label: str | None = None
    unit: str | None = None
    per: PositiveFloat | None = None
    """Describe the effect for this many units."""
    meaningful_difference: PositiveFloat | None = None
    """The smallest difference in the outcome that matters."""
    type: Literal["numeric", "categorical", "date"] | None = None
    levels: Levels = Field(default_factory=dict)
    """Every level in order: a list, or a label for each code."""
    ordered: bool | None = None
    """Whether the levels have an order, which adds a test for trend."""
    better: Literal["lower", "higher"] | None = None
    """Which way an outcome is better."""
    reference: str | None = None
    """The level that the others are compared with."""
    missing: Markers = ()
    """Values that mean missing in this column."""
    valid: OneOrMany[Typed] = ()
    """Values that look like codes for missing but are real."""
    limits: Literal["value", "half"] | None = None
    """Read a laboratory's <2 as 2 (value) or as 1 (half). >90 is 90 in both."""
    differs_by_file: bool = False
    """true says that stacked files really differ in this column: in its size, its levels or in lacking it."""
    date_order: DateOrder | None = None
    fill_down: bool | None = None
    """true gives a blank cell the value above it, as for an identifier written once for each subject."""
    position: PositiveInt | None = None
    """The column's place in the file, from 1, when its name is repeated or unreadable."""

    @model_validator(mode="after")
    def _levels_need_categories(self) -> Self:
        if self.limits and (self.levels or self.reference or self.type in ("categorical", "date")):
            raise ValueError("limits is for a column of numbers. Remove it, or the type, levels and reference.")
        if self.type in ("numeric", "date") and (self.levels or self.reference):
            raise ValueError(f"a {self.type} column has no levels or reference. Remove them, or the type.")
        return self
