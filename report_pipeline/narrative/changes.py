"""What changed since the last report on the same data set."""

from collections.abc import Sequence
from datetime import datetime

from report_pipeline.narrative.finding import Finding, finding
from report_pipeline.records.profile import DataChange
from report_pipeline.records.summary import Summary


def changes(previous: Summary, current: Summary, prefix: str = "changes") -> list[Finding]:
    before, after = previous.headline, current.headline
    if previous.rows_used is None or current.rows_used is None:
        return []  # a report without figures has nothing to compare
    rows = "same" if previous.rows_used == current.rows_used else "changed"
    verdict = "same" if previous.verdict == current.verdict else current.verdict
    said = [
        finding(f"{prefix}.since", date=datetime.fromisoformat(previous.created).date()),
        finding(f"{prefix}.rows.{rows}", before=previous.rows_used, after=current.rows_used),
    ]
    # Without keys, a different label may be no more than different wording.
    keyed = bool(before.key and after.key)
    withheld = before.estimate is None or after.estimate is None
    if not withheld and (keyed or before.label.casefold() == after.label.casefold()):
        # Earlier records call an outcome without a unit "units".
        alike = after.unit in (before.unit, before.unit.removeprefix("units")) and (
            before.key == after.key or not keyed
        )
        estimate = "other" if not alike else "same" if before.text == after.text else "changed"
        said.append(finding(f"{prefix}.estimate.{estimate}", label=after.label, before=before.text, after=after.text))
    return [*said, finding(f"{prefix}.verdict.{verdict}")]


def data_cautions(found: Sequence[DataChange]) -> list[Finding]:
    """A sentence for each way in which the data differ from those of the last accepted report."""
    return [
        finding(f"data_change.{each.kind}", label=each.label, before=each.before, after=each.after) for each in found
    ]
