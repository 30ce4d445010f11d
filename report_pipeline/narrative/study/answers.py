"""Which further analyses were done, and when they estimate the same thing."""

from collections.abc import Iterable, Sequence

from report_pipeline.records.estimates import Comparison
from report_pipeline.records.results import EstimateSet, ExtraAnalysis


def common_comparison(analyses: Sequence[EstimateSet]) -> Comparison | None:
    """The one comparison that all of them make, if there is one."""
    if not any(results.relations for results in analyses):
        return analyses[0].answer[0].comparison
    estimands = {effect.comparison.estimand for results in analyses for effect in results.answer}
    return analyses[0].answer[0].comparison if len(estimands) == 1 else None


def completed(extras: Iterable[ExtraAnalysis]) -> list[EstimateSet]:
    return [extra.results for extra in extras if extra.results]
