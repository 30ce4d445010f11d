"""The model's error on rows that it was not fitted to."""

import numpy as np

from report_pipeline.model import Array, Floats
from report_pipeline.model.design.events import events_in, time_at_risk
from report_pipeline.model.families.generalised import c_statistic
from report_pipeline.model.fitted import FittedModel
from report_pipeline.model.textbook import sums_of_squares
from report_pipeline.records.prediction import Validation

MOST_FOLDS, FOLDS_OF_EVENTS = 10, 5


def validation(fit: FittedModel) -> Validation:
    """Whole clusters are left out where there are any, since a row's fellows would give its outcome away."""
    sample = fit.sample
    if fit.family.expected_events:
        return _of_events(fit)
    spread = fit.outcome_mean_and_sd[1]
    if sample.clusters is not None:
        folds = sample.clusters % MOST_FOLDS
        if (scores := _held_out_fits(fit, folds)) is not None:
            return Validation(sample.mean((fit.working.outcome - scores) ** 2) ** 0.5, int(folds.max()) + 1, spread)
    return Validation(sums_of_squares(fit).loo_rmse, None, spread)


def _of_events(fit: FittedModel) -> Validation:
    """Errors are in events. The C statistic is the mean of the folds', whose models each have their own baseline."""
    sample, outcome = fit.sample, fit.model.outcome
    events, time = events_in(sample, outcome), time_at_risk(sample, outcome)
    spread = sample.mean((events - time * sample.mean(events) / sample.mean(time)) ** 2) ** 0.5
    # Dealt in order of the outcome, so that each fold has its share of the events.
    dealt = np.argsort(np.argsort(events, kind="stable")) if sample.clusters is None else sample.clusters
    if (scores := _held_out_fits(fit, folds := dealt % FOLDS_OF_EVENTS)) is None:
        return Validation(None, None, spread)
    errors, parts = events - fit.scale.in_outcome_units(scores) * time, (folds == fold for fold in np.unique(folds))
    mixed = (rows for rows in parts if fit.scale.is_risk and np.ptp(events[rows]))
    concordances = [c_statistic(events[rows], scores[rows], sample.weights.take(rows)) for rows in mixed]
    if fit.scale.is_risk and not concordances:
        return Validation(None, None, spread)
    concordance = float(np.mean(concordances)) if concordances else None
    return Validation(sample.mean(errors**2) ** 0.5, int(folds.max()) + 1, spread, concordance)


def _held_out_fits(fit: FittedModel, folds: Array) -> Floats | None:
    """Each row's linear predictor from the other folds; None if the model cannot do without one of them."""
    sample, scores = fit.sample, np.empty(len(folds))
    for held_out in (folds == fold for fold in range(folds.max() + 1)):
        if (rest := fit.without_rows(sample.row_numbers[held_out])) is None:
            return None
        scores[held_out] = fit.design.matrix(sample.take(held_out)) @ rest.coefficients
    return scores
