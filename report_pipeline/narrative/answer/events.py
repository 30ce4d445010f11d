"""What page one says of risks and rates: each side's own, their ratio, and the number needed to treat."""

from collections.abc import Iterator
from math import ceil

from report_pipeline.narrative import labels, scale
from report_pipeline.narrative.answer.evidence import stands_out
from report_pipeline.narrative.finding import Amount, Finding, finding
from report_pipeline.narrative.frequencies import as_frequencies, frequency, out_of
from report_pipeline.records.estimates import Effect, Measure, Relation
from report_pipeline.records.privacy import is_withheld
from report_pipeline.records.results import EstimateSet, Modelled

MOST_GROUPS = 4


def measure(results: Modelled, effect: Effect, part: str) -> Measure | None:
    """The effect's start, end, difference or ratio; None where it has no figure to show."""
    found = effect.measure(f"{results.scale.noun}_{part}")
    return found if found and found.estimate is not None and not is_withheld(found.estimate) else None


def both_sides(results: Modelled, effect: Effect) -> dict[str, Finding]:
    """The slots `at_start` and `at_end`, such as "17 in 100"; nothing where either is not shown."""
    start, end = (measure(results, effect, part) for part in ("start", "end"))
    if not (start and end):
        return {}
    compared = {(0, 1): scale.difference(results, effect)} if effect.has_figure else {}
    said = as_frequencies(results, [start.estimate or 0.0, end.estimate or 0.0], compared)
    return dict(zip(("at_start", "at_end"), said, strict=True))


def ratio_phrase(results: Modelled, effect: Effect) -> Finding | None:
    if (found := measure(results, effect, "ratio")) is None:
        return None
    shown = scale.of_measure(found)
    figures = {
        name: Amount(getattr(shown, name), min(shown.precision or 1, 0.1)) for name in ("estimate", "low", "high")
    }
    return finding("interval.brief_with_level", confidence=results.model.confidence, **figures)


def in_other_measures(results: EstimateSet, effect: Effect) -> Iterator[Finding]:
    """The sentences that follow the headline."""
    if results.scale.as_ratios or not (results.scale.noun and effect.comparison.has_fixed_ends):
        return
    if ratio := ratio_phrase(results, effect):
        yield finding("events.ratio/differs_by" if effect.comparison.baseline else "events.ratio", ratio=ratio)
    elif effect.unbounded and effect.has_figure:
        yield finding("events.no_ratio")
    if is_borderline(effect):
        yield finding("events.borderline")
    yield from _needed_to_treat(results, effect)


def is_borderline(effect: Effect) -> bool:
    """Whether the interval that is told excludes zero, and the model's own does not."""
    _, low, high = effect.told
    return not effect.is_clear and (low > 0 or high < 0)


def in_round_numbers(results: EstimateSet, effect: Effect) -> Iterator[Finding]:
    """One rate that is under one for each unit of follow-up, out of as many units as it takes."""
    found = effect.measure("rate")
    if found and found.ci_high and not is_withheld(found.estimate):
        times = out_of(results, found.estimate or found.ci_high)
        shown = scale.of_measure(found, times)
        value, low, high = map(shown.amount, (shown.estimate, shown.low, shown.high))
        if times > 1:
            rate = frequency(results, value, times)
            yield finding("events.scaled", value=rate, low=low, high=high, confidence=results.model.confidence)


def is_as_observed(results: Modelled, effect: Effect) -> bool:
    """Whether the groups' own risks or rates stand in for the model's, and so are not adjusted."""
    found = measure(results, effect, "difference")
    return found is not None and found.method != "delta"


def has_few_groups(results: EstimateSet, relation: Relation) -> bool:
    levels = results.variables[relation.predictor].levels
    return bool(results.model.exposure) and 2 < len(levels) <= MOST_GROUPS and not relation.moderators


def in_each_group(results: EstimateSet, relation: Relation) -> Iterator[Finding]:
    """The risks or rates of an exposure's few levels, which its comparisons do not give."""
    if not (has_few_groups(results, relation) and results.scale.noun and not results.scale.as_ratios):
        return
    modelled = [effect for effect in relation.effects if not is_as_observed(results, effect)]
    # A group with no events has none in the model either, so its figure can stand beside the model's others.
    alike, levels = modelled or relation.effects, results.variables[relation.predictor].levels
    sides = {effect.comparison.end: measure(results, effect, "end") for effect in relation.effects}
    sides[alike[0].comparison.start] = measure(results, alike[0], "start")
    values = [side.estimate or 0.0 for level in levels if (side := sides.get(level))]
    if len(values) < len(levels):
        return
    compared = {
        (levels.index(one.comparison.start), levels.index(one.comparison.end)): scale.difference(results, one)
        for one in alike
        if one.has_figure
    }
    pairs = zip(levels, as_frequencies(results, values, compared), strict=True)
    groups = tuple(
        finding("events.at", value=value, level=labels.group(results, relation.predictor, level))
        for level, value in pairs
    )
    yield finding("events.each" if modelled else "events.each/observed", groups=groups)


def against_the_reference(results: EstimateSet, relation: Relation, corrected: bool) -> Iterator[Finding]:
    """The ratios and numbers needed to treat of a few groups; `corrected` for their number, where the headline is."""
    if not (has_few_groups(results, relation) and results.scale.is_risk):
        return
    asked = {effect.comparison for effect in relation.effects}
    effects = [one for one in (relation.pairs if corrected else relation.effects) if one.comparison in asked]
    ratios = tuple(
        finding("events.at", value=ratio, level=labels.group(results, relation.predictor, effect.comparison.end))
        for effect in effects
        if (ratio := ratio_phrase(results, effect))
    )
    start = labels.group(results, relation.predictor, relation.effects[0].comparison.start)
    said = [finding("events.ratios", ratios=ratios, start=start)] if ratios else []
    if stands_out(results, relation):
        said += (sentence for effect in effects for sentence in _needed_to_treat(results, effect))
    yield from among_pairs(relation, said) if corrected else said


def among_pairs(relation: Relation, said: list[Finding]) -> list[Finding]:
    return [*said, finding("events.among_pairs", family=relation.family)] if said else []


def _needed_to_treat(results: EstimateSet, effect: Effect) -> Iterator[Finding]:
    """For a clear difference in a trial. It is rounded up, as is usual."""
    if not (
        results.model.randomised and effect.lead and effect.is_clear and effect.comparison.kind in ("level", "span")
    ):
        return
    shown = scale.difference(results, effect)
    fewest, number, most = sorted(ceil(100 / abs(value) - 1e-9) for value in (shown.low, shown.estimate, shown.high))
    fewer, better = shown.estimate < 0, results.outcome.better
    harms = bool(better) and fewer != (better == "lower")
    yield finding(
        "events.needed.fewer" if fewer else "events.needed.more",
        name=finding("events.needed.to_harm" if harms else "events.needed.to_treat"),
        number=number,
        fewest=fewest,
        most=most,
        confidence=results.model.confidence,
        **labels.slots(results, effect.comparison),
    )


def events_seen(results: EstimateSet, predictor: str) -> Iterator[Finding]:
    """In the two groups compared, before any adjustment or weighting."""
    name, groups = results.outcome.name, results.primary_groups
    counts = [(group.of(name, "events"), group.of(name, "recorded")) for group in groups]
    if not any(count is None or is_withheld(count) for pair in counts for count in pair):
        named = (labels.group(results, predictor, group.level) for group in groups)
        pairs = zip(named, counts, strict=True)
        said = (finding("events.group", events=events, count=rows, level=level) for level, (events, rows) in pairs)
        yield finding("events.observed", groups=tuple(said))
