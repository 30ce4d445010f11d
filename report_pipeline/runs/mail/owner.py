"""Tells a job's owner of each problem once: soon, or later if mail itself is the problem."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from email.message import EmailMessage
from pathlib import Path

from report_pipeline.errors import PipelineError
from report_pipeline.house_style import HouseStyle
from report_pipeline.runs.fingerprint import combined
from report_pipeline.runs.mail import smtp
from report_pipeline.runs.mail.messages import owner_message
from report_pipeline.runs.mail.outbox import Outbox, ServerError
from report_pipeline.runs.states import Notice
from report_pipeline.runs.store.state import read_kept, state_file, write_kept

# However often a job runs, a problem that costs it one report after another is told once a day at most.
REMINDER_SECONDS = 20 * 3600
MOST_UNTOLD = 200
PAST = "Earlier, when you could not be told:"


@dataclass(frozen=True)
class OwnerLog:
    """Its keys are hashes of the notices' keys."""

    told: dict[str, float] = field(default_factory=dict)
    """When each standing problem was mailed."""
    untold: dict[str, str] | tuple[str, ...] = ()
    """The texts that could not be mailed. Release 0.2 kept no keys."""
    occasions: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Departures:
    """The sites whose leaving release 0.2 has told of."""

    names: tuple[str, ...] = ()


@dataclass(frozen=True)
class OwnerMail:
    outbox: Outbox
    title: str
    out: Path
    job_id: str
    style: HouseStyle

    def tell(self, notices: Sequence[Notice], whole_run: bool = True) -> list[str]:
        """Mail those that are news, and give the reason if that fails. Only a whole run shows which have ended."""
        path, now = state_file(self.out, self.job_id, "owner"), time.time()
        log = read_kept(path, OwnerLog) or OwnerLog()
        departures = path.with_name(path.name.replace(".owner.", ".departures."))
        departed = (read_kept(departures, Departures) or Departures()).names if not log.occasions else ()
        known = log.told | {self._digest(f"{name} gone"): now for name in departed}
        standing = {self._digest(notice.key or notice.text): notice for notice in notices}
        told, occasions = ({}, {}) if whole_run else (dict(log.told), dict(log.occasions))
        news = {}
        for key, notice in standing.items():
            if moment := known.get(key) or known.get(self._digest(notice.text)):
                told[key], occasions[key] = moment, log.occasions.get(key, notice.occasion)
            again = self.outbox.attempt != "further try" or not whole_run
            if not moment or (again and occasions[key] != notice.occasion and now - moment > REMINDER_SECONDS):
                news[key] = notice.text
        untold = log.untold if isinstance(log.untold, dict) else {self._digest(text): text for text in log.untold}
        news |= {key: standing[key].text for key in untold.keys() & standing.keys()}
        past = [f"{PAST} {text}" for key, text in untold.items() if key not in news and text not in news.values()]
        problems = self._send([*news.values(), *past], len(standing) - len(news)) if news or past else []
        if not problems:
            told |= dict.fromkeys(news, now)
            occasions |= {key: standing[key].occasion for key in news}
        updated = OwnerLog(told, dict(list((untold | news).items())[-MOST_UNTOLD:]) if problems else (), occasions)
        if updated != log:
            write_kept(path, updated)
        return problems

    def _digest(self, text: str) -> str:
        return combined(*self.outbox.deliver.owners, text)

    def _send(self, faults: Sequence[str], told_before: int) -> list[str]:
        sender, owners = self.outbox.deliver.sender, self.outbox.deliver.owners
        values = {"name": self.title, "out": self.out, "faults": faults, "told_before": told_before}

        def message(to: list[str]) -> EmailMessage:
            try:
                return owner_message(self.style, sender, to, **values)
            except PipelineError:  # the fault may lie in the user's own templates
                return owner_message(HouseStyle(), sender, to, **values)

        try:
            refused = self.outbox.send("owner", owners, message)
        except smtp.UnconfirmedError:
            return []
        except ServerError as error:
            return [str(error)]
        return [] if set(owners) - refused.keys() else [f"The owner was not told {refused[owners[0]]}"]
