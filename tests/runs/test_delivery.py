import json
import shutil

import pytest
from aiosmtpd.smtp import AuthResult

from report_pipeline.config.job import DeliverConfig
from report_pipeline.config.load import validated
from report_pipeline.errors import ConfigError, PipelineError
from report_pipeline.runs.mail import smtp
from report_pipeline.runs.run import run
from tests.runs.sites import (
    DELIVER,
    LEAD,
    NORTH,
    OWNER,
    SOUTH,
    cli,
    project,
    rows,
    run_json,
    write_config,
    write_groups,
    write_site,
)

pytestmark = pytest.mark.usefixtures("inline")


@pytest.fixture
def config(tmp_path):
    return project(tmp_path, "north", "south", deliver=DELIVER)


def test_each_group_gets_its_own_report_once_and_only_when_asked(config, post):
    post.open()
    out = run(config).out
    assert post.received == []
    assert run(config, send=True).exit_status() == 0
    run(config, send=True)
    run(config, send=True, force=True)
    assert [post.attachments_for(address) for address in (NORTH, SOUTH, LEAD)] == [
        ["north.json"],
        ["south.json"],
        ["north.json", "south.json"],
    ]
    assert post.messages_for(OWNER) == []
    (message,) = post.messages_for(NORTH)
    assert "south" not in f"{message.items()} {message.get_body().get_content()}".lower()
    assert next(message.iter_attachments()).get_content() == next(out.glob("north/history/*/results.json")).read_bytes()

    write_site(config.parent / "data/north.csv", 9)
    run(config, send=True)
    assert (len(post.messages_for(NORTH)), len(post.messages_for(SOUTH))) == (2, 1)


def test_mail_that_could_not_go_goes_on_the_next_run(config, post):
    down = run(config, send=True)
    assert down.exit_status() == 1
    assert "Mail was not sent" in json.loads((down.out / "run.json").read_text())["problems"][0]
    post.open()
    post.refuses.add(NORTH)
    assert "not sent to north@example.org" in run(config, send=True).problems[0]
    assert "450" in post.messages_for(OWNER)[0].get_content()
    post.refuses.clear()
    assert run(config, send=True).exit_status() == 0
    assert [len(post.messages_for(address)) for address in (NORTH, SOUTH, LEAD)] == [1, 1, 2]


def test_failures_go_to_the_owner_alone_and_no_old_report_goes_out(config, post):
    post.open()
    run(config)
    write_site(config.parent / "data/north.csv", 1, count=1)
    outcome = run(config, send=True)
    run(config, send=True)
    (notice,) = post.messages_for(OWNER)
    assert outcome.failed[0].error in notice.get_content()
    assert (post.messages_for(NORTH), post.attachments_for(LEAD)) == ([], ["south.json"])

    shutil.rmtree(config.parent / "data")
    with pytest.raises(PipelineError) as empty:
        run(config, send=True)
    assert str(empty.value) in post.messages_for(OWNER)[1].get_content()


def test_the_owner_hears_once_of_a_departure_that_an_earlier_run_found(tmp_path, post):
    config = project(tmp_path, "north", "south", "west", deliver=DELIVER)
    run(config)
    (tmp_path / "data/west.csv").unlink()
    run(config)
    assert run(config, send=True).problems
    post.open()
    run(config, send=True)
    (tmp_path / "data/south.csv").write_text("")
    run(config, send=True)
    bodies = [message.get_content() for message in post.messages_for(OWNER)]
    assert ["west is no longer in the data" in body for body in bodies] == [True, False]


def test_a_mistyped_group_is_reported_and_hostile_names_stay_text(tmp_path, post):
    post.open()
    hostile = "Zoë <b>&</b> =?utf-8?q?=0ABcc:_spy@example.org?="
    write_groups(tmp_path / "v.csv", {"North": rows(1), hostile: rows(2)})
    deliver = DELIVER | {"to_by_group": {"Nroth": NORTH, hostile: SOUTH}}
    config = write_config(tmp_path, data={"path": "v.csv", "split_by": "site"}, deliver=deliver, title="A\nBcc: x@y.z")
    outcome = run(config, send=True)
    assert outcome.exit_status() == 1
    assert "'Nroth'" in outcome.problems[0]
    assert "North" not in outcome.problems[0]
    assert post.messages_for(NORTH) == []
    (message,) = post.messages_for(SOUTH)
    assert message["Bcc"] is None
    assert "Zoë <b>&</b>" in message["Subject"]
    assert hostile in message.get_body().get_content()


@pytest.mark.parametrize("scheme", ["smtp", "smtps"])
def test_the_password_goes_only_to_a_server_whose_certificate_is_trusted(config, post, monkeypatch, scheme):
    logins = []

    def authenticate(server, session, envelope, mechanism, login):
        logins.append(login.password)
        return AuthResult(success=True)

    security = {"tls_context": post.tls} if scheme == "smtp" else {"ssl_context": post.tls, "auth_require_tls": False}
    post.open(authenticator=authenticate, **security)
    monkeypatch.setenv("SMTP_URL", f"{scheme}://me:hush%40hush@127.0.0.1:{post.port}")
    (problem,) = run(config, send=True).problems
    assert "not trusted" in problem
    assert "hush" not in problem
    assert (logins, post.received) == ([], [])

    monkeypatch.setenv("SSL_CERT_FILE", str(post.certificate_file))
    assert run(config, send=True).problems == ()
    assert set(logins) == {b"hush@hush"}


def test_nothing_leaves_the_machine_without_tls(config, post, monkeypatch):
    post.open()
    monkeypatch.setattr(smtp, "THIS_MACHINE", ())
    assert "STARTTLS" in run(config, send=True).problems[0]
    assert post.received == []


@pytest.mark.parametrize("url", ["", "http://127.0.0.1", "smtp://me:hush/hush@127.0.0.1", "smtp://127.0.0.1:hush"])
def test_a_bad_url_stops_the_run_at_once_and_is_not_shown(config, monkeypatch, url):
    monkeypatch.setenv("SMTP_URL", url)
    with pytest.raises(ConfigError, match="SMTP_URL") as error:
        run(config, send=True)
    assert "hush" not in str(error.value)
    assert not (config.parent / "outputs").exists()


@pytest.mark.parametrize("address", ["a@b.org, c@d.org", "a@b.org\nBcc: c@d.org", "a@b.org\n", "nobody"])
def test_an_address_is_one_address(address):
    with pytest.raises(ConfigError, match="not a mail address"):
        validated(DeliverConfig, DELIVER | {"to": address}, "job.yaml")


def test_a_failed_extra_analysis_fails_the_run_but_not_the_report(tmp_path, post):
    post.open()
    nobody = {"Centenarians": {"where": [{"column": "age", "at_least": 100}]}}
    config = project(tmp_path, "north", "south", deliver=DELIVER, sensitivity=nobody)
    assert cli("run", config, "--send") == cli("run", config, "--send") == 1
    entry = run_json(tmp_path)["north"]
    assert (entry["status"], post.attachments_for(NORTH)) == ("unchanged", ["north.json"])
    index = (tmp_path / "outputs/index.html").read_text(encoding="utf-8")
    assert all("Centenarians" in text for text in (entry["failed_analyses"][0], index, post.told(OWNER)[0]))
