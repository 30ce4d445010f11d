"""Whether a difference matters, judged in the outcome's own units against its `meaningful_difference`."""

from report_pipeline.narrative import scale
from report_pipeline.narrative.finding import Amount, Finding, finding
from report_pipeline.records.estimates import Effect, Relation
from report_pipeline.records.privacy import is_withheld
from report_pipeline.records.results import Modelled


def _sizes(results: Modelled, effect: Effect, *values: float) -> list[float]:
    """A ratio's size depends on the mean that it multiplies. Both are tried, so the reference makes no difference."""
    start = effect.start_mean if results.logged else 0.0
    mean, end = scale.of(results).in_outcome_units, start + effect.estimate
    gaps = [(mean(start + value) - mean(start), mean(end) - mean(end - value)) for value in values]
    return [abs(gap) for pair in gaps for gap in pair]


def _has_size(results: Modelled, effect: Effect) -> bool:
    return not effect.withheld and not (results.logged and is_withheld(effect.start_mean))


def is_small(results: Modelled, effect: Effect) -> bool:
    """Whether the whole interval lies inside the difference that matters."""
    limit = results.outcome.meaningful_difference
    return limit is not None and max(_sizes(results, effect, effect.reported.ci_low, effect.reported.ci_high)) < limit


def _is_large(results: Modelled, effect: Effect) -> bool:
    least = min(_sizes(results, effect, effect.reported.ci_low, effect.reported.ci_high))
    return effect.reported.excludes_zero and least >= (results.outcome.meaningful_difference or 0)


def is_negligible(results: Modelled, relation: Relation) -> bool:
    """Whether every contrast that the data hold is small: small steps add up, and a curve can swing between two."""
    contrasts = (*relation.widest, *relation.effects, *relation.pairs, *relation.usual_ranges)
    return bool(relation.widest) and all(is_small(results, effect) for effect in contrasts)


def importance(results: Modelled, effect: Effect) -> list[Finding]:
    """How an interval that is not wholly too small stands to the difference that matters."""
    if not results.outcome.meaningful_difference or not _has_size(results, effect) or is_small(results, effect):
        return []
    clear = "exceeds" if _is_large(results, effect) else "may_reach"
    key = clear if effect.reported.excludes_zero else "not_ruled_out"
    said = [finding(f"importance.{key}", meaningful=meaningful_phrase(results))]
    if results.logged and effect.reported.excludes_zero:
        size = _sizes(results, effect, effect.estimate)[0]
        amount = Amount(size, size / 3, scale.unit_of_differences(results.outcome.unit))
        said.insert(0, finding("importance.in_units", size=amount))
    return said


def overall_importance(results: Modelled, relation: Relation, evident: bool) -> list[Finding]:
    """For a predictor that is not negligible, where no one comparison in the text says how much it matters."""
    limit = results.outcome.meaningful_difference
    if not limit or not all(_has_size(results, effect) for effect in relation.effects):
        return []
    compared = relation.pairs or (*relation.effects, *relation.usual_ranges)
    if evident and any(_is_large(results, effect) for effect in compared):
        key = "somewhere"
    elif evident and any(min(_sizes(results, effect, effect.estimate)) >= limit for effect in relation.widest):
        key = "at_widest"
    else:
        key = "open"
    predictor = results.variables[relation.predictor]
    return [finding(f"importance.{key}", meaningful=meaningful_phrase(results), predictor=predictor)]


def meaningful_phrase(results: Modelled, effect: Effect | None = None) -> Finding | None:
    """Beside a percentage, it is also given as a share of the mean that the comparison starts from."""
    if not (limit := results.outcome.meaningful_difference):
        return None
    amount = Amount(limit, unit=scale.unit_of_differences(results.outcome.unit))
    if effect and results.logged and (start := scale.of(results).in_outcome_units(effect.start_mean)) > 0:
        return finding("meaningful.logged", amount=amount, share=limit / start)
    return finding("meaningful.plain", amount=amount)


def meaningful_band(results: Modelled, effects: list[Effect]) -> float | None:
    """The plots' band. As a percentage it is of the highest mean compared, so that all inside it is too small."""
    limit = results.outcome.meaningful_difference
    if not limit or not results.logged:
        return limit
    effects = [effect for effect in effects if not effect.withheld]
    if not effects or not all(_has_size(results, effect) for effect in effects):
        return None
    highest = max(effect.start_mean + max(effect.estimate, 0) for effect in effects)
    return 100 * limit / float(scale.of(results).in_outcome_units(highest))
