"""How well the model fits: the analysis of variance and the measures of fit."""

from collections.abc import Iterator

from report_pipeline.narrative import labels
from report_pipeline.narrative.blocks import Block, Cell, Text
from report_pipeline.narrative.finding import finding
from report_pipeline.narrative.report import Narrative
from report_pipeline.narrative.tables.build import count, fraction, p_value, precise, row, statistic, table, table_slots
from report_pipeline.records.fit import FitStatistics, LikelihoodFit
from report_pipeline.records.results import Results


def anova(results: Results, narrative: Narrative) -> Iterator[Block]:
    if not results.anova:
        return
    fit, terms = results.fit, results.anova if results.fit.df_model > 1 else ()
    if isinstance(fit, LikelihoodFit):
        return
    overall = statistic(fit.f), p_value(fit.f_p_value)
    rows = [row(finding("row.regression"), *_squares(fit.ss_regression, fit.df_model), *overall)]
    for one in terms:
        tests = statistic(one.f), p_value(one.p_value), p_value(one.reported.p_value), fraction(one.partial_r_squared)
        rows.append(row(labels.term(results, one.parts), *_squares(one.sum_sq, one.df), *tests, indented=True))
    rows.append(row(finding("row.error"), *_squares(fit.ss_error, fit.df_residual)))
    rows.append(row(finding("row.total"), *_squares(fit.ss_total, fit.df_model + fit.df_residual)[:2]))
    columns = ["column.source", "column.squares", "column.df", "column.mean_square", "column.f", "column.p"]
    if terms:
        columns += ["column.reported_p", "column.partial"]
    notes = {
        "table.anova.perfect": fit.perfect,
        "table.anova.critical": not fit.perfect,
        "table.anova.terms": terms,
        "table.anova.untested": any(one.reported.p_value is None for one in terms),
        "table.anova.uncentred": not fit.centred,
    }
    yield table("table.anova.caption", columns, rows, notes, critical=statistic(fit.critical_f), **table_slots(results))


def measures(results: Results, narrative: Narrative) -> Iterator[Block]:
    fit, unit, cells = results.fit, results.outcome.unit, figures_of(results.fit)
    if isinstance(fit, LikelihoodFit):
        said = {"table.likelihood.c_statistic": fit.c_statistic, "table.likelihood.dispersion": fit.dispersion}
        said["table.likelihood.undefined"] = fit.aic is None
        yield table("table.likelihood.caption", cells, [row(*cells.values())], said)
        return
    errors = "table.fit.unit" if unit else "table.fit.no_unit"
    notes = {
        "table.fit.names": True,
        errors: True,
        "table.fit.uncentred": not fit.centred,
        "table.fit.undefined": fit.reason,
    }
    yield table("table.fit.caption", cells, [row(*cells.values())], notes, unit=unit, reason=fit.reason)


def figures_of(fit: FitStatistics | LikelihoodFit) -> dict[str, Cell]:
    """By the key of each figure's heading."""
    if isinstance(fit, LikelihoodFit):
        cells = {"column.deviance": statistic(fit.deviance, 1)}
        cells |= {} if fit.c_statistic is None else {"column.c_statistic": fraction(fit.c_statistic, 3)}
        cells |= {} if fit.dispersion is None else {"column.dispersion": statistic(fit.dispersion, 2)}
    else:
        cells = {} if fit.r is None else {"column.r": fraction(fit.r)}
        cells |= {"column.r_squared": fraction(fit.r_squared), "column.adjusted_r_squared": fraction(fit.adj_r_squared)}
        cells |= {"column.see": precise(fit.residual_se), "column.rmse": precise(fit.rmse)}
        cells |= {"column.mae": precise(fit.mae), "column.cv_rmse": precise(fit.loo_rmse)}
    return cells | {"column.aic": statistic(fit.aic, 1), "column.bic": statistic(fit.bic, 1)}


def _squares(total: float, df: int) -> list[Text]:
    return [Cell("squares", (total,)), count(df), Cell("squares", (total / df,))]
