"""Signs that one id stands for several subjects, as when each site numbers its patients from 1."""

import re
from collections.abc import Mapping

import numpy as np

from report_pipeline.model import Array
from report_pipeline.model.fitted import FittedModel

FIXED_TRAIT = re.compile(r"(^|[^a-z])(sex|gender|male|female|race|ethnicity|dob|birth_?(date|year))($|[^a-z])", re.I)
CENTRE = re.compile(r"site|cent(re|er)|clinic|hospital", re.I)
# Fewer than this share of the ids is a matter of typing errors, or of a few people who moved.
MANY_IDS, MOST_IDS = 0.2, 0.5


def share_varying(groups: Array, values: Array) -> float:
    """The share of groups, numbered from zero, within which the values are not all the same."""
    some = np.empty(groups.max() + 1, dtype=values.dtype)
    some[groups] = values
    return float(np.mean(np.bincount(groups, values != some[groups]) > 0))


def changing_trait(fit: FittedModel, ids: Array, splits: Mapping[str, Array]) -> str | None:
    """A predictor that changes within many ids, though its name or the layout of the file says that it is fixed.

    By layout, it is fixed within each id's stretch of the file, or within each of an id's `splits`, such as sites.
    """
    in_file = np.argsort(fit.sample.row_numbers, kind="stable")
    stretches = np.empty_like(ids)
    stretches[in_file] = np.cumsum(np.diff(ids[in_file], prepend=ids[in_file[0]]) != 0)
    parts = [
        stretches,
        *(np.unique(ids * (codes.max() + 1) + codes, return_inverse=True)[1] for codes in splits.values()),
    ]
    parts = [part for part in parts if ids.max() < part.max() < len(ids) / 1.5]
    for column in fit.design.bases:
        values, named = fit.sample.columns[column], FIXED_TRAIT.search(column)
        if (named or parts) and share_varying(ids, values) >= MANY_IDS:
            fixed = any(share_varying(part, values) == 0 for part in parts)
            if named or (fixed and (CENTRE.search(column) or not _crossed_over(ids, values))):
                return column
    return None


def _crossed_over(ids: Array, values: Array) -> bool:
    """By design, nearly every subject has each value for an equal share of its rows, or has the same mix."""
    means = np.bincount(ids, np.unique(values, return_inverse=True)[1]) / np.bincount(ids)
    return bool(np.mean(np.isclose(means, np.median(means))) >= 0.7)


def shared_by_centres(ids: Array, centres: Mapping[str, Array]) -> str | None:
    """The centre's column, if most ids turn up in several centres."""
    return next((name for name, codes in centres.items() if share_varying(ids, codes) >= MOST_IDS), None)
