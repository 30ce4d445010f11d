"""Models that cannot be fitted, and fits whose figures are partly undefined."""

import json

import numpy as np
import pandas as pd
import pytest

from report_pipeline import PipelineError, analyse

RNG = np.random.default_rng(5)
TABLE = pd.DataFrame({"x": np.arange(40.0), "z": RNG.normal(size=40), "g": list("ab") * 20, "y": RNG.normal(size=40)})


def fitted(frame=TABLE, **settings):
    return analyse(frame, **{"outcome": "y", "predictors": ["x", "g"], **settings}).to_dict()


@pytest.mark.parametrize(
    ("frame", "settings", "message"),
    [
        (TABLE.assign(x=3.0), {}, "'x' is constant: it is 3"),
        (TABLE.assign(g="a"), {}, "'g' is constant"),
        (TABLE.assign(y=2.0), {}, "outcome 'y' is constant"),
        (
            TABLE.assign(w=2 * TABLE.x - TABLE.z),
            {"predictors": ["x", "g", "z", "w"]},
            "'w' is redundant.*from 'x', 'z',",
        ),
        (TABLE.assign(h=TABLE.g.str.upper()), {"predictors": ["g", "h"]}, r"'h\[B\]' is redundant.*from 'g'"),
        (TABLE.head(3), {}, "too few rows.*3 coefficients"),
        (TABLE, {"predictors": [{"column": "x", "transform": "log"}]}, "'x', row 1: cannot take the log of 0"),
        (TABLE, {"predictors": [{"column": "g", "degree": 2}]}, "'g' is categorical"),
        (TABLE.assign(x=[1, 2, 3, 1] * 10), {"predictors": [{"column": "x", "spline": 3}]}, "only 3 different values"),
        (TABLE, {"predict": [{"g": "c"}]}, "no row used has the level 'c' of 'g'"),
        (TABLE, {"predict": [{"x": "many"}]}, "'many' is not a value for 'x'"),
        (TABLE, {"predictors": ["x", {"interaction": ["x", "g"]}]}, "needs 'g' as a predictor of its own"),
        (TABLE, {"predictor": ["x"]}, "Did you mean 'predictors'"),
        (TABLE.assign(x=TABLE.x.where(TABLE.z > 0), y=TABLE.y.where(TABLE.z < 0)), {}, "no rows are left"),
        (TABLE.assign(x=TABLE.x * 1e200), {}, "outside the sizes"),
    ],
)
def test_refusal_names_the_cause(frame, settings, message):
    with pytest.raises(PipelineError, match=message):
        fitted(frame, **settings)


def test_a_perfect_fit_is_reported_with_its_residual_tests_undetermined():
    results = fitted(TABLE.assign(y=0.1 * TABLE.x + 7))
    assert [item["estimate"] for item in results["coefficients"]] == [pytest.approx(7), pytest.approx(0.1), 0]
    assert all(test["p_value"] is None and "perfect" in test["reason"] for test in results["tests"].values())
    assert results["checks"]["normality"]["verdict"] == "undetermined"
    json.dumps(results, allow_nan=False)


def test_a_one_row_level_falls_back_to_classical_for_that_level_alone():
    results = fitted(TABLE.assign(g=["c", *TABLE.g[1:]]))
    methods = {item["term"]: item["reported"]["method"] for item in results["coefficients"]}
    assert methods == {"(Intercept)": "HC2", "x": "HC2", "g[b]": "HC2", "g[c]": "classical"}
    assert results["fit"]["loo_rmse"] is None and "leverage 1" in results["fit"]["reason"]
    assert results["checks"]["sample_size"]["verdict"] == "warning"


def test_a_test_that_cannot_be_computed_says_why():
    tests = fitted(TABLE.head(6), predictors=["g"])["tests"]
    for name in ("anderson_darling", "dagostino_pearson", "reset"):
        assert tests[name]["p_value"] is None and tests[name]["reason"]


def test_a_level_emptied_by_missing_values_is_dropped_and_the_reference_moves():
    frame = TABLE.assign(g=list("abcc") * 10)
    results = fitted(frame.assign(y=frame.y.where(frame.g != "a")))
    assert [item["term"] for item in results["coefficients"]][2:] == ["g[c]"]
    assert results["procedure"]["absent_references"] == {"g": "a"}


def test_a_new_combination_of_familiar_values_is_an_extrapolation():
    frame = TABLE.assign(z=TABLE.x + TABLE.z)
    results = fitted(frame, predictors=["x", "z"], predict=[{"x": 5, "z": 35}, {"x": 20, "z": 20}])
    assert [item["extrapolation"] for item in results["predictions"]] == [True, False]


def test_a_missing_id_costs_a_row_only_where_ids_repeat():
    ids = pd.Series(range(40), dtype=float).mask(TABLE.x < 2)
    assert fitted(TABLE.assign(id=ids), id="id")["rows"]["used"] == 40
    assert fitted(TABLE.assign(id=ids // 2), id="id")["rows"]["used"] == 38


def test_a_rival_s_missing_values_cost_the_main_analysis_no_row():
    results = fitted(TABLE.assign(z=TABLE.z.mask(TABLE.x < 10)), compare={"With z": ["x", "g", "z"]})
    assert (results["rows"]["used"], results["compare"]["rows"]) == (40, 30)
    assert results["compare"]["models"][0]["predictors"] == ["x", "g", "z"]
    assert results["compare"]["main"]["aic"] == fitted(TABLE.tail(30))["fit"]["aic"]
