"""Whether the answer held under the sensitivity analyses."""

from functools import reduce
from typing import Literal, get_args

from report_pipeline.narrative import scale
from report_pipeline.narrative.answer.effects import signed
from report_pipeline.narrative.answer.importance import is_small
from report_pipeline.narrative.finding import Finding, finding
from report_pipeline.narrative.study.answers import answer_effects, estimand
from report_pipeline.records.estimates import Effect
from report_pipeline.records.funnel import Funnel
from report_pipeline.records.results import ExtraAnalysis, ModelResults, Results

Differs = Literal["other_outliers", "reversed", "lost", "appeared", "not_small", "weakened", "moved"]
Agrees = Literal["direction", "partly", "held", "open"]
Agreement = Literal[Differs, Agrees, "other", "withheld", "failed"]
# From the furthest from the main answer to the nearest; then those that say nothing of it.
ORDER: tuple[Agreement, ...] = get_args(Agreement)


def agreement(main: ModelResults, extra: ExtraAnalysis) -> Agreement:
    """The worst among the comparisons that both analyses make."""
    if not (other := extra.results):
        return "failed"
    if funnel := main.answering_funnel:
        if not other.answering_funnel:
            return "other"
        return "held" if _outliers(funnel) == _outliers(other.answering_funnel) else "other_outliers"
    effects = (*answer_effects(other), *other.effects)
    theirs = {estimand(effect): effect for effect in effects if not effect.withheld}
    shown = [effect for effect in answer_effects(main) if not effect.withheld]
    pairs = [(ours, theirs[estimand(ours)]) for ours in shown if estimand(ours) in theirs]
    if not pairs and any(effect.withheld for effect in answer_effects(other)):
        return "withheld"
    worst: Agreement = min((_agreement(main, other, *pair) for pair in pairs), key=ORDER.index, default="other")
    return "partly" if worst in get_args(Agrees) and len(pairs) < len(answer_effects(main)) else worst


def is_overturned(results: Results) -> bool:
    """Whether a sensitivity analysis leads to another conclusion."""
    return any(agreement(results, extra) in ("reversed", "lost", "not_small") for extra in results.sensitivity)


def _outliers(funnel: Funnel) -> set[tuple[str, str]]:
    return {(level.level, level.position) for level in funnel.outside}


def _agreement(main: ModelResults, other: ModelResults, ours: Effect, theirs: Effect) -> Agreement:
    """Sizes are compared only on one outcome and scale. A wider interval alone does not overturn an answer."""
    same_scale = main.model.outcome == other.model.outcome
    inside = same_scale and ours.reported.ci_low <= theirs.estimate <= ours.reported.ci_high
    if main.outcome == other.outcome and is_small(main, ours):
        return "held" if is_small(other, theirs) else "not_small"
    before, after = _direction(ours), _direction(theirs)
    if before != after:
        return "reversed" if before and after else "appeared" if after else "weakened" if inside else "lost"
    if same_scale and not inside:
        return "moved"
    return "open" if not before else "held" if same_scale else "direction"


def _direction(effect: Effect) -> int:
    return (effect.reported.ci_low > 0) - (effect.reported.ci_high < 0)


def agreement_sentence(results: Results) -> Finding:
    if all(effect.withheld for effect in answer_effects(results)):
        return finding("privacy.sensitivity")
    found = {extra.name: agreement(results, extra) for extra in results.sensitivity}
    effects = answer_effects(results)
    if set(found.values()) in ({"held"}, {"open"}):
        key = f"sensitivity.all_{found[results.sensitivity[0].name]}"
        return finding(
            key + {1: "/one", 2: "/two"}.get(len(found), ""),
            count=len(found),
            names=_named(results.sensitivity[0], "held"),
        )
    clauses = [
        finding(f"sensitivity.clause.{kind}/some" if len(effects) > 1 else f"sensitivity.clause.{kind}", names=names)
        for kind in ORDER
        if (names := tuple(_named(extra, kind) for extra in results.sensitivity if found[extra.name] == kind))
    ]
    joined = reduce(lambda first, rest: finding("sensitivity.clauses", first=first, rest=rest), clauses)
    return finding("sensitivity.mixed/one" if len(found) == 1 else "sensitivity.mixed", clauses=joined)


def _named(extra: ExtraAnalysis, kind: Agreement) -> Finding:
    """With its estimate, where that is the news."""
    name = finding("study.quoted", name=extra.name)
    if kind not in ("moved", "reversed") or not (extra.results and extra.results.primary):
        return name
    shown = scale.difference(extra.results, extra.results.primary)
    return finding("sensitivity.with_estimate", name=name, difference=signed(shown, shown.estimate))
