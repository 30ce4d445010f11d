"""Does each row bring its own information?

Declared clusters are allowed for, unless there are fewer than 15. Otherwise the measure is the
correlation between neighbouring residuals, in the declared order or the file's; 0.35 or more warns.
Sorting a file by the outcome, or by a predictor with a curve, makes such a correlation by itself,
and is discounted. Dependence that is neither declared nor visible in the order cannot be seen.
"""

import numpy as np

from report_pipeline.checks.case import ROWS_TO_SEE, Case
from report_pipeline.checks.curvature import residuals_after_curve
from report_pipeline.model import Array, Floats
from report_pipeline.model.basis import Numeric
from report_pipeline.model.covariance import lag_one_correlation
from report_pipeline.results.verdicts import Check, Measure

NAME, NEEDS_RESIDUALS = "independence", True

FEW_CLUSTERS = 15
STRONG_CORRELATION, NOTABLE_CORRELATION = 0.35, 0.15
# In standard errors. An undeclared order is as a rule no order at all, so it needs more.
DECLARED_EVIDENCE, UNDECLARED_EVIDENCE = 2.3, 3.3
SORTED_STEPS = 0.9


def judge(case: Case) -> Check:
    fit = case.fit
    if fit.sample.clusters is not None:
        return _clustered(case, fit.sample.clusters)
    groups = case.dataset.subjects if case.dataset.clusters is None else case.dataset.clusters
    if not fit.sample.ordered and groups is not None and np.ptp(groups[case.selection.complete]) == 0:
        return Check("warning", "one_cluster", {"column": fit.model.cluster or fit.model.id})
    if _ids_cross_clusters(case):
        return Check("warning", "ids_cross_clusters", {"id": fit.model.id})
    return _in_declared_order(case) if fit.sample.ordered else _in_file_order(case)


def _clustered(case: Case, clusters: Array) -> Check:
    fit, count = case.fit, int(clusters.max()) + 1
    measures: dict[str, Measure] = {"clusters": count, "column": fit.model.cluster or fit.model.id, "rows": case.rows}
    if fit.model.standard_errors != "robust":
        return _ignored(case, measures, "clusters_ignored")
    if unseen := [effect.comparison.predictor for effect in case.effects if effect.reported.reason]:
        return Check("warning", "rests_on_one_cluster", measures | {"predictor": case.variable(unseen[0])})
    if _ids_cross_clusters(case):
        return Check("warning", "ids_cross_clusters", measures | {"id": fit.model.id})
    if count < FEW_CLUSTERS:
        return Check("warning", "few_clusters", measures)
    return Check("note", "clustered", measures)


def _ids_cross_clusters(case: Case) -> bool:
    subjects, clusters = case.dataset.subjects, case.dataset.clusters
    if subjects is None or clusters is None:
        return False
    subjects, clusters = subjects[case.selection.complete], clusters[case.selection.complete]
    together = np.argsort(subjects)
    return bool(np.any((np.diff(subjects[together]) == 0) & (np.diff(clusters[together]) != 0)))


def _ignored(case: Case, measures: dict[str, Measure], reason: str) -> Check:
    understated, refit = case.understatement
    if refit:
        return Check("warning", reason, measures | {"understated": understated - 1}, refit)
    return Check("note", "ignored_harmlessly", measures)


def _in_declared_order(case: Case) -> Check:
    correlation = lag_one_correlation(case.fit.solution.residuals)
    measures: dict[str, Measure] = {"correlation": correlation, "column": case.fit.model.order_by, "rows": case.rows}
    if abs(correlation) < max(NOTABLE_CORRELATION, DECLARED_EVIDENCE / case.rows**0.5):
        return _nothing_seen(case, "in_order", measures)
    if case.fit.model.standard_errors != "robust":
        check = _ignored(case, measures, "order_ignored")
        if check.verdict == "warning" or correlation < STRONG_CORRELATION:
            return check
    if correlation >= STRONG_CORRELATION:
        return Check("warning", "strongly_serial", measures)
    return Check("note", "serial", measures)


def _in_file_order(case: Case) -> Check:
    fit = case.fit
    correlation = lag_one_correlation(fit.solution.residuals)
    threshold = max(NOTABLE_CORRELATION, UNDECLARED_EVIDENCE / case.rows**0.5)
    if correlation >= threshold:
        if _is_sorted(fit.solution.outcome):
            return _nothing_seen(case, "sorted_by_outcome", {"correlation": correlation, "rows": case.rows})
        for basis in fit.design.bases.values():
            if isinstance(basis, Numeric) and _is_sorted(fit.sample.columns[basis.column]):
                correlation = min(correlation, lag_one_correlation(residuals_after_curve(fit, basis)))
    measures: dict[str, Measure] = {"correlation": correlation, "rows": case.rows}
    if correlation < threshold:
        return _nothing_seen(case, "nothing_seen" if fit.model.id is None else "ids_unique", measures)
    if correlation >= STRONG_CORRELATION:
        return Check("warning", "serial_in_file", measures)
    return Check("note", "slightly_serial_in_file", measures)


def _nothing_seen(case: Case, reason: str, measures: dict[str, Measure]) -> Check:
    return Check("undetermined", "few_rows", measures) if case.rows < ROWS_TO_SEE else Check("ok", reason, measures)


def _is_sorted(values: Floats) -> bool:
    """Sorted either way, perhaps within a few groups, which restart the run."""
    steps = np.diff(values)
    rises, falls = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    few_values = rises + falls < 10 and len(values) >= 10 * (rises + falls)
    return bool(few_values or max(rises, falls) >= SORTED_STEPS * (rises + falls))
