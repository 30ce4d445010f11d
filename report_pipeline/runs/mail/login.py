"""Signing in to the mail server, by password or OAuth 2. A run tries once, since more tries lock an account."""

import os
import smtplib
import ssl
from importlib.util import find_spec
from typing import Any

from report_pipeline.config.job import DeliverConfig, OAuthConfig
from report_pipeline.errors import ConfigError

TOKEN_SECONDS = 30


class LoginError(OSError):
    """Signing in failed. The message has the other side's reason, and no secret."""

    def __init__(self, message: str, permanent: bool = True) -> None:
        super().__init__(message)
        self.permanent = permanent


class Login:
    def __init__(self, user: str, password: str, oauth: OAuthConfig | None) -> None:
        self._user, self._password, self._oauth = user, password, oauth
        self._client_secret = _secret(oauth.client_secret_env) if oauth else ""
        self._refresh_token = _secret(oauth.refresh_token_env) if oauth and oauth.refresh_token_env else ""
        self._token: Any = None
        self.credentials = (user, password, self._client_secret, self._refresh_token, repr(oauth))

    def sign_in(self, smtp: smtplib.SMTP) -> None:
        try:
            if self._oauth:
                answer = f"user={self._user}\1auth=Bearer {self._access_token(self._oauth)}\1\1"
                # A challenge holds an error, and an empty reply brings the final refusal.
                smtp.auth("XOAUTH2", lambda challenge=None: answer if challenge is None else "")
            else:
                self._by_password(smtp)
            return
        except smtplib.SMTPAuthenticationError as error:
            refusal, permanent = server_said(error.smtp_code, error.smtp_error), error.smtp_code >= 500
        except UnicodeEncodeError:
            refusal, permanent = "the user name and password must be in ASCII", True
        except LoginError as error:
            refusal, permanent = str(error), error.permanent
        token = self._token and self._token.get("access_token")
        for secret in filter(None, (self._password, self._client_secret, self._refresh_token, token)):
            refusal = refusal.replace(secret, "…")
        raise LoginError(f"signing in failed: {refusal}", permanent)

    def _by_password(self, smtp: smtplib.SMTP) -> None:
        """Use one mechanism. smtplib's `login` tries each that is offered, and each counts as a failed login."""
        offered = smtp.esmtp_features.get("auth", "").upper().split()
        methods: dict[str, Any] = {"PLAIN": smtp.auth_plain, "LOGIN": smtp.auth_login, "CRAM-MD5": smtp.auth_cram_md5}
        if not (mechanism := next((name for name in methods if name in offered), None)):
            raise LoginError("the server takes no password; it may need deliver.oauth")
        smtp.user, smtp.password = self._user, self._password
        smtp.auth(mechanism, methods[mechanism])

    def _access_token(self, oauth: OAuthConfig) -> str:
        from authlib.integrations.requests_client import OAuth2Session, OAuthError
        from requests.adapters import HTTPAdapter

        class SystemTrust(HTTPAdapter):
            """Trusts the same authorities as the mail connection. requests alone ignores SSL_CERT_FILE."""

            def build_connection_pool_key_attributes(self, *given: Any, **named: Any) -> Any:
                host, pool = super().build_connection_pool_key_attributes(*given, **named)
                return host, {**pool, "ssl_context": ssl.create_default_context()}

        if self._token is None or self._token.is_expired():
            grant: dict[str, Any] = {"grant_type": "client_credentials"}
            if self._refresh_token:
                grant = {"grant_type": "refresh_token", "refresh_token": self._refresh_token, "scope": oauth.scope}
            session = OAuth2Session(oauth.client_id, self._client_secret, "client_secret_post", scope=oauth.scope)
            session.mount("https://", SystemTrust())
            try:
                with session:
                    self._token = session.fetch_token(
                        oauth.token_url, timeout=TOKEN_SECONDS, allow_redirects=False, **grant
                    )
            except OAuthError as error:
                raise LoginError(f"the token service said {error}", error.error != "temporarily_unavailable") from None
            except Exception as error:
                raise LoginError(f"deliver.oauth.token_url gave no token: {type(error).__name__}", False) from None
        if not self._token.get("access_token"):
            raise LoginError("deliver.oauth.token_url gave no token")
        return str(self._token["access_token"])


def login_for(deliver: DeliverConfig, user: str, password: str) -> Login | None:
    if deliver.oauth and not (find_spec("authlib") and find_spec("requests")):
        raise ConfigError('deliver.oauth needs Authlib. Install it with: pip install "report-pipeline[oauth]"')
    return Login(user or deliver.sender, password, deliver.oauth) if user or deliver.oauth else None


def server_said(code: int, text: bytes | str) -> str:
    return f"the server said {code} {text.decode(errors='replace') if isinstance(text, bytes) else text}"


def _secret(variable: str) -> str:
    if not os.environ.get(variable):
        raise ConfigError(f"deliver.oauth: the environment variable {variable} is not set. Put the secret in it.")
    return os.environ[variable].strip()
