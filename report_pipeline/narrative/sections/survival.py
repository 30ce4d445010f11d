"""The curves of a time to an event, and each group's figures."""

from collections.abc import Iterator

from report_pipeline.narrative import durations
from report_pipeline.narrative.blocks import Block, Figure, Row, Text
from report_pipeline.narrative.finding import Interval, finding, findings_where
from report_pipeline.narrative.report import Narrative
from report_pipeline.narrative.tables.build import count, estimate, row, statistic, table, table_slots
from report_pipeline.records.estimates import Effect
from report_pipeline.records.privacy import is_withheld
from report_pipeline.records.results import Results
from report_pipeline.records.survival import MOST_BANDS, Survival, SurvivalGroup, group_name


def risk_figure(results: Results, survival: Survival, *height: float) -> Figure:
    several = len(survival.curves) > 1
    said = {
        "survival.caption.competing" if results.model.outcome.competing else "survival.caption.curves": True,
        "survival.caption.bands": len(survival.curves) <= MOST_BANDS,
        "survival.caption.unadjusted": several and len(results.collinearity) > 1,
        "survival.caption.horizon": True,
        "survival.caption.coarse": any(curve.exact is None for curve in survival.curves),
        "survival.caption.dashes": any(n is None for curve in survival.curves for n in curve.at_risk),
        "survival.caption.some": not survival.is_pooled and len(survival.curves) < len(survival.groups),
    }
    values = table_slots(results) | {"horizon": durations.time(results, survival.horizon)}
    key = "survival.caption.title/all" if survival.is_pooled else "survival.caption.title"
    title = finding(key, outcome=results.outcome, predictor=survival.predictor)
    return Figure({"risks": (survival, *height)}, title, findings_where(said, values))


def groups(results: Results, narrative: Narrative) -> Iterator[Block]:
    if (survival := results.survival) is None:
        return
    competing, test = bool(results.model.outcome.competing), survival.log_rank
    rows = [_group(group, survival, competing) for group in survival.groups]
    rows += [_difference(effect, competing) for effect in results.answer if effect.measure("rmst_difference")]
    columns = ["survival.column.group", "study.column.group_n", "survival.column.events"]
    columns += ["survival.column.competing"] * competing
    columns += ["survival.column.median", "survival.column.risk", "survival.column.mean"]
    notes = {
        "survival.table.unadjusted": True,
        "survival.table.mean/competing" if competing else "survival.table.mean": True,
        "survival.table.log_rank": test and test.p_value is not None and not is_withheld(test.p_value),
        "survival.table.follow_up": survival.median_follow_up and not is_withheld(survival.median_follow_up),
        "survival.not_followed": any(group.reason for group in survival.groups),
    }
    follow_up, unit = survival.median_follow_up or 0.0, durations.time_unit(results)
    values = table_slots(results) | {
        "horizon": durations.time(results, survival.horizon),
        "follow_up": durations.duration(results, follow_up, follow_up / 30),
        "unit": unit,
        "group": survival.predictor.heading if survival.predictor else "",
    }
    values |= {"statistic": statistic(test.statistic, 2), "df": test.df, "p": test.p_value} if test else {}
    yield table("survival.table.caption/unit" if unit else "survival.table.caption", columns, rows, notes, **values)


def _group(group: SurvivalGroup, survival: Survival, competing: bool) -> Row:
    name = group.name if survival.predictor else finding("survival.all")
    counts = [count(group.n), count(group.events), *[count(group.competing)] * competing]
    risk = _with_limits(group.risk, group.risk_ci_low, group.risk_ci_high, 100)
    return row(name, *counts, _median(group), risk, _with_limits(group.rmst, group.rmst_ci_low, group.rmst_ci_high))


def _with_limits(value: float | None, low: float | None, high: float | None, times: float = 1) -> Text:
    if value is None:
        return statistic(None)
    low, high = (value if limit is None else limit for limit in (low, high))
    return estimate(Interval(times * value, times * low, times * high, ""))


def _median(group: SurvivalGroup) -> Text:
    if group.median is None or is_withheld(group.median):
        return finding("survival.not_reached") if group.median is None else count(None)
    median, low, high = (
        durations.beside_median(time, group.median / 30)
        for time in (group.median, group.median_ci_low, group.median_ci_high)
    )
    return finding("cell.one" if group.median_ci_low is None else "cell.with_limits", a=median, b=low, c=high)


def _difference(effect: Effect, competing: bool) -> Row:
    item = effect.comparison
    figures = (
        _with_limits(found.estimate, found.ci_low, found.ci_high, times)
        for name, times in (("risk_difference", 100), ("rmst_difference", 1))
        if (found := effect.measure(name))
    )
    label = finding("survival.difference", end=group_name(item.end), start=group_name(item.start))
    return row(label, *[""] * (3 + competing), *figures)
