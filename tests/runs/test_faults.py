"""Faults that real weekly habits bring, each through `schedule --once` and a real mail server."""

import json
import sqlite3
from contextlib import closing

import pytest
from aiosmtpd.smtp import AuthResult

from tests.runs.sites import (
    DELIVER,
    LEAD,
    MONDAYS,
    NORTH,
    OWNER,
    SOUTH,
    cli,
    history,
    in_kpa,
    monday,
    received,
    rows,
    run_json,
    snapshot,
    write_config,
    write_groups,
    write_rows,
)

pytestmark = pytest.mark.usefixtures("inline")
NORTHS, SOUTHS = rows("north", 1100), rows("south", 1100)
SPLIT = {"path": "v.csv", "split_by": "site"}
TO_NORTH = DELIVER | {"to_by_group": {"north": NORTH}}
TO_LEAD = DELIVER | {"to_by_group": {}}


class WeeklyJob:
    def __init__(self, folder, clock):
        self.folder, self._clock = folder, clock

    def configure(self, **sections):
        self.config = write_config(self.folder, **{"deliver": DELIVER, "schedule": MONDAYS} | sections)

    def export(self, **sites):
        for name, its_rows in sites.items():
            write_rows(self.folder / f"data/{name}.csv", its_rows)

    def once(self, week, **later):
        self._clock.move_to(monday(week, **later))
        return cli("schedule", self.config, "--once")

    def poll(self, week, hours=(0, 0.25, 26, 50)):
        return [self.once(week, hours=each) for each in hours]

    def states(self):
        return {name: entry["state"] for name, entry in run_json(self.folder).items()}


@pytest.fixture
def job(tmp_path, clock, post):
    post.open()
    (job := WeeklyJob(tmp_path, clock)).configure()
    return job


def heard(post, words):
    return sum(words in text for text in post.told(OWNER))


def test_a_report_waits_until_enough_subjects_differ_from_the_last_one_sent(job, post):
    job.configure(deliver=TO_NORTH)
    for week, count in enumerate((200, 201, 204)):
        job.export(north=NORTHS[:count])
        assert set(job.poll(week)) == {0}
    assert (received(post, NORTH), job.states(), len(post.told(OWNER))) == ([200], {"north": "waiting"}, 1)
    assert "fewer than 5 subjects differ" in post.told(OWNER)[0]
    assert cli("run", job.config, "--send", "--release") == 0
    job.export(north=NORTHS[:205])
    job.once(3)
    assert received(post, NORTH) == received(post, LEAD) == [200, 205]
    assert "from 200 to 205" in post.told(NORTH)[1]


@pytest.mark.parametrize(
    ("second", "sections"),
    [
        (NORTHS[1:200], {}),
        ([(age, sbp + 1) for age, sbp in NORTHS[:4]] + NORTHS[4:200], {}),
        (NORTHS[:201] + [(age, "") for age, _ in NORTHS[201:210]], {}),
        (NORTHS[:201][::-1], {}),
        (NORTHS[:201], {"derive": {"old": "age >= 60"}, "model": {"outcome": "sbp", "predictors": ["old"]}}),
        (NORTHS[:210], {"privacy": {"min_count": 11}}),
    ],
    ids=["one leaves", "four corrected", "the others are not analysed", "reordered", "a new model", "a higher limit"],
)
def test_every_small_difference_waits(job, post, second, sections):
    job.configure(deliver=TO_NORTH)
    job.export(north=NORTHS[:200])
    job.once(0)
    job.configure(deliver=TO_NORTH, **sections)
    job.export(north=second)
    job.once(1)
    assert (received(post, NORTH), job.states()) == ([200], {"north": "waiting"})


def test_a_small_difference_in_a_further_analysis_waits_and_the_owner_can_overrule_by_name(job, post):
    job.configure(deliver=TO_NORTH, sensitivity={"Old": {"where": [{"column": "age", "at_least": 60}]}})
    for week, new in enumerate(([], [(70, 140), *((30 + n, 118) for n in range(9))])):
        job.export(north=NORTHS[:200] + new)
        job.once(week)
    assert (received(post, NORTH), heard(post, "the analysis 'Old'")) == ([200], 1)
    assert cli("run", job.config, "--send", "--release-only", "north") == 0
    assert received(post, NORTH) == [200, 210]


@pytest.mark.parametrize("declared", [["patient"], []])
def test_subjects_are_counted_and_not_their_visits_and_no_identifier_shapes_what_is_stored(job, post, declared):
    def export(subjects, prefix="NHS"):
        visits = (f"{prefix}{n // 8:07},{age},{sbp}\n" for n, (age, sbp) in enumerate(NORTHS[: 8 * subjects]))
        (job.folder / "north.csv").write_text("patient,age,sbp\n" + "".join(visits))

    def stored():
        return json.loads((job.folder / "outputs/north/.record.json").read_text())["profile"]["subjects"]

    model = {"outcome": "sbp", "predictors": ["age"], "id": declared}
    job.configure(data={"path": "north.csv"}, model=model, deliver=TO_NORTH)
    for week, subjects in enumerate((30, 32, 35)):
        export(subjects)
        job.once(week)
    assert received(post, NORTH) == [240, 280]
    assert not [name for name, (content, _) in snapshot(job.folder / "outputs").items() if b"NHS0" in content]
    before = stored()
    export(35, prefix="OTHER9")
    assert cli("run", job.config, "--force") == 0
    assert stored() == before


def test_the_report_on_all_sites_has_what_a_waiting_site_last_sent(job, post):
    job.configure(pool=True)
    for week, (north, south) in enumerate(((200, 100), (201, 120))):
        job.export(north=NORTHS[:north], south=SOUTHS[:south])
        job.once(week)
    assert "320" in post.told(LEAD)[-2] and "321" not in "".join(post.told(LEAD))


@pytest.mark.parametrize("meanwhile", [{}, {"south": SOUTHS[:30]}], ids=["absent", "last week's"])
def test_a_site_whose_rows_reach_a_split_file_late_is_sent_then(job, post, meanwhile):
    job.configure(data=SPLIT)
    write_groups(job.folder / "v.csv", {"north": NORTHS[:30], "south": SOUTHS[:30]})
    job.once(0)
    write_groups(job.folder / "v.csv", {"north": NORTHS[:36]} | meanwhile)
    job.poll(1, (0, 1))
    write_groups(job.folder / "v.csv", {"north": NORTHS[:42], "south": SOUTHS[:37]})
    job.poll(1, (2, 3))
    assert (received(post, NORTH), received(post, SOUTH)) == ([30, 36], [30, 37])
    job.once(2)
    assert received(post, NORTH) == [30, 36, 42]


def test_a_report_whose_further_analysis_failed_is_made_up_once_the_data_are_corrected(job, post):
    def export(count, cell):
        lines = (f"{age},{sbp},{60 + n % 17 if n else cell}\n" for n, (age, sbp) in enumerate(NORTHS[:count]))
        (job.folder / "north.csv").write_text("age,sbp,pulse\n" + "".join(lines))

    job.configure(data={"path": "north.csv"}, secondary_outcomes=["pulse"], deliver=TO_NORTH)
    for hours, count in enumerate((60, 70)):
        export(count, "fast")
        assert job.once(0, hours=hours) == 1
    assert (received(post, NORTH), job.states()) == ([60], {"north": "incomplete"})
    export(70, 72)
    assert job.poll(0, (2, 3)) == [0, 0]
    assert (received(post, NORTH), job.states(), len(post.told(OWNER))) == ([60, 70], {"north": "current"}, 1)


def test_a_held_site_on_a_live_table_is_told_once_and_can_be_released(job, post, monkeypatch):
    def fill(north):
        with closing(sqlite3.connect(job.folder / "clinic.db")) as database, database:
            database.executescript("drop table if exists visits; create table visits (site, age, sbp)")
            visits = [*(("north", *row) for row in north), *(("south", *row) for row in SOUTHS[: len(north)])]
            database.executemany("insert into visits values (?, ?, ?)", visits)

    monkeypatch.setenv("CLINIC_DB", f"sqlite:///{job.folder / 'clinic.db'}")
    job.configure(data={"sql": {"url_env": "CLINIC_DB", "query": "select * from visits"}, "split_by": "site"})
    fill(NORTHS[:100])
    job.once(0)
    for poll, hours in enumerate((0, 0.25, 26, 50)):
        fill(in_kpa(NORTHS[: 110 + 3 * poll]))
        assert job.once(1, hours=hours) == 1
    assert (len(post.told(OWNER)), history(job.folder / "outputs/query-north")) == (1, [100])
    fill(in_kpa(NORTHS[:125]))
    assert cli("run", job.config, "--send", "--release") == 0
    assert received(post, NORTH) == [100, 125]


def test_dated_exports_are_one_site_under_a_pattern(job, post):
    job.configure(data={"path": "data/{site}_*.csv"}, deliver=TO_NORTH)
    for week, its_rows in enumerate((NORTHS[:100], NORTHS[:110], in_kpa(NORTHS[:120]), NORTHS[:130], NORTHS[:130])):
        job.export(**{f"north_{monday(week):%Y-%m-%d}": its_rows})
        job.poll(week, (0, 26))
    assert (received(post, NORTH), list(job.states())) == ([100, 110, 130], ["north"])
    assert (heard(post, "held"), heard(post, "is late"), len(post.told(OWNER))) == (1, 1, 2)


@pytest.mark.parametrize(
    ("name", "glob", "pattern"),
    [
        ("north_{}", "*.csv", "{site}_*.csv"),
        ("{}-north", "*.csv", "*-{site}.csv"),
        ("{}/north", "*/*.csv", "*/{site}.csv"),
        ("north/{}", "*/*.csv", "{site}/*.csv"),
    ],
)
def test_dated_exports_without_a_pattern_are_screened_and_the_advice_works(job, post, name, glob, pattern):
    def export(week, its_rows):
        job.export(**{name.format(f"{monday(week):%Y-%m-%d}"): its_rows})
        job.once(week)

    job.configure(data={"path": f"data/{glob}"}, deliver=TO_LEAD)
    for week, its_rows in enumerate((NORTHS[:100], in_kpa(NORTHS[:110]), NORTHS[:120])):
        export(week, its_rows)
    assert (received(post, LEAD), heard(post, f"end data.path with {pattern}")) == ([100, 120], 1)
    job.configure(data={"path": f"data/{pattern}"}, deliver=TO_LEAD)
    assert cli("run", job.config, "--send") == 0
    export(3, NORTHS[:130])
    assert (received(post, LEAD), len(job.states())) == ([100, 120, 130], 1)


@pytest.mark.parametrize("data", [SPLIT, {"path": "data/*.csv", "stack": "site"}], ids=["split", "stacked"])
def test_the_owner_hears_once_of_rows_that_are_frozen_inside_a_file(job, post, data):
    job.configure(data=data, deliver=TO_LEAD)
    for week in range(5):
        sites = {"north": NORTHS[: 60 + 10 * week], "south": SOUTHS[:60]}
        job.export(**sites)
        write_groups(job.folder / "v.csv", sites)
        job.poll(week, (0, 26))
        assert len(post.told(OWNER)) == min(week, 1)
    assert "south" in post.told(OWNER)[0] and "north" not in post.told(OWNER)[0]


def test_a_stack_that_loses_a_file_is_held(job, post):
    job.configure(data={"path": "data/*.csv", "stack": "site"}, deliver=TO_LEAD)
    job.export(**{site: rows(site, 100) for site in ("north", "south", "east", "west")})
    job.once(0)
    (job.folder / "data/west.csv").unlink()
    job.poll(1)
    assert (received(post, LEAD), heard(post, "The rows of west are gone"), len(post.told(OWNER))) == ([400], 1, 1)


@pytest.mark.parametrize(("last", "fresh"), [(700, False), (700, True), (930, False)])
def test_an_export_that_has_only_grown_and_then_shrinks_is_held(job, post, last, fresh):
    job.configure(deliver=TO_NORTH)
    for week, count in enumerate((800, 870, 940, 1000, last)):
        job.export(north=rows(week, count) if fresh else NORTHS[:count])
        job.once(week)
    assert (received(post, NORTH), heard(post, f"fell from 1,000 to {last}")) == ([800, 870, 940, 1000], 1)


@pytest.mark.parametrize(
    ("north", "south"),
    [
        (SOUTHS[:110], SOUTHS[:110]),
        (SOUTHS[:110], SOUTHS[:100]),
        (SOUTHS[:100], SOUTHS[:110]),
        (SOUTHS[:110], NORTHS[:110]),
    ],
    ids=["saved twice", "saved only there", "last week's", "swapped"],
)
def test_another_sites_file_is_held(job, post, north, south):
    job.export(north=NORTHS[:100], south=SOUTHS[:100])
    job.once(0)
    job.export(north=north, south=south)
    job.poll(1, (0, 1))
    assert (received(post, NORTH), job.states()["north"], heard(post, "like those of south")) == ([100], "held", 1)
    assert (110 in received(post, SOUTH)) == (south == SOUTHS[:110])
    job.export(north=NORTHS[:110], south=SOUTHS[:110])
    assert job.once(1, hours=2) == 0
    assert received(post, NORTH) == received(post, SOUTH) == [100, 110]


def test_twins_with_no_past_are_both_held_until_one_is_corrected_or_released(job, post):
    job.export(north=SOUTHS[:100], south=SOUTHS[:100], west=SOUTHS[:100])
    job.once(0)
    assert (set(job.states().values()), received(post, LEAD)) == ({"held"}, [])
    job.export(north=NORTHS[:90])
    assert cli("run", job.config, "--send", "--release-only", "south") == 1
    assert (received(post, NORTH), received(post, SOUTH)) == ([90], [100])
    job.export(west=rows("west", 80))
    assert job.once(0, hours=1) == 0


def test_a_refused_password_is_tried_ever_more_seldom_and_a_new_one_at_once(job, post, monkeypatch, capsys):
    def authenticate(server, session, envelope, mechanism, login):
        logins.append(login.password)
        return AuthResult(success=login.password == b"right", handled=False)

    logins = []
    post.close()
    post.open(tls_context=post.tls, authenticator=authenticate, auth_required=True)
    monkeypatch.setenv("SSL_CERT_FILE", str(post.certificate_file))
    monkeypatch.setenv("SMTP_URL", f"smtp://me:wrong@127.0.0.1:{post.port}")
    job.export(north=NORTHS[:30], south=SOUTHS[:30])
    tries = [job.once(0, hours=hours) and len(logins) for hours in (0, 0.25, 6, 24, 25, 48, 72, 96)]
    assert tries == [1, 1, 1, 2, 2, 2, 3, 3]
    # Nobody can be mailed, so even a poll that does not try to sign in says so everywhere else.
    capsys.readouterr()
    assert (job.once(0, hours=96.5), len(logins)) == (1, 3)
    pages = [(job.folder / "outputs" / name).read_text(encoding="utf-8") for name in ("index.html", "run.json")]
    assert all("535" in text for text in (capsys.readouterr().err, *pages))
    monkeypatch.setenv("SMTP_URL", f"smtp://me:right@127.0.0.1:{post.port}")
    assert job.poll(0, (97, 98)) == [0, 0]
    assert (received(post, LEAD), heard(post, "535"), len(post.told(OWNER))) == ([30, 30], 1, 1)


def test_a_refused_address_is_not_asked_for_at_every_poll_and_loses_nothing(job, post):
    post.unknown.add(LEAD)
    job.export(north=NORTHS[:30], south=SOUTHS[:30])
    assert job.poll(0, (0, 0.25, 0.5, 6)) == [1] * 4
    assert post.asked.count(LEAD) == 1
    job.export(north=NORTHS[:36], south=SOUTHS[:36])
    job.poll(1, (0, 0.25))
    assert (post.asked.count(LEAD), received(post, NORTH), heard(post, "550")) == (2, [30, 36], 1)
    post.unknown.clear()
    assert cli("run", job.config, "--send") == 0
    assert (received(post, LEAD), len(post.told(OWNER))) == ([30, 36, 30, 36], 1)


def test_the_mail_gives_the_answer_what_changed_and_whether_to_act(job, post):
    job.configure(deliver=TO_NORTH, variables={"sbp": {"label": "blood pressure", "unit": "mmHg"}})
    steeper = [(age, sbp + 0.6 * (age - 50)) for age, sbp in NORTHS[200:320]]
    for week, its_rows in enumerate((NORTHS[:100], NORTHS[:120], steeper)):
        job.export(north=its_rows)
        job.once(week)
    first, second, third = (" ".join(text.split()) for text in post.told(NORTH))
    assert first.startswith("Blood pressure averaged") and "last report" not in first
    places = [second.index(words) for words in ("averaged", "5 January 2026", "small beside", "no problem", "attached")]
    assert places == sorted(places) and "replaces" not in second
    assert "larger than their uncertainty" in third
