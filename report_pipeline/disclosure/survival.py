"""A time to an event. Those who had it, those who did not, and those behind a step of a curve are each a group."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Literal, TypeVar

import numpy as np

from report_pipeline.disclosure.census import Census
from report_pipeline.disclosure.rewriting import rewritten, without, without_numbers
from report_pipeline.model import Array
from report_pipeline.model.design.events import COMPETING, EVENT, status_values
from report_pipeline.records.checks import Check
from report_pipeline.records.cover import covered
from report_pipeline.records.dataset import Variable
from report_pipeline.records.descriptives import Statistic
from report_pipeline.records.estimates import Effect
from report_pipeline.records.privacy import Withheld, is_withheld
from report_pipeline.records.results import EstimateSet
from report_pipeline.records.survival import (
    EVERYONE,
    RiskCurve,
    Steps,
    Survival,
    SurvivalGroup,
    SurvivalPlots,
    group_name,
)

Model = TypeVar("Model", bound=EstimateSet)
Figure = Literal["events", "counts", "risk"]
COUNTS = ("events", "non_events", "competing")
AT_HORIZON = ("risk", "risk_ci_low", "risk_ci_high", "rmst", "rmst_ci_low", "rmst_ci_high")
# With fewer, a step would be one subject's own time in all but name.
FEWEST_IN_A_STEP = 3


def without_few_events(results: Model, census: Census, statistics: Iterable[Statistic], hide: bool) -> Model:
    """`statistics` are those that are shown of the same rows, which these figures must not complete."""
    if not results.model.outcome.status:
        return results
    return rewritten(results, _Rule(results, census, tuple(statistics), hide))


def without_event_times(record: Any, min_count: int) -> Any:
    """A rule for `rewritten`, under `individuals: hide`."""
    if isinstance(record, SurvivalPlots):
        return replace(record, pulls=None, still_followed=())
    if not isinstance(record, Survival):
        return record
    least = max(min_count, FEWEST_IN_A_STEP)
    curves = (_coarse(curve, record.horizon, least) for curve in record.curves)
    return replace(record, curves=tuple(curve for curve in curves if len(curve.on_grid.times)))


@dataclass(frozen=True)
class _Rule:
    results: EstimateSet
    census: Census
    statistics: tuple[Statistic, ...]
    hide: bool
    _tallies: dict[tuple[Figure, str | None], dict[str, Array]] = field(default_factory=dict)

    def __call__(self, record: Any) -> Any:
        match record:
            case Survival():
                return self._survival(record)
            case Effect():
                return self._effect(record)
            case SurvivalPlots():
                shown = (one for one in record.over_follow_up if not (self.hide and self._sparse(one[0].predictor)))
                grouped = self.results.survival and self.results.survival.predictor
                followed = () if grouped and self.census.hidden(grouped.name) else record.still_followed
                return replace(record, over_follow_up=tuple(shown), still_followed=followed)
            case Check(measures={"predictor": Variable(name), "other_left": _}) if self._small(name):
                return replace(record, measures=self._blanked(record, "left", "other_left"))
            case Check(measures={"predictor": Variable(name), "early": _}) if self.hide and self._sparse(name):
                return replace(record, measures=self._blanked(record, "early", "late"))
        return record

    @staticmethod
    def _blanked(check: Check, *names: str) -> dict[str, Any]:
        return {**check.measures, **dict.fromkeys(names, Withheld("small_group"))}

    @cached_property
    def _sides(self) -> dict[Figure, list[Array]]:
        """The sets of rows whose sizes each figure gives. Where few are censored, a risk is a count too."""
        outcome, census = self.results.model.outcome, self.census
        name = str(outcome.status)
        status = status_values(census.values(name), census.dataset.variables[name].levels, outcome)
        event, competing = status == EVENT, status == COMPETING
        in_time = event & (census.values(outcome.column) <= outcome.horizon)
        return {
            "events": [event],
            "counts": [event, ~event, competing, ~event & ~competing],
            "risk": [in_time, ~in_time],
        }

    def _tally(self, figure: Figure, column: str | None) -> dict[str, Array]:
        """Each group's subjects on each side."""
        if (figure, column) not in self._tallies:
            census, names = self.census, map(group_name, self.census.levels(column)) if column else [EVERYONE]
            codes, sides = (
                census.codes(column) if column else np.ones_like(census.mask[census.mask]),
                self._sides[figure],
            )
            self._tallies[figure, column] = {
                name: np.array([census.count(np.flatnonzero((codes == code) & side)) for side in sides])
                for code, name in enumerate(names, 1)
            }
        return self._tallies[figure, column]

    def _small(self, column: str | None) -> set[str]:
        if column is None:
            return {EVERYONE} if self.census.is_small() else set()
        uncounted = {
            one.group.level for one in self.statistics if one.name == "n" and is_withheld(one.value) and one.group.level
        }
        hidden = set(map(group_name, self.census.hidden(column)))
        return hidden | uncounted if column == self.results.model.exposure else hidden

    def _are_few(self, figure: Figure, column: str | None, names: Collection[str]) -> bool:
        together = np.sum([self._tally(figure, column)[name] for name in names], axis=0)
        return any(0 < count < self.census.min_count for count in together)

    def _with_few(self, figure: Figure, column: str | None) -> set[str]:
        return {one for one in self._tally(figure, column) if self._are_few(figure, column, [one])} | self._small(
            column
        )

    def _covered(self, figure: Figure, column: str | None, more: Iterable[str] = ()) -> set[str]:
        """The groups that cover for the counts do so for the rest, or each figure would fill another's gap."""
        first = set() if figure == "counts" else self._uncounted(column)
        sizes = {name: size for name, its in self._tally("risk", column).items() if (size := its.sum())}
        order = sorted(sizes, key=lambda name: (name not in first, sizes[name]))
        hidden = self._with_few(figure, column) | set(more)
        return hidden | covered(hidden & sizes.keys(), order, partial(self._are_few, figure, column))

    def _sparse(self, column: str | None) -> set[str]:
        return self._with_few("events", column)

    def _uncounted(self, column: str | None) -> set[str]:
        outcome = self.results.model.outcome
        undescribed = (
            one.group.level or EVERYONE
            for one in self.statistics
            if one.variable == outcome.status
            and (one.name == "events" or (one.name == "count" and one.level in (outcome.event, *outcome.competing)))
            and is_withheld(one.value)
        )
        return self._covered("counts", column, self._tally("counts", column).keys() & undescribed)

    def _without_risk(self, column: str | None) -> set[str]:
        hidden = self._with_few("risk", column)
        return self._covered("risk", column) if hidden & self._sparse(column) - self._small(column) else hidden

    def _effect(self, effect: Effect) -> Effect:
        item = effect.comparison
        if item.kind == "mean":
            return without(effect, "small_group") if self._without_risk(None) else effect
        ends = {group_name(item.start), group_name(item.end)} if item.has_fixed_ends else set()
        if self.hide and ends & self._sparse(item.predictor):
            return without(effect, "small_estimate")
        if len(effect.measures) > 1 and ends & self._without_risk(item.predictor):
            ratio, *others = effect.measures
            return replace(effect, measures=(ratio, *without_numbers(others, "small_group")))
        return effect

    def _survival(self, survival: Survival) -> Survival:
        column = survival.predictor.name if survival.predictor else None
        small, uncounted, without_risk = self._small(column), self._uncounted(column), self._without_risk(column)

        def shown(group: SurvivalGroup) -> SurvivalGroup:
            if group.name in small:
                return replace(without(group, "small_group"), median=Withheld("small_group"), reason=None)
            group = without(group, "small_group", *COUNTS) if group.name in uncounted else group
            return without(group, "small_group", *AT_HORIZON) if group.name in without_risk else group

        def counted(curve: RiskCurve) -> RiskCurve:
            at_risk = (None if 0 < (n or 0) < self.census.enough_rows else n for n in curve.at_risk)
            return replace(curve, at_risk=tuple(at_risk))

        undrawn = small | (self._covered("events", column) if self.hide else set())
        curves = tuple(counted(curve) for curve in survival.curves if curve.name not in undrawn)
        survival = replace(survival, groups=tuple(map(shown, survival.groups)), curves=curves)
        if self.hide and undrawn and survival.log_rank:
            survival = replace(survival, log_rank=without(survival.log_rank, "small_estimate", "statistic", "p_value"))
        return without(survival, "small_group", "median_follow_up") if self.census.is_small() else survival


def _coarse(curve: RiskCurve, horizon: float, least: int) -> RiskCurve:
    """Any two points that are kept, the start and the group's total differ by nobody or by `least` subjects."""
    steps = curve.on_grid

    def spaced(counts: Iterable[int | None], fixed: list[int]) -> list[bool]:
        kept = []
        for count in counts:
            kept.append(count is not None and not any(0 < abs(count - other) < least for other in fixed))
            fixed += [count] if count is not None and kept[-1] else []
        return kept

    counts = steps.subjects.tolist()
    # The risk at the horizon is given in words too, so the other points make way for it.
    fixed = [0, counts[-1], *steps.subjects[steps.times == horizon].tolist()]
    kept = np.flatnonzero(spaced(counts, fixed))
    arrays = (getattr(steps, name)[kept] for name in ("times", "risks", "low", "high", "subjects"))
    times, risks, low, high, subjects = arrays
    at_risk = (n if shown else None for n, shown in zip(curve.at_risk, spaced(curve.at_risk, [0]), strict=True))
    return RiskCurve(curve.name, None, Steps(times, risks, low, high, subjects, times.max(initial=0)), tuple(at_risk))
