"""What changed since the last report on the same data set."""

from collections.abc import Sequence
from datetime import datetime

from report_pipeline.narrative.finding import Finding, Keys, finding
from report_pipeline.records.profile import DataChange
from report_pipeline.records.summary import Summary

FULL = Keys(
    "changes.since",
    "changes.rows.same",
    "changes.rows.changed",
    "changes.estimate.same",
    "changes.estimate.changed",
    "changes.estimate.other",
    "changes.verdict.same",
    "changes.verdict.caution",
    "changes.verdict.sound",
)
BRIEF = Keys(
    "index.change.since",
    "index.change.verdict.same",
    "index.change.verdict.caution",
    "index.change.verdict.sound",
    "index.change.rows.same",
    "index.change.rows.changed",
    "index.change.estimate.same",
    "index.change.estimate.changed",
    "index.change.estimate.other",
)
DATA_CHANGES = Keys(
    "data_change.restored",
    "data_change.older",
    "data_change.fewer",
    "data_change.doubled",
    "data_change.larger",
    "data_change.smaller",
    "data_change.mixed",
    "data_change.missing",
    "data_change.absent",
)


def changes(previous: Summary, current: Summary, briefly: bool = False) -> list[Finding]:
    before, after, key = previous.headline, current.headline, BRIEF if briefly else FULL
    if previous.rows_used is None or current.rows_used is None:
        return []  # a report without figures has nothing to compare
    rows = "same" if previous.rows_used == current.rows_used else "changed"
    verdict = "same" if previous.verdict == current.verdict else current.verdict
    said = [
        finding(key("since"), date=datetime.fromisoformat(previous.created).date()),
        finding(key("rows", rows), before=previous.rows_used, after=current.rows_used),
    ]
    # Without keys, a different label may be no more than different wording.
    keyed = bool(before.key and after.key)
    withheld = before.estimate is None or after.estimate is None
    if not withheld and (keyed or before.label.casefold() == after.label.casefold()):
        estimate = "other" if not after.is_like(before) else "same" if before.text == after.text else "changed"
        said.append(finding(key("estimate", estimate), label=after.label, before=before.text, after=after.text))
    return [*said, finding(key("verdict", verdict))]


def data_cautions(found: Sequence[DataChange]) -> list[Finding]:
    """A sentence for each way in which the data differ from those of the last accepted report."""
    return [finding(DATA_CHANGES(each.kind), label=each.label, before=each.before, after=each.after) for each in found]
