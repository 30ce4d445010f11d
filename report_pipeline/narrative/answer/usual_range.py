"""When to say what a slope adds up to over the predictor's usual range."""

from math import log

from report_pipeline.narrative import scale
from report_pipeline.narrative.answer.evidence import is_evident
from report_pipeline.records.estimates import Effect, Relation
from report_pipeline.records.results import EstimateSet

STEPS_WORTH_ADDING = 10


def usual_range_to_add(results: EstimateSet, relation: Relation, effect: Effect) -> Effect | None:
    """The whole usual range, where this one comparison would give the wrong idea of how much it matters."""
    whole = _usual_range(relation, effect) if results.outcome.meaningful_difference else None
    if whole is None or whole.comparison == effect.comparison or effect.withheld:
        return None
    understates = results.is_small(effect) and not results.is_small(whole)
    return whole if understates or _steps_in(whole, effect) < 1 else None


def range_of_many_steps(results: EstimateSet, relation: Relation, effect: Effect) -> Effect | None:
    """A small step hides how much a predictor matters; but a doubtful slope is not worth multiplying up."""
    whole = _usual_range(relation, effect)
    if whole is None or results.verdict == "caution" or not is_evident(results, relation):
        return None
    return whole if _steps_in(whole, effect) >= STEPS_WORTH_ADDING and scale.is_readable(results, whole) else None


def _usual_range(relation: Relation, effect: Effect) -> Effect | None:
    return next((whole for whole in relation.usual_ranges if whole.comparison.at == effect.comparison.at), None)


def _steps_in(whole: Effect, effect: Effect) -> float:
    low, high = float(whole.comparison.start), float(whole.comparison.end)
    start, end = float(effect.comparison.start), float(effect.comparison.end)
    if effect.comparison.kind in ("doubling", "percent"):
        return log(high / low) / log(end / start)
    return (high - low) / (effect.comparison.step or end - start)
