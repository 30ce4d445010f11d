"""Whether a difference matters, judged in the outcome's own units against its `meaningful_difference`."""

from report_pipeline.narrative import scale
from report_pipeline.narrative.finding import Finding, finding
from report_pipeline.records.estimates import Effect, Relation
from report_pipeline.records.privacy import is_withheld
from report_pipeline.records.results import Modelled


def _has_size(results: Modelled, effect: Effect) -> bool:
    return effect.has_figure and not effect.withheld and not (results.scale.ratio and is_withheld(effect.start_mean))


def _is_large(results: Modelled, effect: Effect) -> bool:
    least = min(results.sizes(effect, *effect.told[1:]))
    return effect.is_clear and least >= (results.outcome.meaningful_difference or 0)


def is_negligible(results: Modelled, relation: Relation) -> bool:
    """Whether every contrast that the data hold is small: small steps add up, and a curve can swing between two."""
    contrasts = (*relation.widest, *relation.effects, *relation.pairs, *relation.usual_ranges)
    return bool(relation.widest) and all(results.is_small(effect) for effect in contrasts)


def importance(results: Modelled, effect: Effect) -> list[Finding]:
    """How an interval that is not wholly too small stands to the difference that matters."""
    if not results.outcome.meaningful_difference or not _has_size(results, effect) or results.is_small(effect):
        return []
    clear = "importance.exceeds" if _is_large(results, effect) else "importance.may_reach"
    key = clear if effect.is_clear else "importance.not_ruled_out"
    said = [finding(key, meaningful=meaningful_phrase(results))]
    if results.scale.ratio and effect.is_clear and not effect.measures:
        size = results.sizes(effect, effect.told[0])[0]
        amount = scale.in_own_units(results, size, size / 3)
        said.insert(0, finding("importance.in_units", size=amount))
    return said


def overall_importance(results: Modelled, relation: Relation, evident: bool) -> list[Finding]:
    """For a predictor that is not negligible, where no one comparison in the text says how much it matters."""
    limit = results.outcome.meaningful_difference
    if not limit or not all(_has_size(results, effect) for effect in relation.effects):
        return []
    compared = relation.pairs or (*relation.effects, *relation.usual_ranges, *relation.peaks)
    clear = [effect for effect in compared if effect.is_clear]
    if evident and any(_is_large(results, effect) for effect in compared):
        key = "importance.somewhere"
    elif evident and any(min(results.sizes(effect, effect.told[0])) >= limit for effect in clear):
        key = "importance.at_widest"
    else:
        key = "importance.open"
    predictor = results.variables[relation.predictor]
    return [finding(key, meaningful=meaningful_phrase(results), predictor=predictor)]


def meaningful_phrase(results: Modelled, effect: Effect | None = None) -> Finding | None:
    """Beside a percentage, it is also given as a share of the mean that the comparison starts from."""
    if not (limit := results.outcome.meaningful_difference):
        return None
    amount = scale.in_own_units(results, limit)
    if effect and results.scale.ratio and (start := results.scale.in_outcome_units(effect.start_mean)) > 0:
        return finding("meaningful.logged", amount=amount, share=limit / start)
    return finding("meaningful.plain", amount=amount)


def meaningful_band(results: Modelled, effects: list[Effect]) -> float | None:
    """The plots' band. As a percentage it is of the highest mean compared, so that all inside it is too small."""
    limit = results.outcome.meaningful_difference
    if not limit or not results.scale.ratio:
        return limit and results.scale.as_shown(limit)
    effects = [effect for effect in effects if not effect.withheld]
    if not effects or not all(_has_size(results, effect) for effect in effects):
        return None
    highest = max(effect.start_mean + max(effect.estimate, 0) for effect in effects)
    return 100 * limit / float(results.scale.in_outcome_units(highest))
