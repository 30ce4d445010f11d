"""Does each row bring its own information?

Declared clusters are allowed for, unless there are fewer than 15, or an estimate rests on a few.
Otherwise the measure is the correlation between neighbouring residuals, in the declared order or the
file's; 0.35 or more warns. Sorting a file by the outcome, or by a predictor with a curve, makes such a
correlation by itself, and is discounted. Dependence that is neither declared nor visible in the order
cannot be seen.
"""

import numpy as np

from report_pipeline.checks.context import ROWS_TO_SEE, CheckContext
from report_pipeline.diagnostics.curvature import residuals_after_curve
from report_pipeline.model import Array, Floats
from report_pipeline.model.covariance.methods import lag_one_correlation
from report_pipeline.model.design.basis import Numeric
from report_pipeline.model.fitted import FittedModel
from report_pipeline.records.checks import Check, Measure

NAME, NEEDS_RESIDUALS = "independence", True

FEW_CLUSTERS = 15
# Tipton (2015) finds cluster-robust tests undependable below this.
FEWEST_DF = 4
FEW_TIMES, ROWS_PER_TIME = 25, 4
STRONG_CORRELATION, NOTABLE_CORRELATION = 0.35, 0.15
# In standard errors. An undeclared order is as a rule no order at all, so it needs more.
DECLARED_EVIDENCE, UNDECLARED_EVIDENCE = 2.3, 3.3
SORTED_STEPS = 0.9


def judge(context: CheckContext) -> Check:
    fit = context.fit
    if fit.sample.clusters is not None:
        return _clustered(context, fit.sample.clusters)
    groups = context.dataset.roles.get("cluster", context.dataset.roles.get("id"))
    if not fit.sample.ordered and groups is not None and np.ptp(groups[context.selection.complete]) == 0:
        return Check("warning", "one_cluster", {"column": fit.model.cluster or fit.model.id})
    if _ids_cross_clusters(context):
        return Check("warning", "ids_cross_clusters", {"id": fit.model.id})
    return _in_declared_order(context) if fit.sample.ordered else _in_file_order(context)


def _clustered(context: CheckContext, clusters: Array) -> Check:
    fit, count = context.fit, int(clusters.max()) + 1
    measures: dict[str, Measure] = {
        "clusters": count,
        "column": fit.model.cluster or fit.model.id,
        "rows": context.rows,
    }
    if fit.model.standard_errors != "robust":
        return _ignored(context, measures, "clusters_ignored")
    if unseen := [effect.comparison.predictor for effect in context.effects if effect.reported.reason]:
        return Check("warning", "rests_on_one_cluster", measures | {"predictor": context.variable(unseen[0])})
    if _ids_cross_clusters(context):
        return Check("warning", "ids_cross_clusters", measures | {"id": fit.model.id})
    if count < FEW_CLUSTERS:
        return Check("warning", "few_clusters", measures)
    thinnest = min(context.effects, key=lambda effect: effect.reported.df)
    if thinnest.reported.df < FEWEST_DF:
        named = {"predictor": context.variable(thinnest.comparison.predictor)}
        return Check("warning", "rests_on_few_clusters", measures | named)
    return Check("note", "clustered", measures)


def _ids_cross_clusters(context: CheckContext) -> bool:
    subjects, clusters = context.dataset.roles.get("id"), context.dataset.roles.get("cluster")
    if subjects is None or clusters is None:
        return False
    subjects, clusters = subjects[context.selection.complete], clusters[context.selection.complete]
    together = np.argsort(subjects)
    return bool(np.any((np.diff(subjects[together]) == 0) & (np.diff(clusters[together]) != 0)))


def _ignored(context: CheckContext, measures: dict[str, Measure], reason: str) -> Check:
    understated, refit = context.understatement
    if refit:
        return Check("warning", reason, measures | {"understated": understated - 1}, refit)
    return Check("note", "ignored_harmlessly", measures)


def _in_declared_order(context: CheckContext) -> Check:
    fit = context.fit
    correlation = lag_one_correlation(fit.solution.residuals)
    measures: dict[str, Measure] = {"correlation": correlation, "column": fit.model.order_by, "rows": context.rows}
    # Repeated measures of several subjects are no single sequence, and sorting by time hides them.
    times = len(np.unique(context.dataset.roles["order"][context.selection.complete]))
    if times < min(FEW_TIMES, context.rows / ROWS_PER_TIME):
        return Check("warning", "few_times", measures | {"times": times})
    in_file = _file_correlation(context, np.argsort(fit.sample.row_numbers)) or 0.0
    if in_file >= max(STRONG_CORRELATION, correlation + UNDECLARED_EVIDENCE / context.rows**0.5):
        return Check("warning", "grouped_beyond_order", measures | {"correlation": in_file})
    if abs(correlation) < max(NOTABLE_CORRELATION, DECLARED_EVIDENCE / context.rows**0.5):
        return _nothing_seen(context, "in_order", measures)
    if fit.model.standard_errors != "robust":
        check = _ignored(context, measures, "order_ignored")
        if check.verdict == "warning" or correlation < STRONG_CORRELATION:
            return check
    if correlation >= STRONG_CORRELATION:
        return Check("warning", "strongly_serial", measures)
    return Check("note", "serial", measures)


def _in_file_order(context: CheckContext) -> Check:
    correlation = _file_correlation(context, slice(None))
    measures: dict[str, Measure] = {"correlation": correlation, "rows": context.rows}
    if correlation is None:
        return _nothing_seen(context, "sorted_by_outcome", measures)
    if correlation < max(NOTABLE_CORRELATION, UNDECLARED_EVIDENCE / context.rows**0.5):
        return _nothing_seen(context, "nothing_seen" if context.fit.model.id is None else "ids_unique", measures)
    if correlation >= STRONG_CORRELATION:
        return Check("warning", "serial_in_file", measures)
    return Check("note", "slightly_serial_in_file", measures)


def _file_correlation(context: CheckContext, order: Array | slice) -> float | None:
    """Less what sorting explains; None where the file is simply sorted by the outcome."""
    fit = context.fit
    correlation = lag_one_correlation(fit.solution.residuals[order])
    if correlation < NOTABLE_CORRELATION:
        return correlation
    numeric = (basis for basis in fit.design.bases.values() if isinstance(basis, Numeric))
    if running := [basis for basis in numeric if _runs_one_way(fit.sample.columns[basis.column][order])]:
        return min(correlation, *(lag_one_correlation(residuals_after_curve(fit, basis)[order]) for basis in running))
    return None if _sorted_by_outcome(fit, order) else correlation


def _sorted_by_outcome(fit: FittedModel, order: Array | slice) -> bool:
    """Throughout, or within each group of a factor. Growth within subjects restarts far more often."""
    steps = np.diff(fit.solution.outcome[order])
    restarts = min(steps > 0, steps < 0, key=np.count_nonzero)
    factors = [name for name in fit.design.bases if fit.sample.variables[name].levels]
    changes = [np.diff(fit.sample.columns[name][order]) != 0 for name in factors]
    blocked = [
        change
        for name, change in zip(factors, changes, strict=True)
        if change.sum() < len(fit.sample.variables[name].levels)
    ]
    return not np.any(restarts & ~np.any(blocked, axis=0))


def _nothing_seen(context: CheckContext, reason: str, measures: dict[str, Measure]) -> Check:
    return Check("undetermined", "few_rows", measures) if context.rows < ROWS_TO_SEE else Check("ok", reason, measures)


def _runs_one_way(values: Floats) -> bool:
    """Like a column that the file is sorted by, or visit numbers that restart with each subject."""
    steps = np.diff(values)
    rises, falls = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    return bool(max(rises, falls) >= SORTED_STEPS * (rises + falls) and rises + falls > 1)
