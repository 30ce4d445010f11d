"""The `model` section."""

from collections.abc import Iterable
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, field_serializer, field_validator, model_validator

from report_pipeline.config.design import ImputeConfig, PrimaryConfig, SurveyConfig, switched
from report_pipeline.config.fields import OneOrMany, Section
from report_pipeline.config.terms import Outcome, Predictor, Predictors, as_typed, forms_of, named_column
from report_pipeline.errors import suggestion

Role = Literal["id", "cluster", "order", "weight", "stratum", "psu"]
NOT_FOR_SURVIVAL = {
    "survey": "the Cox model and the curves are fitted without weights, so they would not describe the population",
    "weights": "weights are precisions, which only a measurement has",
    "impute": "the imputation model takes no account of censoring, and would bias the hazard ratios",
    "order_by": "a Cox model has no errors for a series; groups of related rows go under cluster",
    "intercept": "a Cox model has a baseline hazard in place of an intercept",
    "standard_errors": "hc3 is defined for least squares, and a Cox model has its own errors, or clustered ones",
}


class ModelConfig(Section):
    outcome: Annotated[Outcome, BeforeValidator(named_column, json_schema_input_type=str | Outcome)]
    predictors: Predictors
    """An empty list estimates one figure, such as a mean or a paired change."""
    name: str | None = None
    """What tables call it beside other models, such as "Fully adjusted"."""
    exposure: str | None = None
    """The predictor that the question is about; the others are adjustment."""
    intercept: bool = True
    id_columns: OneOrMany[str] = Field((), alias="id")
    """The subject identifier, or the columns that together make it. Repeated values make clusters."""
    cluster_columns: OneOrMany[str] = Field((), alias="cluster")
    """The column, or columns, whose groups of rows are not independent, such as a hospital."""
    time: str | None = None
    """The visit, or the time as a number, at which each of a subject's rows was measured. It makes a mixed model."""
    order_by: str | None = None
    """The date or number that puts the rows in sequence."""
    standard_errors: Literal["robust", "classical", "hc3"] = "robust"
    confidence: float = Field(0.95, ge=0.5, lt=1)
    design: Literal["observational", "randomised"] = "observational"
    """With `randomised`, the exposure was assigned at random and its effect is described as one."""
    primary: PrimaryConfig | None = None
    """The one contrast that the study is about."""
    weights: str | None = None
    """The column of precision weights, for weighted least squares."""
    survey: SurveyConfig | None = None
    impute: Annotated[ImputeConfig | None, BeforeValidator(switched, json_schema_input_type=bool | ImputeConfig)] = None
    """Fill in missing predictors by multiple imputation."""

    @field_validator("design", mode="before")
    @classmethod
    def _either_spelling(cls, design: object) -> object:
        return design.lower().replace("randomized", "randomised") if isinstance(design, str) else design

    @field_serializer("id_columns", "cluster_columns")
    def _one_without_brackets(self, columns: tuple[str, ...]) -> str | tuple[str, ...]:
        return columns[0] if len(columns) == 1 else columns

    @property
    def id(self) -> str | None:
        """The name to show for the identifier."""
        return ", ".join(self.id_columns) or None

    @property
    def cluster(self) -> str | None:
        return ", ".join(self.cluster_columns) or None

    @property
    def weight_column(self) -> str | None:
        return self.survey.weights if self.survey else self.weights

    @property
    def randomised(self) -> bool:
        return self.design == "randomised"

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((self.outcome.column, *self.predictor_columns, *self.outcome.companions)))

    @property
    def time_columns(self) -> tuple[str, ...]:
        """The time need not be a predictor."""
        return (self.time,) if self.time else ()

    @property
    def helper_columns(self) -> tuple[str, ...]:
        """Those that are read only to help fill the gaps of others."""
        return self.impute.using if self.impute else ()

    def grouped_by(self, subject: str) -> str:
        """The name to show for what makes clusters. `subject` is what the source itself tells subjects apart by."""
        return self.cluster or self.id or subject

    @property
    def takes_clusters(self) -> bool:
        """Whether rows that share an id make one. A survey has its PSUs."""
        return not self.survey

    @property
    def single_roles(self) -> dict[Role, str | None]:
        """The roles that one column each plays."""
        strata, psu = (self.survey.strata, self.survey.psu) if self.survey else (None, None)
        return {"order": self.order_by, "weight": self.weight_column, "stratum": strata, "psu": psu}

    @property
    def role_columns(self) -> dict[str, tuple[str, ...]]:
        """Those that order, weight and group the rows, by the key that names them."""
        single = zip(("order_by", "weights", "strata", "psu"), self.single_roles.values(), strict=True)
        named = {key: (name,) if name else () for key, name in single}
        return {**named, "cluster": self.cluster_columns, "id": self.id_columns}

    @property
    def grouping_columns(self) -> tuple[str, ...]:
        return tuple(name for key in ("id", "cluster", "strata", "psu") for name in self.role_columns[key] if name)

    @property
    def quantity_columns(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.outcome.column, self.outcome.follow_up, self.order_by, self.weight_column)))

    def required_among(self, columns: tuple[str, ...]) -> tuple[str, ...]:
        """Those in which a row must have a value to count as observed."""
        return (self.outcome.column,) if self.impute else columns

    @property
    def predictor_columns(self) -> tuple[str, ...]:
        return tuple(form.column for form in forms_of(self.predictors))

    def with_predictors(self, predictors: Iterable[Predictor]) -> Self:
        """The primary contrast keeps only those of its settings that still matter, and goes if it needs more."""
        changed = self.model_copy(update={"predictors": tuple(predictors)})
        if self.primary is None:
            return changed
        at = {name: value for name, value in self.primary.at.items() if name in changed._moderators()}
        whole = at.keys() | self.primary.differs_by.keys() == changed._moderators()
        primary = self.primary.model_copy(update={"at": at}) if whole else None
        return changed.model_copy(update={"primary": primary})

    def for_all_sites(self) -> Self:
        """To fit to their complete rows together. No site's order runs on into another's."""
        return self.model_copy(update=dict.fromkeys(("primary", "impute", "order_by", "time")) | {"intercept": True})

    def _moderators(self) -> set[str]:
        products = (entry.columns for entry in self.predictors if self.exposure in entry.columns)
        return {column for columns in products for column in columns if column != self.exposure}

    @model_validator(mode="after")
    def _roles_differ(self) -> Self:
        columns = self.predictor_columns
        if not (columns or self.intercept):
            raise ValueError("with no predictors and no intercept there is nothing to estimate. Remove intercept.")
        if self.outcome.column in columns:
            raise ValueError(f"'{self.outcome.column}' is both the outcome and a predictor. Remove the predictor.")
        if self.outcome.status in columns:
            raise ValueError(f"'{self.outcome.status}' is both the status and a predictor. Remove the predictor.")
        if self.id in (*columns, self.outcome.column):
            raise ValueError(f"'{self.id}' is the id column, so it cannot be in the model. Remove it from there.")
        if self.exposure is not None and self.exposure not in columns:
            raise ValueError(f"the exposure '{self.exposure}' is not a predictor. {suggestion(self.exposure, columns)}")
        return self

    @model_validator(mode="after")
    def _design_is_coherent(self) -> Self:
        if self.exposure is None and (self.primary or self.randomised):
            key = "primary" if self.primary else "design: randomised"
            raise ValueError(f"`{key}` is about one predictor. Name it under exposure.")
        if self.primary:
            self._check_primary(self.primary)
        if self.impute:
            if (other := self.bars_imputing) and not (self.time or self.outcome.status):
                raise ValueError(
                    f"impute takes rows to be independent and of equal weight, so with {other} its intervals would be "
                    "wrong. Remove impute, to analyse the complete rows."
                )
            if set(self.impute.using) & set(self.id_columns):
                raise ValueError("impute.using names the id, which says nothing of a missing value. Remove it there.")
        if self.survey:
            if key := self._first_given("weights", "cluster", "order_by"):
                raise ValueError(f"survey gives the weights and the grouping of rows itself. Remove {key}.")
            if self.standard_errors != "robust":
                raise ValueError("a survey's standard errors come from its design. Remove standard_errors.")
            if not (self.survey.weights or self.survey.strata or self.survey.psu):
                raise ValueError("survey names no column. Give its weights, strata or psu.")
        return self

    @model_validator(mode="after")
    def _time_is_coherent(self) -> Self:
        if self.time is None:
            return self
        if self.time in (self.outcome.column, *self.id_columns):
            raise ValueError(f"time names '{self.time}', which is the outcome or the id. Name the column of visits.")
        if self.impute:
            raise ValueError("time already allows for missed visits, and cannot go with impute. Remove impute.")
        if (key := self.bars_time) == "standard_errors":
            raise ValueError("with time, the standard errors are clustered by subject. Remove standard_errors.")
        if key:
            raise ValueError(f"time cannot go with {key}. Remove either; without time, id still makes clusters.")
        return self

    @model_validator(mode="after")
    def _suits_a_time_to_event(self) -> Self:
        given = {key: getattr(self, key) for key in ("survey", "weights", "impute", "order_by")}
        given |= {"intercept": not self.intercept, "standard_errors": self.standard_errors == "hc3"}
        if self.outcome.status and (key := next(filter(given.get, given), None)):
            raise ValueError(
                f"{key} cannot go with the time to an event '{self.outcome.column}': {NOT_FOR_SURVIVAL[key]}. "
                f"{self._how_to_drop(key)}"
            )
        return self

    def _how_to_drop(self, key: str) -> str:
        return f"Remove {key}."

    @property
    def bars_imputing(self) -> str | None:
        """The key, if any, with which `impute` cannot go."""
        if self.outcome.status:
            return "status"
        return self._first_given("survey", "weights", "cluster", "order_by", "time")

    @property
    def bars_time(self) -> str:
        """The key, if any, with which `time` cannot go."""
        chosen = "" if self.standard_errors == "robust" else "standard_errors"
        return self._first_given("survey", "weights", "order_by") or chosen

    @property
    def unsuited_to_outcome(self) -> str:
        """What is wrong, if a key is for measurements alone. Only the data may show that the outcome is not one."""
        if self.outcome.kind == "measurement" or not (self.time or self.weights):
            return ""
        if self.time:
            return (
                f"model.time fits a mixed model to a measurement, and '{self.outcome.column}' is another kind of "
                "outcome. Analyse it without time: id alone makes clusters of each subject's rows, and the intervals "
                "allow for them."
            )
        return (
            "model.weights are precisions, which only a measurement has. Remove them. Sampling weights go under "
            "survey; for events out of a number at risk, use `kind: count` with that number as follow_up."
        )

    def _first_given(self, *keys: str) -> str:
        return next((key for key in keys if getattr(self, key)), "")

    def _check_primary(self, primary: PrimaryConfig) -> None:
        moderators = self._moderators()
        if primary.differs_by and self.outcome.status:
            raise ValueError("differs_by does not work with a time to an event. Compare at one value, with `at`.")
        if both := primary.at.keys() & primary.differs_by.keys():
            raise ValueError(f"primary names '{min(both)}' under both at and differs_by. Remove it from at.")
        named = primary.at.keys() | primary.differs_by.keys()
        if needless := named - moderators:
            key = "at" if (column := min(needless)) in primary.at else "differs_by"
            entry = f"{{interaction: [{as_typed(str(self.exposure))}, {as_typed(column)}]}}"
            raise ValueError(
                f"primary.{key} names '{column}', but the model gives the exposure one effect at all its values. "
                f"Remove it from {key}, or add {entry} to the predictors."
            )
        if lacking := moderators - named:
            column = min(lacking)
            raise ValueError(f"the exposure interacts with '{column}', so primary.at needs a value for it. Add one.")
