"""Sends each report once to those who should have it, and tells the job's owner what went wrong."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from time import time

from report_pipeline.errors import ConfigError, PipelineError
from report_pipeline.records.listing import Report
from report_pipeline.runs.fingerprint import combined
from report_pipeline.runs.mail import smtp
from report_pipeline.runs.mail.messages import owner_message, report_message
from report_pipeline.runs.plan import Job
from report_pipeline.runs.result import RunResult
from report_pipeline.runs.store.folder import RECORD, Record
from report_pipeline.runs.store.names import one_line
from report_pipeline.runs.store.state import read_state, write_state

# A daily job reminds its owner on every run, and an hourly one once a day.
REMINDER_SECONDS = 20 * 3600

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class OwnerMessage:
    """The last message to the owner."""

    digest: str
    sent_at: float


@dataclass(frozen=True)
class Departures:
    """The sites whose leaving the owner has heard of. The run that finds one gone may be unable to send."""

    names: tuple[str, ...] = ()


class Mailer:
    def __init__(self, job: Job) -> None:
        if job.config.deliver is None:
            raise ConfigError(f"{job.name}: --send needs a deliver section. Add one, with from and to.")
        self._job, self._deliver = job, job.config.deliver
        self._server = smtp.server_from(self._deliver.smtp_url_env)

    def deliver(self, result: RunResult) -> RunResult:
        problems = list(result.problems)
        for report in result.reports:
            try:
                problems += self._send(report) if report.status != "failed" else []
            except (OSError, UnicodeError) as error:
                # The rest would fail alike, each after its own timeout.
                problems.append(self._unsent(error))
                break
        path = self._job.state_file("departures")
        told = read_state(path, Departures) or Departures()
        departed = [site for site in result.retired if site.new or site.name not in told.names]
        faults = [
            *(f"{report.label}: {report.error}" for report in result.failed),
            *(f"{site.label} is no longer in the data, so it got no report." for site in departed),
            *problems,
        ]
        unsent = self._tell_owner(faults)
        if not unsent and (now := Departures(tuple(site.name for site in result.retired))) != told:
            with suppress(OSError):
                write_state(path, now)
        return replace(result, problems=tuple(dict.fromkeys([*problems, *unsent])))

    def report_failed_run(self, error: PipelineError) -> None:
        for problem in self._tell_owner([str(error)]):
            log.error("%s", problem)

    def _send(self, report: Report) -> list[str]:
        path = self._job.out / report.name / RECORD
        record = read_state(path, Record)
        assert record is not None
        to = [address for address in self._deliver.recipients(report.group) if address not in record.sent_to]
        if not to:
            return []
        # A connection each, since servers limit how much one connection may carry.
        with smtp.connected(self._server, self._deliver.sender) as connection:
            message = report_message(self._job, self._deliver.sender, to, report)
            refused = smtp.refusals(connection, message, self._deliver.sender, to)
            if accepted := [address for address in to if address not in refused]:
                write_state(path, replace(record, sent_to=(*record.sent_to, *accepted)))
                log.info("%s: sent to %s", report.name, ", ".join(accepted))
        return [
            one_line(f"{report.label}: not sent to {address} ({why}). The next run tries again.")
            for address, why in refused.items()
        ]

    def _tell_owner(self, faults: Sequence[str]) -> list[str]:
        path, digest = self._job.state_file("notice"), combined(*self._deliver.owners, *faults)
        if not faults:
            path.unlink(missing_ok=True)
            return []
        last = read_state(path, OwnerMessage)
        if last and last.digest == digest and time() - last.sent_at < REMINDER_SECONDS:
            return []
        sender, owners = self._deliver.sender, self._deliver.owners
        try:
            with smtp.connected(self._server, sender) as connection:
                connection.send_message(owner_message(self._job, sender, owners, faults), sender, owners)
        except (OSError, UnicodeError) as error:
            return [self._unsent(error)]
        # The fault being reported may be that the folder cannot be written.
        with suppress(OSError):
            write_state(path, OwnerMessage(digest, time()))
        return []

    def _unsent(self, error: Exception) -> str:
        return one_line(
            f"Mail was not sent through {self._server.host}:{self._server.port} ({smtp.reason(error)}). "
            f"Check the server and {self._deliver.smtp_url_env}. The next run sends what is left."
        )
