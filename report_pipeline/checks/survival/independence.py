"""Does each row bring its own information?

As for a measurement, but the order of the rows is not judged. A Cox model's clustered errors have no correction for
small samples, so it takes more clusters for them to hold.
"""

from typing import Literal, NamedTuple

import numpy as np

from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.independence import with_undeclared
from report_pipeline.checks.independence.declared_groups import Groups, in_declared_groups
from report_pipeline.checks.spec import CheckSpec, judged
from report_pipeline.checks.survival.shared import KINDS
from report_pipeline.model.survival.observed import rows_with, values_of
from report_pipeline.records.checks import Check

FEW_CLUSTERS, FEWEST_IN_A_GROUP = 30, 10


class Unrelated(NamedTuple):
    reason: Literal["no_groups_seen"]


def judge(context: CheckContext) -> Check:
    declared = in_declared_groups(context)
    if declared and declared.reason == "clustered":
        declared = _too_few_clusters(context, str(declared.measures["column"])) or declared
    return with_undeclared(context, declared, lambda _: judged("ok", Unrelated("no_groups_seen")))


def _too_few_clusters(context: CheckContext, column: str) -> Check | None:
    sample, clusters = context.fit.sample, context.fit.sample.clusters
    assert clusters is not None
    found = Groups("few_clusters", int(clusters.max()) + 1, column, context.rows)
    if found.clusters < FEW_CLUSTERS:
        return judged("warning", found)
    for item in (effect.comparison for effect in context.effects if effect.comparison.has_fixed_ends):
        for value in {item.start, item.end} & set(values_of(sample, item.predictor)):
            if len(np.unique(clusters[rows_with(sample, item.predictor, value)])) < FEWEST_IN_A_GROUP:
                predictor = context.variable(item.predictor)
                return judged("warning", found._replace(reason="rests_on_few_clusters", predictor=predictor))
    return None


SPEC = CheckSpec("independence", judge, position=30, precedence=30, kinds=KINDS)
