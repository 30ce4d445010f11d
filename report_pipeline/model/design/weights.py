"""How much each row counts: alike, by its precision, or by its place in a survey's design.

Every sample has `Weights`, so other code never asks whether there are any. Equal ones hold no array and cost no pass.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from report_pipeline.config.model import ModelConfig
from report_pipeline.config.terms import as_typed
from report_pipeline.errors import ModelError, private
from report_pipeline.model import Array, Floats
from report_pipeline.model.design.groups import repeats
from report_pipeline.records.dataset import Dataset, Exclusion

# Beyond this ratio the lightest rows are lost in the rounding of the heaviest.
WIDEST_WEIGHTS = 1e12


@dataclass(frozen=True)
class SurveyDesign:
    strata: Array
    psus: Array
    """A code for each row, distinct across strata."""
    psus_by_stratum: Array
    """In the whole survey, with those that have no row in this analysis."""

    def counts(self) -> tuple[int, int]:
        """The strata and the PSUs that have a row."""
        return int(np.count_nonzero(np.bincount(self.strata))), int(np.count_nonzero(np.bincount(self.psus)))

    @property
    def df(self) -> int:
        strata, psus = self.counts()
        return psus - strata


@dataclass(frozen=True)
class Weights:
    values: Floats | None = None
    """All above zero; None where they are equal. Sampling weights are scaled to a mean of one."""
    survey: SurveyDesign | None = None

    def take(self, rows: Array | slice) -> "Weights":
        survey = self.survey and replace(self.survey, strata=self.survey.strata[rows], psus=self.survey.psus[rows])
        return Weights(None if self.values is None else self.values[rows], survey)

    def without(self, positions: Array) -> "Weights":
        """The values alone, less those at these positions."""
        return EQUAL if self.values is None else Weights(np.delete(self.values, positions))

    @property
    def relative(self) -> "Weights":
        """As multiples of their mean."""
        return EQUAL if self.values is None else Weights(self.values / self.values.mean())

    @property
    def in_population(self) -> "Weights":
        """How many subjects each row stands for. A precise row is still one."""
        return self if self.survey else EQUAL

    def times(self, values: Floats) -> Floats:
        return values if self.values is None else values * self.values

    def times_variances(self, variances: Floats) -> Floats:
        """Those of values `times` their weights. A precision also divides the row's variance."""
        return self.times(self.in_population.times(variances))

    def scale_by_roots(self, values: Floats) -> Floats:
        """In place, along the last axis."""
        return values if self.values is None else np.multiply(values, np.sqrt(self.values), out=values)

    def totals(self, codes: Array, counts: Array) -> Array:
        """For each code, from the `counts` of its rows."""
        return counts if self.values is None else np.bincount(codes, self.values, len(counts))

    def shares(self, rows: int) -> Floats | float:
        """Each row's part in a mean."""
        return 1 / rows if self.values is None else self.values / self.values.sum()

    def mean(self, values: Floats) -> float:
        return float(np.average(values, weights=self.values))

    def mean_and_sd(self, values: Floats) -> tuple[float, float]:
        """As R's svymean and svyvar."""
        if len(values) == 1:
            return float(values[0]), float("nan")
        mean = self.mean(values)
        if self.values is None:
            return mean, float(values.std(ddof=1))
        return mean, (self.mean((values - mean) ** 2) / (1 - 1 / len(values))) ** 0.5

    def quantiles(self, values: Floats, shares: Floats | list[float], if_equal: str) -> Floats:
        """Weighted ones invert the distribution, as R's svyquantile does. `if_equal` is a method of numpy's."""
        method: Any = if_equal if self.values is None else "inverted_cdf"
        return np.asarray(np.quantile(values, shares, weights=self.values, method=method))

    def centiles(self, values: Floats, ordered: Floats) -> Floats:
        """From 0 to 100. Under equal weights they are interpolated in the `ordered` values."""
        if self.values is not None:
            return self.quantiles(values, np.arange(101) / 100, "nearest")
        places = np.arange(101) * (len(ordered) - 1) / 100
        below = places.astype(int)
        lower, upper = ordered[below], ordered[np.minimum(below + 1, len(ordered) - 1)]
        return np.asarray(lower + (places - below) * (upper - lower))

    @property
    def new_row_variance(self) -> float:
        """Over the residual variance. A new row's weight is unknown, and is taken to be the average."""
        return 1.0 if self.values is None else 1 / float(self.values.mean())

    def comparable(self, residuals: Floats) -> Floats:
        """Working residuals, made alike under the model. Precision weights even them out; sampling weights do not."""
        return residuals / np.sqrt(self.values) if self.survey and self.values is not None else residuals

    def standardised(self, studentised: Floats, raw: Floats) -> tuple[Floats, Floats]:
        """Residuals of unit spread in the population, and their quantiles: as many as Kish's effective sample size."""
        if not self.survey or self.values is None:
            return studentised, np.sort(studentised)
        scaled = raw / np.sqrt(self.mean(raw**2))
        count = max(round(self.values.sum() ** 2 / (self.values @ self.values)), 2)
        return scaled, self.quantiles(scaled, (np.arange(count) + 0.5) / count, "nearest")

    @property
    def bars_tests(self) -> str:
        """The reason, if any, why the textbook's tests of residuals do not apply."""
        return "it has no form for a survey's weights and design" if self.survey else ""

    @property
    def psus(self) -> Array | None:
        return self.survey.psus if self.survey else None

    @property
    def strata_and_psus(self) -> tuple[int | None, int | None]:
        return self.survey.counts() if self.survey else (None, None)

    def df(self, residual_df: float) -> float:
        """Of a variance: the design's, where there is one."""
        return max(self.survey.df, 1) if self.survey else residual_df


EQUAL = Weights()


def weights_as_read(dataset: Dataset) -> Weights:
    """Of every row of the data set, unchecked, for describing those that a fit has used."""
    return Weights(dataset.roles.get("weight"))


def weights_for_fit(dataset: Dataset, model: ModelConfig, kept: Array | slice) -> Weights:
    return Weights(_checked(dataset, model, kept), _survey_design(dataset, model, kept))


def weightless(dataset: Dataset, model: ModelConfig) -> list[Exclusion]:
    rows = int(np.count_nonzero(~dataset.eligible))
    return [Exclusion("zero_weight", rows, str(model.weight_column))] if rows else []


def _checked(dataset: Dataset, model: ModelConfig, kept: Array | slice) -> Floats | None:
    if "weight" not in dataset.roles:
        return None
    weights, column = dataset.roles["weight"][kept], str(model.weight_column)
    if (lightest := weights.min()) < 0 or weights.max() > WIDEST_WEIGHTS * lightest:
        row = dataset.source.row_name(dataset.frame.index.to_numpy()[kept][weights.argmin()])
        fault = "is negative" if lightest < 0 else f"is under a {WIDEST_WEIGHTS:.0e}th of the largest"
        limit = private(f"{weights.max() / WIDEST_WEIGHTS:g}") if lightest > 0 else 0
        raise ModelError(
            f"column '{column}', {row}: the weight {private(f'{lightest:g}', 'there')} {fault}. Correct it, or "
            f"leave such rows out with `data: {{where: [{{column: {as_typed(column)}, above: {limit}}}]}}`."
        )
    return weights / weights.mean() if model.survey else weights


def _survey_design(dataset: Dataset, model: ModelConfig, kept: Array | slice) -> SurveyDesign | None:
    if model.survey is None:
        return None
    if not model.survey.psu and "id" in dataset.roles and repeats(dataset.roles["id"]):
        name = model.id or dataset.source.subject
        raise ModelError(f"'{name}' repeats, so the rows are not sampled one by one. Name it as survey.psu too.")
    rows = len(dataset.frame)
    strata = dataset.roles.get("stratum", np.zeros(rows))[kept].astype(np.intp)
    units = dataset.roles.get("psu", np.arange(rows))[kept].astype(np.intp)
    psus = np.unique(strata * (units.max() + 1) + units, return_inverse=True)[1]
    design = SurveyDesign(strata, psus, np.asarray(dataset.psus_by_stratum))
    alone = np.flatnonzero(design.psus_by_stratum[strata] == 1)
    if alone.size and model.survey.single_psu == "stop":
        row = dataset.source.row_name(dataset.frame.index.to_numpy()[kept][alone[0]])
        raise ModelError(
            f"the stratum of {row} has one PSU, so its variance cannot "
            "be estimated. If the file is part of a survey, use the whole file with data.where. Otherwise merge that "
            "stratum with a neighbour, or add `single_psu: centre` to model.survey."
        )
    if not design.df:
        raise ModelError(
            "the rows used lie in one PSU of each stratum, which leaves no degrees of freedom for an interval. "
            "Check model.survey's columns, or widen data.where."
        )
    return design
