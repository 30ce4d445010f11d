"""The words of a funnel plot. They follow its limits alone, and rank no level."""

from collections.abc import Iterator
from math import sqrt

from report_pipeline.narrative import frequencies, scale
from report_pipeline.narrative.answer.effects import has_named_groups
from report_pipeline.narrative.answer.evidence import is_significant, varies
from report_pipeline.narrative.finding import Amount, Finding, Keys, finding
from report_pipeline.records.funnel import Funnel, FunnelLevel
from report_pipeline.records.results import EstimateSet

MOST_DESCRIBED = 3
FOUND = Keys("funnel.found.none", "funnel.found.above", "funnel.found.below", "funnel.found.both")


def funnel_paragraph(results: EstimateSet, funnel: Funnel) -> list[Finding]:
    above = tuple(_name(results, funnel, level) for level in funnel.outside if level.position == "above")
    below = tuple(_name(results, funnel, level) for level in funnel.outside if level.position == "below")
    key = "both" if above and below else "above" if above else "below" if below else "none"
    values = {"outcome": results.outcome, "predictor": funnel.predictor, "count": len(funnel.levels)}
    said = [finding(FOUND(key), above=above, below=below, outside=len(funnel.outside), **values)]
    if unshown := len(funnel.predictor.levels) - len(funnel.levels):
        said.append(finding("privacy.funnel/one" if unshown == 1 else "privacy.funnel", count=unshown))
    mean = overall_mean(results, funnel)
    said.append(finding("funnel.overall", mean=mean, per=frequencies.frequency(results, mean, 1, "per")))
    if len(funnel.outside) <= MOST_DESCRIBED:
        said += [_described(results, funnel, level) for level in funnel.outside]
    said += _variation(results, funnel)
    return [*said, finding("funnel.reading.outside" if funnel.outside else "funnel.reading.within")]


def overall_mean(results: EstimateSet, funnel: Funnel) -> Amount:
    return _mean(results, funnel, funnel.overall_mean)


def shown_precision(results: EstimateSet, funnel: Funnel) -> float:
    """One for every figure, in the outcome's units, and fine enough to show a mean apart from the limit it passes."""
    units, centre = results.scale.of_funnels.in_outcome_units, funnel.overall_mean
    gaps = (3 * max(level.mean - level.high, level.low - level.mean) for level in funnel.outside)
    finest = min(level.high - level.low for level in funnel.levels) / 2
    return results.scale.factor * float(units(centre + max(min([finest, *gaps]), finest / 100)) - units(centre))


def funnel_methods(results: EstimateSet) -> Iterator[Finding]:
    for funnel in results.funnels:
        count = len(funnel.predictor.levels)
        yield finding("funnel.methods.compared", predictor=funnel.predictor)
        yield finding("funnel.methods.limits", confidence=results.model.confidence, count=count)
        yield finding("funnel.methods.chance" if funnel.limits.tau_squared is None else "funnel.methods.overdispersion")


def _name(results: EstimateSet, funnel: Funnel, level: FunnelLevel) -> Finding:
    named = has_named_groups(results, funnel.predictor.name) and len(level.level) > 2
    return finding("funnel.level/named" if named else "funnel.level", predictor=funnel.predictor, level=level.level)


def _mean(results: EstimateSet, funnel: Funnel, value: float, with_unit: bool = True) -> Amount:
    unit = scale.unit_of_figures(results)
    return Amount(shown_value(results, value), shown_precision(results, funnel), unit if with_unit else "")


def shown_value(results: EstimateSet, value: float) -> float:
    return results.scale.factor * float(results.scale.of_funnels.in_outcome_units(value))


def _described(results: EstimateSet, funnel: Funnel, level: FunnelLevel) -> Finding:
    return finding(
        "funnel.described/adjusted" if len(results.model.predictor_columns) > 1 else "funnel.described",
        level=_name(results, funnel, level),
        mean=_mean(results, funnel, level.mean),
        low=_mean(results, funnel, level.low, with_unit=False),
        high=_mean(results, funnel, level.high, with_unit=False),
    )


def _variation(results: EstimateSet, funnel: Funnel) -> Iterator[Finding]:
    tau_squared = funnel.limits.tau_squared
    if tau_squared and is_significant(results, funnel.p_value_within):
        size = results.scale.of_funnels.as_shown(sqrt(tau_squared))
        unit = "" if results.scale.unit == "" else scale.unit_of_effects(results)
        yield finding("funnel.variation.usual", size=Amount(size, size / 2, unit))
    elif varies(results, funnel) and not funnel.outside:
        yield finding("funnel.variation.together", p_value=funnel.p_value)
    if tau_squared is None:
        yield finding("funnel.variation.too_few", count=len(funnel.predictor.levels))
