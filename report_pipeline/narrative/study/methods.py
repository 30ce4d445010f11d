"""The sentences of Methods on the further analyses."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from report_pipeline.narrative.finding import Finding, finding
from report_pipeline.narrative.overlays import about
from report_pipeline.narrative.study.answers import completed
from report_pipeline.narrative.study.definitions import definition, model_changes, terms
from report_pipeline.narrative.study.secondary import holm_count
from report_pipeline.records.results import Results


def further_analyses(results: Results) -> Iterator[Finding]:
    yield from model_definitions(results)
    yield from _secondary(results)
    yield from _sensitivity(results)
    yield from _subgroups(results)
    if results.equation and results.equation.validation.rmse is not None:
        folds = results.equation.validation.folds
        yield finding("study.methods.validation/folds" if folds else "study.methods.validation", folds=folds)


def model_definitions(results: Results) -> Iterator[Finding]:
    """What each model of `compare` adjusted the exposure for."""
    if not (results.compared and (exposure := results.model.exposure)):
        return
    for model in results.compared.models:
        if (other := model.results) and other.relations:
            held = tuple(terms(other.coefficients, other.variables, without=exposure))
            yield finding("compare.definition" if held else "compare.definition/crude", name=model.name, terms=held)


def secondary_definitions(results: Results) -> Iterator[Finding]:
    """One sentence for neighbouring outcomes whose model was changed in one way."""
    changed = [
        (one.outcome, model_changes(results, one, outcome=False)) for one in completed(results.secondary_outcomes)
    ]
    for changes, alike in groupby(changed, itemgetter(1)):
        if changes:
            yield definition(tuple(outcome for outcome, _ in alike), changes)


def sensitivity_definitions(results: Results) -> Iterator[Finding]:
    for extra in results.sensitivity:
        if extra.results:
            yield definition(finding("study.quoted", name=extra.name), model_changes(results, extra.results))


def _secondary(results: Results) -> Iterator[Finding]:
    if not (done := completed(results.secondary_outcomes)):
        return
    yield finding(
        "study.methods.secondary/one" if len(done) == 1 else "study.methods.secondary",
        outcomes=tuple(one.outcome for one in done),
    )
    yield from secondary_definitions(results)
    for scale, other in {other.scale: other for other in done}.items():
        yield about(
            other, finding("study.methods.scale", outcomes=tuple(it.outcome for it in done if it.scale == scale))
        )
    if (count := holm_count(results)) > 1 and not results.answering_funnel:
        yield finding("study.methods.holm", count=count)


def _sensitivity(results: Results) -> Iterator[Finding]:
    if count := len(completed(results.sensitivity)):
        yield finding("study.methods.sensitivity/one" if count == 1 else "study.methods.sensitivity", count=count)
        yield from sensitivity_definitions(results)
        yield finding("study.methods.held")


def _subgroups(results: Results) -> Iterator[Finding]:
    if not (variables := tuple(groups.variable for groups in results.subgroups if groups.levels)):
        return
    exposure, count = results.variables[results.relations[0].predictor], len(results.subgroups)
    yield finding(
        "study.methods.subgroups/one" if len(variables) == 1 else "study.methods.subgroups",
        variables=variables,
        exposure=exposure,
    )
    yield finding("study.methods.interaction")
    if results.primary and len(results.relations[0].effects) > 1:
        yield finding("study.methods.primary_only")
    if count > 1:
        yield finding("study.methods.bonferroni", count=count, alpha=1 - results.model.confidence)
