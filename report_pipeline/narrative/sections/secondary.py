"""The secondary outcomes: one table and one forest plot."""

from collections.abc import Iterator
from dataclasses import replace

from report_pipeline.narrative import labels, scale
from report_pipeline.narrative.answer.better import favours
from report_pipeline.narrative.answer.headline import has_group_means
from report_pipeline.narrative.blocks import Block, Cell, Heading, Paragraph, Row, Table, Text
from report_pipeline.narrative.finding import Finding, Interval, Keys, finding, findings_where
from report_pipeline.narrative.overlays import about, on_each_scale
from report_pipeline.narrative.report import Narrative
from report_pipeline.narrative.sections.funnels import secondary_funnels
from report_pipeline.narrative.study.answers import common_comparison, completed
from report_pipeline.narrative.study.forests import ForestLine, ForestPlot, forest_figures
from report_pipeline.narrative.study.methods import secondary_definitions
from report_pipeline.narrative.study.secondary import holm_count, secondary_sentences
from report_pipeline.narrative.tables.analyses import (
    analysis_rows,
    cautions,
    failure,
    size_heading,
    size_of_answer,
)
from report_pipeline.narrative.tables.build import count, estimate, p_value, row, share, table, table_slots
from report_pipeline.records.estimates import Effect, Measure
from report_pipeline.records.results import EstimateSet, ExtraAnalysis, Results

OBSERVED = Keys("study.column.mean", "study.column.events", "study.column.either")


def secondary_outcomes(results: Results, narrative: Narrative) -> Iterator[Block]:
    if not (extras := results.secondary_outcomes):
        return
    yield Heading(finding("secondary.heading"), 3, "secondary-outcomes")
    yield Paragraph(list(secondary_sentences(results)))
    done = completed(extras)
    if results.answering_funnel:
        yield from secondary_funnels(results, narrative)
    elif done:
        common = common_comparison(done)
        label = labels.label(done[0], common) if common else None
        yield _table(results, done, label)
    yield from cautions(results, ((finding("term.plain", predictor=other.outcome), other) for other in done))
    yield from (failure(extra.name, extra.error) for extra in extras if extra.error)
    if done and results.relations and not results.answering_funnel:
        # Risks, rates and measurements have no axis in common.
        for noun in dict.fromkeys(other.scale.noun for other in done):
            alike = [other for other in done if other.scale.noun == noun]
            yield from _forest(results, alike, label) if len(alike) > 1 or len(done) == 1 else ()


def _table(results: Results, done: list[EstimateSet], label: Finding | None) -> Table:
    """Where all make one comparison of two groups, each group's size and mean stand beside it."""
    grouped = bool(label) and all(has_group_means(other) for other in done)
    adjusted = holm_count(results) > 1
    nouns = {other.scale.noun for other in done}
    observed = OBSERVED("mean" if nouns == {""} else "either" if "" in nouns else "events")
    sizes = [finding("study.column.group_n"), finding(observed)] * 2 if grouped else [size_heading(results)]
    slots, with_ratio = table_slots(results), grouped and any(map(_ratio, done))
    ratios = [Finding("study.column.ratio", slots)] if with_ratio else []
    mixed = len({other.scale.as_ratios for other in done}) > 1
    holm, checks = [finding("study.column.holm")] if adjusted else [], finding("study.column.checks")
    columns: list[str | Finding] = [
        finding("study.column.outcome"),
        *sizes,
        Finding("study.column.estimate", slots) if mixed else about(done[0], Finding("column.difference", slots)),
        *ratios,
        "column.p",
        *holm,
        checks,
    ]
    rows = [one for it in results.secondary_outcomes for one in _rows(it, bool(label), grouped, adjusted, with_ratio)]
    notes = {
        "table.secondary.own_rows": True,
        "table.secondary.observed/events" if nouns != {""} else "table.secondary.observed": grouped,
        "table.secondary.joint": any(not other.primary for other in done),
        "table.secondary.holm": adjusted,
    }
    values = slots | {"count": holm_count(results), "label": label}
    made = table(
        "table.secondary.caption",
        columns,
        rows,
        notes,
        *on_each_scale(done, finding("table.secondary.scale")),
        *secondary_definitions(results),
        **values,
    )
    if label:
        made = replace(made, caption=Finding("table.secondary.caption/common", values))
    groups: list[tuple[Text, int]] = [(str(group.level), 2) for group in done[0].primary_groups]
    return replace(made, spanners=[("", 1), *groups, ("", 3 + len(holm) + len(ratios))]) if grouped else made


def _rows(extra: ExtraAnalysis, common: bool, grouped: bool, adjusted: bool, with_ratio: bool) -> Iterator[Row]:
    if not (other := extra.results):
        yield row(extra.name, *[""] * (4 if grouped else 1), finding("study.not_done"))
        return
    with_unit = grouped and not other.scale.as_ratios
    name = about(other, finding("secondary.outcome/unit" if with_unit else "secondary.outcome", outcome=other.outcome))
    holm = [p_value(extra.adjusted_p)] if adjusted else []
    ratio = _ratio(other) if with_ratio else None
    tests: list[Text] = [[estimate(scale.of_measure(ratio))] if ratio else ""] if with_ratio else []
    tests += [p_value(extra.p_value), *holm]
    yield from analysis_rows(name, other, common, tests, _groups(other) if grouped else None)


def _ratio(results: EstimateSet) -> Measure | None:
    """Where the estimate is not itself shown as one."""
    return None if results.scale.as_ratios else results.answer[0].measure(f"{results.scale.noun}_ratio")


def _groups(results: EstimateSet) -> Iterator[Text]:
    name, groups = results.outcome.name, results.primary_groups
    widest = max((group.of(name, "sd") or 0 for group in groups), default=0)
    for group in groups:
        yield count(group.n)
        if results.survival:
            yield [count(one.events) for one in results.survival.groups if one.name == group.level]
        elif results.outcome.event:
            yield [share(group.of(name, "events"), group.typical_outcome)]
        elif results.scale.noun:
            yield [count(group.of(name, "events"))]
        else:
            yield [Cell("mean_sd", (group.of(name, "mean"), group.of(name, "sd")), widest / 3)]


def _forest(results: Results, done: list[EstimateSet], label: Finding | None) -> Iterator[Block]:
    """Outcomes share an axis in their own unit only if it is one unit; otherwise each is divided by its SD."""
    units = {scale.with_own_unit(other, other.answer[0]).unit for other in done}
    alike = len(done) == 1 or (len(units) == 1 and units != {""})
    lines = []
    for extra in results.secondary_outcomes:
        if not (other := extra.results) or not any(other is one for one in done):
            continue
        name, n = finding("term.plain", predictor=other.outcome), size_of_answer(other)
        if not label:
            lines.append(ForestLine(name, n=n))
        for effect in other.answer:
            shown = scale.with_own_unit(other, effect)
            drawn = shown if alike else _in_standard_deviations(effect, extra.outcome_sd or 1)
            own_label = name if label else labels.label(other, effect.comparison)
            text, cautioned = estimate(shown, with_unit=True), other.verdict == "caution"
            lines.append(ForestLine(own_label, drawn, text, n if label else None, hollow=cautioned))
    unit = scale.difference(done[0], done[0].answer[0]).unit
    axis = about(done[0], finding("secondary.axis" if alike else "secondary.axis/standardised", unit=unit))
    effects = [effect for other in done for effect in other.answer]
    sides = favours(done[0], effects) if len({other.outcome.better for other in done}) == 1 else None
    headings = size_heading(results), about(done[0], Finding("column.difference", table_slots(results)))
    said = {
        "secondary.caption.lead": True,
        "secondary.caption.standardised": not alike,
        "secondary.caption.hollow": any(line.hollow for line in lines),
    }
    caption = findings_where(said, table_slots(results))
    caption += [] if alike else on_each_scale(done, finding("secondary.caption.scale"))
    plot = ForestPlot("secondary-outcomes", lines, axis, headings, sides)
    title = finding("secondary.title/common" if label else "secondary.title", label=label)
    yield from forest_figures(plot, title, caption)


def _in_standard_deviations(effect: Effect, sd: float) -> Interval:
    return Interval(effect.estimate / sd, effect.reported.ci_low / sd, effect.reported.ci_high / sd, "")
