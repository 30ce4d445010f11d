"""`data.stack`: several files as one table, each read as it would be alone."""

import pandas as pd
import pyreadstat
import pytest

from report_pipeline.records.dataset import StackedFile

STACK = {"path": "*.csv", "stack": "site"}


def test_files_in_different_styles_become_one_table(study):
    study.save(north="y,x,g\n1,1.5,Male\n2,3,Other\n", south="Export\n\nG;X;Y\nMALE;2,5;7\nFemale;;4\nMale;1;9\n")
    dataset = study.dataset(data=STACK, model={"predictors": ["x", "g", "site"]})
    assert list(dataset.frame["x"].fillna(0)) == [1.5, 3, 2.5, 0, 1]
    assert list(dataset.frame["g"]) == ["Male", "Other", "Male", "Female", "Male"]
    assert dataset.variables["g"].levels == ("Female", "Male", "Other")
    assert list(dataset.frame["site"]) == ["north"] * 2 + ["south"] * 3
    places = [dataset.source.locate(row) for row in dataset.frame.index]
    assert places == [("north.csv", 2), ("north.csv", 3), ("south.csv", 4), ("south.csv", 5), ("south.csv", 6)]


def test_files_that_code_a_level_differently_agree_by_its_label(study):
    for stem, labels in {"a": {1: "Male", 2: "Female"}, "b": {1: "Female", 2: "Male"}}.items():
        frame = pd.DataFrame({"y": [3.0, 8.0], "x": [1, 2]})
        pyreadstat.write_dta(frame, str(study.folder / f"{stem}.dta"), variable_value_labels={"x": labels})
    assert study.values(data={**STACK, "path": "*.dta"}) == ["Male", "Female", "Female", "Male"]


def test_a_file_without_any_value_of_a_column_takes_the_others_kind(study):
    assert study.save(a="y,x\n1,\n2,\n", b="y,x\n3,Low\n5,High\n").values(data=STACK) == [None, None, "Low", "High"]


def test_each_file_has_its_own_totals(study):
    study.save(a="who,y,x\na,3,10\nb,5,12\nc,4,17\nTotal,12,39\n", b="who,y,x\nd,8,11\ne,6,14\n")
    assert study.values(data=STACK) == [10, 12, 17, 11, 14]


def test_one_files_order_of_day_and_month_settles_nothing_for_another(study):
    study.save(a="y,x\n1,13/01/2024\n2,02/01/2024\n", b="y,x\n3,01/02/2024\n5,01/03/2024\n")
    assert "b.csv: column 'x', row 2" in study.refusal(data=STACK)


@pytest.mark.parametrize(
    ("second", "said"),
    [
        ("y,x\n3,High\n5,Low\n", "numbers in a.csv but categories in b.csv"),
        ("y,z\n3,1\n5,2\n", "b.csv: there is no column 'x'"),
        ("y,x\n3,1\n5,two\n4,3\n", "b.csv: column 'x', row 3: 'two'"),
        ("y,x\n1 kPa,1\n2 kPa,3\n", "in mmHg in a.csv but in kPa in b.csv"),
        ("y,x\n1 mmHg,1\n2 mmHg,3\n", "b.csv is a copy of a.csv"),
        ("y,x,site\n3,1,A\n5,2,A\n", "has a column 'site' already"),
    ],
)
def test_files_that_do_not_belong_together(study, second, said):
    assert said in study.save(a="y,x\n1 mmHg,1\n2 mmHg,3\n", b=second).refusal(data=STACK)


def test_an_absent_file_fails_the_whole_stack(study):
    assert "b.csv: no such file" in study.save(a="y,x\n1,2\n").refusal(data={**STACK, "path": ["a.csv", "b.csv"]})


def test_files_of_one_name_are_told_apart_by_their_folders(study):
    for number, folder in enumerate(("north", "south")):
        (study.folder / folder).mkdir()
        study.save(**{f"{folder}/visits": f"y,x\n{number},2\n"})
    sites = study.values("site", data={**STACK, "path": "*/visits.csv"}, model={"predictors": "site"})
    assert sites == ["north/visits", "south/visits"]


def test_a_pattern_leaves_out_the_joined_file(study):
    study.save(a="id,y\n1,4\n", b="id,y\n2,7\n", lab="id,x\n2,20\n1,10\n")
    assert study.values(data={**STACK, "join": {"path": "lab.csv", "by": "id"}}) == [10, 20]


def test_split_again_each_site_knows_only_its_own_file(study):
    _, south = study.save(north="y,x\n1,2\n5,3\n", south="y,x\n7,1\n").parts(data={**STACK, "split_by": "site"})
    assert south.dataset.source.stacked == (StackedFile("south.csv", 1, 0),)
    assert list(south.dataset.frame.index) == [2]
