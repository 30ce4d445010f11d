"""Sentences and verdicts that once misled on real studies."""

import html
import re

import numpy as np
import pandas as pd
import statsmodels.api as sm
from pytest import approx

from report_pipeline import analyse


def text_of(analysis):
    page = re.sub(r"(?s)<(style|svg)\b.*?</\1>|<[^>]+>", " ", html.unescape(analysis._repr_html_()))
    return " ".join(html.unescape(page).split())


def test_a_comparison_of_two_arms_counts_only_those_arms():
    rng = np.random.default_rng(1)
    arm = np.repeat(list("ABCD"), [101, 102, 150, 150])
    frame = pd.DataFrame({"arm": arm, "z": rng.normal(size=503), "y": rng.normal(size=503)})
    settings = {"primary": {"compare": ["B", "A"]}, "sensitivity": {"Adjusted": {"predictors": ["arm", "z"]}}}
    text = text_of(analyse(frame, outcome="y", predictors=["arm"], exposure="arm", **settings))
    assert "Main analysis 203 " in text and "Adjusted 203 " in text


def confounded(n=600):
    rng = np.random.default_rng(2)
    z = rng.normal(size=n)
    x = z + rng.normal(size=n)
    return pd.DataFrame({"x": x, "z": z, "k": np.arange(n), "y": 3 * z - 0.5 * x + rng.normal(size=n)})


def test_a_sensitivity_analysis_that_reverses_the_answer_is_a_caution():
    adjusted = {"Adjusted": {"predictors": ["x", "z"]}}
    analysis = analyse(confounded(), outcome="y", predictors=["x"], exposure="x", sensitivity=adjusted)
    results = analysis.to_dict()
    assert (results["verdict"], results["sensitivity"][0]["agreement"]) == ("caution", "reversed")
    assert "▲ Caution. The answer did not hold" in text_of(analysis)


def test_a_wider_interval_alone_is_no_caution():
    few = {"Few": {"where": [{"column": "k", "below": 6}]}}
    results = analyse(confounded(), outcome="y", predictors=["x", "z"], exposure="x", sensitivity=few).to_dict()
    assert results["sensitivity"][0]["primary"]["reported"]["ci_high"] > 0 and results["verdict"] == "sound"


def test_a_clear_trend_leads_and_a_u_shape_does_not():
    rng = np.random.default_rng(3)
    rank, noise = np.arange(400) % 5, rng.normal(size=400)
    variables = {"dose": {"type": "categorical"}}
    frame = pd.DataFrame({"dose": rank, "y": 0.2 * rank + noise, "u": (rank - 1.5) ** 2 + noise})
    rising = analyse(frame, outcome="y", predictors=["dose"], variables=variables)
    slope = sm.OLS(frame.y, sm.add_constant(frame.dose)).fit().params["dose"]
    assert rising.to_dict()["effects"][0]["trend_slope"]["estimate"] == approx(slope)
    assert re.search(r"What was found y averaged [\d.]+ higher \(95% CI[^)]*\) with each step up", text_of(rising))
    assert "each step up" not in text_of(analyse(frame, outcome="u", predictors=["dose"], variables=variables))


def test_a_curve_is_compared_with_one_reference_value_and_tested_for_non_linearity():
    rng = np.random.default_rng(4)
    x = rng.normal(50, 10, 300)
    frame = pd.DataFrame({"x": x, "y": 0.002 * (x - 50) ** 2 + rng.normal(size=300)})
    analysis = analyse(frame, outcome="y", predictors=[{"column": "x", "degree": 2}], standard_errors="classical")
    (relation,) = analysis.to_dict()["effects"]
    low, high = relation["effects"]
    assert low["end"] < low["start"] == high["start"] < high["end"] and abs(low["start"] - 50) < 3
    squared = sm.OLS(frame.y, np.vander(x, 3)).fit().pvalues.iloc[0]
    assert relation["nonlinearity"]["p_value"] == approx(squared) and "for non-linearity" in text_of(analysis)


def test_a_prediction_limit_below_zero_is_named():
    rng = np.random.default_rng(5)
    frame = pd.DataFrame({"x": np.arange(20), "y": np.abs(np.arange(20) + rng.normal(0, 4, 20))})
    near, far = (analyse(frame, outcome="y", predictors=["x"], predict=[{"x": x}]) for x in (2, 18))
    assert "reaches below zero" in text_of(near) and "reaches below zero" not in text_of(far)
