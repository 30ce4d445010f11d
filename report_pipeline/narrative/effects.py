"""What each relation means, in sentences that put size and interval first."""

from math import log2
from typing import Literal

from report_pipeline.narrative import scale
from report_pipeline.narrative.finding import Amount, Finding, Interval, finding
from report_pipeline.results.estimates import Effect, JointTest, Relation
from report_pipeline.results.report import Results

Conclusion = Literal["clear", "unclear", "negligible", "none"]

MOST_SENTENCES = 4
STEPS_WORTH_ADDING = 10


def is_evident(test: JointTest, results: Results) -> bool:
    return test.p_value is not None and test.p_value < 1 - results.model.confidence


def conclusion(shown: Interval, meaningful: float | None, steps: float = 1.0) -> Conclusion:
    """Too small to matter must hold across the usual range too: small steps can add up."""
    if shown.low == shown.high == 0:
        return "none"
    if meaningful and max(-shown.low, shown.high) * max(steps, 1.0) < meaningful:
        return "negligible"
    return "clear" if shown.low > 0 or shown.high < 0 else "unclear"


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


def effect_sentences(results: Results, effect: Effect, steps: float = 1.0) -> list[Finding]:
    comparison, shown, meaningful = effect.comparison, scale.difference(results, effect), scale.meaningful(results)
    verdict = conclusion(shown, meaningful, steps)
    values = scale.slots(results, comparison) | {
        "difference": signed(shown, shown.estimate),
        "interval": interval_phrase(shown, results.model.confidence),
        "low": signed(shown, shown.low),
        "high": signed(shown, shown.high),
        "confidence": results.model.confidence,
        "meaningful": _meaningful_phrase(results),
    }
    shape = "step" if comparison.kind in ("slope", "doubling") else "pair"
    sentence = Finding(f"effect.{shape}.{verdict}", values)
    if comparison.at:
        sentence = finding("effect.within", sentence=sentence, setting=scale.setting(results, comparison.at))
    if not meaningful or verdict in ("negligible", "none"):
        return [sentence]
    if max(-shown.low, shown.high) < meaningful:
        importance = "adds_up"
    elif verdict == "unclear":
        importance = "not_ruled_out"
    else:
        importance = "exceeds" if min(abs(shown.low), abs(shown.high)) >= meaningful else "may_reach"
    return [sentence, Finding(f"importance.{importance}", values)]


def _meaningful_phrase(results: Results) -> Finding | None:
    if not (declared := results.outcome.meaningful_difference):
        return None
    amount = Amount(declared, unit=scale.unit_of_differences(results.outcome.unit))
    share = declared / results.procedure.typical_outcome if results.logged else None
    return finding("meaningful.logged" if results.logged else "meaningful.plain", amount=amount, share=share)


def relation_sentences(results: Results, relation: Relation) -> list[Finding]:
    predictor = results.variables[relation.predictor]
    values = {"predictor": predictor, "outcome": results.outcome, "count": len(relation.effects)}
    many_levels = len(predictor.levels) > 2
    if many_levels and len(relation.effects) > 2:
        return [*_group_verdict(results, relation), *_clearest_gap(results, relation), *_moderation(results, relation)]
    shown = list(relation.effects)
    sentences = []
    if many_levels:
        shown.sort(key=lambda effect: not effect.reported.excludes_zero)
        # The joint test is worth a sentence only where it and the single comparisons disagree.
        if shown[0].reported.excludes_zero != is_evident(relation.overall, results):
            sentences += _group_verdict(results, relation)
    if relation.effects[0].comparison.kind == "span":
        sentences.append(Finding("relation.curved", values))
    if len(shown) > MOST_SENTENCES:
        shown = [min(shown, key=lambda effect: effect.estimate), max(shown, key=lambda effect: effect.estimate)]
        sentences.append(Finding("relation.extremes", values))
    for effect in shown:
        sentences += effect_sentences(results, effect, _usual_steps(relation))
    return sentences + _across_usual_range(results, relation) + _moderation(results, relation)


def _usual_steps(relation: Relation) -> float:
    if relation.usual_range is None:
        return 1.0
    step, span = relation.effects[0].comparison.step, relation.usual_range.comparison
    return (float(span.end) - float(span.start)) / step if step else log2(float(span.end) / float(span.start))


def _across_usual_range(results: Results, relation: Relation) -> list[Finding]:
    """A small step hides how much a predictor matters; but a doubtful slope is not worth multiplying up."""
    span, doubtful = relation.usual_range, results.verdict == "caution"
    if span is None or relation.moderators or doubtful or _usual_steps(relation) < STEPS_WORTH_ADDING:
        return []
    shown = scale.difference(results, span)
    if conclusion(shown, scale.meaningful(results)) != "clear":
        return []
    return [
        Finding(
            "relation.usual_range",
            scale.slots(results, span.comparison) | {"difference": signed(shown, shown.estimate)},
        )
    ]


def _group_verdict(results: Results, relation: Relation) -> list[Finding]:
    """Taken together, so that one of many comparisons is not mistaken for a discovery."""
    if relation.overall.p_value is None:
        return []
    key = "differ" if is_evident(relation.overall, results) else "unclear"
    predictor = results.variables[relation.predictor]
    return [
        finding(f"relation.levels.{key}", predictor=predictor, outcome=results.outcome, count=len(predictor.levels))
    ]


def _clearest_gap(results: Results, relation: Relation) -> list[Finding]:
    """Picked after seeing the data, so its interval allows for every comparison it was picked from."""
    clearest = max(relation.pairs, key=lambda pair: abs(pair.reported.t or pair.estimate))
    shown = scale.difference(results, clearest)
    values = scale.slots(results, clearest.comparison) | {
        "difference": signed(shown, shown.estimate),
        "interval": interval_phrase(shown, results.model.confidence, relation.family),
    }
    against_reference = all(pair.comparison.start == clearest.comparison.start for pair in relation.pairs)
    key = "clearest" if clearest.reported.excludes_zero else "none_clear"
    sentence = Finding(f"relation.{key}_from_reference" if against_reference else f"relation.{key}", values)
    if clearest.comparison.at and key == "clearest":
        at = scale.setting(results, clearest.comparison.at)
        sentence = finding("relation.clearest_within", sentence=sentence, setting=at)
    meaningful = scale.meaningful(results)
    if all(conclusion(scale.difference(results, pair), meaningful) == "negligible" for pair in relation.pairs):
        return [sentence, finding("importance.all_negligible", meaningful=_meaningful_phrase(results))]
    return [sentence]


def _moderation(results: Results, relation: Relation) -> list[Finding]:
    if relation.moderation is None or relation.moderation.p_value is None:
        return []
    key = "evident" if is_evident(relation.moderation, results) else "unclear"
    moderators = tuple(results.variables[name] for name in relation.moderators)
    return [finding(f"relation.moderation.{key}", moderators=moderators, p_value=relation.moderation.p_value)]


def ranked(results: Results) -> list[Relation]:
    """Relations that the data show come first; within each kind the analyst's order stands."""
    return sorted(results.relations, key=lambda relation: not is_evident(relation.overall, results))
