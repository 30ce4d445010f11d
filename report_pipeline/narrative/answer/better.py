"""Words that say which direction is better, where the outcome has `better`."""

from collections.abc import Iterator

from report_pipeline.narrative.answer.effects import has_named_groups
from report_pipeline.narrative.finding import Finding, finding
from report_pipeline.records.estimates import Effect
from report_pipeline.records.results import Modelled


def ends_better(results: Modelled, effect: Effect) -> bool:
    """Whether the compared group did better than the reference."""
    return results.outcome.better == ("lower" if effect.told[0] < 0 else "higher")


def which_is_better(results: Modelled, effect: Effect | None) -> Iterator[Finding]:
    if not (better := results.outcome.better):
        return
    values = {
        "outcome": results.outcome,
        "direction": finding("better.lower" if better == "lower" else "better.higher"),
    }
    if effect and effect.is_clear and has_named_groups(results, effect.comparison.predictor):
        favoured = effect.comparison.end if ends_better(results, effect) else effect.comparison.start
        yield finding("better.favours", level=favoured, **values)
    else:
        yield Finding("better.plain", values)


def favours(results: Modelled, effects: list[Effect]) -> tuple[Finding, Finding] | None:
    """Words for the side of a forest plot below zero, and for the side above."""
    if not results.outcome.better:
        return None
    first = effects[0].comparison
    good, bad = finding("better.side"), finding("better.other_side")
    if has_named_groups(results, first.predictor) and all(item.comparison.start == first.start for item in effects):
        if all(item.comparison.end == first.end for item in effects):
            good, bad = (finding("better.side_of", level=level) for level in (first.end, first.start))
        else:
            good = finding("better.side/than", level=first.start)
            bad = finding("better.other_side/than", level=first.start)
    return (good, bad) if results.outcome.better == "lower" else (bad, good)
