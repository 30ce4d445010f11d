"""The model as a table that can be applied from the page, with its cross-validated error."""

from collections.abc import Iterator
from functools import reduce

from report_pipeline.narrative import labels, scale
from report_pipeline.narrative.blocks import Block, Cell, Paragraph
from report_pipeline.narrative.finding import Amount, Finding, Keys, Reading, finding
from report_pipeline.narrative.tables import coefficients
from report_pipeline.narrative.tables.build import fraction, precise, row, table
from report_pipeline.records.prediction import Equation, Factor, Validation
from report_pipeline.records.privacy import Unbounded
from report_pipeline.records.results import Results

MOST_TERMS = 60
LEFT_OUT = Keys("predict.left_out.rows", "predict.left_out.clusters", "predict.left_out.fellows")


def equation(results: Results, fitted: Equation) -> Iterator[Block]:
    if not fitted.terms:
        yield Paragraph(_error(results, fitted.validation))
        yield Paragraph(
            finding("predict.unbounded" if isinstance(fitted.example_total, Unbounded) else "privacy.equation")
        )
        return
    factors = [factor for term in fitted.terms for factor in term.factors]
    levels = any(factor.level is not None for factor in factors)
    if _is_plain(results, factors):
        how = finding("predict.plain/levels" if levels else "predict.plain")
        yield Paragraph([how, _example(results, fitted), _error(results, fitted.validation)])
        return
    yield Paragraph(_error(results, fitted.validation))
    if len(fitted.terms) > MOST_TERMS:
        yield Paragraph(finding("predict.too_long", count=len(fitted.terms)))
        return
    # In a list, each coefficient keeps the digits that it needs.
    rows = [row(_term(results, one.factors), [precise(one.coefficient, error=one.resolution)]) for one in fitted.terms]
    notes = {
        "table.equation.total": True,
        "table.equation.levels": levels,
        "table.equation.truncated": any(factor.truncated for factor in factors),
        "table.equation.log": any(factor.log for factor in factors),
    }
    columns = [finding("predict.column.term"), finding("predict.column.coefficient")]
    yield table("table.equation.caption", columns, rows, notes, _example(results, fitted), outcome=results.outcome)


def _is_plain(results: Results, factors: list[Factor]) -> bool:
    """Whether the equation that every report prints can be applied as it stands."""
    return scale.is_plain_sum(results, factors) and len(results.coefficients) <= coefficients.MOST_TERMS


def _error(results: Results, validation: Validation) -> Finding:
    if validation.rmse is None:
        return finding("predict.no_error")
    error, spread = (scale.error_size(results, size) for size in (validation.rmse, validation.outcome_sd))
    left_out = "rows" if not results.procedure.clusters else "clusters" if validation.folds else "fellows"
    column = results.model.grouped_by(results.provenance.source.subject)
    tried = finding(LEFT_OUT(left_out), column=column)
    return finding("predict.error", error=error, spread=spread, c=fraction(validation.c_statistic, 2), tried=tried)


def _term(results: Results, factors: tuple[Factor, ...]) -> Finding:
    if not factors:
        return finding("predict.constant")
    named = (_factor(results, factor) for factor in factors)
    return reduce(lambda first, rest: finding("term.product", first=first, rest=rest), named)


def _factor(results: Results, factor: Factor) -> Finding:
    variable = results.variables[factor.column]
    if factor.level is not None:
        return finding("predict.level", predictor=variable, level=factor.level)
    key = "predict.number/date" if variable.date_origin else "predict.number"
    said = finding(key, predictor=variable, origin=Reading(variable, 0.0))
    if factor.log:
        said = finding("predict.log", base=said)
    if factor.shift:
        by = Cell("sum", (abs(factor.shift),))
        said = finding("predict.shifted/up" if factor.shift < 0 else "predict.shifted", base=said, by=by)
    if factor.truncated:
        return finding("predict.truncated", base=said)
    if factor.power > 1:
        return finding("predict.power", base=said, power=factor.power)
    return finding("predict.bracketed", base=said) if factor.shift else said


def _example(results: Results, fitted: Equation) -> Finding:
    total, step = fitted.example_total, (fitted.validation.rmse or fitted.validation.outcome_sd) / 10
    mean = float(results.scale.in_outcome_units(total))
    predicted = Amount(mean, results.scale.change(total, step), results.outcome.unit)
    if results.scale.noun:
        step, mean = 0.05, results.scale.factor * mean
        predicted = Amount(mean, mean / 10, scale.own_unit(results))
    return finding(
        "predict.example",
        at=labels.setting(results, fitted.example),
        total=Amount(total, step),
        value=predicted,
    )
