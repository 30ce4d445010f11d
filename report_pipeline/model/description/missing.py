"""Describe the rows with missing values, and the values that were imputed."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from report_pipeline.model import Array
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.design.selection import Selection, column_values, missing_in
from report_pipeline.model.estimated import EstimatedModel
from report_pipeline.model.fitted import FittedModel
from report_pipeline.model.imputation.chained_equations import weaknesses
from report_pipeline.model.planning.support import has_rows
from report_pipeline.model.textbook import coefficients
from report_pipeline.records.dataset import Dataset, Variable
from report_pipeline.records.estimates import Effect
from report_pipeline.records.missing import ColumnSummary, Imputation, LeftOut


def left_out(dataset: Dataset, selection: Selection) -> LeftOut | None:
    if not selection.incomplete:
        return None
    columns = selection.sample.columns
    lost = ~selection.complete & dataset.eligible
    complete, incomplete = (
        {name: _summary(column_values(dataset, name)[rows], dataset.variables[name]) for name in columns}
        for rows in (selection.complete, lost)
    )
    return LeftOut(len(selection.sample), selection.incomplete, complete, incomplete)


def imputation(
    sample: Sample, pooled: EstimatedModel, complete_cases: FittedModel, effects: Sequence[Effect]
) -> Imputation:
    variables = sample.variables
    drawn = {
        name: np.concatenate([fit.sample.columns[name][rows] for fit in pooled.fits])
        for name, rows in sample.gaps.items()
    }
    comparisons = dict.fromkeys(effect.comparison for effect in effects)
    return Imputation(
        times=len(pooled.fits),
        rows=len(sample),
        complete_rows=len(complete_cases.sample),
        variables=variables,
        observed={name: _summary(sample.columns[name][sample.recorded(name)], variables[name]) for name in drawn},
        imputed={
            name: replace(_summary(values, variables[name]), n=len(sample.gaps[name])) for name, values in drawn.items()
        },
        missing_information=max(effect.reported.missing_information or 0.0 for effect in effects),
        complete_case_coefficients=coefficients(complete_cases),
        complete_case_effects=complete_cases.effects(
            [item for item in comparisons if has_rows(complete_cases.sample, item)]
        ),
        weakness=next(weaknesses(sample, pooled.fits[0].sample, pooled.model, pooled.interpreted), None),
    )


def _summary(values: Array, variable: Variable) -> ColumnSummary:
    values = values[~missing_in(values)]
    if not len(values):
        return ColumnSummary(0)
    if variable.levels:
        shares = np.bincount(values, minlength=len(variable.levels)) / len(values)
        return ColumnSummary(len(values), shares=dict(zip(variable.levels, shares.tolist(), strict=True)))
    return ColumnSummary(len(values), float(values.mean()), float(values.std(ddof=1)) if len(values) > 1 else None)
