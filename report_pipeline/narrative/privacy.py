"""What the report says of the figures that it withholds."""

from collections.abc import Iterator
from typing import Any

from report_pipeline.narrative.finding import Finding, finding
from report_pipeline.records.results import EstimateSet, Results


def withheld(results: EstimateSet, key: str, **values: Any) -> Finding:
    """A sentence of wording/privacy.yaml."""
    who = results.subjects if isinstance(results, Results) and results.subjects else finding("noun.subjects")
    return finding(f"privacy.{key}", count=results.privacy.min_count, who=who, **values)


def in_brief(results: Results) -> Iterator[Finding]:
    """For page one."""
    privacy = results.privacy
    groups = privacy.touches_answer or "small_estimate" in privacy.reasons
    if privacy.hides_individuals:
        yield withheld(results, "brief.both" if groups else "brief.individuals")
    elif groups:
        yield withheld(results, "brief.groups")


def in_full(results: Results) -> list[Finding]:
    kinds = ("small_group", "small_estimate", "individual")
    return [withheld(results, f"note.{kind}") for kind in kinds if kind in results.privacy.reasons]
