"""A predictor with too many comparisons to word one by one."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import isfinite

from report_pipeline.narrative import labels, scale
from report_pipeline.narrative.answer.effects import effect_slots, is_causal, signed
from report_pipeline.narrative.answer.evidence import is_significant, stands_out
from report_pipeline.narrative.finding import Finding, Keys, finding
from report_pipeline.records.estimates import Comparison, Effect, Relation
from report_pipeline.records.results import EstimateSet

TOGETHER = Keys(
    "relation.levels.differ",
    "relation.levels.differ/trial",
    "relation.levels.unclear",
    "relation.levels.differ/sized",
    "relation.levels.differ/sized_trial",
    "relation.levels.unclear/sized",
    "relation.levels.unclear/sized_trial",
    "relation.levels.untested",
    "relation.levels_tested.differ",
    "relation.levels_tested.unclear",
    "relation.curve.differ",
    "relation.curve.unclear",
    "relation.curve.untested",
    "relation.settings.moderated",
    "relation.settings.moderated/trial",
    "relation.settings.differ",
    "relation.settings.differ/trial",
    "relation.settings.unclear",
    "relation.settings.untested",
)


def taken_together(results: EstimateSet, relation: Relation, effects: list[Effect]) -> Iterator[Finding]:
    """The joint test speaks for many comparisons, so that none is picked out for its size."""
    levels, p_value = results.variables[relation.predictor].levels, relation.overall.p_value
    kind = "settings" if relation.moderators else "levels" if levels else "curve"
    key = "untested" if p_value is None else "differ" if stands_out(results, relation) else "unclear"
    causal = is_causal(results, relation.predictor)
    variant = "trial" if causal else ""
    values = effect_slots(results, effects[0]) | {
        "count": len(effects) if relation.moderators else len(levels),
        "moderators": tuple(results.variables[name] for name in relation.moderators),
    }
    if key == "differ" and (alike := _alike_in_every_setting(results, relation, effects, values)):
        yield alike
        return
    if key == "differ" and relation.moderation and is_significant(results, relation.moderation.p_value):
        yield finding(TOGETHER("settings", "moderated", variant=variant), p_value=relation.moderation.p_value, **values)
    elif kind == "levels" and key != "untested" and (spanned := _span_of_levels(results, relation, effects)):
        sized = "sized_trial" if causal else "sized"
        yield finding(TOGETHER("levels", key, variant=sized), p_value=p_value, **values | spanned)
        yield finding(TOGETHER("levels_tested", key), p_value=p_value, **values)
    else:
        yield finding(TOGETHER(kind, key, variant=variant), p_value=p_value, **values)
    if kind == "settings" and key == "differ":
        yield from _furthest_settings(results, effects)
    if kind == "levels" and key == "differ":
        yield _clear_levels(results, relation)


def _furthest_settings(results: EstimateSet, effects: list[Effect]) -> Iterator[Finding]:
    """A joint test has no size or direction, so one comparison's lowest and highest estimates follow it."""
    if len(effects) > 1 and len({replace(one.comparison, at=(), support="shared") for one in effects}) == 1:
        lowest, *_, highest = (effect_slots(results, one) for one in sorted(effects, key=lambda one: one.told[0]))
        yield Finding("relation.settings.ends", lowest | {f"second_{name}": value for name, value in highest.items()})


def _alike_in_every_setting(
    results: EstimateSet, relation: Relation, effects: list[Effect], values: dict[str, object]
) -> Finding | None:
    """The range of sizes, where one comparison, or each of a curve's two, clearly goes one way in every setting."""
    by_comparison: dict[Comparison, list[Effect]] = {}
    for effect in sorted(effects, key=lambda one: abs(one.told[0])):
        by_comparison.setdefault(replace(effect.comparison, at=()), []).append(effect)
    compared = list(dict.fromkeys(replace(effect.comparison, at=()) for effect in effects))
    if len(compared) > (2 if relation.curved and relation.moderators else 1):
        return None
    for comparison, prefix in zip(compared, ("", "second_"), strict=False):
        own = by_comparison[comparison]
        if not all(one.is_clear and one.told[0] * own[0].told[0] > 0 for one in own):
            return None
        least, most = (scale.difference(results, one) for one in (own[0], own[-1]))
        slots: dict[str, object] = {"least": signed(least, least.estimate), "most": signed(most, most.estimate)}
        slots |= {end: labels.slots(results, comparison)[end] for end in ("start", "end")}
        values = values | {prefix + name: value for name, value in slots.items()}
    return Finding("relation.settings.alike" if len(compared) == 1 else "relation.settings.curves", values)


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


def _clear_levels(results: EstimateSet, relation: Relation) -> Finding:
    """Those that differ from the reference, by intervals that allow for the number of comparisons."""
    reference, named = relation.effects[0].comparison.start, partial(labels.group, results, relation.predictor)
    clear = [pair for pair in relation.pairs if pair.comparison.start == reference and pair.is_clear]
    start = named(reference)
    if not clear:
        return finding("relation.none_clear_from_reference", start=start)
    higher = tuple(named(pair.comparison.end) for pair in clear if pair.told[0] > 0)
    lower = tuple(named(pair.comparison.end) for pair in clear if pair.told[0] < 0)
    key = "relation.clear.both" if higher and lower else "relation.clear.higher" if higher else "relation.clear.lower"
    return finding(key, start=start, higher=higher, lower=lower, family=relation.family)
