"""Does each row bring its own information?

Declared clusters are allowed for, unless there are fewer than 15, or an estimate rests on a few.
Otherwise the measure is the correlation between neighbouring residuals, in the declared order or the
file's; 0.35 or more warns. Sorting a file by the outcome, or by a predictor with a curve, makes such a
correlation by itself, and is discounted. Dependence that is neither declared nor visible in the order
cannot be seen.
"""

from typing import Annotated, Literal, NamedTuple

import numpy as np

from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.spec import ROWS_TO_SEE, CheckSpec, judged
from report_pipeline.diagnostics.file_order import file_correlation
from report_pipeline.model.covariance.methods import lag_one_correlation
from report_pipeline.records.checks import Check
from report_pipeline.records.dataset import Variable

FEW_CLUSTERS = 15
# Tipton (2015) finds cluster-robust tests undependable below this.
FEWEST_DF = 4
FEW_TIMES, ROWS_PER_TIME = 25, 4
STRONG_CORRELATION, NOTABLE_CORRELATION = 0.35, 0.15
# In standard errors. An undeclared order is as a rule no order at all, so it needs more.
DECLARED_EVIDENCE, UNDECLARED_EVIDENCE = 2.3, 3.3


class Groups(NamedTuple):
    reason: Literal[
        "clustered", "one_cluster", "few_clusters", "ids_cross_clusters", "clusters_ignored", "ignored_harmlessly",
        "rests_on_one_cluster", "rests_on_few_clusters",
    ]  # fmt: skip
    clusters: int
    column: str
    rows: int
    predictor: Annotated[Variable | None, "rests_on_one_cluster", "rests_on_few_clusters"] = None
    id: Annotated[str | None, "ids_cross_clusters"] = None
    understated: Annotated[float | None, "clusters_ignored"] = None


class InOrder(NamedTuple):
    reason: Literal[
        "few_rows", "in_order", "serial", "strongly_serial", "few_times", "grouped_beyond_order", "order_ignored",
        "ignored_harmlessly",
    ]  # fmt: skip
    correlation: float
    column: str
    rows: int
    times: int
    understated: Annotated[float | None, "order_ignored"] = None


class InFile(NamedTuple):
    reason: Literal[
        "few_rows", "sorted_by_outcome", "nothing_seen", "ids_unique", "serial_in_file", "slightly_serial_in_file"
    ]
    correlation: float | None
    rows: int


def judge(context: CheckContext) -> Check:
    fit, roles = context.fit, context.dataset.roles
    column, groups = str(fit.model.cluster or fit.model.id), roles.get("cluster", roles.get("id"))
    if fit.sample.clusters is not None:
        return _clustered(context, (int(fit.sample.clusters.max()) + 1, column, context.rows))
    if not fit.sample.ordered and groups is not None and np.ptp(groups[context.selection.complete]) == 0:
        return judged("warning", Groups("one_cluster", 1, column, context.rows))
    if _ids_cross_clusters(context):
        return judged("warning", Groups("ids_cross_clusters", context.rows, column, context.rows, id=fit.model.id))
    return _in_declared_order(context) if fit.sample.ordered else _in_file_order(context)


def _clustered(context: CheckContext, groups: tuple[int, str, int]) -> Check:
    if context.fit.model.standard_errors != "robust":
        understated, refit = context.understatement
        found = Groups("clusters_ignored" if refit else "ignored_harmlessly", *groups, understated=understated - 1)
        return judged("warning" if refit else "note", found, refit)
    if unseen := [effect.comparison.predictor for effect in context.effects if effect.reported.reason]:
        return judged("warning", Groups("rests_on_one_cluster", *groups, context.variable(unseen[0])))
    if _ids_cross_clusters(context):
        return judged("warning", Groups("ids_cross_clusters", *groups, id=context.fit.model.id))
    if groups[0] < FEW_CLUSTERS:
        return judged("warning", Groups("few_clusters", *groups))
    thinnest = min(context.effects, key=lambda effect: effect.reported.df)
    if thinnest.reported.df < FEWEST_DF:
        predictor = context.variable(thinnest.comparison.predictor)
        return judged("warning", Groups("rests_on_few_clusters", *groups, predictor))
    return judged("note", Groups("clustered", *groups))


def _ids_cross_clusters(context: CheckContext) -> bool:
    subjects, clusters = context.dataset.roles.get("id"), context.dataset.roles.get("cluster")
    if subjects is None or clusters is None:
        return False
    subjects, clusters = subjects[context.selection.complete], clusters[context.selection.complete]
    together = np.argsort(subjects)
    return bool(np.any((np.diff(subjects[together]) == 0) & (np.diff(clusters[together]) != 0)))


def _in_declared_order(context: CheckContext) -> Check:
    fit, rows = context.fit, context.rows
    correlation = lag_one_correlation(fit.observations.residuals)
    times = len(np.unique(context.dataset.roles["order"][context.selection.complete]))
    order = correlation, str(fit.model.order_by), rows, times
    # Repeated measures of several subjects are no single sequence, and sorting by time hides them.
    if times < min(FEW_TIMES, rows / ROWS_PER_TIME):
        return judged("warning", InOrder("few_times", *order))
    in_file = file_correlation(fit, np.argsort(fit.sample.row_numbers), NOTABLE_CORRELATION) or 0.0
    if in_file >= max(STRONG_CORRELATION, correlation + UNDECLARED_EVIDENCE / rows**0.5):
        return judged("warning", InOrder("grouped_beyond_order", in_file, *order[1:]))
    if abs(correlation) < max(NOTABLE_CORRELATION, DECLARED_EVIDENCE / rows**0.5):
        return _nothing_seen(InOrder("in_order", *order))
    robust = fit.model.standard_errors == "robust"
    if not robust and (refit := context.understatement[1]):
        return judged("warning", InOrder("order_ignored", *order, context.understatement[0] - 1), refit)
    if correlation >= STRONG_CORRELATION:
        return judged("warning", InOrder("strongly_serial", *order))
    return judged("note", InOrder("serial" if robust else "ignored_harmlessly", *order))


def _in_file_order(context: CheckContext) -> Check:
    correlation, rows = found = file_correlation(context.fit, slice(None), NOTABLE_CORRELATION), context.rows
    if correlation is None:
        return _nothing_seen(InFile("sorted_by_outcome", *found))
    if correlation < max(NOTABLE_CORRELATION, UNDECLARED_EVIDENCE / rows**0.5):
        return _nothing_seen(InFile("nothing_seen" if context.fit.model.id is None else "ids_unique", *found))
    if correlation >= STRONG_CORRELATION:
        return judged("warning", InFile("serial_in_file", *found))
    return judged("note", InFile("slightly_serial_in_file", *found))


def _nothing_seen(found: InOrder | InFile) -> Check:
    few = found.rows < ROWS_TO_SEE
    return judged("undetermined", found._replace(reason="few_rows")) if few else judged("ok", found)


PLOTS, TESTS = ("in_order",), ("durbin_watson",)
SPEC = CheckSpec("independence", judge, 30, precedence=30, plots=PLOTS, tests=TESTS, mimicked_by_wild_rows=True)
