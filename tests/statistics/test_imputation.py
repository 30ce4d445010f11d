"""Multiple imputation, against R's mice (see make_weighted.R and make_imputed.R) and against simulated truth."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from benchmarks.design_coverage import imputed
from report_pipeline import PipelineError, analyse
from report_pipeline.analyses.one_model import analyse_model
from report_pipeline.config.load import validated
from report_pipeline.config.schema import Study
from report_pipeline.data.load import dataset_from_frame
from report_pipeline.model.imputation import pooled

HERE = Path(__file__).parent
R = json.loads((HERE / "weighted.json").read_text())
DATA = pd.read_csv(HERE / "survey.csv")
MAIN = ["age", "gappy", "arm"]


def analysed(frame=DATA, **settings):
    return analyse(frame, **{"outcome": "y", "predictors": MAIN, "impute": {"times": 5}, **settings})


def fitted(frame=DATA, **settings):
    return analysed(frame, **settings).to_dict()


def column(results, key):
    return [one[key] if key == "estimate" else one["classical"][key] for one in results["coefficients"]]


def test_pooling_is_that_of_mice_on_the_same_completed_data(monkeypatch):
    def from_r(sample, model, settings):
        for values in R["five"]["values"]:
            completed = sample.columns["gappy"].copy()
            completed[sample.gaps["gappy"]] = values
            yield sample.with_column(sample.variables["gappy"], completed)

    monkeypatch.setattr(pooled, "completed_samples", from_r)
    results = fitted()
    for key in ("estimate", "std_error", "df", "missing_information"):
        assert column(results, key) == approx(R["five"][key]), key
    single = results["coefficients"][2]["reported"]
    assert results["anova"][1]["reported"]["p_value"] == approx(single["p_value"])


@pytest.mark.parametrize(
    ("case", "outcome", "predictors"),
    [
        ("pmm", "skewed", ["x", "z"]),
        ("by_group", "crossed", ["x", "z", "arm", {"interaction": ["x", "arm"]}]),
        ("curve_and_factor", "curved", [{"column": "x", "degree": 2}, "z", "grade"]),
    ],
)
def test_a_long_run_agrees_with_mice(case, outcome, predictors):
    expected = json.loads((HERE / "imputed.json").read_text())[case]
    frame = pd.read_csv(HERE / "imputed.csv")
    found = fitted(frame, outcome=outcome, predictors=predictors, exposure="z", impute={"times": 200})["coefficients"]
    misses = np.subtract([one["estimate"] for one in found], expected["estimate"]) / expected["std_error"]
    assert np.abs(misses).max() < 0.2
    assert [one["reported"]["std_error"] for one in found] == approx(expected["std_error"], rel=0.1)


def test_tied_rows_do_not_share_a_few_donors():
    """The arm alone says nothing more of a missing outcome, so the complete rows give the right standard error."""
    random = np.random.default_rng(5)
    frame = pd.DataFrame({"arm": random.choice(["a", "b"], 2000), "y": random.normal(size=2000)})
    frame.loc[:600, "y"] = np.nan
    filled, complete = (fitted(frame, predictors=["arm"], impute=impute) for impute in ({"times": 100}, False))
    assert column(filled, "std_error") == approx(column(complete, "std_error"), rel=0.08)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"predictors": ["age", "gappy", {"interaction": ["age", "gappy"]}]}, "imputed_product"),
        ({"predictors": ["arm", "gappy", {"interaction": ["arm", "gappy"]}]}, None),
        ({"frame": DATA.assign(y=DATA.y.mask(DATA.age > 65)), "predictors": ["age"]}, "no_donors"),
    ],
)
def test_it_warns_where_matching_flattens_the_answer(settings, reason):
    results = fitted(**settings)
    assert (results["imputation"]["weakness"] or {}).get("reason") == reason
    assert not reason or results["checks"]["missing_data"]["verdict"] == "warning"


@pytest.mark.parametrize(
    ("errors", "using", "reason"), [("fan", [], "imputed_curve"), ("fan", ["yy", "yz"], None), ("normal", [], None)]
)
def test_it_warns_where_a_straight_equation_finds_the_wrong_donors(errors, using, reason):
    """Under a fan the interaction is biased by about 0.05, which at this size is over a standard error."""
    frame, model, _, _ = imputed(np.random.default_rng(1), "by group", errors, 8000)
    results = fitted(
        frame.assign(yy=frame.y**2, yz=frame.y * frame.z),
        exposure="x",
        **model | {"impute": {"times": 20, "using": using}},
    )
    assert (results["imputation"]["weakness"] or {}).get("reason") == reason
    assert (results["checks"]["missing_data"]["verdict"] == "warning") == bool(reason)


def test_it_is_repeatable_and_the_seed_changes_it():
    first, again, other = (column(fitted(impute={"times": 5, "seed": seed}), "estimate") for seed in (1, 1, 2))
    assert first == again != other


def test_the_complete_cases_and_the_recorded_values_stand_beside_it():
    results, plain, known = fitted(), fitted(impute=False), DATA.gappy.notna()
    imputation = results["imputation"]
    assert (results["rows"]["used"], imputation["complete_rows"]) == (len(DATA), known.sum())
    assert [one["estimate"] for one in imputation["complete_case_coefficients"]] == approx(column(plain, "estimate"))
    assert results["descriptives"][0]["numeric"]["gappy"]["mean"] == approx(DATA.gappy.mean())
    assert imputation["imputed"]["gappy"]["n"] == (~known).sum()
    # The gaps are where the outcome, and so this predictor, is high.
    assert imputation["imputed"]["gappy"]["mean"] > imputation["observed"]["gappy"]["mean"] == approx(DATA.gappy.mean())
    for each in (results, plain):
        assert each["left_out"]["incomplete"]["y"]["mean"] == approx(DATA.y[~known].mean())
        assert each["left_out"]["complete"]["arm"]["shares"]["A"] == approx((DATA.arm[known] == "A").mean())


def test_without_gaps_nothing_changes():
    assert fitted(predictors=["age"])["coefficients"] == fitted(predictors=["age"], impute=False)["coefficients"]


def test_curves_interactions_and_levels_survive_where_complete_cases_are_biased():
    random, rows = np.random.default_rng(3), 6000
    x, arm = random.normal(size=rows), random.choice(["a", "b", "c"], rows)
    y = x + 0.5 * x**2 + 2 * (arm == "c") + x * (arm == "b") + 2 * random.normal(size=rows)
    lost = random.random((2, rows)) < np.where(y > 2, 0.6, 0.05)
    frame = pd.DataFrame({"y": y, "x": np.where(lost[0], np.nan, x), "arm": np.where(lost[1], None, arm)})
    predictors = [{"column": "x", "degree": 2}, "arm", {"interaction": ["x", "arm"]}]
    for impute, recovered in (({"times": 10}, True), (False, False)):
        results = fitted(frame, predictors=predictors, exposure="x", impute=impute)
        misses = np.subtract(column(results, "estimate"), [0, 1, 0.5, 0, 2, 1, 0]) / column(results, "std_error")
        assert (np.abs(misses).max() < 3) == recovered


def test_the_chain_settles_where_two_like_columns_are_missing_together():
    random = np.random.default_rng(4)
    a, b = random.normal(size=3000) + 0.2 * random.normal(size=(2, 3000))
    frame = pd.DataFrame({"a": a, "b": b, "y": a + 1.5 * random.normal(size=3000)})
    frame.loc[:900, ["a", "b"]] = np.nan
    results = fitted(frame, predictors=["a"], impute={"times": 10, "using": ["b"]})
    assert column(results, "estimate")[1] == approx(1, abs=0.07)


def test_extra_analyses_are_imputed_too():
    results = fitted(
        exposure="gappy",
        compare={"Crude": ["gappy"]},
        sensitivity={"Complete": {"impute": False}},
        subgroups=["arm"],
    )
    assert results["compare"]["rows"] == len(DATA) and results["compare"]["models"][0]["nested"]["df"] == 3
    assert results["sensitivity"][0]["rows"]["used"] == DATA.gappy.count()
    levels = results["subgroups"][0]["levels"]
    assert sum(level["rows"]["used"] for level in levels) == len(DATA)
    assert all(level["effects"][0]["reported"]["missing_information"] > 0 for level in levels)


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"cluster": "stratum"}, "with cluster.*Remove impute"),
        ({"survey": {"weights": "w"}}, "with survey.*Remove impute"),
        ({"id": "stratum"}, "'stratum' repeats"),
    ],
)
def test_what_it_cannot_do_properly_is_refused(settings, said):
    with pytest.raises(PipelineError, match=said):
        fitted(**settings)


def test_data_without_gaps_are_fitted_once_and_the_helping_columns_stay_out_of_the_results():
    frame = DATA.dropna(subset=["y", "age", "gappy"])
    model = {"outcome": "y", "predictors": ["age"], "impute": {"using": ["gappy"]}}
    study = validated(Study, {"model": model}, origin="test")
    analysis = analyse_model(dataset_from_frame(frame, study, None), study.model)
    assert analysis.checked.fit is analysis.fit
    assert list(analysis.fit.sample.columns) == ["y", "age"]
