"""Whether the data show a relation, and the order in which the relations are told."""

from report_pipeline.narrative.answer.importance import is_negligible
from report_pipeline.records.estimates import Effect, Relation
from report_pipeline.records.funnel import Funnel
from report_pipeline.records.results import EstimateSet


def is_significant(results: EstimateSet, p_value: float | None) -> bool:
    return p_value is not None and p_value < 1 - results.model.confidence


def supported(effects: tuple[Effect, ...]) -> list[Effect]:
    shown = (effect for effect in effects if effect.has_figure and not effect.withheld)
    return [effect for effect in shown if effect.comparison.support != "none"]


def varies(results: EstimateSet, funnel: Funnel) -> bool:
    """Whether the levels, taken together, differ by more than chance."""
    return is_significant(results, funnel.p_value)


def follows_a_trend(results: EstimateSet, relation: Relation) -> bool:
    """Whether a straight line through ordered levels is clear, and describes them.

    Where the test of all the levels finds nothing, this is a second try, and so has half the level.
    """
    trend, bend = (test.p_value if test else None for test in (relation.trend, relation.nonlinearity))
    if trend is None or bend is None:
        return False
    tries = 1 if is_significant(results, relation.overall.p_value) else 2
    return is_significant(results, tries * trend) and not is_significant(results, bend)


def stands_out(results: EstimateSet, relation: Relation) -> bool:
    """Whether the data would show the relation, were it the only one examined."""
    if funnel := results.funnel_of(relation.predictor):
        return bool(funnel.outside) or varies(results, funnel)
    if follows_a_trend(results, relation):
        return True
    if relation.overall.p_value is None:
        return any(effect.is_clear for effect in relation.pairs or relation.effects)
    return is_significant(results, relation.overall.p_value)


def is_evident(results: EstimateSet, relation: Relation) -> bool:
    """Whether the data show the relation, allowing for the number of predictors examined."""
    if results.funnel_of(relation.predictor):
        return stands_out(results, relation)
    allowed_for = (
        len(results.relations) == 1 or relation.adjusted_p is None or is_significant(results, relation.adjusted_p)
    )
    return allowed_for and stands_out(results, relation) and bool(supported(relation.effects))


def ranked(results: EstimateSet) -> list[Relation]:
    """Relations that the data show come first, any negligible ones last among them; then the analyst's order."""
    return sorted(results.relations, key=lambda item: (not is_evident(results, item), is_negligible(results, item)))
