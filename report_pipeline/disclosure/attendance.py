"""The numbers seen at each visit, without small ones. The totals by visit and by group are taken to be known."""

from dataclasses import replace
from typing import Any

import numpy as np

from report_pipeline.disclosure.census import Census
from report_pipeline.model import Array
from report_pipeline.records.cover import covered
from report_pipeline.records.estimates import Value
from report_pipeline.records.privacy import Withheld, is_withheld
from report_pipeline.records.results import Results
from report_pipeline.records.visits import Attendance

SMALL: Any = Withheld("small_group")


def telling_visits(results: Results, census: Census) -> frozenset[tuple[str, Value]]:
    """Those at which few of one group were seen, while the other groups missed so few visits that the total tells."""
    if (found := results.attendance) is None or not (found.by and census.levels(found.time)):
        return frozenset()
    seen = np.array([visit.seen for visit in found.visits])
    missed = len(seen) * seen.max(axis=0) - seen.sum(axis=0)
    told = (seen > 0) & (seen < census.min_count) & (missed.sum() - missed < census.min_count)
    return frozenset((found.time, visit.value) for visit, own in zip(found.visits, told, strict=True) if own.any())


def without_few_seen(results: Results, census: Census) -> Results:
    """`results` has already lost what its other tables withhold, and that stays withheld here."""
    if (found := results.attendance) is None:
        return results
    seen = np.array([visit.seen for visit in found.visits])
    hidden = (seen < census.min_count) | _withheld_elsewhere(found, results, census)
    hidden &= seen > 0
    lines = [*zip(seen.T, hidden.T, strict=True), *zip(seen, hidden, strict=True)]
    while any(_cover(counts, own, census.min_count) for counts, own in lines):
        continue
    visits = (
        replace(visit, seen=tuple(SMALL if hide else count for count, hide in zip(visit.seen, own, strict=True)))
        for visit, own in zip(found.visits, hidden, strict=True)
    )
    return replace(results, attendance=replace(found, visits=tuple(visits)))


def _cover(counts: Array, hidden: Array, min_count: int) -> bool:
    """Hide more counts, if this line's total would give back a small one. True if any was."""
    before, order = np.flatnonzero(hidden), (at for at in np.argsort(counts, kind="stable") if counts[at])
    hidden[list(covered(before, order, lambda its: counts[list(its)].sum() < min_count))] = True
    return bool(hidden.sum() > len(before))


def _withheld_elsewhere(found: Attendance, results: Results, census: Census) -> Array:
    described = {group.level: group for group in results.described_as("analysed")}
    small = census.hidden(found.by) if found.by else frozenset()

    def is_hidden(visit: Any, level: str | None) -> bool:
        group = described.get(level if found.by == results.model.exposure else None)
        return level in small or group is None or is_withheld(group.of(found.time, "count", visit))

    return np.array([[is_hidden(visit.value, level) for level in found.groups or [None]] for visit in found.visits])
