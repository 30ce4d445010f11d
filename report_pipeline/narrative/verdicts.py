"""The checks and the tests in words, with the worst warning first."""

from dataclasses import dataclass

from report_pipeline.narrative import scale
from report_pipeline.narrative.effects import estimate_phrase
from report_pipeline.narrative.finding import Finding, Interval, finding
from report_pipeline.records.checks import Check, Refit, TestResult, Verdict
from report_pipeline.records.results import Results

# A fault earlier in this list can cause the later ones, so it is the one to fix first.
BY_PRECEDENCE = (
    "linearity",
    "influence",
    "independence",
    "sample_size",
    "collinearity",
    "missing_data",
    "equal_variance",
    "normality",
)
UNSUITED_OUTCOMES = ("two_values", "mostly_zeros", "piled_at_lowest", "piled_at_highest")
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
    brief: Finding
    detail: Finding
    advice: Finding
    """Has no wording where there is nothing to do."""
    change: Finding | None
    answers: tuple[BothAnswers, ...]
    answers_in_prose: tuple[Finding, ...]


def check_narratives(results: Results) -> dict[str, CheckNarrative]:
    return {name: _story(results, name, check) for name, check in results.checks.items()}


def warnings_worst_first(results: Results) -> list[str]:
    names = [name for name in BY_PRECEDENCE if results.checks[name].verdict == "warning"]
    return sorted(names, key=lambda name: results.checks[name].reason not in UNSUITED_OUTCOMES)


def _story(results: Results, name: str, check: Check) -> CheckNarrative:
    values: dict[str, object] = {"outcome": results.outcome, **check.measures}
    if isinstance(numbers := check.measures.get("row_numbers"), tuple):
        values["named_rows"] = finding(
            "rows.one" if len(numbers) == 1 else "rows.many", numbers=tuple(map(str, numbers))
        )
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
    return CheckNarrative(name, check.verdict, brief, detail, advice, change, answers, prose)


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
