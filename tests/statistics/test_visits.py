"""Mixed models under `time`, against nlme and clubSandwich (make_visits.R)."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from report_pipeline import analyse
from report_pipeline.model.estimators.mixed.reml import Likelihood

HERE = Path(__file__).parent
ROWS, R = pd.read_csv(HERE / "visits.csv"), json.loads((HERE / "visits.json").read_text())


def over(time, rows=ROWS, **keys):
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
        ("week", 2, "compound_symmetry"),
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


def test_the_time_need_not_be_a_predictor():
    assert_agrees(over("week", predictors=["arm", "age"]), R["no_time_term"])


def test_the_named_tests_take_the_normalised_residuals():
    found = over("week").to_dict()["tests"]["shapiro_wilk"]["statistic"]
    assert found == pytest.approx(R["unstructured"]["shapiro_wilk"], rel=1e-5)
