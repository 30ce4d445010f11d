"""Does each row bring its own information?

Declared clusters are allowed for, unless they are few, or an estimate rests in effect on a few. Dependence that was
not declared is sought in the columns that the config leaves out, and in the order of the rows. It warns where it is
evident and makes a standard error materially too small, or where neighbours correlate at 0.35 or more. Sorting by
the outcome, or along a curve, makes neighbours alike by itself and is discounted. Dependence that shows in neither a
column nor the order cannot be seen.
"""

from typing import Annotated, Literal, NamedTuple

import numpy as np

from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.spec import ROWS_TO_SEE, CheckSpec, judged
from report_pipeline.config.terms import as_typed
from report_pipeline.diagnostics.groupings import GroupPattern, effective_clusters, renumbered
from report_pipeline.diagnostics.identifiers import changing_trait, share_varying, shared_by_centres
from report_pipeline.diagnostics.serial import Likeness
from report_pipeline.diagnostics.sorting import follows, has_a_sequence, in_blocks, sorted_runs
from report_pipeline.model import Array
from report_pipeline.model.covariance.methods import lag_one_correlation
from report_pipeline.records.checks import Check
from report_pipeline.records.dataset import Variable

FEW_CLUSTERS = 15
# Tipton (2015) finds cluster-robust tests undependable below this.
FEWEST_DF = 4
FEWEST_SURVEY_DF = 8
# A cluster that dwarfs the others hides its own effect in the fit, so some correlation is always assumed.
LEAST_CORRELATION, FEWEST_EFFECTIVE, EFFECTIVE_SHARE = 0.05, 3.0, 0.75
FEW_TIMES, ROWS_PER_TIME = 25, 4
STRONG_CORRELATION, NOTABLE_CORRELATION = 0.35, 0.15
# With a standard error this many times too small, a 95% interval misses 7.5% of the time.
UNDERSTATED = 1.1
# Files are often sorted by some trait that the model leaves out, which makes neighbours a little alike.
FAR_UNDERSTATED = 1.5
TRACKING, SEQUENCE_EVIDENCE = 0.45, 0.035
NAMED_EVIDENCE, EVIDENCE, STRONG_EVIDENCE = 0.05, 0.005, 0.0005
# A column with fewer groups and no telling name is a trait, such as a diagnosis, rather than a subject or a centre.
FEWEST_UNNAMED_GROUPS = 10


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


class Undeclared(NamedTuple):
    reason: Literal["undeclared_groups", "few_undeclared_groups", "undeclared_harmlessly"]
    clusters: int
    column: str
    entry: str
    correlation: float
    understated: float
    rows: int


class InOrder(NamedTuple):
    reason: Literal[
        "few_rows", "in_order", "serial", "strongly_serial", "strongly_serial_trend", "few_times",
        "grouped_beyond_order", "order_ignored", "ignored_harmlessly",
    ]  # fmt: skip
    correlation: float
    column: str
    rows: int
    times: int
    understated: Annotated[float | None, "order_ignored"] = None


class InFile(NamedTuple):
    reason: Literal[
        "few_rows", "sorted_by_outcome", "nothing_seen", "ids_unique", "serial_in_file", "slightly_serial_in_file",
        "blocks_in_file", "grouped_in_file", "explained_by_shape", "drifts",
    ]  # fmt: skip
    correlation: float
    rows: int
    predictor: Annotated[Variable | None, "drifts"] = None
    entry: Annotated[str | None, "drifts", "grouped_in_file"] = None
    column: Annotated[str | None, "grouped_in_file"] = None


def judge(context: CheckContext) -> Check:
    fit, roles = context.fit, context.dataset.roles
    if fit.sample.survey:
        strata, psus = fit.sample.survey.counts()
        few = psus - strata < FEWEST_SURVEY_DF
        found = Survey("few_psus" if few else "survey", strata, psus, psus - strata, context.rows)
        return judged("warning" if few else "note", found)
    column, groups = str(fit.model.cluster or fit.model.id), roles.get("cluster", roles.get("id"))
    if fit.sample.clusters is not None:
        declared = _clustered(context, fit.sample.clusters, column)
    elif not fit.sample.ordered and groups is not None and np.ptp(context.of_rows_used(groups)) == 0:
        declared = judged("warning", Groups("one_cluster", 1, column, context.rows))
    elif crossing := _ids_cross_clusters(context, Groups("clustered", context.rows, column, context.rows)):
        declared = crossing
    else:
        declared = _in_declared_order(context) if fit.sample.ordered else _in_file_order(context)
    if declared.verdict == "warning" and "clusters" in declared.measures:
        return declared
    # A column that can be named is better advice than a pattern in the order.
    undeclared = _in_unused_columns(context)
    return undeclared if undeclared and (undeclared.verdict == "warning" or declared.verdict == "ok") else declared


def _clustered(context: CheckContext, clusters: Array, column: str) -> Check:
    found = Groups("clustered", int(clusters.max()) + 1, column, context.rows)
    if merged := _ids_cross_clusters(context, found) or _merged_ids(context, clusters, found):
        return merged
    if context.fit.model.standard_errors != "robust":
        understated, refit = context.understatement
        found = found._replace(
            reason="clusters_ignored" if refit else "ignored_harmlessly", understated=understated - 1
        )
        return judged("warning" if refit else "note", found, refit)
    thinnest = min(context.effects, key=lambda effect: (not effect.reported.reason, effect.reported.df))
    found = found._replace(predictor=context.variable(thinnest.comparison.predictor))
    if thinnest.reported.reason:
        return judged("warning", found._replace(reason="rests_on_one_cluster"))
    if found.clusters < FEW_CLUSTERS:
        return judged("warning", found._replace(reason="few_clusters"))
    if thinnest.reported.df < FEWEST_DF and not context.variable(thinnest.comparison.predictor).against_overall:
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
    return judged("warning", found._replace(reason="ids_cross_clusters", id=model.id, entry=entry))


def _merged_ids(context: CheckContext, ids: Array, found: Groups) -> Check | None:
    if context.fit.model.cluster:
        return None
    centres = {name: codes for name, (codes, kind) in context.groupings.items() if kind == "centre"}
    if centre := shared_by_centres(ids, centres):
        entry = ", ".join(map(as_typed, (centre, *context.fit.model.id_columns)))
        return judged("warning", found._replace(reason="ids_restart", centre=centre, entry=entry))
    trait = changing_trait(context.fit, ids, centres)
    return (
        judged("warning", found._replace(reason="trait_changes", predictor=context.variable(trait))) if trait else None
    )


def _in_unused_columns(context: CheckContext) -> Check | None:
    units, evident = context.fit.sample.clusters, []
    for name, (codes, kind) in context.groupings.items():
        named = kind == "centre" or (kind == "subject" and codes.max() + 1 >= FEWEST_UNNAMED_GROUPS)
        if (named or codes.max() + 1 >= FEWEST_UNNAMED_GROUPS) and (units is None or not share_varying(units, codes)):
            evidence = NAMED_EVIDENCE if named else EVIDENCE / len(context.groupings) ** 0.5
            pattern = context.measured.group_pattern(codes)
            if pattern.p_value < evidence and (kind != "number" or _is_label(context, codes, pattern, evidence)):
                evident.append((pattern.understated >= UNDERSTATED, named, pattern.understated, name, pattern))
    if not evident:
        return None
    matters, named, understated, name, pattern = max(evident)
    found = pattern.groups, name, as_typed(name), pattern.correlation, understated - 1, context.rows
    if not matters:
        return judged("note", Undeclared("undeclared_harmlessly", *found)) if named else None
    few = pattern.groups < FEW_CLUSTERS
    return judged("warning", Undeclared("few_undeclared_groups" if few else "undeclared_groups", *found))


def _is_label(context: CheckContext, codes: Array, pattern: GroupPattern, evidence: float) -> bool:
    """The outcome changes smoothly along a measurement, and by jumps along numbers that only name groups."""
    beyond, taken = context.measured.beyond_trend(codes)
    return beyond.p_value < evidence and beyond.correlation >= 0.75 * pattern.correlation and taken < 0.2


def _in_declared_order(context: CheckContext) -> Check:
    fit, rows = context.fit, context.rows
    correlation = lag_one_correlation(fit.observations.residuals)
    times = len(np.unique(context.of_rows_used(context.dataset.roles["order"])))
    order = correlation, str(fit.model.order_by), rows, times
    # Repeated measures of several subjects are no single sequence, and sorting by time hides them.
    if times < min(FEW_TIMES, rows / ROWS_PER_TIME):
        return judged("warning", InOrder("few_times", *order))
    in_file, pattern = np.argsort(fit.sample.row_numbers), context.measured.serial_pattern(slice(None))
    beyond = lag_one_correlation(fit.observations.residuals[in_file])
    if beyond >= max(STRONG_CORRELATION, correlation + 3.3 / rows**0.5) and _harmful_in_file(context, in_file)[0]:
        return judged("warning", InOrder("grouped_beyond_order", beyond, *order[1:]))
    if not _harmful(pattern, SEQUENCE_EVIDENCE) and abs(correlation) < max(NOTABLE_CORRELATION, 2.3 / rows**0.5):
        return _nothing_seen(InOrder("in_order", *order))
    robust = fit.model.standard_errors == "robust"
    if not robust and (refit := context.understatement[1]):
        return judged("warning", InOrder("order_ignored", *order, context.understatement[0] - 1), refit)
    if max(pattern[0].correlation, correlation) >= STRONG_CORRELATION:
        modelled = fit.model.order_by in fit.design.bases
        return judged("warning", InOrder("strongly_serial_trend" if modelled else "strongly_serial", *order))
    return judged("note", InOrder("serial" if robust else "ignored_harmlessly", *order))


def _in_file_order(context: CheckContext) -> Check:
    fit = context.fit
    found = InFile("nothing_seen", lag_one_correlation(fit.observations.residuals), context.rows)
    harmful, excuse = _harmful_in_file(context, slice(None))
    if harmful and (column := _blocks_column(context)):
        return judged("warning", found._replace(reason="grouped_in_file", column=column, entry=as_typed(column)))
    if harmful and (column := drifts_along(context)):
        return judged("warning", InFile("drifts", *found[1:3], context.variable(column), as_typed(column)))
    if harmful:
        return judged(
            "warning", found._replace(reason="blocks_in_file" if found.correlation < 0.25 else "serial_in_file")
        )
    if excuse:
        return judged("ok" if excuse == "sorted_by_outcome" else "note", found._replace(reason=excuse))
    if found.correlation >= max(NOTABLE_CORRELATION, 2.8 / context.rows**0.5) and context.rows >= ROWS_TO_SEE:
        return judged("note", found._replace(reason="slightly_serial_in_file"))
    return _nothing_seen(found._replace(reason="nothing_seen" if fit.model.id is None else "ids_unique"))


def _blocks_column(context: CheckContext) -> str | None:
    """The unused column by which the file is laid out, if its groups differ."""
    blocked = ((name, codes) for name, (codes, _) in context.groupings.items() if in_blocks(codes))
    patterns = [(context.measured.group_pattern(codes).p_value, name) for name, codes in blocked]
    return min(patterns)[1] if patterns and min(patterns)[0] < EVIDENCE else None


def drifts_along(context: CheckContext) -> str | None:
    """The predictor that the rows are in order of, if carry-over between them explains a bend as well as a curve."""
    fit = context.fit
    along = [column for column in fit.design.bases if _many_valued(context, column) and follows(fit, column)]
    if not along or fit.sample.survey or fit.sample.clusters is not None or context.measured.reshaped is not None:
        return None
    return along[0] if _harmful_in_file(context, slice(None))[0] else None


def _many_valued(context: CheckContext, column: str) -> bool:
    return not context.variable(column).levels and context.fit.sample.profile(column).distinct > context.rows / 10 + 2


def _harmful_in_file(
    context: CheckContext, order: Array | slice
) -> tuple[bool, Literal["sorted_by_outcome", "explained_by_shape"] | None]:
    """Whether likeness along the order harms the intervals; if it only seems to, what explains it."""
    pattern = context.measured.serial_pattern(order)
    if context.rows < ROWS_TO_SEE or not _harmful(pattern, SEQUENCE_EVIDENCE):
        return False, None
    # In a series or a set of centres so much is at stake that less evidence must do.
    if not _harmful(pattern, EVIDENCE / 2) and not has_a_sequence(context.fit):
        return False, None
    if (runs := sorted_runs(context.fit, order)) is not None:
        blocks = context.measured.group_pattern(runs)
        harmful = blocks.groups > FEWEST_DF and blocks.p_value < EVIDENCE and blocks.understated >= UNDERSTATED
        return harmful, "sorted_by_outcome"
    harmful = context.measured.reshaped is None or _harmful(
        context.measured.serial_pattern(order, reshaped=True), STRONG_EVIDENCE
    )
    return harmful, "explained_by_shape"


def _evident(likeness: Likeness, evidence: float) -> bool:
    if likeness.tracking >= TRACKING:
        return likeness.p_value < evidence and likeness.understated >= UNDERSTATED**1.5
    return likeness.p_value < STRONG_EVIDENCE and likeness.understated >= FAR_UNDERSTATED


def _harmful(pattern: list[Likeness], evidence: float) -> bool:
    strong = pattern[0].correlation >= STRONG_CORRELATION and pattern[0].p_value < STRONG_EVIDENCE
    return strong or any(_evident(likeness, evidence) for likeness in pattern)


def _nothing_seen(found: InOrder | InFile) -> Check:
    few = found.rows < ROWS_TO_SEE
    return judged("undetermined", found._replace(reason="few_rows")) if few else judged("ok", found)


PLOTS, TESTS = ("in_order",), ("durbin_watson",)
SPEC = CheckSpec("independence", judge, 30, precedence=30, plots=PLOTS, tests=TESTS, mimicked_by_wild_rows=True)
