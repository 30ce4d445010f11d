"""Describe the rows with missing values, and the values that were imputed."""

from collections.abc import Iterator, Sequence

import numpy as np

from report_pipeline.model import Array
from report_pipeline.model.description.statistics import Members, figures
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.design.selection import Selection
from report_pipeline.model.estimated import EstimatedModel
from report_pipeline.model.fitted import FittedModel
from report_pipeline.model.imputation.chained_equations import weaknesses
from report_pipeline.model.planning.support import has_rows
from report_pipeline.model.textbook import coefficients
from report_pipeline.records.dataset import Dataset
from report_pipeline.records.descriptives import Group, Population, Statistic
from report_pipeline.records.estimates import Effect
from report_pipeline.records.missing import Imputation


def of_left_out(dataset: Dataset, complete: Selection) -> Iterator[Statistic]:
    """The rows with every value beside those with a gap, in what was recorded for each."""
    sides: dict[Population, Array] = {
        "complete": complete.complete,
        "incomplete": ~complete.complete & dataset.eligible,
    }
    for population, mask in sides.items() if complete.incomplete else ():
        members = Members(dataset, mask, population, as_read=True)
        yield members.size("n", len(members.group.rows))
        yield from members.described(map(dataset.variables.__getitem__, complete.sample.columns), brief=True)


def of_imputed(dataset: Dataset, selection: Selection, complete: Selection, fit: EstimatedModel) -> Iterator[Statistic]:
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


def imputation(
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
        weakness=next(weaknesses(sample, pooled.fits[0].sample, pooled.model, pooled.interpreted), None),
    )
