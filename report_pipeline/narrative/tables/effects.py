"""The comparisons on the reader's scale: crude beside adjusted, with each level's mean."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from report_pipeline.narrative import frequencies, labels, scale
from report_pipeline.narrative.answer.effects import is_untested
from report_pipeline.narrative.answer.events import is_as_observed
from report_pipeline.narrative.blocks import Block, Row, Text
from report_pipeline.narrative.finding import Amount, Finding, finding
from report_pipeline.narrative.report import EffectLine, Narrative
from report_pipeline.narrative.tables.build import estimate, p_value, row, table, table_slots
from report_pipeline.records.estimates import Setting, Value
from report_pipeline.records.results import Results


def effects(results: Results, narrative: Narrative) -> Iterator[Block]:
    if not (lines := narrative.lines) or is_untested(results):
        return
    crude, means = any(line.crude for line in lines), any(relation.means for relation in results.relations)
    columns = [
        "column.comparison",
        *(["column.crude", "column.adjusted"] if crude else ["column.difference"]),
        "column.p",
    ]
    if means:
        columns.append("column.mean")
    notes = {
        "table.effects.crude": crude,
        "table.effects.observed": crude
        and any(one.effect.lead and is_as_observed(results, one.effect) for one in lines),
        "table.effects.means": means,
        "table.effects.scale": True,
        "table.effects.stand_in": any(line.effect.reported.stands_in for line in lines) and not results.fit.perfect,
    }
    trends = [
        finding("table.effects.trend", predictor=results.variables[one.predictor], p=one.trend.p_value)
        for one in results.relations
        if one.trend and one.trend.p_value is not None
    ]
    values = {"unit": lines[0].adjusted.unit, "n": results.rows.used, **table_slots(results)}
    times = frequencies.units_of_follow_up(results)
    values["per"] = frequencies.frequency(results, Amount(0), times, "per")
    yield table("table.effects.caption", columns, _rows(results, lines, crude, times), notes, *trends, **values)


def pairs(results: Results, narrative: Narrative) -> Iterator[Block]:
    rows = []
    listed = (one for relation in results.relations for one in relation.pairs)
    for (name, at), group in groupby(listed, lambda one: (one.comparison.predictor, one.comparison.at)):
        rows.append(row(_heading(results, name, at)))
        for one in group:
            label = finding("row.versus", end=one.comparison.end, start=one.comparison.start)
            difference = estimate(scale.difference(results, one))
            rows.append(row(label, difference, p_value(one.reported.p_value), indented=True))
    values = table_slots(results) | {"unit": scale.unit_of_effects(results)}
    made = table(
        "table.pairs.caption",
        ["column.comparison", "column.difference", "column.p"],
        rows,
        {"table.pairs.corrected": True},
        **values,
    )
    # With no exposure, no one predictor's pairs are the question.
    yield replace(made, screen_only=len(results.relations) > 1)


def _rows(results: Results, lines: list[EffectLine], crude: bool, times: int) -> Iterator[Row]:
    """Levels stand under their variable and its reference. A mean that no comparison mentions comes last."""
    means: dict[tuple[str, Setting, Value], Text] = {
        (relation.predictor, mean.at, mean.level): estimate(scale.mean(results, mean, times))
        for relation in results.relations
        for mean in relation.means
    }
    with_means, estimates = bool(means), 2 if crude else 1

    def mean_cell(name: str, at: Setting, level: Value) -> list[Text]:
        return [means.pop((name, at, level), "")] if with_means else []

    groups: dict[tuple[str, Setting, Value], list[EffectLine]] = {}
    for line in lines:
        compared = line.effect.comparison
        groups.setdefault((compared.predictor, (*compared.at, *compared.baseline), compared.start), []).append(line)
    for (name, at, start), group in groups.items():
        levels = group[0].effect.comparison.kind == "level"
        if levels:
            yield row(_heading(results, name, at))
            reference = [finding("cell.reference")] * estimates
            yield row(str(start), *reference, "", *mean_cell(name, at, start), indented=True)
        for line in group:
            compared = line.effect.comparison
            label: list[Text] = [str(compared.end) if levels else line.label]
            if line.primary and len(lines) > 1:
                label.append(finding("row.primary"))
            if compared.support == "none":
                label.append(finding("row.extrapolated"))
            figures: list[Text] = [estimate(line.adjusted), p_value(line.effect.reported.p_value)]
            if crude:
                figures.insert(0, estimate(line.crude) if line.crude else "")
            yield row(label, *figures, *mean_cell(name, at, compared.end), indented=levels)
    for (name, at, level), mean in means.items():
        yield row(finding("term.level", base=_heading(results, name, at), level=level), *[""] * (estimates + 1), mean)


def _heading(results: Results, name: str, at: Setting) -> Finding:
    label = finding("term.plain", predictor=results.variables[name])
    return finding("label.within", label=label, setting=labels.setting(results, at)) if at else label
