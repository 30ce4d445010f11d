"""Sends each accepted report once to those who should have it, and tells the job's owner of the rest."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from smtplib import SMTP

from report_pipeline.errors import ConfigError, OutputError, PipelineError
from report_pipeline.records.listing import Report
from report_pipeline.runs.mail import smtp
from report_pipeline.runs.mail.messages import attached, report_message
from report_pipeline.runs.mail.owner import OwnerMail
from report_pipeline.runs.plain_text import one_line
from report_pipeline.runs.plan import Job
from report_pipeline.runs.result import RunResult
from report_pipeline.runs.store.record import Record, Site
from report_pipeline.runs.store.reports import ReportStore
from report_pipeline.runs.store.state import read_state, write_state

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Departures:
    """The sites whose leaving has gone to the owner. The run that finds one gone may not be one that sends."""

    names: tuple[str, ...] = ()


class Mailer:
    _store: ReportStore

    def __init__(self, job: Job, remind: bool = True) -> None:
        if job.config.deliver is None:
            raise ConfigError(f"{job.name}: --send needs a deliver section. Add one, with from and to.")
        self._job, self._sender = job, job.config.deliver.sender
        self._server = smtp.server_for(job.config.deliver)
        title = job.config.title or job.name
        self._owner = OwnerMail(job.config.deliver, self._server, title, job.out, job.id, job.style, remind)
        self._problems: list[str] = []
        self._posted: list[str] = []
        self._reachable = True

    def deliver(
        self,
        result: RunResult,
        store: ReportStore,
        sites: Mapping[str, Site],
        recipients: Mapping[str, Sequence[str]],
        events: Sequence[str],
    ) -> RunResult:
        self._store = store
        for report in result.reports:
            try:
                if report.name in store.records:
                    self._deliver(report, sites[report.name], recipients[report.name])
            except PipelineError as error:
                self._problems.append(one_line(f"{report.label}: not sent: {error}"))
        path = self._job.state_file("departures")
        told = read_state(path, Departures) or Departures()
        departed = [site for site in result.retired if site.new or site.name not in told.names]
        problems = [*result.problems, *self._problems]
        problems += self._owner.tell(
            [
                *(fault for report in result.reports for fault in self._faults(report)),
                *(f"{site.label} is no longer in the data, so it got no report." for site in departed),
                *problems,
                *result.notices,
                *events,
            ]
        )
        if (now := Departures(tuple(site.name for site in result.retired))) != told:
            with suppress(OSError):
                write_state(path, now)
        return replace(result, problems=tuple(dict.fromkeys(problems)), posted=tuple(self._posted))

    def report_failed_run(self, error: PipelineError) -> None:
        for problem in self._owner.tell([one_line(str(error))]):
            log.error("%s", problem)

    def _faults(self, report: Report) -> Iterator[str]:
        if report.error:
            yield f"{report.label}: {report.error}"
        yield from (one_line(f"{report.label}: {failure}") for failure in report.failed_analyses)
        if report.held and report.summary:
            yield one_line(
                f"{report.label}: the report is held, and was not sent. {report.summary.warnings[0]} "
                f"It is in {self._job.out / report.name}. Correct the export; or, if the change is real, send it with: "
                f"report-pipeline run {self._job.name} --send --release-only {report.name}"
            )

    def _deliver(self, report: Report, site: Site, recipients: Sequence[str]) -> None:
        """Note who is owed the new report, so that next week's cannot displace it; then send all that is owed."""
        record = self._store.records[report.name]
        new = [address for address in recipients if address not in (*record.sent_to, *record.owed_to)]
        if new and report.summary and not report.held:
            self._store.amend(report.name, owed_to=(*record.owed_to, *new))
            self._posted.append(report.name)
        for version in self._store.records[report.name].versions:
            if version.unconfirmed:
                self._note_unconfirmed(report, version, version.unconfirmed)
            to = [address for address in version.owed_to if address in recipients]
            if to and self._reachable:
                outdated = version.stamp != record.stamp or report.status == "failed"
                try:
                    # A connection each, since servers limit how much one connection may carry.
                    with smtp.connected(self._server, self._sender) as connection:
                        self._send(connection, self._store.report(site, version), version, to, outdated)
                except (OSError, UnicodeError) as error:
                    # The rest would fail alike, each after its own timeout.
                    self._problems.append(smtp.unsent(self._server, error))
                    self._reachable = False

    def _send(self, connection: SMTP, report: Report, version: Record, to: list[str], outdated: bool) -> None:
        def mark(sent: Sequence[str], unconfirmed: Sequence[str] = ()) -> None:
            owed = tuple(address for address in version.owed_to if address not in sent)
            sent_to = (*version.sent_to, *sent)
            self._store.amend(report.name, version.stamp, sent_to=sent_to, owed_to=owed, unconfirmed=tuple(unconfirmed))

        def committing(accepted: list[str]) -> None:
            mark(accepted, unconfirmed=accepted)
            committed.extend(accepted)

        committed: list[str] = []
        try:
            files = {name: self._store.read(report.name, version, name) for name in attached(report)}
            message = report_message(self._job.style, self._sender, to, report, files, outdated)
            refused = smtp.send(connection, message, self._sender, to, committing)
        except smtp.UnconfirmedError:
            self._note_unconfirmed(report, version, committed)
            return
        except FileNotFoundError:
            self._store.amend(report.name, version.stamp, owed_to=())
            raise OutputError(f"the report of {version.stamp} has been deleted from history.") from None
        except OSError as error:
            refused = dict.fromkeys(to, smtp.reason(error))
            connection.close()
        if committed:
            sent = [address for address in committed if address not in refused]
            mark(sent)
            if sent:
                log.info("%s: sent to %s", report.name, ", ".join(sent))
        self._problems += [
            one_line(f"{report.label}: not sent to {address} ({why}). The next run tries again.")
            for address, why in refused.items()
        ]

    def _note_unconfirmed(self, report: Report, version: Record, addresses: Sequence[str]) -> None:
        self._problems.append(
            f"{report.label}: the server took the message for {', '.join(addresses)} but never confirmed it, so it "
            f"is not sent again. If it did not arrive, forward the report from {self._job.out / report.name}."
        )
        self._store.amend(report.name, version.stamp, unconfirmed=())
