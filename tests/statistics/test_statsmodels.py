"""The figures in a report are the ones that statsmodels fitted."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from statsmodels.regression.linear_model import WLS, RegressionModel

from report_pipeline import analyse

TRIAL = pd.read_csv(Path(__file__).with_name("trial.csv"))


def slopes():
    results = analyse(TRIAL, outcome="y", predictors=["age", "dose"], exposure="age").to_dict()
    return [results["coefficients"][1]["estimate"], results["effects"][0]["crude"][0]["estimate"]]


def doubling(fit):
    def doubled(model, *arguments, **options):
        model.wendog = 2 * model.wendog
        return fit(model, *arguments, **options)

    return doubled


def test_a_change_in_statsmodels_answer_changes_the_main_and_the_crude_estimate(monkeypatch):
    honest = slopes()
    monkeypatch.setattr(RegressionModel, "fit", doubling(RegressionModel.fit))
    assert slopes() == approx([2 * slope for slope in honest])


@pytest.mark.parametrize("weights", [None, "w"])
def test_a_large_design_fitted_a_few_columns_at_a_time_equals_one_fit_of_them_all(monkeypatch, weights):
    rng = np.random.default_rng(4)
    frame = pd.DataFrame(rng.gamma(5, size=(170_000, 7)), columns=[*"abcdefw"])
    frame["y"] = 50 + frame.a - 2 * frame.f + rng.normal(size=len(frame))
    model = WLS(frame.y, frame[[*"abcdef"]].assign(const=1), frame.w if weights else 1.0).fit()

    def analysed():
        return analyse(frame, outcome="y", predictors=[*"abcdef"], weights=weights).to_dict()

    results = analysed()
    assert [one["estimate"] for one in results["coefficients"]] == approx(np.roll(model.params, 1), rel=1e-9)
    assert [results["fit"][name] for name in ("r_squared", "aic")] == approx([model.rsquared, model.aic], rel=1e-10)
    monkeypatch.setattr(RegressionModel, "fit", doubling(RegressionModel.fit))
    assert analysed()["coefficients"][1]["estimate"] == approx(2 * model.params["a"])
