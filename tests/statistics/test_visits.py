"""Mixed models under `time`, against nlme and clubSandwich (make_visits.R)."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from report_pipeline import PipelineError, analyse
from report_pipeline.model.estimators.mixed.reml import Likelihood

HERE = Path(__file__).parent
ROWS, R = pd.read_csv(HERE / "visits.csv"), json.loads((HERE / "visits.json").read_text())


def over(time, rows=ROWS, /, **keys):
    model = {"outcome": "y", "predictors": ["arm", time, "age", {"interaction": ["arm", time]}], "exposure": "arm"}
    return analyse(rows, **model | {"id": "patient", "time": time, "privacy": {"min_count": 0}} | keys)


def assert_agrees(results, expected):
    found = results.to_dict()["coefficients"]
    errors = np.array(expected["std_error"])
    assert np.array([one["estimate"] for one in found]) / errors == pytest.approx(
        expected["estimate"] / errors, abs=2e-4
    )
    assert [one["reported"]["std_error"] for one in found] == pytest.approx(errors, rel=2e-4)
    assert [one["reported"]["df"] for one in found] == pytest.approx(expected["df"], rel=2e-4)
    assert [one["classical"]["std_error"] for one in found] == pytest.approx(expected["classical"], rel=2e-4)


@pytest.mark.parametrize(
    ("time", "failures", "structure"),
    [
        ("week", 0, "unstructured"),
        ("week", 1, "toeplitz"),
        ("week", 2, "autoregressive"),
        ("week", 3, "compound_symmetry"),
        ("years", 0, "random_slope"),
        ("years", 1, "random_intercept"),
    ],
)
def test_each_structure_agrees_with_r(monkeypatch, time, failures, structure):
    maximum, tried = Likelihood.maximum, []

    def failing(likelihood, form):
        tried.append(likelihood)
        return maximum(likelihood, form) if sum(one is likelihood for one in tried) > failures else None

    monkeypatch.setattr(Likelihood, "maximum", failing)
    results, expected = over(time), R[structure]
    assert results.to_dict()["procedure"]["structure"] == structure
    assert_agrees(results, expected)
    joint = results.to_dict()["anova"][-1]["reported"]
    assert (joint["f"], joint["df_denominator"]) == pytest.approx((expected["f"], expected["df_denominator"]), rel=1e-3)


@pytest.mark.parametrize("time", ["week", "years"])
def test_subjects_within_clusters_agree_with_r(time):
    results, expected = over(time, ROWS.assign(site=ROWS.patient % 10), cluster="site"), R[f"{time}_by_site"]
    assert_agrees(results, expected)
    # clubSandwich on the mixed model itself takes another root of the same matrix.
    found = [one["reported"]["std_error"] for one in results.to_dict()["coefficients"]]
    assert found == pytest.approx(expected["unwhitened"], rel=0.01)


def test_the_time_need_not_be_a_predictor():
    assert_agrees(over("week", predictors=["arm", "age"]), R["no_time_term"])


def test_the_named_tests_take_the_normalised_residuals():
    found = over("week").to_dict()["tests"]["shapiro_wilk"]["statistic"]
    assert found == pytest.approx(R["unstructured"]["shapiro_wilk"], rel=1e-5)


def test_further_analyses_are_mixed_models_of_their_own_rows():
    rows = ROWS.assign(double=2 * ROWS.y)
    primary = {"compare": ["B", "A"], "at": {"week": "W12"}}
    found = over(
        "week",
        rows,
        primary=primary,
        secondary_outcomes=["double"],
        subgroups=["sex"],
        sensitivity={"Least squares": {"time": None}},
        compare={"Parallel": ["arm", "week", "age"]},
    ).to_dict()
    estimates = R["unstructured"]["estimate"]
    assert found["primary"]["estimate"] == pytest.approx(estimates[1] + estimates[-2], abs=1e-3)
    assert found["secondary_outcomes"][0]["primary"]["estimate"] == pytest.approx(2 * found["primary"]["estimate"])
    assert found["sensitivity"][0]["procedure"]["structure"] is None
    assert found["compare"]["models"][0]["nested_reported"]["f"] == pytest.approx(R["unstructured"]["f"], rel=1e-3)
    women = over("week", ROWS[ROWS.sex == "F"], primary=primary).to_dict()["primary"]
    assert found["subgroups"][0]["levels"][0]["primary"]["reported"] == pytest.approx(women["reported"])


@pytest.mark.parametrize("time", ["week", "years"])
def test_the_units_of_the_outcome_and_the_time_do_not_matter(time):
    moved = ROWS.assign(y=1e6 + ROWS.y / 1e3, years=2000 + 365 * ROWS.years)
    before, after = (over(time, rows).to_dict()["anova"][-1]["reported"]["f"] for rows in (ROWS, moved))
    assert after == pytest.approx(before, rel=1e-4)


def test_a_covariance_that_cannot_be_estimated_falls_back_openly():
    results = over("week", ROWS.drop(ROWS[ROWS.week == "W12"].index[4:]), predictors=["arm", "week"])
    assert results.to_dict()["procedure"]["structure"] == "toeplitz"
    assert (
        "so we used a heterogeneous Toeplitz one" in results._repr_html_()
        and "a simpler one was used" in results._repr_html_()
    )


def test_one_row_for_each_subject_comes_down_to_least_squares():
    rows = ROWS.drop_duplicates("patient")
    mixed, plain = (over("years", rows, **keys).to_dict() for keys in ({}, {"time": None}))
    assert mixed["procedure"]["structure"] == "independent"
    assert mixed["coefficients"][-1]["reported"] == pytest.approx(plain["coefficients"][-1]["reported"])


@pytest.mark.parametrize(
    ("rows", "keys", "said"),
    [
        (pd.concat([ROWS, ROWS[:1]], ignore_index=True), {}, rf"row 1 and row {len(ROWS) + 1} are the same subject"),
        (ROWS.assign(week=[f"W{at % 31}" for at in range(len(ROWS))]), {"predictors": ["arm"]}, "31 visits"),
        (ROWS.assign(y=ROWS.y.where(ROWS.week != "W02", 0)), {}, "not_equals: W02"),
        (ROWS, {"id": None}, "under model.id"),
        (ROWS, {"impute": True}, "Remove impute"),
        (ROWS, {"weights": "age"}, "cannot go with weights"),
        (ROWS, {"subgroups": ["week"]}, "'week' is the time"),
        (ROWS.assign(y=np.where(ROWS.y > 12, "yes", "no")), {}, "clusters"),
        (ROWS, {"outcome": {"column": "age", "kind": "count"}, "predictors": ["arm"]}, "clusters"),
    ],
)
def test_what_cannot_be_fitted_is_refused_with_its_cause(rows, keys, said):
    with pytest.raises(PipelineError, match=said):
        over("week", rows, **keys)


def test_a_secondary_risk_has_clusters_in_place_of_the_mixed_model():
    keys = {"derive": {"high": f"y > {ROWS.y.median()}"}}
    (high,) = over("week", secondary_outcomes=["high"], **keys).to_dict()["secondary_outcomes"]
    assert high["coefficients"] == over("week", outcome="high", time=None, **keys).to_dict()["coefficients"]


def test_a_joint_test_over_visits_is_followed_by_the_sizes(tmp_path):
    rows = ROWS[ROWS.arm != "C"].assign(y=ROWS.y - 10 * ((ROWS.arm == "B") & (ROWS.week == "W12")))
    report = over("week", rows).save(tmp_path / "report.html")
    assert "The estimates ran from" in report.read_text(encoding="utf-8")


def test_a_trend_is_not_claimed_where_its_straightness_cannot_be_tested(tmp_path):
    rng, visit = np.random.default_rng(1), np.tile(np.arange(9), 6)
    rows = pd.DataFrame({"patient": np.repeat(np.arange(6), 9), "visit": visit})
    rows["y"] = 20 * np.exp(-visit) + rng.normal(size=54)
    keys = {"variables": {"visit": {"type": "categorical", "ordered": True}}, "id": "patient"}
    report = analyse(rows, outcome="y", predictors=["visit"], **keys).save(tmp_path / "report.html")
    assert "with each step up" not in report.read_text(encoding="utf-8")


def test_methods_says_when_a_sensitivity_analysis_drops_the_mixed_model(tmp_path):
    report = over("week", sensitivity={"Plain": {"time": None}}).save(tmp_path / "report.html")
    assert "was fitted without the mixed model" in report.read_text(encoding="utf-8")
