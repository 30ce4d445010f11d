"""Who was counted, and page one's one account of the rows that were lost."""

from collections import Counter

from report_pipeline.narrative.finding import Finding, Keys, finding
from report_pipeline.records.results import Results

LOSSES = {"where": "ineligible", "blank": "ineligible"}
CAUSES = Keys("account.ineligible", "account.missing", "account.totals", "account.zero_weight")


def noun(results: Results) -> Finding:
    """What a row is."""
    if not results.subjects:
        return finding("noun.rows")
    return finding("noun.visits") if results.rows.repeated else finding("noun.given", subjects=results.subjects)


def subjects_noun(results: Results) -> Finding | str:
    return results.subjects or finding("noun.subjects")


def counted(results: Results, rows: int, subjects: int | None) -> Finding:
    """As in "522 visits of 109 patients"."""
    if subjects and subjects < rows:
        key = "count.repeated/one" if subjects == 1 else "count.repeated"
        return finding(key, rows=rows, noun=noun(results), count=subjects, who=subjects_noun(results))
    key = "count.plain/one" if rows == 1 else "count.plain"
    return finding(key, count=rows, noun=results.subjects or finding("noun.rows"))


def account(results: Results) -> list[Finding]:
    rows = results.rows
    lost: Counter[str] = Counter()
    for exclusion in rows.exclusions:
        lost[LOSSES.get(exclusion.cause, exclusion.cause)] += exclusion.rows
    reasons = tuple(finding(CAUSES(cause), count=count) for cause, count in lost.items() if count)
    used = counted(results, rows.used, rows.subjects)
    return [finding("account.some" if reasons else "account.all", used=used, read=rows.read, reasons=reasons)]
