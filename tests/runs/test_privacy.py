"""Privacy through the command: the files, the stored records, the index and the mail."""

import json

import pandas as pd
import pytest

from tests.privacy.studies import RARE, patients, text_of
from tests.privacy.test_marked import PRINTED, texts
from tests.runs.sites import LEAD, NORTH, OWNER, SENDER, SOUTH, cli, run_json, write_config

pytestmark = pytest.mark.usefixtures("inline")
DELIVER = {"from": SENDER, "owner": OWNER, "to_by_group": {"North": NORTH, "South": SOUTH, "Tiny": LEAD}}


def hospitals(folder, model, tiny=4, **sections):
    """North has the marked patient, who alone has the marked diagnosis."""
    sites = {"North": patients(1), "South": patients(2, gaps=0.1)[1:], "Tiny": patients(3)[1 : 1 + tiny]}
    pd.concat(sites, names=["site"]).reset_index(0).to_csv(folder / "all.csv", index=False)
    sections = {"data": {"path": "all.csv", "split_by": "site"}, "output": {"formats": ["html", "json"]}} | sections
    return write_config(folder, model={"outcome": "sbp", **model}, **sections)


def files(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def mailed(post, address):
    (message,) = post.messages_for(address)
    attached = {part.get_filename(): part.get_payload(decode=True) for part in message.iter_attachments()}
    return " ".join([message["Subject"], *message.get_body().get_content().split(), *texts(attached)])


def results(folder, site):
    return json.loads((folder / f"outputs/all-{site}/results.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("model", "sections"),
    [
        ({"predictors": ["dx", "age"], "exposure": "dx", "design": "randomised"}, {"subgroups": ["sex"]}),
        ({"predictors": [{"column": "age", "spline": 3}, "dx"], "exposure": "age"}, {"pool": True}),
    ],
)
def test_the_marks_reach_no_file_or_message(tmp_path, post, model, sections):
    post.open()
    cli("run", hospitals(tmp_path, model, deliver=DELIVER, **sections), "--send")
    assert [run_json(tmp_path)[f"all-{site}"]["status"] for site in ("north", "south")] == ["written"] * 2
    everything = [*texts(files(tmp_path / "outputs")), mailed(post, NORTH), mailed(post, SOUTH), *post.told(OWNER)]
    assert not [match for text in everything for match in PRINTED.findall(text)]
    assert not any(RARE in text for text in everything)


def test_the_sizes_of_stacked_files_do_not_tell_the_site_of_one_who_was_lost(tmp_path):
    for seed, site in enumerate(("north", "south")):
        frame = patients(seed)[1:]
        frame.loc[frame.index <= seed, "sbp"] = None
        frame.to_csv(tmp_path / f"{site}.csv", index=False)
    sections = {"data": {"path": "*.csv", "stack": "site"}, "output": {"formats": ["json"]}}
    model = {"outcome": "sbp", "predictors": ["site", "age"]}
    assert cli("run", write_config(tmp_path, model=model, privacy={"individuals": "hide"}, **sections)) == 0
    found = json.loads(next(tmp_path.glob("outputs/*/results.json")).read_text(encoding="utf-8"))
    assert found["descriptives"][0]["counts"]["site"] == {"north": 199, "south": 198}
    assert [file["rows"] for file in found["preparation"]["stacked"]] == [None, None]


def test_another_sites_level_is_not_named_even_with_privacy_off(tmp_path):
    model = {"predictors": ["dx", "age"], "exposure": "dx", "design": "randomised"}
    assert cli("run", hospitals(tmp_path, model, tiny=40, privacy={"min_count": 0})) == 0
    assert not any(RARE in text for text in texts(files(tmp_path / "outputs/all-south")))


def test_a_site_of_four_gets_a_report_without_figures(tmp_path, post):
    post.open()
    assert cli("run", hospitals(tmp_path, {"predictors": ["age"]}, deliver=DELIVER), "--send") == 0
    found = results(tmp_path, "tiny")
    assert found.keys() == results(tmp_path, "south").keys()
    assert found["rows"]["used"] is found["coefficients"][1]["estimate"] is found["fit"]["r_squared"] is None
    assert "privacy.min_count" in found["rows"]["withheld"]
    assert "no figures, because it would rest on fewer than 5 subjects" in mailed(post, LEAD)
    assert "It uses" not in mailed(post, LEAD)
    assert "too few subjects for any result" in text_of((tmp_path / "outputs/index.html").read_bytes())
    # It grows, and the report that follows has nothing to say of the last one's figures.
    assert cli("run", hospitals(tmp_path, {"predictors": ["age"]}, tiny=6, deliver=DELIVER)) == 0
    assert results(tmp_path, "tiny")["rows"]["used"] == 6
    assert "None" not in text_of((tmp_path / "outputs/all-tiny/report.html").read_bytes())


def test_a_site_too_small_to_fit_is_not_counted_in_the_error(tmp_path):
    assert cli("run", hospitals(tmp_path, {"predictors": ["age", "crp"]}, tiny=3, deliver=DELIVER)) == 1
    error = run_json(tmp_path)["all-tiny"]["error"]
    assert "fewer than 5 subjects" in error and "3" not in error


def test_a_withheld_headline_is_said_to_be_so_everywhere(tmp_path, post):
    post.open()
    cli("run", hospitals(tmp_path, {"predictors": ["flag"], "exposure": "flag"}, deliver=DELIVER), "--send")
    said = "is withheld for privacy, because it rests on a group of fewer than 5 subjects"
    assert said in " ".join(post.told(NORTH)[0].split())
    assert said in text_of((tmp_path / "outputs/all-north/report.html").read_bytes())
    assert "200 Withheld" in text_of((tmp_path / "outputs/index.html").read_bytes())
    found = results(tmp_path, "north")
    assert found["primary"]["estimate"] is found["fit"]["f"] is found["anova"][0]["sum_sq"] is None


def test_adding_or_removing_deliver_writes_afresh(tmp_path):
    model, seen = {"predictors": ["age"]}, []
    shown = {"deliver": DELIVER, "privacy": {"individuals": "show"}}
    for sections in ({}, {"deliver": DELIVER}, {"deliver": DELIVER | {"owner": LEAD}}, {}, shown):
        cli("run", hospitals(tmp_path, model, output={"formats": ["json"]}, **sections))
        highest = results(tmp_path, "north")["descriptives"][0]["numeric"]["sbp"]["maximum"]
        seen.append((run_json(tmp_path)["all-north"]["status"], highest is None))
    assert seen == [("written", False), ("written", True), ("unchanged", True), ("written", False), ("written", False)]
