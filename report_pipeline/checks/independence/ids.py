"""Signs that one id stands for several subjects, as when each site numbers its patients from 1."""

import re
from typing import Annotated, Literal, NamedTuple

import numpy as np

from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.spec import judged
from report_pipeline.config.terms import as_typed
from report_pipeline.model import Array
from report_pipeline.model.design.groups import group_codes, share_varying
from report_pipeline.model.fitted import FittedModel
from report_pipeline.records.checks import Check
from report_pipeline.records.dataset import Variable

FIXED_TRAIT = re.compile(r"(^|[^a-z])(sex|gender|male|female|race|ethnicity|dob|birth_?(date|year))($|[^a-z])", re.I)
CENTRE = re.compile(r"site|cent(re|er)|clinic|hospital", re.I)
# Fewer than this share of the ids is a matter of typing errors, or of a few people who moved.
MANY_IDS, MOST_IDS = 0.2, 0.5


class SharedIds(NamedTuple):
    reason: Literal["ids_restart", "ids_cross_clusters", "trait_changes"]
    column: str
    entry: Annotated[str | None, "ids_restart", "ids_cross_clusters"] = None
    id: Annotated[str | None, "ids_cross_clusters"] = None
    centre: Annotated[str | None, "ids_restart"] = None
    predictor: Annotated[Variable | None, "trait_changes"] = None


def shared_ids(context: CheckContext, column: str) -> Check | None:
    model, roles, ids = context.fit.model, context.dataset.roles, context.fit.sample.clusters
    subjects, clusters = (context.of_rows_used(roles[role]) if role in roles else None for role in ("id", "cluster"))
    if subjects is not None and clusters is not None and share_varying(group_codes(subjects), clusters):
        entry = ", ".join(map(as_typed, dict.fromkeys((*model.cluster_columns, *model.id_columns))))
        return judged(
            "warning", SharedIds("ids_cross_clusters", column, entry, id=model.id or context.dataset.source.subject)
        )
    if model.cluster or ids is None:
        return None
    centres = {name: codes for name, (codes, kind) in context.groupings.items() if kind == "centre"}
    for centre, codes in centres.items():
        if share_varying(ids, codes) >= MOST_IDS:
            entry = ", ".join(map(as_typed, (centre, *model.id_columns)))
            return judged("warning", SharedIds("ids_restart", column, entry, centre=centre))
    if trait := _changing_trait(context.fit, ids):
        return judged("warning", SharedIds("trait_changes", column, predictor=context.variable(trait)))
    return None


def _changing_trait(fit: FittedModel, ids: Array) -> str | None:
    """A predictor that changes within many ids, though it is named like a fixed trait or is fixed in each stretch."""
    in_file = np.argsort(fit.sample.row_numbers, kind="stable")
    stretches = np.empty_like(ids)
    stretches[in_file] = np.cumsum(np.diff(ids[in_file], prepend=ids[in_file[0]]) != 0)
    scattered = ids.max() < stretches.max() < len(ids) / 1.5
    for column in fit.design.bases:
        values, named = fit.sample.columns[column], FIXED_TRAIT.search(column)
        if (named or scattered) and share_varying(ids, values) >= MANY_IDS:
            fixed = scattered and not share_varying(stretches, values)
            if named or (fixed and (CENTRE.search(column) or not _crossed_over(ids, values))):
                return column
    return None


def _crossed_over(ids: Array, values: Array) -> bool:
    """By design, nearly every subject has each value for an equal share of its rows, or has the same mix."""
    means = np.bincount(ids, np.unique(values, return_inverse=True)[1]) / np.bincount(ids)
    return bool(np.mean(np.isclose(means, np.median(means))) >= 0.7)
