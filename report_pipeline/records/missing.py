"""What is known of the values that were missing."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from report_pipeline.records.dataset import Variable
from report_pipeline.records.estimates import Coefficient, Effect


@dataclass(frozen=True)
class Weakness:
    """A column that interacts with a number, lacks rows to fill its gaps, or whose equation's shape matters."""

    reason: Literal["imputed_product", "no_donors", "imputed_curve"]
    column: str


@dataclass(frozen=True)
class Imputation:
    times: int
    rows: int
    complete_rows: int
    variables: Mapping[str, Variable]
    """Those of the model, and those that only helped."""
    missing_information: float
    """The largest fraction among the effects that are interpreted."""
    complete_case_coefficients: tuple[Coefficient, ...]
    complete_case_effects: tuple[Effect, ...]
    """The same comparisons from the complete rows alone, so far as those rows reach."""
    weakness: Weakness | None = None
