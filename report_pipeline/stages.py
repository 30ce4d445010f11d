"""From a typed table to everything known about it: the statistical stages in order."""

from functools import cache

from threadpoolctl import ThreadpoolController

from report_pipeline.checks import judge_all
from report_pipeline.checks.context import CheckContext
from report_pipeline.config.schema import Study
from report_pipeline.diagnostics.assumption_tests import run_tests
from report_pipeline.diagnostics.curves import curves
from report_pipeline.diagnostics.deletion import influential_rows
from report_pipeline.diagnostics.inflation import inflation
from report_pipeline.diagnostics.residual_plots import residual_plots
from report_pipeline.model import descriptives, textbook
from report_pipeline.model.design.sample import select_rows
from report_pipeline.model.effects import relations
from report_pipeline.model.fitted import fit_model
from report_pipeline.model.model_comparison import compared
from report_pipeline.model.prediction import predictions
from report_pipeline.provenance import provenance
from report_pipeline.records.dataset import Dataset
from report_pipeline.records.results import Results, Rows


def results_for(dataset: Dataset, study: Study) -> Results:
    # On tall, narrow matrices more threads only wait for one another, and their sums differ in the last digit.
    with _thread_pools().limit(limits=1, user_api="blas"):
        return _results(dataset, study)


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _results(dataset: Dataset, study: Study) -> Results:
    selection = select_rows(dataset, study.model, study.model.columns)
    sample = selection.sample
    fit = fit_model(sample, study.model)
    predicted = predictions(fit, study.cases)
    related, tests, collinearity = relations(fit), run_tests(fit), inflation(fit)
    checks = judge_all(CheckContext(dataset, selection, fit, related, tests, collinearity, predicts=bool(predicted)))
    return Results(
        title=study.title,
        model=study.model,
        variables=sample.variables,
        rows=Rows(dataset.rows_read, len(sample), dataset.exclusions + selection.exclusions, selection.missing),
        descriptives=descriptives.descriptives(sample, study.model.exposure),
        correlations=descriptives.correlations(sample),
        procedure=descriptives.procedure(fit, dataset),
        coefficients=textbook.coefficients(fit),
        fit=textbook.fit_statistics(fit),
        overall=textbook.overall_test(fit),
        anova=textbook.anova(fit),
        relations=related,
        predictions=predicted,
        compared=compared(fit, dataset, study),
        worked=textbook.worked_calculation(fit),
        tests=tests,
        collinearity=collinearity,
        influential=influential_rows(fit),
        checks=checks,
        curves=curves(fit),
        residual_plots=residual_plots(fit, checks),
        provenance=provenance(dataset.source, study),
    )
