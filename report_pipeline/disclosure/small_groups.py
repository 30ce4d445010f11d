"""Each analysis in a report without what would describe a small group, whether alone or beside another analysis."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from report_pipeline.config.terms import COUNTED
from report_pipeline.disclosure import remainders
from report_pipeline.disclosure.breakdowns import events_of
from report_pipeline.disclosure.census import Census
from report_pipeline.disclosure.checks import checked
from report_pipeline.disclosure.estimates import EstimateRule, untested
from report_pipeline.disclosure.rewriting import rewritten, without, without_numbers
from report_pipeline.disclosure.suppression import EVERYONE, Analysed, Suppression
from report_pipeline.disclosure.survival import without_few_events
from report_pipeline.model import Array
from report_pipeline.model.description.statistics import is_fixed
from report_pipeline.model.design.selection import missing_in
from report_pipeline.records.dataset import Dataset
from report_pipeline.records.descriptives import Group, Statistic
from report_pipeline.records.fit import FitStatistics
from report_pipeline.records.privacy import Withheld, is_withheld
from report_pipeline.records.procedure import Rows
from report_pipeline.records.results import EstimateSet, ExtraAnalysis, Results, Subgroups

Model = TypeVar("Model", bound=EstimateSet)
SMALL: Any = Withheld("small_group")
COMPLETE = Group("complete", None)


def without_small_groups(results: Results, census: Census, hide: bool, stack: str | None) -> Results:
    # A funnel's reference level, and one that stands out in it, are the last to cover for a small one.
    spared = {(funnel.predictor.name, one.level) for funnel in results.funnels for one in funnel.outside}
    spared |= {(funnel.predictor.name, str(funnel.predictor.reference)) for funnel in results.funnels}
    outcome = results.model.outcome
    spared |= {(outcome.status, str(level)) for level in (outcome.event, *outcome.competing) if outcome.status}
    return _Report(results, replace(census, spared=frozenset(spared)), hide).shown(stack)


class _Report:
    def __init__(self, results: Results, census: Census, hide: bool) -> None:
        self._results, self._census, self._hide = results, census, hide
        self._analysed: dict[object, Analysed] = {}
        self._shown_so_far: list[tuple[str, Array]] = []
        self._main = self._add(results)
        for extra in results.secondary_outcomes:
            self._add(extra.results)
        for extra in results.sensitivity:
            self._add(extra.results, *self._conditions(census.dataset.variations[extra.name]))
        for other in (
            (results.compared.main, *(one.results for one in results.compared.models)) if results.compared else ()
        ):
            self._add(other)
        for groups in results.subgroups:
            for level in sorted(groups.levels, key=lambda level: -groups.rows[level.name].used):
                self._add_level(groups.variable.name, level)
        at = (
            [name for name, value in results.primary.comparison.at if isinstance(value, str)] if results.primary else []
        )
        # Otherwise the page sets all the analysed beside those left out.
        few_lost = results.model.randomised and results.checks["missing_data"].verdict == "ok"
        Suppression(list(self._analysed.values()), at, hide, arms_first=few_lost).apply()

    def _add(self, results: EstimateSet | None, *chosen_by: str | None) -> Any:
        if results is None:
            return None
        is_main, model, exposure = results is self._results, results.model, results.model.exposure
        census = self._census if is_main else self._census.of(results.statistics)
        implied: list[tuple[Group, str]] = []
        if self._hide:
            columns = [name for name in model.columns if not (is_main and results.variables[name].levels)]
            implied = [
                (group, name) for group in (EVERYONE, COMPLETE)[: 1 + bool(results.imputation)] for name in columns
            ]
            implied += [] if is_main else _outcome_by_arm(results, census)
        events = None if is_main else events_of(results.model)
        self._analysed[id(results)] = Analysed(results.statistics, census, exposure, chosen_by, implied, events)
        return self._analysed[id(results)]

    def _add_level(self, column: str, level: ExtraAnalysis) -> None:
        """One that could not be fitted still has a size."""
        census = self._census.at(column, level.name)
        rows = census.dataset.frame.index.to_numpy()[census.mask]
        size = Statistic(replace(EVERYONE, rows=rows), None, "n", len(rows), "size")
        statistics = level.results.statistics if level.results else [size]
        events, exposure = events_of(self._results.model), self._results.model.exposure
        implied = _outcome_by_arm(level.results, census) if level.results and events and self._hide else []
        self._analysed[column, level.name] = Analysed(statistics, census, exposure, [column], implied, events)

    def _conditions(self, variation: object) -> Iterator[str | None]:
        """The columns whose levels, in each arm, say whether a sensitivity analysis keeps a row."""
        census, exposure = self._census, self._results.model.exposure
        if not isinstance(variation, Dataset) or len(variation.frame) == len(census.dataset.frame):
            return
        yield None
        kept = census.dataset.frame.index.isin(variation.frame.index)[census.mask].astype(np.int8)
        arms = census.codes(exposure).astype(np.intp) if exposure else 0
        for name in dict.fromkeys(one.variable for one in self._results.statistics if one.variable):
            if (levels := census.levels(name)) and is_fixed(kept, arms * (len(levels) + 1) + census.codes(name)):
                yield name

    def shown(self, stack: str | None) -> Results:
        results, census, compared = self._results, self._census, self._results.compared
        own = replace(results, secondary_outcomes=(), sensitivity=(), subgroups=(), compared=None)
        own = self._model(own, self._main)
        if compared:
            main = self._analysed[id(compared.main)]
            compared = replace(
                compared,
                counts=_by_level(compared.counts, main),
                main=self._model(compared.main, main),
                models=tuple(self._extra(one, census.dataset) for one in compared.models),
            )
        shown = replace(
            own,
            secondary_outcomes=tuple(self._extra(one, census.dataset) for one in results.secondary_outcomes),
            sensitivity=tuple(self._extra(one, census.dataset.variations[one.name]) for one in results.sensitivity),
            compared=compared,
            subgroups=tuple(map(self._subgroups, results.subgroups)),
        )
        return remainders.without_remainders(shown, census, stack, self._hide)

    def _model(self, results: Model, analysed: Analysed) -> Model:
        census, hide, is_main = analysed.census, self._hide, analysed is self._main
        # The checks and the complete-case answers use no imputed row.
        complete = census.of(results.statistics, "complete") if results.imputation else census
        same_rows = np.array_equal(complete.mask, self._census.mask)
        counted = {name for name in results.variables if same_rows} - {name for _, name in self._undescribed()}
        checks = {name: checked(check, complete, counted, results.model) for name, check in results.checks.items()}
        checks, imputation = rewritten((checks, results.imputation), EstimateRule.of(results, complete, hide))
        shown = rewritten(replace(results, statistics=()), EstimateRule.of(results, census, hide))
        if any((COMPLETE, name) in analysed.undescribed for group, name in analysed.implied if group == COMPLETE):
            checks, imputation = remainders.without_means((checks, imputation))
        shown = replace(shown, checks=checks, imputation=imputation, rows=self._rows(results.rows, analysed))
        shown = without_few_events(shown, census, analysed.statistics, hide)
        if self._tells_who_was_lost(results.rows, analysed) and "missing_data" in checks:
            lost = without_numbers(checks["missing_data"], "small_group")
            shown = replace(shown, checks={**checks, "missing_data": lost})
        implied = {one for one in analysed.implied if one[0] != COMPLETE}
        # Another analysis of the same events, on other rows, gives them away in its risks as in its counts.
        compared = {(Group("compared", one.level), results.outcome.name) for one in results.primary_groups}
        of_events = results.model.outcome.kind in COUNTED
        if not is_main and analysed.undescribed & (implied | compared if of_events else implied):
            shown = remainders.without_means(shown)
        if census.hidden(results.outcome.name) or any(one.withheld for one in shown.coefficients):
            shown = replace(shown, procedure=without(shown.procedure, "small_group", "typical_outcome"))
        if any(one.withheld for one in shown.coefficients):
            shown = remainders.without_events(shown)
        elif self._hides_events(results, analysed):
            shown = remainders.without_events(shown, "small_group")
            shown = replace(shown, procedure=without(shown.procedure, "small_group", "typical_outcome"))
        if hide and any(name == analysed.events for _, name in analysed.undescribed):
            shown = remainders.without_frequencies(shown, results.scale.as_ratios or results.scale.ratio)
        if EVERYONE in analysed.uncounted:
            shown = remainders.without_size(shown)
        if hide and (census.is_small() or self._is_near_another(results.outcome.name, analysed)):
            shown = replace(without_numbers(shown, "small_estimate"), rows=shown.rows)
        return replace(shown, statistics=tuple(analysed.statistics))

    def _hides_events(self, results: EstimateSet, analysed: Analysed) -> bool:
        """The audit knows the main analysis's total alone. Another's would give back a group that it hid."""
        outcome, census, exposure = results.outcome.name, analysed.census, results.model.exposure
        if results.model.outcome.kind not in COUNTED:
            return False
        if analysed is self._main:
            return (EVERYONE, outcome) in analysed.undescribed
        arms = [((exposure, level),) for level in census.levels(exposure)] if exposure else []
        hidden = any(name == outcome for _, name in analysed.undescribed)
        return hidden or any(census.has_few_events(outcome, setting) for setting in ((), *arms))

    def _undescribed(self) -> Iterator[tuple[Group, str]]:
        return (one for one in self._main.undescribed if one[0].population == "analysed")

    def _is_near_another(self, outcome: str, analysed: Analysed) -> bool:
        """Two fits of one outcome on nearly the same rows differ by the values of the few."""
        everyone = replace(self._census, rows=None)
        rows = analysed.census.mask & ~missing_in(everyone.values(outcome))
        if any(name == outcome and everyone.are_few(np.flatnonzero(rows ^ its)) for name, its in self._shown_so_far):
            return True
        if None in analysed.chosen_by or not analysed.chosen_by:
            self._shown_so_far.append((outcome, rows))
        return False

    def _rows(self, rows: Rows, analysed: Analysed) -> Rows:
        if EVERYONE in analysed.uncounted:
            return without_numbers(rows, "small_group")
        if self._tells_who_was_lost(rows, analysed):
            return replace(without_numbers(rows, "small_group"), used=rows.used, subjects=rows.subjects)
        by_arm = (
            replace(one, by_level=tuple(_by_level(dict(one.by_level), analysed).items())) for one in rows.exclusions
        )
        return replace(rows, exclusions=tuple(by_arm))

    def _tells_who_was_lost(self, rows: Rows, analysed: Analysed) -> bool:
        """Whether the account of rows picked by a condition would describe the few that were lost or not picked."""
        main = self._results.rows
        if not (analysed.chosen_by and (_lost(rows) or _lost(main))):
            return False
        return self._hide or 0 < main.used + _lost(main) - rows.used - _lost(rows) < self._census.enough_rows

    def _extra(self, extra: ExtraAnalysis, dataset: object, analysed: Analysed | None = None) -> ExtraAnalysis:
        too_small = ExtraAnalysis(extra.name, error="it has fewer subjects than privacy.min_count.")
        if not extra.results:
            # Its own reason would count them.
            rows = self._census.places(dataset.frame.index) if isinstance(dataset, Dataset) else np.empty(0, int)
            return too_small if replace(self._census, rows=None).are_few(rows) else extra
        analysed = analysed or self._analysed[id(extra.results)]
        if self._hide and dataset and analysed.census.is_small():
            return too_small
        shown = self._model(extra.results, analysed)
        if is_withheld(shown.procedure.typical_outcome):
            extra = replace(extra, outcome_sd=extra.outcome_sd and float(f"{extra.outcome_sd:.2g}"))
        if all(effect.withheld for effect in shown.answer):
            extra = without(extra, "small_estimate", "p_value", "adjusted_p")
        if is_withheld(shown.fit.ss_error if isinstance(shown.fit, FitStatistics) else shown.fit.deviance):
            extra = replace(extra, nested=untested(extra.nested), nested_reported=untested(extra.nested_reported))
        return replace(extra, results=shown)

    def _subgroups(self, groups: Subgroups) -> Subgroups:
        own = {level.name: self._analysed[groups.variable.name, level.name] for level in groups.levels}
        gaps = any(analysed.uncounted for analysed in own.values())

        # The other levels' risks would give back a hidden one, from those of all.
        few = any(one.results and self._hides_events(one.results, own[one.name]) for one in groups.levels)

        def shown(level: ExtraAnalysis) -> ExtraAnalysis:
            if not level.results:
                return replace(level, error="the model could not be fitted to its rows.")
            # No file holds a level's coefficients.
            level = self._extra(replace(level, results=replace(level.results, coefficients=())), None, own[level.name])
            return remainders.without_means(level) if few or (gaps and self._hide) else level

        levels = tuple(map(shown, groups.levels))
        groups = replace(groups, levels=levels, rows={name: self._rows(groups.rows[name], own[name]) for name in own})
        estimated = [level.results for level in levels if level.results]
        if sum(not all(effect.withheld for effect in one.effects) for one in estimated) < min(len(estimated), 2):
            overall, primary = untested(groups.interaction), untested(groups.primary_interaction)
            return replace(groups, interaction=overall, primary_interaction=primary)
        return groups


def _outcome_by_arm(results: EstimateSet, census: Census) -> list[tuple[Group, str]]:
    """Of all the analysed, and of each level of the exposure."""
    exposure, columns = results.model.exposure, (results.model.outcome.column, results.model.outcome.status)
    arms = [one for one in results.variables[exposure].levels if one not in census.hidden(exposure)] if exposure else []
    return [(Group("analysed", level), name) for name in columns if name for level in (None, *arms)]


def _lost(rows: Rows) -> int:
    return rows.left_out("missing", "zero_weight")


def _by_level(counts: Mapping[str, int], analysed: Analysed) -> dict[str, int]:
    hidden = {group.level for group in analysed.uncounted if group.population != "compared"}
    return {level: SMALL if level in hidden else count for level, count in counts.items()}
