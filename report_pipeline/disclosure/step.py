"""The rules in order."""

from collections.abc import Callable
from dataclasses import replace

from report_pipeline.config.schema import Config, Study
from report_pipeline.disclosure import before_fitting
from report_pipeline.disclosure.attendance import telling_visits, without_few_seen
from report_pipeline.disclosure.census import Census, census_of
from report_pipeline.disclosure.fields import by_declared_rules
from report_pipeline.disclosure.individuals import without_cut_points, without_individuals
from report_pipeline.disclosure.periods import without_small_periods
from report_pipeline.disclosure.rewriting import reasons_in, rewritten
from report_pipeline.disclosure.small_groups import without_small_groups
from report_pipeline.disclosure.small_site import without_figures
from report_pipeline.disclosure.suppression import without_rows
from report_pipeline.errors import ModelError
from report_pipeline.records.dataset import Dataset
from report_pipeline.records.privacy import Privacy
from report_pipeline.records.results import EstimateSet, Results


def disclosed(dataset: Dataset, study: Study, analyse: Callable[[Dataset, Study], Results]) -> Results:
    """The results of `analyse` that may be shown."""
    min_count, hide = study.privacy.min_count, study.privacy.hides_individuals
    census = census_of(dataset, study)
    try:
        safe, moved = before_fitting.prepared(census, study)
        results = analyse(safe, study)
        if (noticed := census_of(dataset, study, results.checks)).counted_by != census.counted_by:
            census, before = noticed, safe
            safe, moved = before_fitting.prepared(census, study)
            results = results if safe.variables == before.variables else analyse(safe, study)
    except ModelError as error:
        raise before_fitting.without_counts(error, census, study) from None
    census = replace(census, dataset=safe).of(results.statistics)
    if hide and census.is_small():
        shown = by_declared_rules(without_figures(results), study.privacy)
        return replace(shown, privacy=Privacy(min_count, hide, ("small_site",)))
    shown = _shown(results, census, study)
    reasons = tuple(sorted(set(reasons_in(shown))))
    groups = (*shown.described_as("analysed"), *shown.primary_groups)
    sizes = tuple((group.n, group.typical_outcome) for group in groups)
    in_answer = set(reasons_in((shown.primary, shown.relations, shown.funnels, sizes)))
    touches_answer = bool(in_answer & {"small_group", "small_estimate"})
    return replace(shown, privacy=Privacy(min_count, hide, reasons, moved, touches_answer))


def _shown(results: Results, census: Census, study: Study) -> Results:
    hide, shown = study.privacy.hides_individuals, results
    if census.min_count:
        census = replace(census, telling=telling_visits(results, census))
        shown = without_small_groups(shown, census, hide, study.data.stack if isinstance(study, Config) else None)
        shown = without_few_seen(shown, census)
    if census.min_count and shown.over_time:
        charted, adjusted = census.of(results.statistics, "complete"), bool(study.model.predictors)
        shown = replace(shown, over_time=without_small_periods(shown.over_time, charted, adjusted))
    if hide:
        shown = without_individuals(shown, census, census.of(results.statistics, "complete"))
        shown = without_cut_points(shown, census, study.derive)
    shown = rewritten(
        shown,
        lambda one: replace(one, statistics=without_rows(one.statistics)) if isinstance(one, EstimateSet) else one,
    )
    return by_declared_rules(shown, study.privacy)
