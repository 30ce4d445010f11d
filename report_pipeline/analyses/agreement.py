"""Whether the answer held under a sensitivity analysis."""

from typing import get_args

from report_pipeline.records.estimates import Effect
from report_pipeline.records.funnel import Funnel
from report_pipeline.records.results import Agreement, Agrees, EstimateSet
from report_pipeline.records.scale import DIFFERENCE


def agreement(main: EstimateSet, other: EstimateSet | None) -> Agreement:
    """The worst among the comparisons that both analyses make."""
    if other is None:
        return "failed"
    if funnel := main.answering_funnel:
        if not other.answering_funnel:
            return "other"
        return "held" if _outliers(funnel) == _outliers(other.answering_funnel) else "other_outliers"
    theirs = {effect.comparison.estimand: effect for effect in (*other.answer, *other.effects)}
    pairs = [(ours, theirs[ours.comparison.estimand]) for ours in main.answer if ours.comparison.estimand in theirs]
    found = (_agreement(main, other, *pair) for pair in pairs)
    worst: Agreement = min(found, key=get_args(Agreement).index, default="other")
    return "partly" if worst in get_args(Agrees) and len(pairs) < len(main.answer) else worst


def zero_matters(results: EstimateSet) -> bool:
    """It means nothing for one mean, risk or rate, unless that is of a change."""
    return bool(results.relations or (results.outcome.change_of and results.scale == DIFFERENCE))


def _outliers(funnel: Funnel) -> set[tuple[str, str]]:
    return {(level.level, level.position) for level in funnel.outside}


def _agreement(main: EstimateSet, other: EstimateSet, ours: Effect, theirs: Effect) -> Agreement:
    """Sizes are compared only on one outcome and scale. A wider interval alone does not overturn an answer."""
    same_scale = main.model.outcome == other.model.outcome
    if not (ours.has_figure and theirs.has_figure):
        return "other"
    (our, our_low, our_high), (their, their_low, their_high) = ours.told, theirs.told
    inside, allows_ours = same_scale and our_low <= their <= our_high, their_low <= our <= their_high
    if not zero_matters(main):
        return "held" if inside else "moved" if same_scale else "other"
    at_odds = not (inside or allows_ours) if same_scale else our * their < 0
    if main.outcome == other.outcome and main.is_small(ours):
        return "held" if other.is_small(theirs) else "larger" if at_odds else "not_small"
    before, after = _direction(ours), _direction(theirs)
    if after and before != after:
        return "reversed" if before else "appeared"
    if before and not after:
        return "lost" if at_odds else "weakened" if inside else "unconfirmed"
    if same_scale and not inside:
        return "moved"
    if not before:
        return "open"
    return "held" if same_scale else "direction"


def _direction(effect: Effect) -> int:
    """1 or −1 where the interval is clear of zero, and otherwise 0."""
    return (1 if effect.told[0] > 0 else -1) if effect.is_clear else 0
