"""Which column is the time of a subject's rows, and whether missing the next visit follows the outcome so far."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from report_pipeline.model import Array, Floats
from report_pipeline.model.design.times import MOST_VISITS, Times

NAMED = re.compile(r"(?i)time|visit|wave|week|month|year|day|date|hour|session|occasion|follow|event|period|(\b|_)age")
# Shares of subjects, or of the steps between their rows.
MOST, NEARLY_ALL = 0.7, 0.95
STAGES, CLIPPED_AT = 10, 3.0


@dataclass(frozen=True)
class Course:
    """Each subject's rows along one column."""

    subjects: Array
    """Codes from zero."""
    times: Times

    @cached_property
    def visits(self) -> Array | None:
        """Each row's visit, counted from zero; None where subjects have times of their own."""
        distinct, codes, counts = np.unique(self.times.values, return_inverse=True, return_counts=True)
        variable = self.times.variable
        if variable.levels and not variable.ordered:
            # Names may be in any order, but attendance falls with time.
            return np.argsort(np.argsort(-counts, kind="stable"))[codes]
        shared = len(distinct) <= MOST_VISITS and counts.max() >= MOST * (self.subjects.max() + 1)
        return codes if variable.levels or shared else None

    @cached_property
    def _when(self) -> Array:
        return self.times.values if self.visits is None else self.visits

    @cached_property
    def _order(self) -> Array:
        return np.lexsort((self._when, self.subjects))

    @cached_property
    def _goes_on(self) -> Array:
        """In that order, whether the next row is the same subject's."""
        return np.diff(self.subjects[self._order], append=-1) == 0

    @cached_property
    def missed_share(self) -> float | None:
        """Of the visits that these subjects could have made."""
        if self.visits is None:
            return None
        count = int(self.visits.max()) + 1
        return 1 - len(np.unique(self.subjects * count + self.visits)) / (count * int(self.subjects.max() + 1))

    def signs_of_time(self) -> int:
        """Of three: its name or type, a first value that subjects share, and rising down each subject's rows."""
        variable, when = self.times.variable, self._when[self._order]
        ties = np.diff(when)[self._goes_on[:-1]] == 0
        if not len(ties) or ties.mean() > (0 if variable.levels else 1 - NEARLY_ALL):
            return 0
        if len(variable.levels) > MOST_VISITS:
            return 0
        named = variable.date_origin or NAMED.search(f"{variable.name} {variable.label}")
        starts = when[np.roll(~self._goes_on, 1)] == when.min()
        rising = np.diff(self._order)[self._goes_on[:-1]] > 0
        return int(bool(named)) + int(starts.mean() >= MOST) + int(rising.mean() >= NEARLY_ALL)

    def leaving_p_value(self, residuals: Floats, groups: Array) -> float:
        """Score tests, among rows of one time and group, that missing the next visit follows the residual or its
        last change; with Bonferroni's correction. Groups may leave for opposite reasons."""
        when, groups, residuals = self._when[self._order], groups[self._order], residuals[self._order]
        leaves = ~self._goes_on
        if self.visits is None:
            when = np.searchsorted(np.quantile(when, np.arange(1, STAGES) / STAGES), when)
        else:
            leaves = leaves | (np.diff(when, append=0) > 1)
        strata = when * (groups.max() + 1) + groups
        later = np.roll(self._goes_on, 1)
        changes = (residuals - np.roll(residuals, 1))[later]
        found = [
            *_score_tests(residuals, leaves, strata, groups),
            *_score_tests(changes, leaves[later], strata[later], groups[later]),
        ]
        return min([1.0, *(len(found) * p_value for p_value in found)])


def _score_tests(values: Floats, leaves: Array, strata: Array, groups: Array) -> Iterator[float]:
    """Of all groups together, and of each in its own direction."""
    if not len(values):
        return
    sizes = np.bincount(strata)[strata]
    values = values.clip(*(values.mean() + CLIPPED_AT * values.std() * np.array([-1, 1])))
    deviations, rates = (
        values - np.bincount(strata, values)[strata] / sizes,
        np.bincount(strata, leaves)[strata] / sizes,
    )
    scores = np.bincount(groups, deviations * leaves)
    variances = np.bincount(groups, deviations**2 * rates * (1 - rates) * sizes / np.maximum(sizes - 1, 1))
    if (known := variances > 0).any():
        yield float(special.chdtrc(1, scores.sum() ** 2 / variances.sum()))
    if known.sum() > 1:
        yield float(special.chdtrc(known.sum(), np.sum(scores[known] ** 2 / variances[known])))
