"""What the model says of small groups. Their means always go, and their contrasts go with `individuals: hide`."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from typing import Any, Self, TypeVar

from report_pipeline.disclosure.census import Census
from report_pipeline.disclosure.rewriting import without
from report_pipeline.records.checks import Check
from report_pipeline.records.cover import covered
from report_pipeline.records.estimates import (
    AdjustedMean,
    Coefficient,
    Comparison,
    Effect,
    JointTest,
    Relation,
    Setting,
    Value,
)
from report_pipeline.records.fit import FitStatistics, LikelihoodFit
from report_pipeline.records.funnel import Funnel, FunnelLevel
from report_pipeline.records.plots import Band, Curve
from report_pipeline.records.prediction import Prediction
from report_pipeline.records.privacy import Withheld
from report_pipeline.records.results import EstimateSet

Test = TypeVar("Test", JointTest, JointTest | None)
OWN_VALUE = Withheld("individual")
OF_LIKELIHOOD = ("deviance", "c_statistic", "dispersion", "aic", "bic")
FROM_THE_SLOPES = ("r", "r_squared", "adj_r_squared", "f", "f_p_value", "ss_regression", "ss_total")


@dataclass(frozen=True)
class EstimateRule:
    """A rule for `rewritten`, so that it meets an estimate wherever the results hold one."""

    census: Census
    hide: bool
    predictors: tuple[str, ...]
    exposure: str | None
    outcome: str
    common_values: frozenset[tuple[str, Value]] = frozenset()
    """Numbers at which large groups are compared too. Any other was chosen from a small group's own rows."""

    @classmethod
    def of(cls, results: EstimateSet, census: Census, hide: bool) -> Self:
        rule = cls(census, hide, results.model.predictor_columns, results.model.exposure, results.outcome.name)
        if not hide:
            return rule
        planned = (one.comparison for each in results.relations for one in (*each.effects, *each.usual_ranges))
        common = [comparison for comparison in planned if not rule._rests_on_small(comparison)]
        common += [results.primary.comparison] if results.primary and results.model.primary else []
        values = (pair for one in common for pair in (*one.at, (one.predictor, one.start), (one.predictor, one.end)))
        return replace(rule, common_values=frozenset(values))

    def __call__(self, record: Any) -> Any:
        match record:
            case Effect():
                return self._effect(record)
            case Relation():
                return self._relation(record)
            case (Funnel(), *_):
                return tuple(funnel for funnel in map(self._funnel, record) if len(funnel.levels) > 1)
            case (Curve(), *_):
                return tuple(curve for curve in map(self._curve, record) if curve.bands)
            case (Coefficient(), *_) if self.hide:
                return self._coefficients(record)
            case Prediction() if self.hide and any(self._is_small((pair,)) for pair in record.at):
                return without(record, "small_estimate")
            case EstimateSet() if only_withheld_slopes(record.coefficients):
                return replace(record, fit=_without_explained(record.fit))
            case Check(refit=refit) if refit and any(effect.withheld for effect in refit.main):
                shown = [not effect.withheld for effect in refit.main]
                main, changed = tuple(compress(refit.main, shown)), tuple(compress(refit.changed, shown))
                return replace(record, refit=replace(refit, main=main, changed=changed) if main else None)
        return record

    def _is_small(self, at: Setting) -> bool:
        """Levels compared with the mean of all add up to it, so one that covers for a small one goes with it."""
        variables = self.census.dataset.variables
        covers = (value in self.census.hidden(name) for name, value in at if variables[name].against_overall)
        return self.census.is_small(at) or (self.hide and (any(covers) or self._has_few_events(at)))

    def _has_few_events(self, at: Setting) -> bool:
        """A risk times a group's size is its events, so those and the non-events are groups too."""
        census = self.census
        compared = any(self.exposure in (None, name) and value in census.levels(name) for name, value in at)
        return census.has_few_events(self.outcome, at if compared else ())

    def _have_few_events(self, column: str, levels: Collection[Value]) -> bool:
        census = self.census
        together = census.sizes(column, self.outcome)[[one in levels for one in census.levels(column)]].sum(axis=0)
        return any(0 < count < census.min_count for count in together)

    def _hides_frequencies(self, column: str, at: Setting) -> bool:
        """The risks at a column's other levels would give back a hidden one, from the total."""
        settings = [at, *((*at, (column, level)) for level in self.census.levels(column))]
        return any(self.census.has_few_events(self.outcome, setting) for setting in settings)

    def _rests_on_small(self, comparison: Comparison) -> bool:
        column = comparison.predictor
        if comparison.baseline and self._rests_on_small(replace(comparison, at=comparison.baseline, baseline=())):
            return True
        ends = (comparison.start, comparison.end) if isinstance(comparison.end, str) else self.census.levels(column)
        return self._is_small(comparison.at) or any(self._is_small((*comparison.at, (column, end))) for end in ends)

    def _curve(self, curve: Curve) -> Curve:
        """A point at a level is an adjusted mean. A line is an estimate, so it goes only where its coefficients do."""
        column = curve.predictor

        def points(band: Band) -> Band:
            kept = [not self._is_small((*band.at, (column, curve.levels[int(x)]))) for x in band.x]
            return band.at_points(kept)

        def is_small(band: Band) -> bool:
            return any(self._is_small((*band.at, (column, end))) for end in self.census.levels(column) or [0.0])

        bands = (
            map(points, curve.bands)
            if curve.levels
            else (one for one in curve.bands if not (self.hide and is_small(one)))
        )
        kept = tuple(band for band in bands if len(band.x))
        if sum(len(band.x) for band in kept) < sum(len(band.x) for band in curve.bands):
            # It follows another group's line, which may be the one that went.
            kept = tuple(replace(band, counterfactual=None) for band in kept)
        return replace(curve, bands=kept)

    def _effect(self, effect: Effect) -> Effect:
        comparison = effect.comparison
        # One risk alone is a count, and no contrast.
        if effect.measures and comparison.kind == "mean" and self._has_few_events(()):
            return without(effect, "small_group")
        if self.hide and self._rests_on_small(comparison):
            start, end = (self._value(comparison.predictor, value) for value in (comparison.start, comparison.end))
            comparison = replace(comparison, start=start, end=end, at=self._setting(comparison.at))
            return replace(without(effect, "small_estimate"), comparison=comparison)
        sides = (comparison.start, comparison.end) if effect.measures else (comparison.start,)
        if any(
            self._hides_mean(((comparison.predictor, side), *at)) or self._hides_frequencies(comparison.predictor, at)
            for at in (comparison.at, comparison.baseline or comparison.at)
            for side in sides
        ):
            return without_sides(effect)
        return effect

    def _value(self, column: str, value: Value) -> Value:
        census = self.census
        common = isinstance(value, str) or (column, value) in self.common_values
        marks_large_group = value in census.levels(column) and not census.is_small(((column, value),))
        return value if common or marks_large_group else OWN_VALUE

    def _setting(self, at: Setting) -> Setting:
        return tuple((column, self._value(column, value)) for column, value in at)

    def _hides_mean(self, at: Setting) -> bool:
        """As in the descriptive tables. A mean weighs all of another column's levels alike, however small one is."""
        census, named = self.census, dict(at)
        if self._is_small(at) or any(value in self.census.hidden(name) for name, value in at):
            return True
        return self.hide and any(census.small_cells(name) for name in self.predictors if name not in named)

    def _mean(self, mean: AdjustedMean, column: str) -> AdjustedMean:
        at = ((column, mean.level), *mean.at)
        if not (self._hides_mean(at) or self._hides_frequencies(column, mean.at)):
            return mean
        own = self.hide and self.census.is_small(at)
        return replace(without(mean, "small_group"), at=self._setting(mean.at) if own else mean.at)

    def _relation(self, relation: Relation) -> Relation:
        relation = replace(relation, means=tuple(self._mean(mean, relation.predictor) for mean in relation.means))
        return without_tests(relation) if all(effect.withheld for effect in relation.effects) else relation

    def _funnel(self, funnel: Funnel) -> Funnel:
        name = funnel.predictor.name
        gone: set[Value] = {one.level for one in funnel.levels if self._is_small(((name, one.level),))}
        few = {one.level for one in funnel.levels if self._has_few_events(((name, one.level),))}
        if gone & few:
            # Their events would follow from the total.
            order = sorted(funnel.levels, key=lambda one: (one.position != "within", one.rows, one.level))
            gone = covered(gone, (one.level for one in order), partial(self._have_few_events, name))
        # Where a level with few events keeps its point, as it may be the one that stands out, its size goes.
        levels = tuple(
            without(one, "small_group", "rows", "subjects") if one.level in self.census.hidden(name) | few else one
            for one in funnel.levels
            if one.level not in gone
        )
        return _off_hidden_median(funnel, levels) if self.hide else replace(funnel, levels=levels)

    def _coefficients(self, coefficients: tuple[Coefficient, ...]) -> tuple[Coefficient, ...]:
        """A coefficient compares the cells of a term that have its own levels or the reference levels."""
        census = self.census
        terms = dict.fromkeys(tuple(part.column for part in one.parts) for one in coefficients)
        small = [(set(term), cell) for term in terms for cell in census.small_cells(*term)]
        small += [(set(term), {}) for term in terms if self._has_few_events(())]
        factors = [term[0] for term in terms if len(term) == 1]
        small += [
            ({name}, {name: one}) for name in factors for one in census.present(name) if self._is_small(((name, one),))
        ]
        if not small:
            return coefficients
        references = {column: census.reference(column) for _, cell in small for column in cell}

        def reveals(one: Coefficient) -> bool:
            own = {part.column: part.level for part in one.parts}
            # Lines and means for another predictor average over the small level, and the intercept would undo that.
            if not own and any(self.exposure not in cell and len(terms) > 2 for _, cell in small):
                return True
            return any(
                all(value == references[name] or own.get(name, "") in (None, value) for name, value in cell.items())
                for term, cell in small
                if term >= own.keys()
            )

        def shown(one: Coefficient) -> Coefficient:
            if reveals(one):
                return replace(without(one, "small_estimate"), resolution=0.0)
            # It is scaled by the level's share.
            counted = any(part.level in self.census.hidden(part.column) for part in one.parts if part.level)
            return without(one, "small_group", "standardised") if counted else one

        return tuple(map(shown, coefficients))


def without_sides(effect: Effect) -> Effect:
    """The comparison alone, without the mean, the risk or the rate on either side of it."""
    measures = tuple(
        without(one, "small_group") if one.name.endswith(("start", "end")) else one for one in effect.measures
    )
    return replace(without(effect, "small_group", "start_mean"), measures=measures)


def without_tests(relation: Relation) -> Relation:
    overall, moderation, trend = untested(relation.overall), untested(relation.moderation), untested(relation.trend)
    return replace(
        relation,
        overall=overall,
        moderation=moderation,
        trend=trend,
        trend_slope=None,
        nonlinearity=untested(relation.nonlinearity),
        adjusted_p=None,
    )


def _without_explained(fit: FitStatistics | LikelihoodFit) -> FitStatistics | LikelihoodFit:
    return without(fit, "small_estimate", *(FROM_THE_SLOPES if isinstance(fit, FitStatistics) else OF_LIKELIHOOD))


def _off_hidden_median(funnel: Funnel, shown: tuple[FunnelLevel, ...]) -> Funnel:
    """The limits rest on the median level's mean. If that is hidden, the nearest that alters no finding serves."""
    means, overall = sorted(one.mean for one in funnel.levels), funnel.overall_mean
    middle = {means[len(means) // 2], means[(len(means) - 1) // 2]}
    if funnel.limits.lower_centre == funnel.limits.upper_centre or middle <= {one.mean for one in shown}:
        return replace(funnel, levels=shown)
    for centre in sorted([overall, *(one.mean for one in shown)], key=lambda mean: abs(mean - max(middle))):
        limits = replace(funnel.limits, lower_centre=min(centre, overall), upper_centre=max(centre, overall))
        ends = [limits.at(one.effective_rows) for one in shown]
        levels = tuple(replace(one, low=low, high=high) for one, (low, high) in zip(shown, ends, strict=True))
        if all((one.low <= one.mean <= one.high) == (one.position == "within") for one in levels):
            return replace(funnel, limits=limits, levels=levels)
    return replace(funnel, levels=())


def untested(test: Test) -> Test:
    """A test of withheld estimates alone is as telling as they are."""
    return test and JointTest(test.method, test.df, reason="withheld, as the group is smaller than privacy.min_count")


def only_withheld_slopes(coefficients: Iterable[Coefficient]) -> bool:
    slopes = [one.withheld for one in coefficients if one.parts]
    return bool(slopes) and all(slopes)
