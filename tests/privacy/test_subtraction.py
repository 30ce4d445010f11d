"""Ways in which a mailed report could give back a small group, and figures on large groups that must stay."""

import json

import numpy as np
import pandas as pd
import pytest

from report_pipeline import analyse
from tests.privacy.studies import HIDE, OPEN, RARE, leaves, page_text, patients, rendered
from tests.privacy.test_marked import texts

TRIAL = {"outcome": "sbp", "predictors": ["arm", "age"], "exposure": "arm", "design": "randomised"}


def trial(count=120, positive=83, lost=1):
    rng = np.random.default_rng(4)
    frame = pd.DataFrame({"arm": np.resize(["Drug", "Placebo"], count), "age": rng.uniform(30, 80, count)})
    frame["sex"] = np.resize(["F", "F", "M", "M"], count)
    frame["hiv"] = np.where(np.arange(count) < positive, "pos", "neg")
    frame["sbp"] = np.where(np.arange(count) < lost, np.nan, rng.normal(100 + frame["age"] / 2, 8))
    frame["pain"] = rng.normal(5, 1, count)
    return frame


def test_a_mailed_trial_that_lost_one_woman_describes_the_analysed_alone():
    frame = trial()
    analysis = analyse(frame, **TRIAL, subgroups=["sex", "hiv"], secondary_outcomes=["pain"], privacy=HIDE)
    found = analysis.to_dict()
    assert found["descriptives"][0]["counts"]["sex"] == {"F": 59, "M": 60}
    assert found["descriptives"][0]["numeric"]["age"]["mean"] == pytest.approx(frame["age"][1:].mean())
    drug = found["arms"][0]["baseline"]
    assert drug["n"] == 60 and drug["numeric"]["age"]["mean"] is None
    assert {*drug["counts"]["sex"].values(), *drug["counts"]["hiv"].values()} == {None}
    levels = [level["rows"] for groups in found["subgroups"] for level in groups["levels"]]
    assert [(rows["read"], rows["used"]) for rows in levels] == [(None, 59), (None, 60), (None, 37), (None, 82)]
    # She has the secondary outcome, so its intercept and adjusted means would give the mean age of all 120.
    (pain,) = found["secondary_outcomes"]
    assert pain["coefficients"][0]["estimate"] is pain["primary"]["start_mean"] is None
    assert pain["primary"]["estimate"] and all(group["numeric"]["pain"]["mean"] for group in pain["primary_groups"])
    text = page_text(analysis)
    assert "for those analysed and not for all who were randomised" in text and "F 29 (49.2%) 30 (50.0%)" in text


@pytest.mark.parametrize("privacy", [{}, HIDE])
@pytest.mark.parametrize("where", [{"column": "hiv", "equals": "neg"}, {"column": "age", "below": 85}])
def test_a_sensitivity_analysis_does_not_count_the_two_that_it_leaves_out(privacy, where):
    frame = trial(40, positive=2, lost=0)
    frame.loc[:1, "age"] = 90
    analysis = analyse(frame, **TRIAL, describe=["hiv"], sensitivity={"Most": {"where": [where]}}, privacy=privacy)
    (most,) = analysis.to_dict()["sensitivity"]
    assert not {38, 35, 19} & {value for _, value in leaves(most)}
    assert most["rows"]["exclusions"][0]["rows"] is None
    assert (most["primary"]["estimate"] is None) == (privacy == HIDE)
    assert " 38 " not in page_text(analysis).replace("row 38", "") and " nan " not in page_text(analysis)


@pytest.mark.parametrize(("column", "more"), [("patient_id", {}), ("patient", {"cluster": "patient"}), ("chart", {})])
def test_subjects_are_counted_though_the_config_does_not_name_them(column, more):
    frame = patients(1, 30, visits=8).rename(columns={"patient": column})
    frame["sbp"] = np.random.default_rng(0).normal(np.repeat(np.arange(30.0) % 11, 8) * 4 + 100, 2)
    settings = {"outcome": "sbp", "predictors": ["dx"], "exposure": "dx", **more}
    analysis = analyse(frame[[column, "dx", "sbp"]], **settings, privacy=HIDE)
    own = frame["sbp"][:8].mean()
    assert not [path for path, value in leaves(analysis.to_dict()) if value == pytest.approx(own)]
    assert RARE not in json.dumps(analysis.to_dict())
    assert own in [
        group["typical_outcome"] for group in analyse(frame, **settings, privacy=OPEN).to_dict()["descriptives"]
    ]


@pytest.mark.parametrize(
    "settings",
    [
        {"exposure": "dx", "design": "randomised", "compare": {"Crude": ["dx"]}, "secondary_outcomes": ["pain"]},
        {"exposure": "age", "subgroups": ["dx"], "data": {"where": [{"column": "crp", "below": 9}]}},
        {"exposure": "dx", "design": "randomised", "data": {"where": [{"column": "age", "below": 70}]}},
        {"exposure": "dx", "variables": {"dx": {"reference": "overall"}}, "impute": {"times": 5}},
        {"predict": [{"dx": RARE, "age": 50}]},
    ],
)
def test_a_rare_level_is_named_in_no_file(settings):
    frame, settings = patients(1, gaps=0.05), {"outcome": "sbp", "predictors": ["dx", "age"], **settings}
    made = rendered(analyse(frame, **settings, privacy=HIDE))
    assert not [text for text in (*texts(made.files), repr(made.summary)) if RARE in text]
    assert b"(rare level 1)" in made.files["results.json"]
    assert RARE in page_text(analyse(frame, **settings))


@pytest.mark.parametrize("small_mean", [90.0, 100.9])
def test_the_mean_of_all_does_not_give_back_a_small_hospital(small_mean):
    rng = np.random.default_rng(1)
    sizes, means = [3, 12, *range(20, 31)], [small_mean, 130, *np.linspace(96, 106, 11)]
    frame = pd.DataFrame({"hospital": np.repeat([f"H{number:02}" for number in range(13)], sizes)})
    noise = pd.Series(rng.normal(0, 5, len(frame)))
    frame["sbp"] = np.repeat(means, sizes) + noise - noise.groupby(frame["hospital"]).transform("mean")
    settings = {"outcome": "sbp", "predictors": ["hospital"], "variables": {"hospital": {"reference": "overall"}}}
    found = analyse(frame, **settings, privacy=HIDE).to_dict()
    (funnel,) = found["funnels"]
    shown = {one["level"]: one for one in funnel["levels"]}
    assert len(shown) == 11 and "H02" not in shown and shown["H01"]["position"] == "above"
    assert sum(one["estimate"] is None for one in found["effects"][0]["effects"]) == 2
    assert [one["term"] for one in found["coefficients"] if one["estimate"] is None] == [
        "hospital[(rare level 1)]",
        "hospital[H02]",
    ]
    assert not [path for path, value in leaves(found) if value in (pytest.approx(small_mean), pytest.approx(96))]


def test_six_lost_from_a_trial_cost_no_figure_on_all_the_analysed():
    frame = trial(lost=6)
    for privacy in ({}, HIDE):
        found = analyse(frame, **TRIAL, privacy=privacy).to_dict()
        for mean in (found["descriptives"][0]["numeric"]["age"]["mean"], found["left_out"]["complete"]["age"]["mean"]):
            assert mean == pytest.approx(frame["age"][6:].mean())
        baseline, analysed = found["arms"][0]["baseline"], found["descriptives"][1]
        assert [group["numeric"]["age"]["mean"] is None for group in (baseline, analysed)] == [
            bool(privacy),
            not privacy,
        ]


@pytest.mark.parametrize("privacy", [{}, HIDE])
def test_an_arm_that_lost_six_keeps_its_mean_though_the_other_lost_three(privacy):
    frame = trial(240, lost=0)
    frame.loc[[0, 2, 4, 6, 8, 10, 1, 3, 5], "sbp"] = np.nan
    drug = analyse(frame, **TRIAL, privacy=privacy).to_dict()["descriptives"][1]
    assert (drug["n"], drug["numeric"]["age"]["mean"]) == (114, pytest.approx(frame["age"][12::2].mean()))


@pytest.mark.parametrize("kind", ["binary", "count"])
@pytest.mark.parametrize("events", [2, 7])
def test_an_arms_few_events_cannot_be_had_from_its_risk_or_from_the_total(kind, events):
    place = np.tile(np.arange(60), 3)
    frame = pd.DataFrame({"arm": np.repeat(["A", "B", "C"], 60), "y": place < np.repeat([20, 30, events], 60)})
    frame["y"] *= 1 if kind == "binary" else 1 + place % 2
    analysis = analyse(frame, outcome={"column": "y", "kind": kind}, predictors=["arm"], exposure="arm", privacy=HIDE)
    found, risk = analysis.to_dict(), frame["y"][120:].mean()
    places = [path for path, value in leaves(found) if value == pytest.approx(risk)]
    totals = [found["rows"]["events"], found["descriptives"][0]["typical_outcome"]]
    assert (not places, totals == [None, None]) == (events < 5, events < 5)
    assert found["effects"][0]["effects"][0]["estimate"] and " nan " not in page_text(analysis)


def test_two_values_beyond_a_limit_of_measurement_are_not_counted():
    frame = trial(lost=0).round(0).astype({"age": str})
    frame.loc[:1, "age"] = ">90"
    analysis = analyse(frame, **TRIAL, variables={"age": {"limits": "value"}}, privacy=HIDE)
    assert [(one["below"], one["above"]) for one in analysis.to_dict()["preparation"]["limits"]] == [(0, None)]
    assert "(n = withheld)" in page_text(analysis)


def test_the_rows_that_a_sensitivity_analysis_lost_do_not_add_up_to_those_it_picked():
    frame = trial(40, positive=2, lost=0)
    frame.loc[10:30, "pain"] = np.nan
    most = {"where": [{"column": "hiv", "equals": "neg"}], "predictors": ["arm", "age", "pain"]}
    for privacy in ({}, HIDE):
        analysis = analyse(frame, **TRIAL, sensitivity={"Most": most}, privacy=privacy)
        (found,) = analysis.to_dict()["sensitivity"]
        assert found["rows"]["used"] == 17 and not {21, 38} & {value for _, value in leaves(found)}
        assert "“Missing values” warns, and its figures are withheld" in page_text(analysis)
