"""How well the model fits: the analysis of variance and the measures of fit."""

from collections.abc import Iterator

from report_pipeline.narrative import scale
from report_pipeline.narrative.blocks import Block, Cell, Text
from report_pipeline.narrative.finding import finding
from report_pipeline.narrative.report import Narrative
from report_pipeline.narrative.tables.build import count, fraction, p_value, precise, row, statistic, table, table_slots
from report_pipeline.records.results import Results


def anova(results: Results, narrative: Narrative) -> Iterator[Block]:
    fit, terms = results.fit, results.anova if results.fit.df_model > 1 else ()
    overall = statistic(fit.f), p_value(fit.f_p_value)
    rows = [row(finding("row.regression"), *_squares(fit.ss_regression, fit.df_model), *overall)]
    for one in terms:
        tests = statistic(one.f), p_value(one.p_value), p_value(one.reported.p_value), fraction(one.partial_r_squared)
        rows.append(row(scale.term(results, one.parts), *_squares(one.sum_sq, one.df), *tests, indented=True))
    rows.append(row(finding("row.error"), *_squares(fit.ss_error, fit.df_residual)))
    rows.append(row(finding("row.total"), *_squares(fit.ss_total, fit.df_model + fit.df_residual)[:2]))
    columns = ["source", "squares", "df", "mean_square", "f", "p"]
    if terms:
        columns += ["reported_p", "partial"]
    notes = {
        "perfect": fit.perfect,
        "critical": not (fit.perfect or results.imputation),
        "terms": terms,
        "untested": any(one.reported.p_value is None for one in terms),
        "uncentred": not fit.centred,
    }
    yield table("anova", columns, rows, notes, critical=statistic(fit.critical_f), **table_slots(results))


def measures(results: Results, narrative: Narrative) -> Iterator[Block]:
    fit, unit = results.fit, results.outcome.unit
    cells = {"r": fraction(fit.r)} if fit.r is not None else {}
    cells |= {"r_squared": fraction(fit.r_squared), "adjusted_r_squared": fraction(fit.adj_r_squared)}
    cells |= {"see": precise(fit.residual_se), "rmse": precise(fit.rmse), "mae": precise(fit.mae)}
    cells |= {"cv_rmse": precise(fit.loo_rmse), "aic": statistic(fit.aic, 1), "bic": statistic(fit.bic, 1)}
    errors = "logged" if results.logged else "unit" if unit else "no_unit"
    notes = {"names": True, errors: True, "uncentred": not fit.centred, "undefined": fit.reason}
    yield table("fit", cells, [row(*cells.values())], notes, unit=unit, reason=fit.reason)


def _squares(total: float, df: int) -> list[Text]:
    return [Cell("squares", (total,)), count(df), Cell("squares", (total / df,))]
