"""Time to an event against R's survival package (make_survival.R)."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from report_pipeline import analyse
from report_pipeline.analyses.one_model import analyse_model
from report_pipeline.config.schema import Study
from report_pipeline.data.load import dataset_from_frame
from report_pipeline.diagnostics.survival.one_step import columns_for, on_columns
from report_pipeline.diagnostics.survival.time_trends import trends_in
from report_pipeline.errors import PipelineError
from report_pipeline.model.estimators import cox
from report_pipeline.model.survival.horizon import default_horizon

ROWS = pd.read_csv(Path(__file__).with_name("survival.csv"))
R = json.loads(Path(__file__).with_name("survival.json").read_text(encoding="utf-8"))
OUTCOME = {"column": "weeks", "kind": "time_to_event", "status": "state", "event": "Relapse", "horizon": 20}
Z = stats.norm.ppf(0.975)


def analysed(rows=ROWS, **settings):
    model = {"outcome": OUTCOME, "predictors": ["arm", "age", "stage"], "exposure": "arm"}
    return analyse(rows.drop(columns=[] if "cluster" in settings else "ward", errors="ignore"), **model | settings)


def results(rows=ROWS, **settings):
    return analysed(rows, **settings).to_dict()


def close(expected):
    return pytest.approx(expected, rel=1e-6)


def measure(effect, name):
    return next(one for one in effect["measures"] if one["name"] == name)


def error_of(found):
    return (found["ci_high"] - found["estimate"]) / Z


def assert_coefficients(found, expected):
    assert [one["estimate"] for one in found] == close(expected["estimate"][: len(found)])
    assert [one["reported"]["std_error"] for one in found] == close(expected["std_error"][: len(found)])


@pytest.mark.parametrize("most_times", [10_000, 0])
def test_the_fit_is_that_of_coxph_by_either_route(monkeypatch, most_times):
    monkeypatch.setattr(cox, "MOST_TIMES_FOR_STATSMODELS", most_times)
    found, expected = results(), R["fit"]
    assert [one["term"] for one in found["coefficients"]] == ["arm[Drug]", "age", "stage[II]", "stage[III]"]
    assert_coefficients(found["coefficients"], expected)
    assert found["procedure"]["solved_directly"] == (most_times == 0)
    for name in ("deviance", "aic", "bic", "c_statistic"):
        assert found["fit"][name] == close(expected[name])
    test = found["tests"]["proportional_hazards"]
    assert [test["statistic"], *test["df"], test["p_value"]] == close(expected["zph"])
    assert found["effects"][0]["crude"][0]["estimate"] == close(expected["crude"])
    ratio = measure(found["primary"], "hazard_ratio")
    assert ratio["ci_low"] == close(np.exp(expected["estimate"][0] - Z * expected["std_error"][0]))
    assert found["tests"]["shapiro_wilk"] is None and found["checks"]["normality"] is None


def test_the_curves_are_those_of_survfit():
    found, expected = results(), R["curves"]
    survival = found["survival"]
    for name in ("risk", "risk_ci_low", "risk_ci_high", "rmst", "median", "median_ci_low", "median_ci_high"):
        assert [group[name] for group in survival["groups"]] == close(expected[name]), name
    assert survival["log_rank"]["statistic"] == close(expected["log_rank"])
    assert survival["median_follow_up"] == close(expected["follow_up"])
    assert survival["censored"] == ["Censored", "Died"]
    for name in ("risk", "rmst"):
        difference = measure(found["primary"], f"{name}_difference")
        assert difference["estimate"] == close(np.diff(expected[name])[0])
        assert error_of(difference) == close(np.hypot(*expected[f"{name}_error"]))
    assert results(exposure="stage")["survival"]["log_rank"]["statistic"] == close(expected["log_rank_of_three"])


def test_clusters_reach_the_coefficients_and_the_risks():
    found = results(cluster="ward")
    assert_coefficients(found["coefficients"], R["clustered"])
    assert error_of(measure(found["primary"], "risk_difference")) == close(R["clustered"]["risk_difference_error"])
    assert found["survival"]["log_rank"]["p_value"] is None


def test_competing_events_change_the_risks_and_not_the_hazards():
    found, expected = results(outcome=OUTCOME | {"competing": ["Died"]}), R["competing"]
    assert_coefficients(found["coefficients"], R["fit"])
    for name in ("risk", "rmst"):
        assert [group[name] for group in found["survival"]["groups"]] == close(expected[name])
    assert error_of(measure(found["primary"], "risk_difference")) == close(np.hypot(*expected["risk_error"]))


def test_the_ratio_in_each_half_is_one_step_of_coxph():

    study = Study.model_validate(
        {"model": {"outcome": OUTCOME, "predictors": ["arm", "age", "stage"], "exposure": "arm"}}
    )
    fit = analyse_model(dataset_from_frame(ROWS, study), study.model).fit
    halves = trends_in(fit).periods(columns_for(fit, "arm"), 2)
    moves, _ = halves.changes(on_columns(fit, fit.design.contrast_rows([fit.plan.primary])))
    assert halves.ends[0] == 7 and list(R["fit"]["estimate"][0] + moves[:, 0]) == close(R["halves"])


def test_subgroups_have_their_own_baselines_and_the_main_horizon():
    outcome = {key: value for key, value in OUTCOME.items() if key != "horizon"}
    found = results(outcome=outcome, subgroups=["sex"])
    (groups,) = found["subgroups"]
    assert [level["primary"]["estimate"] for level in groups["levels"]] == close(R["subgroups"]["estimate"])
    assert groups["interaction"]["p_value"] == pytest.approx(R["subgroups"]["p_value"], rel=1e-3)
    women = results(ROWS[ROWS.sex == "F"], outcome=outcome | {"horizon": found["survival"]["horizon"]})
    assert groups["levels"][0]["primary"]["measures"] == women["primary"]["measures"]
    (groups,) = results(subgroups=["sex"], cluster="ward")["subgroups"]
    assert groups["interaction"]["p_value"] == close(R["subgroups"]["clustered_p_value"])


def test_a_coefficient_that_runs_to_infinity_is_null_and_the_others_stand():
    found = results(predictors=["arm", "age", "rare"])
    *finite, rare = found["coefficients"]
    assert_coefficients(finite, R["infinite"])
    assert rare["estimate"] is None and "infinity" in rare["reported"]["reason"]
    assert found["checks"]["separation"]["verdict"] == "note"


def test_a_group_without_events_has_a_risk_and_a_test_but_no_ratio(tmp_path):
    analysis = analysed(predictors=["arm", "age", "rare"], exposure="rare")
    primary = analysis.to_dict()["primary"]
    assert primary["estimate"] is None and measure(primary, "hazard_ratio")["estimate"] is None
    assert primary["reported"]["p_value"] == pytest.approx(stats.chi2.sf(R["infinite"]["score"], 1), rel=1e-4)
    difference = measure(primary, "risk_difference")
    assert (
        difference["method"] == "Newcombe" and difference["ci_low"] < difference["estimate"] < difference["ci_high"] < 0
    )
    assert "no hazard ratio" in analysis.save(tmp_path / "report.html").read_text(encoding="utf-8")


def test_with_no_predictor_the_answer_is_the_risk_at_the_horizon():
    (risk,) = results(predictors=[], exposure=None)["primary"]["measures"]
    assert risk["name"] == "risk" and [risk[key] for key in ("estimate", "ci_low", "ci_high")] == close(R["one_curve"])


def test_a_median_on_a_flat_stretch_is_its_middle():
    rows = pd.DataFrame({"weeks": np.repeat([1.0, 2, 3, 4], 5), "state": "Relapse"})
    found = results(rows, predictors=[], exposure=None, outcome=OUTCOME | {"horizon": 2})
    assert found["survival"]["groups"][0]["median"] == 2.5


def test_no_risk_is_given_beyond_follow_up():
    found = results(outcome=OUTCOME | {"horizon": 500})
    assert all(group["risk"] is None and group["reason"] for group in found["survival"]["groups"])
    assert measure(found["primary"], "risk_difference")["estimate"] is None


@pytest.mark.parametrize(
    ("longest", "unit", "horizon"),
    [(500, "days", 365), (2500, "Days", 1825), (45, "months", 36), (8.7, "years", 5), (0.04, "", 0.03), (4, "days", 3)],
)
def test_the_default_horizon_is_round_and_inside_every_group(longest, unit, horizon):
    short = np.linspace(0, longest, 101)[1:]
    assert default_horizon([short, 3 * short], unit) == horizon


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"weights": "age"}, "precisions"),
        ({"survey": {"weights": "age"}}, "without weights"),
        ({"impute": True}, "censoring"),
        ({"intercept": False}, "baseline hazard"),
        ({"predict": [{"arm": "Drug"}]}, "ratios of hazards"),
        ({"variables": {"stage": {"reference": "overall"}}, "exposure": "stage"}, "funnel plot"),
    ],
)
def test_what_a_cox_model_cannot_do_is_refused_with_its_reason(settings, reason):
    with pytest.raises(PipelineError, match=reason):
        results(**settings)
