"""The paragraph about one predictor: which of its comparisons to put into words."""

from itertools import groupby
from math import log

from report_pipeline.narrative.effects import effect_sentence, importance, is_small, meaningful_phrase, sentence, within
from report_pipeline.narrative.finding import Finding, finding
from report_pipeline.records.estimates import Effect, JointTest, Relation
from report_pipeline.records.results import Results

MOST_SENTENCES = 4
STEPS_WORTH_ADDING = 10


def is_evident(test: JointTest, results: Results) -> bool:
    return test.p_value is not None and test.p_value < 1 - results.model.confidence


def ranked(results: Results) -> list[Relation]:
    """Relations that the data show come first; within each kind the analyst's order stands."""
    return sorted(results.relations, key=lambda relation: not is_evident(relation.overall, results))


def paragraph(results: Results, relation: Relation) -> list[Finding]:
    many_levels = len(results.variables[relation.predictor].levels) > 2
    return (_levels if many_levels else _steps)(results, relation) + _moderation(results, relation)


def usual_range_to_add(results: Results, relation: Relation, effect: Effect) -> Effect | None:
    """The whole usual range, where this one comparison would give the wrong idea of how much it matters."""
    whole = _usual_range(relation, effect)
    if whole is None or whole.comparison == effect.comparison or results.outcome.meaningful_difference is None:
        return None
    understates = is_small(results, effect) and not is_small(results, whole)
    return whole if understates or _steps_in(whole, effect) < 1 else None


def _usual_range(relation: Relation, effect: Effect) -> Effect | None:
    return next((whole for whole in relation.usual_ranges if whole.comparison.at == effect.comparison.at), None)


def _steps_in(whole: Effect, effect: Effect) -> float:
    (low, high), (start, end) = ((float(item.start), float(item.end)) for item in (whole.comparison, effect.comparison))
    logged = effect.comparison.kind in ("doubling", "percent")
    return log(high / low) / log(end / start) if logged else (high - low) / (effect.comparison.step or end - start)


def _steps(results: Results, relation: Relation) -> list[Finding]:
    values = {"predictor": results.variables[relation.predictor], "count": len(relation.effects)}
    said = [Finding("relation.curved", values)] if relation.curved else []
    shown = list(relation.effects)
    if len(shown) > MOST_SENTENCES:
        shown = [min(shown, key=lambda effect: effect.estimate), max(shown, key=lambda effect: effect.estimate)]
        said.append(Finding("relation.extremes", values))
    for _, same_setting in groupby(shown, key=lambda effect: effect.comparison.at):
        whole = None
        for effect in same_setting:
            added = usual_range_to_add(results, relation, effect)
            said.append(effect_sentence(results, effect, _usual_range(relation, effect)))
            said += [] if added else importance(results, effect)
            whole = whole or added
        if whole:
            said += [sentence("relation.usual_range", results, whole), *importance(results, whole)]
    return said if whole else said + _many_steps(results, relation, shown[0])


def _many_steps(results: Results, relation: Relation, effect: Effect) -> list[Finding]:
    """A small step hides how much a predictor matters; but a doubtful slope is not worth multiplying up."""
    whole = _usual_range(relation, effect)
    if whole is None or relation.curved or relation.moderators or results.verdict == "caution":
        return []
    worth = effect.reported.excludes_zero and _steps_in(whole, effect) >= STEPS_WORTH_ADDING
    return [sentence("relation.usual_range", results, whole)] if worth and not is_small(results, whole) else []


def _levels(results: Results, relation: Relation) -> list[Finding]:
    """Picked after seeing the data, a gap's interval allows for every comparison that it was picked from."""
    if len(relation.effects) == 2:
        return _three_levels(results, relation)
    clear = [pair for pair in relation.pairs if pair.reported.excludes_zero]
    largest = max(clear, key=lambda pair: abs(pair.estimate), default=None)
    from_reference = len({pair.comparison.start for pair in relation.pairs}) == 1
    suffix = "_from_reference" if from_reference else ""
    said = _joint_verdict(results, relation)
    if all(is_small(results, pair) for pair in relation.pairs):
        reference = results.variables[relation.predictor].reference
        return [*said, finding(f"relation.all_small{suffix}", meaningful=meaningful_phrase(results), start=reference)]
    if largest is None:
        return [*said, sentence(f"relation.none_clear{suffix}", results, relation.pairs[0])]
    gap = within(results, largest, sentence(f"relation.largest{suffix}", results, largest, relation.family))
    return [*said, gap, *importance(results, largest)]


def _three_levels(results: Results, relation: Relation) -> list[Finding]:
    shown = sorted(relation.effects, key=lambda effect: not effect.reported.excludes_zero)
    # The joint test is worth a sentence only where it and the single comparisons disagree.
    agree = shown[0].reported.excludes_zero == is_evident(relation.overall, results)
    said = [] if agree else _joint_verdict(results, relation)
    for effect in shown:
        said += [effect_sentence(results, effect), *importance(results, effect)]
    # With the reference in the middle, the gap that matters is the one that leaves it out.
    outer = relation.pairs[-1]
    hidden = outer.reported.excludes_zero or all(is_small(results, effect) for effect in shown)
    if hidden and shown[0].estimate * shown[1].estimate < 0 and not is_small(results, outer):
        said += [effect_sentence(results, outer, family=relation.family), *importance(results, outer)]
    return said


def _joint_verdict(results: Results, relation: Relation) -> list[Finding]:
    """Taken together, so that one of many comparisons is not mistaken for a discovery."""
    predictor = results.variables[relation.predictor]
    tested = "differ" if is_evident(relation.overall, results) else "unclear"
    key = f"relation.levels.{'untested' if relation.overall.p_value is None else tested}"
    return [finding(key, predictor=predictor, outcome=results.outcome, count=len(predictor.levels))]


def _moderation(results: Results, relation: Relation) -> list[Finding]:
    if relation.moderation is None or relation.moderation.p_value is None:
        return []
    key = "evident" if is_evident(relation.moderation, results) else "unclear"
    moderators = tuple(results.variables[name] for name in relation.moderators)
    return [finding(f"relation.moderation.{key}", moderators=moderators, p_value=relation.moderation.p_value)]
