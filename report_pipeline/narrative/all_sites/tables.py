"""The all-sites report's tables."""

from dataclasses import replace

from report_pipeline.narrative import labels, scale
from report_pipeline.narrative.all_sites.findings import prediction
from report_pipeline.narrative.blocks import Cell, Row, Span, Table, Text
from report_pipeline.narrative.finding import Keys, finding
from report_pipeline.narrative.tables.analyses import verdict_badge
from report_pipeline.narrative.tables.build import count, estimate, p_value, precise, row, table
from report_pipeline.records.all_sites import AllSites, Pooled, PooledCoefficient

REASONS = Keys(
    "pooled.reason.failed",
    "pooled.reason.held",
    "pooled.reason.gone",
    "pooled.reason.small",
    "pooled.reason.perfect",
    "pooled.reason.duplicate",
    "pooled.reason.measured_differently",
)


def effects_table(results: AllSites) -> Table:
    rows = [
        row(
            labels.label(results, item.effect.comparison),
            count(len(item.pooled.contributions)),
            estimate(scale.difference(results, item.effect)),
            p_value(item.pooled.reported.p_value) if results.model.predictors or results.outcome.change_of else "",
            finding("pooled.differ.yes" if item.pooled.sites_differ else "pooled.differ.unclear"),
            _i_squared(item.pooled),
            _prediction(results, item.pooled),
        )
        for item in results.effects
    ]
    values = {"outcome": results.outcome, "unit": scale.unit_of_effects(results)}
    notes = {"table.pooled.reading": True, "table.pooled.scale": True}
    columns = ["column.comparison", "pooled.column.sites", "column.difference", "column.p", "pooled.column.differ"]
    columns += ["pooled.column.i_squared", "pooled.column.prediction"]
    return table("table.pooled.caption", columns, rows, notes, confidence=results.model.confidence, **values)


def _i_squared(pooled: Pooled) -> Cell:
    return Cell("statistic", (round(100 * pooled.i_squared),), 0, "%")


def _prediction(results: AllSites, pooled: Pooled) -> Text:
    if pooled.prediction is None:
        return finding("pooled.too_few")
    whole = estimate(prediction(results, pooled, pooled.prediction))
    return replace(whole, values=whole.values[-2:])


def coefficients_table(results: AllSites) -> Table:
    columns = ["pooled.column.term", "pooled.column.sites", "pooled.column.estimate", "pooled.column.std_error"]
    columns += ["pooled.column.interval", "pooled.column.tau", "pooled.column.i_squared", "pooled.column.q_p"]
    notes = {
        "table.pooled_coefficients.plain": True,
        "table.pooled_coefficients.unpooled": any(item.left_out for item in results.coefficients),
    }
    rows = (_coefficient(results, item) for item in results.coefficients)
    values = {"outcome": results.outcome, "confidence": results.model.confidence}
    return table("table.pooled_coefficients.caption", columns, rows, notes, **values)


def _coefficient(results: AllSites, item: PooledCoefficient) -> Row:
    name = labels.term(results, item.parts)
    if (pooled := item.pooled) is None:
        return row(name, "", finding("pooled.not_pooled"))
    reported = pooled.reported
    return row(
        name,
        count(len(pooled.contributions)),
        precise(pooled.estimate, error=reported.std_error),
        precise(reported.std_error),
        precise(reported.ci_low, reported.ci_high, error=reported.std_error),
        precise(pooled.tau_squared**0.5),
        _i_squared(pooled),
        p_value(pooled.q_p_value),
    )


def included_table(results: AllSites) -> Table:
    rows = []
    for site in sorted(results.sites, key=lambda site: not site.warnings):
        verdict = verdict_badge("caution" if site.warnings else "sound")
        name = _linked(results, site.label)
        rows.append(row(name, count(site.rows_read), count(site.rows_used), verdict, list(site.warnings)))
    columns = ["pooled.column.site", "pooled.column.read", "pooled.column.used", "pooled.column.checks"]
    return replace(table("table.pooled_sites.caption", [*columns, "pooled.column.warnings"], rows, {}), uncut=True)


def left_out_table(results: AllSites) -> Table:
    rows = [
        row(
            _linked(results, site.label),
            finding(REASONS(site.reason), detail=site.detail, min_count=results.min_count),
        )
        for site in results.left_out
    ]
    columns = ["pooled.column.site", "pooled.column.reason"]
    return replace(table("table.pooled_left_out.caption", columns, rows, {}), uncut=True)


def _linked(results: AllSites, site: str) -> Text:
    return Span(site, file=f"../{results.files[site]}") if site in results.files else site
