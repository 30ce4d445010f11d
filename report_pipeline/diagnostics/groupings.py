"""Whether rows of one group are alike, and what that does to the estimates.

The test is a one-way analysis of variance of the residuals. The consequence is Moulton's (1986) design effect.
"""

from dataclasses import dataclass

import numpy as np

from report_pipeline.diagnostics.serial import clipped
from report_pipeline.model import Array, Floats, inference
from report_pipeline.model.design.basis import spline_bends
from report_pipeline.model.estimators.working_fit import WorkingFit
from report_pipeline.model.fitted import FittedModel


@dataclass(frozen=True)
class GroupPattern:
    groups: int
    p_value: float = 1.0
    correlation: float = 0.0
    """The intraclass correlation of the residuals."""
    understated: float = 1.0
    """How many times too small a standard error is, at worst."""


def renumbered(codes: Floats) -> Array:
    """Codes from zero with no gaps, in the same order. A row without a code is a group of its own."""
    known = ~np.isnan(codes)
    whole = np.where(known, codes, np.max(codes, where=known, initial=0) + np.cumsum(~known)).astype(int)
    return (np.cumsum(np.bincount(whole) > 0) - 1)[whole]


def group_pattern(working: WorkingFit, groups: Array, directions: Floats, units: Array | None = None) -> GroupPattern:
    """`directions` are those of the estimates over their standard errors; `units` are clusters inside the groups."""
    count, residuals = int(groups.max()) + 1, clipped(working.residuals)
    between, df_between, exposure = _between(working, residuals, groups, directions)
    total, df_total, own = float(residuals @ residuals), float(working.df), np.sum(directions**2, axis=1)
    if units is not None:
        total, df_total, own = _between(working, residuals, units, directions)
    if count < 2 or not total or min(df_between, df_total - df_between) < 0.5:
        return GroupPattern(count)
    mean_between, mean_within = between / df_between, max((total - between) / (df_total - df_between), 1e-12 * total)
    sizes = np.bincount(groups)
    shared = max(mean_between - mean_within, 0) * (count - 1) / (working.rows - sizes @ sizes / working.rows)
    p_value = inference.f_p_value(mean_between / mean_within, df_between, df_total - df_between)
    understated = max(1 + shared * float(np.max(exposure - own)), 1) ** 0.5
    return GroupPattern(count, p_value, float(shared / (shared + mean_within)), understated)


def _between(working: WorkingFit, residuals: Floats, groups: Array, directions: Floats) -> tuple[float, float, Floats]:
    """The sum of squares between groups, its degrees of freedom after the fit, and each estimate's exposure to them."""
    roots = working.root_weights
    roots = np.ones(working.rows) if roots is None else roots / roots.mean()
    sizes = np.bincount(groups, roots**2)
    *columns, totals = (np.bincount(groups, roots * column) for column in (*working.q.T, residuals))
    sums = np.array(columns)
    own = sums[: directions.shape[1]]
    exposure = np.sum((directions @ (own @ own.T)) * directions, axis=1)
    return float(np.sum(totals**2 / sizes)), len(sizes) - np.sum(sums**2 / sizes), exposure


def with_trend_along(fit: FittedModel, groups: Array) -> WorkingFit:
    """The fit with a smooth curve along the groups' numbers, which takes up the effect of a measurement."""
    z = (groups - groups.mean()) / groups.std()
    bends = spline_bends(z, np.linspace(z.min(), z.max(), 4))
    return fit.working.extended(fit.working.new_directions([z, *bends]))


def with_group_means(fit: FittedModel, groups: Array) -> WorkingFit:
    return fit.working.extended(fit.working.new_directions([groups == group for group in range(groups.max() + 1)]))


def effective_clusters(fit: FittedModel, clusters: Array, direction: Floats, correlation: float) -> tuple[float, float]:
    """Carter, Schnepel and Steigerwald's (2017) count for one estimate, without and with the correlation."""
    weights = fit.working.q @ direction
    apart, together = np.bincount(clusters, weights**2), np.bincount(clusters, weights) ** 2
    correlated = apart + correlation * (together - apart)
    return float(apart.sum() ** 2 / (apart @ apart)), float(correlated.sum() ** 2 / (correlated @ correlated))
