"""The all-sites report's tables."""

from report_pipeline.narrative import scale
from report_pipeline.narrative.all_sites.findings import prediction
from report_pipeline.narrative.blocks import Cell, Row, Span, Table, Text
from report_pipeline.narrative.finding import Finding, finding
from report_pipeline.narrative.tables.analyses import verdict_badge
from report_pipeline.narrative.tables.build import count, estimate, p_value, precise, row, table
from report_pipeline.records.all_sites import AllSites, Pooled, PooledCoefficient


def effects_table(results: AllSites) -> Table:
    rows = [
        row(
            scale.label(results, item.effect.comparison),
            count(len(item.pooled.contributions)),
            estimate(scale.difference(results, item.effect)),
            p_value(item.pooled.reported.p_value),
            finding("pooled.differ." + ("yes" if item.pooled.sites_differ else "unclear")),
            _i_squared(item.pooled),
            _prediction(results, item.pooled),
        )
        for item in results.effects
    ]
    sites, *rest = _columns("sites", "differ", "i_squared", "prediction")
    values = {"outcome": results.outcome, "unit": scale.unit_of_effects(results)}
    notes = {"table.pooled.reading": True, "table.pooled.scale": True}
    columns: list[str | Finding] = ["column.comparison", sites, "column.difference", "column.p", *rest]
    return table("table.pooled.caption", columns, rows, notes, confidence=results.model.confidence, **values)


def _i_squared(pooled: Pooled) -> Cell:
    return Cell("statistic", (round(100 * pooled.i_squared),), 0, "%")


def _prediction(results: AllSites, pooled: Pooled) -> Text:
    if pooled.prediction is None:
        return finding("pooled.too_few")
    shown = prediction(results, pooled.estimate, pooled.prediction)
    return Cell("estimate", (shown.low, shown.high), shown.precision, "%" if shown.unit == "%" else "")


def coefficients_table(results: AllSites) -> Table:
    columns = _columns("term", "sites", "estimate", "std_error", "interval", "tau", "i_squared", "q_p")
    notes = {
        "table.pooled_coefficients.plain": True,
        "table.pooled_coefficients.unpooled": any(item.left_out for item in results.coefficients),
    }
    rows = (_coefficient(results, item) for item in results.coefficients)
    values = {"outcome": results.outcome, "confidence": results.model.confidence}
    return table("table.pooled_coefficients.caption", columns, rows, notes, **values)


def _coefficient(results: AllSites, item: PooledCoefficient) -> Row:
    name = scale.term(results, item.parts)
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
    columns = _columns("site", "read", "used", "checks", "warnings")
    return Table(finding("table.pooled_sites.caption"), columns, rows, uncut=True)


def left_out_table(results: AllSites) -> Table:
    rows = [
        row(
            _linked(results, site.label),
            finding(f"pooled.reason.{site.reason}", detail=site.detail, min_count=results.min_count),
        )
        for site in results.left_out
    ]
    return Table(finding("table.pooled_left_out.caption"), _columns("site", "reason"), rows, uncut=True)


def _linked(results: AllSites, site: str) -> Text:
    return Span(site, file=f"../{results.files[site]}") if site in results.files else site


def _columns(*names: str) -> list[Finding]:
    return [finding(f"pooled.column.{name}") for name in names]
