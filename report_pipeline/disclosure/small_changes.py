"""A report without the figures that, less those of an earlier mailed one, would describe a small group."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from report_pipeline.disclosure import breakdowns, remainders
from report_pipeline.disclosure.checks import without_levels, without_plots
from report_pipeline.disclosure.estimates import without_sides, without_tests
from report_pipeline.disclosure.periods import rounded
from report_pipeline.disclosure.rewriting import reasons_in, rewritten, without, without_numbers
from report_pipeline.disclosure.stored_fit import as_shown
from report_pipeline.disclosure.survival import AT_HORIZON, COUNTS
from report_pipeline.records.breakdowns import RECORDED, VISIT, Lag, Lags, Who, mark
from report_pipeline.records.checks import Check
from report_pipeline.records.descriptives import Statistic
from report_pipeline.records.estimates import AdjustedMean, Coefficient, Effect, Relation, Setting, Value
from report_pipeline.records.funnel import Funnel
from report_pipeline.records.plots import Curve
from report_pipeline.records.privacy import Reason, Withheld
from report_pipeline.records.procedure import Rows
from report_pipeline.records.results import EstimateSet, ExtraAnalysis, Results, Subgroups
from report_pipeline.records.survival import Survival, SurvivalPlots

Model = TypeVar("Model", bound=EstimateSet)
WHY: Reason = "small_change"
ANALYSED: tuple[Who, ...] = ("analysed",)
# Where the predictors are categories, the marks of these plots lie at the groups' means or risks.
OF_MEANS = ("fitted", "scale_location", "observed_by_fitted", "observed_by_predictor", "spread_by_fitted")
GONE: Any = Withheld(WHY)


def without_small_changes(results: Results, lags: Lags) -> Results:
    if results.privacy.whole:
        return results

    def rule(one: EstimateSet, analysis: str, within: Setting = ()) -> _Rule:
        return _Rule(one, [lag for lag in lags.found if lag.breakdown.analysis == analysis], analysis, within)

    def extra(one: ExtraAnalysis, analysis: str, within: Setting = ()) -> ExtraAnalysis:
        if not one.results:
            return one
        shown = rule(one.results, analysis, within).applied(one.results)
        one = without(one, WHY, "p_value", "adjusted_p") if all(its.withheld for its in shown.answer) else one
        return replace(one, results=shown)

    def subgroups(groups: Subgroups) -> Subgroups:
        name = groups.variable.name
        at = {one: ((name, one if groups.variable.levels else float(one)),) for one in groups.rows}
        rows = {one: rule(results, "", at[one]).rows(its) for one, its in groups.rows.items()}
        return replace(groups, rows=rows, levels=tuple(extra(one, "", at[one.name]) for one in groups.levels))

    main, compared = rule(results, ""), results.compared
    if compared:
        own = rule(compared.main, breakdowns.COMPARED)
        counts = {one: GONE if own.hides_arm(one) or main.hides_arm(one) else n for one, n in compared.counts.items()}
        models = tuple(extra(one, breakdowns.COMPARED) for one in compared.models)
        compared = replace(compared, main=own.applied(compared.main), models=models, counts=counts)
    shown = replace(
        main.whole_report(replace(results, secondary_outcomes=(), sensitivity=(), subgroups=(), compared=None)),
        secondary_outcomes=tuple(extra(one, breakdowns.secondary(one.name)) for one in results.secondary_outcomes),
        sensitivity=tuple(extra(one, breakdowns.sensitivity(one.name)) for one in results.sensitivity),
        subgroups=tuple(map(subgroups, results.subgroups)),
        compared=compared,
        over_time=rounded(results) if lags.rounds_chart else results.over_time,
    )
    reasons = tuple(sorted({*results.privacy.reasons, *reasons_in(shown)}))
    return replace(shown, privacy=replace(results.privacy, reasons=reasons))


@dataclass(frozen=True)
class _Rule:
    """A rule for `rewritten`, for one analysis."""

    results: EstimateSet
    lags: Collection[Lag]
    analysis: str
    within: Setting
    """A subgroup's level."""

    @property
    def exposure(self) -> str | None:
        return self.results.model.exposure

    @property
    def events(self) -> str:
        return breakdowns.events_of(self.results.model)

    def _found(self, by: str | None, among: str | None, level: Value | None, who: Collection[Who]) -> list[Lag]:
        def is_among(its: tuple[str, str] | None) -> bool:
            return its[0] == among and (level is None or its[1] == mark(level)) if its else among is None

        return [one for one in self.lags if (key := one.breakdown).by == by and key.who in who and is_among(key.among)]

    def hidden(
        self, by: str | None, among: str | None = None, level: Value | None = None, who: Collection[Who] = ANALYSED
    ) -> set[str]:
        """The marks of a column's levels that lag: in all, or within one level or any level of another column."""
        return {name for one in self._found(by, among, level, who) for name in one.as_described}

    def uncompared(self, by: str, at: Setting = ()) -> set[str]:
        within = [self._found(by, *pair, ANALYSED) for pair in (*self.within, *at) if isinstance(pair[1], str)]
        found = within or [self._found(by, None, None, ANALYSED)]
        return {name for lags in found for one in lags for name in one.uncompared}

    def hides(self, at: Setting) -> bool:
        """Whether the group with all these levels lags."""
        at = (*self.within, *at)
        within: list[tuple[str | None, Value | None]] = [(None, None), *at]
        return any(mark(level) in self.hidden(by, *pair) for by, level in at for pair in within)

    def hides_rest(self) -> bool:
        """Whether the rows that a further analysis leaves out lag. The main one's figures less its own are theirs."""
        return bool(self.analysis) and any(one.breakdown.who == "lost" for one in self.lags)

    def hides_size(self) -> bool:
        """Rows that a condition leaves out are a group. Those with a missing value are counted however few."""
        return self.hides(()) or (self.analysis.startswith(breakdowns.sensitivity("")) and self.hides_rest())

    def hides_arm(self, level: Value) -> bool:
        return bool(self.exposure) and self.hides(((str(self.exposure), level),))

    def hides_events(self, column: str | None = None, *levels: Value) -> bool:
        """Of all, or of these levels. A difference gives one level's from another's, unless it is from the mean."""
        own = self.hidden(column, self.events)
        if column and self._is_funnel(column):
            own &= set(map(mark, levels))
        cells = (*(name for name, _ in self.within), *(breakdowns.interacting(self.results.model) if column else ()))
        finer = any(self.hidden(one) or self.hidden(self.exposure, one) for one in map(breakdowns.with_events, cells))
        return bool(self.events and (self.hidden(self.events) or own or finer or self.hides_rest()))

    def _is_funnel(self, column: str) -> bool:
        return column in self.results.variables and self.results.variables[column].against_overall

    def _hides_cells(self) -> bool:
        """Whether the cells of an interaction lag."""
        crossed = breakdowns.interacting(self.results.model)
        return any(self.hidden(by, among) for by in crossed for among in (None, *crossed))

    def hides_means(self, but: str | None = None) -> bool:
        """Whether a mean that weighs the levels of the predictors would give back one of them."""
        others = (name for name in self.results.model.predictor_columns if name != but)
        return self.hides(()) or self.hides_rest() or self._hides_cells() or any(map(self.hidden, others))

    def hides_outcome(self) -> bool:
        """Whether a group that lags is still compared with another, so that any mean would lead to its own."""
        names = (one.name for one in self.results.interpreted if not one.against_overall)
        within: Sequence[tuple[str | None, Value | None]] = self.within or [(None, None)]
        return any(self.hidden(name, *pair) - self.uncompared(name) for name in names for pair in within)

    def applied(self, results: Model) -> Model:
        shown = rewritten(results, self)
        if self.hides_outcome() or self.hides_events() or self.hides(()):
            shown = replace(shown, procedure=without(shown.procedure, WHY, "typical_outcome"))
        if self.hides_events():
            shown = remainders.without_events(shown, WHY)
        return replace(remainders.without_size(shown) if self.hides_size() else shown, rows=self.rows(shown.rows))

    def rows(self, rows: Rows) -> Rows:
        if self.hides_size():
            return without(rows, WHY)
        return remainders.without_events(rows, WHY) if self.hides_events() else rows

    def whole_report(self, results: Results) -> Results:
        shown, model = self.applied(results), results.model
        if any(one.withheld for one in shown.coefficients):
            predictions = tuple(without(one, WHY) for one in shown.predictions)
            shown = replace(remainders.without_equation(shown, WHY), predictions=predictions, worked=None)
        if any(map(self._without_contrast, model.predictor_columns)):
            shown = remainders.without_tests_of_withheld(shown, WHY)
        two_valued = {name for name in results.variables if self.hidden(name)}
        pairs = (without(one, WHY) if two_valued & {one.first, one.second} else one for one in shown.correlations)
        shown = replace(shown, correlations=tuple(pairs))
        if (seen := shown.attendance) and self._hides_visits():
            visits = tuple(replace(one, seen=without_numbers(one.seen, WHY)) for one in seen.visits)
            shown = replace(shown, attendance=replace(seen, visits=visits))
        if any(one.withheld for one in shown.coefficients if not one.parts):
            shown = replace(shown, checks={name: without_plots(one, OF_MEANS) for name, one in shown.checks.items()})
        source = shown.provenance.source
        stems = {mark(file.name.rpartition(".")[0] or file.name) for file in source.stacked}
        if any(stems & one.as_described.keys() for one in self.lags if not one.breakdown.among):
            source = replace(source, stacked=tuple(without(file, WHY, "rows") for file in source.stacked))
        levels = ((name, one) for name in model.predictor_columns for one in results.variables[name].levels)
        unpooled = [((name, one),) for name, one in levels if mark(one) in self._without_contrast(name)]
        pooling = shown.for_pooling and as_shown(shown.for_pooling, shown, unpooled)
        return replace(shown, provenance=replace(shown.provenance, source=source), for_pooling=pooling)

    def __call__(self, record: Any) -> Any:
        match record:
            case Statistic() if self._hides_statistic(record):
                return without(record, WHY, "value")
            case Coefficient():
                return self._coefficient(record)
            case Effect():
                return self._effect(record)
            case Relation():
                return self._relation(record)
            case Check() if (one := record.measures.get("predictor")) and self._names_lagging(one):
                return without_levels(record, WHY)
            case (Funnel(), *_):
                return tuple(funnel for funnel in map(self._funnel, record) if len(funnel.levels) > 1)
            case (Curve(), *_):
                return tuple(curve for curve in map(self._curve, record) if curve.bands)
            case Survival():
                return self._survival(record)
            case SurvivalPlots() if self.hidden(self.exposure) or self.hidden(self.exposure, self.events):
                return replace(record, still_followed=())
        return record

    def _hides_visits(self) -> bool:
        times = (VISIT, self.results.model.time)
        return any(
            key.by in times or (key.among and key.among[0] in times) for key in (one.breakdown for one in self.lags)
        )

    def _names_lagging(self, named: Any) -> bool:
        return any(self.hidden(one.name) for one in (named if isinstance(named, tuple) else [named]))

    def _hides_statistic(self, one: Statistic) -> bool:
        arm, column, population = one.group.level, one.variable, one.group.population
        who: list[Who] = ["analysed"]
        who += ["subjects"] if one.per_subject or one.name == "subjects" else []
        # The flow counts those who were lost, however few.
        who += ["lost"] if column and population not in ("analysed", "compared", "complete") else []
        primary = self.results.primary
        at = primary.comparison.at if primary and population == "compared" else ()
        if self.hides_size() or self.hides(at if arm is None else (*at, (str(self.exposure), arm))):
            return True
        if arm is not None and any(mark(arm) in self.hidden(self.exposure, among, who=who) for among in (None, column)):
            return True
        if column is None or one.kind == "size":
            return False
        if column in (self.results.outcome.name, self.events) and self.hides_outcome():
            return True
        if column == self.events and arm is not None and self.hides_events(self.exposure, arm):
            return True
        lagging = self.hidden(column, who=who)
        in_whole = arm is None and population == "analysed" and mark(RECORDED) not in lagging
        return mark(one.level) in lagging if one.level is not None and in_whole else bool(lagging)

    def _coefficient(self, one: Coefficient) -> Coefficient:
        model = self.results.model
        if not one.parts:
            by_level = any(self.hidden(name, self.events) for name in model.predictor_columns)
            hidden = self.hides_means() or self.hides_events() or by_level
        else:
            hidden = any(part.column in breakdowns.interacting(model) for part in one.parts) and self._hides_cells()
            hidden = hidden or any(self._hides_contrast(part.column, part.level) for part in one.parts)
        if hidden:
            return replace(without(one, WHY), resolution=0.0)
        # It is scaled by the level's share.
        return without(one, WHY, "standardised") if any(self.hidden(part.column) for part in one.parts) else one

    def _without_contrast(self, column: str) -> set[str]:
        """An adjuster's contrasts give way to the outcome's means, and so do those with the mean of all."""
        is_kept = self.exposure in (None, column) and not self._is_funnel(column)
        return self.uncompared(column) if is_kept else self.hidden(column)

    def _hides_contrast(self, column: str, level: str | None) -> bool:
        gone, variable = self._without_contrast(column), self.results.variables[column]
        if level is None or variable.against_overall:
            return bool(gone - {mark(RECORDED)})
        return bool({mark(level), mark(variable.reference)} & gone)

    def _effect(self, effect: Effect) -> Effect:
        item = effect.comparison
        column, ends = item.predictor, (item.start, item.end)
        if item.kind == "mean":
            return without(effect, WHY) if self.hides_events() else effect
        settings = (item.at, item.baseline or item.at)
        if not isinstance(item.end, str):
            gone = self._hides_contrast(column, None) or any(map(self.hides, settings))
        elif self._is_funnel(column):
            gone = any(self.hides(((column, end),)) or self.hides_events(column, end) for end in ends)
        else:
            gone = any({*map(mark, ends)} & self.uncompared(column, at) for at in settings)
        if gone:
            return without(effect, WHY)
        hides_side = any(self.hides((*at, (column, end))) for at in settings for end in ends)
        if hides_side or self.hides_outcome() or self.hides_events(column, *ends):
            scale = self.results.scale
            return remainders.without_frequencies(without_sides(effect), scale.as_ratios or scale.ratio)
        return without_sides(effect) if self._hides_adjusted(column) else effect

    def _hides_adjusted(self, column: str) -> bool:
        """Risks and rates are averaged over the rows, and so weigh no level of an adjuster more than its share."""
        return self.hides_rest() or (not self.events and self.hides_means(but=column))

    def _hides_mean(self, column: str, level: Value, at: Setting = ()) -> bool:
        own = self.hides((*at, (column, level))) or self.hides_events(column, level)
        return own or self.hides_outcome() or self._hides_adjusted(column)

    def _relation(self, relation: Relation) -> Relation:
        def mean(one: AdjustedMean) -> AdjustedMean:
            return without(one, WHY) if self._hides_mean(relation.predictor, one.level, one.at) else one

        relation = replace(relation, means=tuple(map(mean, relation.means)))
        return without_tests(relation) if all(one.withheld for one in relation.effects) else relation

    def _funnel(self, funnel: Funnel) -> Funnel:
        name = funnel.predictor.name
        shown = (
            one for one in funnel.levels if not (self.hides(((name, one.level),)) or self.hides_events(name, one.level))
        )
        return replace(funnel, levels=() if self.hides_outcome() else tuple(shown))

    def _curve(self, curve: Curve) -> Curve:
        if not curve.levels:
            lines = (band for band in curve.bands if not self.hides(band.at))
            bare = self._hides_visits() or self.hides_events()
            return replace(
                curve, bands=tuple(replace(one, means=None, observed=None) if bare else one for one in lines)
            )
        bands = (
            band.at_points([not self._hides_mean(curve.predictor, curve.levels[int(x)], band.at) for x in band.x])
            for band in curve.bands
        )
        return replace(curve, bands=tuple(replace(band, counterfactual=None) for band in bands if len(band.x)))

    def _survival(self, survival: Survival) -> Survival:
        column = survival.predictor.name if survival.predictor else ""
        names = {one.name: one.name for one in survival.groups}
        if survival.predictor and not survival.predictor.levels:
            names = {name: str(float(name)) for name in names}
        uncounted = {name for name, level in names.items() if self.hides(((column, level),))}
        gone = uncounted | {
            name for name, level in names.items() if self.hides_outcome() or self.hides_events(column, level)
        }
        groups = (without(one, WHY, *COUNTS, *AT_HORIZON) if one.name in gone else one for one in survival.groups)
        return replace(
            survival,
            groups=tuple(without(one, WHY, "n") if one.name in uncounted else one for one in groups),
            curves=() if self.hides_events() else tuple(one for one in survival.curves if one.name not in gone),
        )
