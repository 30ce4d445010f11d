"""What the tables of further analyses share: counts, verdicts with their reasons, and failures."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal

from report_pipeline.narrative import scale
from report_pipeline.narrative.blocks import Block, Cell, Paragraph, Span
from report_pipeline.narrative.counts import noun, subjects_noun
from report_pipeline.narrative.finding import Finding, Interval, finding
from report_pipeline.narrative.tables.build import count
from report_pipeline.narrative.verdicts import check_narratives, warnings_worst_first
from report_pipeline.records.estimates import Effect
from report_pipeline.records.results import ModelResults, Results, Rows


def size(rows: Rows) -> Finding | Cell:
    """The number of rows, and of subjects where they have several each."""
    return finding("study.repeated", rows=rows.used, subjects=rows.subjects) if rows.repeated else count(rows.used)


def size_heading(results: Results) -> Finding:
    variant = "/repeated" if results.rows.repeated else ""
    return finding(f"study.column.n{variant}", noun=noun(results), who=subjects_noun(results))


def with_own_unit(results: ModelResults, effect: Effect) -> Interval:
    """To stand among other outcomes' effects. An outcome that has no unit is given none."""
    shown = scale.difference(results, effect)
    return shown if results.logged or results.outcome.unit else replace(shown, unit="")


def verdict_badge(kind: Literal["sound", "caution"]) -> Span:
    return Span(finding(f"study.verdict.{kind}"), "v ok-v" if kind == "sound" else "v warning-v")


def cautions(main: Results, named: Iterable[tuple[Finding, ModelResults]]) -> Iterator[Block]:
    """Analyses that are cautioned in the same words share a paragraph, as do those that repeat the main one."""
    groups: list[tuple[list[Finding], list[Finding]]] = []
    for name, results in named:
        checks = check_narratives(results, main.provenance.source)
        if not (reasons := [checks[check].brief for check in warnings_worst_first(results)]):
            continue
        if results.outcome == main.outcome and _warnings(main) == _warnings(results):
            reasons = [finding("sensitivity.same_cautions")]
        if same := next((names for said, names in groups if said == reasons), None):
            same.append(name)
        else:
            groups.append((reasons, [name]))
    for reasons, names in groups:
        yield Paragraph([finding("study.caution", names=tuple(names)), *reasons], "note")


def _warnings(results: ModelResults) -> dict[str, str]:
    return {name: check.reason for name, check in results.checks.items() if check.verdict == "warning"}


def failure(name: object, error: str) -> Paragraph:
    return Paragraph(finding("study.failed", name=name, error=error))
