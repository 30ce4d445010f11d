"""A study's further analyses against R; make_study_expected.R has the commands."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from report_pipeline import PipelineError, analyse

HERE = Path(__file__).parent
R = json.loads((HERE / "study_expected.json").read_text())
STUDY = pd.read_csv(HERE / "study.csv")
TRIAL = {
    "outcome": "y",
    "predictors": ["arm", "age"],
    "exposure": "arm",
    "variables": {"arm": {"levels": ["Placebo", "Low", "High"]}},
    "primary": {"compare": ["High", "Placebo"]},
}
LOGGED = {"column": "y", "transform": "log"}


def fitted(frame=STUDY, **settings):
    return analyse(frame, **TRIAL | settings).to_dict()


def assert_effect(effect, expected):
    found = {"estimate": effect["estimate"], **effect["reported"]}
    for key in ("estimate", "ci_low", "ci_high", "p_value"):
        assert found[key] == approx(expected[key], rel=1e-6), key


def test_the_primary_contrast_need_not_be_against_the_reference():
    results = fitted(primary={"compare": ["High", "Low"]})
    assert_effect(results["primary"], R["primary"]["declared"])
    assert [group["typical_outcome"] for group in results["primary_groups"]] == approx(R["primary"]["means"])


def test_the_primary_contrast_at_a_value_and_between_two_numbers():
    crossed = ["arm", "age", {"interaction": ["arm", "age"]}]
    at = fitted(predictors=crossed, primary={"compare": ["High", "Placebo"], "at": {"age": 50}})
    assert_effect(at["primary"], R["primary"]["at"])
    assert_effect(fitted(exposure="age", primary={"compare": [60, 30]})["primary"], R["primary"]["span"])


def test_secondary_outcomes_have_their_own_rows_and_holm_p_values():
    entries = ["pain", {"column": "crp", "transform": "log"}, {"column": "sleep", "predictors": ["arm"]}]
    results = fitted(secondary_outcomes=entries)
    assert results["rows"]["used"] == len(STUDY)
    for found in results["secondary_outcomes"]:
        assert_effect(found["primary"], R["secondary"][found["name"]])
        assert found["rows"]["used"] == R["secondary"][found["name"]]["rows"]
    assert [found["adjusted_p"] for found in results["secondary_outcomes"]] == approx(R["holm"], rel=1e-6)


def test_an_outcome_that_failed_does_not_count_in_holms_adjustment():
    found = fitted(STUDY.assign(flat=1.0), secondary_outcomes=["pain", "flat"])["secondary_outcomes"]
    assert found[1]["error"] and found[0]["adjusted_p"] == approx(R["secondary"]["pain"]["p_value"])


def test_compared_models_share_their_rows_and_test_for_trend():
    compared = fitted(
        derive={"band": {"cut": "age", "at": [40, 60], "labels": ["Young", "Middle", "Old"]}},
        predictors=["band", "sex"],
        exposure="band",
        primary=None,
        variables={},
        compare={"Crude": ["band"], "Dose": ["band", "sex", "dose"]},
    )["compare"]
    assert compared["counts"] == R["band_counts"]
    for model in ({"name": "main", "effects": compared["main_effects"]}, *compared["models"]):
        (relation,), expected = model["effects"], R["table_two"][model["name"]]
        assert relation["trend"]["p_value"] == approx(expected["trend"], rel=1e-6)
        for effect in relation["effects"]:
            assert_effect(effect, expected[effect["end"]])


def test_levels_that_are_merely_listed_get_no_test_for_trend():
    assert fitted()["effects"][0]["trend"] is None


def test_sensitivity_analyses():
    variations = {
        "Young": {"where": [{"column": "age", "below": 60}]},
        "Dose": {"predictors": ["arm", "age", "dose"]},
        "Logged": {"outcome": LOGGED},
        "Clustered": {"cluster": "centre"},
    }
    results = fitted(sensitivity=variations)["sensitivity"]
    assert [found["name"] for found in results] == list(variations)
    for found in results:
        assert_effect(found["primary"], R["sensitivity"][found["name"]])
        assert found["rows"]["used"] == R["sensitivity"][found["name"]]["rows"]


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("plain", {}),
        ("plain", {"predictors": ["arm", "age", "sex"]}),
        (
            "plain",
            {
                "predictors": ["arm", "age", "sex", {"interaction": ["sex", "arm"]}],
                "primary": {"compare": ["High", "Placebo"], "at": {"sex": "F"}},
            },
        ),
        ("plain", {"intercept": False}),
        ("clustered", {"cluster": "centre"}),
        ("logged", {"outcome": LOGGED}),
    ],
)
def test_subgroups(name, settings):
    (groups,), expected = fitted(subgroups=["sex"], **settings)["subgroups"], R["subgroups"][name]
    assert {level["name"]: level["rows"]["used"] for level in groups["levels"]} == dict(STUDY.sex.value_counts())
    for level in groups["levels"]:
        assert_effect(level["primary"], expected[level["name"]])
        assert_effect(level["effects"][1], expected[level["name"]])
    assert groups["primary_interaction"]["p_value"] == approx(expected["primary_interaction"], rel=1e-6)
    # Unless the levels share clusters, the degrees of freedom of several comparisons are approximate.
    assert groups["interaction"]["p_value"] == approx(
        expected["interaction"], rel=1e-6 if name == "clustered" else 0.03
    )


def test_a_numeric_predictor_with_two_values_can_make_subgroups():
    frame = STUDY.assign(sex=(STUDY.sex == "M") * 1.5)
    (groups,) = fitted(frame, predictors=["arm", "age", "sex"], subgroups=["sex"])["subgroups"]
    assert [level["name"] for level in groups["levels"]] == ["0", "1.5"]
    assert_effect(groups["levels"][1]["primary"], R["subgroups"]["plain"]["M"])


def test_a_curve_keeps_its_shape_in_each_subgroup():
    settings = {"predictors": [{"column": "age", "spline": 3}], "exposure": "age", "primary": {"compare": [70, 30]}}
    (groups,) = fitted(subgroups=["sex"], variables={}, **settings)["subgroups"]
    assert groups["primary_interaction"]["p_value"] == approx(R["subgroups"]["curve"]["interaction"], rel=1e-6)
    for level in groups["levels"]:
        assert_effect(level["primary"], R["subgroups"]["curve"][level["name"]])


def test_a_subgroup_that_lacks_an_arm_makes_only_the_other_comparisons():
    frame = STUDY.assign(site=np.array(["A", "B", "C"])[STUDY.centre % 3]).query("site != 'C' or arm != 'High'")
    first, _, last = fitted(frame, subgroups=["site"])["subgroups"][0]["levels"]
    assert_effect(first["primary"], R["subgroups"]["patchy"])
    assert [effect["end"] for effect in last["effects"]] == ["Low"]
    assert (last["primary"], last["rows"]["used"]) == (None, sum(frame.site == "C"))


def test_new_subjects_are_scored_as_r_scores_them():
    predictors = [{"column": "age", "spline": 3}, {"column": "dose", "transform": "log"}, "arm"]
    new = pd.DataFrame({"age": [30, 64, 95], "dose": [5, 12, 8], "arm": ["Low", "High", "Placebo"]})
    scored = analyse(STUDY, outcome=LOGGED, predictors=predictors).predict(new).rename(columns={"mean": "estimate"})
    for name, expected in R["scoring"].items():
        assert scored[name].tolist() == approx(expected, rel=1e-6)
    assert scored.extrapolation.tolist() == [False, False, True]


def test_cross_validation_leaves_out_whole_clusters():
    rows, clusters = (
        fitted(STUDY.sort_values("centre"), predict=[{}], **settings)["equation"]["validation"]
        for settings in ({}, {"cluster": "centre"})
    )
    assert (rows["rmse"], rows["folds"]) == (approx(R["validation"]["rows"]), None)
    assert (clusters["rmse"], clusters["folds"]) == (approx(R["validation"]["clusters"]), 10)


def before_and_after(gap=0):
    """The outcome steps up by 5 at month 24, and climbs faster from then on."""
    month = np.r_[0:24, 24 + gap : 48 + gap]
    after = month >= 24
    y = 0.2 * month + after * (5 + 0.5 * (month - 24)) + np.random.default_rng(1).normal(0, 0.1, 48)
    frame = pd.DataFrame({"month": month, "period": np.where(after, "Later", "Earlier"), "y": y})
    predictors = ["period", "month", {"interaction": ["period", "month"]}]
    return frame.assign(ward=["A", "B"] * 24), {"outcome": "y", "predictors": predictors, "exposure": "period"}


def test_before_and_after_are_compared_only_where_they_meet():
    frame, settings = before_and_after()
    results = analyse(frame, subgroups=["ward"], **settings).to_dict()
    (effect,) = results["effects"][0]["effects"]
    assert (effect["at"], effect["support"], effect["estimate"]) == ({"month": 24}, "boundary", approx(5, abs=0.2))
    assert [level["primary"]["estimate"] for level in results["subgroups"][0]["levels"]] == approx([5, 5], abs=0.2)


def test_periods_that_lie_apart_are_marked_so():
    frame, settings = before_and_after(gap=30)
    assert analyse(frame, **settings).to_dict()["primary"]["support"] == "none"


def test_a_primary_contrast_is_refused_where_one_group_has_no_rows():
    frame, settings = before_and_after()
    with pytest.raises(PipelineError, match="outside the rows of a group"):
        analyse(frame, primary={"at": {"month": 40}}, **settings)
    assert analyse(frame, primary={"at": {"month": 24}}, **settings).to_dict()["primary"]["estimate"] == approx(
        5, abs=0.2
    )


def test_a_subgroup_is_not_compared_at_a_value_that_one_of_its_arms_never_reaches():
    frame = STUDY.query("not (sex == 'M' and arm == 'High' and age > 55)")
    crossed = ["arm", "age", {"interaction": ["arm", "age"]}]
    primary = {"compare": ["High", "Placebo"], "at": {"age": 65}}
    women, men = fitted(frame, predictors=crossed, primary=primary, subgroups=["sex"])["subgroups"][0]["levels"]
    assert women["primary"] and men["primary"] is None


def test_arms_count_subjects_once_and_describe_only_what_is_fixed_for_them():
    visits = pd.concat([STUDY.assign(week=week, y=STUDY.y + week * STUDY.sleep) for week in (0, 1, 2)])
    visits = visits.assign(patient=visits.index, y=visits.y.mask((visits.index < 20) & (visits.week > 0)))
    where = {"where": [{"column": "week", "above": 0}]}
    arms = fitted(visits, predictors=["arm", "age", "week"], id="patient", design="randomised", data=where)["arms"]
    assert len(arms) == 3
    for arm in arms:
        own = STUDY[STUDY.arm == arm["baseline"]["level"]]
        assert (arm["baseline"]["n"], arm["analysed"]) == (len(own), sum(own.index >= 20))
        assert {name: one["mean"] for name, one in arm["baseline"]["numeric"].items()} == {
            "age": approx(own.age.mean())
        }
