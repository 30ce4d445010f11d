"""Whether the answer held under the sensitivity analyses."""

from functools import reduce
from typing import Literal, get_args

from report_pipeline.narrative import scale
from report_pipeline.narrative.answer.effects import signed
from report_pipeline.narrative.answer.importance import is_small
from report_pipeline.narrative.finding import Finding, finding
from report_pipeline.records.estimates import Effect
from report_pipeline.records.funnel import Funnel
from report_pipeline.records.results import EstimateSet, ExtraAnalysis, Results

Differs = Literal["other_outliers", "reversed", "lost", "appeared", "not_small", "weakened", "moved"]
Agrees = Literal["direction", "partly", "held", "open"]
Agreement = Literal[Differs, Agrees, "other", "withheld", "failed"]
# From the furthest from the main answer to the nearest; then those that say nothing of it.
ORDER: tuple[Agreement, ...] = get_args(Agreement)


def agreement(main: EstimateSet, extra: ExtraAnalysis) -> Agreement:
    """The worst among the comparisons that both analyses make."""
    if not (other := extra.results):
        return "failed"
    if funnel := main.answering_funnel:
        if not other.answering_funnel:
            return "other"
        return "held" if _outliers(funnel) == _outliers(other.answering_funnel) else "other_outliers"
    effects = (*other.answer, *other.effects)
    theirs = {effect.comparison.estimand: effect for effect in effects if not effect.withheld}
    shown = [effect for effect in main.answer if not effect.withheld]
    pairs = [(ours, theirs[ours.comparison.estimand]) for ours in shown if ours.comparison.estimand in theirs]
    if not pairs and any(effect.withheld for effect in other.answer):
        return "withheld"
    worst: Agreement = min((_agreement(main, other, *pair) for pair in pairs), key=ORDER.index, default="other")
    return "partly" if worst in get_args(Agrees) and len(pairs) < len(main.answer) else worst


def is_overturned(results: Results) -> bool:
    """Whether a sensitivity analysis leads to another conclusion."""
    return any(agreement(results, extra) in ("reversed", "lost", "not_small") for extra in results.sensitivity)


def _outliers(funnel: Funnel) -> set[tuple[str, str]]:
    return {(level.level, level.position) for level in funnel.outside}


def _agreement(main: EstimateSet, other: EstimateSet, ours: Effect, theirs: Effect) -> Agreement:
    """Sizes are compared only on one outcome and scale. A wider interval alone does not overturn an answer."""
    same_scale = main.model.outcome == other.model.outcome
    inside = same_scale and ours.reported.ci_low <= theirs.estimate <= ours.reported.ci_high
    if main.outcome == other.outcome and is_small(main, ours):
        return "held" if is_small(other, theirs) else "not_small"
    before, after = _direction(ours), _direction(theirs)
    if after and before != after:
        return "reversed" if before else "appeared"
    if before and not after:
        return "weakened" if inside else "lost"
    if same_scale and not inside:
        return "moved"
    if not before:
        return "open"
    return "held" if same_scale else "direction"


def _direction(effect: Effect) -> int:
    """1 or −1 where the interval is clear of zero, and otherwise 0."""
    return (effect.reported.ci_low > 0) - (effect.reported.ci_high < 0)


def agreement_sentence(results: Results) -> Finding:
    effects, extras = results.answer, results.sensitivity
    if all(effect.withheld for effect in effects):
        return finding("privacy.sensitivity")
    names: dict[Agreement, list[Finding]] = {}
    for extra in extras:
        kind = agreement(results, extra)
        names.setdefault(kind, []).append(_named(extra, kind))
    for kind in ("held", "open"):
        if names.keys() == {kind}:
            variant = {1: "/one", 2: "/two"}.get(len(extras), "")
            return finding(f"sensitivity.all_{kind}{variant}", count=len(extras), names=names[kind][0])
    variant = "/some" if len(effects) > 1 else ""
    found = sorted(names, key=ORDER.index)
    clauses = [finding(f"sensitivity.clause.{kind}{variant}", names=tuple(names[kind])) for kind in found]
    joined = reduce(lambda first, rest: finding("sensitivity.clauses", first=first, rest=rest), clauses)
    return finding("sensitivity.mixed/one" if len(extras) == 1 else "sensitivity.mixed", clauses=joined)


def _named(extra: ExtraAnalysis, kind: Agreement) -> Finding:
    """With its estimate, where that is the news."""
    name = finding("study.quoted", name=extra.name)
    if kind not in ("moved", "reversed") or not (extra.results and extra.results.primary):
        return name
    shown = scale.difference(extra.results, extra.results.primary)
    return finding("sensitivity.with_estimate", name=name, difference=signed(shown, shown.estimate))
