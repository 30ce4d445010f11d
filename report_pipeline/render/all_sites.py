"""The results for all sites to the files of their report."""

from collections.abc import Collection, Iterator
from typing import Any

from report_pipeline.config.job import FILE_BY_FORMAT
from report_pipeline.house_style import HouseStyle
from report_pipeline.narrative.all_sites import findings
from report_pipeline.narrative.all_sites.document import document
from report_pipeline.narrative.changes import changes
from report_pipeline.narrative.overlays import overlays
from report_pipeline.narrative.report import title_and_question
from report_pipeline.records.all_sites import AllSites, Pooled
from report_pipeline.records.estimates import term_name
from report_pipeline.records.summary import Summary
from report_pipeline.render import plain_data, results_json
from report_pipeline.render.documents import write_other_report
from report_pipeline.render.summary import headline
from report_pipeline.render.tables_csv import Record, csv_files
from report_pipeline.render.text.wording import Wording, wording


def render(
    results: AllSites, style: HouseStyle, formats: Collection[str], previous: Summary | None
) -> tuple[dict[str, bytes], Summary, tuple[str, ...]]:
    say, stored = wording(style, overlays(results)), _stored(results)
    summary, tables = _summary(results, say), csv_files(_tables(stored))
    files = tables | ({FILE_BY_FORMAT["json"]: plain_data.to_json(stored)} if "json" in formats else {})
    wanted, changed = style.config.sections, changes(previous, summary) if previous else []
    made = document(results, say.plain("pooled.label"), changed, wanted)
    downloads = tables if {"data", "results"} <= set(wanted) else {}
    written, notices = write_other_report(made, style, formats, tables=downloads)
    return files | written, summary, notices


def _summary(results: AllSites, say: Wording) -> Summary:
    warnings = findings.warnings(results)
    doubts = (said for said in findings.doubts(results) if not any(said in one for one in warnings))
    return Summary(
        title=say.plain(title_and_question(results, results.title)[0]),
        created=results.provenance.created,
        rows_read=results.rows_read,
        rows_used=results.rows_used,
        verdict=results.verdict,
        warnings=tuple(map(say.plain, warnings)),
        answer=say.plain(findings.answer(results)),
        headline=headline(results, results.effects[0].effect, say),
        further=tuple(map(say.plain, doubts)),
    )


def _stored(results: AllSites) -> dict[str, Any]:
    """The content of results.json."""
    terms = [(term_name(item.parts), item) for item in results.coefficients]
    content = {
        "format_version": results_json.FORMAT_VERSION,
        "title": results.title,
        "subjects": results.subjects,
        "verdict": results.verdict,
        "cautions": results.cautions,
        **results_json.model_and_variables(results),
        "rows": {"read": results.rows_read, "used": results.rows_used},
        "pooled": [{"term": term, **_pooled(it.pooled), "left_out": it.left_out} for term, it in terms if it.pooled],
        "not_pooled": [{"term": term, "left_out": item.left_out} for term, item in terms if not item.pooled],
        "pooled_effects": [
            {
                **vars(item.effect.comparison),
                "at": dict(item.effect.comparison.at),
                "baseline": dict(item.effect.comparison.baseline),
                **_pooled(item.pooled),
                "measures": item.effect.measures,
                "left_out": item.left_out,
                "without_cautions": item.without_cautions and _interval(item.without_cautions),
                "outliers": item.outliers,
                "without_outliers": item.without_outliers and _interval(item.without_outliers),
            }
            for item in results.effects
        ],
        "sites": results.sites,
        "sites_left_out": results.left_out,
        "provenance": results_json.provenance_of(results.provenance),
    }
    return plain_data.as_plain_data(content)


def _interval(pooled: Pooled) -> dict[str, Any]:
    inference = {key: getattr(pooled.reported, key) for key in ("ci_low", "ci_high", "std_error", "df", "p_value")}
    return {"estimate": pooled.estimate, **inference, "sites": len(pooled.contributions)}


def _pooled(pooled: Pooled) -> dict[str, Any]:
    low, high = pooled.prediction or (None, None)
    heterogeneity = {key: getattr(pooled, key) for key in ("tau_squared", "i_squared", "q", "q_p_value")}
    sites = [vars(site) | {"variance": site.pooling_std_error**2} for site in pooled.contributions]
    return _interval(pooled) | heterogeneity | {"pi_low": low, "pi_high": high, "by_site": sites}


def _tables(stored: dict[str, Any]) -> dict[str, list[Record]]:
    def totals(items: list[Record]) -> list[Record]:
        return [{key: value for key, value in item.items() if key not in ("by_site", "left_out")} for item in items]

    def by_site(items: list[Record], *keys: str) -> Iterator[Record]:
        for item in items:
            about = {key: item[key] for key in keys}
            yield from (about | site for site in item.get("by_site", ()))
            yield from (about | {"site": site, "left_out": reason} for site, reason in item["left_out"].items())

    return {
        "pooled": totals(stored["pooled"]),
        "pooled_effects": totals(stored["pooled_effects"]),
        "site_coefficients": list(by_site(stored["pooled"] + stored["not_pooled"], "term")),
        "site_effects": list(by_site(stored["pooled_effects"], "predictor", "kind", "start", "end", "at")),
        "sites": stored["sites"],
        "sites_left_out": stored["sites_left_out"],
    }
