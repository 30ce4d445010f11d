"""One comparison in a sentence that puts size and interval first."""

from typing import Literal

from report_pipeline.narrative import scale
from report_pipeline.narrative.finding import Amount, Finding, Interval, finding
from report_pipeline.records.estimates import Effect
from report_pipeline.records.results import Results

Conclusion = Literal["clear", "unclear", "negligible", "none"]

SHAPES = {"slope": "step", "doubling": "step", "percent": "step", "span": "span", "level": "pair"}


def is_small(results: Results, effect: Effect) -> bool:
    """Whether the whole interval lies inside the difference that matters."""
    shown, meaningful = scale.difference(results, effect), scale.meaningful(results)
    return meaningful is not None and max(-shown.low, shown.high) < meaningful


def conclusion(results: Results, effect: Effect, whole: Effect | None = None) -> Conclusion:
    """Too small to matter must hold for the `whole` of which this is a part, since small steps add up."""
    if effect.reported.ci_low == effect.reported.ci_high == 0:
        return "none"
    if is_small(results, effect) and is_small(results, whole or effect):
        return "negligible"
    return "clear" if effect.reported.excludes_zero else "unclear"


def signed(shown: Interval, value: float) -> Finding:
    return finding("lower" if value < 0 else "higher", size=shown.amount(abs(value)))


def interval_phrase(shown: Interval, confidence: float, family: int = 1) -> Finding:
    if shown.low == shown.high:
        return finding("interval.exact")
    near, far = (shown.amount(limit, with_unit=False) for limit in sorted((abs(shown.low), abs(shown.high))))
    kind = "higher" if shown.low > 0 else "lower" if shown.high < 0 else "either"
    low, high = shown.amount(-shown.low, with_unit=False), shown.amount(shown.high, with_unit=False)
    phrase = finding(f"interval.{kind}", confidence=confidence, near=near, far=far, low=low, high=high)
    return finding("interval.corrected", interval=phrase, family=family) if family > 1 else phrase


def estimate_phrase(results: Results, shown: Interval) -> Finding:
    interval = interval_phrase(shown, results.model.confidence)
    return finding("estimate", difference=signed(shown, shown.estimate), interval=interval)


def sentence(key: str, results: Results, effect: Effect, family: int = 1) -> Finding:
    shown = scale.difference(results, effect)
    values = scale.slots(results, effect.comparison) | {
        "difference": signed(shown, shown.estimate),
        "interval": interval_phrase(shown, results.model.confidence, family),
        "low": signed(shown, shown.low),
        "high": signed(shown, shown.high),
        "meaningful": meaningful_phrase(results),
    }
    return Finding(key, values)


def within(results: Results, effect: Effect, said: Finding) -> Finding:
    at = effect.comparison.at
    return finding("effect.within", sentence=said, setting=scale.setting(results, at)) if at else said


def effect_sentence(results: Results, effect: Effect, whole: Effect | None = None, family: int = 1) -> Finding:
    key = f"effect.{SHAPES[effect.comparison.kind]}.{conclusion(results, effect, whole)}"
    return within(results, effect, sentence(key, results, effect, family))


def importance(results: Results, effect: Effect) -> list[Finding]:
    """How an interval that is not wholly too small stands to the difference that matters."""
    shown, meaningful = scale.difference(results, effect), scale.meaningful(results)
    if meaningful is None or is_small(results, effect):
        return []
    if not effect.reported.excludes_zero:
        key = "not_ruled_out"
    else:
        key = "exceeds" if min(abs(shown.low), abs(shown.high)) >= meaningful else "may_reach"
    return [finding(f"importance.{key}", meaningful=meaningful_phrase(results))]


def meaningful_phrase(results: Results) -> Finding | None:
    if not (declared := results.outcome.meaningful_difference):
        return None
    amount = Amount(declared, unit=scale.unit_of_differences(results.outcome.unit))
    share = declared / results.procedure.typical_outcome if results.logged else None
    return finding("meaningful.logged" if results.logged else "meaningful.plain", amount=amount, share=share)
