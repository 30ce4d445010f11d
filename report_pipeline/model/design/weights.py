"""The weights of the rows used, and their place in a survey's design."""

from dataclasses import dataclass

import numpy as np

from report_pipeline.config.model import ModelConfig
from report_pipeline.config.terms import as_typed
from report_pipeline.errors import ModelError, private
from report_pipeline.model import Array, Floats
from report_pipeline.records.dataset import Dataset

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


def fit_weights(dataset: Dataset, model: ModelConfig, kept: Array | slice) -> Floats | None:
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


def survey_design(dataset: Dataset, model: ModelConfig, kept: Array | slice) -> SurveyDesign | None:
    if model.survey is None:
        return None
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
