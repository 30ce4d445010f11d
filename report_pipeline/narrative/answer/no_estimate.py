"""What can still be said of a predictor whose comparisons all run to infinity, as where its reference has no events."""

from collections.abc import Iterator

from report_pipeline.narrative.answer.effects import effect_sentence
from report_pipeline.narrative.answer.events import among_pairs, has_few_groups, in_each_group
from report_pipeline.narrative.answer.evidence import is_significant, supported
from report_pipeline.narrative.finding import Finding, finding
from report_pipeline.records.estimates import Effect, Relation
from report_pipeline.records.privacy import is_withheld
from report_pipeline.records.results import EstimateSet


def without_estimates(results: EstimateSet, relation: Relation, first: Effect) -> Iterator[Finding]:
    """The groups as observed, the score test of them all, and the comparisons among those that have events."""
    if has_few_groups(results, relation):
        values = {"outcome": results.outcome, "predictor": results.variables[relation.predictor]}
        yield finding("events.none_against", start=first.comparison.start, **values)
        yield from in_each_group(results, relation)
    else:
        yield effect_sentence(results, first)
    p_value = relation.overall.p_value
    grouped = results.model.exposure and first.comparison.kind == "level" and not relation.moderators
    if grouped and p_value is not None and not is_withheld(p_value):
        yield finding(
            "events.tested.differ" if is_significant(results, p_value) else "events.tested.unclear", p=p_value
        )
    if has_few_groups(results, relation):
        yield from among_pairs(relation, [effect_sentence(results, pair) for pair in supported(relation.pairs)])
