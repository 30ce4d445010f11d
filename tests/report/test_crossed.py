"""Each kind of outcome with each question, design and further analysis gives a whole, clean report."""

import re

import numpy as np
import pytest

from report_pipeline import analyse
from tests.report.crossed import OUTCOMES, QUESTIONS, crossed, table, words

FRAME = table(np.random.default_rng(5), 300, 1)


def told(frame=FRAME, **settings):
    return words(analyse(frame, **settings)._results)


@pytest.mark.parametrize("seed", range(50))
def test_any_crossing_is_worded(seed):
    name, frame, settings = crossed(seed)
    said = told(frame, **settings)
    assert not re.search(r"\b(nan|inf)\b|[^|] None\b|\(\)|Finding\(|Variable\(", "\n".join(said.values()))
    if name.startswith(("binary", "count", "survival")):
        assert not re.search("averaged|R²|mean of all", said["summary"].partition("secondary outcome")[0])


def test_a_cox_model_is_tested_against_one_nested_in_it():
    found = analyse(FRAME, outcome=OUTCOMES["survival"], predictors=["arm", "age"], compare={"Crude": ["arm"]})
    nested = found._results.compared.models[0].nested
    assert nested.p_value == pytest.approx(found.to_dict()["coefficients"][-1]["classical"]["p_value"])


@pytest.mark.parametrize("kind", ["measurement", "count"])
def test_one_figure_has_no_direction_to_hold(kind):
    variations = {
        "Most": {"where": [{"column": "age", "above": 42}]},
        "Few": {"where": [{"column": "score", "above": 55}, {"column": "age", "above": 66}]},
    }
    said = told(outcome=OUTCOMES[kind], predictors=[], sensitivity=variations)["summary"]
    assert "the figure changed under “Few” (" in said and "); the answer held under “Most”" in said


def test_a_sensitivity_table_of_mixed_scales_is_not_headed_by_one_of_them():
    said = told(outcome=OUTCOMES["survival"], **QUESTIONS["trial"], sensitivity={"Other": {"outcome": "score"}})
    assert "Analysis | n | Estimate (95% CI) |" in " ".join(said["results"].split())


def test_a_difference_in_differences_is_not_called_a_risk_ratio():
    said = told(outcome="ill", **QUESTIONS["differs_by"])["summary"]
    assert "had they changed alike, the ratio was" in said and "risk ratio" not in said


def test_undeclared_groups_give_their_correlation():
    frame = (
        table(np.random.default_rng(0), 400, 3).rename(columns={"patient": "subject"}).drop(columns=["ward", "clinic"])
    )
    frame["y"] = np.repeat(np.random.default_rng(1).normal(size=400), 3) + np.random.default_rng(2).normal(size=1200)
    check = analyse(frame, outcome="y", predictors=["arm"])._results.checks["independence"]
    assert check.measures["correlation"] == pytest.approx(0.5, abs=0.08)


def test_subgroups_of_risks_say_which_scale_is_tested():
    assert "test compares odds ratios" in told(outcome="ill", **QUESTIONS["trial"], subgroups=["sex"])["results"]


def test_models_with_and_without_a_c_statistic_share_their_columns():
    said = told(outcome=OUTCOMES["survival"], predictors=[], compare={"Age": ["age"]})["results"]
    assert re.search(r"Age( \| [\d.,]+){3} \| χ²", " ".join(said.split()))


def test_one_figure_from_the_complete_rows_is_neither_higher_nor_lower():
    frame = FRAME.assign(score=FRAME["score"].mask(FRAME.index < 40))
    said = told(frame, outcome="score", predictors=[], impute={"times": 5, "using": ["age"]})["summary"]
    assert "complete rows alone" in said and "higher" not in said


def test_a_rate_without_an_interval_has_three_digits():
    frame = FRAME.assign(fits=FRAME["fits"] * (FRAME["arm"] == "Control"))
    said = told(frame, outcome=OUTCOMES["count"], predictors=["arm"], cluster="ward")
    assert re.search(r"\| 0 \| \d\d\.\d \|", said["results"])


def test_an_arm_without_events_is_not_called_unclear():
    frame = FRAME.assign(fits=FRAME["fits"] * (FRAME["arm"] == "Control"))
    assert (
        "For arm, the data do not" not in told(frame, outcome=OUTCOMES["count"], predictors=["age", "arm"])["summary"]
    )
