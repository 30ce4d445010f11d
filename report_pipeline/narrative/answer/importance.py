"""Whether a difference matters, judged in the outcome's own units against its `meaningful_difference`."""

from report_pipeline.narrative import scale
from report_pipeline.narrative.finding import Finding, finding
from report_pipeline.records.estimates import Effect, Relation
from report_pipeline.records.results import Modelled


def _is_large(results: Modelled, effect: Effect) -> bool:
    least = min(results.sizes(effect, *effect.told[1:]))
    return effect.is_clear and least >= (results.outcome.meaningful_difference or 0)


def is_negligible(results: Modelled, relation: Relation) -> bool:
    """Whether every contrast that the data hold is small: small steps add up, and a curve can swing between two."""
    contrasts = (*relation.widest, *relation.effects, *relation.pairs, *relation.usual_ranges)
    return bool(relation.widest) and all(results.is_small(effect) for effect in contrasts)


def importance(results: Modelled, effect: Effect) -> list[Finding]:
    """How an interval that is not wholly too small stands to the difference that matters."""
    if not results.outcome.meaningful_difference or not scale.has_size(results, effect) or results.is_small(effect):
        return []
    clear = "importance.exceeds" if _is_large(results, effect) else "importance.may_reach"
    key = clear if effect.is_clear else "importance.not_ruled_out"
    said = [finding(key, meaningful=meaningful_phrase(results))]
    if effect.is_clear and (amount := scale.percentage_in_units(results, effect)) is not None:
        said.insert(0, finding("importance.in_units", size=amount))
    return said


def overall_importance(results: Modelled, relation: Relation, evident: bool) -> list[Finding]:
    """For a predictor that is not negligible, where no one comparison in the text says how much it matters."""
    limit = results.outcome.meaningful_difference
    if not limit or not all(scale.has_size(results, effect) for effect in relation.effects):
        return []
    if results.model.primary and len(relation.effects) > 1:
        return []  # the declared contrast has been judged, by an interval that needs no correction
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
    if effect and (share := scale.share_of_start(results, effect, limit)) is not None:
        return finding("meaningful.with_share", amount=amount, share=share)
    return finding("meaningful.plain", amount=amount)
