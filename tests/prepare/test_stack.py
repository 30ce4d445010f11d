"""`data.stack`: several files as one table, each read as it would be alone."""

import numpy as np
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
    data = {**STACK, "path": "*.dta"}
    assert study.values(data=data) == ["Male", "Female", "Female", "Male"]
    for by_code in (
        {"data": data, "variables": {"x": {"type": "numeric"}}},
        {"data": data, "variables": {"x": {"levels": {1: "Men", 2: "Women"}}}},
        {"data": {**data, "where": {"column": "x", "not_equals": 1}}},
    ):
        assert "different codes for one label" in study.refusal(**by_code)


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


def sites(study, change=lambda frame: frame):
    """Three honest sites, which differ by about one SD; the last is then changed."""
    rng = np.random.default_rng(0)
    for place, name in enumerate("abc"):
        frame = pd.DataFrame(
            {"y": rng.normal(120 + 8 * place, 12, 30), "x": rng.lognormal(4.2 + 0.1 * place, 0.18, 30)}
        )
        frame = frame.round(1).assign(
            sex=["Female", "Male"] * 15, smoker=[0, 1, 1] * 10, ward=[f"{name}1", f"{name}2"] * 15
        )
        study.save(**{name: (change(frame) if name == "c" else frame).to_csv(index=False)})
    return {"data": STACK, "model": {"predictors": ["x", "sex", "smoker", "ward"]}}


def test_honest_sites_pass(study):
    assert len(study.dataset(**sites(study, lambda frame: frame.assign(sex="Female"))).frame) == 90


@pytest.mark.parametrize(
    ("column", "change", "said"),
    [
        ("x", lambda x: x * 2.2, "as if in another unit"),
        ("y", lambda y: y / 7.5, "as if in another unit"),
        ("sex", lambda sex: sex.str[0], "may be a second spelling"),
        ("sex", lambda sex: sex.replace("Female", "Woman"), "is not found in a.csv"),
        ("sex", lambda sex: ["F", *["Male"] * 29], "may be a second spelling"),
        ("x", lambda x: x * 0, "is 0 throughout this file"),
        ("smoker", lambda smoker: smoker + 1, "is not found in a.csv"),
        ("x", lambda x: None, "nor has any row of its file"),
    ],
)
def test_a_file_that_is_unlike_the_others_is_queried(study, column, change, said):
    sections = sites(study, lambda frame: frame.assign(**{column: change(frame[column])}))
    message = study.refusal(**sections)
    assert said in message
    assert "c.csv: " in message
    assert len(study.dataset(**sections, variables={column: {"differs_by_file": True}}).frame) == 90
    sections["data"] = {**STACK, "where": {"column": "site", "not_equals": "c"}}
    assert len(study.dataset(**sections).frame) == 60


def test_sources_and_conditions_are_compared_too_and_the_remedies_work(study):
    sites(study, lambda frame: frame.assign(x=frame["x"] * 2.2, sex=frame["sex"].str[0]))
    data, model = {**STACK, "where": {"column": "sex", "equals": "Female"}}, {"predictors": "z"}
    levels = {"sex": {"levels": {"F": "Female", "Female": "Female", "M": "Male", "Male": "Male"}}}
    assert "column 'sex'" in study.refusal(data=data, model=model, derive={"z": "smoker + 1"})
    assert "column 'x'" in study.refusal(data=data, model=model, derive={"z": "x > 70"}, variables=levels)
    converted = {"z": "if(site == 'c', x / 2.2, x)"}
    assert len(study.dataset(data=data, model=model, derive=converted, variables=levels).frame) == 45


@pytest.mark.parametrize("rows", [1, 2])
def test_a_new_site_with_its_first_patients_in_another_unit(study, rows):
    assert "c.csv: column 'x'" in study.refusal(**sites(study, lambda frame: frame[:rows].eval("x = x * 88.4")))
    assert len(study.dataset(**sites(study, lambda frame: frame[:rows])).frame) == 60 + rows


def test_numbered_lots_and_sites_along_a_wide_range_pass(study):
    for name, size in zip("abcde", (10, 14, 19, 27, 42), strict=True):
        study.save(**{name: "y,x\n" + "".join(f"{row * 7 % 11},{size * (100 + row)}\n" for row in range(20))})
    assert len(study.dataset(data=STACK).frame) == 100
    for name, first in (("a", 1), ("b", 3)):
        study.save(**{name: "y,x\n" + "".join(f"{row * 7 % 11},L{first + row % 2}\n" for row in range(20))})
    assert len(study.dataset(data={**STACK, "path": ["a.csv", "b.csv"]}).frame) == 40


def test_last_months_export_beside_this_months_is_a_copy(study):
    rows = [f"{row * 7 % 11},{40 + row}\n" for row in range(20)]
    study.save(april="y,x\n" + "".join(rows[:12]), may="y,x\n" + "".join(rows[::-1]))
    assert "april.csv is a copy of may.csv, or of part of it" in study.refusal(data=STACK)
    study.save(april="y,x\n" + "0,1\n1,1\n" * 6, may="y,x\n" + "0,1\n1,1\n0,2\n" * 6)
    assert len(study.dataset(data=STACK).frame) == 30


def test_a_site_that_has_no_rows_yet_is_named(study):
    study.save(a="y,x\n", b="y,x\n1,2\n5,3\n", c="y,x\n")
    source = study.dataset(data=STACK).source
    assert {file.name: file.rows for file in source.stacked} == {"a.csv": 0, "b.csv": 2, "c.csv": 0}
    assert source.locate(3) == ("b.csv", 3)
    parts = study.parts(data={**STACK, "split_by": "site"})
    assert {part.group: bool(part.error) for part in parts} == {"a": True, "b": False, "c": True}


def test_every_sheet_that_has_the_columns_is_stacked(study):
    def save(**sheets):
        with pd.ExcelWriter(study.folder / "main.xlsx") as book:
            for name, columns in sheets.items():
                pd.DataFrame(columns).to_excel(book, sheet_name=name.replace("_", ". "), index=False)

    data, north = {"path": "main.xlsx", "sheet": "all", "stack": "site"}, {"y": [1, 5], "x": [2, 3]}
    save(Notes={"read me": ["first"]}, St_Mary=north, South={"x": [8], "y": [4]})
    dataset = study.dataset(data=data, model={"predictors": ["x", "site"]})
    assert dataset.frame.to_numpy().tolist() == [[1, 2, "St. Mary"], [5, 3, "St. Mary"], [4, 8, "South"]]
    assert dict(dataset.source.reading)["sheets skipped"] == "Notes"
    save(North=north, South={"y": [4]})
    assert "sheet 'South': there is no column 'x'" in study.refusal(data=data)
    save(North=north, South=north)
    assert "is a copy of" in study.refusal(data=data)
    save(North=north, Summary={"y": [3], "x": [2.5]})
    assert "sheet 'Summary': by its name it sums up" in study.refusal(data=data)


def visits(ids):
    return "id,x,y\n" + "".join(f"{key},{(7 * row + len(ids)) % 9},{row * row % 13}\n" for row, key in enumerate(ids))


def test_a_file_without_identifiers_is_not_just_lost(study):
    study.save(a=visits([*range(1, 9)] * 2), b=visits([""] * 12))
    assert "b.csv: row 2 has no value of 'id'" in study.refusal(data=STACK, model={"id": "id"})


def test_a_scale_that_starts_at_one_in_one_file_is_queried(study):
    files = {"a": [*range(5)] * 16, "b": [*range(1, 6)] * 15}
    study.save(**{name: "x,y\n" + "".join(f"{x},{row}\n" for row, x in enumerate(own)) for name, own in files.items()})
    assert "'5' is not found in a.csv" in study.refusal(data=STACK)


def test_files_may_spell_their_unit_differently(study):
    assert (
        study.save(a="y,x\nmmHg,kg\n120,70\n131,82\n", b="y,x\nmm Hg,kgs\n142,91\n118,66\n").values(data=STACK)[2] == 91
    )
