"""`describe` adds columns to the descriptive tables, and to no model."""

import numpy as np
import pandas as pd
import pytest

from report_pipeline import PipelineError, analyse
from tests.privacy.studies import page_text

MODEL = {"outcome": "y", "predictors": ["arm"], "exposure": "arm"}


@pytest.fixture
def frame():
    rng = np.random.default_rng(3)
    frame = pd.DataFrame({"arm": ["A", "B"] * 100, "y": rng.normal(size=200), "day": rng.permutation(200)})
    frame["height"] = rng.normal(170, 9, 200).round()
    frame["smoker"] = rng.choice(["No", "Yes"], 200)
    frame.loc[:19, "y"] = np.nan
    frame.loc[10:39, ["height", "smoker"]] = np.nan
    return frame


@pytest.mark.parametrize("more", [{}, {"order_by": "day"}, {"impute": {"times": 5}}])
def test_described_columns_cost_no_rows_and_match_pandas(frame, more, tmp_path):
    analysis = analyse(frame, describe=["height", "smoker", "arm"], **MODEL, **more)
    found = analysis.to_dict()
    assert found["coefficients"] == analyse(frame, **MODEL, **more).to_dict()["coefficients"]
    assert {column["name"]: column["missing"] for column in found["described"]} == {"height": 30, "smoker": 30}
    used = frame if "impute" in more else frame.dropna(subset="y")
    for group in found["descriptives"][1:]:
        own = used[used.arm == group["level"]]
        assert group["numeric"]["height"]["mean"] == pytest.approx(own.height.mean())
        assert group["counts"]["smoker"] == own.smoker.value_counts().to_dict()
    analysis.save(tmp_path / "report.html")
    assert "smoker" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_trial_describes_everyone_randomised(frame):
    data = {"where": [{"column": "day", "below": 150}]}
    for arm in analyse(frame, describe=["height"], design="randomised", data=data, **MODEL).to_dict()["arms"]:
        own = frame[frame.arm == arm["baseline"]["level"]]
        assert arm["baseline"]["numeric"]["height"]["mean"] == pytest.approx(own.height.mean())
        assert arm["missing"]["height"] == 15


def test_a_column_that_few_have_is_withheld(frame):
    frame.loc[43:, "height"] = np.nan
    for group in analyse(frame, describe=["height"], **MODEL).to_dict()["descriptives"]:
        assert group["numeric"]["height"]["mean"] is None


@pytest.mark.parametrize("model", [{"id": "name"}, {}])
def test_an_identifier_is_refused(frame, model):
    with pytest.raises(PipelineError, match="name"):
        analyse(frame.assign(name=[f"P{row}" for row in range(200)]), describe=["name"], **MODEL, **model)


def test_a_patient_counts_once_in_what_is_fixed_for_them():
    visits = np.repeat([6, 2], [10, 20])
    frame = pd.DataFrame({"patient": np.arange(30), "sex": np.repeat(["F", "M"], [10, 20]), "age": np.arange(40.0, 70)})
    frame = frame.loc[frame.index.repeat(visits)].reset_index(drop=True)
    frame["dose"], frame["sbp"] = np.random.default_rng(0).normal(100, 10, (2, 100))
    analysis = analyse(frame, outcome="sbp", predictors=["dose", "sex", "age"], id="patient", subjects="patients")
    (everyone,) = analysis.to_dict()["descriptives"]
    assert (everyone["n"], everyone["counts"]["sex"], everyone["per_subject"]) == (
        100,
        {"F": 10, "M": 20},
        ["sex", "age"],
    )
    assert everyone["numeric"]["age"]["mean"] == 54.5
    assert everyone["numeric"]["dose"]["mean"] == pytest.approx(frame["dose"].mean())
    assert "100 visits of the 30 patients" in page_text(analysis) and "F 10 (33.3%)" in page_text(analysis)
