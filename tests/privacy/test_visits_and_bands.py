"""Counts by visit, and the points at which a column is cut."""

import json

import numpy as np
import pandas as pd
import pytest

from report_pipeline import analyse
from tests.privacy.studies import HIDE, page_text

TRIAL = {
    "outcome": "score",
    "predictors": ["arm", "visit", {"interaction": ["arm", "visit"]}],
    "exposure": "arm",
    "id": "patient",
    "time": "visit",
    "design": "randomised",
    "privacy": HIDE,
}


def trial(*groups):
    """Each group is an arm, a sex, the visits that its patients came to, and how many they are."""
    patients = [(arm, sex, visits) for arm, sex, visits, count in groups for _ in range(count)]
    rows = [(f"P{n}", arm, sex, f"V{at + 1}") for n, (arm, sex, visits) in enumerate(patients) for at in range(visits)]
    frame = pd.DataFrame(rows, columns=["patient", "arm", "sex", "visit"])
    return frame.assign(score=np.random.default_rng(0).normal(50, 5, len(frame)).round(1))


@pytest.mark.parametrize(("missed", "total"), [(0, None), (12, 21)])
def test_a_visits_total_is_withheld_where_the_other_arm_came_to_every_visit(missed, total):
    first = [("A", "F", 4, 30 - missed), ("A", "F", 2, missed)]
    frame = trial(*first, ("B", "F", 4, 3), ("B", "F", 3, 12), ("B", "F", 2, 8), ("B", "F", 1, 7))
    counts = analyse(frame, **TRIAL).to_dict()["descriptives"][0]["counts"]["visit"]
    assert (counts["V1"], counts["V4"]) == (60, total)
    assert list(counts.values()).count(None) == (2 if total is None else 0)


def test_a_few_missed_visits_cost_the_rows_of_a_subgroup_and_not_the_baseline_counts():
    groups = [(arm, sex, 4, 20) for arm in "AB" for sex in "FM"]
    frame = trial(*groups, ("A", "F", 3, 1), ("A", "M", 2, 6), ("B", "F", 2, 7), ("B", "M", 2, 8))
    found = analyse(frame, **TRIAL, subgroups=["sex"]).to_dict()
    assert [arm["baseline"]["counts"]["sex"] for arm in found["arms"]] == [{"F": 21, "M": 26}, {"F": 27, "M": 28}]
    # Four visits for each of arm A's 21 women, less their 83 rows, would tell that one woman missed one.
    assert ": 83," not in json.dumps(found)


@pytest.mark.parametrize(("count", "shown"), [(13, False), (41, True)])
def test_the_cut_points_of_small_bands_are_withheld(count, shown):
    chance = np.random.default_rng(1)
    frame = pd.DataFrame({"age": chance.uniform(20, 90, count).round(2), "sbp": chance.normal(130, 9, count).round()})
    derive = {"band": {"cut": "age", "quantiles": 4}}
    found = analyse(frame, outcome="sbp", predictors=["band"], derive=derive, privacy=HIDE)
    points = [f"{point:g}" for point in np.quantile(frame["age"], [0.25, 0.5, 0.75])]
    for text in (page_text(found), json.dumps(found.to_dict()["preparation"])):
        assert [point in text for point in points] == [shown] * 3
