"""Figures that would give a withheld one back by subtraction."""

from dataclasses import replace

from report_pipeline.disclosure.estimates import only_withheld_slopes, untested, without_explained
from report_pipeline.disclosure.rewriting import without
from report_pipeline.records.fit import AnovaRow
from report_pipeline.records.privacy import Reason
from report_pipeline.records.results import Results


def without_remainders(results: Results) -> Results:
    """Totals from which the coefficients that are shown could be taken, leaving one that is withheld."""
    everyone, *groups = results.descriptives
    outcome, left_out = results.outcome.name, results.left_out
    numeric = {**everyone.numeric, outcome: without(everyone.numeric[outcome], "small_estimate", "mean", "sd")}
    everyone = replace(without(everyone, "small_estimate", "typical_outcome"), numeric=numeric)
    if left_out:
        complete = without(left_out.complete[outcome], "small_estimate", "mean", "sd")
        left_out = replace(left_out, complete={**left_out.complete, outcome: complete})

    def term(row: AnovaRow) -> AnovaRow:
        columns = [part.column for part in row.parts]
        if not all(one.withheld for one in results.coefficients if [part.column for part in one.parts] == columns):
            return row
        row = without(row, "small_estimate", "sum_sq", "f", "p_value", "partial_r_squared")
        return replace(row, reported=untested(row.reported))

    results = replace(results, descriptives=(everyone, *groups), left_out=left_out)
    results = without_equation(results, "small_estimate")
    if only_withheld_slopes(results.coefficients):
        results = replace(results, fit=without_explained(results.fit), overall=untested(results.overall))
    return replace(results, anova=tuple(map(term, results.anova)))


def without_equation(results: Results, reason: Reason) -> Results:
    equation = results.equation and replace(without(results.equation, reason, "example_total"), terms=())
    return replace(results, equation=equation)
