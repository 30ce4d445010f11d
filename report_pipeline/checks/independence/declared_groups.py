"""Whether the declared clusters are enough for the intervals to hold."""

from typing import Annotated, Literal, NamedTuple

import numpy as np

from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.independence.ids import shared_ids
from report_pipeline.checks.spec import judged
from report_pipeline.diagnostics.dependence import effective_clusters, shares_in
from report_pipeline.model import Array
from report_pipeline.records.checks import Check
from report_pipeline.records.dataset import Variable

FEW_CLUSTERS = 15
# Tipton (2015) finds cluster-robust tests undependable below this.
FEWEST_DF = 4
# A cluster that dwarfs the others hides its own effect in the fit, so some correlation is assumed.
ASSUMED_CORRELATION, FEWEST_EFFECTIVE, EFFECTIVE_SHARE = 0.07, 3.0, 0.75


class Groups(NamedTuple):
    reason: Literal[
        "clustered", "one_cluster", "few_clusters", "rests_on_few_clusters", "clusters_ignored", "ignored_harmlessly"
    ]
    clusters: int
    column: str
    rows: int
    predictor: Annotated[Variable | None, "rests_on_few_clusters"] = None
    understated: Annotated[float | None, "clusters_ignored"] = None


def in_declared_groups(context: CheckContext) -> Check | None:
    """None where the rows form no clusters, and the declared columns show no fault."""
    fit, roles = context.fit, context.dataset.roles
    column = fit.model.grouped_by(context.dataset.source.subject)
    if shared := shared_ids(context, column):
        return shared
    if fit.sample.clusters is not None:
        return _clustered(context, fit.sample.clusters, column)
    groups = roles.get("cluster", roles.get("id"))
    if not fit.sample.ordered and groups is not None and np.ptp(context.of_rows_used(groups)) == 0:
        return judged("warning", Groups("one_cluster", 1, column, context.rows))
    return None


def _clustered(context: CheckContext, clusters: Array, column: str) -> Check:
    found = Groups("clustered", int(clusters.max()) + 1, column, context.rows)
    if context.fit.model.standard_errors != "robust":
        understated, refit = context.understatement
        if refit:
            return judged("warning", found._replace(reason="clusters_ignored", understated=understated - 1), refit)
        return judged("note", found._replace(reason="ignored_harmlessly"))
    thinnest = min(context.effects, key=lambda effect: (not effect.reported.reason, effect.reported.df))
    predictor = context.variable(thinnest.comparison.predictor)
    if thinnest.reported.reason:
        return judged("warning", found._replace(reason="rests_on_few_clusters", predictor=predictor), variant="one")
    if found.clusters < FEW_CLUSTERS:
        return judged("warning", found._replace(reason="few_clusters"))
    if thinnest.reported.df < FEWEST_DF and not predictor.against_overall:
        return judged("warning", found._replace(reason="rests_on_few_clusters", predictor=predictor))
    if leaning := _leans_on_large_clusters(context, clusters):
        return judged("warning", found._replace(reason="rests_on_few_clusters", predictor=leaning), variant="large")
    return judged("note", found)


def _leans_on_large_clusters(context: CheckContext, clusters: Array) -> Variable | None:
    """The degrees of freedom take a cluster's rows as unrelated, and so overrate a very large cluster."""
    sizes = np.bincount(clusters).astype(float)
    if (sizes @ sizes) ** 2 / np.sum(sizes**4) > FEW_CLUSTERS:
        return None
    for effect, direction in context.measured.thinnest_effects:
        shares = shares_in(context.fit.working, direction)
        assumed, effective = (effective_clusters(shares, clusters, each) for each in (0, ASSUMED_CORRELATION))
        if effective < min(FEWEST_EFFECTIVE, EFFECTIVE_SHARE * assumed):
            return context.variable(effect.comparison.predictor)
    return None
