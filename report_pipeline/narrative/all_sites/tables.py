"""The all-sites report's tables and forest plots."""

from collections.abc import Iterator, Sequence

from report_pipeline.narrative import scale
from report_pipeline.narrative.all_sites.findings import disagree, prediction
from report_pipeline.narrative.blocks import Block, Cell, Row, Span, Table, Text
from report_pipeline.narrative.finding import Finding, finding
from report_pipeline.narrative.headline import favours
from report_pipeline.narrative.study.forests import ForestLine, ForestPlot, forest_figures
from report_pipeline.narrative.tables.build import count, estimate, figure, p_value, row, table
from report_pipeline.records.all_sites import AllSites, Pooled, PooledCoefficient, PooledEffect
from report_pipeline.records.estimates import Estimate


def sites_forest(results: AllSites, item: PooledEffect) -> Iterator[Block]:
    """Each site's own estimate, in the order of the sites' names, above the pooled one."""
    sites, lines = {site.label: site for site in results.sites}, []
    for site in item.pooled.contributions:
        shown = scale.difference(results, Estimate(site.estimate, site.reported, site.reported))
        weight = finding("pooled.weight", weight=site.weight)
        lines.append(ForestLine(site.site, shown, estimate(shown), weight, hollow=bool(sites[site.site].warnings)))
    shown = scale.difference(results, item.effect)
    lines.append(ForestLine(finding("pooled.label"), shown, estimate(shown), bold=True))
    values = {"confidence": results.model.confidence, "label": scale.label(results, item.effect.comparison)}
    said = {"sites": True, "hollow": any(line.hollow for line in lines)}
    caption = [Finding(f"pooled.caption.{key}", values) for key in said if said[key]]
    plot = _plot(results, "sites", lines, [item], finding("pooled.column.weight"))
    return forest_figures(plot, Finding("pooled.caption.sites_title", values), caption)


def pooled_forest(results: AllSites, items: Sequence[PooledEffect]) -> Iterator[Block]:
    lines = []
    for item in items:
        shown, label = scale.difference(results, item.effect), scale.label(results, item.effect.comparison)
        lines.append(ForestLine(label, shown, estimate(shown), count(len(item.pooled.contributions))))
    caption = [finding("caption.forest.dots", confidence=results.model.confidence)]
    if len(items) < len(results.effects):
        caption.append(finding("caption.forest.some", shown=len(items), count=len(results.effects)))
    plot = _plot(results, "pooled", lines, items, finding("pooled.column.sites"))
    return forest_figures(plot, finding("pooled.caption.pooled_title", outcome=results.outcome), caption)


def _plot(
    results: AllSites, name: str, lines: list[ForestLine], items: Sequence[PooledEffect], heading: Finding
) -> ForestPlot:
    title = finding("axis.difference", outcome=results.outcome, unit=scale.unit_of_effects(results))
    difference = finding("column.difference", confidence=results.model.confidence)
    return ForestPlot(name, lines, title, (heading, difference), favours(results, [item.effect for item in items]))


def effects_table(results: AllSites) -> Table:
    rows = [
        row(
            scale.label(results, item.effect.comparison),
            count(len(item.pooled.contributions)),
            estimate(scale.difference(results, item.effect)),
            p_value(item.pooled.reported.p_value),
            finding("pooled.differ." + ("yes" if disagree(item.pooled) else "unclear")),
            finding("pooled.weight", weight=item.pooled.i_squared),
            _prediction(results, item.pooled),
        )
        for item in results.effects
    ]
    sites, *rest = _columns("sites", "differ", "i_squared", "prediction")
    values = {"outcome": results.outcome, "unit": scale.unit_of_effects(results)}
    notes = {"reading": True, "logged": results.logged}
    columns: list[str | Finding] = ["comparison", sites, "difference", "p", *rest]
    return table("pooled", columns, rows, notes, confidence=results.model.confidence, **values)


def _prediction(results: AllSites, pooled: Pooled) -> Text:
    if pooled.prediction is None:
        return finding("pooled.too_few")
    shown = prediction(results, pooled.estimate, pooled.prediction)
    return Cell("estimate", (shown.low, shown.high), shown.precision, "%" * results.logged)


def coefficients_table(results: AllSites) -> Table:
    columns = _columns("term", "sites", "estimate", "std_error", "interval", "tau", "i_squared", "q_p")
    notes = {
        "logged" if results.logged else "plain": True,
        "unpooled": any(item.left_out for item in results.coefficients),
    }
    rows = (_coefficient(results, item) for item in results.coefficients)
    values = {"outcome": results.outcome, "confidence": results.model.confidence}
    return table("pooled_coefficients", columns, rows, notes, **values)


def _coefficient(results: AllSites, item: PooledCoefficient) -> Row:
    name = scale.term(results, item.parts)
    if (pooled := item.pooled) is None:
        return row(name, "", finding("pooled.not_pooled"))
    reported = pooled.reported
    return row(
        name,
        count(len(pooled.contributions)),
        figure(pooled.estimate, error=reported.std_error),
        figure(reported.std_error),
        figure(reported.ci_low, reported.ci_high, error=reported.std_error),
        figure(pooled.tau_squared**0.5),
        finding("pooled.weight", weight=pooled.i_squared),
        p_value(pooled.q_p_value),
    )


def included_table(results: AllSites) -> Table:
    rows = []
    for site in results.sites:
        kind, style = ("caution", "v warning-v") if site.warnings else ("sound", "v ok-v")
        verdict = Span(finding(f"study.verdict.{kind}"), style)
        rows.append(row(site.label, count(site.rows_read), count(site.rows_used), verdict, list(site.warnings)))
    return table("pooled_sites", _columns("site", "read", "used", "checks", "warnings"), rows, {})


def left_out_table(results: AllSites) -> Table:
    rows = [
        row(site.label, finding(f"pooled.reason.{site.reason}", detail=site.detail, min_count=results.min_count))
        for site in results.left_out
    ]
    return table("pooled_left_out", _columns("site", "reason"), rows, {})


def _columns(*names: str) -> list[Finding]:
    return [finding(f"pooled.column.{name}") for name in names]
