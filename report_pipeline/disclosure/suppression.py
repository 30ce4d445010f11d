"""Which descriptive statistics are withheld, over the tables of every analysis in a report at once.

Figures are offered to an audit of their column in order of importance, and each is shown unless it would give back a
small group. Numbers of rows lost to missing values are no part of that, since they say nothing of who was lost.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from report_pipeline.disclosure.audit import Audit, Patterns
from report_pipeline.disclosure.census import FIRST_LOOK, Census
from report_pipeline.disclosure.rewriting import without
from report_pipeline.model import Array
from report_pipeline.model.description.statistics import is_fixed
from report_pipeline.records.descriptives import Group, Statistic
from report_pipeline.records.estimates import Value

EVERYONE = Group("analysed", None)
# A table with more small cells is mostly gaps and slow to audit, so only its totals are shown.
MOST_SMALL_CELLS = 500


@dataclass(eq=False)
class Analysed:
    """The rows of one analysis with their statistics, and what is found to be withheld of them."""

    statistics: Sequence[Statistic]
    census: Census
    exposure: str | None
    chosen_by: Sequence[str | None] = ()
    """The columns that pick its rows out of the main analysis's, with None for any other condition."""
    implied: Sequence[tuple[Group, str]] = ()
    """The groups and columns whose means can be worked out from its estimates."""
    events: str | None = None
    """The column of its events. A risk or a rate gives their number, and not a mean alone."""
    uncounted: set[Group] = field(default_factory=set)
    undescribed: set[tuple[Group, str]] = field(default_factory=set)
    """Those with any figure withheld."""


Members = tuple[Analysed, Group, bool]
"""A group of an analysis, and whether each subject in it counts once."""


class Offer(NamedTuple):
    """One group's figures on one column, or else its size."""

    analysis: Analysed
    group: Group
    column: str | None
    per_subject: bool

    @property
    def members(self) -> Members:
        return self.analysis, self.group, self.per_subject


class Suppression:
    def __init__(self, analyses: Sequence[Analysed], at: Sequence[str], hide: bool, arms_first: bool) -> None:
        """The main analysis comes first, and its primary contrast is at levels of the columns `at`.

        With `arms_first`, an arm's mean is preferred to that of all the analysed, where only one can be shown.
        """
        self._arms_first = arms_first
        self._main, self._at, self._hide = analyses[0], at, hide
        self._census = self._main.census.everyone()
        self._offers: dict[Offer, list[int]] = defaultdict(list)
        self._rows: dict[tuple[Analysed, Group], Array] = {}
        for analysis in analyses:
            fixed = {(one.group, one.variable) for one in analysis.statistics if one.per_subject}
            for place, one in enumerate(analysis.statistics):
                once = one.variable is None or ((one.group, one.variable) in fixed and one.name != "rows")
                self._offers[Offer(analysis, one.group, one.variable, once)].append(place)
                if (analysis, one.group) not in self._rows:
                    self._rows[analysis, one.group] = self._census.places(one.group.rows)
            for group, column in analysis.implied:
                self._offers.setdefault(Offer(analysis, group, column, False), [])
        self._choosing = {*at, *(column for analysis in analyses for column in analysis.chosen_by)}
        self._audits: dict[str | None, tuple[Audit, Audit]] = {}
        self._patterns: dict[object, Patterns] = {}

    def apply(self) -> None:
        """Replace each analysis's statistics with those that may be shown."""
        shown = {offer.analysis: list(offer.analysis.statistics) for offer in self._offers}
        for offer in sorted(self._offers, key=self._rank):
            analysis, places = offer.analysis, self._offers[offer]
            hidden = self._hidden(offer, bool(places))
            for place in places:
                if self._is_withheld(one := analysis.statistics[place], offer, hidden):
                    shown[analysis][place] = without(one, "small_group", "value")
            if hidden and offer.column:
                analysis.undescribed.add((offer.group, offer.column))
        for analysis, statistics in shown.items():
            analysis.statistics = statistics

    def _is_withheld(self, one: Statistic, offer: Offer, hidden: set[Value | None]) -> bool:
        if offer.group in offer.analysis.uncounted:
            return True
        if one.kind == "size" or not hidden:
            return False
        if one.kind != "summary" and not self._hide and not self._census.levels(str(offer.column)):
            # Quartiles and ranges cannot be subtracted, so they go only with a small group of their own.
            rows = self._rows[offer.analysis, offer.group]
            return self._census.are_few(rows[self._census.codes(str(offer.column))[rows] > 0])
        return one.level is None or bool({None, one.level} & hidden)

    def _rank(self, offer: Offer) -> tuple[int, int]:
        """A trial's baseline leads, unless the model or the sizes of further analyses describe the analysed anyway."""
        population, rows = offer.group.population, len(self._rows[offer.analysis, offer.group])
        if offer.analysis is not self._main:
            # A stable sort keeps the order of the analyses.
            return 7, 0
        if offer.column is None:
            return 5 if population == "compared" else 0, 0
        leads = self._hide or self._finest(offer.column) in map(self._finest, self._choosing)
        if population == "randomised":
            return 6 if leads else 3, -rows
        if population != "analysed":
            return 5, 0
        # Beside the subjects at a level, its rows tell of the few who missed a visit. The subjects matter more.
        if self._offers[offer] and not offer.per_subject and offer._replace(per_subject=True) in self._offers:
            return 6, 0
        if leads:
            return 2 if self._offers[offer] else 1, -rows
        return 4, 0 if self._arms_first and offer.group == EVERYONE and not self._census.levels(offer.column) else -rows

    def _hidden(self, offer: Offer, tabled: bool) -> set[Value | None]:
        """The levels whose figures are withheld, with None for all."""
        analysis, group, column, _ = offer
        if column is None:
            if not self._is_counted(offer):
                analysis.uncounted.add(group)
            return set()
        everywhere = self._main.census.hidden(column)
        if group.population == "imputed":
            drawn = next(one for one in analysis.statistics if one.group == group and one.variable == column)
            return {None} if len(drawn.group.rows) < self._census.min_count else set(everywhere)
        totals, counts = self._audits_of(column)
        levels = self._levels(column)
        every = [code for codes in levels.values() for code in codes]
        filled = (counts.rows(offer.members, codes) > 0 for codes in levels.values())
        # The flow counts those lost from each arm, however few, so a level that they all have would describe them.
        if group.population == "incomplete" and len(levels) > 1 and sum(filled) == 1:
            return {None}
        if not tabled:
            sides = levels.values() if column == analysis.events else ()
            known = totals.admits(offer.members, [1]) and all(counts.admits(offer.members, one) for one in sides)
            return set() if known else {None}
        if group in analysis.uncounted or not (
            totals.admits(offer.members, [1]) and counts.admits(offer.members, every)
        ):
            return {None}
        largest_first = sorted(levels, key=lambda level: -counts.rows(offer.members, levels[level]))
        return {one for one in largest_first if one in everywhere or not counts.admits(offer.members, levels[one])}

    def _is_counted(self, offer: Offer) -> bool:
        analysis, group = offer.analysis, offer.group
        if group.population == "randomised":
            return group.level not in self._census.hidden(str(analysis.exposure))
        if group.population not in ("analysed", "compared"):
            return True
        if {EVERYONE, Group("analysed", group.level)} & analysis.uncounted or group in self._main.uncounted:
            return False
        if group.level is not None and group.level in analysis.census.hidden(str(analysis.exposure)):
            return False
        if (group.level or analysis.chosen_by) and self._census.are_few(self._rows[analysis, group]):
            return False
        admitted = all(
            self._audits_of(column)[1].admits(members, np.concatenate(list(self._levels(column).values())))
            for column in self._sized_in(offer)
            for members in self._counted_as(offer)
        )
        # The main analysis's rows account for the data, however few they are.
        return admitted or (analysis is self._main and group == EVERYONE)

    def _sized_in(self, offer: Offer) -> Sequence[str | None]:
        """The columns of which a group's size is a count."""
        population = offer.group.population
        if offer.analysis is self._main:
            return self._at if population == "compared" else [None] if population == "analysed" else []
        return offer.analysis.chosen_by if population == "analysed" or (population == "compared" and self._hide) else []

    @cached_property
    def _finer(self) -> dict[str, str]:
        """Where one column's levels are unions of another's, as regions are of sites, the two are audited as one."""
        codes = {name: self._census.codes(name) for name in dict.fromkeys(one.column for one in self._offers) if name}
        names = sorted((name for name in codes if self._census.levels(name)), key=lambda name: -codes[name].max())
        finer: dict[str, str] = {}
        for name in names:
            ours = codes[name]
            nested = (
                other
                for other in dict.fromkeys(finer.values())
                if np.array_equal(ours[:FIRST_LOOK] == 0, codes[other][:FIRST_LOOK] == 0)
                and all(is_fixed(ours[:end], codes[other][:end]) for end in (FIRST_LOOK, None))
            )
            finer[name] = next(nested, name)
        return finer

    def _finest(self, column: str | None) -> str | None:
        return column and self._finer.get(column, column)

    def _levels(self, column: str | None) -> dict[Value | None, list[int]]:
        """Each level's codes in its audit. A measurement has the one level None."""
        if not (column and (levels := self._census.levels(column))):
            return {None: [1]}
        if (finest := str(self._finest(column))) == column:
            return {level: [code] for code, level in enumerate(levels, 1)}
        own = np.zeros(len(self._census.levels(finest)) + 1, int)
        own[self._census.codes(finest)] = self._census.codes(column)
        return {level: np.flatnonzero(own == code).tolist() for code, level in enumerate(levels, 1)}

    def _audits_of(self, column: str | None) -> tuple[Audit, Audit]:
        """That of which groups are described at all, and that of their counts by level."""
        if (column := self._finest(column)) not in self._audits:
            sets = tuple(dict.fromkeys(self._sets_in(column)))
            totals, counts = self._new_audits(column, sets)
            if counts.small_cells > MOST_SMALL_CELLS:
                counts = self._new_audits(column, tuple(one for one in sets if one[1].level is None))[1]
            self._audits[column] = totals, counts
        return self._audits[column]

    def _new_audits(self, column: str | None, sets: tuple[Members, ...]) -> tuple[Audit, Audit]:
        census, least = self._census, self._census.min_count
        subjects = np.arange(len(census.mask)) if census.subjects is None else census.subjects
        codes = census.codes(column) if column else np.ones(len(subjects), np.int8)
        members: dict[Hashable, Array] = {one: self._rows[one[:2]] for one in sets}
        owners, enough = subjects, census.enough_rows
        if by_subject := bool(column and census.is_fixed(column)):
            # A value that is fixed for each subject is the same unknown in all their rows.
            members = {one: np.unique(subjects[members[one]]) if one[2] else subjects[members[one]] for one in sets}
            known, codes = codes, np.zeros(subjects.max() + 1, codes.dtype)
            codes[subjects[known > 0]] = known[known > 0]
            owners, enough = np.arange(len(codes)), least
        if (sets, by_subject) not in self._patterns:
            self._patterns[sets, by_subject] = Patterns(members, len(codes))
        patterns, width = self._patterns[sets, by_subject], len(census.levels(column) if column else ()) + 2
        totals = Audit(patterns, patterns.codes * 2 + (codes > 0), 2, owners, enough, least)
        return totals, Audit(patterns, patterns.codes * width + codes, width, owners, enough, least)

    def _sets_in(self, column: str | None) -> Iterator[Members]:
        for offer in self._offers:
            if column in map(self._finest, [offer.column] if offer.column else self._sized_in(offer)):
                yield from self._counted_as(offer)

    def _counted_as(self, offer: Offer) -> list[Members]:
        """A group's size is given in subjects and in rows."""
        in_rows = offer.column is None and self._census.subjects is not None
        return [offer.members, *[(offer.analysis, offer.group, False)] * in_rows]


def without_rows(statistics: Sequence[Statistic]) -> tuple[Statistic, ...]:
    bare = {one.group: replace(one.group, rows=None) for one in statistics}
    return tuple(replace(one, group=bare[one.group]) for one in statistics)
