"""Fit one model, estimate what was planned, and check it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from report_pipeline.analyses.complete_cases import with_complete_cases
from report_pipeline.checks import judge_all
from report_pipeline.checks.context import CheckContext
from report_pipeline.config.model import ModelConfig
from report_pipeline.diagnostics.assumption_tests import run_tests
from report_pipeline.diagnostics.inflation import inflation
from report_pipeline.memory import releasing_memory
from report_pipeline.model import textbook
from report_pipeline.model.description import descriptives
from report_pipeline.model.design.events import as_described, event_counts
from report_pipeline.model.design.selection import Selection, column_values, missing_in, select_rows
from report_pipeline.model.effects import primary_effect, relations
from report_pipeline.model.estimated import EstimatedModel
from report_pipeline.model.funnel import funnels
from report_pipeline.model.imputation.pooled import fit_analysis
from report_pipeline.model.planning.plan import AnalysisPlan, make_plan
from report_pipeline.records.dataset import Dataset
from report_pipeline.records.procedure import Rows
from report_pipeline.records.results import EstimateSet


@dataclass(frozen=True)
class ModelAnalysis:
    results: EstimateSet
    selection: Selection
    """Under imputation, with its gaps marked and with the columns that only help to fill them."""
    fit: EstimatedModel
    checked: CheckContext
    """Of the complete rows. Imputed values follow the model, and would hide its faults."""


def analyse_model(
    dataset: Dataset, model: ModelConfig, like: AnalysisPlan | None = None, predicts: bool = False
) -> ModelAnalysis:
    selection = select_rows(dataset, model, model.columns)
    fit = fit_analysis(selection.sample, make_plan(selection.sample.only(model.columns), model, like))
    results = estimate_set(dataset, selection, fit, described=True, drawn=like is None)
    results, complete, checked = with_complete_cases(dataset, selection, fit, results)
    judged = results.relations if checked is fit else relations(checked)
    with releasing_memory(8 * checked.cells):
        tests = run_tests(checked)
    context = CheckContext(dataset, complete, checked, judged, tests, inflation(checked), predicts, results)
    with releasing_memory(8 * checked.cells):
        checks = judge_all(context)
    return ModelAnalysis(replace(results, checks=checks), selection, fit, context)


def main_fit(dataset: Dataset, model: ModelConfig) -> EstimatedModel:
    """The model alone, for scoring new subjects after the report has been made."""
    sample = select_rows(dataset, model, model.columns).sample
    return fit_analysis(sample, make_plan(sample, model))


def estimate_set(
    dataset: Dataset,
    selection: Selection,
    fit: EstimatedModel,
    crude: bool = True,
    described: bool = False,
    drawn: bool = False,
) -> EstimateSet:
    """Everything that was planned, unchecked."""
    sample = fit.sample.only(fit.model.columns)
    # The coefficients come first: one pass finds all their degrees of freedom, which the slopes then share.
    coefficients = textbook.coefficients(fit)
    with releasing_memory(8 * fit.cells):
        related, primary = relations(fit, crude), primary_effect(fit)
    exclusions = dataset.exclusions + selection.exclusions
    events = event_counts(sample, fit.model.outcome)
    return EstimateSet(
        model=fit.model,
        variables=as_described(dataset, sample, fit.model.outcome),
        rows=Rows(dataset.rows_read, len(sample), exclusions, selection.missing, sample.subject_count(), *events),
        procedure=descriptives.procedure(fit, dataset),
        coefficients=coefficients,
        relations=related,
        funnels=funnels(fit),
        primary=primary,
        statistics=tuple(descriptives.of_any_model(dataset, selection, fit.plan, described)),
        fit=textbook.fit_statistics(fit),
        checks={},
        imputation=None,
        survival=fit.family.follow_up(fit, dataset, drawn) if described else None,
    )


def without_constants(dataset: Dataset, model: ModelConfig, columns: Iterable[str]) -> ModelConfig:
    """An analysis of women alone has no need of an adjustment for sex, and could not fit it."""
    recorded, constants = ~missing_in(column_values(dataset, model.outcome.column)), {}
    for name in columns:
        values = column_values(dataset, name)
        values = values[recorded & ~missing_in(values)]
        if len(values) and values.min() == values.max():
            constants[name] = bool(values[0] or dataset.variables[name].levels)
    kept = [entry for entry in model.predictors if constants.keys().isdisjoint(entry.columns)]
    if not (constants and kept):
        return model
    # In a model without an intercept, a constant column stood in for one.
    return model.with_predictors(kept).model_copy(update={"intercept": model.intercept or any(constants.values())})
