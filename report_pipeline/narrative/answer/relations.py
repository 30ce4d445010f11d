"""The paragraph about one predictor. Its first sentence can stand alone, and it words at most two comparisons."""

from collections.abc import Iterator
from dataclasses import replace
from math import isfinite, log

from report_pipeline.narrative import scale
from report_pipeline.narrative.answer.effects import effect_sentence, is_causal, signed, slots, two_effects_sentence
from report_pipeline.narrative.answer.funnel import funnel_paragraph, varies
from report_pipeline.narrative.answer.importance import (
    importance,
    is_negligible,
    is_small,
    meaningful_phrase,
    overall_importance,
)
from report_pipeline.narrative.finding import Finding, finding
from report_pipeline.narrative.privacy import withheld
from report_pipeline.records.estimates import Effect, Relation
from report_pipeline.records.results import ModelResults

STEPS_WORTH_ADDING = 10
HIDDEN_SWING = 1.5


def is_significant(results: ModelResults, p_value: float | None) -> bool:
    return p_value is not None and p_value < 1 - results.model.confidence


def supported(effects: tuple[Effect, ...]) -> list[Effect]:
    return [effect for effect in effects if effect.comparison.support != "none" and not effect.withheld]


def stands_out(results: ModelResults, relation: Relation) -> bool:
    """Whether the data would show the relation, were it the only one examined."""
    if funnel := results.funnel_of(relation.predictor):
        return bool(funnel.outside) or varies(results, funnel)
    if relation.overall.p_value is None:
        return any(effect.reported.excludes_zero for effect in relation.pairs or relation.effects)
    return is_significant(results, relation.overall.p_value)


def is_evident(results: ModelResults, relation: Relation) -> bool:
    """Whether the data show the relation, allowing for the number of predictors examined."""
    if results.funnel_of(relation.predictor):
        return stands_out(results, relation)
    allowed_for = relation.adjusted_p is None or is_significant(results, relation.adjusted_p)
    return allowed_for and stands_out(results, relation) and bool(supported(relation.effects))


def ranked(results: ModelResults) -> list[Relation]:
    """Relations that the data show come first, any negligible ones last among them; then the analyst's order."""
    return sorted(results.relations, key=lambda item: (not is_evident(results, item), is_negligible(results, item)))


def paragraph(results: ModelResults, relation: Relation) -> list[Finding]:
    if funnel := results.funnel_of(relation.predictor):
        return funnel_paragraph(results, funnel)
    effects, predictor = supported(relation.effects), results.variables[relation.predictor]
    moderators = tuple(results.variables[name] for name in relation.moderators)
    hidden = sum(effect.withheld for effect in relation.effects)
    if hidden and not effects:
        return [withheld(results, "answer.all", predictor=predictor), withheld(results, "answer.remedy")]
    if not effects:
        return [finding("relation.apart", predictor=predictor, moderators=moderators)]
    said = _one(results, relation, effects[0]) if len(effects) == 1 else _several(results, relation, effects)
    if stands_out(results, relation) and not is_evident(results, relation):
        said.insert(1, finding("relation.chance", count=len(results.relations)))
    if any(effect.comparison.support == "boundary" for effect in effects):
        said.append(finding("relation.boundary", moderators=moderators))
    if hidden:
        said.append(withheld(results, "answer.some"))
    if len(effects) + hidden < len(relation.effects):
        said.append(finding("relation.partly_apart", moderators=moderators))
    if relation.trend and is_evident(results, relation) and is_significant(results, relation.trend.p_value):
        said.append(finding("relation.trend", p_value=relation.trend.p_value))
    if is_evident(results, relation) and "moderated" not in said[0].key:
        said += _moderation(results, relation)
    return said


def _moderation(results: ModelResults, relation: Relation) -> list[Finding]:
    if relation.moderation is None or (p_value := relation.moderation.p_value) is None:
        return []
    key = "evident" if is_significant(results, p_value) else "unclear"
    variant = "/trial" if is_causal(results, relation.predictor) else ""
    moderators = tuple(results.variables[name] for name in relation.moderators)
    return [finding(f"relation.moderation.{key}{variant}", moderators=moderators, p_value=p_value)]


def _one(results: ModelResults, relation: Relation, effect: Effect) -> list[Finding]:
    if is_negligible(results, relation):
        return [effect_sentence(results, effect, negligible=True)]
    judged = usual_range_to_add(results, relation, effect) or effect
    said = [effect_sentence(results, effect)]
    if judged is not effect:
        said.append(Finding("relation.usual_range", slots(results, judged)))
    said += importance(results, judged) or overall_importance(results, relation, stands_out(results, relation))
    if not results.outcome.meaningful_difference and (whole := _many_steps(results, relation, effect)):
        said.append(Finding("relation.usual_range", slots(results, whole)))
    return said


def _several(results: ModelResults, relation: Relation, effects: list[Effect]) -> list[Finding]:
    if is_negligible(results, relation):
        predictor, limit = results.variables[relation.predictor], meaningful_phrase(results)
        return [finding("relation.negligible", outcome=results.outcome, predictor=predictor, meaningful=limit)]
    shown = stands_out(results, relation)
    clear = [effect.reported.excludes_zero for effect in effects]
    worded = len(effects) == 2 and shown and any(clear) and not _misses_a_swing(relation)
    if worded and (both := two_effects_sentence(results, *effects)):
        said = [both] if all(clear) else [both, finding("two.second_open" if clear[0] else "two.first_open")]
    else:
        said = list(_together(results, relation, effects))
    return said + overall_importance(results, relation, shown)


def _misses_a_swing(relation: Relation) -> bool:
    """Whether, within the stretches that are compared, a curve clearly moves far more than their ends suggest."""
    if not relation.curved or relation.moderators:
        return False
    low, high = float(relation.effects[0].comparison.start), float(relation.effects[-1].comparison.end)
    told = sum(abs(effect.estimate) for effect in relation.effects)
    return any(
        max(swing.reported.ci_low, -swing.reported.ci_high) > HIDDEN_SWING * told
        for swing in relation.widest
        if all(low <= float(end) <= high for end in (swing.comparison.start, swing.comparison.end))
    )


def _together(results: ModelResults, relation: Relation, effects: list[Effect]) -> Iterator[Finding]:
    """The joint test speaks for many comparisons, so that none is picked out for its size."""
    levels = results.variables[relation.predictor].levels
    kind = "settings" if relation.moderators else "levels" if levels else "curve"
    tested = "differ" if stands_out(results, relation) else "unclear"
    key = "untested" if relation.overall.p_value is None else tested
    variant = "/trial" if is_causal(results, relation.predictor) else ""
    values = slots(results, effects[0]) | {"count": len(effects) if relation.moderators else len(levels)}
    values["moderators"] = tuple(results.variables[name] for name in relation.moderators)
    _, *others = dict.fromkeys(replace(effect.comparison, at=()) for effect in effects)
    alike = not others or (len(others) == 1 and relation.curved and bool(relation.moderators))
    signs = {effect.estimate > 0 if effect.reported.excludes_zero else None for effect in effects}
    if alike and key == "differ" and len(signs) == 1 and None not in signs:
        least, *_, most = (slots(results, item) for item in sorted(effects, key=lambda item: abs(item.estimate)))
        values |= {f"second_{end}": scale.slots(results, other)[end] for other in others for end in ("start", "end")}
        values |= {"least": least["difference"], "most": most["difference"]}
        yield Finding("relation.settings.curve" if others else "relation.settings.alike", values)
    elif key == "differ" and (test := relation.moderation) and is_significant(results, test.p_value):
        yield finding(f"relation.settings.moderated{variant}", p_value=test.p_value, **values)
    elif kind == "levels" and key != "untested" and (spanned := _span_of_levels(results, relation, effects)):
        sized = f"relation.levels.{key}/sized{variant.replace('/', '_')}"
        yield finding(sized, p_value=relation.overall.p_value, **values | spanned)
        yield finding(f"relation.levels_tested.{key}", p_value=relation.overall.p_value, **values)
    else:
        yield finding(f"relation.{kind}.{key}{variant}", p_value=relation.overall.p_value, **values)
    if kind == "levels" and key == "differ":
        yield from _clear_levels(relation)


def _span_of_levels(results: ModelResults, relation: Relation, effects: list[Effect]) -> dict[str, object]:
    """The span of all the differences from the reference, and of intervals that hold for all of them at once."""
    compared = {effect.comparison for effect in effects}
    shown = [scale.difference(results, pair) for pair in relation.pairs if pair.comparison in compared]
    if len(shown) < len(relation.effects) or not all(isfinite(one.low) and isfinite(one.high) for one in shown):
        return {}
    least, *_, most = sorted(one.estimate for one in shown)
    low, high = min(one.low for one in shown), max(one.high for one in shown)
    # Digits follow the narrowest interval, as the span of them all may be far wider.
    digits = min(shown, key=lambda one: one.high - one.low)
    least, most = sorted((least, most), key=abs) if least * most > 0 else (least, most)
    sizes = {"least": least, "most": most, "low": low, "high": high}
    said: dict[str, object] = {name: signed(digits, size) for name, size in sizes.items()}
    return said | {"others": len(shown), "confidence": results.model.confidence}


def _clear_levels(relation: Relation) -> Iterator[Finding]:
    """Those that differ from the reference, by intervals that allow for the number of comparisons."""
    start = relation.effects[0].comparison.start
    clear = [pair for pair in relation.pairs if pair.comparison.start == start and pair.reported.excludes_zero]
    higher = tuple(pair.comparison.end for pair in clear if pair.estimate > 0)
    lower = tuple(pair.comparison.end for pair in clear if pair.estimate < 0)
    if clear:
        key = "both" if higher and lower else "higher" if higher else "lower"
        yield finding(f"relation.clear.{key}", start=start, higher=higher, lower=lower, family=relation.family)
    else:
        yield finding("relation.none_clear_from_reference", start=start)


def usual_range_to_add(results: ModelResults, relation: Relation, effect: Effect) -> Effect | None:
    """The whole usual range, where this one comparison would give the wrong idea of how much it matters."""
    whole = _usual_range(relation, effect) if results.outcome.meaningful_difference else None
    if whole is None or whole.comparison == effect.comparison or effect.withheld:
        return None
    understates = is_small(results, effect) and not is_small(results, whole)
    return whole if understates or _steps_in(whole, effect) < 1 else None


def _many_steps(results: ModelResults, relation: Relation, effect: Effect) -> Effect | None:
    """A small step hides how much a predictor matters; but a doubtful slope is not worth multiplying up."""
    whole = _usual_range(relation, effect)
    if whole is None or results.verdict == "caution" or not is_evident(results, relation):
        return None
    return whole if _steps_in(whole, effect) >= STEPS_WORTH_ADDING else None


def _usual_range(relation: Relation, effect: Effect) -> Effect | None:
    return next((whole for whole in relation.usual_ranges if whole.comparison.at == effect.comparison.at), None)


def _steps_in(whole: Effect, effect: Effect) -> float:
    (low, high), (start, end) = ((float(item.start), float(item.end)) for item in (whole.comparison, effect.comparison))
    logged = effect.comparison.kind in ("doubling", "percent")
    return log(high / low) / log(end / start) if logged else (high - low) / (effect.comparison.step or end - start)
