"""The model's error on rows that it was not fitted to."""

import numpy as np

from report_pipeline.model import Array
from report_pipeline.model.fitted import FittedModel
from report_pipeline.model.textbook import fit_statistics
from report_pipeline.records.prediction import Validation

MOST_FOLDS = 10


def validation(fit: FittedModel) -> Validation:
    """Whole clusters are left out where there are any, since a row's fellows would give its outcome away."""
    sample = fit.sample
    spread = fit.outcome_mean_and_sd[1]
    if sample.clusters is not None:
        folds = sample.clusters % MOST_FOLDS
        if (rmse := _error_by_folds(fit, folds)) is not None:
            return Validation(rmse, int(folds.max()) + 1, spread)
    return Validation(fit_statistics(fit).loo_rmse, None, spread)


def _error_by_folds(fit: FittedModel, folds: Array) -> float | None:
    """None if the model cannot do without some fold, as when the clusters are also a predictor."""
    sample, errors = fit.sample, np.array(fit.working.outcome)
    for fold in range(folds.max() + 1):
        held_out = folds == fold
        if (rest := fit.without_rows(sample.row_numbers[held_out])) is None:
            return None
        errors[held_out] -= fit.design.matrix(sample.take(held_out)) @ rest.coefficients
    return sample.mean(errors**2) ** 0.5
