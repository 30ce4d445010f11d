"""A predictor with too many comparisons to word one by one."""

from collections.abc import Iterator
from dataclasses import replace
from math import isfinite

from report_pipeline.narrative import scale
from report_pipeline.narrative.answer.effects import effect_slots, is_causal, signed
from report_pipeline.narrative.answer.evidence import is_significant, stands_out
from report_pipeline.narrative.finding import Finding, finding
from report_pipeline.records.estimates import Effect, Relation
from report_pipeline.records.results import EstimateSet


def taken_together(results: EstimateSet, relation: Relation, effects: list[Effect]) -> Iterator[Finding]:
    """The joint test speaks for many comparisons, so that none is picked out for its size."""
    levels, p_value = results.variables[relation.predictor].levels, relation.overall.p_value
    kind = "settings" if relation.moderators else "levels" if levels else "curve"
    key = "untested" if p_value is None else "differ" if stands_out(results, relation) else "unclear"
    causal = is_causal(results, relation.predictor)
    variant = "/trial" if causal else ""
    values = effect_slots(results, effects[0]) | {
        "count": len(effects) if relation.moderators else len(levels),
        "moderators": tuple(results.variables[name] for name in relation.moderators),
    }
    if key == "differ" and (alike := _alike_in_every_setting(results, relation, effects, values)):
        yield alike
    elif key == "differ" and relation.moderation and is_significant(results, relation.moderation.p_value):
        yield finding(f"relation.settings.moderated{variant}", p_value=relation.moderation.p_value, **values)
    elif kind == "levels" and key != "untested" and (spanned := _span_of_levels(results, relation, effects)):
        sized = "/sized_trial" if causal else "/sized"
        yield finding(f"relation.levels.{key}{sized}", p_value=p_value, **values | spanned)
        yield finding(f"relation.levels_tested.{key}", p_value=p_value, **values)
    else:
        yield finding(f"relation.{kind}.{key}{variant}", p_value=p_value, **values)
    if kind == "levels" and key == "differ":
        yield _clear_levels(relation)


def _alike_in_every_setting(
    results: EstimateSet, relation: Relation, effects: list[Effect], values: dict[str, object]
) -> Finding | None:
    """The range of sizes, where one comparison, or a curve's two, clearly goes the same way in every setting."""
    _, *others = dict.fromkeys(replace(effect.comparison, at=()) for effect in effects)
    two_stretches = len(others) == 1 and relation.curved and bool(relation.moderators)
    all_clear = all(effect.reported.excludes_zero for effect in effects)
    one_way = len({effect.estimate > 0 for effect in effects}) == 1
    if not (all_clear and one_way) or (others and not two_stretches):
        return None
    least, *_, most = (scale.difference(results, one) for one in sorted(effects, key=lambda one: abs(one.estimate)))
    values = values | {"least": signed(least, least.estimate), "most": signed(most, most.estimate)}
    if not two_stretches:
        return Finding("relation.settings.alike", values)
    second = scale.slots(results, others[0])
    return finding("relation.settings.curve", second_start=second["start"], second_end=second["end"], **values)


def _span_of_levels(results: EstimateSet, relation: Relation, effects: list[Effect]) -> dict[str, object]:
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


def _clear_levels(relation: Relation) -> Finding:
    """Those that differ from the reference, by intervals that allow for the number of comparisons."""
    start = relation.effects[0].comparison.start
    clear = [pair for pair in relation.pairs if pair.comparison.start == start and pair.reported.excludes_zero]
    if not clear:
        return finding("relation.none_clear_from_reference", start=start)
    higher = tuple(pair.comparison.end for pair in clear if pair.estimate > 0)
    lower = tuple(pair.comparison.end for pair in clear if pair.estimate < 0)
    key = "both" if higher and lower else "higher" if higher else "lower"
    return finding(f"relation.clear.{key}", start=start, higher=higher, lower=lower, family=relation.family)
