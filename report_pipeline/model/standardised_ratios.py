"""Each level's risk or rate by indirect standardisation: observed over expected events, times the figure for all.

It needs no coefficient for the level, so one without events has its place too.
"""

from dataclasses import dataclass

import numpy as np

from report_pipeline.model import Floats
from report_pipeline.model.design.events import events_in, time_at_risk
from report_pipeline.model.estimated import EstimatedModel
from report_pipeline.model.fitted import FittedModel


@dataclass(frozen=True)
class LevelFigures:
    overall: float
    differences: Floats
    variances: Floats
    """By chance, were the level like the rest."""
    skew: float = 0.0
    """A level's third cumulant over the square of its variance."""


def indirectly_standardised(fit: EstimatedModel, column: str) -> LevelFigures:
    others = tuple(entry for entry in fit.model.predictors if column not in entry.columns)
    case_mix = fit.refit(predictors=others, intercept=True)
    overall, observed, expected, variances = case_mix.mean_of(lambda one: _totals(one, column))
    centre, dispersion = float(overall[0]), fit.mean_of(lambda one: _dispersion(one, column))
    skew = 1 / centre if fit.scale.ratio else (1 - 2 * centre) / (centre * (1 - centre))
    # A level whose case mix alone rules events out tells nothing.
    expected = expected.clip(1e-6)
    variances = dispersion * centre**2 * variances.clip(1e-6) / expected**2
    # Overdispersed counts are more skewed for their variance, as a negative binomial's are.
    return LevelFigures(centre, centre * (observed / expected - 1), variances, skew * (2 - 1 / dispersion))


def _moments(fit: FittedModel) -> tuple[Floats, Floats, Floats]:
    """Each row's events, their expectation and their variance, as the fit counts the rows."""
    assert fit.family.moments
    sample = fit.sample
    means, variances = fit.family.moments(fit.working.fitted, sample, fit.model)
    return (
        sample.weights.times(events_in(sample, fit.model.outcome)),
        sample.weights.times(means),
        sample.weights.times_variances(variances),
    )


def _totals(fit: FittedModel, column: str) -> Floats:
    parts = _moments(fit)
    totals = [np.bincount(fit.sample.columns[column], part) for part in parts]
    overall = parts[0].sum() / fit.sample.weights.times(time_at_risk(fit.sample, fit.model.outcome)).sum()
    return np.array([np.full(len(totals[0]), overall), *totals])


def _dispersion(fit: FittedModel, column: str) -> float:
    """Within the levels, from counts that vary too much and from rows that come in clusters. It is never below one."""
    sample, (events, means, variances) = fit.sample, _moments(fit)
    groups = sample.related_groups
    if groups is None and not fit.scale.ratio:
        return 1.0
    misses = events - means
    if groups is not None:
        cells = np.unique(groups + 1j * sample.columns[column], return_inverse=True)[1]
        misses = np.asarray(np.bincount(cells, misses), dtype=float)
    return max(float(misses @ misses / variances.sum()) * len(misses) / max(len(misses) - fit.design.width, 1), 1.0)
