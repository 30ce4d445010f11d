"""The words on whether the outcome has changed over time, and on how a site compares with the others."""

from collections.abc import Iterator
from datetime import date
from statistics import median
from typing import Any

from report_pipeline.narrative import scale
from report_pipeline.narrative.answer.funnel import shown_value
from report_pipeline.narrative.finding import Amount, Finding, Keys, finding
from report_pipeline.records.funnel import FEWEST_BENCHMARKED
from report_pipeline.records.over_time import OverTime, Period
from report_pipeline.records.privacy import is_withheld
from report_pipeline.records.results import Results

RECENT_PERIODS = 6
UNITS = Keys("over_time.every.week", "over_time.every.month", "over_time.every.quarter", "over_time.every.year")
SIDES = Keys("over_time.side.higher", "over_time.side.lower")
UNAVAILABLE = Keys("benchmark.none.few_sites", "benchmark.none.left_out", "benchmark.none.no_fit")


def measure(results: Results) -> dict[str, Finding]:
    """What is followed, alone and with its unit."""
    outcome, unit = results.model.outcome, scale.unit_of_figures(results)
    named = finding("over_time.measure.measurement", outcome=results.outcome)
    if outcome.follow_up:
        named = finding("over_time.measure.rate", outcome=results.outcome, time=results.variables[outcome.follow_up])
    return {
        "measure": named,
        "titled": finding("over_time.titled" if unit else "over_time.untitled", measure=named, unit=unit),
    }


def slots(results: Results, found: OverTime) -> dict[str, Any]:
    basis = finding("over_time.basis.adjusted" if results.model.predictors else "over_time.basis.plain")
    return {"outcome": results.outcome, "every": finding(UNITS(found.every)), "basis": basis, **measure(results)}


def amount(results: Results, found: OverTime, figure: float) -> Amount:
    """With the same digits in every period."""
    spans = [one.high - one.low for one in found.periods if one.high is not None and one.low is not None]
    seen = [one.observed for one in found.periods if not is_withheld(one.observed)]
    spans = [span for span in spans if span > 0] or [max(seen, default=0) - min(seen, default=0) or 1]
    return Amount(
        results.scale.factor * figure, results.scale.factor * median(spans) / 4, scale.unit_of_figures(results)
    )


def alert(results: Results) -> Finding | None:
    """A signal in a few words, for a mail's subject."""
    found = results.over_time
    if not (found and found.latest and found.signal):
        return None
    return Finding("over_time.alert", _about(results, found, found.latest))


def signal(results: Results) -> list[Finding]:
    """What leads page one; nothing unless the latest complete period signals."""
    found = results.over_time
    if not (found and (latest := found.latest) and latest.signal):
        return []
    values = _about(results, found, latest)
    said = [Finding("over_time.signal.sustained" if latest.sustained else "over_time.signal.outside", values)]
    if latest.wild_subject:
        said.append(Finding("over_time.wild_subject", values))
    elif latest.expected is not None and not is_withheld(latest.observed + latest.expected):
        figures = {
            "observed": amount(results, found, latest.observed),
            "expected": amount(results, found, latest.expected),
        }
        said.append(Finding("over_time.figures", values | figures))
    if results.outcome.better:
        is_better = results.outcome.better == latest.signal
        said.append(finding("over_time.better" if is_better else "over_time.worse"))
    return [*said, finding("over_time.advice")]


def over_time(results: Results) -> list[Finding]:
    """One sentence on whether anything has changed, where there is no signal to lead with."""
    if not (found := results.over_time) or found.signal:
        return []
    if not (latest := found.latest) or latest.status == "baseline":
        return [Finding("over_time.too_soon", slots(results, found))]
    values = _about(results, found, latest)
    if latest.status == "small":
        return [Finding("over_time.too_few", values)]
    recent = [one for one in found.periods if one.signal and one.place >= latest.place - RECENT_PERIODS]
    wild = [Finding("over_time.wild_subject", values)] * latest.wild_subject
    if not recent:
        return [Finding("over_time.steady", values), *wild]
    return [Finding("over_time.settled", _about(results, found, recent[-1]) | {"latest": values["period"]}), *wild]


def not_judged(results: Results, found: OverTime) -> Iterator[Finding]:
    if wild := [one for one in found.periods if one.wild_subject and one is not found.latest]:
        named = [_about(results, found, one)["period"] for one in wild[-RECENT_PERIODS:]]
        yield finding("over_time.wild_earlier", periods=tuple(named))
    if found.periods and found.periods[-1].status == "incomplete":
        yield Finding("over_time.incomplete", _about(results, found, found.periods[-1]))
    if found.undated:
        yield finding("over_time.undated", column=found.column, every=finding(UNITS(found.every)))


def benchmark(results: Results) -> list[Finding]:
    if not (found := results.benchmark):
        return []
    if not (found.funnel and (own := found.own)):
        return [finding(UNAVAILABLE(str(found.reason)), count=FEWEST_BENCHMARKED)]
    funnel, unit = found.funnel, scale.unit_of_figures(results)
    units = results.scale.of_funnels.in_outcome_units
    precision = results.scale.factor * float(units(own.ci_high) - units(own.ci_low)) / 2
    mean, low, high, overall = (
        Amount(shown_value(results, value), precision, unit if named else "")
        for value, named in ((own.mean, True), (own.ci_low, False), (own.ci_high, False), (funnel.overall_mean, True))
    )
    side = finding(SIDES("higher" if own.difference > 0 else "lower"))
    inner_low, inner_high = funnel.limits.at(own.effective_rows, inner=True)
    key = "benchmark.within" if own.ci_low <= funnel.overall_mean <= own.ci_high else "benchmark.usual"
    key = key if inner_low <= own.mean <= inner_high else "benchmark.between"
    values = {"outcome": results.outcome, "count": len(funnel.levels), "side": side}
    figures = {"mean": mean, "low": low, "high": high, "overall": overall, "confidence": results.model.confidence}
    return [
        Finding(key if own.position == "within" else "benchmark.outside", values),
        Finding("benchmark.figures/adjusted" if results.model.predictors else "benchmark.figures", figures),
    ]


def monitoring_methods(results: Results) -> Iterator[Finding]:
    if found := results.over_time:
        yield Finding("over_time.methods", slots(results, found) | {"column": found.column})
    if results.benchmark and results.benchmark.funnel:
        yield finding("benchmark.methods")


def _about(results: Results, found: OverTime, period: Period) -> dict[str, Any]:
    year, _, part = period.name.partition("-")
    named: Finding | str = year
    if found.every == "week":
        named = finding("over_time.period.week", day=date.fromisocalendar(int(year), int(part[1:]), 1))
    elif found.every == "month":
        named = f"{date(int(year), int(part), 1):%B} {year}"
    elif found.every == "quarter":
        named = finding("over_time.period.quarter", quarter=part[1:], year=year)
    return slots(results, found) | {"period": named, "side": finding(SIDES(period.signal or "higher"))}
