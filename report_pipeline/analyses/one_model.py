"""Fit one model, estimate what was planned, and check it."""

from dataclasses import dataclass

from report_pipeline.checks import judge_all
from report_pipeline.checks.context import CheckContext
from report_pipeline.config.model import ModelConfig
from report_pipeline.diagnostics.assumption_tests import run_tests
from report_pipeline.diagnostics.inflation import inflation
from report_pipeline.errors import ModelError
from report_pipeline.memory import releasing_memory
from report_pipeline.model import textbook
from report_pipeline.model.description import descriptives, missing
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.design.selection import Selection, select_rows
from report_pipeline.model.effects import primary_effect, relations
from report_pipeline.model.estimated import EstimatedModel
from report_pipeline.model.fitted import FittedModel, fit_model
from report_pipeline.model.funnel import funnels
from report_pipeline.model.imputation.pooled import fit_analysis
from report_pipeline.model.planning.plan import AnalysisPlan, make_plan
from report_pipeline.records.dataset import Dataset
from report_pipeline.records.results import ModelResults, Rows


@dataclass(frozen=True)
class ModelAnalysis:
    results: ModelResults
    sample: Sample
    """Under imputation, with its gaps marked and with the columns that only help to fill them."""
    fit: EstimatedModel
    checked: CheckContext
    """Of the complete rows. Imputed values follow the model, and would hide its faults."""


def analyse_model(
    dataset: Dataset, model: ModelConfig, like: AnalysisPlan | None = None, predicts: bool = False
) -> ModelAnalysis:
    selection = select_rows(dataset, model, model.columns)
    imputed, sample = bool(selection.sample.gaps), selection.sample.only(model.columns)
    fit = fit_analysis(selection.sample if imputed else sample, make_plan(sample, model, like))
    # The coefficients come first: one pass finds all their degrees of freedom, which the slopes then share.
    coefficients = textbook.coefficients(fit)
    with releasing_memory(8 * fit.cells):
        related, primary = relations(fit), primary_effect(fit)
    complete, checked, judged, imputation = selection, fit.fits[0], related, None
    if model.impute:
        complete, checked = _complete_cases(dataset, fit)
    if imputed:
        effects = [*filter(None, [primary]), *(effect for relation in related for effect in relation.effects)]
        imputation = missing.imputation(selection.sample, fit, checked, effects)
        judged = relations(checked)
    with releasing_memory(8 * checked.cells):
        tests = run_tests(checked)
    context = CheckContext(dataset, complete, checked, judged, tests, inflation(checked), predicts, imputation)
    with releasing_memory(8 * checked.cells):
        checks = judge_all(context)
    exclusions = dataset.exclusions + selection.exclusions
    results = ModelResults(
        model=model,
        variables=sample.variables,
        rows=Rows(dataset.rows_read, len(sample), exclusions, selection.missing, sample.subject_count()),
        procedure=descriptives.procedure(fit, dataset),
        coefficients=coefficients,
        relations=related,
        funnels=funnels(fit),
        primary=primary,
        primary_groups=descriptives.primary_groups(sample, fit.plan),
        checks=checks,
        imputation=imputation,
    )
    return ModelAnalysis(results, selection.sample, fit, context)


def _complete_cases(dataset: Dataset, fit: EstimatedModel) -> tuple[Selection, FittedModel]:
    """The complete rows and their fit, which is `fit` itself where there was nothing to impute."""
    try:
        complete = select_rows(dataset, fit.model, fit.model.columns, impute=False)
        return complete, fit if isinstance(fit, FittedModel) else fit_model(complete.sample, fit.model, fit.plan)
    except ModelError as error:
        raise error.within("on the complete rows, which the checks use") from None
