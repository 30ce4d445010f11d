"""A sentence on each kind of further analysis, for its own section, page one, the index and the mail."""

from collections.abc import Iterator

from report_pipeline.narrative.finding import Finding, Keys, finding
from report_pipeline.narrative.study.agreement import agreement_sentence
from report_pipeline.narrative.study.secondary import secondary_in_brief
from report_pipeline.records.results import Results, Subgroups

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
    return [*sensitivity, *secondary_in_brief(results), *interaction_sentences(results)]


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
