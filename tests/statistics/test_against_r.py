"""Every expected value here is R's; make_expected.R has the commands."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from report_pipeline import analyse
from report_pipeline.diagnostics.assumption_tests import auxiliary_regressions
from report_pipeline.model.covariance import sandwich
from report_pipeline.model.estimators import factorisation

HERE = Path(__file__).parent
R = json.loads((HERE / "expected.json").read_text())
TRIAL = pd.read_csv(HERE / "trial.csv")
MAIN = ["age", "dose", "sex", "arm"]
MODELS = {
    "main": {"predictors": MAIN},
    "slopes": {"predictors": ["age", "arm", {"interaction": ["age", "arm"]}]},
    "logged": {
        "outcome": {"column": "y", "transform": "log"},
        "predictors": [{"column": "dose", "transform": "log"}, "age"],
    },
    "cubic": {"predictors": [{"column": "age", "degree": 3}, "sex"]},
    "products": {"predictors": [*MAIN, {"interaction": ["age", "dose"]}, {"interaction": ["sex", "arm"]}]},
    "origin": {"predictors": ["age", "arm"], "intercept": False},
}
SPLINE = [{"column": "age", "spline": 3}, "sex"]


def fitted(frame=TRIAL, **settings):
    return analyse(frame, **{"outcome": "y", "predictors": MAIN, **settings}).to_dict()


def column(rows, key, kind=None):
    return [(row[kind] if kind else row)[key] for row in rows]


def assert_matches(rows, expected, kind):
    for key, values in expected.items():
        # clubSandwich itself keeps about six digits on raw powers.
        assert column(rows, key, None if key == "estimate" else kind) == approx(values, rel=1e-5), key


@pytest.mark.parametrize("name", MODELS)
def test_model(name):
    results, expected = fitted(**MODELS[name]), R["models"][name]
    assert column(results["coefficients"], "estimate") == approx(expected["estimate"], rel=1e-8)
    assert_matches(results["coefficients"], expected["classical"], "classical")
    assert_matches(results["coefficients"], expected["reported"], "reported")
    assert column(results["anova"], "sum_sq") == approx(expected["sum_sq"], rel=1e-8)
    assert {key: results["fit"][key] for key in expected["fit"]} == approx(expected["fit"], rel=1e-8)


def test_term_names():
    entries = [{"column": "dose", "transform": "log"}, {"column": "age", "degree": 2}, "sex"]
    results = fitted(predictors=[*entries, {"interaction": ["age", "sex"]}])
    names = ["(Intercept)", "log(dose)", "age", "age^2", "sex[M]", "age:sex[M]"]
    assert column(results["coefficients"], "term") == names
    assert column(results["anova"], "term") == ["log(dose)", "age", "sex", "age:sex"]


@pytest.mark.parametrize("name", R["tests"])
def test_textbook_test(name):
    found = fitted()["tests"][name]
    assert {key: found[key] for key in ("statistic", "p_value")} == approx(R["tests"][name], rel=1e-5)


def test_durbin_watson_from_100_rows():
    doubled = pd.concat([TRIAL, TRIAL.assign(y=TRIAL.y.to_numpy()[::-1])])
    found = fitted(doubled, predictors=["age", "dose"])["tests"]["durbin_watson"]
    assert {key: found[key] for key in ("statistic", "p_value")} == approx(R["long_durbin_watson"], rel=1e-7)


def test_diagnostics():
    results = fitted()
    assert results["tests"]["lilliefors"]["statistic"] == approx(R["lilliefors"])
    assert column(results["collinearity"], "gvif") == approx(R["gvif"])
    assert column(results["coefficients"][1:], "standardised") == approx(R["standardised"])
    assert results["influence"]["largest_cooks_distance"] == approx(R["cooks_distance"])


@pytest.mark.parametrize("role", ["cluster", "id"])
def test_clusters_of_every_size(role):
    sizes = TRIAL.centre.value_counts()
    assert sizes.min() == 1 and sizes.max() > 6
    assert_matches(fitted(**{role: "centre"})["coefficients"], R["clustered"], "reported")


@pytest.mark.parametrize(("name", "settings"), [("rows", {}), ("clusters", {"cluster": "centre"})])
def test_joint_test(name, settings):
    found = fitted(**settings)["anova"][-1]["reported"]
    assert {key: found[key] for key in R["joint"][name]} == approx(R["joint"][name], rel=1e-7)


@pytest.mark.parametrize(("name", "settings"), [("rows", {}), ("clusters", {"cluster": "centre"})])
def test_the_bound_for_huge_joint_tests_errs_on_the_safe_side(monkeypatch, name, settings):
    monkeypatch.setattr(sandwich, "CHEAP_OPERATIONS", 0)
    monkeypatch.setattr(sandwich, "MOST_JOINT_OPERATIONS", 0)
    exact = R["joint"][name]["df_denominator"]
    assert exact / 4 < fitted(**settings)["anova"][-1]["reported"]["df_denominator"] < exact


def test_hc3():
    assert column(fitted(standard_errors="hc3")["coefficients"], "std_error", "reported") == approx(R["hc3"])


def test_newey_west():
    results = fitted(predictors=["age", "dose"], order_by="day")
    expected = R["newey_west"][results["procedure"]["lag"] - 1]
    assert column(results["coefficients"], "std_error", "reported") == approx(expected)


def test_adjusted_means_and_pairs():
    arm = fitted()["effects"][-1]
    assert_matches(arm["means"], R["means"], "classical")
    assert column(arm["means"], "std_error", "reported") == approx(R["robust_means"])
    assert_matches(arm["pairs"], R["pairs"], "classical")


def test_slopes_by_group():
    assert_matches(fitted(**MODELS["slopes"])["effects"][0]["effects"], R["slopes"], "classical")


def test_only_the_exposure_is_interpreted_with_its_crude_estimate():
    (dose,) = fitted(exposure="dose")["effects"]
    assert dose["crude"][0]["estimate"] == approx(R["crude"])


def test_spline_is_r_s_natural_spline_inside_and_outside_the_data():
    results = fitted(predictors=SPLINE, predict=[{"age": age} for age in (25, 50, 95)])
    assert results["fit"]["r_squared"] == approx(R["spline"]["r_squared"])
    assert column(results["predictions"], "mean") == approx(R["spline"]["at"])
    assert column(results["predictions"], "extrapolation") == [False, False, True]


def test_predictions():
    case = {"age": 50, "dose": 8, "sex": "M", "arm": "B"}
    (found,) = fitted(predict=[case], standard_errors="classical")["predictions"]
    assert [found[key] for key in ("mean", "ci_low", "ci_high")] == approx(R["prediction"]["mean"])
    assert [found[key] for key in ("mean", "classical_pi_low", "classical_pi_high")] == approx(R["prediction"]["new"])
    (logged,) = fitted(**MODELS["logged"], predict=[{"age": 50, "dose": 8}])["predictions"]
    assert [logged[key] for key in ("mean", "classical_pi_low", "classical_pi_high")] == approx(
        R["prediction"]["logged"]
    )


def test_nested_models():
    smaller, other = fitted(compare={"Age": ["age"], "Other": ["day"]})["compare"]["models"]
    assert (smaller["nested"]["f"], smaller["nested"]["p_value"]) == approx((R["nested"]["f"], R["nested"]["p_value"]))
    assert other["nested"] is None
    (spline,) = fitted(predictors=["age", "sex"], compare={"Curve": SPLINE})["compare"]["models"]
    assert spline["nested"]["f"] == approx(R["nested"]["line_in_spline"])


def test_breusch_pagan_is_the_same_block_by_block(monkeypatch):
    monkeypatch.setattr(auxiliary_regressions, "is_solved_directly", lambda cells: True)
    test_textbook_test("breusch_pagan")


@pytest.mark.parametrize(
    ("settings", "expected"), [({}, R["models"]["main"]["reported"]), ({"cluster": "centre"}, R["clustered"])]
)
def test_the_bound_on_each_coefficient_s_df_errs_on_the_safe_side(monkeypatch, settings, expected):
    monkeypatch.setattr(sandwich, "CHEAP_OPERATIONS", 0)
    monkeypatch.setattr(sandwich, "NEGLIGIBLE_IN_INVERSE_DF", 1)
    for found, exact in zip(column(fitted(**settings)["coefficients"], "df", "reported"), expected["df"], strict=True):
        assert exact / 3 < found < exact


def test_adjusted_geometric_means_straddle_the_observed_one_with_a_logged_covariate():
    results = fitted(
        outcome={"column": "y", "transform": "log"}, predictors=[{"column": "dose", "transform": "log"}, "sex"]
    )
    means = column(results["effects"][1]["means"], "estimate")
    # Least squares passes through the means of the logs.
    assert np.average(means, weights=TRIAL.sex.value_counts().sort_index()) == approx(np.log(TRIAL.y).mean())


@pytest.mark.parametrize("name", MODELS)
def test_the_factorisation_for_large_designs_gives_the_same_model(monkeypatch, name):
    monkeypatch.setattr(factorisation, "COSTLY_OPERATIONS", 0)
    test_model(name)
