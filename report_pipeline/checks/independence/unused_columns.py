"""Dependence within the groups of a column that the config leaves out."""

from typing import Literal, NamedTuple

from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.independence.thresholds import EVIDENCE, FEW_CLUSTERS, UNDERSTATED
from report_pipeline.checks.spec import judged
from report_pipeline.config.terms import as_typed
from report_pipeline.diagnostics.groupings import GroupPattern
from report_pipeline.diagnostics.identifiers import share_varying
from report_pipeline.model import Array
from report_pipeline.records.checks import Check

NAMED_EVIDENCE = 0.05
# A column with fewer groups and no telling name is a trait, such as a diagnosis, rather than a subject or a centre.
FEWEST_UNNAMED_GROUPS = 10


class Undeclared(NamedTuple):
    reason: Literal["undeclared_groups", "few_undeclared_groups", "undeclared_harmlessly"]
    clusters: int
    column: str
    entry: str
    correlation: float
    understated: float
    rows: int


def in_unused_columns(context: CheckContext) -> Check | None:
    evident = []
    for name, (codes, kind) in context.groupings.items():
        many = codes.max() + 1 >= FEWEST_UNNAMED_GROUPS
        named = kind == "centre" or (kind == "subject" and many)
        if (named or many) and (pattern := _evident_pattern(context, codes, kind, named)):
            evident.append((pattern.understated >= UNDERSTATED, named, pattern.understated, name, pattern))
    if not evident:
        return None
    matters, named, understated, name, pattern = max(evident)
    found = Undeclared(
        "undeclared_groups", pattern.groups, name, as_typed(name), pattern.correlation, understated - 1, context.rows
    )
    if not matters:
        return judged("note", found._replace(reason="undeclared_harmlessly")) if named else None
    if pattern.groups < FEW_CLUSTERS:
        return judged("warning", found._replace(reason="few_undeclared_groups"))
    return judged("warning", found)


def _evident_pattern(context: CheckContext, codes: Array, kind: str, named: bool) -> GroupPattern | None:
    """None also where the groups cut across the declared clusters."""
    clusters = context.fit.sample.clusters
    if clusters is not None and share_varying(clusters, codes):
        return None
    evidence = NAMED_EVIDENCE if named else EVIDENCE / len(context.groupings) ** 0.5
    pattern = context.measured.group_pattern(codes)
    evident = pattern.p_value < evidence and (kind != "number" or _is_label(context, codes, pattern, evidence))
    return pattern if evident else None


def _is_label(context: CheckContext, codes: Array, pattern: GroupPattern, evidence: float) -> bool:
    """The outcome changes smoothly along a measurement, and by jumps along numbers that only name groups."""
    beyond, taken = context.measured.beyond_trend(codes)
    return beyond.p_value < evidence and beyond.correlation >= 0.75 * pattern.correlation and taken < 0.2
