"""Logistic and Poisson models against R (make_events.R), and their checks against planted faults."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from benchmarks.event_calibration import rates
from report_pipeline import PipelineError, analyse

R = json.loads(Path(__file__).with_name("expected_events.json").read_text(encoding="utf-8"))
ROWS = pd.read_csv(Path(__file__).parents[2] / "config/data/synthetic_infection_trial.csv")
ROWS["ward"] = (ROWS.index + 1) % 45
CURVED = ["arm", {"column": "age", "spline": 3}, "diabetes"]
VISITS = {"column": "visits", "kind": "count", "follow_up": "weeks"}
MODELS = {
    "binary": {"predictors": CURVED},
    "clustered": {"predictors": CURVED, "cluster": "ward"},
    "count": {"outcome": VISITS},
    "survey": {"survey": {"weights": "weeks", "psu": "ward"}},
}


def results(frame=ROWS, variables=(), **options):
    options = {"outcome": "infection", "predictors": ["arm", "age"], "exposure": "arm", **options}
    return analyse(frame, variables={"arm": {"reference": "Placebo"}, **dict(variables)}, **options).to_dict()


def measures(effect):
    return {measure["name"].removeprefix("risk_").removeprefix("rate_"): measure for measure in effect["measures"]}


@pytest.mark.parametrize("name", MODELS)
def test_estimates_and_standardised_figures_are_those_of_r(name):
    found = results(**MODELS[name])
    primary, told = found["primary"], measures(found["primary"])
    figures = {
        **{key: found["fit"][key] for key in ("deviance", "aic", "c_statistic")},
        **{key: primary["reported"][key] for key in ("std_error", "df")},
        **{key: told[key]["estimate"] for key in ("start", "end")},
        "estimate": primary["estimate"],
        "classical": primary["classical"]["std_error"],
        "difference_low": told["difference"]["ci_low"],
        "ratio_high": told["ratio"]["ci_high"],
    }
    # clubSandwich takes another root of the hat matrix where rows of a cluster differ in weight.
    assert {key: figures[key] for key in R[name]} == pytest.approx(R[name], rel=2e-3 if name == "clustered" else 1e-6)


def test_an_arm_without_events_has_newcombes_interval_and_no_ratio():
    primary = results(outcome="colitis", predictors=["arm"])["primary"]
    told = measures(primary)
    assert primary["estimate"] is told["ratio"]["estimate"] is None and "infinity" in primary["reported"]["reason"]
    assert told["difference"]["ci_low"] == pytest.approx(R["no_events"]["ci_low"])
    assert primary["reported"]["p_value"] == pytest.approx(R["no_events"]["p_value"])


CASES = ROWS.assign(cases=(ROWS.colitis == "Yes").astype(int), never=0)


def test_a_rate_of_zero_has_exact_limits_and_gives_its_difference_an_interval():
    found = results(CASES, outcome=VISITS | {"column": "cases"}, predictors=["arm"])
    told = measures(found["primary"])
    limits = {key: told[key.split("_")[0]][f"ci_{key.split('_')[1]}"] for key in R["no_count"]}
    assert limits == pytest.approx(R["no_count"])
    assert told["start"]["ci_low"] == 0 and told["ratio"]["estimate"] is None
    assert found["checks"]["separation"]["verdict"] == "note"


def test_poisson_limits_beside_overdispersed_counts_are_a_caution():
    frame = CASES.assign(cases=6 * CASES.cases)
    check = results(frame, outcome=VISITS | {"column": "cases"}, predictors=["arm"])["checks"]["separation"]
    assert (check["verdict"], check["reason"]) == ("warning", "overdispersed")


@pytest.mark.parametrize(
    ("outcome", "high"),
    [("cases", R["no_risk"]["ci_high"]), (VISITS | {"column": "cases"}, R["no_count"]["start_high"])],
)
def test_one_figure_with_no_events_has_an_upper_limit(outcome, high):
    found = analyse(CASES[CASES.arm == "Placebo"], outcome=outcome, predictors=[]).to_dict()
    (told,) = found["primary"]["measures"]
    assert (told["estimate"], told["ci_low"], told["ci_high"]) == pytest.approx((0, 0, high))
    assert not found["fit"]["perfect"]


def test_a_harm_that_nobody_had_is_a_result_and_not_a_failure():
    (harm,) = results(CASES, secondary_outcomes=["never"])["secondary_outcomes"]
    told, high = measures(harm["primary"])["difference"], R["no_risk"]["ci_high"]
    assert harm["error"] is harm["p_value"] is None
    assert (told["ci_low"], told["ci_high"]) == pytest.approx((-high, high))


@pytest.mark.parametrize("outcome", ["infection", VISITS])
@pytest.mark.parametrize("level", ["A", "Z"])
def test_a_level_without_events_leaves_the_other_estimates_as_they_are_without_its_rows(outcome, level):
    eventless = ROWS.index.isin(ROWS.index[(ROWS.infection == "No") & (ROWS.visits == 0)][:20])
    frame = ROWS.assign(site=np.where(eventless, level, np.where(ROWS.index % 2, "B", "C")))
    whole, rest = (results(rows, outcome=outcome, predictors=["arm", "site"]) for rows in (frame, frame[~eventless]))
    for key in ("ci_low", "ci_high", "df"):
        assert whole["primary"]["reported"][key] == pytest.approx(rest["primary"]["reported"][key], rel=1e-5)
    assert whole["coefficients"][-1]["estimate"] is None and whole["checks"]["separation"]["verdict"] == "note"


def test_a_rare_event_is_not_taken_for_separation():
    rng = np.random.default_rng(1)
    frame = pd.DataFrame({"arm": ["Placebo", "Drug"] * 20_000, "age": rng.normal(size=40_000)})
    frame["infection"] = rng.random(40_000) < expit(-12 + 3 * frame.age)
    assert results(frame)["checks"]["separation"]["verdict"] == "ok"


def test_an_outcome_that_a_predictor_gives_away_has_no_estimates():
    found = results(ROWS.assign(infection=ROWS.age > 60))
    assert found["checks"]["separation"]["reason"] == "complete" and found["verdict"] == "caution"
    assert all(coefficient["estimate"] is None for coefficient in found["coefficients"])


def test_what_does_not_apply_is_null():
    found = results()
    assert found["tests"]["shapiro_wilk"] is found["checks"]["normality"] is found["fit"]["r_squared"] is None
    assert found["rows"]["events"] == (ROWS.infection == "Yes").sum()


def test_one_risk_has_wilsons_interval():
    # Newcombe (1998), example a: 81 of 263.
    (risk,) = analyse(pd.DataFrame({"y": [1] * 81 + [0] * 182}), outcome="y", predictors=[]).to_dict()["primary"][
        "measures"
    ]
    assert (risk["name"], risk["ci_low"], risk["ci_high"]) == (
        "risk",
        pytest.approx(0.2553, abs=1e-4),
        pytest.approx(0.3662, abs=1e-4),
    )


def test_imputation_recovers_the_risks_of_the_whole_data():
    gappy = ROWS.assign(age=ROWS.age.mask(ROWS.index % 5 == 0))
    imputed, whole = (measures(found["primary"]) for found in (results(gappy, impute={"times": 5}), results()))
    assert imputed["difference"]["ci_low"] == pytest.approx(whole["difference"]["ci_low"], abs=0.003)


def test_a_prediction_is_a_risk_with_no_interval_for_one_row():
    analysis = analyse(ROWS, outcome="infection", predictors=["arm"], predict=[{"arm": "Placebo"}])
    (case,), risk = analysis.to_dict()["predictions"], (ROWS.infection[ROWS.arm == "Placebo"] == "Yes").mean()
    assert case["mean"] == pytest.approx(risk) and case["pi_low"] is None
    assert analysis.predict(pd.DataFrame({"arm": ["Placebo"]}))["mean"].tolist() == pytest.approx([risk])


def test_a_funnel_keeps_a_level_without_events_and_finds_the_one_that_stands_out():
    sites = np.repeat(list("ABCDEFGH"), [20, *[200] * 7])
    place = pd.Series(sites).groupby(sites).cumcount()
    frame = pd.DataFrame({"site": sites, "died": (place % np.where(sites == "H", 3, 10) == 0) & (sites != "A")})
    options = {"outcome": "died", "predictors": ["site"], "variables": {"site": {"reference": "overall"}}}
    (funnel,) = analyse(frame, **options).to_dict()["funnels"]
    assert [level["mean"] for level in funnel["levels"]] == pytest.approx(frame.groupby("site").died.mean().tolist())
    assert [level["level"] for level in funnel["levels"] if level["position"] != "within"] == ["H"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weights": "weeks"}, "only a measurement"),
        ({"variables": {"infection": {"meaningful_difference": 5}}}, "0.05"),
    ],
)
def test_what_has_no_meaning_for_a_risk_is_refused(options, message):
    with pytest.raises(PipelineError, match=message):
        results(**options)


@pytest.mark.parametrize(
    ("scenario", "reason"),
    [
        ("Binary, 3 values ten times too large", "remote_rows"),
        ("Binary, 20 undeclared centres", "undeclared_groups"),
        ("Count, classical errors", "too_narrow"),
        ("Count, one a hundred times too large", "rows_move_answer"),
    ],
)
def test_a_planted_fault_is_found(scenario, reason):
    assert rates(scenario, 9)[reason] > 0.5


@pytest.mark.parametrize("scenario", ["Binary", "Binary, sorted by outcome", "Count, overdispersed"])
def test_harmless_data_seldom_get_a_caution(scenario):
    assert rates(scenario, 15)["caution"] < 0.15


def test_a_curve_in_the_exposure_warns_and_a_wrong_link_warns_only_of_predictions():
    rng = np.random.default_rng(2)
    frame = pd.DataFrame(rng.normal(size=(6000, 3)), columns=["a", "b", "c"])
    frame["bent"] = rng.random(6000) < expit(frame.a**2 - 1.5)
    frame["capped"] = rng.random(6000) < 0.15 + 0.5 * expit(2 * frame.iloc[:, :3].sum(axis=1))

    def checks(outcome, **options):
        return analyse(frame, outcome=outcome, predictors=["a", "b", "c"], **options).to_dict()["checks"]

    assert checks("bent")["linearity"]["reason"] == "curved"
    verdicts = [checks("capped", **more)["calibration"]["verdict"] for more in ({}, {"predict": [{}]})]
    assert verdicts == ["note", "warning"]


@pytest.mark.parametrize(("events", "verdict"), [(2, "caution"), (3, "sound")])
def test_a_risk_that_rests_on_two_rows_is_a_caution(events, verdict):
    had = np.r_[np.arange(400) % 10 == 0, np.arange(40) < events]
    frame = pd.DataFrame({"arm": ["Placebo"] * 400 + ["Antibiotic"] * 40, "infection": had})
    assert results(frame, predictors=["arm"])["verdict"] == verdict
