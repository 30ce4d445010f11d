"""Precision weights and survey designs. The expected values are R's; make_weighted.R has the commands."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from benchmarks import design_coverage
from report_pipeline import PipelineError, analyse

HERE = Path(__file__).parent
R = json.loads((HERE / "weighted.json").read_text())
DATA = pd.read_csv(HERE / "survey.csv")
DESIGN = {"weights": "w", "strata": "stratum", "psu": "psu"}


def fitted(frame=DATA, **settings):
    return analyse(frame, **{"outcome": "y", "predictors": ["age", "bmi", "arm"], **settings}).to_dict()


def column(results, key, kind="reported"):
    return [one[key] if key == "estimate" else one[kind][key] for one in results["coefficients"]]


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("design", {"survey": DESIGN}),
        ("domain", {"survey": DESIGN, "data": {"where": [{"column": "domain", "equals": 1}]}}),
        ("domain", {"survey": DESIGN, "frame": DATA.assign(w=DATA.w * DATA.domain)}),
        ("domain", {"survey": DESIGN, "frame": DATA.assign(w=DATA.w.where(DATA.domain == 1))}),
        ("gaps", {"survey": DESIGN, "predictors": ["age", "gappy", "arm"]}),
        ("weights_only", {"survey": {"weights": "w"}}),
        ("lonely", {"survey": DESIGN | {"psu": "lonely", "single_psu": "centre"}}),
    ],
)
def test_a_survey_is_linearised_as_by_svyglm(name, settings):
    results = fitted(**settings)
    assert column(results, "estimate") == approx(R[name]["estimate"])
    assert column(results, "std_error") == approx(R[name]["std_error"])
    assert set(column(results, "df")) == {R[name]["df"]}


def test_a_survey_weights_its_descriptives_and_adjusts_its_joint_tests():
    results, df = fitted(survey=DESIGN), R["design"]["df"]
    everyone, test = results["descriptives"][0], results["anova"][-1]["reported"]
    assert {key: everyone["numeric"]["bmi"][key] for key in ("mean", "sd", "median")} == approx(
        {key: R[key] for key in ("mean", "sd", "median")}
    )
    assert list(everyone["shares"]["arm"].values()) == approx(R["shares"])
    assert (test["f"], test["df_denominator"]) == approx((R["wald"] / 2 * (df - 1) / df, df - 1))
    assert all(test["p_value"] is None and "survey" in test["reason"] for test in results["tests"].values())


def test_precision_weights():
    results, expected = fitted(weights="w"), R["wls"]
    assert column(results, "estimate") == approx(expected["estimate"])
    assert column(results, "std_error", "classical") == approx(expected["classical"])
    assert column(results, "std_error") == approx(expected["hc2"])
    assert column(results, "df") == approx(expected["df"])
    assert column(fitted(weights="w", cluster="stratum"), "std_error") == approx(expected["cr2"])
    assert {key: results["fit"][key] for key in expected["fit"]} == approx(expected["fit"])
    assert results["influence"]["largest_cooks_distance"] == approx(expected["cooks_distance"])
    for name in ("shapiro_wilk", "breusch_pagan"):
        assert results["tests"][name]["statistic"] == approx(expected[name])


def test_equal_weights_change_no_estimate_test_or_verdict():
    plain, weighted = (fitted(DATA.assign(w=7.0), predict=[{"age": 40}], **keys) for keys in ({}, {"weights": "w"}))
    assert column(weighted, "ci_low") == approx(column(plain, "ci_low"))
    for name, test in plain["tests"].items():
        assert weighted["tests"][name]["p_value"] == approx(test["p_value"])
    for key in ("mean", "ci_low", "pi_low", "classical_pi_low"):
        assert weighted["predictions"][0][key] == approx(plain["predictions"][0][key])
    assert [check["verdict"] for check in weighted["checks"].values()] == [
        check["verdict"] for check in plain["checks"].values()
    ]


def test_zero_and_missing_weights_are_counted_apart():
    weights = DATA.w.mask(DATA.index < 3, 0).mask(DATA.index >= 238)
    rows = fitted(DATA.assign(w=weights), weights="w")["rows"]
    assert [(one["cause"], one["rows"]) for one in rows["exclusions"]] == [("zero_weight", 3), ("missing", 2)]
    assert rows["used"] == 235


def test_a_negative_weight_is_refused_and_the_remedy_works():
    frame = DATA.assign(w=np.where(DATA.index == 4, -150.5, DATA.w))
    with pytest.raises(PipelineError, match=r"row \d+: the weight .*negative.*above: 0"):
        fitted(frame, weights="w")
    assert fitted(frame, weights="w", data={"where": [{"column": "w", "above": 0}]})["rows"]["used"] == 239


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"survey": DESIGN | {"psu": "lonely"}}, "one PSU.*single_psu: centre"),
        ({"survey": DESIGN, "data": {"where": [{"column": "psu", "equals": 1}]}}, "no degrees of freedom"),
        ({"survey": DESIGN, "cluster": "stratum"}, "Remove cluster"),
        ({"survey": DESIGN, "standard_errors": "classical"}, "Remove standard_errors"),
    ],
)
def test_a_design_that_cannot_work_is_refused(settings, said):
    with pytest.raises(PipelineError, match=said):
        fitted(**settings)


def test_intervals_cover_under_informative_sampling():
    def unweighted(random):
        frame, model, term, truth = design_coverage.survey(random)
        return frame, {"predictors": model["predictors"]}, term, truth

    covered, _ = design_coverage.study(design_coverage.survey, 40)
    covered_unweighted, _ = design_coverage.study(unweighted, 10)
    assert covered >= 0.85 and covered_unweighted <= 0.3


@pytest.mark.parametrize("settings", [{}, {"weights": "w"}, {"survey": DESIGN}, {"cluster": "stratum"}])
def test_a_crude_estimate_is_that_of_the_exposure_alone(settings):
    crude = fitted(exposure="arm", **settings)["effects"][0]["crude"]
    alone = fitted(predictors=["arm"], **settings)["effects"][0]["effects"]
    for found, expected in zip(crude, alone, strict=True):
        assert found["reported"] == approx(expected["reported"]) and found["classical"] == approx(expected["classical"])
