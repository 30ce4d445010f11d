"""Which descriptive statistics are withheld, over the tables of every analysis in a report at once.

Figures are offered to an audit of their column in order of importance, and each is shown unless it would give back a
small group. Numbers of rows lost to missing values are no part of that, since they say nothing of who was lost.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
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
    uncounted: set[Group] = field(default_factory=set)
    undescribed: set[tuple[Group, str]] = field(default_factory=set)
    """Those with any figure withheld."""


class Offer(NamedTuple):
    """One group's figures on one column, or else its size."""

    analysis: Analysed
    group: Group
    column: str | None
    per_subject: bool

    @property
    def members(self) -> tuple[Analysed, Group, bool]:
        return self.analysis, self.group, self.per_subject


class Suppression:
    def __init__(self, analyses: Sequence[Analysed], at: Sequence[str], hide: bool) -> None:
        """The main analysis comes first, and its primary contrast is at levels of the columns `at`."""
        self._main, self._at, self._hide = analyses[0], at, hide
        self._census = self._main.census.everyone()
        self._offers: dict[Offer, list[int]] = defaultdict(list)
        self._rows: dict[tuple[Analysed, Group], Array] = {}
        for analysis in analyses:
            for place, one in enumerate(analysis.statistics):
                once = one.per_subject or one.variable is None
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
                one = analysis.statistics[place]
                if (one.kind == "size" and offer.group in analysis.uncounted) or (
                    one.kind != "size" and hidden and (one.level is None or {None, one.level} & hidden)
                ):
                    shown[analysis][place] = without(one, "small_group", "value")
            if hidden and offer.column:
                analysis.undescribed.add((offer.group, offer.column))
        for analysis, statistics in shown.items():
            analysis.statistics = statistics

    def _rank(self, offer: Offer) -> tuple[int, int]:
        """A trial's baseline leads, unless the model or the sizes of further analyses describe the analysed anyway."""
        population, rows = offer.group.population, len(self._rows[offer.analysis, offer.group])
        if offer.analysis is not self._main:
            # A stable sort keeps the order of the analyses.
            return 6, 0
        if offer.column is None and population != "compared":
            return 0, 0
        if population == "analysed":
            leads = self._hide or self._finest(offer.column) in map(self._finest, self._choosing)
            return 1 if not self._offers[offer] else 2 if leads else 4, -rows
        return (3, -rows) if population == "randomised" else (5, 0)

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
        if not tabled:
            return set() if totals.admits(offer.members, [1]) else {None}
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
        return all(
            self._audits_of(column)[1].admits(offer.members, np.concatenate(list(self._levels(column).values())))
            for column in self._sized_in(offer)
        )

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
            census = self._census
            subjects = np.arange(len(census.mask)) if census.subjects is None else census.subjects
            codes = census.codes(column) if column else np.ones(len(subjects), np.int8)
            # A value that is fixed for each subject is the same unknown in all their rows.
            by_subject = bool(column) and census.is_fixed(str(column))
            if by_subject:
                known, codes = codes, np.zeros(subjects.max() + 1, codes.dtype)
                codes[subjects[known > 0]] = known[known > 0]
            sets = tuple(dict.fromkeys(self._sets_in(column)))
            if (sets, by_subject) not in self._patterns:
                members = {one: self._rows[one[:2]] for one in sets}
                if by_subject:
                    members = {one: (np.unique if one[2] else np.asarray)(subjects[it]) for one, it in members.items()}
                self._patterns[sets, by_subject] = Patterns(dict(members.items()), len(codes))
            patterns, width = self._patterns[sets, by_subject], len(census.levels(column) if column else ()) + 2
            owners, enough = (np.arange(len(codes)), census.min_count) if by_subject else (subjects, census.enough_rows)
            self._audits[column] = (
                Audit(patterns, patterns.codes * 2 + (codes > 0), 2, owners, enough, census.min_count),
                Audit(patterns, patterns.codes * width + codes, width, owners, enough, census.min_count),
            )
        return self._audits[column]

    def _sets_in(self, column: str | None) -> Iterator[tuple[Analysed, Group, bool]]:
        for offer in self._offers:
            if column in map(self._finest, [offer.column] if offer.column else self._sized_in(offer)):
                yield offer.members


def without_rows(statistics: Sequence[Statistic]) -> tuple[Statistic, ...]:
    bare = {one.group: replace(one.group, rows=None) for one in statistics}
    return tuple(replace(one, group=bare[one.group]) for one in statistics)
