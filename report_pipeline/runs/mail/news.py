"""What has changed since a reader's last report, in the mail's words."""

import math
from collections.abc import Iterator
from datetime import datetime

from report_pipeline.narrative.finding import Finding, finding
from report_pipeline.records.summary import Headline, Summary


def news(last: Summary, now: Summary) -> list[Finding]:
    said = [finding("mail.replaces", date=datetime.fromisoformat(last.created).date())]
    said += _estimate(last.headline, now.headline)
    if last.rows_used != now.rows_used:
        said.append(finding("mail.change.rows", before=last.rows_used, after=now.rows_used))
    if last.verdict != now.verdict:
        said.append(finding("mail.change.caution" if now.verdict == "caution" else "mail.change.sound"))
    return said


def _estimate(before: Headline, after: Headline) -> Iterator[Finding]:
    if before.estimate is None or after.estimate is None:
        return
    if not after.is_like(before):
        # Without keys, a different label may be no more than different wording.
        yield from [finding("mail.change.other")] if before.key and after.key else []
    elif before.text == after.text:
        yield finding("mail.change.same")
    else:
        yield finding("mail.change.estimate", before=before.text, after=after.text)
        (low, _, upper), (high, lower, _) = sorted((it.estimate or 0, it.low, it.high) for it in (before, after))
        if upper is not None and lower is not None and (margin := math.hypot(upper - low, high - lower)):
            yield finding("mail.change.large" if high - low > margin else "mail.change.small")
