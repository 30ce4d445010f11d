import base64
import json
import ssl
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl

import pytest
import trustme
from aiosmtpd.smtp import AuthResult

from tests.runs.sites import DELIVER, LEAD, SENDER, cli, project

pytestmark = pytest.mark.usefixtures("inline")


@pytest.fixture
def tokens():
    """A token service on loopback, as in RFC 6749, which knows one secret."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
            server.requests.append(form)
            known = form.get("client_secret") == "hush"
            refusal = {
                "error": "invalid_client",
                "error_description": f"AADSTS7000222: {form['client_secret']} expired",
            }
            token = {"access_token": "t0ken", "token_type": "Bearer", "expires_in": 3599}
            self.send_response(200 if known else 401)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(token if known else refusal).encode())

        def log_message(self, *given):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def secure(post, monkeypatch):
    """The mail server behind TLS. It refuses every password, and takes XOAUTH2 unless told not to."""

    async def xoauth2(server, arguments):
        post.logins.append(base64.b64decode(arguments[1]).decode())
        if post.takes_tokens:
            return AuthResult(success=True)
        await server.challenge_auth(b'{"status":"401"}')
        return AuthResult(success=False, handled=False, message="535 5.7.3 the token has no SMTP.SendAsApp")

    def password(server, session, envelope, mechanism, login):
        post.logins.append(mechanism)
        return AuthResult(success=False, handled=False, message="535 5.7.139 basic authentication is disabled")

    post.logins, post.takes_tokens, post.auth_XOAUTH2 = [], True, xoauth2
    post.open(tls_context=post.tls, authenticator=password, auth_required=True)
    monkeypatch.setenv("SSL_CERT_FILE", str(post.certificate_file))
    monkeypatch.setenv("SMTP_CLIENT_SECRET", "hush")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    return post


def with_oauth(folder, tokens, **more):
    oauth = {"token_url": f"http://127.0.0.1:{tokens.server_port}/token", "client_id": "app", "scope": "mail"}
    return project(folder, "north", "south", deliver=DELIVER | {"oauth": oauth | more})


@pytest.mark.parametrize("refresh", [False, True])
def test_one_token_signs_in_for_every_message(tmp_path, secure, tokens, monkeypatch, refresh):
    monkeypatch.setenv("REFRESH", "again")
    assert cli("run", with_oauth(tmp_path, tokens, refresh_token_env="REFRESH" if refresh else None), "--send") == 0
    grant = (
        {"grant_type": "refresh_token", "refresh_token": "again"} if refresh else {"grant_type": "client_credentials"}
    )
    assert tokens.requests == [{"client_id": "app", "client_secret": "hush", "scope": "mail", **grant}]
    assert set(secure.logins) == {f"user={SENDER}\1auth=Bearer t0ken\1\1"}
    assert secure.attachments_for(LEAD) == ["north.json", "south.json"]


@pytest.mark.parametrize("trusted", [True, False])
def test_the_token_service_is_verified_against_ssl_cert_file(tmp_path, secure, tokens, monkeypatch, trusted):
    context = secure.tls
    if not trusted:
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
    accept = tokens.get_request
    monkeypatch.setattr(tokens, "get_request", lambda: (context.wrap_socket(accept()[0], server_side=True), ("", 0)))
    config = with_oauth(tmp_path, tokens, token_url=f"https://127.0.0.1:{tokens.server_port}/token")
    assert (cli("run", config, "--send"), len(tokens.requests)) == ((0, 1) if trusted else (1, 0))


def test_a_refused_secret_gives_the_services_reason_and_not_the_secret(tmp_path, secure, tokens, monkeypatch, capsys):
    monkeypatch.setenv("SMTP_CLIENT_SECRET", "stale-secret")
    assert cli("run", with_oauth(tmp_path, tokens), "--send") == 1
    said = capsys.readouterr().err + (tmp_path / "outputs/run.json").read_text()
    assert ("AADSTS7000222" in said, "stale-secret" in said, len(tokens.requests)) == (True, False, 1)


def test_a_refused_token_is_tried_once_and_gives_the_servers_reason(tmp_path, secure, tokens, capsys):
    secure.takes_tokens = False
    assert cli("run", with_oauth(tmp_path, tokens), "--send") == 1
    assert ("SMTP.SendAsApp" in capsys.readouterr().err, len(secure.logins)) == (True, 1)


def test_a_refused_password_is_tried_once_and_gives_the_servers_reason(tmp_path, secure, monkeypatch, capsys):
    monkeypatch.setenv("SMTP_URL", f"smtp://me:hush@127.0.0.1:{secure.port}")
    assert cli("run", project(tmp_path, "north", "south", deliver=DELIVER), "--send") == 1
    assert ("basic authentication is disabled" in capsys.readouterr().err, secure.logins) == (True, ["PLAIN"])


def test_a_token_service_without_tls_is_refused_in_the_config(tmp_path, tokens, capsys):
    assert cli("check", with_oauth(tmp_path, tokens, token_url="ftp://127.0.0.1/token")) == 2
    assert "https://" in capsys.readouterr().err
