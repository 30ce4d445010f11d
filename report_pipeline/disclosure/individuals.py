"""Figures that are one subject's own: minima, maxima and what lies at them, and the values of flagged rows."""

from dataclasses import replace
from math import ceil, floor, isfinite, log10
from typing import Any

import numpy as np

from report_pipeline.config.derive import Cut, Derivations
from report_pipeline.disclosure.census import Census
from report_pipeline.disclosure.checks import without_single_rows
from report_pipeline.disclosure.plots import FEWEST_SUBJECTS, Coarsening
from report_pipeline.disclosure.remainders import without_equation
from report_pipeline.disclosure.rewriting import rewritten, without
from report_pipeline.disclosure.survival import without_event_times
from report_pipeline.records.checks import Check
from report_pipeline.records.dataset import DerivedColumn
from report_pipeline.records.descriptives import Statistic
from report_pipeline.records.estimates import Effect, Measure, Relation
from report_pipeline.records.privacy import Withheld
from report_pipeline.records.procedure import Procedure
from report_pipeline.records.results import Results

INDIVIDUAL: Any = Withheld("individual")
# Three quartiles, a mean and an SD are as many equations as these few have values.
SOLVABLE = 5


def without_individuals(results: Results, census: Census, complete: Census) -> Results:
    """The plots are of the `complete` rows."""
    coarsening = Coarsening(complete)
    if results.for_pooling:
        from report_pipeline.disclosure.stored_fit import without_extremes

        results = replace(results, for_pooling=without_extremes(results.for_pooling, Coarsening(census)))
    # The equation spells out a spline's outer knots.
    results = without_equation(results, "individual") if results.procedure.knots else results
    return replace(
        rewritten(results, lambda record: without_event_times(_no_individuals(record), census.min_count)),
        curves=tuple(map(coarsening.curve, results.curves)),
        residual_plots=results.residual_plots and coarsening.residuals(results.residual_plots),
    )


def without_cut_points(results: Results, census: Census, derive: Derivations) -> Results:
    """Quantiles lie at subjects' own values, and those around a small band give the range of the few in it."""
    everyone, source = census.everyone(), results.provenance.source

    def shown(column: DerivedColumn) -> DerivedColumn:
        if not (isinstance(cut := derive.get(column.name), Cut) and cut.quantiles):
            return column
        # A column that only serves another is not kept, but its cut's bands are about equal.
        sizes = everyone.sizes(column.name) if column.name in everyone.dataset.frame else census.size() / cut.quantiles
        if not np.any((sizes > 0) & (sizes < max(census.min_count, FEWEST_SUBJECTS))):
            return column
        return replace(column, bands=tuple((level, level) for level, _ in column.bands))

    source = replace(source, derived=tuple(map(shown, source.derived)))
    return replace(results, provenance=replace(results.provenance, source=source))


def _no_individuals(record: Any) -> Any:
    match record:
        case (Statistic(), *_):
            few = {(one.group, one.variable) for one in record if one.name == "recorded" and one.value <= SOLVABLE}
            return tuple(
                without(one, "individual", "value")
                if one.kind == "extreme" or (one.kind == "centile" and (one.group, one.variable) in few)
                else one
                for one in record
            )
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
    if effect.comparison.kind != "span" or effect.withheld or effect.unbounded:
        return effect
    classical, reported = (
        replace(without(one, "individual"), ci_low=-_rounded_up(-one.ci_low), ci_high=_rounded_up(one.ci_high))
        for one in (effect.classical, effect.reported)
    )
    comparison = without(effect.comparison, "individual", "start", "end")
    estimate, (told, low, high) = float(f"{effect.estimate:.2g}"), effect.told
    lead = (Measure(effect.lead, float(f"{told:.2g}"), -_rounded_up(-low), _rounded_up(high)),) if effect.lead else ()
    return Effect(estimate, classical, reported, comparison, _rounded_up(effect.start_mean), lead, effect.lead)


def _rounded_up(value: float) -> float:
    """To two digits."""
    if not value or not isfinite(value):
        return value
    unit = 10.0 ** (floor(log10(abs(value))) - 1)
    return float(f"{ceil(value / unit) * unit:.2g}")
