"""The names of comparisons, settings and terms."""

import re
from itertools import permutations

from report_pipeline.narrative.finding import Amount, Finding, Keys, Reading, finding
from report_pipeline.narrative.scale import unit_of_differences
from report_pipeline.records.dataset import Variable
from report_pipeline.records.estimates import Comparison, Setting, TermPart
from report_pipeline.records.results import Modelled

ANSWERS = {"yes", "no", "y", "n", "true", "false", "none"}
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


def setting(results: Modelled, at: Setting, key: str = "setting") -> tuple[Finding, ...]:
    readings = (Reading(results.variables[name], value) for name, value in at)
    return tuple(finding(key, predictor=reading.variable, value=reading) for reading in readings)


def group(results: Modelled, predictor: str, level: object) -> object:
    """A level by its own name; or after its column's, where it is a bare code such as 2 or Y."""
    name = str(level)
    if name.casefold() in ANSWERS or re.fullmatch(r"-?[\d.]+", name):
        return finding("level.coded", predictor=results.variables[predictor], level=level)
    return level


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
