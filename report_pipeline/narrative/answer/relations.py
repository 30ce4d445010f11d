"""The paragraph about one predictor. Its first sentence can stand alone, and it words at most two comparisons."""

from report_pipeline.narrative import scale
from report_pipeline.narrative.answer.effects import (
    effect_sentence,
    effect_slots,
    interval_phrase,
    is_causal,
    signed,
    two_effects_sentence,
)
from report_pipeline.narrative.answer.events import (
    against_the_reference,
    in_each_group,
    in_other_measures,
    is_borderline,
)
from report_pipeline.narrative.answer.evidence import follows_a_trend, is_evident, is_significant, stands_out, supported
from report_pipeline.narrative.answer.funnel import funnel_paragraph
from report_pipeline.narrative.answer.importance import (
    importance,
    is_negligible,
    meaningful_phrase,
    overall_importance,
)
from report_pipeline.narrative.answer.many_comparisons import taken_together
from report_pipeline.narrative.answer.no_estimate import without_estimates
from report_pipeline.narrative.answer.usual_range import range_of_many_steps, usual_range_to_add
from report_pipeline.narrative.finding import Finding, Keys, finding
from report_pipeline.narrative.privacy import no_answer, withheld
from report_pipeline.records.estimates import Effect, Estimate, Relation
from report_pipeline.records.results import EstimateSet

HIDDEN_SWING = 1.5
MODERATION = Keys(
    "relation.moderation.evident",
    "relation.moderation.evident/trial",
    "relation.moderation.unclear",
    "relation.moderation.unclear/trial",
)


def paragraph(results: EstimateSet, relation: Relation) -> list[Finding]:
    if funnel := results.funnel_of(relation.predictor):
        return funnel_paragraph(results, funnel)
    effects, predictor = supported(relation.effects), results.variables[relation.predictor]
    moderators = tuple(results.variables[name] for name in relation.moderators)
    hidden = sum(effect.withheld for effect in relation.effects)
    if hidden and not effects:
        return no_answer(results, "privacy.answer.all", predictor=predictor)
    infinite = [effect for effect in relation.effects if not effect.has_figure]
    if infinite and not effects:
        return list(without_estimates(results, relation, infinite[0]))
    if not effects:
        return [finding("relation.apart", predictor=predictor, moderators=moderators)]
    said = _one(results, relation, effects[0]) if len(effects) == 1 else _several(results, relation, effects)
    said += (effect_sentence(results, effect) for effect in infinite[:1])
    evident = is_evident(results, relation)
    if stands_out(results, relation) and not evident:
        said.insert(1, finding("relation.chance", count=len(results.relations)))
    if any(effect.comparison.support == "boundary" for effect in effects):
        said.append(finding("relation.boundary", moderators=moderators))
    if hidden:
        said.append(withheld(results, "privacy.answer.some"))
    if len(effects) + len(infinite) + hidden < len(relation.effects):
        said.append(finding("relation.partly_apart", moderators=moderators))
    if relation.curved and relation.nonlinearity and (p_value := relation.nonlinearity.p_value) is not None:
        bends = is_significant(results, p_value)
        said.append(finding("relation.bends" if bends else "relation.may_be_straight", p_value=p_value))
    trended = follows_a_trend(results, relation)
    if evident and not trended and relation.trend and is_significant(results, relation.trend.p_value):
        said.append(finding("relation.trend", p_value=relation.trend.p_value))
    if evident and "moderated" not in said[0].key:
        said += _moderation(results, relation)
    return said


def _moderation(results: EstimateSet, relation: Relation) -> list[Finding]:
    if relation.moderation is None or (p_value := relation.moderation.p_value) is None:
        return []
    key = "evident" if is_significant(results, p_value) else "unclear"
    variant = "trial" if is_causal(results, relation.predictor) else ""
    moderators = tuple(results.variables[name] for name in relation.moderators)
    return [finding(MODERATION(key, variant=variant), moderators=moderators, p_value=p_value)]


def _one(results: EstimateSet, relation: Relation, effect: Effect) -> list[Finding]:
    if is_negligible(results, relation):
        return [effect_sentence(results, effect, negligible=True), *in_other_measures(results, effect)]
    judged = usual_range_to_add(results, relation, effect) or effect
    said = [effect_sentence(results, effect), *in_other_measures(results, effect)]
    if judged is not effect:
        said.append(Finding("relation.usual_range", effect_slots(results, judged)))
    said += importance(results, judged) or overall_importance(results, relation, stands_out(results, relation))
    if not results.outcome.meaningful_difference and (whole := range_of_many_steps(results, relation, effect)):
        said.append(Finding("relation.usual_range", effect_slots(results, whole)))
    return said


def _several(results: EstimateSet, relation: Relation, effects: list[Effect]) -> list[Finding]:
    if is_negligible(results, relation):
        predictor, limit = results.variables[relation.predictor], meaningful_phrase(results)
        return [finding("relation.negligible", outcome=results.outcome, predictor=predictor, meaningful=limit)]
    shown = stands_out(results, relation)
    clear = [effect.is_clear for effect in effects]
    worded = len(effects) == 2 and shown and any(clear) and not _misses_a_swing(relation)
    if follows_a_trend(results, relation) and (slope := relation.trend_slope) and not slope.withheld:
        said = [_trend(results, relation, slope)]
        said += filter(None, [two_effects_sentence(results, *effects) if worded else None])
    elif worded and (both := two_effects_sentence(results, *effects)):
        said = [both] if all(clear) else [both, _left_open(effects, clear.index(False))]
    else:
        said = list(taken_together(results, relation, effects))
    ratios = against_the_reference(results, relation, corrected=not worded)
    return [*said, *in_each_group(results, relation), *ratios, *overall_importance(results, relation, shown)]


def _left_open(effects: list[Effect], place: int) -> Finding:
    if is_borderline(effects[place]):
        return finding("two.second_borderline" if place else "two.first_borderline")
    return finding("two.second_open" if place else "two.first_open")


def _trend(results: EstimateSet, relation: Relation, slope: Estimate) -> Finding:
    predictor, shown = results.variables[relation.predictor], scale.difference(results, slope)
    return finding(
        "relation.steady_trend",
        outcome=results.outcome,
        predictor=predictor,
        first=predictor.levels[0],
        last=predictor.levels[-1],
        difference=signed(shown, shown.estimate),
        trend=finding("trend.fell" if slope.estimate < 0 else "trend.rose"),
        interval=interval_phrase(shown, results.model.confidence),
        p_value=slope.reported.p_value,
    )


def _misses_a_swing(relation: Relation) -> bool:
    """Whether, within the stretches that are compared, a curve clearly moves far more than their ends suggest."""
    if not relation.curved or relation.moderators:
        return False
    told = max(abs(effect.estimate) for effect in relation.effects)
    return any(max(peak.reported.ci_low, -peak.reported.ci_high) > HIDDEN_SWING * told for peak in relation.peaks)
