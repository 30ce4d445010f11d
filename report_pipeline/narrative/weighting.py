"""What Methods and the definition of a further analysis say of weights and of a survey's design."""

from collections.abc import Iterator

from report_pipeline.config.model import ModelConfig
from report_pipeline.narrative.finding import Finding, Keys, finding
from report_pipeline.records.results import Results

SURVEY = Keys("methods.survey.weights", "methods.survey.strata", "methods.survey.psu")


def weighting_methods(results: Results) -> Iterator[Finding]:
    model = results.model
    if model.weights:
        yield finding("methods.weights", weights=model.weights)
    if model.survey:
        parts = {part: getattr(model.survey, part) for part in ("weights", "strata", "psu")}
        named = tuple(finding(SURVEY(part), column=column) for part, column in parts.items() if column)
        yield finding("methods.survey.design", parts=named)
        if model.survey.single_psu == "centre":
            yield finding("methods.survey.single_psu")


def weighting_within_sites(model: ModelConfig) -> Finding:
    return finding("pooled.methods.weighted", weights=model.weight_column)


def weights_change(ours: ModelConfig, theirs: ModelConfig) -> Iterator[Finding]:
    if (weights := theirs.weight_column) != ours.weight_column:
        yield finding("study.change.weighted", column=weights) if weights else finding("study.change.unweighted")


def design_change(ours: ModelConfig, theirs: ModelConfig) -> Iterator[Finding]:
    designs = {(model.survey.strata, model.survey.psu) for model in (ours, theirs) if model.survey}
    if len(designs) > 1:
        yield finding("study.change.key", key="survey")
