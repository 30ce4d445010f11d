"""Page one and Methods for a trial or a cohort."""

import re

import numpy as np
import pandas as pd
import pytest

from report_pipeline import analyse
from report_pipeline.house_style import HouseStyle
from report_pipeline.narrative.overlays import overlays
from report_pipeline.narrative.report import narrate
from report_pipeline.render.text.wording import wording

SAY = wording(HouseStyle())
CAUSAL = re.compile(r"lowered|raised|effect|[aA]ssign")


def words(frame, **settings):
    results = analyse(frame, **settings)._results
    narrative, say = narrate(results), wording(HouseStyle(), overlays(results))
    names = "question", "rows", "headline", "support", "context", "methods"
    found = {name: say.plain(getattr(narrative, name)).replace("\u00a0", " ") for name in names}
    return found | {"favours": [SAY.plain(side) for side in narrative.favours or ()], "main": narrative.main}


def trial(placebo, drug):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"arm": ["Drug", "Placebo"] * 100, "pain_before": rng.normal(50, 5, 200)})
    frame["pain_after"] = frame.pain_before + np.resize([drug, placebo], 200) + rng.normal(size=200)
    return frame


TRIAL = {"predictors": ["arm", "pain_before"], "exposure": "arm", "subjects": "patients"}
PLACEBO = {"arm": {"reference": "Placebo"}}


@pytest.mark.parametrize(("better", "winner"), [("lower", "Drug"), ("higher", "Placebo")])
def test_a_trial_leads_with_its_effect_its_groups_and_who_is_favoured(better, winner):
    frame = trial(0, -8)
    variables = PLACEBO | {"pain_after": {"better": better, "unit": "mm"}}
    said = words(frame, outcome="pain_after", design="randomised", variables=variables, **TRIAL)
    size = re.match(
        r"Assignment to Drug rather than Placebo lowered pain_after by an average of (\S+) mm", said["headline"]
    )
    assert float(size[1]) == pytest.approx(8, abs=0.4)
    means = {arm: float(mean) for mean, arm in re.findall(r"(\S+) mm for (\w+) \(100 patients\)", said["support"])}
    assert means == pytest.approx(frame.groupby("arm").pain_after.mean().to_dict(), abs=0.05)
    assert f"favours {winner}" in said["support"] and said["favours"][0] == f"Favours {winner}"
    assert "does not show cause" not in said["context"] and "randomised" in said["methods"]


def test_without_randomisation_no_word_is_causal():
    said = words(trial(0, -8), outcome="pain_after", variables=PLACEBO, **TRIAL)
    assert not CAUSAL.search(" ".join(said[name] for name in ("question", "headline", "support", "context")))


@pytest.mark.parametrize(
    ("placebo", "drug", "verb", "extent"),
    [(-2, -6, "fell", "more"), (-6, -2, "fell", "less"), (2, 6, "rose", "more"), (6, 2, "rose", "less")],
)
def test_a_change_score_reads_as_a_rise_or_a_fall(placebo, drug, verb, extent):
    derive = {"change": "pain_after - pain_before"}
    said = words(trial(placebo, drug), outcome="change", derive=derive, variables=PLACEBO, **TRIAL)
    size = re.search(rf"{verb} (\S+) {extent} in the Drug group than in the Placebo", said["headline"])
    assert float(size[1]) == pytest.approx(4, abs=0.4)
    assert "change as pain_after - pain_before" in said["methods"]


def test_the_declared_contrast_leads_though_another_is_larger():
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(
        [(s, p, w) for s in range(3) for p in range(30) for w in (2, 4)], columns=["site", "no", "week"]
    )
    frame["arm"] = np.take(["Placebo", "Low", "High"], frame.no % 3)
    frame["y"] = -(frame.no % 3) * frame.week + rng.normal(size=180)
    frame.loc[:2, "y"] = None
    said = words(
        frame,
        outcome="y",
        predictors=["arm", "week", {"interaction": ["arm", "week"]}],
        exposure="arm",
        id=["site", "no"],
        primary={"compare": ["Low", "Placebo"], "at": {"week": 2}},
        variables=PLACEBO | {"week": {"type": "categorical"}},
        subjects="patients",
    )
    assert re.match(
        r"When week was 2, y averaged [12]\.\d+ lower in the Low group than in the Placebo", said["headline"]
    )
    assert said["main"].adjusted.estimate == pytest.approx(-2, abs=0.6)
    assert said["rows"] == "Based on 177 visits of 89 patients. Of the 180 rows read, we left out 3 for missing values."
    assert "defined by site and no" in said["methods"] and "Low vs Placebo, where week is 2" in said["methods"]


def test_methods_state_the_weights_and_the_survey_design():
    frame = trial(0, 1).assign(w=np.resize([1, 2, 3], 200), stratum=np.arange(200) // 50, unit=np.arange(200) // 10)
    model = {"outcome": "pain_after", "predictors": ["pain_before"]}
    assert "weighted least squares" in words(frame, weights="w", **model)["methods"]
    methods = words(frame, survey={"weights": "w", "strata": "stratum", "psu": "unit"}, **model)["methods"]
    assert "strata (stratum)" in methods and "on 16 degrees of freedom" in methods and "ordinary" not in methods


def test_imputed_rows_are_not_called_complete():
    frame = trial(0, 1)
    frame.loc[:19, "pain_before"], frame.loc[197:, "pain_after"] = None, None
    said = words(frame, outcome="pain_after", impute={"times": 5}, **TRIAL)
    assert "200 patients" in said["rows"] and "in 23 of the rows" in said["context"]
    assert "5 completed data sets" in said["methods"] and "complete cases" not in said["methods"]


@pytest.mark.parametrize("design", ["observational", "randomised"])
def test_many_levels_lead_with_the_span_of_their_differences(design):
    arms, noise = ["Control", "A", "B", "C"], np.repeat(np.linspace(-5, 5, 50), 4)
    frame = pd.DataFrame({"arm": arms * 50, "y": np.resize([20, 14, 21, 29], 200) + noise})
    model = {"outcome": "y", "predictors": ["arm"], "exposure": "arm", "design": design}
    said = words(frame, variables={"arm": {"levels": arms}, "y": {"unit": "mm"}}, **model)
    assert "from 6.0 mm lower to 9.0 mm higher" in said["headline"] and "p < 0.001" in said["support"]
    # The SE is 0.595, and Šidák's t for six pairs is 2.68; an interval that stood alone would reach 1.2.
    assert "7.6 mm lower to 10.6 mm higher" in said["headline"]
    frame["y"] = 20 + noise
    said = words(frame, variables={"arm": {"levels": arms}, "y": {"unit": "mm"}}, **model)
    assert "not show" in said["headline"] and "1.60 mm lower to 1.60 mm higher" in said["headline"]


@pytest.mark.parametrize(
    ("label", "opening"),
    [("blood pressure", "Blood pressure"), ("y", "y"), ("pH", "pH"), ("hs-CRP", "hs-CRP"), ("p53 level", "p53 level")],
)
def test_a_plain_label_takes_a_capital_only_where_it_opens_a_sentence(label, opening):
    frame = trial(0, -8).rename(columns={"pain_after": "y"})
    said = words(frame, outcome="y", variables={"y": {"label": label}}, **TRIAL)
    assert said["headline"].startswith(f"{opening} averaged") and f"did {label} vary" in said["question"]


def test_a_column_name_never_takes_a_capital():
    frame = trial(0, -8).rename(columns={"pain_after": "sbp"})
    assert words(frame, outcome="sbp", **TRIAL)["headline"].startswith("sbp averaged")


def confounded():
    """The exposed are older. Exposure lowers y by 2, but their observed mean is about 8 higher."""
    rng = np.random.default_rng(5)
    frame = pd.DataFrame({"group": ["Exposed", "Spared"] * 200, "sex": rng.choice(["F", "M"], 400)})
    frame["age"] = rng.normal(50, 8, 400) + 10 * (frame.group == "Exposed")
    return frame.assign(y=frame.age - 2 * (frame.group == "Exposed") + rng.normal(0, 2, 400))


def test_observed_means_beside_an_adjusted_difference_say_that_they_are_not_adjusted():
    adjusted = words(confounded(), outcome="y", predictors=["group", "age"], exposure="group")
    assert adjusted["support"].startswith("Before allowing for age, the observed means were")
    crude = words(confounded(), outcome="y", predictors=["group"], exposure="group")
    assert crude["support"].startswith("The observed means were")


@pytest.mark.parametrize(("predictors", "holds"), [(["group"], False), (["group", "age", "sex"], True)])
def test_a_sound_report_does_not_vouch_for_an_answer_that_a_sensitivity_analysis_overturns(predictors, holds):
    settings = {
        "predictors": ["group", "age"],
        "exposure": "group",
        "sensitivity": {"Other": {"predictors": predictors}},
    }
    trust = SAY.plain(narrate(analyse(confounded(), outcome="y", **settings)._results).trust)
    assert ("did not hold" not in trust) == holds


def test_a_curve_that_rises_in_every_group_is_given_a_size():
    predictors = [{"column": "age", "spline": 3}, "group", {"interaction": ["age", "group"]}]
    headline = words(confounded(), outcome="y", predictors=predictors, exposure="age")["headline"]
    least, most, end, start = map(
        float,
        re.search(r"from (\S+) higher to (\S+) higher at (\S+) than at (\S+)\.$", headline).groups(),
    )
    assert least - 1 < end - start < most + 1
