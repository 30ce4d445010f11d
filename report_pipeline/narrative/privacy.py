"""What the report says of the figures that it withholds."""

from collections.abc import Iterator
from typing import Any

from report_pipeline.narrative.finding import Finding, finding
from report_pipeline.records.results import EstimateSet, Results


def withheld(results: EstimateSet, key: str, **values: Any) -> Finding:
    """A sentence of wording/privacy.yaml."""
    who = results.subjects if isinstance(results, Results) and results.subjects else finding("noun.subjects")
    return finding(key, count=results.privacy.min_count, who=who, **values)


def no_answer(results: EstimateSet, key: str, **values: Any) -> list[Finding]:
    """Why an answer is withheld, and what would bring it."""
    if "small_change" in results.privacy.reasons:
        return [withheld(results, key, **values), withheld(results, "privacy.answer.later")]
    return [withheld(results, key, **values), withheld(results, "privacy.answer.remedy")]


def in_brief(results: Results) -> Iterator[Finding]:
    """For page one."""
    privacy = results.privacy
    groups = privacy.touches_answer or "small_estimate" in privacy.reasons
    if privacy.hides_individuals:
        yield withheld(results, "privacy.brief.both" if groups else "privacy.brief.individuals")
    elif groups:
        yield withheld(results, "privacy.brief.groups")
    if "small_change" in privacy.reasons:
        yield withheld(results, "privacy.brief.change")


def in_full(results: Results) -> list[Finding]:
    keys = {
        "small_group": "privacy.note.small_group",
        "small_estimate": "privacy.note.small_estimate",
        "small_change": "privacy.note.small_change",
        "individual": "privacy.note.individual",
    }
    return [withheld(results, key) for reason, key in keys.items() if reason in results.privacy.reasons]
