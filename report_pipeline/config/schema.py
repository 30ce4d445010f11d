"""The whole config."""

from typing import Self

from pydantic import Field, model_validator

from report_pipeline.config.data import DataConfig, VariableConfig
from report_pipeline.config.fields import OneOrMany, Section
from report_pipeline.config.job import DeliverConfig, OutputConfig, ScheduleConfig
from report_pipeline.config.model import ModelConfig, Predictors, forms_of
from report_pipeline.config.style import StyleConfig
from report_pipeline.errors import suggestion

MOST_PREDICTIONS = 1000


class Study(Section):
    """Everything that decides the analysis of a table, wherever the table came from."""

    title: str | None = None
    variables: dict[str, VariableConfig] = Field(default_factory=dict)
    model: ModelConfig
    compare: dict[str, Predictors] = Field(default_factory=dict)
    """Other predictor lists by name, fitted on the same rows."""
    predict: OneOrMany[dict[str, str]] = Field((), max_length=MOST_PREDICTIONS)
    """Predictor values at which to predict the outcome."""
    style: StyleConfig = Field(default_factory=StyleConfig)

    @property
    def analysed_columns(self) -> tuple[str, ...]:
        """The outcome, then every predictor of every model."""
        lists = (self.model.predictors, *self.compare.values())
        predictors = (form.column for entries in lists for form in forms_of(entries))
        return tuple(dict.fromkeys((self.model.outcome.column, *predictors)))

    @model_validator(mode="after")
    def _columns_agree(self) -> Self:
        predictors = [form.column for form in forms_of(self.model.predictors)]
        for position, case in enumerate(self.predict, start=1):
            for column in case.keys() - predictors:
                raise ValueError(
                    f"predict, item {position}: '{column}' is not a predictor. {suggestion(column, predictors)}"
                )
        for name, entries in self.compare.items():
            for form in forms_of(entries):
                if form.column in (self.model.outcome.column, self.model.id):
                    raise ValueError(f"compare.{name}: '{form.column}' is the outcome or the id. Remove it.")
        return self


class Config(Study):
    data: DataConfig
    output: OutputConfig = Field(default_factory=OutputConfig)
    schedule: ScheduleConfig | None = None
    deliver: DeliverConfig | None = None
