"""How predictions did on new subjects whose outcome is known (Steyerberg and others, 2010)."""

import numpy as np
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.regression.linear_model import OLS

from report_pipeline.model import Floats
from report_pipeline.model.description.event_bins import event_bins
from report_pipeline.model.estimated import EstimatedModel
from report_pipeline.model.families.generalised import c_statistic
from report_pipeline.records.dataset import NewSubjects
from report_pipeline.records.prediction import CalibrationGroup, ExternalValidation, IntervalEstimate, Scores

MOST_GROUPS, ROWS_A_GROUP = 10, 10


def external_validation(
    fit: EstimatedModel, subjects: NewSubjects, scores: Scores, min_count: int
) -> ExternalValidation | None:
    """None with too few known outcomes. No group has fewer than `min_count`."""
    if subjects.outcome is None:
        return None
    if fit.family.expected_events:
        return _of_risks(fit, subjects.outcome, scores.figures["mean"], min_count)
    observed, predicted = fit.scale.link(subjects.outcome), fit.scale.link(scores.figures["mean"])
    known = np.isfinite(observed) & np.isfinite(predicted)
    if (n := int(known.sum())) < (least := max(ROWS_A_GROUP, min_count)):
        return None
    observed, predicted, alpha = observed[known], predicted[known], 1 - fit.model.confidence
    inside = (scores.figures["pi_low"] <= subjects.outcome) & (subjects.outcome <= scores.figures["pi_high"])
    groups = []
    for rows in np.array_split(np.argsort(predicted, kind="stable"), min(n // least, MOST_GROUPS)):
        mean, *limits = fit.scale.in_outcome_units(np.array([predicted[rows].mean(), *_last(observed[rows], alpha)]))
        groups.append(CalibrationGroup(len(rows), float(mean), IntervalEstimate(*map(float, limits))))
    return ExternalValidation(
        n=n,
        rmse=float(np.mean((observed - predicted) ** 2) ** 0.5),
        mean_error=IntervalEstimate(*_last(observed - predicted, alpha)),
        slope=IntervalEstimate(*_last(observed, alpha, predicted - predicted.mean())) if np.ptp(predicted) else None,
        coverage=float(inside[known].mean()),
        c_statistic=None,
        groups=tuple(groups),
    )


def _of_risks(fit: EstimatedModel, events: Floats, risks: Floats, min_count: int) -> ExternalValidation | None:
    """None with too few events, and for a count, whose follow-up new subjects need not have."""
    known = np.isin(events, (0, 1)) & (risks > 0) & (risks < 1)
    events, risks, alpha = events[known], risks[known], 1 - fit.model.confidence
    if not fit.scale.is_risk or min(events.sum(), np.sum(1 - events)) < max(ROWS_A_GROUP, min_count):
        return None
    bins, scores, slope = event_bins(risks, events, risks, fit.scale), fit.scale.link(risks), None
    if np.ptp(scores) and 0 < c_statistic(events, scores) < 1:
        found = GLM(events, np.column_stack([np.ones(len(scores)), scores]), Binomial()).fit()
        slope = IntervalEstimate(float(found.params[1]), *found.conf_int(alpha)[1].tolist())
    groups = zip(
        bins.rows.tolist(), *(one.tolist() for one in (bins.fitted, bins.observed, bins.low, bins.high)), strict=True
    )
    return ExternalValidation(
        n=len(events),
        rmse=float(np.mean((events - risks) ** 2) ** 0.5),
        mean_error=IntervalEstimate(*_last(events - risks, alpha)),
        slope=slope,
        coverage=None,
        c_statistic=c_statistic(events, scores),
        groups=tuple(
            CalibrationGroup(rows, predicted, IntervalEstimate(*observed))
            for rows, predicted, *observed in groups
            if bins.members.min() >= min_count
        ),
    )


def _last(outcome: Floats, alpha: float, *predictors: Floats) -> tuple[float, float, float]:
    """The last coefficient of a regression, with its HC3 interval."""
    found = OLS(outcome, np.column_stack([np.ones(len(outcome)), *predictors])).fit(cov_type="HC3", use_t=True)
    low, high = found.conf_int(alpha)[-1].tolist()
    return float(found.params[-1]), low, high
