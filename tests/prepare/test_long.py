"""`to_long`: a row for each visit from a column for each."""

import numpy as np
import pandas as pd
import pytest

from report_pipeline import analyse

WIDE = "id,x,y0,y6,w6\nA,1,10,13,70\nB,2,21,,72\nC,4,12,35,75\n"
LONG = {"to_long": {"time": "month", "columns": {"w": {"w6": 6}, "y": {"y0": 0, "y6": 6}}}}
MODEL = {"predictors": ["x", "month", "w", "y0"]}


def test_it_gives_what_melting_gives(study):
    dataset = study.save(main=WIDE).dataset(data=LONG, model=MODEL)
    wide = pd.read_csv(study.folder / "main.csv")
    melted = wide.melt(["id", "x"], ["y0", "y6"]).sort_values(["id", "variable"])
    np.testing.assert_array_equal(dataset.frame[["x", "y"]], melted[["x", "value"]])
    np.testing.assert_array_equal(dataset.frame["w"], [np.nan, 70, np.nan, 72, np.nan, 75])
    assert list(dataset.frame["y0"]) == [10, 10, 21, 21, 12, 12]
    assert list(dataset.frame["month"]) == ["0", "6"] * 3
    assert list(dataset.roles["id"]) == [0, 0, 1, 1, 2, 2]
    assert dataset.rows_read == 6
    assert [dataset.source.row_name(row) for row in dataset.frame.index[1:3]] == ["row 2", "row 3"]


def test_times_keep_their_order_unless_they_are_declared_numbers(study):
    data = {"to_long": {"time": "month", "columns": {"y": {"y6": 6, "y0": 0}}}}
    study.save(main=WIDE)
    assert study.dataset(data=data, model={"predictors": "month"}).variables["month"].levels == ("6", "0")
    numeric = {"month": {"type": "numeric"}}
    assert study.values("month", data=data, model={"predictors": "month"}, variables=numeric) == [6, 0] * 3


@pytest.mark.parametrize("cell", ["lost", "9999"])
@pytest.mark.parametrize("declared", ["y", "y6"])
def test_a_bad_cell_is_named_as_the_file_has_it(study, cell, declared):
    study.save(main=WIDE + f"D,3,14,{cell},71\nE,5,17,19,70\n")
    assert f"column 'y6', row 5: '{cell}'" in study.refusal(data=LONG)
    assert study.values("y", data=LONG, variables={declared: {"missing": cell}})[6:8] == [14, None]


def test_it_follows_stacking_and_joining_and_precedes_derive_and_where(study):
    study.save(a="id,x,y\nA,1,10\nB,2,21\n", b="id,x,y\nC,4,12\n", later="id,y\nC,35\nA,13\n")
    data = {
        "path": ["a.csv", "b.csv"],
        "stack": "site",
        "join": {"path": "later.csv", "by": "id", "prefix": "later_"},
        "to_long": {"time": "visit", "columns": {"y": {"y": "first", "later_y": "second"}}},
        "where": {"column": "visit", "equals": "second"},
    }
    derive = {"start": {"value_of": "y", "where": {"column": "visit", "equals": "first"}, "by": "id"}}
    dataset = study.dataset(data=data, derive=derive, model={"predictors": ["start", "site"]})
    np.testing.assert_array_equal(dataset.frame[["y", "start"]], [[13, 10], [np.nan, 21], [35, 12]])
    assert dataset.source.row_name(dataset.frame.index[-1]) == "row 2 of b.csv"
    assert (dataset.source.joins[0].matched, dataset.exclusions[0].rows) == (2, 3)


def test_a_totals_row_is_found_in_the_wide_table(study):
    dataset = study.save(main=WIDE + "Total,7,43,48,217\n").dataset(data=LONG)
    assert (len(dataset.frame), dataset.exclusions[0].cause) == (6, "totals")


def test_two_columns_cannot_share_a_time(study):
    data = {"to_long": {"time": "month", "columns": {"y": {"y0": 0, "y6": 0}}}}
    assert "a time of its own" in study.save(main=WIDE).refusal(data=data)


def test_the_analysis_equals_that_of_the_long_table():
    rng = np.random.default_rng(0)
    wide = pd.DataFrame(rng.normal(size=(30, 4)) + rng.normal(size=(30, 1)), columns=["x", "a", "b", "c"])
    wide.loc[6, ["x", "b"]] = 4.5, -30.5
    layout = {"time": "visit", "columns": {"y": {name: name for name in "abc"}}}
    ours = analyse(wide, outcome="y", predictors=["x", "visit"], data={"to_long": layout}).to_dict()
    long = wide.reset_index().melt(["index", "x"], var_name="visit", value_name="y")
    theirs = analyse(long, outcome="y", predictors=["x", "visit"], id="index").to_dict()
    errors = [[term["reported"]["std_error"] for term in each["coefficients"]] for each in (ours, theirs)]
    np.testing.assert_allclose(*errors)
    assert ours["checks"]["influence"]["measures"]["row_numbers"] == [7]


def test_settings_for_one_gathered_column_count_for_the_whole(study):
    rows = "".join(f"{i},{120 + i * 7 % 13},{118 + i * 5 % 11}\n" for i in range(20))
    study.save(main=f"x,y0,y6\n{rows}20,>180,999\n")
    data = {"to_long": {"time": "month", "columns": {"y": {"y0": 0, "y6": 6}}}}
    variables = {"y0": {"limits": "value"}, "y6": {"valid": 999}}
    dataset = study.dataset(data=data, model={"predictors": "y0"}, variables=variables)
    assert list(dataset.frame["y"][-2:]) == [180, 999]
    assert [(limits.label, limits.above) for limits in dataset.source.limits] == [("y", 1), ("y0", 1)]


def weighed(seed):
    rng = np.random.default_rng(seed)
    first = rng.normal(80, 12, 20)
    return pd.DataFrame({"x": rng.integers(30, 70, 20), "y0": first, "y6": first + rng.normal(-3, 3, 20)}).round(1)


WEIGHTS = {"to_long": {"time": "month", "columns": {"y": {"y0": 0, "y6": 6}}}}


def test_a_visit_in_another_unit_is_queried_and_the_remedies_work(study):
    wide = weighed(0)
    study.save(main=wide.eval("y6 = y6 * 2.2").to_csv(index=False))
    assert "column 'y6', row 2" in study.refusal(data=WEIGHTS)
    assert len(study.dataset(data=WEIGHTS, variables={"y": {"differs_by_file": True}}).frame) == 40
    converted = study.values("kg", data=WEIGHTS, derive={"kg": "if(month == 6, y / 2.2, y)"}, model={"outcome": "kg"})
    assert converted == pytest.approx(wide[["y0", "y6"]].to_numpy().ravel())


def test_a_large_effect_of_treatment_is_no_change_of_unit(study):
    wide = weighed(0).assign(y6=lambda frame: frame["y0"] * np.geomspace(0.01, 0.3, 20))
    assert len(study.save(main=wide.to_csv(index=False)).dataset(data=WEIGHTS).frame) == 40


def test_a_visit_in_other_codes_is_queried(study):
    study.save(main=weighed(0).assign(y0=[0, 1] * 10, y6=[1, 2] * 10).to_csv(index=False))
    assert "'2' is not found in 'y0'" in study.refusal(data=WEIGHTS)


def test_stacked_files_are_compared_at_each_visit(study):
    files = {"a": weighed(0), "b": weighed(1), "c": weighed(2).eval("y6 = y6 * 2.2")}
    study.save(**{name: frame.to_csv(index=False) for name, frame in files.items()})
    assert "c.csv: column 'y6'" in study.refusal(data={**WEIGHTS, "path": "*.csv", "stack": "site"})


def test_a_later_visit_of_nothing_but_zeros_is_queried(study):
    study.save(main=weighed(0).assign(y6=0).to_csv(index=False))
    assert "is 0 throughout this column" in study.refusal(data=WEIGHTS)


def test_the_times_may_stand_under_the_name_of_the_measure(study):
    study.save(main=",SBP,,DBP,\nx,0,6,0,6\n1,140,131,90,85\n2,152,150,95,88\n4,133,120,80,82\n")
    data = {"to_long": {"time": "week", "columns": {"y": {"SBP 0": 0, "SBP 6": 6}}}}
    assert study.values("y", data=data) == [140, 131, 152, 150, 133, 120]


def test_a_cell_that_the_outcome_cannot_have_is_named_in_its_own_column(study):
    study.save(main="x,y0,y6\n1,0,2\n2,3,1.5\n4,1,0\n")
    outcome = {"outcome": {"column": "y", "kind": "count"}}
    assert "column 'y6', row 3: '1.5' is negative or a fraction" in study.refusal(data=WEIGHTS, model=outcome)
