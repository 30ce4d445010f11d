"""From the model's scale to the reader's: a logged outcome reads as a percentage or a geometric mean."""

from math import exp, expm1

from report_pipeline.narrative.finding import Amount, Finding, Interval, Reading, finding
from report_pipeline.records.estimates import LARGEST_LOG, Comparison, Estimate, Setting, TermPart
from report_pipeline.records.results import Results


def difference(results: Results, estimate: Estimate, logged: bool | None = None) -> Interval:
    values = (estimate.estimate, estimate.reported.ci_low, estimate.reported.ci_high)
    if results.logged if logged is None else logged:
        first, low, high = (100 * expm1(min(value, LARGEST_LOG)) for value in values)
        return Interval(first, low, high, "%")
    return Interval(*values, unit_of_differences(results.outcome.unit))


def mean(results: Results, estimate: Estimate) -> Interval:
    values = (estimate.estimate, estimate.reported.ci_low, estimate.reported.ci_high)
    first, low, high = (exp(min(value, LARGEST_LOG)) if results.logged else value for value in values)
    return Interval(first, low, high, results.outcome.unit)


def unit_of_differences(unit: str) -> str:
    """A difference between two percentages must not be mistaken for a relative change."""
    return "percentage points" if unit.strip().lower() in ("%", "percent", "per cent") else unit or "units"


def meaningful(results: Results) -> float | None:
    """The difference that matters, on the scale of `difference`."""
    declared = results.outcome.meaningful_difference
    return 100 * declared / results.procedure.typical_outcome if declared and results.logged else declared


def setting(results: Results, at: Setting) -> tuple[Finding, ...]:
    return tuple(
        finding("setting", predictor=results.variables[name], value=Reading(results.variables[name], value))
        for name, value in at
    )


def slots(results: Results, comparison: Comparison) -> dict[str, object]:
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
    return values | {"change": Finding(f"change.{kind}", values)}


def label(results: Results, comparison: Comparison) -> Finding:
    """For a table's row or a plot's line."""
    plain = Finding(f"label.{comparison.kind}", slots(results, comparison))
    return finding("label.within", label=plain, setting=setting(results, comparison.at)) if comparison.at else plain


def term(results: Results, parts: tuple[TermPart, ...]) -> Finding:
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
