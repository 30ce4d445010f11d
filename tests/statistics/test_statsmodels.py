"""The figures in a report are the ones that statsmodels fitted."""

from pathlib import Path

import pandas as pd
from pytest import approx
from statsmodels.regression.linear_model import RegressionModel

from report_pipeline import analyse

TRIAL = pd.read_csv(Path(__file__).with_name("trial.csv"))


def slopes():
    results = analyse(TRIAL, outcome="y", predictors=["age", "dose"], exposure="age").to_dict()
    return [results["coefficients"][1]["estimate"], results["effects"][0]["crude"][0]["estimate"]]


def test_a_change_in_statsmodels_answer_changes_the_main_and_the_crude_estimate(monkeypatch):
    honest, fit = slopes(), RegressionModel.fit

    def doubled(model, *arguments, **options):
        model.wendog = 2 * model.wendog
        return fit(model, *arguments, **options)

    monkeypatch.setattr(RegressionModel, "fit", doubled)
    assert slopes() == approx([2 * slope for slope in honest])
