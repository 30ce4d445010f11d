"""What changed since the last report on the same data set."""

from datetime import datetime

from report_pipeline.narrative.finding import Finding, finding
from report_pipeline.records.summary import Summary


def changes(previous: Summary, current: Summary) -> list[Finding]:
    before, after = previous.headline, current.headline
    rows = "same" if previous.rows_used == current.rows_used else "changed"
    if (before.label, before.unit) != (after.label, after.unit):
        estimate = "other"
    else:
        estimate = "same" if before.text == after.text else "changed"
    verdict = "same" if previous.verdict == current.verdict else current.verdict
    return [
        finding("changes.since", date=datetime.fromisoformat(previous.created).date()),
        finding(f"changes.rows.{rows}", before=previous.rows_used, after=current.rows_used),
        finding(f"changes.estimate.{estimate}", label=after.label, before=before.text, after=after.text),
        finding(f"changes.verdict.{verdict}"),
    ]
