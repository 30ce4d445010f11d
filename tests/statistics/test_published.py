"""Figures from print: a textbook's worked example, NIST's generated polynomial, and Anscombe (1973)."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from report_pipeline import analyse

X = [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5]
ANSCOMBE = {
    1: (X, [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68], set()),
    2: (X, [9.14, 8.14, 8.74, 8.77, 9.26, 8.10, 6.13, 3.10, 9.13, 7.26, 4.74], {"linearity"}),
    3: (X, [7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15, 6.42, 5.73], {"influence"}),
    4: ([8] * 7 + [19] + [8] * 3, [6.58, 5.76, 7.71, 8.84, 8.47, 7.04, 5.25, 12.5, 5.56, 7.91, 6.89], {"influence"}),
}


@pytest.mark.parametrize("number", ANSCOMBE)
def test_anscombe(number):
    x, y, expected = ANSCOMBE[number]
    results = analyse(pd.DataFrame({"x": x, "y": y}), outcome="y", predictors=["x"]).to_dict()
    assert [item["estimate"] for item in results["coefficients"]] == approx([3, 0.5], abs=0.003)
    warned = {name for name, check in results["checks"].items() if check["verdict"] == "warning"}
    assert warned - {"sample_size"} == expected


def test_textbook_example():
    frame = pd.read_csv(Path(__file__).parents[2] / "config/data/age_sbp.csv")
    results = analyse(frame, outcome="sbp", predictors=["age"], predict=[{"age": 64}, {"age": 95}]).to_dict()
    slope, fit = results["coefficients"][1], results["fit"]
    assert (slope["estimate"], slope["classical"]["t"]) == approx((1.4694, 7.2954), abs=1e-4)
    assert (slope["classical"]["critical_t"], fit["critical_f"]) == approx((2.571, 6.608), abs=1e-3)
    assert (fit["ss_regression"], fit["ss_error"], fit["ss_total"]) == approx((3316.4382, 311.5618, 3628), abs=1e-4)
    assert [item["extrapolation"] for item in results["predictions"]] == [False, True]


def test_a_quintic_with_unit_coefficients():
    x = np.arange(21.0)
    frame = pd.DataFrame({"x": x, "y": sum(x**power for power in range(6))})
    results = analyse(frame, outcome="y", predictors=[{"column": "x", "degree": 5}]).to_dict()
    assert [item["estimate"] for item in results["coefficients"]] == approx([1] * 6, rel=1e-8)
