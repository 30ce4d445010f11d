"""What a run did."""

from dataclasses import dataclass
from pathlib import Path

from report_pipeline.records.listing import Report, Retired

DONE, FAILED, MISUSED, WARNED = 0, 1, 2, 3


@dataclass(frozen=True)
class RunResult:
    out: Path
    finished: str
    """ISO 8601, in UTC."""
    reports: tuple[Report, ...]
    retired: tuple[Retired, ...] = ()
    problems: tuple[str, ...] = ()
    """Faults outside any one report, such as mail that could not be sent."""
    notices: tuple[str, ...] = ()
    """What the owner should know, though nothing failed."""
    misconfigured: bool = False
    """Whether a report failed through a fault in the config and not in its data."""
    sending: bool = False
    """Whether the run was asked to send."""
    made: tuple[str, ...] = ()
    """For the scheduler: the reports that are made from this due time's data."""
    awaiting_data: bool = False

    @property
    def failed(self) -> tuple[Report, ...]:
        return tuple(report for report in self.reports if report.status == "failed")

    @property
    def held(self) -> tuple[Report, ...]:
        return tuple(report for report in self.reports if report.held)

    def exit_status(self, fail_on_warning: bool = False) -> int:
        undelivered = self.held and self.sending
        if self.failed or self.problems or undelivered or any(report.failed_analyses for report in self.reports):
            return MISUSED if self.misconfigured else FAILED
        return WARNED if fail_on_warning and any(report.verdict == "caution" for report in self.reports) else DONE
