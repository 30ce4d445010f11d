"""The all-sites report's forest plots."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil
from statistics import median

from report_pipeline.narrative import labels, scale
from report_pipeline.narrative.all_sites.findings import difference, prediction
from report_pipeline.narrative.answer.better import favours
from report_pipeline.narrative.blocks import Figure
from report_pipeline.narrative.finding import Finding, finding, findings_where
from report_pipeline.narrative.study.forests import ForestLine, ForestPlot
from report_pipeline.narrative.tables.build import count, estimate
from report_pipeline.records.all_sites import AllSites, PooledEffect

MOST_SITES_IN_A_FIGURE = 42


def sites_forests(results: AllSites, item: PooledEffect, height: float = 0) -> Iterator[Figure]:
    """Each site's own estimate in the order of their names, above the pooled one; a figure for each page of sites."""
    shown = [(site, difference(results, site)) for site in item.pooled.contributions]
    precision, pooled = median(estimate(own).precision or 0 for _, own in shown), scale.difference(results, item.effect)
    lines = [
        ForestLine(
            site.site,
            own,
            replace(estimate(own), precision=min(precision, estimate(pooled).precision or 0)),
            finding("pooled.weight", weight=site.weight),
            hollow=site.site in results.cautioned,
        )
        for site, own in shown
    ]
    total = ForestLine(finding("pooled.label"), pooled, estimate(pooled), bold=True)
    values = {"confidence": results.model.confidence, "label": labels.label(results, item.effect.comparison)}
    size = ceil(len(lines) / ceil(len(lines) / MOST_SITES_IN_A_FIGURE))
    for part in (lines[start : start + size] for start in range(0, len(lines), size)):
        said = {
            "pooled.caption.sites": True,
            "pooled.caption.hollow": any(line.hollow for line in part),
            "pooled.caption.part": size < len(lines),
        }
        caption = findings_where(said, values)
        plot = _plot(results, "sites", [*part, total], [item], finding("pooled.column.weight"))
        yield Figure({"listed": (plot, height)}, Finding("pooled.caption.sites_title", values), caption)


def pooled_forest(results: AllSites, items: Sequence[PooledEffect], height: float) -> Figure:
    """The pooled estimates alone. A lone one has the range for a single site below it."""
    lines, caption = [], [finding("caption.forest.dots", confidence=results.model.confidence)]
    for item in items:
        shown, label = scale.difference(results, item.effect), labels.label(results, item.effect.comparison)
        lines.append(ForestLine(label, shown, estimate(shown), count(len(item.pooled.contributions))))
    if len(items) == 1 and (limits := items[0].pooled.prediction):
        shown = prediction(results, items[0].pooled, limits)
        lines.append(ForestLine(finding("pooled.column.prediction"), shown, estimate(shown)))
        caption.append(finding("pooled.caption.prediction"))
    if len(items) < len(results.effects):
        caption.append(finding("caption.forest.some", shown=len(items), count=len(results.effects)))
    plot = _plot(results, "pooled", lines, items, finding("pooled.column.sites"))
    return Figure({"listed": (plot, height)}, finding("pooled.caption.pooled_title", outcome=results.outcome), caption)


def _plot(
    results: AllSites, name: str, lines: list[ForestLine], items: Sequence[PooledEffect], heading: Finding
) -> ForestPlot:
    title = finding("axis.difference", outcome=results.outcome, unit=scale.unit_of_effects(results))
    figures = finding("column.difference", confidence=results.model.confidence)
    return ForestPlot(name, lines, title, (heading, figures), favours(results, [item.effect for item in items]))
