"""Page one's answer: one sentence with its figure, and the few that support it."""

from collections.abc import Iterator

from report_pipeline.narrative import labels, scale
from report_pipeline.narrative.answer.better import which_is_better
from report_pipeline.narrative.answer.context import adjusters
from report_pipeline.narrative.answer.effects import effect_sentence, is_paired_change
from report_pipeline.narrative.answer.events import events_seen, in_other_measures, in_round_numbers
from report_pipeline.narrative.answer.evidence import is_evident, ranked, stands_out, supported
from report_pipeline.narrative.answer.importance import importance, is_negligible, meaningful_phrase
from report_pipeline.narrative.answer.relations import paragraph
from report_pipeline.narrative.counts import counted
from report_pipeline.narrative.finding import Amount, Finding, Keys, finding
from report_pipeline.narrative.privacy import no_answer
from report_pipeline.records.estimates import Effect, Relation
from report_pipeline.records.privacy import is_withheld
from report_pipeline.records.results import EstimateSet, Results

OTHERS = Keys("others.evident", "others.negligible", "others.chance", "others.unclear", "others.withheld")


def answer(results: Results) -> list[Finding]:
    """The declared contrast leads; or else the first predictor, in the analyst's order, that the data show."""
    if results.primary and results.primary.withheld:
        label = labels.label(results, results.primary.comparison)
        return no_answer(results, "privacy.answer.primary", label=label)
    if results.primary and not results.relations:
        return _one_figure(results, results.primary)
    first, *others = ranked(results)
    if results.primary and results.primary.comparison.support != "none":
        return list(_primary(results, first, results.primary))
    # A claim about all the predictors cannot be made where one's result is withheld.
    complete = not any(effect.withheld for effect in results.effects)
    if others and complete and not is_evident(results, first):
        return list(_nothing_evident(results))
    # A perfect fit leaves nothing unclear.
    rest = _others(results, others, skip="unclear" if results.fit.perfect else "")
    # Beside a funnel, that would read as a judgement of the levels.
    better = () if results.funnel_of(first.predictor) else which_is_better(results, None)
    return [*paragraph(results, first), *better, *rest]


def _one_figure(results: Results, effect: Effect) -> list[Finding]:
    if not is_paired_change(results):
        return [effect_sentence(results, effect), *in_round_numbers(results, effect)]
    said = effect_sentence(results, effect, results.is_small(effect))
    return [said, *importance(results, effect), *which_is_better(results, None)]


def _primary(results: Results, relation: Relation, effect: Effect) -> Iterator[Finding]:
    only = [item.comparison for item in relation.effects] == [effect.comparison]
    if only:
        headline, *rest = paragraph(results, relation)
    else:
        # A declared pair of values is the whole of what its sentence claims; a step stands for a whole range.
        whole_claim = effect.comparison.has_fixed_ends or is_negligible(results, relation)
        negligible = results.is_small(effect) and whole_claim
        headline, rest = effect_sentence(results, effect, negligible), importance(results, effect)
        rest = [*in_other_measures(results, effect), *rest]
    yield headline
    groups = _groups(results, effect)
    # These figures are of the primary comparison, so they come before any mention of the others.
    own, later = (
        ((*rest, *groups), ()) if effect.measures and not effect.comparison.baseline else ((), (*groups, *rest))
    )
    yield from own
    if effect.comparison.baseline:
        yield from (
            [] if results.model.randomised else [Finding("primary.parallel", labels.slots(results, effect.comparison))]
        )
    elif not only and len(relation.effects) > 1:
        yield finding("primary.others")
    yield from later
    yield from which_is_better(results, effect)


def has_group_means(results: EstimateSet) -> bool:
    """Whether the primary contrast is of two groups of rows. None stand at one value of a number, as a contrast can."""
    at = results.primary.comparison.at if results.primary else ()
    return bool(results.primary_groups) and all(isinstance(value, str) for _, value in at)


def _groups(results: Results, effect: Effect) -> Iterator[Finding]:
    """Each group's size and mean."""
    if not has_group_means(results):
        return
    if results.scale.noun:
        yield from events_seen(results, effect.comparison.predictor)
        return
    shown, groups = scale.difference(results, effect), []
    for group in results.primary_groups:
        if (mean := group.typical_outcome) is None or is_withheld(mean):
            return
        precision = scale.precision_of_mean(results, mean, shown.precision or 0) or None
        amount = Amount(mean, precision, scale.unit_of_means(results.outcome))
        size = counted(results, group.n, group.subjects)
        level = labels.group(results, effect.comparison.predictor, group.level)
        groups.append(finding("primary.group", mean=amount, level=level, count=size))
    changed = scale.is_plain_change(results)
    key = "primary.observed/change" if changed else "primary.observed"
    said = finding(key, groups=tuple(groups), means=finding("primary.means"))
    held = adjusters(results)
    # These may lie much further apart than the headline says.
    yield finding("primary.unadjusted", adjusters=held, sentence=said) if held else said


def _nothing_evident(results: Results) -> Iterator[Finding]:
    values = {"outcome": results.outcome, "count": len(results.relations), "meaningful": meaningful_phrase(results)}
    if all(is_negligible(results, relation) for relation in results.relations):
        yield Finding("others.all_negligible", values)
    else:
        yield Finding("others.none_evident/two" if len(results.relations) == 2 else "others.none_evident", values)
        yield from _others(results, list(results.relations), skip="unclear")


def _others(results: Results, relations: list[Relation], skip: str) -> Iterator[Finding]:
    """The remaining predictors by name, sorted into what the data say of them."""
    kinds = {relation.predictor: _kind(results, relation) for relation in relations}
    for kind in ("evident", "negligible", "chance", "unclear", "withheld"):
        named = tuple(results.variables[name] for name in kinds if kinds[name] == kind)
        if named and kind != skip:
            yield finding(OTHERS(kind), outcome=results.outcome, predictors=named, count=len(results.relations))


def _kind(results: Results, relation: Relation) -> str:
    if is_negligible(results, relation):
        return "negligible"
    if is_evident(results, relation):
        return "evident"
    if all(effect.withheld for effect in relation.effects):
        return "withheld"
    if not all(effect.has_figure or effect.withheld for effect in relation.effects):
        return "unbounded"  # not the same as unclear, and the check on separation says so
    return "chance" if stands_out(results, relation) and supported(relation.effects) else "unclear"
