"""What the tables of further analyses share: counts, verdicts with their reasons, and failures."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Literal

from report_pipeline.narrative import labels, scale
from report_pipeline.narrative.answer.effects import is_untested
from report_pipeline.narrative.blocks import Block, Cell, Paragraph, Row, Span, Text
from report_pipeline.narrative.counts import noun, subjects_noun
from report_pipeline.narrative.finding import Finding, finding
from report_pipeline.narrative.tables.build import count, estimate, p_value, row
from report_pipeline.narrative.verdicts import CheckNarrative, check_narratives, warnings_worst_first
from report_pipeline.records.estimates import Effect
from report_pipeline.records.privacy import is_withheld
from report_pipeline.records.procedure import Rows
from report_pipeline.records.results import EstimateSet, Results


def size(rows: Rows) -> Finding | Cell:
    """The number of rows, and of subjects where they have several each."""
    return finding("study.repeated", rows=rows.used, subjects=rows.subjects) if rows.repeated else count(rows.used)


def size_of_answer(results: EstimateSet) -> Finding | Cell:
    """Where the answer compares two groups, the others' rows are not counted."""
    rows, groups = results.rows, results.primary_groups
    if results.model.time:
        # Every visit informs a mixed model's answer at any one.
        return size(rows)
    if not groups or (compared := sum(group.n for group in groups)) == rows.used:
        return size(rows)
    if is_withheld(compared) and len(results.described_as("analysed")) == 3 and not results.answer[0].comparison.at:
        return size(rows)
    subjects = sum(group.subjects or group.n for group in groups)
    return size(replace(rows, used=compared, subjects=min(subjects, rows.subjects or subjects)))


def analysis_rows(
    name: Text,
    results: EstimateSet,
    common: bool,
    tests: Sequence[Text] = (),
    sizes: Iterable[Text] | None = None,
    own_unit: bool = True,
) -> Iterator[Row]:
    """One row where all the analyses make a `common` comparison; otherwise its comparisons stand below it."""

    def figures(effect: Effect) -> list[Text]:
        shown = scale.with_own_unit(results, effect)
        # In a list, a cell keeps its own decimals and not those of a column of other units.
        return [[estimate(shown, with_unit=True)] if own_unit else estimate(shown), p_value(effect.reported.p_value)]

    tests = [""] * len(tests or [""]) if is_untested(results) else tests
    difference, p = figures(results.answer[0]) if common else ("", "")
    yield row(name, *(sizes or [size_of_answer(results)]), difference, *(tests or [p]), verdict_badge(results.verdict))
    for effect in () if common else results.answer:
        yield row(labels.label(results, effect.comparison), "", *figures(effect), indented=True)


def main_name(results: EstimateSet, otherwise: str) -> Finding:
    return finding("compare.name", name=results.model.name) if results.model.name else finding(otherwise)


def size_heading(results: Results) -> Finding:
    return finding(
        "study.column.n/repeated" if results.rows.repeated else "study.column.n",
        noun=noun(results),
        who=subjects_noun(results),
    )


def verdict_badge(kind: Literal["sound", "caution"]) -> Span:
    key, style = ("study.verdict.sound", "v ok-v") if kind == "sound" else ("study.verdict.caution", "v warning-v")
    return Span(finding(key), style)


def cautions(main: Results, named: Iterable[tuple[Finding, EstimateSet]]) -> Iterator[Block]:
    """Analyses that are cautioned in the same words share a paragraph, as do those that repeat the main one."""
    groups: list[tuple[list[Finding], list[Finding]]] = []
    for name, results in named:
        checks = check_narratives(results, main.provenance.source)
        if not (reasons := [_brief(checks[check], results) for check in warnings_worst_first(results)]):
            continue
        if results.outcome == main.outcome and _warnings(main) == _warnings(results):
            reasons = [finding("sensitivity.same_cautions")]
        if same := next((names for said, names in groups if said == reasons), None):
            same.append(name)
        else:
            groups.append((reasons, [name]))
    for reasons, names in groups:
        yield Paragraph([finding("study.caution", names=tuple(names)), *reasons], "note")


def _brief(said: CheckNarrative, results: EstimateSet) -> Finding:
    check = results.checks[said.name]
    has_gaps = check.placing.variant != "withheld" and any(map(is_withheld, check.measures.values()))
    return finding("privacy.caution", title=said.title) if has_gaps else said.brief


def _warnings(results: EstimateSet) -> dict[str, str]:
    return {name: check.reason for name, check in results.checks.items() if check.verdict == "warning"}


def failure(name: object, error: str) -> Paragraph:
    return Paragraph(finding("study.failed", name=name, error=error))
