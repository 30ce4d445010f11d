"""What `pool` estimates. The expected values are R's metafor's; ../statistics/make_sites.R has the commands."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from statsmodels.datasets import anes96, fair

from benchmarks import sites
from report_pipeline import analyse, run
from tests.runs.sites import write_config

pytestmark = pytest.mark.usefixtures("inline")
R = json.loads((Path(__file__).parents[1] / "statistics/sites.json").read_text())


@pytest.fixture
def pooled(tmp_path):
    """The all-sites results for a file a site."""

    def pooled(frames, predictors=("x",), outcome="y", exposure=None, model=None, **sections):
        (tmp_path / "data").mkdir(exist_ok=True)
        for name, frame in frames.items():
            frame.to_csv(tmp_path / f"data/{name}.csv", index=False)
        model = {"outcome": outcome, "predictors": predictors, "exposure": exposure, **(model or {})}
        outcome = run(write_config(tmp_path, model=model, pool=True, **sections))
        assert not outcome.failed, outcome.failed
        return json.loads((tmp_path / "outputs/all-sites/results.json").read_text(encoding="utf-8"))

    return pooled


def terms(results):
    return {item["term"]: item for item in results["pooled"]}


def made(mean, count=4, rows=120, noise=0.5):
    """Sites whose x ranges differ, with `mean` giving the outcome's."""
    random, frames = np.random.default_rng(8), {}
    for number in range(count):
        frame = pd.DataFrame({"x": random.uniform(20 + 2 * number, 70 + 3 * number, rows)})
        frame["g"] = random.choice(["a", "b", "c"], rows)
        frames[f"site{number}"] = frame.assign(y=mean(frame) + random.normal(0, noise, rows))
    return frames


def by_level(frame):
    return 0.1 * frame.x + frame.g.map({"a": 0, "b": 3, "c": 5})


def test_unequal_sites_agree_with_r(pooled):
    found = terms(pooled(dict(iter(anes96.load_pandas().data.groupby("educ"))), ["selfLR", "age"], "PID"))
    for term, expected in R["unequal"].items():
        assert {key: found[term][key] for key in expected} == approx(expected, rel=1e-3, abs=1e-9)
        assert found[term]["sites"] == 7


def test_the_results_hold_what_was_pooled_and_name_the_site_that_stands_apart(pooled):
    frames = dict(iter(fair.load_pandas().data.groupby("occupation")))
    frames[4.0] = frames[4.0].assign(rate_marriage=lambda d: d.rate_marriage + 0.04 * d.yrs_married)
    results = pooled(frames, ["yrs_married", "educ"], "rate_marriage", exposure="yrs_married")
    sites, (effect,) = terms(results)["yrs_married"]["by_site"], results["pooled_effects"]
    for key in ("estimate", "variance"):
        assert [site[key] for site in sites] == approx(R["apart"][key])
    assert effect["outliers"] == [sites[at - 1]["site"] for at in R["apart"]["outliers"]] == ["4.0"]
    assert effect["without_outliers"]["estimate"] == approx(R["apart"]["without"] * effect["step"], rel=1e-4)


@pytest.mark.parametrize(("count", "rows", "cautions"), [(4, 20, ["rests_on_one_site"]), (4, 80, []), (2, 80, [])])
def test_one_site_with_most_of_the_weight_is_a_caution(pooled, count, rows, cautions):
    first = made(lambda frame: 0.1 * frame.x)["site0"]
    frames = {f"small{at}": first[at : at + rows] for at in range(1, count)}
    assert pooled(frames | {"large": first})["cautions"] == cautions


def test_among_many_sites_a_third_of_the_weight_is_too_much():
    """With half as the limit, 10% of these runs had no caution and an interval that missed."""
    assert sites.pooled_coverage(40, "one of 500, the rest 15", 0.1, 200)[1] <= 0.08


def test_the_benchmarks_plain_fits_give_the_products_figures(pooled):
    random = np.random.default_rng(0)
    columns = {f"site{rows}": sites.site_rows(rows, random.normal(), random) for rows in (15, 16, 40, 130, 500)}
    ours = terms(
        pooled({name: pd.DataFrame(dict(zip("xzy", it, strict=True))) for name, it in columns.items()}, ["x", "z"])
    )
    plain = sites.pooled_slope(columns)
    expected = (plain.estimate, plain.reported.ci_low, plain.reported.ci_high, plain.tau_squared)
    assert [ours["x"][key] for key in ("estimate", "ci_low", "ci_high", "tau_squared")] == approx(expected, rel=1e-8)


def test_a_spline_is_pooled_at_common_values_and_not_by_its_pieces(pooled):
    frames, predictors = made(lambda frame: np.sin(frame.x / 20) * 10), [{"column": "x", "spline": 4}, "g"]
    results = pooled(frames, predictors, exposure="x")
    assert set(terms(results)) == {"g[b]", "g[c]"} and len(results["not_pooled"]) == 5
    for effect in results["pooled_effects"]:
        truth = 10 * (np.sin(effect["end"] / 20) - np.sin(effect["start"] / 20))
        assert (effect["sites"], effect["estimate"]) == (4, approx(truth, abs=0.3))
    primary = {"compare": [effect["end"], effect["start"]]}
    for site in effect["by_site"]:
        own = analyse(frames[site["site"]], outcome="y", predictors=predictors, exposure="x", primary=primary)
        own = own.to_dict()["primary"]
        assert (site["estimate"], site["reported"]["std_error"]) == approx(
            (own["estimate"], own["reported"]["std_error"])
        )


def test_sites_that_chose_other_steps_are_put_on_one(pooled):
    frames = made(lambda frame: 2 * frame.x, noise=0.05)
    for name, factor in (("site1", 0.01), ("site2", 50)):
        frames[name] = frames[name].assign(
            x=lambda d, f=factor: d.x * f, y=lambda d, f=factor: d.y + 2 * (f - 1) * d.x / f
        )
    (effect,) = pooled(frames)["pooled_effects"]
    assert [site["estimate"] for site in effect["by_site"]] == approx([2 * effect["step"]] * 4, rel=0.05)


def test_dates_are_compared_on_the_same_days(pooled):
    frames = made(lambda frame: (frame.x.round() - 40) ** 2 / 10)
    for frame in frames.values():
        frame["x"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(frame.x.round(), "D")
    results = pooled(frames, [{"column": "x", "degree": 2}])
    origin = (pd.Timestamp(results["variables"]["x"]["date_origin"]) - pd.Timestamp("2024-01-01")).days
    for effect in results["pooled_effects"]:
        truth = ((origin + effect["end"] - 40) ** 2 - (origin + effect["start"] - 40) ** 2) / 10
        assert [site["estimate"] for site in effect["by_site"]] == approx([truth] * 4, abs=0.6)
    assert all(item["tau_squared"] < 1e-3 for item in results["pooled"] if item["term"] != "(Intercept)")


def test_a_site_without_the_reference_level_is_left_out_of_its_comparisons(pooled):
    frames = made(by_level)
    frames["site0"] = frames["site0"].query("g != 'a'")
    frames["site1"]["g"] = frames["site1"].g.str.upper()
    results = pooled(frames, ["g", "x"], exposure="g")
    assert [(it["end"].lower(), it["sites"], round(it["estimate"])) for it in results["pooled_effects"]] == [
        ("b", 3, 3),
        ("c", 3, 5),
    ]
    found = {term.lower(): item for term, item in terms(results).items()}
    assert found["g[c]"]["left_out"] == found["(intercept)"]["left_out"] == {"site0": "other_meaning"}
    assert found["x"]["sites"] == 4


def test_an_interaction_is_pooled_at_common_values(pooled):
    frames = made(lambda frame: 0.2 * frame.x * (frame.g == "b"))
    results = pooled(frames, ["g", "x", {"interaction": ["g", "x"]}], exposure="g")
    for effect in results["pooled_effects"]:
        truth = 0.2 * effect["at"]["x"] * (effect["end"] == "b")
        assert (effect["sites"], effect["estimate"]) == (4, approx(truth, abs=0.4))


def test_a_small_group_stays_out_where_individuals_are_hidden(pooled):
    frames = made(by_level)
    frames["site2"] = frames["site2"].drop(frames["site2"].query("g == 'c'").index[3:])
    results = pooled(frames, ["g", "x"], exposure="g", privacy={"individuals": "hide"})
    assert [effect["left_out"] for effect in results["pooled_effects"]] == [{}, {"site2": "small_group"}]
    assert terms(results)["g[c]"]["left_out"] == {"site2": "small_group"}


def test_sites_that_cannot_be_pooled_are_named_and_give_no_figure(pooled):
    frames = made(by_level, count=5)
    frames |= {"tiny": frames["site0"][:4], "site0 copy": frames["site0"]}
    frames["exact"] = frames["site1"].assign(y=lambda d: 2 * d.x)
    results = pooled(frames)
    reasons = {site["label"]: site["reason"] for site in results["sites_left_out"]}
    assert reasons == {"tiny": "small", "site0 copy": "duplicate", "exact": "perfect"}
    assert results["rows"]["used"] == 5 * 120 and json.dumps(results).count("tiny") == 1


def test_a_site_in_another_unit_is_left_out(pooled):
    frames = made(by_level)
    for name, frame in frames.items():
        frame["y"] = frame.y.round(2).astype(str) + (" kPa" if name == "site3" else " mmHg")
    results = pooled(frames)
    assert results["sites_left_out"] == [{"label": "site3", "reason": "measured_differently", "detail": "y"}]
    assert results["verdict"] == "caution"


def risks_by_site(*events):
    """Of 100 in each arm, 30 controls have the event, and so many of the treated."""
    arm, x = np.repeat(["Control", "Drug"], 100), np.tile(np.arange(100), 2)
    return {
        f"site{at}": pd.DataFrame({"arm": arm, "x": x, "y": (x * 37 % 100 < np.repeat([30 + at, count], 100)) * 1})
        for at, count in enumerate(events)
    }


@pytest.mark.parametrize(("individuals", "cautions"), [("hide", ["sites_left_out"]), ("show", [])])
def test_a_site_left_out_for_its_few_events_is_a_caution(pooled, individuals, cautions):
    results = pooled(
        risks_by_site(20, 22, 24, 26, 28, 3), ["arm"], exposure="arm", privacy={"individuals": individuals}
    )
    assert results["cautions"] == cautions


def test_one_pooled_risk_is_neither_higher_nor_lower(pooled, tmp_path):
    assert pooled(risks_by_site(20, 22, 21, 23, 19, 95), [])["sites_left_out"] == []  # three have the same risk
    answer = run(tmp_path / "job.yaml").reports[0].summary.answer
    assert "stands apart" in answer and "higher" not in answer
