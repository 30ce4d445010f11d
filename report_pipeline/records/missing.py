"""What is known of the values that were missing."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from report_pipeline.records.dataset import Variable
from report_pipeline.records.estimates import Coefficient, Effect


@dataclass(frozen=True)
class ColumnSummary:
    """Of some of one column's values: a number's mean and SD, or each level's share."""

    n: int
    mean: float | None = None
    sd: float | None = None
    shares: Mapping[str, float] | None = None


@dataclass(frozen=True)
class LeftOut:
    """The rows with every value beside those with a gap, in what was recorded for each. It is not weighted."""

    complete_rows: int
    incomplete_rows: int
    complete: Mapping[str, ColumnSummary]
    incomplete: Mapping[str, ColumnSummary]


@dataclass(frozen=True)
class Weakness:
    """A column that interacts with a number, or whose gaps lie beyond the rows that could fill them."""

    reason: Literal["imputed_product", "no_donors"]
    column: str


@dataclass(frozen=True)
class Imputation:
    times: int
    rows: int
    complete_rows: int
    variables: Mapping[str, Variable]
    """Those of the model, and those that only helped."""
    observed: Mapping[str, ColumnSummary]
    imputed: Mapping[str, ColumnSummary]
    """Over all the completed data sets; `n` counts the gaps."""
    missing_information: float
    """The largest fraction among the effects that are interpreted."""
    complete_case_coefficients: tuple[Coefficient, ...]
    complete_case_effects: tuple[Effect, ...]
    """The same comparisons from the complete rows alone, so far as those rows reach."""
    weakness: Weakness | None = None
