"""`{site}` in data.path, and the limits on analyses that would run for minutes."""

import json
import os

import pytest

from report_pipeline.config.load import load_config
from report_pipeline.data.sources import find_inputs
from tests.runs.sites import cli, project, rows, run_json, write_config, write_groups, write_site

pytestmark = pytest.mark.usefixtures("inline")


@pytest.mark.parametrize(
    ("pattern", "saved_in_turn", "taken"),
    [
        ("{site}_*.csv", ["st_marys_2027-01-11.csv", "st_marys_2027-01-04.csv"], {"st_marys": 0}),
        ("{site}_*.csv", ["a_2027_01_04.csv", "A_2027_01_04_v2.csv", "b_2026_12_28.csv"], {"a": 1, "b": 2}),
        ("{site}_*.csv", ["ward_12_28-12-2026.csv", "ward_12_04-01-2027.csv"], {"ward_12": 1}),
        ("{site}_*.csv", ["a_20122026.csv", "a_03012027.csv"], {"a": 1}),
        ("{site}_*.csv", ["a_2027-01-04.csv", "a_corrected.csv"], {"a": 1}),
        ("{site}*.csv", ["north20270111.csv", "north20270104.csv"], {"north": 0}),
        ("*_{site}.csv", ["2027-01-11_st_marys.csv", "2027-01-04_st_anne.csv"], {"st_marys": 0, "st_anne": 1}),
        ("*-{site}.csv", ["2027-01-11-north.csv", "2027-01-04-north.csv"], {"north": 0}),
        ("{site}_2027-*.csv", ["a_2027-01-11.csv", "a_2027-01-04.csv"], {"a": 0}),
        ("{site}/*.csv", ["north/2027-W02.csv", "north/2027-W01.csv", "south/x.csv"], {"north": 0, "south": 2}),
        ("*/{site}.csv", ["2027-01-11/north.csv", "2027-01-04/north.csv"], {"north": 0}),
    ],
)
def test_each_sites_newest_file_is_taken(tmp_path, pattern, saved_in_turn, taken):
    for turn, name in enumerate(saved_in_turn):
        write_site(tmp_path / name, turn)
        os.utime(tmp_path / name, (turn, turn))
    inputs = find_inputs(load_config(write_config(tmp_path, data={"path": pattern})).data)
    assert {each.stem: each.path for each in inputs} == {site: tmp_path / saved_in_turn[n] for site, n in taken.items()}


def test_a_stack_holds_each_sites_newest_file_under_the_sites_name(tmp_path):
    for name, count in (("north_2027-01-04", 20), ("north_2027-01-11", 30), ("south_2027-01-04", 40)):
        write_site(tmp_path / f"{name}.csv", name, count)
    model = {"outcome": "sbp", "predictors": ["age", "site"]}
    assert cli("run", write_config(tmp_path, data={"path": "{site}_*.csv", "stack": "site"}, model=model)) == 0
    results = json.loads((tmp_path / "outputs/stacked/results.json").read_text(encoding="utf-8"))
    assert (results["rows"]["used"], results["coefficients"][-1]["term"]) == (70, "site[south]")


def test_too_many_models_to_compare_are_refused(tmp_path, capsys):
    assert cli("run", project(tmp_path, "north", compare={f"m{n}": ["age"] for n in range(10_000)})) == 2
    assert "100" in capsys.readouterr().err


def test_too_many_subgroup_levels_are_refused(tmp_path):
    write_groups(tmp_path / "v.csv", {f"ward {n}": rows(n, 6) for n in range(499)})
    model = {"outcome": "sbp", "predictors": ["age"], "exposure": "age"}
    assert cli("run", write_config(tmp_path, data={"path": "v.csv"}, model=model, subgroups=["site"])) == 1
    assert "at most 100" in run_json(tmp_path)["v"]["failed_analyses"][0]
