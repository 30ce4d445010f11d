"""Progress on standard error: a bar on a terminal, and plain lines anywhere else."""

import logging
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from report_pipeline.records.listing import Report
from report_pipeline.runs.result import RunResult

Progress = Callable[[Report, int, int], None]
"""Told of each finished report, how many are finished, and how many are expected so far."""

log = logging.getLogger(__name__)


def silent(report: Report, done: int, expected: int) -> None:
    """For callers in Python, who get everything in the result."""


def log_line(report: Report, done: int, expected: int) -> None:
    if report.error is not None:
        log.error("%s: failed: %s", report.name, report.error)
    else:
        log.info("%s: %s%s", report.name, report.status, ", with a caution" if report.verdict == "caution" else "")


@contextmanager
def shown() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield log_line
        return
    from rich import progress
    from rich.console import Console

    columns = (progress.BarColumn(), progress.MofNCompleteColumn(), "reports", progress.TimeElapsedColumn())
    with progress.Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("", total=None)

        def advance(report: Report, done: int, expected: int) -> None:
            bar.update(task, completed=done, total=expected)
            if report.error is not None:
                log_line(report, done, expected)

        yield advance


def log_totals(result: RunResult) -> None:
    counts = Counter(report.status for report in result.reports)
    totals = [f"{counts[status]} {status}" for status in ("written", "unchanged", "failed") if counts[status]]
    if cautions := sum(report.verdict == "caution" for report in result.reports):
        totals.append(f"{cautions} with a caution")
    to_open = result.out / "index.html"
    if len(result.reports) == 1 and (only := result.reports[0]).documents:
        to_open = result.out / only.name / next(iter(only.documents))
    log.info("Reports: %s. See %s", ", ".join(totals), to_open)
