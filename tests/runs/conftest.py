import os
import socket
import ssl
from email import message_from_bytes, policy
from pathlib import Path

import pytest
import time_machine
import trustme
from aiosmtpd.controller import Controller

from report_pipeline.errors import PipelineError
from report_pipeline.runs import batch
from report_pipeline.runs.unexpected import explained
from tests.runs.sites import SUNDAY


class InlineWorker:
    def call(self, function, *arguments):
        try:
            return function(*arguments)
        except PipelineError as error:
            raise explained(error) from None

    def close(self):
        pass


@pytest.fixture
def inline(monkeypatch):
    """Do the real work in this process, to spare each run its workers' imports."""
    monkeypatch.setattr(batch, "_workers", lambda *_: [InlineWorker()])


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keep spare state out of the real home folder, but leave matplotlib its list of fonts."""
    monkeypatch.setenv("XDG_CACHE_HOME", os.environ.get("XDG_CACHE_HOME") or str(Path.home() / ".cache"))
    monkeypatch.setenv("HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture
def clock():
    """Stands at noon on Sunday 4 January 2026, until it is moved."""
    with time_machine.travel(SUNDAY, tick=False) as traveller:
        yield traveller


class MailServer:
    """A real SMTP server on loopback."""

    def __init__(self, certificate_file):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.received, self.refuses, self._controller = [], set(), None
        self.asked, self.unknown = [], set()
        self.busy, self.on_message = False, None
        authority = trustme.CA()
        authority.cert_pem.write_to_path(certificate_file)
        self.certificate_file = certificate_file
        self.tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert("127.0.0.1").configure_cert(self.tls)

    def open(self, **options):
        self._controller = Controller(self, "127.0.0.1", self.port, server_hostname="localhost", **options)
        self._controller.start()

    def close(self):
        if self._controller:
            self._controller.stop()
            self._controller = None

    def messages_for(self, address):
        return [message for recipients, message in self.received if address in recipients]

    def attachments_for(self, address):
        return sorted(
            part.get_filename() for message in self.messages_for(address) for part in message.iter_attachments()
        )

    async def handle_RCPT(self, server, session, envelope, address, options):
        self.asked.append(address)
        if address in self.unknown:
            return "550 no such user"
        if address in self.refuses:
            return "450 mailbox busy"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    def told(self, address):
        """The text of each message to an address."""
        return [message.get_body().get_content() for message in self.messages_for(address)]

    async def handle_DATA(self, server, session, envelope):
        if self.busy:
            return "451 try again later"
        self.received.append((envelope.rcpt_tos, message_from_bytes(envelope.content, policy=policy.default)))
        if self.on_message:
            await self.on_message()
        return "250 OK"


@pytest.fixture
def post(tmp_path, monkeypatch):
    server = MailServer(tmp_path / "authority.pem")
    monkeypatch.setenv("SMTP_URL", f"smtp://127.0.0.1:{server.port}")
    yield server
    server.close()
