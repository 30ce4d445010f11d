"""The complete rows, on which the checks are run, and what imputation added to them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from report_pipeline.errors import ModelError
from report_pipeline.model.description.statistics import Members, figures
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.design.selection import Selection, select_rows
from report_pipeline.model.estimated import EstimatedModel
from report_pipeline.model.fitted import FittedModel, fit_model
from report_pipeline.model.imputation.weaknesses import weaknesses
from report_pipeline.model.planning.support import has_rows
from report_pipeline.model.textbook import coefficients
from report_pipeline.records.dataset import Dataset
from report_pipeline.records.descriptives import Group, Statistic
from report_pipeline.records.estimates import Effect
from report_pipeline.records.missing import Imputation
from report_pipeline.records.results import EstimateSet


def with_complete_cases(
    dataset: Dataset, selection: Selection, fit: EstimatedModel, results: EstimateSet
) -> tuple[EstimateSet, Selection, FittedModel]:
    """The results with an account of any imputation; the complete rows; and their fit, which may be `fit` itself."""
    if not fit.model.impute:
        return results, selection, fit.fits[0]
    try:
        complete = select_rows(dataset, fit.model, fit.model.columns, impute=False)
        if isinstance(fit, FittedModel):
            return results, complete, fit
        checked = fit_model(complete.sample, fit.model, fit.plan)
    except ModelError as error:
        raise error.within("on the complete rows, which the checks use") from None
    imputation = _summary(selection.sample, fit, checked, results.every_effect)
    statistics = (*results.statistics, *_drawn_values(dataset, selection, complete, fit))
    return replace(results, statistics=statistics, imputation=imputation), complete, checked


def _drawn_values(
    dataset: Dataset, selection: Selection, complete: Selection, fit: EstimatedModel
) -> Iterator[Statistic]:
    """The values that were drawn, over all the completed data sets, beside those that were seen."""
    sample = selection.sample
    yield Members(dataset, complete.complete, "complete").size("n", len(complete.sample))
    observed = Members(dataset, selection.complete, "observed", as_read=True)
    yield from observed.described(map(sample.variables.__getitem__, sample.gaps), brief=True)
    for name, rows in sample.gaps.items():
        group = Group("imputed", None, sample.row_numbers[rows])
        drawn = np.concatenate([one.sample.columns[name][rows] for one in fit.fits])
        yield Statistic(group, name, "recorded", len(rows), "size")
        values = Sample({name: drawn}, sample.variables, np.arange(len(drawn)), None, False)
        yield from (Statistic(group, name, *figure) for figure in figures(values, sample.variables[name], brief=True))


def _summary(
    sample: Sample, pooled: EstimatedModel, complete_cases: FittedModel, effects: Sequence[Effect]
) -> Imputation:
    comparisons = dict.fromkeys(effect.comparison for effect in effects)
    return Imputation(
        times=len(pooled.fits),
        rows=len(sample),
        complete_rows=len(complete_cases.sample),
        variables=sample.variables,
        missing_information=max(effect.reported.missing_information or 0.0 for effect in effects),
        complete_case_coefficients=coefficients(complete_cases),
        complete_case_effects=complete_cases.effects(
            [item for item in comparisons if has_rows(complete_cases.sample, item)]
        ),
        weakness=next(weaknesses(pooled, effects), None),
    )
