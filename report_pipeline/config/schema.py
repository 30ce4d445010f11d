"""The whole config."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError, ValidationInfo, field_validator, model_validator

from report_pipeline.config.data import DataConfig
from report_pipeline.config.derive import Derivations
from report_pipeline.config.fields import OneOrMany, Section
from report_pipeline.config.job import DeliverConfig, OutputConfig, ScheduleConfig
from report_pipeline.config.model import ModelConfig
from report_pipeline.config.study import (
    MOST_ANALYSES,
    Cases,
    PeriodConfig,
    PrivacyConfig,
    ScoringConfig,
    SecondaryEntry,
    SecondaryOutcome,
    Variation,
)
from report_pipeline.config.style import StyleConfig
from report_pipeline.config.terms import COUNTED, Outcome, Predictors, forms_of
from report_pipeline.config.variables import VariableConfig
from report_pipeline.errors import suggestion


class Study(Section):
    """Everything that decides the analysis of a table, wherever the table came from."""

    title: str | None = None
    subjects: str | None = None
    """The plural noun for those who are counted, such as patients."""
    derive: Derivations = Field(default_factory=dict)
    """New columns by name, each an expression, a `cut` or a `value_of`."""
    variables: dict[str, VariableConfig] = Field(default_factory=dict)
    model: ModelConfig
    compare: dict[str, Predictors] = Field(default_factory=dict, max_length=MOST_ANALYSES)
    """Other predictor lists by name, fitted on the same rows."""
    secondary_outcomes: OneOrMany[SecondaryEntry] = Field((), max_length=MOST_ANALYSES)
    sensitivity: dict[str, Variation] = Field(default_factory=dict, max_length=MOST_ANALYSES)
    """Variations by name: further `where` conditions, or other values for keys of `model`."""
    subgroups: OneOrMany[str] = Field((), max_length=MOST_ANALYSES)
    """Categorical columns, within whose levels the exposure's effect is estimated."""
    describe: OneOrMany[str] = Field((), max_length=MOST_ANALYSES)
    """Further columns for the table of characteristics. They enter no model, and cost no rows."""
    predict: Cases | ScoringConfig = ()
    """Predictor values at which to predict the outcome, or a file of new subjects."""
    period: PeriodConfig | None = None
    """Adds a control chart of the outcome over time, adjusted for case mix."""
    privacy: PrivacyConfig = Field(default_factory=PrivacyConfig)
    style: StyleConfig = Field(default_factory=StyleConfig)

    @field_validator("sensitivity", mode="before")
    @classmethod
    def _on_the_main_model(cls, given: Any, info: ValidationInfo) -> Any:
        if "model" not in info.data:
            return {}
        if not isinstance(given, dict):
            return given
        main = info.data["model"].model_dump(exclude_defaults=True)
        return {name: main | keys if isinstance(keys, dict) else keys for name, keys in given.items()}

    @field_validator("predict", mode="before")
    @classmethod
    def _cases_or_file(cls, given: Any, info: ValidationInfo) -> Any:
        # Choosing the type here keeps an error to the one form that the user meant.
        columns = info.data["model"].columns if "model" in info.data else ()
        if isinstance(given, dict) and "path" in given and "path" not in columns:
            return ScoringConfig.model_validate(given, context=info.context)
        return TypeAdapter(Cases, config=ConfigDict(coerce_numbers_to_str=True)).validate_python(given)

    @property
    def cases(self) -> tuple[dict[str, str], ...]:
        return () if isinstance(self.predict, ScoringConfig) else self.predict

    @property
    def scoring(self) -> ScoringConfig | None:
        return self.predict if isinstance(self.predict, ScoringConfig) else None

    def secondary_model(self, entry: SecondaryOutcome) -> ModelConfig:
        """The main model on this outcome. Where the outcome is also a predictor there, it is left out.

        A risk or a rate has no mixed model, so each subject's rows are then a cluster.
        """
        predictors = entry.predictors or [item for item in self.model.predictors if entry.column not in item.columns]
        keys = self.model.with_predictors(predictors).model_dump()
        time = None if entry.outcome.kind in COUNTED else self.model.time
        return ModelConfig.model_validate(keys | {"outcome": entry.outcome, "time": time})

    def settled(self, outcomes: Mapping[Outcome, Outcome]) -> Self:
        """With each outcome's kind and event as a data set found them."""
        if not outcomes:
            return self

        def model(given: ModelConfig) -> ModelConfig:
            # The curves of a time to an event are drawn by a lone predictor, which makes it the question.
            lone = given.predictor_columns[0] if given.outcome.status and len(given.predictors) == 1 else None
            changes = {"outcome": outcomes.get(given.outcome, given.outcome), "exposure": given.exposure or lone}
            return given.model_copy(update=changes)

        secondary = (one.model_copy(update=dict(outcomes.get(one.outcome, ()))) for one in self.secondary_outcomes)
        varied = {name: model(entry) for name, entry in self.sensitivity.items()}
        return self.model_copy(
            update={"model": model(self.model), "secondary_outcomes": tuple(secondary), "sensitivity": varied}
        )

    @property
    def compared_columns(self) -> tuple[str, ...]:
        """The main model's columns, then those of the models in `compare`."""
        others = (form.column for entries in self.compare.values() for form in forms_of(entries))
        return tuple(dict.fromkeys((*self.model.columns, *others)))

    @property
    def models(self) -> tuple[ModelConfig, ...]:
        return (self.model, *map(self.secondary_model, self.secondary_outcomes), *self.sensitivity.values())

    @property
    def analysed_columns(self) -> tuple[str, ...]:
        """The outcome, then every other column of every analysis."""
        helpers = (column for model in self.models for column in model.helper_columns)
        modelled = (column for model in self.models for column in (*model.columns, *model.time_columns))
        others = (*self.subgroups, *helpers, *self.describe, *([self.period.column] if self.period else ()))
        return tuple(dict.fromkeys((*self.compared_columns, *modelled, *others)))

    @model_validator(mode="after")
    def _suits_a_time_to_event(self) -> Self:
        if self.model.outcome.status and self.predict:
            raise ValueError(
                "predict cannot go with a time to an event: a Cox model gives ratios of hazards, and no subject's own "
                "time or risk. Remove predict; to predict the risk by a time that all reached, derive it as yes or no."
            )
        return self

    @model_validator(mode="after")
    def _extras_agree(self) -> Self:
        model, outcomes = self.model, [entry.column for entry in self.secondary_outcomes]
        if self.subgroups and not model.exposure:
            raise ValueError("subgroups are about one predictor. Name it under model.exposure.")
        for column in self.subgroups:
            if column in (model.exposure, model.outcome.column, model.id) or self.subgroups.count(column) > 1:
                raise ValueError(f"subgroups: '{column}' is repeated, or is the exposure, outcome or id. Remove it.")
        if model.time in self.subgroups:
            raise ValueError(
                f"subgroups: '{model.time}' is the time, and a visit fitted alone would lose what the earlier ones "
                "tell. Remove it, and add its interaction with the exposure to the predictors."
            )
        if self.period and (model.outcome.kind == "time_to_event" or self.period.column == model.outcome.column):
            raise ValueError(
                "period needs a column of dates, and an outcome that is a measurement, yes or no, or a count. For a "
                "time to an event, derive whether it came within a fixed time, and make that the outcome."
            )
        if identifiers := set(self.describe) & set(model.id_columns):
            raise ValueError(f"describe: '{min(identifiers)}' is the id, which no report shows. Remove it.")
        for entry in self.secondary_outcomes:
            if outcomes.count(entry.column) > 1 or entry.column in (model.outcome.column, model.exposure, model.id):
                raise ValueError(
                    f"secondary_outcomes: '{entry.column}' is repeated, or is the outcome, exposure or id. "
                    "Remove it; another transform of the outcome goes under sensitivity."
                )
            try:
                self.secondary_model(entry)
            except ValidationError as error:
                fault = error.errors()[0]["ctx"]["error"]
                # Removing a key changes the main analysis too.
                apart = " Or, to leave the main analysis as it is, move this outcome to a config of its own."
                raise ValueError(
                    f"secondary_outcomes, '{entry.column}': {fault}{apart if entry.status else ''}"
                ) from None
        return self

    @model_validator(mode="after")
    def _columns_agree(self) -> Self:
        predictors = self.model.predictor_columns
        for position, case in enumerate(self.cases, start=1):
            if unknown := case.keys() - predictors:
                column = min(unknown)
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
    pool: bool = False
    """With several sites, write one more report on all of them together."""
    benchmark: bool = False
    """With five sites or more, show each its own adjusted outcome among the others', which are unnamed."""
    output: OutputConfig = Field(default_factory=OutputConfig)
    schedule: ScheduleConfig | None = None
    deliver: DeliverConfig | None = None

    @model_validator(mode="after")
    def _has_a_mean_to_compare(self) -> Self:
        if self.benchmark and self.model.outcome.kind == "time_to_event":
            raise ValueError(
                "benchmark needs an outcome that is a measurement, yes or no, or a count. Derive whether the event "
                "came within a fixed time, and make that the outcome."
            )
        return self

    @model_validator(mode="after")
    def _sites_share_a_horizon(self) -> Self:
        if self.pool and self.model.outcome.status and not (self.model.predictors or self.model.outcome.horizon):
            raise ValueError("pool needs every site's risk at the same time. Give the outcome a horizon.")
        return self

    @model_validator(mode="before")
    @classmethod
    def _mail_hides_individuals(cls, given: Any) -> Any:
        """Settled here, so that adding `deliver` changes the settings and no earlier report is kept and sent."""
        if not isinstance(given, dict) or given.get("deliver") is None:
            return given
        privacy = given.get("privacy") or {}
        if isinstance(privacy, dict) and privacy.get("individuals") is None:
            return given | {"privacy": privacy | {"individuals": "hide"}}
        return given
