"""The checks and the tests in words, with the worst warning first."""

from collections.abc import Mapping
from dataclasses import dataclass

from report_pipeline.narrative import scale
from report_pipeline.narrative.effects import estimate_phrase
from report_pipeline.narrative.finding import Finding, Interval, finding
from report_pipeline.records.checks import Check, Measure, Refit, TestResult, Verdict
from report_pipeline.records.dataset import Variable
from report_pipeline.records.results import Results

MOST_ANSWERS_IN_PROSE = 2


@dataclass(frozen=True)
class BothAnswers:
    label: Finding
    main: Interval
    changed: Interval


@dataclass(frozen=True)
class CheckNarrative:
    name: str
    verdict: Verdict
    title: Finding
    heading: Finding
    how_to_read: Finding
    brief: Finding
    detail: Finding
    advice: Finding
    """Has no wording where there is nothing to do."""
    change: Finding | None
    answers: tuple[BothAnswers, ...]
    answers_in_prose: tuple[Finding, ...]
    plots: tuple[str, ...]
    tables: tuple[str, ...]
    tests: tuple[str, ...]


def check_narratives(results: Results) -> dict[str, CheckNarrative]:
    return {name: _narrative(results, name, check) for name, check in results.checks.items()}


def warnings_worst_first(results: Results) -> list[str]:
    warned = (name for name, check in results.checks.items() if check.verdict == "warning")
    return sorted(warned, key=lambda name: results.checks[name].placing.precedence)


def slots(outcome: Variable, measures: Mapping[str, Measure]) -> dict[str, object]:
    values: dict[str, object] = {"outcome": outcome, **measures}
    if isinstance(numbers := measures.get("row_numbers"), tuple):
        key = "rows.one" if len(numbers) == 1 else "rows.many"
        values["named_rows"] = finding(key, numbers=tuple(map(str, numbers)))
    return values


def _narrative(results: Results, name: str, check: Check) -> CheckNarrative:
    values = slots(results.outcome, check.measures)
    key = "checks.perfect_fit" if check.reason == "perfect_fit" else f"checks.{name}.{check.reason}"
    change = Finding(f"refit.{check.refit.change}", values) if check.refit else None
    answers = _both_answers(results, check.refit) if check.refit else ()
    prose = tuple(
        finding(
            "refit.both",
            label=answer.label,
            main=estimate_phrase(results, answer.main),
            changed=estimate_phrase(results, answer.changed),
            change=change,
        )
        for answer in answers
        if len(answers) <= MOST_ANSWERS_IN_PROSE
    )
    brief, detail, advice = (Finding(f"{key}.{part}", values) for part in ("brief", "detail", "advice"))
    title, heading, how_to_read = (finding(f"checks.{name}.{part}") for part in ("title", "heading", "how_to_read"))
    words = title, heading, how_to_read, brief, detail, advice
    shown = check.placing.plots, check.placing.tables, check.placing.tests
    return CheckNarrative(name, check.verdict, *words, change, answers, prose, *shown)


def _both_answers(results: Results, refit: Refit) -> tuple[BothAnswers, ...]:
    logged = results.logged or refit.change == "log_outcome"
    return tuple(
        BothAnswers(
            scale.label(results, main.comparison),
            scale.difference(results, main),
            scale.difference(results, changed, logged),
        )
        for main, changed in zip(refit.main, refit.changed, strict=True)
    )


def usual_reading(results: Results, name: str, test: TestResult) -> Finding:
    """What a textbook would say of the p-value alone. No verdict rests on this."""
    if test.p_value is None:
        return finding("tests.not_computed", reason=test.reason)
    family = {"breusch_pagan": "variance", "white": "variance", "durbin_watson": "serial", "reset": "shape"}
    outcome = "significant" if test.p_value < 1 - results.model.confidence else "not_significant"
    reading = finding(f"tests.{family.get(name, 'normality')}.{outcome}")
    return finding("tests.with_reason", reading=reading, reason=test.reason) if test.reason else reading
