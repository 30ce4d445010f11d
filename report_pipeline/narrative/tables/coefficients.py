"""The fitted equation, and its coefficients with the report's inference beside the textbook's."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from math import exp

from report_pipeline.narrative import labels
from report_pipeline.narrative.blocks import Block, Heading, Paragraph, Row, Text
from report_pipeline.narrative.finding import Finding, Interval, finding
from report_pipeline.narrative.report import Narrative
from report_pipeline.narrative.tables.build import estimate, p_value, precise, row, statistic, table, table_slots
from report_pipeline.records.estimates import Coefficient, Inference
from report_pipeline.records.fit import LikelihoodFit
from report_pipeline.records.results import Results
from report_pipeline.records.scale import LARGEST_LOG

MOST_TERMS = 16


def equation(results: Results, narrative: Narrative) -> Iterator[Block]:
    if any(one.withheld or one.unbounded for one in results.coefficients):
        return
    said = [finding("equation.plain", outcome=results.outcome)]
    for one in results.coefficients[:MOST_TERMS]:
        sign = "equation.minus" if one.estimate < 0 else "equation.plus" if len(said) > 1 else "equation.first"
        term = finding(sign, size=precise(abs(one.estimate), error=10 * one.resolution))
        for part in one.parts:
            key = "equation.times" if part.level is None else "equation.times_level"
            term = finding(key, first=term, term=labels.term(results, (part,)))
        said.append(term)
    if rest := results.coefficients[MOST_TERMS:]:
        said.append(finding("equation.more", count=len(rest)))
    yield Heading(finding("section.equation"), 3, "equation")
    yield Paragraph(said, "equation")


def coefficients(results: Results, narrative: Narrative) -> Iterator[Block]:
    robust, items, values = results.procedure.method != "classical", results.coefficients, table_slots(results)
    ratios = isinstance(results.fit, LikelihoodFit)
    reported, classical = (
        ["column.interval", "column.p", "column.error", "column.df"] if robust else [],
        ["column.error", "column.t", "column.p", "column.interval"],
    )
    notes = {
        "table.coefficients.scale": True,
        "table.coefficients.robust": robust,
        "table.coefficients.design": True,
        "table.coefficients.critical": not results.fit.perfect,
        "table.coefficients.brackets": any(part.level for one in items for part in one.parts)
        and not any(one.unbounded for one in items),
    }
    values |= {
        "critical": statistic(next((one for one in items if not one.withheld), items[0]).classical.critical_t),
        "df": results.fit.df_residual,
        "n": results.rows.used,
    }
    columns = ["column.term", "column.estimate", "column.exponent" if ratios else "column.beta", *reported, *classical]
    made = table("table.coefficients.caption", columns, _rows(results, robust, ratios), notes, **values)
    spanners: list[tuple[Text, int]] = [
        ("", 3),
        (Finding("column.robust", values), 4),
        (finding("column.classical"), 4),
    ]
    yield replace(made, spanners=spanners) if robust else made
    yield Paragraph(narrative.coefficient_notes)


def _rows(results: Results, robust: bool, ratios: bool) -> Iterator[Row]:
    for factor, group in groupby(results.coefficients, _factor):
        items = list(group)
        if factor:
            variable = results.variables[factor]
            yield row(variable.heading)
            # Without an intercept, the first factor has a coefficient for every level.
            if len(items) < len(variable.levels):
                yield row(str(variable.reference), finding("cell.reference"), indented=True)
        for one in items:
            name: Text = str(one.parts[0].level) if factor else labels.term(results, one.parts)
            label = [name, finding("row.classical")] if robust and one.reported.stands_in else name
            yield row(label, *_cells(one, robust, ratios), indented=bool(factor))


def _factor(one: Coefficient) -> str | None:
    return one.parts[0].column if len(one.parts) == 1 and one.parts[0].level is not None else None


def _cells(one: Coefficient, robust: bool, ratios: bool) -> Iterator[Text]:
    classical, reported = one.classical, one.reported
    yield precise(one.estimate, error=min(classical.std_error, reported.std_error))
    if one.withheld or one.unbounded:
        return
    if ratios:
        ratio, low, high = (exp(min(value, LARGEST_LOG)) for value in one.told)
        yield [estimate(Interval(ratio, low, high, ""))] if one.parts else ""
    else:
        yield "" if one.standardised is None else statistic(one.standardised, 2)
    if robust:
        yield from (_limits(reported), p_value(reported.p_value))
        yield from (precise(reported.std_error), statistic(reported.df, 1))
    yield from (precise(classical.std_error), statistic(classical.t), p_value(classical.p_value), _limits(classical))


def _limits(inference: Inference) -> Text:
    return precise(inference.ci_low, inference.ci_high, error=inference.std_error)
