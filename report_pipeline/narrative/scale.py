"""Estimates on the reader's scale, and the names of comparisons and terms."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import permutations
from math import ceil, log10

from report_pipeline.narrative.finding import Amount, Finding, Interval, Keys, Reading, finding
from report_pipeline.records.checks import Change
from report_pipeline.records.dataset import Variable
from report_pipeline.records.estimates import Comparison, Effect, Estimate, Measure, Setting, TermPart
from report_pipeline.records.prediction import IntervalEstimate
from report_pipeline.records.privacy import UNBOUNDED
from report_pipeline.records.results import Modelled
from report_pipeline.records.scale import DIFFERENCE, GEOMETRIC

SINGULAR = {
    "years": "unit.year",
    "months": "unit.month",
    "weeks": "unit.week",
    "days": "unit.day",
    "hours": "unit.hour",
    "minutes": "unit.minute",
    "points": "unit.point",
}
CHANGES = Keys(
    "change.change",
    "change.mean",
    "change.slope",
    "change.slope/one",
    "change.slope/singular",
    "change.later",
    "change.later/day",
    "change.span",
    "change.level",
    "change.doubling",
    "change.percent",
)
LABELS = Keys(
    "label.change",
    "label.mean",
    "label.slope",
    "label.slope/one",
    "label.slope/singular",
    "label.slope/day",
    "label.doubling",
    "label.percent",
    "label.level",
    "label.span",
)
FREQUENCIES = Keys(
    "events.frequency",
    "events.frequency/rate",
    "events.frequency/each",
    "events.per",
    "events.per/rate",
    "events.per/each",
)
PER_TIME = Keys("events.per_time", "events.per_time/one", "events.per_time/unnamed", "events.per_time/one_unnamed")
DAYS_A_YEAR = 365
TIMES = ("hours", "days", "weeks", "months", "years")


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


def mean(results: Modelled, estimate: Estimate) -> Interval:
    scale = results.scale
    return _interval(estimate, lambda value: scale.factor * scale.in_outcome_units(value), own_unit(results))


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
    low, high = (found.estimate if limit is None else limit for limit in (found.ci_low, found.ci_high))
    return Interval(times * found.estimate, times * low, times * high, "")


def out_of(results: Modelled, frequency: float, fewest: float = 1) -> int:
    """How many rows, or units of follow-up, it takes to give so many events; a power of ten."""
    least = 1 if results.scale.ratio else 100
    if not frequency > 0 or (results.scale.ratio and not results.model.outcome.follow_up):
        return least
    times = 10 ** max(ceil(log10(fewest / frequency)), 0)
    return int(max(100 if times == 10 else times, least))


def frequency(results: Modelled, value: Amount, times: int, key: str = "frequency") -> Finding:
    """As in "9 in 100" or "1.2 per 1,000 days"; or, with the key `per`, what such a number is out of."""
    if not results.scale.ratio:
        return finding(FREQUENCIES(key), value=value, times=times)
    if not (column := results.model.outcome.follow_up):
        return finding(FREQUENCIES(key, variant="each"), value=value)
    follow_up = results.variables[column]
    unit = next((name for name in (follow_up.unit.lower(), column.lower()) if name in TIMES), "")
    variant = "_".join(filter(None, ("one" if times == 1 else "", "" if unit else "unnamed")))
    unit = unit.removesuffix("s") if times == 1 else unit
    per = finding(PER_TIME("per_time", variant=variant), times=times, unit=unit, follow_up=follow_up)
    return finding(FREQUENCIES(key, variant="rate"), value=value, per=per)


def time_unit(results: Modelled) -> str:
    """Of a time to an event: as declared, or as a word of its column's label."""
    variable = results.variables[results.model.outcome.column]
    return variable.unit or next((word for word in re.findall("[a-z]+", variable.label.lower()) if word in TIMES), "")


def duration(results: Modelled, value: float, precision: float | None = None) -> Amount:
    unit = time_unit(results)
    return Amount(value, precision, unit.removesuffix("s") if value == 1 and unit in TIMES else unit)


def time(results: Modelled, value: float) -> Finding:
    """A round time in follow-up, as in "30 days", "730 days (2 years)" or "time 30"."""
    amount = duration(results, value)
    if amount.unit == "days" and value > DAYS_A_YEAR and value % DAYS_A_YEAR == 0:
        return finding("survival.time/years", time=amount, years=int(value // DAYS_A_YEAR))
    return finding("survival.time" if amount.unit else "survival.time/no_unit", time=amount)


def one_figure(results: Modelled, shown: Interval) -> Amount | Finding:
    amount = shown.amount(shown.estimate)
    return frequency(results, amount, 1) if results.scale.ratio and results.scale.noun else amount


def precision_of_mean(results: Modelled, mean: float, of_effects: float) -> float:
    """That of a mean in the outcome's units, from that of an effect as it is shown."""
    return mean * of_effects / 100 if results.scale.ratio else of_effects


def error_size(results: Modelled, error: float) -> Amount:
    """A typical error on the model's scale: an amount, or a factor."""
    if results.scale == GEOMETRIC:
        return Amount(factor := 1 + results.scale.as_shown(error) / 100, (factor - 1) / 5)
    return Amount(error, error / 10, "" if results.scale.noun else unit_of_effects(results))


def is_in_own_units(results: Modelled) -> bool:
    """Whether fitted values and effects are in the outcome's units as they stand."""
    return results.scale == DIFFERENCE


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


def unit_of_means(outcome: Variable) -> str:
    return unit_of_differences(outcome.unit) if outcome.change_of and outcome.unit else outcome.unit


def setting(results: Modelled, at: Setting, key: str = "setting") -> tuple[Finding, ...]:
    readings = (Reading(results.variables[name], value) for name, value in at)
    return tuple(finding(key, predictor=reading.variable, value=reading) for reading in readings)


def slots(results: Modelled, comparison: Comparison) -> dict[str, object]:
    """What any sentence about this comparison may mention."""
    predictor = results.variables[comparison.predictor]
    unit = "%" if comparison.kind == "percent" else unit_of_differences(predictor.unit)
    values: dict[str, object] = {
        "outcome": results.outcome,
        "predictor": predictor,
        "start": Reading(predictor, comparison.start),
        "end": Reading(predictor, comparison.end),
        "step": Amount(comparison.step or 1, unit="" if _variant(predictor, comparison) == "one" else unit),
        "unit": finding(SINGULAR[unit]) if unit in SINGULAR else unit,
    }
    if comparison.baseline:
        ((name, later),), ((_, earlier),) = (
            set(one) - set(other) for one, other in permutations((comparison.at, comparison.baseline))
        )
        time = results.variables[name]
        values |= {"time": time, "after": Reading(time, later), "before": Reading(time, earlier)}
    kind = "later" if predictor.date_origin and comparison.kind == "slope" else comparison.kind
    return values | {"change": Finding(CHANGES(kind, variant=_variant(predictor, comparison)), values)}


def _variant(predictor: Variable, comparison: Comparison) -> str:
    """A unit is never made singular by rule, so a step of one has words of its own."""
    if comparison.kind != "slope":
        return ""
    if comparison.step == 1 and (predictor.date_origin or predictor.unit in SINGULAR):
        return "day" if predictor.date_origin else "singular"
    plural = comparison.step == 1 and unit_of_differences(predictor.unit).endswith("s")
    return "one" if plural or not (predictor.unit or predictor.date_origin) else ""


def label(results: Modelled, comparison: Comparison) -> Finding:
    """For a table's row or a plot's line."""
    variant = _variant(results.variables[comparison.predictor], comparison)
    plain = Finding(LABELS(comparison.kind, variant=variant), slots(results, comparison))
    key = "label.apart" if comparison.support == "none" else "label.within"
    return finding(key, label=plain, setting=setting(results, at)) if (at := comparison.held) else plain


def term(results: Modelled, parts: tuple[TermPart, ...]) -> Finding:
    """A coefficient's or a term's name, from labels."""
    if not parts:
        return finding("term.intercept")
    first, *rest = parts
    named = finding("term.log" if first.log else "term.plain", predictor=results.variables[first.column])
    if first.level is not None:
        named = finding("term.level", base=named, level=first.level)
    elif first.spline_piece:
        named = finding("term.spline", base=named, piece=first.spline_piece)
    elif first.power > 1:
        named = finding("term.power", base=named, power=first.power)
    return finding("term.product", first=named, rest=term(results, tuple(rest))) if rest else named
