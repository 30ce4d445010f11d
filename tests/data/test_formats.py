"""One table in every format, and what each format adds."""

import sqlite3
from contextlib import closing
from datetime import date
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlwt
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from report_pipeline.config.load import validated
from report_pipeline.config.schema import Study
from report_pipeline.data.load import dataset_from_frame
from report_pipeline.errors import DataError


def write_xls(frame, path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for row, cells in enumerate([list(frame), *frame.to_numpy().tolist()]):
        for column, cell in enumerate(cells):
            if not pd.isna(cell):
                sheet.write(row, column, cell, xlwt.easyxf(num_format_str="yyyy-mm-dd" if column == 3 else "General"))
    book.save(path)


WRITERS = {
    "a.csv": lambda frame, path: frame.to_csv(path, index=False),
    "european.csv": lambda frame, path: frame.to_csv(path, sep=";", decimal=",", encoding="cp1252", index=False),
    "unicode.xls": lambda frame, path: frame.to_csv(path, sep="\t", encoding="utf-16", quoting=1, index=False),
    "a.txt": lambda frame, path: frame.to_csv(path, sep=" ", na_rep="NA", index=False),
    "a.csv.gz": lambda frame, path: frame.to_csv(path, lineterminator="\r\n"),
    "a.xlsx": lambda frame, path: frame.to_excel(path, startrow=2, startcol=1, index=False),
    "a.ods": lambda frame, path: frame.to_excel(path, index=False),
    "a.xls": write_xls,
    "a.parquet": lambda frame, path: frame.to_parquet(path),
    "a.sav": pyreadstat.write_sav,
    "a.dta": pyreadstat.write_dta,
    "a.xpt": pyreadstat.write_xport,
}
HUNDREDTHS = st.integers(-50_000, 500_000).map(lambda count: count / 100)
ROW = st.tuples(
    HUNDREDTHS,
    st.none() | HUNDREDTHS,
    st.sampled_from(["None", "Très bien", "a,b"]),
    st.dates(date(2020, 1, 1), date(2020, 12, 31)),
)


def fit(y, x, level, days):
    design = np.column_stack([np.ones(len(y)), x, level == "None", level == "a,b", days]).astype(float)
    complete = ~np.isnan(design).any(axis=1)
    return np.linalg.lstsq(design[complete], np.asarray(y)[complete])[0]


@settings(derandomize=True, max_examples=10, deadline=None, suppress_health_check=list(HealthCheck), database=None)
@given(st.lists(ROW, min_size=8, max_size=12))
def test_every_format_gives_the_same_fit(read, monkeypatch, rows):
    frame = pd.DataFrame([(0.5, 0.0, "None", date(2020, 1, 1)), *rows], columns=["y", "x", "g", "seen"])
    expected = fit(frame["y"], frame["x"], frame["g"], [(day - date(2020, 1, 1)).days for day in frame["seen"]])
    loaded = {}
    for name, write in WRITERS.items():
        write(frame, read.folder / name)
        loaded[name] = read.dataset(read.folder / name, ["x", "g", "seen"], totals="keep")
    with closing(sqlite3.connect(read.folder / "a.db")) as database:
        frame.astype({"seen": str}).to_sql("t", database, if_exists="replace")
    monkeypatch.setenv("CLINIC_DB", f"sqlite:///{read.folder / 'a.db'}")
    sql = {"url_env": "CLINIC_DB", "query": "select * from t"}
    loaded["sql"] = read.dataset(None, ["x", "g", "seen"], sql=sql, totals="keep")
    for name, dataset in loaded.items():
        found = fit(*(dataset.frame[column] for column in frame))
        np.testing.assert_allclose(found, expected, rtol=1e-9, atol=1e-7, err_msg=name)


@pytest.mark.parametrize("name", ["a.xlsx", "a.xls", "a.ods", "a.parquet", "a.sav", "a.dta"])
def test_a_file_cut_short_is_refused(read, name):
    WRITERS[name](pd.DataFrame({"y": np.arange(500.0), "x": np.arange(500.0) % 7}), read.folder / name)
    whole = (read.folder / name).read_bytes()
    assert "again" in read.refusal(whole[: len(whole) // 2])


def workbook(path, merge=None, **sheets):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    if merge:
        sheet.merge_cells(merge)
    book.save(path / "book.xlsx")
    return path / "book.xlsx"


def test_the_sheet_is_found_unless_two_qualify(read):
    first, second = [["y", "x"], [1, 2]], [[], [None, "y", "x"], [None, 1, 5]]
    dataset = read.dataset(workbook(read.folder, Codes=[["y", "z"]], Data=second))
    assert (dataset.frame["x"].to_dict(), dict(dataset.source.reading)["sheet"]) == ({3: 5}, "Data")
    both = workbook(read.folder, Old=first, New=second)
    assert 'sheet: "Old"' in read.refusal(both)
    assert read.values(both, sheet="new") == [5]
    assert "Did you mean 'New'" in read.refusal(both, sheet="Neww")


def test_a_stray_cell_in_the_far_corner_is_refused(read):
    book = openpyxl.Workbook()
    book.active.append(["y", "x"])
    book.active["XFD1048576"] = 1
    book.save(read.folder / "far.xlsx")
    assert "stray cell" in read.refusal(read.folder / "far.xlsx")


def test_a_merged_cell_covers_its_rows(read):
    rows = [["x", "y"], ["North", 1], [None, 2], ["South", 3]]
    assert read.values(workbook(read.folder, merge="A2:A3", Data=rows)) == ["North", "North", "South"]


def test_numbers_typed_as_text_join_the_others(read):
    rows = [["y", "x"], [1, 1.234], [2, " 2.5"], [3, "#DIV/0!"]]
    assert read.values(workbook(read.folder, Data=rows)) == [1.234, 2.5, None]


def test_spss_labels_and_missing_codes(read):
    path = read.folder / "a.sav"
    pyreadstat.write_sav(
        pd.DataFrame({"y": [1.0, 2, 3, 4], "x": [2.0, 1, 9, 3], "age": [30.0, 90, 50, 60], "units": [1.0, 2, 3, 8]}),
        path,
        column_labels={"y": "Systolic pressure"},
        variable_value_labels={"x": {1: "Never", 2: "Ex", 3: "Ex"}, "age": {90: "90+"}, "units": {8: "Refused"}},
        variable_measure={"x": "nominal", "age": "nominal", "units": "scale"},
        missing_ranges={"x": [9]},
    )
    dataset = read.dataset(path, ["x", "age"])
    assert dataset.variables["y"].label == "Systolic pressure"
    assert dataset.variables["x"].levels == ("Never", "Ex (2)", "Ex (3)")
    assert list(dataset.frame["x"].cat.codes) == [1, 0, -1, 2]
    assert list(dataset.frame["age"]) == [30, 90, 50, 60]
    assert read.values(path, variables={"x": {"type": "numeric"}}) == [2, 1, None, 3]
    assert "row 4: '8' has a label" in read.refusal(path, ["units"])
    assert read.values(path, "units", predictors=["units"], missing="Refused") == [1, 2, 3, None]


def test_fully_labelled_stata_codes_are_categories(read):
    labels = {"x": {1: "White", 2: "Black", 3: "Asian"}}
    pyreadstat.write_dta(
        pd.DataFrame({"y": [1, 2, 3], "x": [3, 1, 2]}), read.folder / "a.dta", variable_value_labels=labels
    )
    assert read.dataset(read.folder / "a.dta").variables["x"].levels == ("White", "Black", "Asian")


def test_a_redcap_dictionary_supplies_labels_and_choices(read):
    (read.folder / "fields.csv").write_text(
        '"Variable / Field Name","Form Name","Section Header","Field Type","Field Label","Choices"\n'
        "y,f,,calc,<b>Score</b>,[a]|[b]\n"
        'x,f,,radio,Smoking,"2, Yes, daily | 1, Never"\n'
        'race,f,,checkbox,Race,"1, Asian | 2, Black"\n'
    )
    content = "y,x,race___2\n1,1,0\n2,2,1\n"
    variables = read.dataset(content, ["x", "race___2"], dictionary="fields.csv").variables
    assert [variable.label for variable in variables.values()] == ["Score", "Smoking", "Race: Black"]
    assert variables["x"].levels == ("Yes, daily", "Never")
    assert "'3' is not one of" in read.refusal(content + "3,3,1\n", dictionary="fields.csv")
    assert "Variable / Field Name" in read.refusal(content, dictionary="visits.csv")


def from_frame(frame):
    return dataset_from_frame(frame, validated(Study, {"model": {"outcome": "y", "predictors": ["x"]}}, "test"))


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (pd.array([20, None, 100], "Int8"), [20, None, 100]),
        (pd.array([0.5, None, 2], "Float64"), [0.5, None, 2]),
        ([Decimal("0.1"), None, Decimal("2.675")], [0.1, None, 2.675]),
        ([1, "2.5", pd.NA], [1, 2.5, None]),
        (pd.array([True, None, False], "boolean"), ["True", None, "False"]),
        (pd.Categorical([3, None, 1]), ["3", None, "1"]),
        (pd.array(["a", None, "b"], "string"), ["a", None, "b"]),
        (pd.to_datetime(["2024-01-02 12:00", None, "2024-01-01 00:00"], utc=True), [1.5, None, 0]),
        (pd.to_timedelta(["36h", None, "0h"]), [1.5, None, 0]),
    ],
)
def test_frame_types(column, expected):
    frame = pd.DataFrame({"y": [1.0, 2, 3], "x": column}, index=[9, 9, 4])
    before = frame.copy()
    dataset = from_frame(frame)
    assert [None if pd.isna(value) else value for value in dataset.frame["x"]] == expected
    assert list(dataset.frame.index) == [1, 2, 3]
    pd.testing.assert_frame_equal(frame, before)


def test_a_frame_keeps_its_own_order_of_categories():
    frame = pd.DataFrame({"y": [1, 2], "x": pd.Categorical(["high", "low"], ["unused", "low", "high"])})
    variable = from_frame(frame).variables["x"]
    assert (variable.levels, variable.reference) == (("low", "high"), "low")


def test_a_frame_is_refused_by_position():
    with pytest.raises(DataError, match="data frame: column 'x', row 2: 'inf'"):
        from_frame(pd.DataFrame({"y": [1, 2], "x": [1, np.inf]}))
