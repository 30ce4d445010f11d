"""Which effects make an analysis's answer, and when two analyses estimate the same thing."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from report_pipeline.records.estimates import Comparison, Effect
from report_pipeline.records.results import ExtraAnalysis, ModelResults


def answer_effects(results: ModelResults) -> tuple[Effect, ...]:
    return (results.primary,) if results.primary else results.effects


def estimand(effect: Effect) -> Comparison:
    """The comparison, less what depends on the rows: a slope is the same wherever it starts."""
    comparison = replace(effect.comparison, at=tuple(sorted(effect.comparison.at)), support="shared")
    return comparison if comparison.has_fixed_ends else replace(comparison, start=0.0, end=0.0)


def common_comparison(analyses: Sequence[ModelResults]) -> Comparison | None:
    """The one comparison that all of them make, if there is one."""
    estimands = {estimand(effect) for results in analyses for effect in answer_effects(results)}
    return answer_effects(analyses[0])[0].comparison if len(estimands) == 1 else None


def completed(extras: Iterable[ExtraAnalysis]) -> list[ModelResults]:
    return [extra.results for extra in extras if extra.results]
