"""The checks and the tests in words, with the worst warning first."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from math import isfinite
from typing import cast

from report_pipeline.narrative import durations, labels, scale
from report_pipeline.narrative.answer.effects import answer_phrase
from report_pipeline.narrative.answer.evidence import is_significant
from report_pipeline.narrative.finding import Finding, Interval, Keys, finding
from report_pipeline.narrative.overlays import about
from report_pipeline.records.checks import Check, Measure, Placing, Refit, Verdict
from report_pipeline.records.dataset import Source, Variable
from report_pipeline.records.estimates import Comparison
from report_pipeline.records.privacy import is_withheld
from report_pipeline.records.results import EstimateSet, Results

MOST_ANSWERS_IN_PROSE = 2
UNCHECKED = {"perfect_fit": "checks.perfect_fit", "no_estimate": "checks.no_estimate"}
REFITS = Keys(
    "refit.without_rows",
    "refit.mixed",
    "refit.curve",
    "refit.log_outcome",
    "refit.interaction",
    "refit.intercept",
    "refit.robust",
    "refit.clustered",
)
READINGS = Keys(
    "tests.normality.significant",
    "tests.normality.not_significant",
    "tests.variance.significant",
    "tests.variance.not_significant",
    "tests.serial.significant",
    "tests.serial.not_significant",
    "tests.proportional_hazards.significant",
    "tests.proportional_hazards.not_significant",
    "tests.shape.significant",
    "tests.shape.not_significant",
)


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
    """Is empty where there is nothing to do."""
    change: Finding | None
    answers: tuple[BothAnswers, ...]
    answers_in_prose: tuple[Finding, ...]
    placing: Placing
    supersedes: bool
    """Whether its second answer is the one to believe."""


def check_narratives(results: EstimateSet, source: Source | None = None) -> dict[str, CheckNarrative]:
    source = results.provenance.source if isinstance(results, Results) else source
    return {name: _narrative(results, name, check, source) for name, check in results.checks.items()}


def warnings_worst_first(results: EstimateSet) -> list[str]:
    warned = (name for name, check in results.checks.items() if check.verdict == "warning")
    return sorted(warned, key=lambda name: results.checks[name].placing.precedence)


def slots(outcome: Variable, measures: Mapping[str, Measure], source: Source | None = None) -> dict[str, object]:
    values: dict[str, object] = {"outcome": outcome, **measures}
    if is_withheld(measures.get("events")):
        values["events"] = finding("privacy.number")
    if "row_numbers" in measures:
        values["named_rows"] = _named_rows(cast(tuple[int, ...], measures["row_numbers"]), source)
    return values


def _named_rows(numbers: tuple[int, ...], source: Source | None) -> Finding:
    numbers = tuple(dict.fromkeys(map(int, numbers)))
    if source and len(source.stacked) > 1:
        files = []
        for name, places in groupby(map(source.locate, numbers), key=lambda place: place[0]):
            rows = _named_rows(tuple(row for _, row in places), None)
            files.append(finding("stacked_rows.one", name=name, rows=rows))
        return finding("stacked_rows.all", files=tuple(files))
    return finding("rows.one" if len(numbers) == 1 else "rows.many", numbers=tuple(map(str, numbers)))


def _narrative(results: EstimateSet, name: str, check: Check, source: Source | None) -> CheckNarrative:
    values = slots(results.outcome, check.measures, source)
    if isinstance(comparison := check.measures.get("comparison"), Comparison):
        values["comparison"] = labels.label(results, comparison)
    for slot in ("time", "later_time"):
        if isinstance(time := check.measures.get(slot), float):
            values[slot] = durations.time(results, time)
    key = UNCHECKED.get(check.reason, f"checks.{name}.{check.reason}")
    change = Finding(REFITS(check.refit.change), values) if check.refit else None
    answers = _both_answers(results, check.refit) if check.refit else ()
    prose = tuple(
        finding(
            "refit.both",
            label=answer.label,
            main=answer_phrase(results, answer.main),
            changed=answer_phrase(results, answer.changed),
            change=change,
        )
        for answer in answers
        if len(answers) <= MOST_ANSWERS_IN_PROSE and isfinite(answer.main.estimate + answer.changed.estimate)
    )
    # The check's own file names it and its reasons, and a test holds those to checks.yaml.
    brief, detail, advice = (
        about(results, Finding(f"{key}.{part}", values, variant=check.placing.variant))
        for part in ("brief", "detail", "advice")
    )
    return CheckNarrative(
        name=name,
        verdict=check.verdict,
        title=finding(f"checks.{name}.title"),
        heading=finding(f"checks.{name}.heading"),
        how_to_read=finding(f"checks.{name}.how_to_read"),
        brief=brief,
        detail=detail,
        advice=advice,
        change=change,
        answers=answers,
        answers_in_prose=prose,
        placing=check.placing,
        supersedes=bool(prose) and check.refit is not None and check.refit.change in ("mixed", "clustered"),
    )


def _both_answers(results: EstimateSet, refit: Refit) -> tuple[BothAnswers, ...]:
    return tuple(
        BothAnswers(
            labels.label(results, main.comparison),
            scale.difference(results, main),
            scale.difference(results, changed, refit.change),
        )
        for main, changed in zip(refit.main, refit.changed, strict=True)
    )


def usual_reading(results: Results, name: str) -> Finding:
    """What a textbook would say of a test's p-value alone. No verdict rests on this."""
    test = results.tests[name]
    if test.p_value is None:
        return finding("tests.not_computed", reason=test.reason)
    family = {"breusch_pagan": "variance", "white": "variance", "durbin_watson": "serial", "reset": "shape"}
    family["proportional_hazards"] = "proportional_hazards"
    outcome = "significant" if is_significant(results, test.p_value) else "not_significant"
    reading = finding(READINGS(family.get(name, "normality"), outcome))
    return finding("tests.with_reason", reading=reading, reason=test.reason) if test.reason else reading
