"""Whether the declared clusters, ids or survey design are enough for the intervals to hold."""

from typing import Annotated, Literal, NamedTuple

import numpy as np

from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.independence.thresholds import FEW_CLUSTERS, FEWEST_DF
from report_pipeline.checks.spec import judged
from report_pipeline.config.terms import as_typed
from report_pipeline.diagnostics.groupings import effective_clusters, renumbered
from report_pipeline.diagnostics.identifiers import changing_trait, share_varying, shared_by_centres
from report_pipeline.model import Array
from report_pipeline.model.design.weights import SurveyDesign
from report_pipeline.records.checks import Check
from report_pipeline.records.dataset import Variable

FEWEST_SURVEY_DF = 8
# A cluster that dwarfs the others hides its own effect in the fit, so some correlation is always assumed.
LEAST_CORRELATION, FEWEST_EFFECTIVE, EFFECTIVE_SHARE = 0.05, 3.0, 0.75


class Groups(NamedTuple):
    reason: Literal[
        "clustered", "one_cluster", "few_clusters", "ids_cross_clusters", "clusters_ignored", "ignored_harmlessly",
        "rests_on_one_cluster", "rests_on_few_clusters", "uneven_clusters", "trait_changes", "ids_restart",
    ]  # fmt: skip
    clusters: int
    column: str
    rows: int
    predictor: Annotated[
        Variable | None, "rests_on_one_cluster", "rests_on_few_clusters", "uneven_clusters", "trait_changes"
    ] = None
    id: Annotated[str | None, "ids_cross_clusters"] = None
    understated: Annotated[float | None, "clusters_ignored"] = None
    effective: Annotated[float | None, "uneven_clusters"] = None
    centre: Annotated[str | None, "ids_restart"] = None
    entry: Annotated[str | None, "ids_restart", "ids_cross_clusters"] = None


class Survey(NamedTuple):
    reason: Literal["survey", "few_psus"]
    strata: int
    psus: int
    df: int
    rows: int


def in_survey(context: CheckContext, survey: SurveyDesign) -> Check:
    strata, psus = survey.counts()
    few = psus - strata < FEWEST_SURVEY_DF
    found = Survey("few_psus" if few else "survey", strata, psus, psus - strata, context.rows)
    return judged("warning" if few else "note", found)


def in_declared_groups(context: CheckContext) -> Check | None:
    """None where the rows form no clusters, and the declared columns show no fault."""
    fit, roles = context.fit, context.dataset.roles
    column = fit.model.cluster or fit.model.id or context.dataset.source.subject
    groups = roles.get("cluster", roles.get("id"))
    if fit.sample.clusters is not None:
        return _clustered(context, fit.sample.clusters, column)
    if not fit.sample.ordered and groups is not None and np.ptp(context.of_rows_used(groups)) == 0:
        return judged("warning", Groups("one_cluster", 1, column, context.rows))
    return _ids_cross_clusters(context, Groups("clustered", context.rows, column, context.rows))


def _clustered(context: CheckContext, clusters: Array, column: str) -> Check:
    found = Groups("clustered", int(clusters.max()) + 1, column, context.rows)
    if merged := _ids_cross_clusters(context, found) or _merged_ids(context, clusters, found):
        return merged
    if context.fit.model.standard_errors != "robust":
        understated, refit = context.understatement
        if refit:
            return judged("warning", found._replace(reason="clusters_ignored", understated=understated - 1), refit)
        return judged("note", found._replace(reason="ignored_harmlessly"))
    thinnest = min(context.effects, key=lambda effect: (not effect.reported.reason, effect.reported.df))
    predictor = context.variable(thinnest.comparison.predictor)
    found = found._replace(predictor=predictor)
    if thinnest.reported.reason:
        return judged("warning", found._replace(reason="rests_on_one_cluster"))
    if found.clusters < FEW_CLUSTERS:
        return judged("warning", found._replace(reason="few_clusters"))
    if thinnest.reported.df < FEWEST_DF and not predictor.against_overall:
        return judged("warning", found._replace(reason="rests_on_few_clusters"))
    return _uneven_clusters(context, clusters, found) or judged("note", found)


def _uneven_clusters(context: CheckContext, clusters: Array, found: Groups) -> Check | None:
    """The degrees of freedom take a cluster's rows as unrelated, and so overrate a very large cluster."""
    sizes = np.bincount(clusters).astype(float)
    if (sizes @ sizes) ** 2 / np.sum(sizes**4) > FEW_CLUSTERS:
        return None
    correlation = max(context.measured.group_pattern(clusters, nested=False).correlation, LEAST_CORRELATION)
    for effect, direction in context.measured.thinnest_effects:
        assumed, effective = effective_clusters(context.fit, clusters, direction, correlation)
        if effective < min(FEWEST_EFFECTIVE, EFFECTIVE_SHARE * assumed):
            predictor = context.variable(effect.comparison.predictor)
            return judged("warning", found._replace(reason="uneven_clusters", predictor=predictor, effective=effective))
    return None


def _ids_cross_clusters(context: CheckContext, found: Groups) -> Check | None:
    model, roles = context.fit.model, context.dataset.roles
    if "id" not in roles or "cluster" not in roles:
        return None
    if not share_varying(renumbered(context.of_rows_used(roles["id"])), context.of_rows_used(roles["cluster"])):
        return None
    entry = ", ".join(map(as_typed, dict.fromkeys((*model.cluster_columns, *model.id_columns))))
    subject = model.id or context.dataset.source.subject
    return judged("warning", found._replace(reason="ids_cross_clusters", id=subject, entry=entry))


def _merged_ids(context: CheckContext, ids: Array, found: Groups) -> Check | None:
    if context.fit.model.cluster:
        return None
    centres = {name: codes for name, (codes, kind) in context.groupings.items() if kind == "centre"}
    if centre := shared_by_centres(ids, centres):
        entry = ", ".join(map(as_typed, (centre, *context.fit.model.id_columns)))
        return judged("warning", found._replace(reason="ids_restart", centre=centre, entry=entry))
    if trait := changing_trait(context.fit, ids, centres):
        return judged("warning", found._replace(reason="trait_changes", predictor=context.variable(trait)))
    return None
