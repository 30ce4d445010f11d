"""What a report says of a time to an event, and what it keeps back."""

import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from benchmarks.survival_calibration import PLAIN, RISKY, TRIAL
from report_pipeline import analyse
from report_pipeline.cli import main
from report_pipeline.errors import ConfigError, DataError
from report_pipeline.render.figures.risk_curves import RiskTexts, risk_curves
from tests.report.test_events import FOR_A_MEASUREMENT, text_of

OUTCOME = {"column": "y", "kind": "time_to_event", "status": "state", "event": "Event"}
MODEL = {"outcome": OUTCOME, "predictors": ["x", "z", "w"], "exposure": "x"}
HIDE = {"individuals": "hide"}


def drawn(scenario=PLAIN, rows=400):
    return scenario.drawn(np.random.default_rng(1), rows)


def analysed(frame, **settings):
    return analyse(frame, **MODEL | settings)


def pooled(frame, model, folder):
    frame.to_csv(folder / "rows.csv", index=False)
    config = {"data": {"path": "rows.csv", "split_by": "site"}, "model": model, "pool": True}
    (folder / "job.yaml").write_text(json.dumps(config), encoding="utf-8")
    assert main(["run", str(folder / "job.yaml"), "--out", str(folder / "out"), "--formats", "html,json"]) == 0
    return json.loads((folder / "out/all-sites/results.json").read_text(encoding="utf-8"))


def with_few_events(frame, rows, events):
    """All but the first of these rows' events become censored."""
    had = frame.index[rows & (frame.state == "Event")]
    return frame.assign(state=frame.state.mask(frame.index.isin(had[events:]), "Censored"))


@pytest.mark.parametrize(
    ("name", "check"),
    [
        ("Hazards that cross", "proportional_hazards"),
        ("The sick leave one arm", "follow_up"),
        ("20 undeclared centres", "independence"),
        ("3 values ten times too large", "influence"),
    ],
)
def test_a_fault_that_changes_the_answer_is_a_warning(name, check):
    found = analysed(drawn(RISKY[name], 1000), **RISKY[name].model).to_dict()
    assert found["checks"][check]["verdict"] == "warning"


def test_a_curve_in_what_is_interpreted_is_a_warning():
    found = analysed(drawn(RISKY["A curved confounder"], 1000), exposure="z").to_dict()
    assert found["checks"]["linearity"]["verdict"] == "warning"


def test_the_restricted_mean_leads_where_hazards_cross(tmp_path):
    text = text_of(analysed(drawn(RISKY["Hazards that cross"], 1000), design="randomised"), tmp_path)
    assert text.index("without") < text.index("hazard ratio")


@pytest.mark.parametrize("privacy", [{}, HIDE])
@pytest.mark.parametrize(
    "settings",
    [
        {"subgroups": ["band"], "sensitivity": {"Few": {"where": [{"column": "z", "below": 40}]}}},
        {"predictors": ["band", "z"], "exposure": "band", "compare": {"Crude": ["band"]}},
        {"predictors": [{"column": "z", "spline": 3}, "x"], "exposure": "z"},
        {"predictors": ["x", "band", {"interaction": ["x", "band"]}]},
        {"predictors": ["x", "z", {"interaction": ["x", "z"]}], "exposure": None},
        {"predictors": ["ward"], "exposure": "ward"},
        {"predictors": [], "exposure": None, "sensitivity": {"Young": {"where": [{"column": "z", "below": 50}]}}},
        {"predictors": [], "exposure": None, "secondary_outcomes": [OUTCOME | {"column": "later"}]},
        {"outcome": OUTCOME | {"competing": ["Other"]}, "secondary_outcomes": [OUTCOME | {"column": "later"}]},
    ],
)
def test_no_sentence_is_one_for_a_measurement(settings, privacy, tmp_path):
    frame = drawn(replace(TRIAL, competing=0.3))
    frame = frame.assign(band=np.resize(["A", "B", "C"], 400), ward=np.resize(list("DEFGHIJKLMN"), 400))
    frame = with_few_events(frame.assign(later=frame.y + 3), frame.band == "C", 0)
    text = text_of(analysed(frame, privacy=privacy, **settings), tmp_path)
    assert not FOR_A_MEASUREMENT.findall(text)
    assert not re.findall(r"Wilson’s interval\.|risk ratio|relative risk|times as likely|\binf\b", text)


def test_a_smaller_model_is_tested_against_the_main_one():
    found = analysed(drawn(), compare={"No w": ["x", "z"]}).to_dict()
    (model,), left_out = found["compare"]["models"], found["coefficients"][-1]
    assert model["nested_reported"]["p_value"] == pytest.approx(left_out["reported"]["p_value"])


@pytest.mark.parametrize("least", [5, 11])
def test_under_hide_no_step_stands_for_few_subjects(least):
    frame = drawn(rows=150)
    curves = analysed(frame, privacy=HIDE | {"min_count": least})._results.survival.curves
    assert len(curves) == 2
    for curve in curves:
        times = frame.y[(frame.x == curve.name) & (frame.state == "Event")].to_numpy()
        events = [0, *((times <= time).sum() for time in curve.steps.times), len(times)]
        for counts in (events, [0, *filter(None, curve.at_risk)]):
            assert np.diff(np.unique(counts)).min() >= least


@pytest.mark.parametrize("privacy", [{}, HIDE])
def test_a_few_events_are_not_given_by_a_count_or_by_a_total(privacy):
    frame = drawn()
    analysis = analysed(with_few_events(frame, frame.x == "Exposed", 3), privacy=privacy)
    found = analysis.to_dict()
    assert [(one["events"], one["risk"]) for one in found["survival"]["groups"]] == [(None, None)] * 2
    assert (found["primary"]["estimate"] is None) == (not analysis._results.survival.curves) == bool(privacy)


@pytest.mark.parametrize("predictors", [["x", "z"], []])
def test_a_pooled_site_is_weighted_by_its_events(predictors, tmp_path):
    frame = drawn(rows=900).assign(site=np.resize(["North", "South", "West"], 900))
    frame = with_few_events(frame, frame.site == "West", 60)
    model = {"outcome": OUTCOME | {"horizon": 52}, "predictors": predictors}
    effect, *_ = pooled(frame, model, tmp_path)["pooled_effects"]
    events = (frame.state == "Event").groupby(frame.site).sum()
    products = [one["variance"] * events[one["site"]] for one in effect["by_site"]]
    assert products == pytest.approx([products[0]] * 3)
    assert not re.findall(r"−\d{3}%|Wilson", (tmp_path / "out/all-sites/report.html").read_text(encoding="utf-8"))


def test_pooling_without_a_site_whose_ratio_is_endless_is_a_caution(tmp_path):
    frame = drawn(rows=900).assign(site=np.resize(["North", "South", "West"], 900))
    found = pooled(with_few_events(frame, (frame.site == "West") & (frame.x == "Exposed"), 0), MODEL, tmp_path)
    assert (found["cautions"], found["pooled_effects"][0]["left_out"]) == (["sites_left_out"], {"West": "endless"})


@pytest.mark.parametrize(
    "key", [{"impute": True}, {"weights": "w"}, {"survey": {"weights": "w"}}, {"intercept": False}]
)
def test_each_remedy_works_where_a_further_time_cannot_share_the_main_model(key):
    frame, main_model, (name,) = drawn(), {"outcome": "z", "predictors": ["x"]}, key
    with pytest.raises(ConfigError, match=f"Remove {name}. Or, .* a config of its own"):
        analyse(frame, **main_model | key, secondary_outcomes=[OUTCOME])
    with pytest.raises(ConfigError, match=f"set `{name}: null`"):
        analyse(frame, **main_model | key, sensitivity={"Time": {"outcome": OUTCOME}})
    without = analyse(frame, **main_model, secondary_outcomes=[OUTCOME]).to_dict()["secondary_outcomes"]
    off = analyse(frame, **main_model | key, sensitivity={"Time": {"outcome": OUTCOME, name: None}}).to_dict()
    assert without[0]["rows"]["events"] == off["sensitivity"][0]["rows"]["events"] == (frame.state == "Event").sum()


def test_a_median_on_page_one_has_its_interval_and_says_that_it_is_not_adjusted(tmp_path):
    """R: survfit(Surv(1:40, rep(1, 40)) ~ 1, conf.type = "log-log") has a median of 20.5 (14 to 26)."""
    days = np.tile(np.arange(1, 41), 2) * np.repeat([1, 2], 40)
    frame = drawn(rows=80).assign(x=np.repeat(["Control", "Exposed"], 40), y=days, state="Event")
    text = text_of(analysed(frame, outcome=OUTCOME | {"horizon": 30}), tmp_path)
    assert re.search(
        r"Before allowing for z and w, the median [^;]*? 20.5 in the Control group \(95% CI 14.0 to 26.0\)", text
    )


@pytest.mark.parametrize(("days", "said"), [(730, True), (731, True), (740, False)])
def test_whole_years_may_include_leap_days(days, said, tmp_path):
    frame = drawn(replace(PLAIN, unit=1 / 365))
    analysis = analysed(frame, outcome=OUTCOME | {"horizon": days}, variables={"y": {"unit": "days"}})
    assert (f"{days} days (2 years)" in text_of(analysis, tmp_path)) == said


@pytest.mark.parametrize(
    ("seed", "p_value", "verdict", "said"),
    [
        (22, 0.0006, "warning", "is mostly early"),
        (26, 0.0858, "note", "may change over time, so read it as an average"),
    ],
)
def test_an_effect_that_ends_is_said_on_page_one(seed, p_value, verdict, said, tmp_path):
    """The true ratio falls from 2.5 to 1. The p-values are from R, with 100,000 draws of the bridge:

    d <- coxph.detail(fit); all <- cumsum(d$imat) / sum(d$imat); k <- sapply(1:9 / 10, \\(s) which.min(abs(all - s)))
    s <- all[k]; chi <- cumsum(d$score)[k]^2 / sum(d$imat) / (s * (1 - s))
    z <- matrix(rnorm(9e5), ncol = 9) %*% chol(cov2cor(outer(s, s, pmin) - outer(s, s)))
    mean(rowSums(exp(z^2 / 2)) >= sum(exp(chi / 2)))
    """
    analysis = analysed(RISKY["An effect that ends"].drawn(np.random.default_rng(seed), 400), predictors=["x"])
    check = analysis.to_dict()["checks"]["proportional_hazards"]
    assert (check["verdict"], check["measures"]["p_value"]) == (verdict, pytest.approx(p_value, abs=0.004))
    assert said in text_of(analysis, tmp_path)


def test_a_delayed_effect_is_a_warning_that_brackets_its_start():
    found = analysed(drawn(RISKY["An effect that starts late"], 4000)).to_dict()["checks"]["proportional_hazards"]
    assert (found["verdict"], found["reason"]) == ("warning", "emerges")
    assert found["measures"]["time"] - 6 < 0.3 * 52 < found["measures"]["later_time"] + 6


def test_a_ratio_that_only_weakens_is_a_note():
    found = analysed(drawn(RISKY["An effect that halves"], 4000)).to_dict()["checks"]["proportional_hazards"]
    assert (found["verdict"], found["reason"]) == ("note", "drifts")


def test_the_curve_of_a_group_without_events_lies_clear_of_the_axis():
    frame = drawn()
    survival = analysed(with_few_events(frame, frame.x == "Control", 0))._results.survival
    texts = RiskTexts("Time", "Risk", ["Control", "Exposed"], "At risk", "")
    assert risk_curves(survival, texts, (400, 250), "#000000", lambda axes: axes.get_ylim())[0] < 0


@pytest.mark.parametrize("first", [0, 1])
def test_a_status_can_also_be_a_yes_or_no_outcome(tmp_path, first):
    frame, outcomes = drawn(), [OUTCOME, {"column": "state", "event": "Event"}]
    both = analysed(frame, outcome=outcomes[first], secondary_outcomes=[outcomes[1 - first]])
    found = both.to_dict()
    alone = [analysed(frame, outcome=outcomes[place]).to_dict()["primary"] for place in (first, 1 - first)]
    assert [found["primary"], found["secondary_outcomes"][0]["primary"]] == alone
    assert "no value counted as censored" not in text_of(both, tmp_path)


def test_the_remedy_for_an_event_on_the_day_of_entry_keeps_it():
    frame = drawn().rename(columns={"y": "days seen"})
    frame.loc[frame.index[frame.state == "Event"][:2], "days seen"] = 0
    with pytest.raises(DataError) as refused:
        analysed(frame, outcome=OUTCOME | {"column": "days seen"})
    expression = re.search(r"followed: (if\(.*\))`", str(refused.value))[1]
    found = analysed(frame, outcome=OUTCOME | {"column": "followed"}, derive={"followed": expression}).to_dict()
    assert found["rows"]["events"] == (frame.state == "Event").sum()


def test_risks_of_whole_groups_are_marked_beside_a_ratio_within_one_level(tmp_path):
    frame = drawn().assign(sex=lambda rows: np.where(np.arange(len(rows)) % 3, "Female", "Male"))
    text = text_of(analysed(frame, predictors=["x", "sex", {"interaction": ["x", "sex"]}]), tmp_path)
    assert "Before allowing for sex, the risk" in text


@pytest.mark.parametrize("per", [0.1, 20])
def test_a_slope_that_fades_is_a_warning_whatever_its_step(per):
    rng = np.random.default_rng(1)
    score = rng.normal(60, 20, 500)
    early = rng.exponential(2 * np.exp((score - 60) / 20))
    frame = pd.DataFrame({"x": score, "y": np.where(early < 1, early, 1 + rng.exponential(2, 500)), "state": "Event"})
    found = analysed(frame, predictors=["x"], variables={"x": {"per": per}}).to_dict()
    assert found["checks"]["proportional_hazards"]["reason"] == "fades"
