"""Fit one model, estimate what was planned, and check it."""

from report_pipeline.checks import judge_all
from report_pipeline.checks.context import CheckContext
from report_pipeline.config.model import ModelConfig
from report_pipeline.diagnostics.assumption_tests import run_tests
from report_pipeline.diagnostics.inflation import inflation
from report_pipeline.model import descriptives, textbook
from report_pipeline.model.design.selection import select_rows
from report_pipeline.model.effects import primary_effect, relations
from report_pipeline.model.fitted import fit_model
from report_pipeline.model.plan import AnalysisPlan
from report_pipeline.records.dataset import Dataset
from report_pipeline.records.results import ModelResults, Rows


def analyse_model(
    dataset: Dataset, model: ModelConfig, like: AnalysisPlan | None = None, predicts: bool = False
) -> tuple[ModelResults, CheckContext]:
    """The results, and the fit and tests that they came from."""
    selection = select_rows(dataset, model, model.columns)
    sample = selection.sample
    fit = fit_model(sample, model, like)
    related = relations(fit)
    context = CheckContext(dataset, selection, fit, related, run_tests(fit), inflation(fit), predicts=predicts)
    exclusions = dataset.exclusions + selection.exclusions
    results = ModelResults(
        model=model,
        variables=sample.variables,
        rows=Rows(dataset.rows_read, len(sample), exclusions, selection.missing, sample.subject_count()),
        procedure=descriptives.procedure(fit, dataset),
        coefficients=textbook.coefficients(fit),
        relations=related,
        primary=primary_effect(fit),
        primary_groups=descriptives.primary_groups(fit),
        checks=judge_all(context),
    )
    return results, context
