"""One or two comparisons in a sentence that puts size and interval first."""

import re
from dataclasses import replace
from typing import Any

from report_pipeline.narrative import durations, frequencies, labels, scale
from report_pipeline.narrative.answer.events import both_sides
from report_pipeline.narrative.answer.importance import meaningful_phrase
from report_pipeline.narrative.finding import Finding, Interval, Keys, finding
from report_pipeline.records.dataset import Variable
from report_pipeline.records.estimates import Effect
from report_pipeline.records.privacy import is_withheld
from report_pipeline.records.results import Modelled

SHAPES = {
    "slope": "step",
    "doubling": "step",
    "percent": "step",
    "span": "span",
    "level": "pair",
    "change": "change",
    "mean": "mean",
}
# A word, or a name such as 5-FU.
NAME = re.compile(r"(\d+-?)?[^\W\d_]")
CAUSES = Keys("cause.change", "cause.mean", "cause.step", "cause.span", "cause.pair", "cause.pair/named")
EFFECTS = Keys(
    "effect.change.clear",
    "effect.change.unclear",
    "effect.change.negligible",
    "effect.change.none",
    "effect.mean.clear",
    "effect.mean.unclear",
    "effect.mean.negligible",
    "effect.mean.none",
    "effect.step.clear",
    "effect.step.clear/trial",
    "effect.step.unclear",
    "effect.step.unclear/trial",
    "effect.step.negligible",
    "effect.step.none",
    "effect.span.clear",
    "effect.span.clear/trial",
    "effect.span.unclear",
    "effect.span.unclear/trial",
    "effect.span.negligible",
    "effect.span.negligible/trial",
    "effect.span.none",
    "effect.pair.clear",
    "effect.pair.clear/trial",
    "effect.pair.clear/change",
    "effect.pair.unclear",
    "effect.pair.unclear/trial",
    "effect.pair.negligible",
    "effect.pair.negligible/trial",
    "effect.pair.none",
    "effect.sides.clear",
    "effect.sides.unclear",
    "effect.sides.unclear/trial",
    "effect.sides.negligible",
    "effect.sides.unbounded",
    "effect.sides.observed",
    "effect.unbounded",
    "effect.observed",
)
SIDES = Keys("effect.sides.level", "effect.sides.level/named", "effect.sides.other", "effect.sides.other/named")
TWO = Keys(
    "two.levels",
    "two.levels/named",
    "two.levels/trial",
    "two.levels/change",
    "two.curve",
    "two.curve/trial",
    "two.settings",
    "two.settings/trial",
)


def is_causal(results: Modelled, predictor: str) -> bool:
    return results.model.randomised and predictor == results.model.exposure


def is_paired_change(results: Modelled) -> bool:
    """Whether the one figure that is estimated is a change, so that zero means something."""
    return not results.model.predictors and scale.is_plain_change(results)


def is_untested(results: Modelled) -> bool:
    """Whether the answer is one figure that nobody expects to be zero."""
    return not (results.model.predictors or is_paired_change(results))


def has_named_groups(results: Modelled, predictor: str) -> bool:
    """Whether levels can stand without their column, as "Placebo" can under its question, and "Yes" or "2" cannot."""
    levels = [level.casefold() for level in results.variables[predictor].levels]
    words = all(NAME.match(level) and level not in labels.ANSWERS and "group" not in level for level in levels)
    alone = results.model.exposure == predictor or results.model.predictor_columns == (predictor,)
    return bool(levels) and words and alone


def signed(shown: Interval, value: float, sides: tuple[str, str] = ("lower", "higher")) -> Finding:
    return finding(sides[0] if value < 0 else sides[1], size=shown.amount(abs(value)))


def signed_figures(shown: Interval, sides: tuple[str, str] = ("lower", "higher")) -> dict[str, Finding]:
    figures = {"difference": shown.estimate, "low": shown.low, "high": shown.high}
    return {name: signed(shown, value, sides) for name, value in figures.items()}


def interval_phrase(shown: Interval, confidence: float) -> Finding:
    if shown.low == shown.high:
        return finding("interval.exact")
    if shown.of_ratio:
        ratio, lowest, highest = shown.figures
        return finding("interval.ratio", confidence=confidence, ratio=ratio, low=lowest, high=highest)
    near, far = (shown.amount(limit, with_unit=False) for limit in sorted((abs(shown.low), abs(shown.high))))
    key = "interval.higher" if shown.low > 0 else "interval.lower" if shown.high < 0 else "interval.either"
    low, high = shown.amount(-shown.low, with_unit=False), shown.amount(shown.high, with_unit=False)
    return finding(key, confidence=confidence, near=near, far=far, low=low, high=high)


def estimate_phrase(results: Modelled, shown: Interval) -> Finding:
    interval = interval_phrase(shown, results.model.confidence)
    return finding("estimate", difference=signed(shown, shown.estimate), interval=interval)


def answer_phrase(results: Modelled, shown: Interval) -> Finding:
    """Another version of the answer. One mean, risk or rate is neither higher nor lower than anything."""
    if not is_untested(results):
        return estimate_phrase(results, shown)
    figures = {name: shown.amount(getattr(shown, name)) for name in ("estimate", "low", "high")}
    return finding("interval.brief_with_level", confidence=results.model.confidence, **figures)


def effect_slots(results: Modelled, effect: Effect) -> dict[str, Any]:
    """What any sentence about this effect may mention."""
    shown, comparison = scale.difference(results, effect), effect.comparison
    values = labels.slots(results, comparison)
    named = "named" if has_named_groups(results, comparison.predictor) else ""
    if named and not comparison.baseline:
        values = values | {"change": Finding("change.level/named", values)}
    later, earlier = results.outcome.change_of or ("", "")
    size = shown.amount(abs(shown.estimate))
    return values | {
        "compared": Finding("two.for_each", values) if SHAPES[comparison.kind] == "step" else values["change"],
        **signed_figures(shown),
        "interval": interval_phrase(shown, results.model.confidence),
        "meaningful": meaningful_phrase(results, effect),
        "setting": labels.setting(results, comparison.held, "setting/past"),
        "cause": Finding(CAUSES(SHAPES[comparison.kind], variant=named), values),
        "caused": finding("caused.lower" if shown.estimate < 0 else "caused.higher", size=size, **values),
        "moved": finding(_movement(effect), size=size),
        # After a verb that gives the direction.
        "sizes": interval_phrase(_unsigned(shown), results.model.confidence),
        "later": later,
        "earlier": earlier,
    }


def _unsigned(shown: Interval) -> Interval:
    return (
        Interval(-shown.estimate, -shown.high, -shown.low, shown.unit)
        if shown.estimate < 0 and not shown.of_ratio
        else shown
    )


def _movement(effect: Effect) -> str:
    """For a change score: which way the compared group moved, and whether further than the other."""
    if effect.start_mean + effect.estimate < 0:
        return "moved.fell_more" if effect.estimate < 0 else "moved.fell_less"
    return "moved.rose_less" if effect.estimate < 0 else "moved.rose_more"


def _variant(results: Modelled, *effects: Effect) -> str:
    """The variant for a change score or a trial. Their verbs state a direction, so they need a clear one."""
    comparison, clear = effects[0].comparison, all(effect.is_clear for effect in effects)
    moved = not any(is_withheld(effect.start_mean) for effect in effects)
    if clear and moved and comparison.kind == "level" and scale.is_plain_change(results):
        return "change"
    return "trial" if is_causal(results, comparison.predictor) and (clear or len(effects) == 1) else ""


def effect_sentence(results: Modelled, effect: Effect, negligible: bool = False) -> Finding:
    if effect.comparison.kind == "mean" and not is_paired_change(results):
        shown = scale.difference(results, effect)
        low, high = (shown.amount(limit, with_unit=False) for limit in (shown.low, shown.high))
        values = {"outcome": results.outcome, "confidence": results.model.confidence, "low": low, "high": high}
        values |= {"horizon": durations.time(results, horizon)} if (horizon := results.model.outcome.horizon) else {}
        return finding("effect.one_figure", value=frequencies.one_figure(results, shown), **values)
    if not effect.has_figure:
        conclusion = "unbounded"
    elif effect.reported.ci_low == effect.reported.ci_high == 0:
        conclusion = "none"
    else:
        conclusion = "negligible" if negligible else "clear" if effect.is_clear else "unclear"
    values = effect_slots(results, effect)
    shape = SHAPES[effect.comparison.kind]
    if shape in ("pair", "span") and (sides := both_sides(results, effect)):
        shape, values = "sides", values | sides | side_names(results, values)
    elif conclusion == "unbounded":
        shape = "effect"
    if conclusion == "unbounded" and (rates := _observed_rates(results, effect)):
        conclusion, values = "observed", values | rates
    return in_its_setting(Finding(EFFECTS(shape, conclusion, variant=_variant(results, effect)), values))


def _observed_rates(results: Modelled, effect: Effect) -> dict[str, Finding]:
    """The slots for the difference between two rates that have no ratio; nothing where it has no interval."""
    found = effect.observed_difference
    if not (found and found.name == "rate_difference") or is_withheld(found.estimate):
        return {}
    times = frequencies.out_of(results, abs(found.estimate or found.ci_high or 0.0))
    shown = scale.of_measure(found, times)
    size = frequencies.frequency(results, shown.amount(abs(shown.estimate)), times)
    difference = finding("lower" if shown.estimate < 0 else "higher", size=size)
    return {"difference": difference, "interval": interval_phrase(shown, results.model.confidence)}


def side_name(results: Modelled, predictor: Variable, value: object, side: str = "level") -> Finding:
    variant = "named" if has_named_groups(results, predictor.name) else ""
    return finding(SIDES(side, variant=variant), predictor=predictor, value=value)


def side_names(results: Modelled, values: dict[str, Any]) -> dict[str, Finding]:
    return {
        "end_side": side_name(results, values["predictor"], values["end"]),
        "start_side": side_name(results, values["predictor"], values["start"], "other"),
    }


def in_its_setting(said: Finding) -> Finding:
    """A sentence made from `effect_slots`, after the values of any moderators at which it holds."""
    setting = said.values["setting"]
    return finding("effect.within", sentence=said, setting=setting) if setting else said


def two_effects_sentence(results: Modelled, first: Effect, second: Effect) -> Finding | None:
    """Two levels, two stretches of a curve, or one comparison in two settings; None for any other two."""
    one, other = first.comparison, second.comparison
    if one.at != other.at and replace(other, at=one.at) == one:
        kind = "settings"
    elif not one.at and not other.at:
        kind = "levels" if one.kind == "level" else "curve"
    else:
        return None
    values = effect_slots(results, first)
    values |= {f"second_{name}": value for name, value in effect_slots(results, second).items()}
    named = "named" if kind == "levels" and has_named_groups(results, one.predictor) else ""
    return Finding(TWO(kind, variant=_variant(results, first, second) or named), values)
