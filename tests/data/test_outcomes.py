"""How an outcome's kind and its events are read."""

import numpy as np
import pandas as pd
import pytest

from report_pipeline.config.schema import Study
from report_pipeline.data.load import dataset_from_frame
from report_pipeline.errors import PipelineError
from report_pipeline.model.design.events import event_counts, require_events
from report_pipeline.model.design.selection import select_rows

SURVIVAL = {"kind": "time_to_event", "status": "s"}


def read(outcome, sections=None, **columns):
    frame = pd.DataFrame({name: values * 5 for name, values in columns.items()})
    study = Study.model_validate({"model": {"outcome": outcome, "predictors": ["x"]}, **(sections or {})})
    dataset = dataset_from_frame(frame.assign(x=np.sin(frame.index)), study)
    model = study.settled(dataset.outcomes).model
    sample = select_rows(dataset, model, model.columns).sample
    require_events(sample, model.outcome)
    return model.outcome, sample


@pytest.mark.parametrize(
    ("outcome", "values"),
    [
        ("y", ["No", "Yes", "no"]),
        ("y", [0, 1, 0]),
        ("y", [False, True, False]),
        ({"column": "y", "kind": "binary"}, [0, 1, 0]),
        ({"column": "y", "event": 1}, [2, 1, 2]),
        ({"column": "y", "event": "died"}, ["Alive", "Died", "Alive"]),
    ],
)
def test_a_binary_outcome_becomes_zero_and_one(outcome, values):
    settled, sample = read(outcome, y=values)
    assert settled.kind == "binary" and sample.columns["y"].tolist() == [0, 1, 0] * 5


@pytest.mark.parametrize(
    ("kind", "cells", "derived", "meant"),
    [("binary", ["x", None], "not is_missing(a)", [1, 0]), ("count", [1, None, 2], "coalesce(a, 0)", [1, 0, 2])],
)
def test_blanks_can_be_made_to_mean_none(kind, cells, derived, meant):
    sample = read({"column": "y", "kind": kind}, {"derive": {"y": derived}}, a=cells)[1]
    assert sample.columns["y"].tolist() == meant * 5


def test_a_1_that_is_labelled_censored_is_not_the_event():
    with pytest.raises(PipelineError, match="event: Dead"):
        read(
            {"column": "y", **SURVIVAL},
            {"variables": {"s": {"levels": {0: "Dead", 1: "Censored"}}}},
            y=[1, 2],
            s=[0, 1],
        )


def test_other_numbers_are_a_measurement():
    assert read("y", y=[1, 2, 1])[0].kind == read({"column": "y", "kind": "measurement"}, y=[0, 1])[0].kind


def test_a_status_reaches_the_sample_and_counts_towards_complete_rows():
    outcome = {"column": "y", "kind": "time_to_event", "status": "s", "event": "died", "competing": "moved"}
    settled, sample = read(outcome, y=[1, 2, 3, 4], s=["Died", "Moved", "Alive", None])
    assert sample.columns["s"].tolist() == [1, 2, 0] * 5 and event_counts(sample, settled) == (5, 10)


@pytest.mark.parametrize(
    ("outcome", "columns", "message"),
    [
        ({"kind": "binary"}, {"y": [1, 2]}, "1 and 2"),
        ({}, {"y": ["Alive", "Died"]}, "never guessed"),
        ({}, {"y": ["yes", "no", "yes", "no", "maybe"]}, "'maybe' is a third value"),
        ({"event": "Dead"}, {"y": ["Alive", "Died"]}, "not a value"),
        ({"kind": "binary"}, {"y": [0, 0]}, "no events"),
        ({"kind": "count"}, {"y": [0, 1.5]}, "not a count"),
        ({"kind": "count"}, {"y": [3, -2, 1]}, "not a count"),
        ({"kind": "count", "follow_up": "t"}, {"y": [0, 2], "t": [0, 1]}, "zero or less"),
        ({"kind": "time_to_event", "status": "s"}, {"y": [1, 2], "s": [1, 2]}, "1 and 2"),
        ({"kind": "time_to_event", "status": "s"}, {"y": [0, 2], "s": [1, 0]}, "zero or less"),
        ({}, {"y": ["Yes", None]}, "If that means none"),
        ({"kind": "count"}, {"y": [1, 1, 2, None]}, "If that means none"),
        ({**SURVIVAL, "event": "x"}, {"y": [1, 2], "s": ["x", None]}, "If that means none"),
        ({**SURVIVAL, "event": "Dead"}, {"y": [1, 2, 3], "s": ["Dead", "Alive", "Died"]}, "'Died' may be another word"),
        (SURVIVAL, {"y": [1, None, 3], "s": [1, 0, 1]}, "Everyone needs a time"),
        (SURVIVAL, {"y": [1, 2], "s": ["2021-03-15", None]}, "not is_missing(s)"),
        ({**SURVIVAL, "status": "alive"}, {"y": [1, 2], "alive": ["Yes", "No"]}, "event: 'No'"),
    ],
)
def test_bad_input_is_refused(outcome, columns, message):
    with pytest.raises(PipelineError) as caught:
        read({"column": "y", **outcome}, **columns)
    assert message in caught.value.full
