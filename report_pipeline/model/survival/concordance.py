"""Harrell's C, as R's `concordance`, from rank statistics that compare no pair of rows one by one."""

import numpy as np
from scipy import stats

from report_pipeline.model import Array, Floats
from report_pipeline.model.survival.partial_likelihood import RiskSets


def concordance(sets: RiskSets, log_hazards: Floats) -> float | None:
    """Of the pairs in which one row is known to have had the event first, the share where its hazard is the higher."""
    if not (pairs := sets.counts @ (sets.at_risk - sets.counts)):
        return None
    # Rounded, so that rows with equal predictors are tied.
    _, ranks = np.unique(log_hazards.round(9), return_inverse=True)
    order, events = 2 * sets.reach - sets.events, sets.events
    everyone, with_event, censored = (_kendall(order[rows], ranks[rows]) for rows in (slice(None), events, ~events))
    # Kendall's sum counts an event and a censored row in their order of time, and this one as if the event came first.
    counts = np.bincount(ranks[~events], minlength=ranks.max() + 1)
    above_less_below = (counts.sum() - 2 * np.cumsum(counts) + counts)[ranks[events]].sum()
    mixed = (everyone - with_event - censored + above_less_below) / 2
    return float(0.5 - (with_event + mixed) / (2 * pairs))


def _kendall(first: Array, second: Array) -> float:
    """Concordant less discordant pairs."""
    untied = [(len(values) ** 2 - np.sum(np.bincount(values) ** 2)) / 2 for values in (first, second)]
    return float(stats.kendalltau(first, second).statistic * np.sqrt(np.prod(untied))) if all(untied) else 0.0
