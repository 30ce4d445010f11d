"""No small count, and no small group's mean, can be worked out from the figures that are shown."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog

from report_pipeline import analyse
from tests.privacy.studies import HIDE, RARE, analysed, page_text, patients


def from_table(table, **settings):
    cells = [(f"g{row}", f"v{column}") for (row, column), count in np.ndenumerate(table) for _ in range(count)]
    frame = pd.DataFrame(cells, columns=["group", "kind"])
    frame["y"] = np.random.default_rng(0).normal(size=len(frame))
    return analyse(frame, outcome="y", predictors=["group", "kind"], exposure="group", **settings).to_dict()


def published(found, shape):
    """Each count that is shown, with the cells that it adds up."""
    rows, columns = np.indices(shape)
    for group in found["descriptives"]:
        own = rows >= 0 if group["level"] is None else rows == int(group["level"][1:])
        yield own, group["n"]
        for name, places in (("group", rows), ("kind", columns)):
            for level, count in group["counts"][name].items():
                assert (count is None) == (group["shares"][name][level] is None)
                yield own & (places == int(level[1:])), count


@pytest.mark.parametrize("seed", range(25))
def test_a_linear_programme_cannot_pin_down_a_small_count(seed):
    rng = np.random.default_rng(seed)
    table = rng.choice([0, 1, 2, 4, 6, 15, 30], rng.integers(2, 6, 2), p=[0.08, 0.08, 0.05, 0.04, 0.25, 0.25, 0.25])
    table[0], table[:, 0] = np.maximum(table[0], 1), np.maximum(table[:, 0], 1)
    if seed % 3 == 0:
        table[-1] = np.eye(table.shape[1])[0] * 2
    known = [(cells.ravel(), count) for cells, count in published(from_table(table), table.shape) if count is not None]
    equations = {"A_eq": np.array([cells for cells, _ in known], float), "b_eq": [count for _, count in known]}
    rows, columns = np.indices(table.shape).reshape(2, -1)
    wanted = [*np.eye(table.size), *(rows == row for row in set(rows)), *(columns == column for column in set(columns))]
    for cells in (np.array(cells, float) for cells in wanted if 0 < cells @ table.ravel() < 5):
        assert -linprog(-cells, **equations).fun - linprog(cells, **equations).fun >= 1 - 1e-9


def test_one_small_cell_costs_three_more_and_a_full_table_nothing():
    table = np.array([[30, 20, 25], [15, 2, 40], [35, 10, 50]])
    hidden = [cells.argmax() for cells, count in published(from_table(table), table.shape) if count is None]
    assert hidden == [1, 2, 4, 5]
    assert from_table(table + 3)["privacy"]["withheld"] == {}
    assert from_table(table + 3, privacy={"min_count": 11})["privacy"]["withheld"]


def test_two_tiny_groups_do_not_cover_for_each_other():
    groups = from_table(np.array([[1, 0], [0, 1], [20, 20], [30, 30]]))["descriptives"]
    assert [group["n"] for group in groups] == [102, None, None, None, 60]
    assert [group["numeric"]["y"]["mean"] is None for group in groups] == [False, True, True, True, False]


def test_subjects_are_counted_and_not_their_rows():
    frame = patients(1, 60, rare=2, visits=6)
    settings = {"outcome": "sbp", "predictors": ["dx"], "exposure": "dx"}
    assert analyse(frame[["sbp", "dx"]], **settings).to_dict()["descriptives"][0]["counts"]["dx"][RARE] == 12
    assert analyse(frame, **settings, id="patient").to_dict()["descriptives"][0]["counts"]["dx"][RARE] is None


def test_the_mean_of_a_column_of_noughts_and_ones_is_a_count():
    found = analysed("two values", {}).to_dict()
    assert found["descriptives"][0]["numeric"]["rare"]["mean"] is None
    assert [pair["r"] is None for pair in found["correlations"]] == [True, False, True]


def test_a_small_arm_is_not_counted_in_the_flow_or_the_baseline_table():
    found = analysed("small arm", {}).to_dict()
    hidden = {group["level"] for group in found["descriptives"] if group["n"] is None}
    assert hidden == {RARE, "COPD"} == {arm["baseline"]["level"] for arm in found["arms"] if arm["analysed"] is None}
    assert hidden == {level for level, count in found["rows"]["exclusions"][0]["by_level"].items() if count is None}


def test_further_analyses_hide_what_the_main_one_hides():
    levels = analysed("trial", {}).to_dict()["subgroups"][1]["levels"]
    assert {level["name"] for level in levels if level["rows"]["used"] is level["rows"]["read"] is None} == {
        RARE,
        "COPD",
    }
    counts = analysed("levels", {}).to_dict()["compare"]["counts"]
    assert {level for level, count in counts.items() if count is None} == {RARE, "COPD"}


def test_one_patient_who_is_left_out_is_not_described():
    frame = patients(2, rare=5)
    frame.loc[0, "sbp"] = np.nan
    found = analyse(frame, outcome="sbp", predictors=["arm", "age"], exposure="arm", design="randomised").to_dict()
    assert found["rows"]["read"] - found["rows"]["used"] == 1
    assert found["left_out"]["incomplete"]["age"]["mean"] is None
    # The baseline table has everyone, so these would give the one patient's age by subtraction.
    assert all(arm["baseline"]["numeric"]["age"]["mean"] for arm in found["arms"])
    assert found["left_out"]["complete"]["age"]["mean"] is None
    groups = (*found["descriptives"], *found["primary_groups"])
    assert {group["level"] for group in groups if group["numeric"]["age"]["mean"] is None} == {None, frame["arm"][0]}


def test_the_page_says_what_is_withheld_and_which_key_shows_it():
    text = page_text(analysed("levels", {}))
    assert "fewer than 5 subjects are withheld" in text and "min_count: 0" in text
    assert f"Few rows have {RARE}" in text and "Only one row" not in text
    assert "individuals: show" not in text and "individuals: show" in page_text(analysed("line", HIDE))
    assert "withheld" not in page_text(analysed("few", {})).lower()


def test_a_funnel_has_no_point_for_a_small_level_and_says_so():
    analysis = analysed("funnel", {})
    (funnel,) = analysis.to_dict()["funnels"]
    assert {one["level"]: one["rows"] is None for one in funnel["levels"]} == {
        "Asthma": False,
        "COPD": True,
        "Gout": False,
    }
    assert "One more is too small to be shown" in page_text(analysis)
    assert "Withheld" in page_text(analysed("funnel of two", {}))
    assert all(effect.withheld for effect in analysed("funnel of two", HIDE)._results.relations[0].effects)


def test_a_tiny_data_set_keeps_its_size_and_its_fit():
    """NIST's NoInt2, with its certified R²."""
    frame = pd.DataFrame({"x": [4, 5, 6], "y": [3, 4, 4]})
    found = analyse(frame, outcome="y", predictors=["x"], intercept=False).to_dict()
    assert found["rows"]["used"] == 3
    assert found["fit"]["r_squared"] == pytest.approx(0.993348115299335)
