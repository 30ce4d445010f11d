"""How the file is sorted. Sorting by the outcome makes neighbouring rows alike, and harms nothing."""

import numpy as np

from report_pipeline.model import Array, Floats
from report_pipeline.model.covariance.methods import lag_one_correlation
from report_pipeline.model.fitted import FittedModel

# In standard errors of the number of steps against the sorting.
EVIDENCE = 3.5
MOST_AGAINST = 0.36
SMOOTH, EVEN_STEPS, LEEWAY = 0.8, 0.7, 0.3
MOST_ROWS = 10_000


def sorted_runs(fit: FittedModel, order: Array | slice) -> Array | None:
    """Each row's run, where the file is sorted by the outcome throughout or within blocks; otherwise None.

    A trend also makes the outcome rise from row to row, but only sorting does so where the fitted value does not.
    """
    observed = fit.working
    outcome = observed.outcome[order]
    steps = np.sign(np.diff(outcome))
    way = 1 if steps.sum() >= 0 else -1
    against, along = steps == -way, steps == way
    shares = np.unique(outcome, return_counts=True)[1] / observed.rows
    by_chance = len(steps) * (1 - shares @ shares) / 2
    if against.sum() > min(along.sum() / 2, by_chance - EVIDENCE * (observed.rows / 12) ** 0.5):
        return None
    unforced = way * np.diff(observed.fitted[order]) <= 1e-9 * outcome.std()
    if along[unforced].sum() < 3 or against[unforced].sum() > MOST_AGAINST * (against | along)[unforced].sum():
        return None
    # Only a step back across a good part of the outcome's range starts a block; the others are slips in the sorting.
    restarts = against & (np.abs(np.diff(outcome)) > observed.variance**0.5)
    runs = np.empty(observed.rows, dtype=int)
    runs[order] = np.concatenate([[0], np.cumsum(restarts)])
    # Sorting makes neighbouring residuals correlate by the share that the model leaves unexplained, and no more.
    left, whole = _within(runs, observed.raw_residuals), _within(runs, observed.outcome)
    return runs if (lag_one_correlation(left[order]) - LEEWAY) * (whole @ whole) <= left @ left else None


def _within(runs: Array, values: Floats) -> Floats:
    """The values less their run's mean."""
    return values - (np.bincount(runs, values) / np.bincount(runs))[runs]


def has_a_sequence(fit: FittedModel) -> bool:
    """Whether a predictor is a date in order, moves in even steps like a month, or stays put like a centre's trait."""
    for column in fit.design.bases:
        steps = np.diff(fit.sample.columns[column][:MOST_ROWS].astype(float))
        even = np.mean(np.isclose(steps, np.median(steps), rtol=0.15, atol=0)) >= EVEN_STEPS
        if even or (fit.sample.variables[column].date_origin and follows(fit, column)):
            return True
    return False


def in_blocks(groups: Array) -> bool:
    """Whether each group's rows lie together."""
    return bool(np.count_nonzero(np.diff(groups)) <= 1.2 * groups.max())


def follows(fit: FittedModel, column: str) -> bool:
    """Whether the rows come more or less in order of this predictor."""
    values = fit.sample.columns[column]
    return lag_one_correlation(values - values.mean()) >= SMOOTH
