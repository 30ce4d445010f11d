"""What page one says of a time to an event: the risks at the horizon, the medians and the restricted means."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from report_pipeline.narrative import durations, scale
from report_pipeline.narrative.answer.effects import (
    effect_slots,
    interval_phrase,
    side_name,
    side_names,
    signed_figures,
)
from report_pipeline.narrative.answer.evidence import ranked
from report_pipeline.narrative.finding import Amount, Finding, Interval, finding
from report_pipeline.narrative.frequencies import Compared, as_frequencies
from report_pipeline.records.estimates import Comparison, Effect
from report_pipeline.records.event_names import as_noun
from report_pipeline.records.privacy import is_withheld
from report_pipeline.records.results import EstimateSet, Modelled, Results
from report_pipeline.records.survival import EVERYONE, Survival, SurvivalGroup

MOST_GROUPS_WORDED = 4


def with_survival(results: Results, said: list[Finding]) -> list[Finding]:
    """`said` is of the hazards. The risks lead in a trial, and the restricted mean where one ratio misleads."""
    survival = results.survival
    if survival is None:
        return said
    if not results.relations:
        estimated = results.primary and results.primary.has_figure
        return [*(said if estimated else list(_all_groups(results, survival)) or said), *_medians(results, survival)]
    effect = _of_two_groups(results, survival)
    average = [finding("survival.average")] if _ratio_misleads(results) else []
    if effect is None:
        more = list(_all_groups(results, survival))
        return [said[0], *average, *said[1:], *_unadjusted(results, more)]
    values = _slots(results, survival, effect)
    risks = [finding("survival.risks", **values)]
    difference = list(_risk_difference(results, effect))
    mean = list(_restricted_mean(results, effect, values))
    if average and mean:
        return [*_unadjusted(results, mean[:1]), *mean[1:], *risks, finding("survival.only_average", **values)]
    if not effect.has_figure:
        return [*_unadjusted(results, risks), *difference, *said]
    rest = [*difference, *_medians(results, survival, effect), *(mean if time_that_matters(results) else ())]
    if results.model.randomised and effect.is_clear and _agree(effect):
        # The headline ends on the hazard, so "that" would no longer mean the risk.
        rest[: len(difference)] = (replace(one, key="survival.risk_difference/trial") for one in difference)
        return [finding("survival.trial", **values), *rest, *said[1:]]
    return [said[0], *average, *_unadjusted(results, risks), *rest, *said[1:]]


def small_print(results: Results) -> Iterator[Finding]:
    if (survival := results.survival) is None:
        return
    outcome = results.model.outcome
    if results.outcome.label == "the event" or len(survival.censored) > 1:
        yield endings(results, survival)
    if outcome.competing:
        yield finding("survival.competing", outcome=results.outcome, others=tuple(map(as_noun, outcome.competing)))


def endings(results: EstimateSet, survival: Survival) -> Finding:
    outcome = results.model.outcome
    status, key = results.variables[str(outcome.status)], "survival.endings/none_censored"
    key = "survival.endings" if survival.censored else "survival.endings/other" if status.event else key
    return finding(key, status=status, event=outcome.event, censored=survival.censored)


def time_that_matters(results: EstimateSet) -> float | None:
    return results.variables[results.outcome.name].meaningful_difference


def _of_two_groups(results: Results, survival: Survival) -> Effect | None:
    """The answer, where it is one comparison of two groups whose risks are shown."""
    effect, *others = results.answer
    item = effect.comparison
    if others or not survival.predictor or item.predictor != survival.predictor.name or effect.withheld:
        return None
    groups = [survival.group(value) for value in (item.start, item.end)]
    return effect if effect.measure("risk_difference") and all(map(_has_risk, groups)) else None


def _has_risk(group: SurvivalGroup | None) -> bool:
    return group is not None and group.risk is not None and not is_withheld(group.risk)


def _ratio_misleads(results: Results) -> bool:
    """Whether the hazard ratio of the predictor that leads changes too much over time."""
    check = results.checks["proportional_hazards"]
    named = check.measures.get("comparison") if check.verdict == "warning" else None
    return isinstance(named, Comparison) and named.predictor == ranked(results)[0].predictor


def _agree(effect: Effect) -> bool:
    """Whether the risks at the horizon lie the way that the hazard ratio does."""
    found = effect.measure("risk_difference")
    return bool(found and found.estimate and found.estimate * effect.estimate > 0)


def _unadjusted(results: Results, said: list[Finding]) -> list[Finding]:
    """A group's own figures take no account of any other predictor, even one that the hazard ratio is within."""
    if not (said and results.survival and (grouped := results.survival.predictor)):
        return said
    if not (held := tuple(results.variables[name] for name in results.model.predictor_columns if name != grouped.name)):
        return said
    return [finding("primary.unadjusted", adjusters=held, sentence=said[0]), *said[1:]]


def _as_risks(results: Results, risks: list[float], compared: Compared | None = None) -> list[Finding]:
    return as_frequencies(Modelled(results.model.with_predictors(()), results.variables), risks, compared)


def _slots(results: Results, survival: Survival, effect: Effect) -> dict[str, Any]:
    values, item = effect_slots(results, effect), effect.comparison
    risks = [group.risk or 0.0 for value in (item.start, item.end) if (group := survival.group(value))]
    points = _in_points(effect)
    at_start, at_end = _as_risks(results, risks, {(0, 1): points} if points else {})
    horizon = durations.time(results, survival.horizon)
    return values | side_names(results, values) | {"at_start": at_start, "at_end": at_end, "horizon": horizon}


def _in_points(effect: Effect) -> Interval | None:
    """The difference of the risks at the horizon, if there is one to tell."""
    found = effect.measure("risk_difference")
    if not (found and found.estimate) or is_withheld(found.estimate):
        return None
    return replace(scale.of_measure(found, 100), unit=scale.unit_of_differences("%"))


def _risk_difference(results: Results, effect: Effect) -> Iterator[Finding]:
    if shown := _in_points(effect):
        interval = interval_phrase(shown, results.model.confidence)
        yield finding("survival.risk_difference", interval=interval, **signed_figures(shown))


def _restricted_mean(results: Results, effect: Effect, values: dict[str, Any]) -> Iterator[Finding]:
    found = effect.measure("rmst_difference")
    if found is None or found.ci_low is None or is_withheld(found.estimate):
        return
    shown = replace(scale.of_measure(found), unit=durations.time_unit(results) or "units")
    near, far = sorted((abs(shown.low), abs(shown.high)))
    values = values | signed_figures(shown, ("survival.shorter", "survival.longer"))
    values |= {"near": shown.amount(near, with_unit=False), "far": shown.amount(far, with_unit=False)}
    clear = shown.excludes_zero
    key = "survival.mean.clear" if clear else "survival.mean.unclear"
    yield finding(key, confidence=results.model.confidence, **values)
    if limit := time_that_matters(results):
        key = "importance.may_reach" if clear else "importance.not_ruled_out"
        key = "survival.mean.small" if far < limit else "importance.exceeds" if clear and near >= limit else key
        yield finding(key, meaningful=Amount(limit, unit=shown.unit))


def _group_name(results: Results, survival: Survival, group: SurvivalGroup) -> Finding:
    assert survival.predictor
    return side_name(results, survival.predictor, group.name)


def _all_groups(results: Results, survival: Survival) -> Iterator[Finding]:
    values = {"outcome": results.outcome, "horizon": durations.time(results, survival.horizon)}
    if any(group.reason for group in survival.groups):
        yield finding("survival.not_followed", **values)
    if not all(map(_has_risk, survival.groups)) or len(survival.groups) > MOST_GROUPS_WORDED:
        return
    risks = _as_risks(results, [group.risk or 0.0 for group in survival.groups])
    if not survival.predictor:
        yield finding("survival.risk_of_all", risk=risks[0], **values)
        return
    named = (_group_name(results, survival, group) for group in survival.groups)
    listed = tuple(
        finding("survival.in_group", value=risk, group=name) for risk, name in zip(risks, named, strict=True)
    )
    yield finding("survival.risks_of_groups", groups=listed, **values)


def _medians(results: Results, survival: Survival, effect: Effect | None = None) -> Iterator[Finding]:
    """Only where each group has one, as a median that is not reached says less than the risks do."""
    compared = (effect.comparison.end, effect.comparison.start) if effect else (EVERYONE,)
    groups = [one for one in map(survival.group, compared) if one and one.median and not is_withheld(one.median)]
    if len(groups) < len(compared):
        return
    values = [group.median or 0.0 for group in groups]
    precision, times = min(max(values) / 30, min(values) / 3), []
    for group, median in zip(groups, values, strict=True):
        time = durations.duration(results, median, precision)
        said = finding("survival.in_group", value=time, group=_group_name(results, survival, group)) if effect else time
        # Where a curve is flat near a half, two medians can lie far apart by chance.
        if group.median_ci_low is not None and not any(map(is_withheld, (group.median_ci_low, group.median_ci_high))):
            low, high = (durations.beside_median(one, precision) for one in (group.median_ci_low, group.median_ci_high))
            said = finding("survival.with_limits", value=said, low=low, high=high, confidence=results.model.confidence)
        times.append(said)
    medians = [finding("survival.medians", times=tuple(times), outcome=results.outcome)]
    yield from medians if results.model.randomised else _unadjusted(results, medians)
