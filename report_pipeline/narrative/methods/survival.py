"""The methods of the curves, and of the figures that are read from them."""

from collections.abc import Iterator

from report_pipeline.narrative import durations
from report_pipeline.narrative.answer.survival import endings
from report_pipeline.narrative.finding import Finding, findings_where
from report_pipeline.records.event_names import as_noun
from report_pipeline.records.results import Results


def survival_methods(results: Results) -> Iterator[Finding]:
    if (survival := results.survival) is None:
        return
    competing, clustered = results.model.outcome.competing, results.procedure.clusters
    differences = [found for effect in results.effects if (found := effect.measure("risk_difference"))]
    said = {
        "survival.methods.competing" if competing else "survival.methods.curves": True,
        "survival.methods.horizon": True,
        "survival.methods.clustered" if clustered else "survival.methods.errors": True,
        "survival.methods.newcombe": any(found.method == "Newcombe" for found in differences),
        "survival.methods.log_rank": survival.log_rank and not clustered,
    }
    values = {"horizon": durations.time(results, survival.horizon), "others": tuple(map(as_noun, competing))}
    yield endings(results, survival)
    yield from findings_where(said, values)
