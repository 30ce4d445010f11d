"""Progress on standard error: a bar on a terminal, and plain lines anywhere else."""

import logging
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from report_pipeline.errors import PipelineError
from report_pipeline.records.listing import Report
from report_pipeline.runs.plain_text import one_line, plain_lines
from report_pipeline.runs.result import RunResult

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Progress:
    """By default it shows nothing, since callers in Python get everything in the result."""

    finished: Callable[[Report, Sequence[PipelineError], int, int], None] = lambda *_: None
    """Told of each finished report, its errors, how many are finished, and how many are expected so far."""
    working: Callable[[], None] = lambda: None
    """Told when the workers have started."""


SILENT = Progress()


def log_line(report: Report, errors: Sequence[PipelineError], done: int, expected: int) -> None:
    """For a log that is kept, and so has nothing from the data."""
    if report.error is not None:
        log.error("%s: failed: %s", report.name, report.error)
    elif report.held and report.summary:
        log.warning(
            "%s: %s, and held until --release. %s", report.name, report.status, " ".join(report.summary.warnings[:1])
        )
    else:
        log.info("%s: %s%s", report.name, report.status, ", with a caution" if report.verdict == "caution" else "")
    for failure in report.failed_analyses:
        log.error("%s: %s", report.name, one_line(failure))


def log_changes(report: Report, errors: Sequence[PipelineError], done: int, expected: int) -> None:
    if report.status != "unchanged":
        log_line(report, errors, done, expected)


def _full_line(report: Report, errors: Sequence[PipelineError], done: int, expected: int) -> None:
    """For the person who typed the command, and needs the value to mend the file."""
    for error in errors:
        if report.error:
            report = replace(report, error=report.error.replace(plain_lines(str(error)), plain_lines(error.full)))
        elif report.summary:
            safe, full = (" ".join(text.split()) for text in (str(error), error.full))
            failures = tuple(" ".join(failure.split()).replace(safe, full) for failure in report.failed_analyses)
            report = replace(report, summary=replace(report.summary, failed_analyses=failures))
    log_line(report, errors, done, expected)


@contextmanager
def shown() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield Progress(_full_line)
        return
    from rich import progress
    from rich.console import Console

    columns = (progress.BarColumn(), progress.MofNCompleteColumn(), "reports", progress.TimeElapsedColumn())
    bar = progress.Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4)
    task = bar.add_task("", total=None)

    def advance(report: Report, errors: Sequence[PipelineError], done: int, expected: int) -> None:
        bar.update(task, completed=done, total=expected)
        if errors or report.held or report.failed_analyses:
            _full_line(report, errors, done, expected)

    try:
        yield Progress(advance, bar.start)
    finally:
        bar.stop()


def log_totals(result: RunResult) -> None:
    counts = Counter(report.status for report in result.reports)
    totals = [f"{counts[status]} {status}" for status in ("written", "unchanged", "failed") if counts[status]]
    if cautions := sum(report.verdict == "caution" for report in result.reports):
        totals.append(f"{cautions} with a caution")
    if result.held:
        totals.append(f"{len(result.held)} held")
    to_open = result.out / "index.html"
    if len(result.reports) == 1 and (only := result.reports[0]).documents:
        to_open = result.out / only.name / next(iter(only.documents))
    log.info("Reports: %s. See %s", ", ".join(totals), to_open)
