"""Tells a job's owner of each fault: soon, not too often, and later if mail itself is the fault."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from report_pipeline.config.job import DeliverConfig
from report_pipeline.errors import PipelineError
from report_pipeline.house_style import HouseStyle
from report_pipeline.runs.fingerprint import combined
from report_pipeline.runs.mail import smtp
from report_pipeline.runs.mail.messages import owner_message
from report_pipeline.runs.store.state import read_kept, state_file, write_kept

# A daily job reminds its owner on every run, and an hourly one once a day.
REMINDER_SECONDS = 20 * 3600
MOST_UNTOLD = 200
PAST = "Earlier, when you could not be told:"


@dataclass(frozen=True)
class OwnerLog:
    told: dict[str, float] = field(default_factory=dict)
    """When each standing fault was last mailed, by its hash."""
    untold: tuple[str, ...] = ()


@dataclass(frozen=True)
class OwnerMail:
    deliver: DeliverConfig
    server: smtp.Server
    title: str
    out: Path
    job_id: str
    style: HouseStyle
    remind: bool = True

    def tell(self, faults: Sequence[str]) -> list[str]:
        """Mail the faults that stand, if any is news. Gives the reason if that fails."""
        path, now = state_file(self.out, self.job_id, "owner"), time.time()
        log = read_kept(path, OwnerLog) or OwnerLog()
        digests = {fault: combined(*self.deliver.owners, fault) for fault in faults}
        told = {digest: log.told[digest] for digest in digests.values() if digest in log.told}
        news = [
            fault
            for fault, digest in digests.items()
            if digest not in told or (self.remind and now - told[digest] > REMINDER_SECONDS)
        ]
        updated, problems = OwnerLog(told), []
        if news or log.untold:
            problems = self._send(list(digests), past=[fault for fault in log.untold if fault not in digests])
            if problems:
                untold = tuple(dict.fromkeys((*log.untold, *news)))
                updated = OwnerLog(told, untold[-MOST_UNTOLD:])
            else:
                updated = OwnerLog(dict.fromkeys(digests.values(), now))
        if updated != log:
            write_kept(path, updated)
        return problems

    def _send(self, faults: Sequence[str], past: Sequence[str]) -> list[str]:
        sender, owners = self.deliver.sender, self.deliver.owners
        values = {"name": self.title, "out": self.out, "faults": [*faults, *(f"{PAST} {fault}" for fault in past)]}
        try:
            message = owner_message(self.style, sender, owners, **values)
        except PipelineError:  # the fault may lie in the user's own templates
            message = owner_message(HouseStyle(), sender, owners, **values)
        try:
            with smtp.connected(self.server, sender) as connection:
                refused = smtp.send(connection, message, sender, owners, lambda accepted: None)
        except smtp.UnconfirmedError:
            return []
        except (OSError, UnicodeError) as error:
            return [smtp.unsent(self.server, error)]
        if set(owners) - refused.keys():
            return []
        return [f"The owner was not told ({refused[owners[0]]}). The next run tries again."]
