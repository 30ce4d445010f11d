"""Signals and benchmarks through the weekly job."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from tests.monitoring.test_over_time import MONTHLY, admissions
from tests.runs.sites import DELIVER, NORTH, SOUTH, cli, run_json, snapshot, write_config

pytestmark = pytest.mark.usefixtures("inline")
SITES = ("north", "south", "eastwick", "westbury", "harbourside", "hillcrest")
MODEL = {"outcome": "sbp", "predictors": ["age", "ward"], "exposure": "age"}


def export(folder, site, months=6, shift=0.0, **more):
    """The sites' patients differ in age, and North has no ward C."""
    frame = admissions(months, 20, shift, seed=SITES.index(site), **{"shifted": months} | more)
    older = 5 * SITES.index(site)
    frame = frame.assign(age=frame["age"] + older, sbp=frame["sbp"] + 0.3 * older)
    frame = frame[frame["ward"] != "C"] if site == "north" else frame
    (folder / "data").mkdir(exist_ok=True)
    frame.to_csv(folder / f"data/{site}.csv", index=False)
    return frame.assign(site=site)


def benchmark(folder, site):
    return json.loads((folder / f"outputs/{site}/results.json").read_text(encoding="utf-8"))["benchmark"]


def test_a_signal_leads_the_subject_the_mail_and_the_index(tmp_path, post):
    post.open()
    export(tmp_path, "north", 14, shift=2, shifted=1)
    export(tmp_path, "south", 14)
    assert cli("run", write_config(tmp_path, model=MODEL, period=MONTHLY, deliver=DELIVER), "--send") == 0
    assert (
        post.messages_for(NORTH)[0]["Subject"].strip().startswith("Signal: sbp higher than expected in February 2025")
    )
    assert post.told(NORTH)[0].startswith("Signal: sbp was higher")
    assert "Signal" not in post.messages_for(SOUTH)[0]["Subject"] and "No sign of a change" in post.told(SOUTH)[0]
    assert [bool(entry["signal"]) for entry in run_json(tmp_path).values()] == [True, False]
    index = (tmp_path / "outputs/index.html").read_text(encoding="utf-8")
    assert "Signal: sbp was higher" in index.partition("Look at these first")[2].partition("</li>")[0]


def test_a_site_sees_its_adjusted_mean_and_no_other_sites_name(tmp_path, post):
    post.open()
    rows = pd.concat([export(tmp_path, site, shift=2.5 * (site == "north")) for site in SITES])
    config = write_config(tmp_path, model=MODEL, benchmark=True, deliver=DELIVER, output={"formats": ["html", "json"]})
    cli("run", config, "--send")
    fit = smf.ols("sbp ~ site + age + ward", rows).fit()
    for site in SITES:
        assert benchmark(tmp_path, site)["mean"] == pytest.approx(fit.predict(rows.assign(site=site)).mean())
    assert {site: benchmark(tmp_path, site)["position"] for site in SITES} == dict.fromkeys(SITES, "within") | {
        "north": "above"
    }
    assert "clearly higher than the others" in post.told(NORTH)[0]
    files = snapshot(tmp_path / "outputs/south")
    assert "figures/benchmark.svg" in files
    seen = b"".join(content for content, _ in files.values()) + post.told(SOUTH)[0].encode()
    assert not [site for site in SITES[2:] if site.encode() in seen]


def test_unchanged_sites_count_but_held_and_small_ones_do_not(tmp_path):
    for site in SITES:
        export(tmp_path, site)
    cli("run", config := write_config(tmp_path, model=MODEL, benchmark=True))
    export(tmp_path, "north", 7)
    frame = export(tmp_path, "south", 7)
    frame.drop(columns="site").assign(sbp=frame["sbp"] / 7.5).to_csv(tmp_path / "data/south.csv", index=False)
    cli("run", config)
    assert (benchmark(tmp_path, "north")["sites"], benchmark(tmp_path, "south")["reason"]) == (5, "left_out")
    assert run_json(tmp_path)["hillcrest"]["status"] == "unchanged"
    export(tmp_path, "north", 8)
    frame[:4].drop(columns="site").to_csv(tmp_path / "data/tiny.csv", index=False)
    (tmp_path / "data/hillcrest.csv").unlink()
    cli("run", config)
    assert benchmark(tmp_path, "north") == {"reason": "few_sites"}


@pytest.mark.parametrize("outcome", ["died", {"column": "falls", "kind": "count", "follow_up": "weeks"}])
def test_events_and_counts_are_benchmarked(tmp_path, outcome):
    rows = pd.concat([export(tmp_path, site, 12, shift=2 * (site == "north")) for site in SITES])
    output = {"formats": ["html", "json"]}
    cli("run", write_config(tmp_path, model=MODEL | {"outcome": outcome}, benchmark=True, output=output))
    found = [benchmark(tmp_path, site) for site in SITES]
    assert found[0]["ci_low"] > found[0]["inner_high"] and np.argmax([one["mean"] for one in found]) == 0
    overall = rows["died"].mean() if outcome == "died" else rows["falls"].sum() / rows["weeks"].sum()
    assert found[0]["overall_mean"] == pytest.approx(overall)
