"""The correlation of neighbouring residuals, less what the sorting of the file explains."""

import numpy as np

from report_pipeline.diagnostics.curvature import residuals_after_curve
from report_pipeline.model import Array, Floats
from report_pipeline.model.covariance.methods import lag_one_correlation
from report_pipeline.model.design.basis import Numeric
from report_pipeline.model.fitted import FittedModel

SORTED_STEPS = 0.9


def file_correlation(fit: FittedModel, order: Array | slice, notable: float) -> float | None:
    """Less what sorting explains; None where the file is simply sorted by the outcome."""
    correlation = lag_one_correlation(fit.observations.residuals[order])
    if correlation < notable:
        return correlation
    numeric = (basis for basis in fit.design.bases.values() if isinstance(basis, Numeric))
    if running := [basis for basis in numeric if _runs_one_way(fit.sample.columns[basis.column][order])]:
        return min(correlation, *(lag_one_correlation(residuals_after_curve(fit, basis)[order]) for basis in running))
    return None if _sorted_by_outcome(fit, order) else correlation


def _sorted_by_outcome(fit: FittedModel, order: Array | slice) -> bool:
    """Throughout, or within each group of a factor. Growth within subjects restarts far more often."""
    steps = np.diff(fit.observations.outcome[order])
    restarts = min(steps > 0, steps < 0, key=np.count_nonzero)
    factors = [name for name in fit.design.bases if fit.sample.variables[name].levels]
    changes = [np.diff(fit.sample.columns[name][order]) != 0 for name in factors]
    blocked = [
        change
        for name, change in zip(factors, changes, strict=True)
        if change.sum() < len(fit.sample.variables[name].levels)
    ]
    return not np.any(restarts & ~np.any(blocked, axis=0))


def _runs_one_way(values: Floats) -> bool:
    """Like a column that the file is sorted by, or visit numbers that restart with each subject."""
    steps = np.diff(values)
    rises, falls = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    return bool(max(rises, falls) >= SORTED_STEPS * (rises + falls) and rises + falls > 1)
