"""Figures that are one subject's own: minima, maxima and what lies at them, and the values of flagged rows."""

from dataclasses import replace
from math import ceil, floor, isfinite, log10
from typing import Any

from report_pipeline.disclosure.checks import without_single_rows
from report_pipeline.disclosure.rewriting import without
from report_pipeline.records.checks import Check
from report_pipeline.records.descriptives import Group
from report_pipeline.records.estimates import Effect, Relation
from report_pipeline.records.privacy import Withheld
from report_pipeline.records.results import Procedure

INDIVIDUAL: Any = Withheld("individual")
# Three quartiles, a mean and an SD are as many equations as these few have values.
SOLVABLE = 5


def no_individuals(record: Any) -> Any:
    """A rule for `rewritten`."""
    match record:
        case Group() if record.n <= SOLVABLE:
            numeric = {name: without(one, "individual", "q1", "median", "q3") for name, one in record.numeric.items()}
            return replace(record, numeric=numeric)
        case Check():
            return without_single_rows(record)
        case Procedure() if record.knots:
            knots = {name: (INDIVIDUAL, *knots[1:-1], INDIVIDUAL) for name, knots in record.knots.items()}
            return replace(record, knots=knots)
        case Relation() if record.widest:
            return replace(record, widest=tuple(map(_rounded_outwards, record.widest)))
    return record


def _rounded_outwards(effect: Effect) -> Effect:
    """The widest span as a rule runs from the minimum to the maximum, and its exact size would give them away.

    It is kept, rounded outwards, since "too small to matter" is claimed only where the whole of it is small.
    """
    if effect.comparison.kind != "span" or effect.withheld:
        return effect
    classical, reported = (
        replace(without(one, "individual"), ci_low=-_rounded_up(-one.ci_low), ci_high=_rounded_up(one.ci_high))
        for one in (effect.classical, effect.reported)
    )
    comparison = without(effect.comparison, "individual", "start", "end")
    return Effect(float(f"{effect.estimate:.2g}"), classical, reported, comparison, _rounded_up(effect.start_mean))


def _rounded_up(value: float) -> float:
    """To two digits."""
    if not value or not isfinite(value):
        return value
    unit = 10.0 ** (floor(log10(abs(value))) - 1)
    return float(f"{ceil(value / unit) * unit:.2g}")
