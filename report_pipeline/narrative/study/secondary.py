"""What the secondary outcomes showed, in sentences. A benefit is never told without the harms beside it."""

from collections.abc import Iterator, Sequence
from functools import partial

from report_pipeline.narrative.answer.better import ends_better
from report_pipeline.narrative.answer.effects import effect_sentence
from report_pipeline.narrative.answer.evidence import is_significant
from report_pipeline.narrative.answer.funnel import funnel_paragraph
from report_pipeline.narrative.finding import Finding, Keys, finding
from report_pipeline.narrative.overlays import about
from report_pipeline.narrative.study.answers import completed
from report_pipeline.records.privacy import is_withheld
from report_pipeline.records.results import EstimateSet, Results

MOST_SIZES_IN_BRIEF = 3
SECONDARY = Keys(
    "secondary.shown",
    "secondary.shown/trial",
    "secondary.unclear",
    "secondary.unclear/trial",
    "secondary.rest",
    "secondary.rest/trial",
)


def secondary_in_brief(results: Results) -> list[Finding]:
    """For page one, the index and the mail."""
    return list(secondary_sentences(results, MOST_SIZES_IN_BRIEF)) if results.relations else []


def holm_count(results: Results) -> int:
    """The secondary outcomes that have a test, and so were allowed for."""
    return sum(extra.p_value is not None for extra in results.secondary_outcomes)


def secondary_sentences(results: Results, most_sizes: int | None = None) -> Iterator[Finding]:
    """A difference is claimed only past Holm's correction. One that is clear only by itself is named as such, with its
    size unless it favours the group that the main answer does: a correction must not hide a harm."""
    done = completed(results.secondary_outcomes)
    if not results.relations:
        yield from _sizes(done)
        return
    yield from (about(one, funnel_paragraph(one, one.answering_funnel)[0]) for one in done if one.answering_funnel)
    found: dict[str, list[EstimateSet]] = {"shown": [], "alone": [], "unclear": [], "withheld": []}
    for extra in results.secondary_outcomes:
        if extra.results and not extra.results.answering_funnel:
            found[_evidence(results, extra.p_value, extra.adjusted_p)].append(extra.results)
    shown, alone, unclear, hidden = (tuple(one.outcome for one in group) for group in found.values())
    exposure, variant = results.model.exposure, "trial" if results.model.randomised else ""
    values = {
        "exposure": results.variables[exposure] if exposure else finding("secondary.predictors"),
        "count": (count := holm_count(results)),
    }
    opening = finding("secondary.opening/one" if count < 2 else "secondary.opening", **values)
    if results.primary and len(results.relations[0].effects) > 1:
        opening = finding("secondary.in_primary", opening=opening)
    agrees = partial(_favours_the_same, results)
    sized = [*found["shown"], *(one for one in found["alone"] if not agrees(one))]
    told = {one.outcome.name for one in sorted(sized, key=agrees)[:most_sizes]}
    if shown:
        yield finding(SECONDARY("shown", variant=variant), outcomes=shown, opening=opening, **values)
        yield from _sizes([one for one in found["shown"] if one.outcome.name in told])
    if unclear:
        key = SECONDARY("rest" if shown else "unclear", variant=variant)
        named = finding("secondary.any", outcomes=unclear) if len(unclear) > 1 and not shown else unclear
        yield finding(key, outcomes=named, opening=opening, **values)
    if alone:
        yield finding("secondary.alone", outcomes=alone, **values)
        yield from _sizes([one for one in found["alone"] if one.outcome.name in told])
    if hidden:
        yield finding("others.withheld", predictors=hidden)
    if cautioned := tuple(one.outcome for one in done if one.verdict == "caution"):
        yield finding("secondary.cautioned", outcomes=cautioned)


def _evidence(results: Results, p_value: float | None, adjusted_p: float | None) -> str:
    if is_withheld(adjusted_p):
        return "withheld"
    return (
        "shown" if is_significant(results, adjusted_p) else "alone" if is_significant(results, p_value) else "unclear"
    )


def _favours_the_same(main: EstimateSet, other: EstimateSet) -> bool:
    """Whether both are known to favour one group, whichever of the two is the reference."""
    sides = [ends_better(one, one.primary) for one in (main, other) if one.outcome.better and one.primary]
    return len(sides) == 2 and sides[0] == sides[1] and main.answer[0].is_clear


def _sizes(analyses: Sequence[EstimateSet]) -> Iterator[Finding]:
    return (about(one, effect_sentence(one, one.primary)) for one in analyses if one.primary)
