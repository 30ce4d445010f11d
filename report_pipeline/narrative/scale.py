"""Estimates on the reader's scale."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from math import log

from report_pipeline.narrative.finding import Amount, Interval
from report_pipeline.records.checks import Change
from report_pipeline.records.dataset import Variable
from report_pipeline.records.estimates import Effect, Estimate, Measure
from report_pipeline.records.prediction import Factor, IntervalEstimate
from report_pipeline.records.privacy import UNBOUNDED, is_withheld
from report_pipeline.records.results import Modelled
from report_pipeline.records.scale import DIFFERENCE, GEOMETRIC

# Beyond this factor, a percentage is too large or too near 100 to read.
LARGEST_RATIO = 11


def difference(results: Modelled, estimate: Estimate, refit: Change | None = None) -> Interval:
    """`refit` says how the model that gave the estimate differs from the one in the results."""
    scale = GEOMETRIC if refit == "log_outcome" else results.scale
    if not results.model.predictors:
        if isinstance(estimate, Effect) and (own := estimate.measure(scale.noun)):
            return replace(of_measure(own, scale.factor), unit=own_unit(results))
        if scale.noun:
            return mean(results, estimate)
        unit = unit_of_effects(results) if results.outcome.change_of else results.outcome.unit
        return _interval(estimate, scale.in_outcome_units, unit)
    shown = _interval(estimate, scale.as_shown, "%" if scale.ratio else unit_of_effects(results))
    return replace(shown, of_ratio=True) if scale.as_ratios and estimate.has_figure else shown


def gap(results: Modelled, found: IntervalEstimate) -> Interval:
    """A gap between observed and predicted values."""
    shown = results.scale.as_shown
    return Interval(shown(found.estimate), shown(found.ci_low), shown(found.ci_high), unit_of_effects(results))


def with_own_unit(results: Modelled, estimate: Estimate) -> Interval:
    """To stand among other outcomes' effects. An outcome that has no unit is given none."""
    shown = difference(results, estimate)
    return shown if results.scale.ratio or own_unit(results) else replace(shown, unit="")


def mean(results: Modelled, estimate: Estimate, times: int = 1) -> Interval:
    scale = results.scale
    return _interval(estimate, lambda value: times * scale.factor * scale.in_outcome_units(value), own_unit(results))


def own_unit(results: Modelled) -> str:
    return results.outcome.unit if results.scale.unit is None else results.scale.unit


def in_own_units(results: Modelled, difference: float, precision: float | None = None) -> Amount:
    factor = results.scale.factor
    unit = "" if results.scale.unit == "" else unit_of_differences(own_unit(results))
    return Amount(factor * difference, precision and factor * precision, unit)


def of_measure(found: Measure, times: float = 1) -> Interval:
    """One that has no interval is given its own value for limits."""
    if found.estimate is None:
        return Interval(UNBOUNDED, UNBOUNDED, UNBOUNDED, "")
    if found.ci_low is None or found.ci_high is None:
        rounded = float(f"{times * found.estimate:.3g}")
        return Interval(rounded, rounded, rounded, "")
    return Interval(times * found.estimate, times * found.ci_low, times * found.ci_high, "")


def precision_of_mean(results: Modelled, mean: float, of_effects: float) -> float:
    """That of a mean in the outcome's units, from that of an effect as it is shown."""
    return mean * of_effects / 100 if results.scale.ratio else of_effects


def difference_from_overall(results: Modelled, overall: float, precision: float) -> tuple[float, str]:
    """Its precision and unit in a funnel's table. A percentage takes the digits of the means that it compares."""
    return (precision * (100 / overall), "%") if results.scale.of_funnels.ratio else (precision, "")


def error_size(results: Modelled, error: float) -> Amount:
    """A typical error on the model's scale: an amount, or a factor."""
    if results.scale == GEOMETRIC:
        return Amount(factor := 1 + results.scale.as_shown(error) / 100, (factor - 1) / 5)
    return Amount(error, error / 10, "" if results.scale.noun else unit_of_effects(results))


def is_plain_change(results: Modelled) -> bool:
    """Whether the outcome is one column less another, and is fitted as it stands."""
    return bool(results.outcome.change_of) and results.scale == DIFFERENCE


def is_plain_sum(results: Modelled, factors: Iterable[Factor]) -> bool:
    """Whether a prediction is a sum of coefficients times the columns as they stand."""
    altered = any(one.log or one.power > 1 or results.variables[one.column].date_origin for one in factors)
    return not altered and results.scale == DIFFERENCE


def has_size(results: Modelled, effect: Effect) -> bool:
    """Whether it can be told in the outcome's units, for which a percentage needs the mean that it starts from."""
    return effect.has_figure and not effect.withheld and not (results.scale.ratio and is_withheld(effect.start_mean))


def is_readable(results: Modelled, effect: Effect) -> bool:
    return not (results.scale.ratio and abs(effect.estimate) > log(LARGEST_RATIO))


def percentage_in_units(results: Modelled, effect: Effect) -> Amount | None:
    """None unless the effect is told as a percentage alone."""
    if not results.scale.ratio or effect.measures:
        return None
    size = results.sizes(effect, effect.told[0])[0]
    return in_own_units(results, size, size / 3)


def share_of_start(results: Modelled, effect: Effect, difference: float) -> float | None:
    """Of the mean that the comparison starts from; None unless the effect is told as a percentage."""
    if results.scale.ratio and (start := results.scale.in_outcome_units(effect.start_mean)) > 0:
        return float(difference / start)
    return None


def meaningful_band(results: Modelled, effects: list[Effect]) -> float | None:
    """The plots' band. As a percentage it is of the highest mean compared, so that all inside it is too small."""
    limit = results.outcome.meaningful_difference
    if not limit or not results.scale.ratio:
        return limit and results.scale.as_shown(limit)
    effects = [effect for effect in effects if not effect.withheld]
    if not effects or not all(has_size(results, effect) for effect in effects):
        return None
    highest = max(effect.start_mean + max(effect.estimate, 0) for effect in effects)
    return 100 * limit / float(results.scale.in_outcome_units(highest))


def _interval(found: Estimate, shown: Callable[[float], float], unit: str) -> Interval:
    estimate, low, high = map(shown, found.told) if found.has_figure else found.told
    return Interval(estimate, low, high, unit)


def unit_of_differences(unit: str) -> str:
    """A difference between two percentages must not be mistaken for a relative change."""
    return "percentage points" if unit.strip().lower() in ("%", "percent", "per cent") else unit


def unit_of_effects(results: Modelled) -> str:
    if not results.model.predictors:
        return results.scale.unit or unit_of_means(results.outcome)
    return "%" if results.scale.ratio else unit_of_differences(own_unit(results))


def unit_of_figures(results: Modelled) -> str:
    """Of a mean, a risk or a rate."""
    return unit_of_means(results.outcome) if results.scale.unit is None else results.scale.unit


def unit_of_means(outcome: Variable) -> str:
    return unit_of_differences(outcome.unit) if outcome.change_of and outcome.unit else outcome.unit
