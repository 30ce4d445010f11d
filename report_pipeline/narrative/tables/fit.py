"""How well the model fits: the analysis of variance, the measures of fit, and other models on the same rows."""

from collections.abc import Iterator

from report_pipeline.narrative import scale
from report_pipeline.narrative.blocks import Block, Cell, Text
from report_pipeline.narrative.finding import finding
from report_pipeline.narrative.report import Narrative
from report_pipeline.narrative.tables.build import count, figure, fraction, p_value, row, slots, statistic, table
from report_pipeline.records.estimates import ComparedModel, FitStatistics
from report_pipeline.records.results import Results


def anova(results: Results, narrative: Narrative) -> Iterator[Block]:
    fit, terms = results.fit, results.anova if results.fit.df_model > 1 else ()
    rows = [
        row(
            finding("row.regression"),
            *_squares(fit.ss_regression, fit.df_model),
            statistic(fit.f),
            p_value(fit.f_p_value),
        )
    ]
    for one in terms:
        tests = statistic(one.f), p_value(one.p_value), p_value(one.reported.p_value), fraction(one.partial_r_squared)
        rows.append(row(scale.term(results, one.parts), *_squares(one.sum_sq, one.df), *tests, indented=True))
    rows.append(row(finding("row.error"), *_squares(fit.ss_error, fit.df_residual)))
    rows.append(row(finding("row.total"), *_squares(fit.ss_total, fit.df_model + fit.df_residual)[:2]))
    columns = ["source", "squares", "df", "mean_square", "f", "p", *["reported_p", "partial"] * bool(terms)]
    notes = {
        "perfect" if fit.perfect else "critical": True,
        "terms": terms,
        "untested": any(one.reported.p_value is None for one in terms),
        "uncentred": not fit.centred,
    }
    yield table("anova", columns, rows, notes, critical=statistic(fit.critical_f), **slots(results))


def measures(results: Results, narrative: Narrative) -> Iterator[Block]:
    fit, unit = results.fit, results.outcome.unit
    cells = {"r": fraction(fit.r)} if fit.r is not None else {}
    cells |= {"r_squared": fraction(fit.r_squared), "adjusted_r_squared": fraction(fit.adj_r_squared)}
    cells |= {"see": figure(fit.residual_se), "rmse": figure(fit.rmse), "mae": figure(fit.mae)}
    cells |= {"cv_rmse": figure(fit.loo_rmse), "aic": statistic(fit.aic, 1), "bic": statistic(fit.bic, 1)}
    errors = "logged" if results.logged else "unit" if unit else "no_unit"
    notes = {"names": True, errors: True, "uncentred": not fit.centred, "undefined": fit.reason}
    yield table("fit", cells, [row(*cells.values())], notes, unit=unit, reason=fit.reason)


def compared(results: Results, narrative: Narrative) -> Iterator[Block]:
    if not (comparison := results.compared):
        return
    rows = [row(finding("row.main_model"), *_criteria(comparison.main))]
    rows += [row(model.name, *_criteria(model.fit), *_nested(model)) for model in comparison.models]
    columns = ["model", "adjusted_r_squared", "aic", "bic", "cv_rmse", "nested", "p", "reported_p"]
    notes = {"fewer": comparison.rows < results.rows.used, "reading": True}
    listed = [
        finding(
            f"table.compared.{'model' if one.predictors else 'empty'}", name=one.name, terms=", ".join(one.predictors)
        )
        for one in comparison.models
    ]
    yield table("compared", columns, rows, notes, *listed, n=comparison.rows, used=results.rows.used, **slots(results))


def _squares(total: float, df: int) -> list[Text]:
    return [Cell("squares", (total,)), count(df), Cell("squares", (total / df,))]


def _criteria(fit: FitStatistics) -> list[Text]:
    return [fraction(fit.adj_r_squared), statistic(fit.aic, 1), statistic(fit.bic, 1), figure(fit.loo_rmse)]


def _nested(model: ComparedModel) -> list[Text]:
    if not (test := model.nested) or not model.nested_reported:
        return [finding("cell.not_nested")]
    f = finding("cell.f_test", df=test.df, df_error=round(test.df_denominator or 0), f=statistic(test.f, 2))
    return [statistic(None) if test.f is None else f, p_value(test.p_value), p_value(model.nested_reported.p_value)]
