"""What the main figures say: the rows of a forest plot, and the axes and words of a curve."""

from collections.abc import Sequence
from dataclasses import replace

from report_pipeline.narrative import frequencies, labels, scale
from report_pipeline.narrative.answer.effects import is_untested
from report_pipeline.narrative.finding import Amount, Finding, Interval, Keys
from report_pipeline.narrative.report import EffectLine, Narrative
from report_pipeline.narrative.tables.build import estimate
from report_pipeline.narrative.visits import attendance_along
from report_pipeline.records.estimates import Comparison, Relation
from report_pipeline.records.plots import Curve
from report_pipeline.records.privacy import is_withheld
from report_pipeline.records.results import Modelled, Results
from report_pipeline.render.figures.axes import Axis, spanning
from report_pipeline.render.figures.counts_below import CountsBelow
from report_pipeline.render.figures.curves import CurveTexts
from report_pipeline.render.figures.forest import Forest, ForestRow
from report_pipeline.render.text.cells import cell_text, shared_place
from report_pipeline.render.text.numbers import counted
from report_pipeline.render.text.wording import Wording, interval_text, titled


def differences(lines: Sequence[EffectLine], results: Results, narrative: Narrative, say: Wording) -> Forest:
    shared = _shared_reference(results, narrative, say)
    rows = [
        ForestRow(
            str(line.effect.comparison.end) if shared else say.plain(line.label),
            line.adjusted,
            _text(line.adjusted, say),
            _compared(results, line.effect.comparison, say),
            bold=line.primary and len(lines) > 1,
        )
        for line in lines
    ]
    title = say.plain("axis.difference", outcome=results.outcome, unit=lines[0].adjusted.unit)
    sides = (say.plain(narrative.favours[0]), say.plain(narrative.favours[1])) if narrative.favours else ("", "")
    headings = _headings(rows, "difference", results, narrative, say)
    return Forest(
        [ForestRow(shared), *rows] if shared else rows,
        title,
        narrative.meaningful,
        sides,
        headings,
        zero=not is_untested(results),
    )


def _shared_reference(results: Results, narrative: Narrative, say: Wording) -> str:
    """A heading to stand over three or more levels that are all compared with one, which then need not repeat it."""
    first, *rest = (line.effect.comparison for line in narrative.lines)
    if first.kind != "level" or first.at or len(rest) < 2 or any(replace(one, end=first.end) != first for one in rest):
        return ""
    return say.plain(Finding("label.against", labels.slots(results, first)))


def with_means(plot: Forest, relation: Relation, results: Results, narrative: Narrative, say: Wording) -> Forest:
    """The groups' means above their differences. The counts move up with them."""
    rows: list[ForestRow] = []
    times = frequencies.units_of_follow_up(results)
    place = shared_place([estimate(scale.mean(results, mean, times)) for mean in relation.means])
    for at in dict.fromkeys(mean.at for mean in relation.means):
        rows += [ForestRow(say.plain("axis.legend", setting=labels.setting(results, at)))] if at else []
        for mean in (mean for mean in relation.means if mean.at == at):
            shown = scale.mean(results, mean, times)
            n = "" if at else _count(results, relation.predictor, mean.level)
            rows.append(ForestRow(mean.level, shown, cell_text(estimate(shown), say, place), n))
    adjusted = len(results.collinearity) > 1 + len(relation.moderators)
    title = say.plain(
        "axis.means.adjusted_mean" if adjusted else "axis.means.mean", outcome=outcome_title(results, say, times)
    )
    means = Forest(rows, title, headings=_headings(rows, "mean", results, narrative, say), zero=False)
    return replace(plot, rows=[replace(row, n="") for row in plot.rows], headings=("", plot.headings[1]), above=means)


def outcome_title(results: Modelled, say: Wording, times: int = 1) -> str:
    """With the unit in which its fitted values are drawn."""
    unit = (
        say.plain(frequencies.frequency(results, Amount(0), times, "per"))
        if results.scale.noun
        else results.outcome.unit
    )
    return titled(replace(results.outcome, unit=unit))


def _text(shown: Interval, say: Wording) -> str:
    return say.plain("cell.withheld") if is_withheld(shown.estimate) else interval_text(shown, say)


def _headings(
    rows: list[ForestRow], kind: str, results: Results, narrative: Narrative, say: Wording
) -> tuple[str, str]:
    key = "axis.heading.n/mean" if kind == "mean" else "axis.heading.n"
    n = say.plain(key, noun=narrative.noun) if any(row.n for row in rows) else ""
    return n, say.plain(
        "axis.heading.mean" if kind == "mean" else "axis.heading.difference", confidence=results.model.confidence
    )


def _compared(results: Results, comparison: Comparison, say: Wording) -> str:
    """How many rows a comparison rests on; nothing where that is not known or is withheld."""
    if comparison.at:
        return ""
    if comparison.kind != "level":
        return counted(results.rows.used)
    first, second = (_count(results, comparison.predictor, str(level)) for level in (comparison.end, comparison.start))
    return first and second and say.plain("axis.versus", first=first, second=second)


def _count(results: Results, column: str, level: str) -> str:
    everyone = results.described_as("analysed")[0]
    count = everyone.of(column, "rows", level, everyone.of(column, "count", level))
    return counted(count) if count and not is_withheld(count) else ""


def curve_axis(curve: Curve, results: Results, say: Wording) -> Axis:
    predictor = results.variables[curve.predictor]
    if curve.levels:
        return Axis(-0.4, len(curve.levels) - 0.6, titled(predictor), names=curve.levels)
    ends = [end for band in curve.bands for end in band.x[[0, -1]]]
    title = say.plain("axis.log_scale", title=titled(predictor)) if curve.log_x else titled(predictor)
    return replace(spanning(min(ends), max(ends), title, predictor.date_origin), ratios=curve.log_x)


def curve_texts(curve: Curve, results: Results, narrative: Narrative, say: Wording) -> CurveTexts:
    legend = [say.plain("axis.legend", setting=labels.setting(results, band.at)) for band in curve.bands if band.at]
    note = [say.plain("axis.count", count=results.rows.used, noun=narrative.noun)]
    note += (
        [say.plain(Keys("axis.better.lower", "axis.better.higher")(better))]
        if (better := results.outcome.better)
        else []
    )
    point, seen = say.plain("axis.point", row="{row}"), _numbers_seen(curve, results, say)
    title = say.plain("axis.outcome", outcome=outcome_title(results, say))
    title = say.plain("axis.log_scale", title=title) if curve.log_y else title
    return CurveTexts(title, legend, " ".join(note), point, seen)


def _numbers_seen(curve: Curve, results: Results, say: Wording) -> CountsBelow | None:
    if (found := attendance_along(results, curve)) is None:
        return None
    axis, placed = curve_axis(curve, results, say), {}
    for place, visit in enumerate(found.visits):
        if isinstance(visit.value, str):
            placed[float(place)] = visit
        elif visit.until is None and axis.low <= visit.value <= axis.high:
            placed[visit.value] = visit
        elif visit.until is not None and visit.until > axis.low and visit.value < axis.high:
            placed[(max(visit.value, axis.low) + min(visit.until, axis.high)) / 2] = visit
    dash = say.plain("visits.figure.withheld")
    counts = [[dash if is_withheld(count) else counted(count) for count in visit.seen] for visit in placed.values()]
    rows = list(zip(found.groups or [say.plain("visits.figure.everyone")], zip(*counts, strict=True), strict=False))
    return CountsBelow(say.plain("visits.figure.heading"), list(placed), rows) if rows else None
