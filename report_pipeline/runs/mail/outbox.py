"""Sends messages, and remembers permanent refusals, which RFC 5321 says not to repeat and which can lock an account."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from email.message import EmailMessage
from pathlib import Path
from typing import Literal

from report_pipeline.config.job import DeliverConfig
from report_pipeline.runs.mail import smtp
from report_pipeline.runs.store.state import read_kept, state_file, write_kept

Attempt = Literal["by hand", "due time", "further try"]
# Under a day, so that a daily job meets it.
FIRST_PAUSE_SECONDS = 20 * 3600
MOST_DOUBLINGS = 3
FORGOTTEN_AFTER_SECONDS = 60 * 24 * 3600
PAUSED = "It is tried again after a day or more, or at once by `run --send`."


class ServerError(Exception):
    """No message can be sent. The text says why, and what follows."""


@dataclass(frozen=True)
class Refusal:
    reason: str
    time: float
    times: int


@dataclass(frozen=True)
class Refusals:
    standing: dict[str, Refusal] = field(default_factory=dict)
    """By what was refused: the sign-in, an address, or one message to an address."""


class Outbox:
    def __init__(self, deliver: DeliverConfig, out: Path, job_id: str, attempt: Attempt) -> None:
        self.deliver, self.attempt, self._server = deliver, attempt, smtp.server_for(deliver)
        self._path = state_file(out, job_id, "refusals")
        self._fault = ""
        self._refused_now: set[str] = set()

    def send(
        self,
        topic: str,
        to: Sequence[str],
        message: Callable[[list[str]], EmailMessage],
        committing: Callable[[list[str]], None] = lambda accepted: None,
    ) -> dict[str, str]:
        """Say who did not get the message and why. `topic` names the message, which may be refused alone."""
        stored = (read_kept(self._path, Refusals) or Refusals()).standing
        standing = {key: it for key, it in stored.items() if time.time() - it.time < FORGOTTEN_AFTER_SECONDS}
        paused = {key: it.reason for key, it in standing.items() if self._is_paused(key, it)}
        # With a new password the key is new, so it is tried at once.
        server, sender = f"{self._server.mark} {self.deliver.sender}", self.deliver.sender
        if fault := self._fault or paused.get(server):
            raise ServerError(fault)
        refused = {address: why for address in to if (why := paused.get(address) or paused.get(f"{topic} {address}"))}
        if not (to := [address for address in to if address not in refused]):
            return refused
        content, permanent = message(to), {}
        try:
            # A connection each, since servers limit how much one connection may carry.
            with smtp.connected(self._server, sender) as connection:
                replies = smtp.send(connection, content, sender, to, committing)
        except smtp.UnconfirmedError:
            raise
        except (OSError, UnicodeError) as error:
            # The rest would fail alike, each after its own timeout.
            lasts = smtp.is_permanent(error)
            self._fault = (
                f"{smtp.unsent(self._server, error)} {PAUSED if lasts else 'The next run sends what is left.'}"
            )
            self._remember(stored, standing, {server: self._fault} if lasts else {})
            raise ServerError(self._fault) from None
        for address, reply in replies.items():
            refused[address] = f"({reply.reason}). {PAUSED if reply.permanent else 'The next run tries again.'}"
            if reply.permanent:
                permanent[f"{topic} {address}" if reply.to_message else address] = refused[address]
        ended = {server, *to} - permanent.keys()
        self._remember(stored, {key: it for key, it in standing.items() if key not in ended}, permanent)
        return refused

    def _is_paused(self, key: str, refusal: Refusal) -> bool:
        doublings = min(refusal.times - 1, MOST_DOUBLINGS) if self.attempt == "further try" else 0
        too_soon = 0 <= time.time() - refusal.time < FIRST_PAUSE_SECONDS * 2**doublings
        return key in self._refused_now or (too_soon and self.attempt != "by hand")

    def _remember(self, stored: dict[str, Refusal], standing: dict[str, Refusal], new: dict[str, str]) -> None:
        self._refused_now |= new.keys()
        for key, reason in new.items():
            standing[key] = Refusal(reason, time.time(), standing[key].times + 1 if key in standing else 1)
        if standing != stored:
            write_kept(self._path, Refusals(standing))
