"""The figures in a report are the ones that statsmodels fitted."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from statsmodels.regression.linear_model import WLS, RegressionModel

from report_pipeline import analyse
from report_pipeline.model.estimators import least_squares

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
def test_a_design_too_large_for_statsmodels_is_solved_directly_and_methods_say_so(monkeypatch, weights):
    rng = np.random.default_rng(4)
    frame = pd.DataFrame(rng.gamma(5, size=(500, 7)), columns=[*"abcdefw"])
    frame["y"] = 50 + frame.a - 2 * frame.f + rng.normal(size=len(frame))
    model = WLS(frame.y, frame[[*"abcdef"]].assign(const=1), frame.w if weights else 1.0).fit()

    assert "to fit the model" in analyse(frame, outcome="y", predictors=["a"])._repr_html_()
    monkeypatch.setattr(least_squares, "MOST_CELLS_FOR_STATSMODELS", 1000)
    analysis = analyse(frame, outcome="y", predictors=[*"abcdef"], weights=weights)
    results = analysis.to_dict()
    assert [one["estimate"] for one in results["coefficients"]] == approx(np.roll(model.params, 1), rel=1e-9)
    assert [results["fit"][name] for name in ("r_squared", "aic")] == approx([model.rsquared, model.aic], rel=1e-10)
    assert "solved from its QR factorisation" in analysis._repr_html_()
