"""The verdict on missed visits, and the picture and table of those seen."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.scenarios.dropout import cohort, trial
from report_pipeline import analyse

TRIAL = {
    "outcome": "y",
    "predictors": ["arm", "visit", {"interaction": ["arm", "visit"]}],
    "exposure": "arm",
    "id": "id",
    "primary": {"compare": ["Drug", "Control"], "at": {"visit": "V05"}},
}


def with_blank_rows(rows):
    visits = rows[["id", "arm"]].drop_duplicates().merge(rows[["visit"]].drop_duplicates(), how="cross")
    return visits.merge(rows, how="left")


@pytest.mark.parametrize("layout", [pd.DataFrame, with_blank_rows, lambda rows: rows.sample(frac=1, random_state=1)])
def test_dropout_that_moves_the_answer_warns_with_the_answer_that_time_gives(layout):
    rows = layout(trial(np.random.default_rng(1), 400, pull=0.4))
    plain, mixed = analyse(rows, **TRIAL).to_dict(), analyse(rows, **TRIAL, time="visit").to_dict()
    check = plain["checks"]["missing_data"]
    assert (check["verdict"], check["measures"]["entry"]) == ("warning", "visit")
    assert check["refit"]["changed"][0]["estimate"] == pytest.approx(mixed["primary"]["estimate"])
    assert plain["primary"]["reported"]["ci_low"] > -4
    assert mixed["primary"]["reported"]["ci_low"] < -4 < mixed["primary"]["reported"]["ci_high"]
    assert mixed["verdict"] == "sound"


@pytest.mark.parametrize("layout", [pd.DataFrame, with_blank_rows])
def test_dropout_by_chance_is_a_note_whether_rows_are_blank_or_absent(layout):
    rows = trial(np.random.default_rng(2), 200, pull=0, gaps=0.3)
    check = analyse(layout(rows), **TRIAL).to_dict()["checks"]["missing_data"]
    assert check["verdict"] == "note"
    assert check["measures"]["missed"] == pytest.approx(1 - len(rows) / 1000)


@pytest.mark.parametrize("keys", [{"id": "id"}, {"cluster": "id"}, {"id": "id", "order_by": "years"}])
def test_dropout_is_seen_where_subjects_have_times_of_their_own(keys):
    check = analyse(cohort(np.random.default_rng(3), 300), outcome="y", predictors=["years"], **keys).to_dict()
    assert check["checks"]["missing_data"]["reason"] == "dropout_moves_answer"


def test_groups_whose_size_follows_the_outcome_are_not_taken_for_dropout():
    rng = np.random.default_rng(4)
    sizes = rng.integers(2, 12, 80)
    litter = np.repeat(np.arange(80), sizes)
    rows = pd.DataFrame({"id": litter, "dose": rng.normal(size=len(litter))})
    rows["y"] = rows.dose - sizes[litter] + rng.normal(size=len(litter))
    assert (
        analyse(rows, outcome="y", predictors=["dose"], id="id").to_dict()["checks"]["missing_data"]["verdict"] == "ok"
    )


def seen(results):
    return np.array([visit["seen"] for visit in results.to_dict()["attendance"]["visits"]], dtype=float)


def test_the_numbers_seen_are_subjects_by_visit_and_group():
    rows = trial(np.random.default_rng(5), 120)
    assert np.array_equal(
        seen(analyse(with_blank_rows(rows), **TRIAL, time="visit")), pd.crosstab(rows.visit, rows.arm)
    )


def test_a_subject_counts_once_in_a_stretch_of_time():
    rows = cohort(np.random.default_rng(6), 150, visits=14, pull=0)
    results = analyse(rows, outcome="y", predictors=["years"], id="id", time="years", privacy={"min_count": 0})
    assert results.to_dict()["attendance"]["visits"][1] == {
        "value": 2,
        "until": 4,
        "seen": [rows.query("2 <= years < 4").id.nunique()],
    }


@pytest.mark.parametrize("individuals", ["show", "hide"])
@pytest.mark.parametrize("numeric", [False, True])
def test_no_total_gives_back_a_small_number_seen(numeric, individuals):
    rows = trial(np.random.default_rng(7), 80, pull=0)
    rows = rows.drop(rows.query("visit == 'V04' and arm == 'Control'").index[3:])
    keys = TRIAL | {"primary": None, "time": "visit", "privacy": {"individuals": individuals}}
    results = analyse(rows.assign(visit=rows.visit.str[1:].astype(int)) if numeric else rows, **keys)
    hidden = np.isnan(seen(results))
    assert hidden[3, 0] and not hidden.all()
    assert 1 not in (*hidden.sum(axis=0), *hidden.sum(axis=1))
    assert "A dash is a number withheld." in results._repr_html_()


def test_a_control_chart_expects_of_those_who_came_what_such_subjects_had_before():
    rows = trial(np.random.default_rng(8), 400, pull=0.4)
    rows["enrolled"] = pd.Timestamp("2025-01-01") + pd.to_timedelta(rows.id, "D")
    keys = TRIAL | {"period": {"column": "enrolled", "every": "month"}}
    plain, mixed = (analyse(rows, **keys, time=time).to_dict()["over_time"] for time in (None, "visit"))
    assert mixed == plain and mixed["periods"][-2]["expected"] is not None
