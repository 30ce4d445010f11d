"""The all-sites report in a run: when it is written, what it says of each site, and who gets it."""

import json
import re
import time
import zipfile
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup

from report_pipeline import pipeline, run
from report_pipeline.render import pdf
from report_pipeline.render.html import grid
from report_pipeline.runs.plan import job_for
from report_pipeline.runs.run import RunOptions, run_job
from tests.runs.sites import (
    DELIVER,
    LEAD,
    MONDAYS,
    NORTH,
    cli,
    project,
    rows,
    statuses,
    write_config,
    write_groups,
    write_rows,
    write_site,
)

pytestmark = pytest.mark.usefixtures("inline")
SITES = ("north", "south", "east", "west")


def pooled(folder):
    return json.loads((folder / "outputs/all-sites/results.json").read_text(encoding="utf-8"))


def left_out(folder):
    return {site["label"]: site["reason"] for site in pooled(folder)["sites_left_out"]}


def test_files_and_split_by_give_the_same_answer(tmp_path):
    run(project(tmp_path / "files", *SITES, pool=True))
    (split := tmp_path / "split").mkdir()
    write_groups(split / "all.csv", {site: rows(site) for site in SITES})
    run(write_config(split, data={"path": "all.csv", "split_by": "site"}, pool=True))
    assert pooled(split)["pooled"] == pooled(tmp_path / "files")["pooled"]


def test_only_a_changed_site_is_refitted_whatever_the_formats(tmp_path, monkeypatch):
    config, fitted, analyse = project(tmp_path, *SITES, pool=True), [], pipeline.analyse_dataset
    run(config, formats="html")
    assert set(statuses(run(config, formats="html")).values()) == {"unchanged"}
    monkeypatch.setattr(pipeline, "analyse_dataset", lambda *given: fitted.append(1) or analyse(*given))
    write_site(tmp_path / "data/north.csv", "north", 33)
    written = {name for name, status in statuses(run(config, formats="html")).items() if status == "written"}
    assert (written, len(fitted)) == ({"north", "all-sites"}, 1)
    assert "123 rows from 4 sites" in (tmp_path / "outputs/all-sites/report.html").read_text(encoding="utf-8")


def test_every_format_and_the_index_name_the_doubtful_sites(tmp_path):
    config = project(tmp_path, *SITES, pool=True)
    write_site(tmp_path / "data/a&b bent.csv", "bent", 80, curve=0.08)
    (tmp_path / "data/broken.csv").write_text("age,other\n1,2\n")
    run(config, formats="html,pdf,docx,json")
    folder = tmp_path / "outputs/all-sites"
    word = zipfile.ZipFile(folder / "report.docx").read("word/document.xml").decode()
    for text in (word, *(path.read_text("utf-8") for path in (folder / "report.html", folder.parent / "index.html"))):
        assert "no report could be made: broken" in text and re.search(r"a&amp;b bent[^.]* caution", text)
    assert pooled(tmp_path)["verdict"] == "caution" and (folder / "report.pdf").exists()
    assert "broken,failed" in (folder / "tables/sites_left_out.csv").read_text("utf-8")
    own = b"".join(path.read_bytes() for path in (folder.parent / "north").rglob("*.[hjc]*") if path.is_file())
    assert b"broken" not in own and b"All sites" not in own


@pytest.mark.parametrize(
    ("slopes", "opening"),
    [((0.3, 1, 3), "At each of the 3 sites"), ((-2, 1, 3), "The difference in sbp"), ((1, 1, 1), "Across 3 sites")],
)
def test_an_open_average_does_not_hide_what_the_sites_show(tmp_path, slopes, opening):
    for site, slope in zip(SITES, slopes, strict=False):
        write_rows(tmp_path / f"data/{site}.csv", [(age, sbp + (slope - 0.5) * age) for age, sbp in rows(site, 100)])
    assert run(write_config(tmp_path, pool=True)).reports[0].summary.answer.startswith(opening)


def test_the_html_links_to_each_site_but_a_copy_that_travels_does_not(tmp_path, post, monkeypatch):
    post.open()
    config, folder = project(tmp_path, *SITES, "a&b #1", pool=True, deliver=DELIVER), tmp_path / "outputs/all-sites"
    run(config, formats="html", send=True)
    links = BeautifulSoup((folder / "report.html").read_bytes(), "html.parser").select("table a")
    assert {link.text for link in links} == {*SITES, "a&b #1"}
    assert all((folder / unquote(link["href"])).is_file() for link in links)
    attached = (part for message in post.messages_for(LEAD) for part in message.iter_attachments())
    (mailed,) = (part.get_payload(decode=True) for part in attached if part.get_filename() == "all-sites.html")
    assert b"a&amp;b #1" in mailed and b"../" not in mailed
    monkeypatch.setattr(pdf, "write_pdf", lambda page, *_: page.encode())
    run(config, formats="pdf")
    assert b"../" not in (folder / "report.pdf").read_bytes()


def test_the_report_and_the_index_name_the_site_that_differs_and_count_only_sites(tmp_path, monkeypatch):
    monkeypatch.setattr(grid, "MOST_ROWS", 2)
    config = project(tmp_path, *SITES, pool=True)
    write_rows(tmp_path / "data/steep.csv", [(age, sbp + 2 * age) for age, sbp in rows("steep")])
    write_site(tmp_path / "data/zigzag.csv", "bent", 80, curve=0.08)
    run(config, formats="html")
    report, index = (
        BeautifulSoup((tmp_path / "outputs" / name).read_bytes(), "html.parser")
        for name in ("all-sites/report.html", "index.html")
    )
    assert "steep stands apart" in report.text and "steep stands apart" in index.text
    assert [link.text for link in report.select("table a")] == ["zigzag", "east", "north", "south", "steep", "west"]
    assert sum(int(total.text) for total in index.select(".totals b")) == 6 and "6 written" in index.text


def test_a_held_site_is_left_out_until_it_is_released(tmp_path):
    config = project(tmp_path, *SITES, pool=True)
    write_site(tmp_path / "data/north.csv", 1, 100)
    run(config)
    write_rows(tmp_path / "data/north.csv", rows(2, 40))
    run(config)
    assert (left_out(tmp_path), pooled(tmp_path)["verdict"]) == ({"north": "held"}, "caution")
    run(config, release=True)
    assert (left_out(tmp_path), pooled(tmp_path)["rows"]["used"]) == ({}, 130)


def test_a_site_that_has_gone_is_named(tmp_path):
    run(config := project(tmp_path, *SITES, pool=True))
    (tmp_path / "data/west.csv").unlink()
    run(config)
    assert left_out(tmp_path) == {"west": "gone"}


@pytest.mark.parametrize("cause", ["pool is turned off", "one site is left"])
def test_a_report_that_is_no_longer_made_is_not_called_a_site_that_has_gone(tmp_path, post, caplog, cause):
    post.open()
    run(config := project(tmp_path, "north", "south", pool=True, deliver=DELIVER), send=True)
    if cause == "pool is turned off":
        write_config(tmp_path, deliver=DELIVER)
    else:
        (tmp_path / "data/south.csv").unlink()
    outcome, folder = run(config, send=True), tmp_path / "outputs/all-sites"
    assert [site.name for site in outcome.retired] == ([] if cause == "pool is turned off" else ["south"])
    assert not (folder / "results.json").exists() and list(folder.glob("history/*/results.json"))
    assert "All sites" not in (tmp_path / "outputs/index.html").read_text(encoding="utf-8")
    assert "all-sites: no longer in the data" not in caplog.text
    assert not any("All sites is no longer" in text for text in post.told(LEAD))


def test_it_goes_to_the_main_address_alone_and_once(tmp_path, post):
    post.open()
    deliver = DELIVER | {"to_by_group": {"all-sites": NORTH}}
    config = project(tmp_path, "all-sites", "south", "east", pool=True, deliver=deliver)
    for _ in range(2):
        names = {report.label: report.name for report in run(config, send=True, force=True).reports}
    assert names["All sites"] == "all-sites" != names["all-sites"]
    assert post.attachments_for(NORTH) == [f"{names['all-sites']}.json"]
    assert post.attachments_for(LEAD).count("all-sites.json") == 1
    assert any("3 sites" in text for text in post.told(LEAD))


def test_a_due_time_does_not_wait_for_data_of_its_own(tmp_path):
    job = job_for(project(tmp_path, *SITES, pool=True, schedule=MONDAYS))
    outcome = run_job(job, RunOptions(due=time.time()))
    assert (set(outcome.made), outcome.awaiting_data) == (set(SITES), False)


def test_a_renamed_config_keeps_the_folder(tmp_path):
    run(config := project(tmp_path, *SITES, pool=True))
    assert statuses(run(config.rename(tmp_path / "new.yaml")))["all-sites"] == "unchanged"


def test_last_weeks_answer_is_withdrawn_when_too_few_sites_are_left(tmp_path):
    run(config := project(tmp_path, "north", "south", pool=True))
    (tmp_path / "data/south.csv").write_text("age,other\n1,2\n")
    assert statuses(run(config))["all-sites"] == "failed"
    assert not (tmp_path / "outputs/all-sites/results.json").exists()


def test_one_site_gets_a_notice_and_check_lists_the_report(tmp_path, capsys):
    outcome = run(config := project(tmp_path, "north", pool=True))
    assert statuses(outcome) == {"north": "written"} and "pool needs several sites" in outcome.notices[0]
    write_site(tmp_path / "data/south.csv", "south")
    assert cli("check", config) == 0 and "all-sites: would pool" in capsys.readouterr().out
