"""The sections that add analyses to the main model, and those that govern what is shown of them."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, ConfigDict, Field, NonNegativeInt

from report_pipeline.config.data import Condition, FileConfig
from report_pipeline.config.fields import ConfigPath, OneOrMany, Section
from report_pipeline.config.model import ModelConfig
from report_pipeline.config.terms import Outcome, Predictors, named_column

MOST_PREDICTIONS = 1000
MOST_ANALYSES = 100


class SecondaryOutcome(Outcome):
    predictors: Predictors | None = None
    """In place of the main model's."""

    @property
    def outcome(self) -> Outcome:
        return Outcome.model_validate(self.model_dump(exclude={"predictors"}))


SecondaryEntry = Annotated[
    SecondaryOutcome, BeforeValidator(named_column, json_schema_input_type=str | SecondaryOutcome)
]


class Variation(ModelConfig):
    """The main model with some of its keys changed. A key set to null is switched off."""

    model_config = ConfigDict(json_schema_extra={"required": []})

    where: OneOrMany[Condition] = ()
    """Conditions besides those of data.where."""

    def _how_to_drop(self, key: str) -> str:
        """A key that is left out is inherited."""
        return f"In this entry, set `{key}: null`."


class ScoringConfig(FileConfig):
    path: ConfigPath
    """A file of new subjects, each of whom gets a prediction in scored.csv."""
    keep: OneOrMany[str] = ()
    """Its columns to copy into scored.csv, such as an identifier."""


Cases = Annotated[OneOrMany[dict[str, str]], Field(max_length=MOST_PREDICTIONS)]


Every = Literal["week", "month", "quarter", "year"]


class PeriodConfig(Section):
    column: str
    """The date that puts each row in a period."""
    every: Every = "month"


class PrivacyConfig(Section):
    min_count: NonNegativeInt = 5
    """A group of fewer subjects is not described. Zero turns that off."""
    individuals: Literal["show", "hide"] | None = None
    """Whether single rows, minima and maxima appear. They are hidden by default when the config has `deliver`."""

    @property
    def hides_individuals(self) -> bool:
        return self.individuals == "hide"
