"""A connection to the mail server. Mail leaves the machine only under verified TLS."""

import os
import smtplib
import ssl
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from email.message import EmailMessage
from urllib.parse import unquote, urlsplit

from report_pipeline.errors import ConfigError

PORTS = {"smtp": 587, "smtps": 465}
THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class Server:
    scheme: str
    host: str
    port: int
    user: str = field(repr=False)
    password: str = field(repr=False)


def server_from(variable: str) -> Server:
    form = "smtp://user:password@host:587 or smtps://user:password@host:465, with symbols in the password as %XX"
    if not os.environ.get(variable):
        raise ConfigError(f"deliver.smtp_url_env: the environment variable {variable} is not set. Set it to {form}.")
    with suppress(ValueError):
        url = urlsplit(os.environ[variable].strip())
        user, password = unquote(url.username or ""), unquote(url.password or "")
        # A bare / ? or # in a password would make part of it pass for the host, and be shown in errors.
        if url.scheme in PORTS and url.hostname and not (url.path.strip("/") or url.query or url.fragment):
            return Server(url.scheme, url.hostname, url.port or PORTS[url.scheme], user, password)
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
        smtp.ehlo()
        may_be_plain = server.host in THIS_MACHINE and not server.user and not smtp.has_extn("starttls")
        if server.scheme == "smtp" and not may_be_plain:
            smtp.starttls(context=context)
        if server.user:
            smtp.login(server.user, server.password)
        yield smtp
        with suppress(OSError):
            smtp.quit()


def refusals(smtp: smtplib.SMTP, message: EmailMessage, sender: str, to: Sequence[str]) -> dict[str, str]:
    """Send a message, and say who did not get it and why."""
    try:
        return {address: _answer(*why) for address, why in smtp.send_message(message, sender, to).items()}
    except smtplib.SMTPRecipientsRefused as error:
        # A server that hangs up leaves some addresses untried.
        return {address: _answer(*error.recipients.get(address, (421, "closing"))) for address in to}
    except (smtplib.SMTPDataError, smtplib.SMTPSenderRefused) as error:
        return dict.fromkeys(to, reason(error))


def reason(error: Exception) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"its certificate is not trusted: {error.verify_message}; SSL_CERT_FILE can name your own authority"
    if isinstance(error, smtplib.SMTPAuthenticationError | UnicodeEncodeError):
        return "it refused the user name or password"
    if isinstance(error, smtplib.SMTPResponseException):
        return _answer(error.smtp_code, error.smtp_error)
    return str(getattr(error, "strerror", None) or error).rstrip(".")


def _answer(code: int, text: bytes | str) -> str:
    return f"the server said {code} {text.decode(errors='replace') if isinstance(text, bytes) else text}"
