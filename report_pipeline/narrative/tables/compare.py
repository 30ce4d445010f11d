"""The models of `compare`: the exposure's effect under each, as in a cohort paper's Table 2, and how well each fits."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from report_pipeline.config.terms import as_typed
from report_pipeline.narrative import labels, scale
from report_pipeline.narrative.blocks import Block, Cell, Heading, Row, Text
from report_pipeline.narrative.finding import Finding, finding
from report_pipeline.narrative.report import Narrative
from report_pipeline.narrative.study.definitions import terms
from report_pipeline.narrative.study.methods import model_definitions
from report_pipeline.narrative.tables.analyses import failure, main_name
from report_pipeline.narrative.tables.build import (
    count,
    estimate,
    p_value,
    row,
    statistic,
    table,
    table_slots,
)
from report_pipeline.narrative.tables.fit import figures_of
from report_pipeline.records.estimates import Comparison, Effect
from report_pipeline.records.fit import FitStatistics, LikelihoodFit
from report_pipeline.records.results import EstimateSet, ExtraAnalysis, ModelComparison, Results

MOST_COLUMNS = 4
CRITERIA = ("column.adjusted_r_squared", "column.aic", "column.bic", "column.cv_rmse")


def effects(results: Results, narrative: Narrative) -> Iterator[Block]:
    if not (comparison := results.compared):
        return
    exposure, columns, used = results.model.exposure, _columns(comparison), comparison.main.rows.used
    if not exposure or len(columns) < 2:
        return
    yield Heading(finding("compare.heading"), 3, "models")
    held = tuple(terms(results.coefficients, results.variables, without=exposure))
    main = finding("compare.main_definition" if held else "compare.main_definition/crude", terms=held)
    if name := results.model.name:
        main = finding("compare.definition" if held else "compare.definition/crude", name=name, terms=held)
    values = table_slots(results) | {"exposure": results.variables[exposure], "unit": scale.unit_of_effects(results)}
    for start in range(0, len(columns), MOST_COLUMNS):
        names, shown = zip(*columns[start : start + MOST_COLUMNS], strict=True)
        rows = [*_effect_rows(results, comparison, shown), *_test_rows(shown)]
        notes = {
            "table.models.values": True,
            "table.models.same_rows": True,
            "table.models.uncorrected": results.answering_funnel,
            "table.models.fewer": used < results.rows.used,
            "table.models.scale": True,
            "table.models.blank": any(_effects(other).keys() != _effects(shown[0]).keys() for other in shown),
            "table.models.trend": any(other.relations[0].trend for other in shown),
        }
        headings: list[str | Finding] = ["column.comparison", finding("study.column.group_n"), *names]
        counts = {"n": used, "used": results.rows.used}
        yield table(
            "table.models.caption", headings, rows, notes, *model_definitions(results), main, **counts, **values
        )


def _columns(comparison: ModelComparison) -> list[tuple[Finding, EstimateSet]]:
    """The models that have the exposure, from the least adjusted to the most."""
    named = [(finding("compare.name", name=one.name), other) for one, other in comparison.fitted]
    named.append((main_name(comparison.main, "row.main_model"), comparison.main))
    return sorted((pair for pair in named if pair[1].relations), key=lambda pair: len(pair[1].coefficients))


def _effects(results: EstimateSet) -> dict[Comparison, Effect]:
    return {effect.comparison.estimand: effect for effect in (*results.effects, *results.answer)}


def _effect_rows(results: Results, comparison: ModelComparison, models: Sequence[EstimateSet]) -> Iterator[Row]:
    """Plain levels stand under their variable with their counts. A model that lacks a comparison has a blank."""
    variable, used = results.variables[str(results.model.exposure)], comparison.main.rows.used
    columns = list(map(_effects, models))

    def cells(key: Comparison) -> list[Text]:
        return [estimate(scale.difference(results, one[key])) if key in one else "" for one in columns]

    keys = {key: effect.comparison for one in columns for key, effect in one.items()}
    reference = next((key.start for key in keys if key.kind == "level"), None)

    def is_listed(key: Comparison) -> bool:
        return key.kind == "level" and not key.at and key.start == reference

    for listed, group in groupby(keys, is_listed):
        if listed:
            yield row(variable.heading)
            base = count(used if variable.against_overall else comparison.counts.get(str(reference)))
            marks = (finding("cell.reference") if any(map(is_listed, one)) else "" for one in columns)
            yield row(str(reference), base, *marks, indented=True)
        for key in group:
            if listed:
                yield row(str(key.end), count(comparison.counts.get(str(key.end))), *cells(key), indented=True)
            else:
                yield row(labels.label(results, keys[key]), count(used), *cells(key))


def _test_rows(models: Sequence[EstimateSet]) -> Iterator[Row]:
    """In lists, as a p-value does not share the decimals of the estimates above it."""
    columns = [other.relations[0] for other in models]
    joint = any(one.overall.df > 1 for one in columns)
    overall = ([p_value(one.overall.p_value)] for one in columns)
    yield row(finding("compare.p/joint" if joint else "compare.p"), "", *overall)
    if any(one.trend for one in columns):
        trends = ([p_value(one.trend.p_value)] if one.trend else "" for one in columns)
        yield row(finding("compare.trend"), "", *trends)


def fits(results: Results, narrative: Narrative) -> Iterator[Block]:
    if not (comparison := results.compared):
        return
    fitted, used = comparison.fitted, comparison.main.rows.used
    criteria = _criteria(comparison.main.fit)
    rows = [row(main_name(comparison.main, "row.main_model"), *criteria.values())] if fitted else []
    rows += [row(one.name, *(_criteria(it.fit).get(key, "") for key in criteria), *_nested(one)) for one, it in fitted]
    columns = ["column.model", *criteria, "column.nested", "column.p", "column.reported_p"]
    notes = {"table.compared.fewer": used < results.rows.used, "table.compared.reading": True}
    values = table_slots(results) | {"n": used, "used": results.rows.used}
    yield table(
        "table.compared.caption", columns, rows, notes, *(_listed(one.name, other) for one, other in fitted), **values
    )
    yield from (failure(one.name, one.error) for one in comparison.models if one.error)


def _listed(name: str, other: EstimateSet) -> Finding:
    listed = ", ".join(map(as_typed, other.model.predictors))
    return finding("table.compared.model" if listed else "table.compared.empty", name=name, terms=listed)


def _criteria(fit: FitStatistics | LikelihoodFit) -> dict[str, Cell]:
    cells = figures_of(fit)
    return cells if isinstance(fit, LikelihoodFit) else {key: cells[key] for key in CRITERIA}


def _nested(model: ExtraAnalysis) -> list[Text]:
    if not (test := model.nested) or not model.nested_reported:
        return [finding("cell.not_nested")]
    sizes = {"f": statistic(test.f, 2), "chi_squared": statistic(test.f and test.f * test.df, 2)}
    f = finding("cell.f_test", df=test.df, df_error=round(min(test.df_denominator or 0, 1e15)), **sizes)
    return [statistic(None) if test.f is None else f, p_value(test.p_value), p_value(model.nested_reported.p_value)]
