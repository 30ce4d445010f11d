"""What a file says of its own values: formats, labels, and REDCap's layout."""

from datetime import date, datetime, timedelta

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlwt
from odf import opendocument, table, text

from report_pipeline.config.load import validated
from report_pipeline.config.schema import Study
from report_pipeline.data.load import dataset_from_frame


def xlsx(folder, cells, form="General"):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Data")
    for row, pair in enumerate([("y", "x"), *enumerate(cells)], 3):
        sheet.cell(row, 27, pair[0])
        sheet.cell(row, 28, pair[1]).number_format = form if isinstance(form, str) else form[row - 4]
    book.save(folder / "a.xlsx")
    return folder / "a.xlsx"


def xls(folder, cells, form):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for row, pair in enumerate([("y", "x"), *enumerate(cells)], 2):
        sheet.write(row, 1, pair[0])
        sheet.write(row, 2, pair[1], xlwt.easyxf(num_format_str=form))
    book.save(folder / "a.xls")
    return folder / "a.xls"


def ods(folder, cells, _):
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Data")
    sheet.addElement(table.TableRow(numberrowsrepeated=2))
    sheet.lastChild.addElement(table.TableCell())
    for pair in [("y", "x"), *enumerate(cells)]:
        sheet.addElement(row := table.TableRow())
        row.addElement(table.TableCell(numbercolumnsrepeated=2))
        for value, kind in zip(pair, ("float", "percentage"), strict=True):
            typed = {"valuetype": "string"} if isinstance(value, str) else {"valuetype": kind, "value": value}
            row.addElement(cell := table.TableCell(**typed))
            cell.addElement(text.P(text=str(value)))
    book.spreadsheet.addElement(sheet)
    book.save(folder / "a.ods")
    return folder / "a.ods"


@pytest.mark.parametrize("form", ["0%", "0.0%;[Red]-0.0%"])
@pytest.mark.parametrize("write", [xlsx, xls, ods])
def test_percent_cells_are_read_as_shown(read, write, form):
    dataset = read.dataset(write(read.folder, [0.07, 0.455, 1, -0.29], form))
    assert (list(dataset.frame["x"]), dataset.variables["x"].unit) == ([7, 45.5, 100, -29], "%")


def test_a_printed_percent_sign_scales_nothing(read):
    assert read.values(xlsx(read.folder, [7, 45.5], '0.0"%"')) == [7, 45.5]


def test_plain_cells_among_percent_cells(read):
    assert read.values(xlsx(read.folder, [0.07, 45], ["0%", "General"])) == [7, 45]
    assert "could be a fraction" in read.refusal(xlsx(read.folder, [0.07, 0.45], ["0%", "General"]))


@pytest.mark.parametrize(("unit", "expected"), [("hours", [1.5, 36]), ("min", [90, 2160]), ("days", [0.0625, 1.5])])
def test_durations_take_the_declared_unit(read, unit, expected):
    spans = [timedelta(hours=1.5), timedelta(hours=36)]
    seconds = pd.DataFrame({"y": [1.0, 2], "x": [5400.0, 129_600]})
    pyreadstat.write_sav(seconds, read.folder / "a.sav", variable_format={"x": "TIME8"})
    pyreadstat.write_xport(seconds, read.folder / "a.xpt", variable_format={"x": "TIME8."})
    seconds.assign(x=spans).to_parquet(read.folder / "a.parquet")
    files = [read.folder / name for name in ("a.sav", "a.xpt", "a.parquet")]
    for content in (*files, xlsx(read.folder, spans, "[h]:mm"), "y,x\n1,1:30:00\n2,36:00:00\n"):
        assert read.values(content, variables={"x": {"unit": unit}}) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("name", "form", "stored"),
    [
        ("a.dta", "%tdDD/NN/CCYY", 23_467),
        ("a.dta", "%dD_m_Y", 23_467),
        ("a.dta", "%tcDDmonCCYY_HH:MM", 23_467 * 86_400_000),
        ("a.dta", "%tm", 771),
        ("a.dta", "%tq", 257),
        ("a.xpt", "DDMMYYP10.", 23_467),
        ("a.xpt", "E8601DT19.", 23_467 * 86_400),
        ("a.sav", "MOYR8", (date(2024, 4, 1) - date(1582, 10, 14)).total_seconds()),
    ],
)
def test_every_date_format_counts_from_its_programs_origin(read, name, form, stored):
    write = {"a.dta": pyreadstat.write_dta, "a.xpt": pyreadstat.write_xport, "a.sav": pyreadstat.write_sav}[name]
    write(pd.DataFrame({"y": [1.0, 2], "x": [stored, np.nan]}), read.folder / name, variable_format={"x": form})
    dataset = read.dataset(read.folder / name)
    assert dataset.variables["x"].date_origin + timedelta(dataset.frame["x"].iloc[0]) == date(2024, 4, 1)
    assert np.isnan(dataset.frame["x"].iloc[1])


def test_a_stata_number_is_no_spreadsheet_date(read):
    pyreadstat.write_dta(pd.DataFrame({"y": [1.0], "x": [23_467.0]}), read.folder / "a.dta")
    assert "no date format" in read.refusal(read.folder / "a.dta", variables={"x": {"type": "date"}})


def test_dates_that_a_spreadsheet_may_have_swapped(read):
    cells = [datetime(2023, 9, 12), "19/03/2023", datetime(2023, 3, 1), "30/08/2023"]
    assert "swapped" in read.refusal(xlsx(read.folder, cells, "yyyy-mm-dd"))
    assert read.values(xlsx(read.folder, [*cells, datetime(2023, 1, 31)], "yyyy-mm-dd"))[-1] == 30


def labelled(folder, numbers, labels):
    frame = pd.DataFrame({"y": np.arange(len(numbers)) % 4, "x": np.array(numbers, float)})
    pyreadstat.write_sav(frame, folder / "a.sav", variable_value_labels={"x": labels}, variable_measure={"x": "scale"})
    return folder / "a.sav"


@pytest.mark.parametrize(
    ("labels", "codes"),
    [
        ({-1: "keine Angabe", -2: "trifft nicht zu"}, [-1, -2]),
        ({6: "ne sait pas"}, [6]),
        ({9: "(9) weet niet"}, [9]),
        ({1: "nunca", 5: "siempre", 8: "no sabe"}, [8]),
        ({1: "a", 2: "b", 3: "c", 4: "d", 5: "e", 9: "vet ikke"}, [9]),
        ({1: "gar nicht", 5: "sehr"}, []),
        ({5: "5 oder mehr"}, []),
        ({3: "neutral"}, []),
    ],
)
def test_a_labelled_number_outside_the_scale_in_any_language(read, labels, codes):
    path = labelled(read.folder, [1, 2, 3, 4, 5, *codes], labels)
    if codes:
        assert f"missing: [{', '.join(map(str, codes))}]" in read.refusal(path)
    assert read.values(path, missing=codes) == [1, 2, 3, 4, 5, *[None] * len(codes)]


def test_intervals_from_pandas_read_as_intervals(read):
    frame = pd.DataFrame({"y": [1, 2, 3], "x": pd.cut([150, 7, 20], [5, 10, 100, 200])})
    study = validated(Study, {"model": {"outcome": "y", "predictors": ["x"]}}, "test")
    datasets = [dataset_from_frame(frame, study), read.dataset(frame.to_csv(index=False))]
    frame.astype({"x": "interval"}).to_parquet(read.folder / "a.parquet")
    for dataset in (*datasets, read.dataset(read.folder / "a.parquet")):
        assert dataset.variables["x"].levels == ("(5, 10]", "(10, 100]", "(100, 200]")


REPEATS = """record_id,redcap_repeat_instrument,redcap_repeat_instance,x,w,y
1,,,41,70,
1,visit,1,,,117
1,visit,2,,,110
2,,,37,80,
3,,,55,60,
3,visit,1,,,131
"""
EVENTS = """record_id,redcap_event_name,x,w,y,z
1,start_arm_1,41,70,117,
1,end_arm_1,,72,110,5
2,start_arm_2,37,80,120,
2,end_arm_2,,,125,8
"""


def test_a_baseline_form_carries_onto_a_repeating_one(read):
    dataset = read.dataset(REPEATS)
    assert dataset.frame["x"].to_dict() == {3: 41, 4: 41, 5: 37, 7: 55}
    assert list(dataset.roles["id"]) == [0, 0, 1, 2]


def test_a_model_of_baseline_fields_has_one_row_for_each_record(read):
    assert read.values(REPEATS, model={"outcome": "w"}) == [41, 37, 55]


def test_only_what_is_recorded_once_carries_across_events(read):
    assert read.values(EVENTS) == [41, 41, 37, 37]
    assert read.values(EVENTS, "w", predictors=["w"]) == [70, 72, 80, None]


def test_an_outcome_recorded_once_is_never_multiplied(read):
    frame = read.dataset(EVENTS, ["x", "y"], model={"outcome": "z"}).frame
    assert frame.to_dict("list") == {"z": [5, 8], "x": [41, 37], "y": [110, 125]}


def test_an_emoji_across_two_records_of_an_xls_hides_no_percent_format(read):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    # The texts differ by one unit, so that an emoji lies across the end of some record.
    for row, cells in enumerate([("y", "x", "remark"), *((at, at / 10, "a" * at + "🙂" * 5000) for at in range(1, 5))]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell, xlwt.easyxf(num_format_str="0%" if column == 1 else "General"))
    book.save(read.folder / "a.xls")
    assert read.values(read.folder / "a.xls") == [10, 20, 30, 40]
