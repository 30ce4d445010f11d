"""The models of `compare`: the exposure's effect under each, as in a cohort paper's Table 2, and how well each fits."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from report_pipeline.narrative import scale
from report_pipeline.narrative.blocks import Block, Heading, Row, Text
from report_pipeline.narrative.finding import Finding, finding
from report_pipeline.narrative.report import Narrative
from report_pipeline.narrative.study.answers import estimand
from report_pipeline.narrative.study.definitions import terms
from report_pipeline.narrative.study.methods import model_definitions
from report_pipeline.narrative.tables.analyses import failure
from report_pipeline.narrative.tables.build import (
    count,
    estimate,
    fraction,
    p_value,
    precise,
    row,
    statistic,
    table,
    table_slots,
)
from report_pipeline.records.estimates import Comparison, Effect, Relation
from report_pipeline.records.fit import ComparedModel, FitStatistics, ModelComparison
from report_pipeline.records.results import Results

MOST_COLUMNS = 4


@dataclass(frozen=True)
class _Column:
    name: Finding
    size: int
    relation: Relation
    effects: Mapping[Comparison, Effect]


def effects(results: Results, narrative: Narrative) -> Iterator[Block]:
    if not (comparison := results.compared):
        return
    exposure, columns = results.model.exposure, _columns(comparison)
    if not exposure or len(columns) < 2:
        return
    yield Heading(finding("compare.heading"), 3, "models")
    held = tuple(terms(results.coefficients, results.variables, without=exposure))
    main = finding("compare.main_definition" if held else "compare.main_definition/crude", terms=held)
    values = table_slots(results) | {"exposure": results.variables[exposure], "unit": scale.unit_of_effects(results)}
    for start in range(0, len(columns), MOST_COLUMNS):
        shown = columns[start : start + MOST_COLUMNS]
        rows = [*_effect_rows(results, comparison, shown), *_test_rows(shown)]
        notes = {
            "values": True,
            "same_rows": True,
            "uncorrected": results.answering_funnel,
            "fewer": comparison.rows < results.rows.used,
            "logged": results.logged,
            "blank": any(column.effects.keys() != shown[0].effects.keys() for column in shown),
            "trend": any(column.relation.trend for column in shown),
        }
        headings: list[str | Finding] = ["comparison", finding("study.column.group_n"), *(one.name for one in shown)]
        counts = {"n": comparison.rows, "used": results.rows.used}
        yield table("models", headings, rows, notes, *model_definitions(results), main, **counts, **values)


def _columns(comparison: ModelComparison) -> list[_Column]:
    """The models that have the exposure, from the least adjusted to the most."""

    def column(name: Finding, fit: FitStatistics, relation: Relation, primary: Effect | None) -> _Column:
        found = (*relation.effects, *filter(None, [primary]))
        return _Column(name, fit.df_model, relation, {estimand(effect): effect for effect in found})

    columns = [
        column(finding("compare.name", name=model.name), model.fit, model.effects[0], model.primary)
        for model in comparison.models
        if model.effects
    ]
    main = column(finding("row.main_model"), comparison.main, comparison.main_effects[0], comparison.main_primary)
    return sorted([*columns, main], key=lambda one: one.size)


def _effect_rows(results: Results, comparison: ModelComparison, columns: Sequence[_Column]) -> Iterator[Row]:
    """Plain levels stand under their variable with their counts. A model that lacks a comparison has a blank."""
    variable = results.variables[str(results.model.exposure)]

    def cells(key: Comparison) -> list[Text]:
        return [estimate(scale.difference(results, one.effects[key])) if key in one.effects else "" for one in columns]

    keys = {key: effect.comparison for one in columns for key, effect in one.effects.items()}
    reference = next((key.start for key in keys if key.kind == "level"), None)

    def is_listed(key: Comparison) -> bool:
        return key.kind == "level" and not key.at and key.start == reference

    for listed, group in groupby(keys, is_listed):
        if listed:
            yield row(variable.heading)
            base = count(comparison.rows if variable.against_overall else comparison.counts.get(str(reference)))
            marks = (finding("cell.reference") if any(map(is_listed, one.effects)) else "" for one in columns)
            yield row(str(reference), base, *marks, indented=True)
        for key in group:
            if listed:
                yield row(str(key.end), count(comparison.counts.get(str(key.end))), *cells(key), indented=True)
            else:
                yield row(scale.label(results, keys[key]), count(comparison.rows), *cells(key))


def _test_rows(columns: Sequence[_Column]) -> Iterator[Row]:
    """In lists, as a p-value does not share the decimals of the estimates above it."""
    joint = any(one.relation.overall.df > 1 for one in columns)
    overall = ([p_value(one.relation.overall.p_value)] for one in columns)
    yield row(finding("compare.p/joint" if joint else "compare.p"), "", *overall)
    if any(one.relation.trend for one in columns):
        trends = ([p_value(one.relation.trend.p_value)] if one.relation.trend else "" for one in columns)
        yield row(finding("compare.trend"), "", *trends)


def fits(results: Results, narrative: Narrative) -> Iterator[Block]:
    if not (comparison := results.compared):
        return
    rows = [row(finding("row.main_model"), *_criteria(comparison.main))] if comparison.models else []
    rows += [row(model.name, *_criteria(model.fit), *_nested(model)) for model in comparison.models]
    columns = ["model", "adjusted_r_squared", "aic", "bic", "cv_rmse", "nested", "p", "reported_p"]
    notes = {"fewer": comparison.rows < results.rows.used, "reading": True}
    values = table_slots(results) | {"n": comparison.rows, "used": results.rows.used}
    yield table("compared", columns, rows, notes, *map(_listed, comparison.models), **values)
    yield from (failure(name, error) for name, error in comparison.failed.items())


def _listed(model: ComparedModel) -> Finding:
    listed = ", ".join(model.predictors)
    return finding("table.compared.model" if listed else "table.compared.empty", name=model.name, terms=listed)


def _criteria(fit: FitStatistics) -> list[Text]:
    return [fraction(fit.adj_r_squared), statistic(fit.aic, 1), statistic(fit.bic, 1), precise(fit.loo_rmse)]


def _nested(model: ComparedModel) -> list[Text]:
    if not (test := model.nested) or not model.nested_reported:
        return [finding("cell.not_nested")]
    f = finding("cell.f_test", df=test.df, df_error=round(test.df_denominator or 0), f=statistic(test.f, 2))
    return [statistic(None) if test.f is None else f, p_value(test.p_value), p_value(model.nested_reported.p_value)]
