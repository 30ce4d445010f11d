"""Figures that would give a withheld one back."""

from dataclasses import replace
from typing import Any

from report_pipeline.disclosure.census import Census
from report_pipeline.disclosure.estimates import only_withheld_slopes, untested, without_sides
from report_pipeline.disclosure.rewriting import Record, rewritten, without, without_numbers
from report_pipeline.disclosure.survival import AT_HORIZON, COUNTS
from report_pipeline.records.checks import Check
from report_pipeline.records.dataset import Limits
from report_pipeline.records.estimates import AdjustedMean, Coefficient, Effect, Inference, JointTest, Measure
from report_pipeline.records.fit import AnovaRow, FitStatistics, LikelihoodFit
from report_pipeline.records.funnel import Funnel
from report_pipeline.records.missing import Imputation
from report_pipeline.records.privacy import Reason, Withheld
from report_pipeline.records.procedure import Procedure, Rows
from report_pipeline.records.results import Results
from report_pipeline.records.survival import SurvivalGroup


def without_means(value: Record) -> Record:
    """Differences alone. The intercept and the adjusted means together give the mean of each column."""

    def rule(record: Any) -> Any:
        match record:
            case Coefficient() if record.parts:
                return without(record, "small_group", "standardised")
            case Coefficient() | AdjustedMean() | Funnel():
                return without_numbers(record, "small_group")
            case Effect():
                return without_sides(record)
            case Procedure():
                return without(record, "small_group", "typical_outcome")
        return record

    return rewritten(value, rule)


def without_size(value: Record) -> Record:
    """Without the figures that follow from the number of rows."""

    def rule(record: Any) -> Any:
        match record:
            case Inference():
                return without(record, "small_group", "df", "critical_t")
            case JointTest():
                return without(record, "small_group", "df_denominator")
            case Procedure():
                return without(record, "small_group", "clusters", "psus")
            case Imputation():
                return without(record, "small_group", "rows", "complete_rows")
            case Check() | FitStatistics() | LikelihoodFit() | Funnel():
                return without_numbers(record, "small_group")
        return record

    return rewritten(value, rule)


def without_events(value: Record, reason: Reason = "small_estimate") -> Record:
    """Without their total, from which the other groups' risks could be taken."""

    def rule(record: Any) -> Any:
        if isinstance(record, Check) and record.measures.get("events") is not None:
            return replace(record, measures={**record.measures, "events": Withheld(reason)})
        return without(record, reason, "events", "non_events") if isinstance(record, Rows) else record

    return rewritten(value, rule)


def without_frequencies(value: Record, as_ratio: bool) -> Record:
    """With one measure of each comparison, since a difference and a ratio together give both sides."""
    kept = "_ratio" if as_ratio else "_difference"

    def rule(record: Any) -> Any:
        if isinstance(record, Measure) and not record.name.endswith(kept):
            return without(record, "small_group")
        return without(record, "small_group", *COUNTS, *AT_HORIZON) if isinstance(record, SurvivalGroup) else record

    return rewritten(without_events(value, "small_group"), rule)


def without_remainders(results: Results, census: Census, stack: str | None, hide: bool) -> Results:
    # With its mean, a correlation gives the means at each of a number's two values.
    counted = {name for name, one in results.variables.items() if not one.levels and census.hidden(name)}
    pairs = (without(one, "small_group") if counted & {one.first, one.second} else one for one in results.correlations)
    results = replace(results, correlations=tuple(pairs), worked=None if counted else results.worked)
    source = results.provenance.source
    # Stacked files are the levels of a column, in the rows read, so their sizes are counts of that column.
    few = any(file.rows < census.min_count for file in source.stacked)
    if stack and stack in census.dataset.variables:
        lost = replace(census, rows=~census.mask)
        few = few or bool(census.hidden(stack) or (hide and (census.dataset.exclusions or lost.small_cells(stack))))
    if few:
        source = replace(source, stacked=tuple(without(file, "small_group", "rows") for file in source.stacked))
    if hide:
        source = replace(source, limits=tuple(_limits(one, census.enough_rows) for one in source.limits))
    results = replace(results, provenance=replace(results.provenance, source=source))
    return _without_outcome_totals(results) if any(one.withheld for one in results.coefficients) else results


def _limits(limits: Limits, enough: int) -> Limits:
    few = [side for side in ("below", "above") if 0 < getattr(limits, side) < enough]
    return without(limits, "small_group", *few) if few else limits


def _without_outcome_totals(results: Results) -> Results:
    """Totals from which the coefficients that are shown could be taken, leaving one that is withheld."""
    statistics = tuple(
        without(one, "small_estimate", "value")
        if (one.variable, one.group.level, one.kind) == (results.outcome.name, None, "summary")
        else one
        for one in results.statistics
    )
    results = without_equation(replace(results, statistics=statistics), "small_estimate")
    return without_tests_of_withheld(results, "small_estimate")


def without_tests_of_withheld(results: Results, reason: Reason) -> Results:
    def term(row: AnovaRow) -> AnovaRow:
        columns = [part.column for part in row.parts]
        if not all(one.withheld for one in results.coefficients if [part.column for part in one.parts] == columns):
            return row
        row = without(row, reason, "sum_sq", "f", "p_value", "partial_r_squared")
        return replace(row, reported=untested(row.reported))

    overall = untested(results.overall) if only_withheld_slopes(results.coefficients) else results.overall
    return replace(results, overall=overall, anova=tuple(map(term, results.anova)))


def without_equation(results: Results, reason: Reason) -> Results:
    equation = results.equation and replace(without(results.equation, reason, "example_total"), terms=())
    return replace(results, equation=equation)
