"""A sentence on each kind of further analysis, for its own section, page one, the index and the mail."""

from collections.abc import Iterator

from report_pipeline.narrative.answer.effects import effect_sentence
from report_pipeline.narrative.answer.evidence import is_significant
from report_pipeline.narrative.answer.funnel import funnel_paragraph
from report_pipeline.narrative.finding import Finding, Keys, finding
from report_pipeline.narrative.overlays import about
from report_pipeline.narrative.study.agreement import agreement_sentence
from report_pipeline.records.privacy import is_withheld
from report_pipeline.records.results import Results, Subgroups

SECONDARY = Keys(
    "secondary.shown",
    "secondary.shown/trial",
    "secondary.unclear",
    "secondary.unclear/trial",
    "secondary.rest",
    "secondary.rest/trial",
)
INTERACTIONS = Keys("subgroups.differed", "subgroups.chance", "subgroups.unclear", "subgroups.untested")


def on_page_one(results: Results) -> Iterator[Finding]:
    if results.sensitivity:
        yield agreement_sentence(results)
    # That sentence has named the sensitivity analyses that failed.
    if count := sum(not name.startswith("sensitivity.") for name, _ in results.failed_analyses):
        yield finding("study.failures/one" if count == 1 else "study.failures", count=count)


def overview(results: Results) -> list[Finding]:
    """For the index and the mail."""
    sensitivity = [agreement_sentence(results)] if results.sensitivity else []
    return [*sensitivity, *secondary_sentences(results), *interaction_sentences(results)]


def secondary_sentences(results: Results) -> Iterator[Finding]:
    if not results.relations:
        return
    exposure = results.model.exposure
    done = [(extra.results, extra.adjusted_p) for extra in results.secondary_outcomes if extra.results]
    yield from (
        about(other, funnel_paragraph(other, other.answering_funnel)[0]) for other, _ in done if other.answering_funnel
    )
    tested = [(other, p_value) for other, p_value in done if not other.answering_funnel]
    values = {
        "exposure": results.variables[exposure] if exposure else finding("secondary.predictors"),
        "count": len(done),
    }
    shown = tuple(other.outcome for other, p_value in tested if is_significant(results, p_value))
    unclear = tuple(other.outcome for other, p in tested if other.outcome not in shown and not is_withheld(p))
    variant = "trial" if results.model.randomised else ""
    opening = finding("secondary.opening/one" if values["count"] == 1 else "secondary.opening", **values)
    if results.primary and len(results.relations[0].effects) > 1:
        opening = finding("secondary.in_primary", opening=opening)
    if shown:
        yield finding(SECONDARY("shown", variant=variant), outcomes=shown, opening=opening, **values)
    if unclear:
        key = SECONDARY("rest" if shown else "unclear", variant=variant)
        named = finding("secondary.any", outcomes=unclear) if len(unclear) > 1 and not shown else unclear
        yield finding(key, outcomes=named, opening=opening, **values)
    if hidden := tuple(other.outcome for other, p_value in tested if is_withheld(p_value)):
        yield finding("others.withheld", predictors=hidden)
    if cautioned := tuple(other.outcome for other, _ in done if other.verdict == "caution"):
        yield finding("secondary.cautioned", outcomes=cautioned)


def secondary_sizes(results: Results) -> Iterator[Finding]:
    """The size and direction of each difference that `secondary_sentences` claims."""
    for extra in results.secondary_outcomes:
        if (
            (other := extra.results)
            and other.primary
            and (not other.relations or is_significant(results, extra.adjusted_p))
        ):
            yield about(other, effect_sentence(other, other.primary))


def interaction_sentences(results: Results) -> Iterator[Finding]:
    """Of several tests one is often small by chance, so a difference is claimed only past Bonferroni's bound."""
    alpha, count = 1 - results.model.confidence, len(results.subgroups)
    subject = finding("subgroups.subject/trial" if results.model.randomised else "subgroups.subject")

    def kind(groups: Subgroups) -> str | None:
        if (p_value := groups.p_value) is None:
            return None if groups.error else "untested"
        return "differed" if p_value < alpha / count else "chance" if p_value < alpha else "unclear"

    for name in ("differed", "chance", "unclear", "untested"):
        if tested := tuple(_tested(groups) for groups in results.subgroups if kind(groups) == name):
            yield finding(INTERACTIONS(name), subject=subject, tested=tested, count=count)


def _tested(groups: Subgroups) -> Finding:
    key = "subgroups.tested/without" if groups.p_value is None else "subgroups.tested"
    return finding(key, variable=groups.variable, p_value=groups.p_value)
