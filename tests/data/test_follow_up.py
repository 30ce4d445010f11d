"""Censored times are not taken for a measurement, and `init` drafts their kind."""

import re

import numpy as np
import pandas as pd
import pytest
import yaml

from report_pipeline import analyse
from report_pipeline.data.inspect.draft import draft_config
from report_pipeline.errors import DataError


def study(time, status, values=(0, 1)):
    rng = np.random.default_rng(1)
    return pd.DataFrame({time: rng.integers(1, 900, 80), status: rng.choice(values, 80), "x": rng.normal(size=80)})


@pytest.mark.parametrize(
    ("time", "status"),
    [
        ("time", "status"),
        ("os_months", "vital_status"),
        ("futime", "fustat"),
        ("DaysToRelapse", "relapsed"),
        ("t", "event"),
    ],
)
def test_censored_times_stop_the_run_and_both_remedies_work(time, status):
    frame = study(time, status)
    with pytest.raises(DataError, match="time_to_event") as stopped:
        analyse(frame, outcome=time, predictors=["x"])
    survival, measured = map(yaml.safe_load, re.findall(r"`(\{.*?\})`", str(stopped.value)))
    assert analyse(frame, outcome=survival, predictors=["x"]).to_dict()["rows"]["events"] == frame[status].sum()
    assert analyse(frame, outcome=measured, predictors=["x"]).to_dict()["fit"]["r_squared"] < 1


def test_a_status_is_known_by_its_values_whatever_its_name_and_a_log_does_not_help():
    with pytest.raises(DataError, match="time_to_event"):
        analyse(
            study("days", "result", ("Alive", "Dead")), outcome={"column": "days", "transform": "log"}, predictors=["x"]
        )


def test_the_status_is_seen_among_the_many_columns_of_a_large_table():
    rng = np.random.default_rng(0)
    columns = {f"lab{number}": rng.integers(0, 9, 60_000) for number in range(8)}
    frame = pd.DataFrame(columns | {"days": rng.integers(1, 900, 60_000), "died": rng.integers(0, 2, 60_000)})
    with pytest.raises(DataError, match="time_to_event"):
        analyse(frame, outcome="days", predictors=["lab0"])


@pytest.mark.parametrize(
    ("time", "other"),
    [("time", "sex"), ("time", "smoking_status"), ("age_years", "died"), ("reaction_time", "status"), ("year", "died")],
)
def test_a_plain_time_is_a_measurement(time, other):
    assert analyse(study(time, other), outcome=time, predictors=["x"]).to_dict()["survival"] is None


def test_a_race_whose_drop_outs_have_no_time_is_a_measurement():
    frame = study("time", "status", ("Finished", "Finished", "Retired"))
    frame["time"] = frame.time.where(frame.status == "Finished")
    assert analyse(frame, outcome="time", predictors=["x"]).to_dict()["survival"] is None


def test_a_column_named_censored_is_not_taken_to_mark_the_event():
    outcome, frame = {"column": "time", "status": "censored"}, study("time", "censored")
    with pytest.raises(DataError, match="event: '0'"):
        analyse(frame, outcome=outcome, predictors=["x"])
    found = analyse(frame, outcome=outcome | {"event": 0}, predictors=["x"]).to_dict()
    assert found["rows"]["events"] == (frame.censored == 0).sum()


@pytest.mark.parametrize(("values", "event"), [((1, 2), "2"), (("Alive", "Died", "Transplant"), "Died")])
def test_init_drafts_a_time_to_an_event(tmp_path, values, event):
    frame = study("days", "status", values)
    frame.to_csv(tmp_path / "study.csv", index=False)
    model = yaml.safe_load(draft_config(tmp_path / "study.csv"))["model"]
    assert model["outcome"] == {"column": "days", "kind": "time_to_event", "status": "status", "event": event}
    assert model["predictors"] == ["x"] and analyse(frame, **model).to_dict()["survival"]


@pytest.mark.parametrize(
    ("name", "values", "drafted"),
    [
        ("died", (0, 1), {"column": "died", "kind": "binary"}),
        ("Outcome", ("No", "Yes"), {"column": "Outcome", "kind": "binary"}),
        ("discharge", ("Alive", "Dead"), {"column": "discharge", "kind": "binary", "event": "Dead"}),
        ("smoker", (0, 1), "x"),
    ],
)
def test_init_drafts_a_yes_or_no_outcome_that_is_named_as_one(tmp_path, name, values, drafted):
    frame = study("days", name, values).drop(columns="days")
    frame.to_csv(tmp_path / "study.csv", index=False)
    model = yaml.safe_load(draft_config(tmp_path / "study.csv"))["model"]
    assert model["outcome"] == drafted
    assert bool(analyse(frame, **model).to_dict()["rows"]["events"]) == (drafted != "x")
