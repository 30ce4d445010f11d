"""The keys of `model` that describe the study's design: the primary contrast, a survey and imputation."""

from typing import Any, Literal

from pydantic import Field, NonNegativeInt

from report_pipeline.config.fields import OneOrMany, Section

MOST_IMPUTATIONS = 500


class PrimaryConfig(Section):
    compare: tuple[str, str] | None = None
    """Two values of the exposure: the first is compared with the second."""
    at: dict[str, str] = Field(default_factory=dict)
    """A value for each predictor that the exposure interacts with."""
    differs_by: dict[str, tuple[str, str]] = Field(default_factory=dict, max_length=1)
    """A difference in differences: the comparison at the first of a predictor's two values, less that at the second."""


class SurveyConfig(Section):
    weights: str | None = None
    """The column of sampling weights."""
    strata: str | None = None
    psu: str | None = None
    """The column of primary sampling units. They may be numbered afresh in each stratum."""
    single_psu: Literal["stop", "centre"] = "stop"
    """What to do about a stratum with one PSU. `centre` measures it against the overall mean, which is cautious."""


class ImputeConfig(Section):
    times: int = Field(40, ge=5, le=MOST_IMPUTATIONS)
    """How many completed data sets to make."""
    using: OneOrMany[str] = ()
    """Columns outside the model that help to predict the missing values."""
    seed: NonNegativeInt = 1


def switched(given: Any) -> Any:
    """Let true stand for a section's defaults, and false for its absence."""
    return {"true": {}, "false": None}.get(str(given).lower(), given)
