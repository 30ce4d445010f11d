"""Which overlays of the wording hold for an analysis. They spare each sentence from asking how it was fitted."""

from collections.abc import Iterable
from dataclasses import replace

from report_pipeline.narrative.finding import Finding
from report_pipeline.records.results import Modelled


def overlays(results: Modelled) -> tuple[str, ...]:
    """Each names a file of templates/wording. A later one wins."""
    applies = {
        "when_weighted": results.model.weight_column,
        "when_surveyed": results.model.survey,
        "when_repeated": results.model.time,
        "when_imputed": getattr(results, "imputation", results.model.impute),
        results.scale.shared_wording: results.scale.shared_wording,
        results.scale.wording: results.scale.wording,
        "when_no_predictor": not results.model.predictors,
        "when_one_frequency": not results.model.predictors and results.scale.noun,
        "when_one_curve": results.model.outcome.status and not results.model.predictors,
    }
    return tuple(name for name, holds in applies.items() if holds)


def about(results: Modelled, said: Finding) -> Finding:
    """A sentence in the words of a further analysis, and not of the main one."""
    return replace(said, overlays=overlays(results))


def on_each_scale(analyses: Iterable[Modelled], said: Finding) -> list[Finding]:
    """For a table or a figure that holds several analyses."""
    return [about(one, said) for one in {results.scale: results for results in analyses}.values()]
