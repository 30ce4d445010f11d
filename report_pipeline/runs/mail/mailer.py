"""Sends each report that may go out once to those who should have it, and tells the job's owner of the rest."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from email.message import EmailMessage

from report_pipeline.errors import ConfigError, OutputError, PipelineError
from report_pipeline.records.listing import Report
from report_pipeline.runs.mail import smtp
from report_pipeline.runs.mail.messages import attached, report_message
from report_pipeline.runs.mail.outbox import PAUSED, Attempt, Outbox, ServerError
from report_pipeline.runs.mail.owner import OwnerMail
from report_pipeline.runs.plain_text import one_line
from report_pipeline.runs.plan import Job
from report_pipeline.runs.result import RunResult
from report_pipeline.runs.states import MAILED, Notice, this_week
from report_pipeline.runs.store.record import Record, Site
from report_pipeline.runs.store.reports import ReportStore

log = logging.getLogger(__name__)


class Mailer:
    _store: ReportStore

    def __init__(self, job: Job, attempt: Attempt) -> None:
        if job.config.deliver is None:
            raise ConfigError(f"{job.name}: --send needs a deliver section. Add one, with from and to.")
        self._job, self._outbox = job, Outbox(job.config.deliver, job.out, job.id, attempt)
        self._owner = OwnerMail(self._outbox, job.config.title or job.name, job.out, job.id, job.style)
        self._problems: list[Notice] = []

    def deliver(
        self,
        result: RunResult,
        store: ReportStore,
        sites: Mapping[str, Site],
        recipients: Mapping[str, Sequence[str]],
        notices: Sequence[Notice],
    ) -> RunResult:
        self._store = store
        for report in result.reports:
            try:
                if report.name in store.records:
                    self._deliver(report, sites[report.name], recipients[report.name])
            except ServerError as error:
                self._problems.append(Notice(str(error), "the mail server"))
            except PipelineError as error:
                self._problems.append(Notice(one_line(f"{report.label}: not sent: {error}")))
        untold = self._owner.tell([*notices, *map(Notice, result.problems), *self._problems])
        problems = (*result.problems, *(problem.text for problem in self._problems), *untold)
        return replace(result, problems=tuple(dict.fromkeys(problems)), sending=True)

    def report_failed_run(self, error: PipelineError) -> None:
        for problem in self._owner.tell([Notice(one_line(str(error)), occasion=this_week())], whole_run=False):
            log.error("%s", problem)

    def _deliver(self, report: Report, site: Site, recipients: Sequence[str]) -> None:
        """Note who is owed the new report, so that next week's cannot displace it; then send all that is owed."""
        record = self._store.records[report.name]
        new = [address for address in recipients if address not in (*record.sent_to, *record.owed_to)]
        if new and report.state in MAILED:
            self._store.amend(report.name, owed_to=(*record.owed_to, *new))
        for version in self._store.records[report.name].versions:
            if version.unconfirmed:
                self._note_unconfirmed(report, version, version.unconfirmed)
            to = [address for address in version.owed_to if address in recipients]
            if to:
                outdated = version.stamp != record.stamp or report.status == "failed"
                self._send(self._store.report(site, version), version, to, outdated)

    def _send(self, report: Report, version: Record, to: list[str], outdated: bool) -> None:
        def mark(sent: Sequence[str], unconfirmed: Sequence[str] = ()) -> None:
            owed = tuple(address for address in version.owed_to if address not in sent)
            sent_to = (*version.sent_to, *sent)
            self._store.amend(report.name, version.stamp, sent_to=sent_to, owed_to=owed, unconfirmed=tuple(unconfirmed))

        def committing(accepted: list[str]) -> None:
            mark(accepted, unconfirmed=accepted)
            committed.extend(accepted)

        def message(to: list[str]) -> EmailMessage:
            try:
                files = {name: self._store.read(report.name, version, name) for name in attached(report)}
            except FileNotFoundError:
                self._store.amend(report.name, version.stamp, owed_to=())
                raise OutputError(f"the report of {version.stamp} has been deleted from history.") from None
            except OSError as error:
                raise OutputError(f"its report cannot be read ({error.strerror}). The next run tries again.") from None
            return report_message(self._job.style, self._outbox.deliver.sender, to, report, files, outdated)

        committed: list[str] = []
        refused = dict.fromkeys(to, "")
        try:
            refused = self._outbox.send(f"{report.name} {version.stamp}", to, message, committing)
        except smtp.UnconfirmedError:
            self._note_unconfirmed(report, version, committed)
            committed.clear()
            return
        finally:
            if committed:
                mark([address for address in committed if address not in refused])
        if sent := [address for address in committed if address not in refused]:
            log.info("%s: sent to %s", report.name, ", ".join(sent))
        self._problems += [
            Notice(one_line(f"{report.label}: not sent to {address} {why}"), f"{address} {PAUSED in why}")
            for address, why in refused.items()
        ]

    def _note_unconfirmed(self, report: Report, version: Record, addresses: Sequence[str]) -> None:
        text = (
            f"{report.label}: the server took the message for {', '.join(addresses)} but never confirmed it, so it "
            f"is not sent again. If it did not arrive, forward the report from {self._job.out / report.name}."
        )
        self._problems.append(Notice(text, f"unconfirmed {report.name} {version.stamp}"))
        self._store.amend(report.name, version.stamp, unconfirmed=())
