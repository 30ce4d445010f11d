"""Estimates on the reader's scale, and the names of comparisons and terms."""

from collections.abc import Callable

from report_pipeline.narrative.finding import Amount, Finding, Interval, Reading, finding
from report_pipeline.records.dataset import Variable
from report_pipeline.records.estimates import Comparison, Estimate, Setting, TermPart
from report_pipeline.records.results import Modelled
from report_pipeline.records.scale import EffectScale


def of(results: Modelled) -> EffectScale:
    return EffectScale.of(results.model.outcome)


def difference(results: Modelled, estimate: Estimate, logged: bool = False) -> Interval:
    """`logged` marks an estimate from a refit on the log of the outcome."""
    scale = EffectScale.RATIO if logged else of(results)
    return _interval(estimate, scale.as_shown, "%" if logged else unit_of_effects(results))


def mean(results: Modelled, estimate: Estimate) -> Interval:
    return _interval(estimate, of(results).in_outcome_units, results.outcome.unit)


def _interval(found: Estimate, shown: Callable[[float], float], unit: str) -> Interval:
    return Interval(shown(found.estimate), shown(found.reported.ci_low), shown(found.reported.ci_high), unit)


def unit_of_differences(unit: str) -> str:
    """A difference between two percentages must not be mistaken for a relative change."""
    return "percentage points" if unit.strip().lower() in ("%", "percent", "per cent") else unit or "units"


def unit_of_effects(results: Modelled) -> str:
    return "%" if results.logged else unit_of_differences(results.outcome.unit)


def unit_of_means(outcome: Variable) -> str:
    return unit_of_differences(outcome.unit) if outcome.change_of and outcome.unit else outcome.unit


def setting(results: Modelled, at: Setting, variant: str = "") -> tuple[Finding, ...]:
    readings = (Reading(results.variables[name], value) for name, value in at)
    return tuple(finding(f"setting{variant}", predictor=reading.variable, value=reading) for reading in readings)


def slots(results: Modelled, comparison: Comparison) -> dict[str, object]:
    """What any sentence about this comparison may mention."""
    predictor = results.variables[comparison.predictor]
    unit = "%" if comparison.kind == "percent" else unit_of_differences(predictor.unit)
    values: dict[str, object] = {
        "outcome": results.outcome,
        "predictor": predictor,
        "start": Reading(predictor, comparison.start),
        "end": Reading(predictor, comparison.end),
        "step": Amount(comparison.step or 1, unit=unit),
    }
    kind = "later" if predictor.date_origin and comparison.kind == "slope" else comparison.kind
    return values | {"change": Finding(f"change.{kind}{_variant(predictor, comparison)}", values)}


def _variant(predictor: Variable, comparison: Comparison) -> str:
    """A unit is never made singular, so a step of one has words of its own."""
    return "" if comparison.step != 1 else "/day" if predictor.date_origin else "/one"


def label(results: Modelled, comparison: Comparison) -> Finding:
    """For a table's row or a plot's line."""
    variant = _variant(results.variables[comparison.predictor], comparison)
    plain = Finding(f"label.{comparison.kind}{variant}", slots(results, comparison))
    key = "label.apart" if comparison.support == "none" else "label.within"
    return finding(key, label=plain, setting=setting(results, comparison.at)) if comparison.at else plain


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
