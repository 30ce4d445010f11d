"""A connection to the mail server. Mail leaves the machine only under verified TLS."""

import os
import re
import smtplib
import ssl
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from email.message import EmailMessage
from urllib.parse import unquote, urlsplit

from report_pipeline.config.job import THIS_MACHINE, DeliverConfig
from report_pipeline.errors import ConfigError
from report_pipeline.runs.fingerprint import combined
from report_pipeline.runs.mail.login import Login, LoginError, login_for, server_said
from report_pipeline.runs.plain_text import one_line

PORTS = {"smtp": 587, "smtps": 465}
TIMEOUT_SECONDS = 60
# RFC 5321 gives a server ten minutes to accept a whole message, since giving up sooner makes duplicates.
ACCEPT_SECONDS = 600


@dataclass(frozen=True)
class Server:
    scheme: str
    host: str
    port: int
    variable: str
    login: Login | None = field(repr=False)

    @property
    def mark(self) -> str:
        """Changes with the address and the secrets. Of these it holds 8 bits, which are no help in guessing them."""
        return f"{self.host}:{self.port} {combined(*self.login.credentials)[:2] if self.login else ''}"


@dataclass(frozen=True)
class Refused:
    reason: str
    permanent: bool
    to_message: bool = False
    """Whether the server refused the message, and not the address."""


class UnconfirmedError(OSError):
    """The server had the whole message and gave no answer, so it may well deliver it."""


def server_for(deliver: DeliverConfig) -> Server:
    """Read the server's address and secrets from the environment. Nothing is contacted."""
    variable = deliver.smtp_url_env
    form = "smtp://user:password@host:587 or smtps://user:password@host:465, with symbols in the password as %XX"
    if not os.environ.get(variable):
        raise ConfigError(f"deliver.smtp_url_env: the environment variable {variable} is not set. Set it to {form}.")
    with suppress(ValueError):
        url = urlsplit(os.environ[variable].strip())
        # A bare / ? or # in a password would make part of it pass for the host, and be shown in errors.
        if url.scheme in PORTS and url.hostname and not (url.path.strip("/") or url.query or url.fragment):
            login = login_for(deliver, unquote(url.username or ""), unquote(url.password or ""))
            return Server(url.scheme, url.hostname, url.port or PORTS[url.scheme], variable, login)
    raise ConfigError(f"deliver.smtp_url_env: {variable} does not hold a mail server's URL. Set it to {form}.")


@contextmanager
def connected(server: Server, sender: str) -> Iterator[smtplib.SMTP]:
    context = ssl.create_default_context()
    # Left to itself, smtplib asks DNS for this machine's name, which can stall.
    greeting = sender.partition("@")[2]
    smtp = (
        smtplib.SMTP_SSL(server.host, server.port, greeting, timeout=TIMEOUT_SECONDS, context=context)
        if server.scheme == "smtps"
        else smtplib.SMTP(server.host, server.port, greeting, timeout=TIMEOUT_SECONDS)
    )
    with closing(smtp):
        smtp.ehlo_or_helo_if_needed()
        may_be_plain = server.host in THIS_MACHINE and not server.login and not smtp.has_extn("starttls")
        if server.scheme == "smtp" and not may_be_plain:
            smtp.starttls(context=context)
            smtp.ehlo_or_helo_if_needed()
        if server.login:
            server.login.sign_in(smtp)
        yield smtp
        with suppress(OSError):
            smtp.quit()


def send(
    smtp: smtplib.SMTP, message: EmailMessage, sender: str, to: Sequence[str], committing: Callable[[list[str]], None]
) -> dict[str, Refused]:
    """Send a message, and say who did not get it and why.

    `committing` is told the accepted addresses just before the last line, without which a server delivers nothing.
    smtplib's own `send_message` has no such moment, so a kill while it waits leaves no trace of a message that went.
    """
    if (reply := smtp.mail(sender))[0] != 250:
        raise smtplib.SMTPSenderRefused(*reply, sender)
    replies = {address: smtp.rcpt(address) for address in to}
    refused = {address: _refused(*reply) for address, reply in replies.items() if reply[0] not in (250, 251)}
    if not (accepted := [address for address in to if address not in refused]):
        return refused
    if (reply := smtp.docmd("DATA"))[0] == 354:
        smtp.send(re.sub(rb"(?m)^\.", b"..", message.as_bytes()).removesuffix(b"\r\n") + b"\r\n")
        assert smtp.sock is not None
        smtp.sock.settimeout(ACCEPT_SECONDS)
        committing(accepted)
        smtp.send(b".\r\n")
        try:
            reply = smtp.getreply()
        except smtplib.SMTPServerDisconnected:
            raise UnconfirmedError from None
    return refused if reply[0] == 250 else dict.fromkeys(accepted, _refused(*reply, to_message=True)) | refused


def _refused(code: int, text: bytes, to_message: bool = False) -> Refused:
    return Refused(server_said(code, text), code >= 500, to_message)


def is_permanent(error: OSError | UnicodeError) -> bool:
    return error.permanent if isinstance(error, LoginError) else getattr(error, "smtp_code", 0) >= 500


def unsent(server: Server, error: OSError | UnicodeError) -> str:
    return one_line(
        f"Mail was not sent through {server.host}:{server.port} ({reason(error)}). "
        f"Check the server and {server.variable}."
    )


def reason(error: OSError | UnicodeError) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"its certificate is not trusted: {error.verify_message}; SSL_CERT_FILE can name your own authority"
    if isinstance(error, smtplib.SMTPResponseException):
        return server_said(error.smtp_code, error.smtp_error)
    return str(getattr(error, "strerror", None) or error).rstrip(".")
