"""Files as other programs, and people, leave them."""

import io
import tarfile

import openpyxl
import pandas as pd
import pytest

from report_pipeline.config.load import validated
from report_pipeline.config.schema import Study
from report_pipeline.data.load import dataset_from_frame
from report_pipeline.errors import ConfigError, DataError

TWO_ROW_HEADER = "y,Measures,\n,w,x\n1,0,10\n2,0,20\n3,0,30\n"


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("y,x\n1,10\n\ufeffy,x\n2,20\n3,30\n", [2, 4, 5]),
        ("| y | x |\n|---|--:|\n| 1 | 10 |\n| 2 | 20 |\n| 3 | 30 |\n", [3, 4, 5]),
        ("y,x\n--,--\n1,10\n2,20\n3,30\n\n(3 rows affected)\n", [3, 4, 5]),
        ("   y   x\n0  1  10\n1  2  20\n2  3  30\n", [2, 3, 4]),
        ('"y" "x"\n"Mazda RX4" 1 10\n"Valiant" 2 20\n"Fiat 128" 3 30\n', [2, 3, 4]),
        (" y   x \r\n  1   10 \r\n  \r\n2\t20\r\n 3 30 ", [2, 4, 5]),
        ('y,x\n1,="10"\n2,="20"\n3,"=""30"""\n', [2, 3, 4]),
        (TWO_ROW_HEADER, [3, 4, 5]),
    ],
)
def test_layouts(read, content, rows):
    dataset = read.dataset(content)
    assert dataset.frame.to_dict("list") == {"y": [1, 2, 3], "x": [10, 20, 30]}
    assert list(dataset.frame.index) == rows


def test_pages_that_repeat_the_header_and_its_units(read):
    page = "y,x\nkg,cm\n" + "".join(f"{row % 7},{row}\n" for row in range(40))
    assert read.values(page * 2) == [*range(40)] * 2


def test_an_upper_header_cell_picks_among_repeated_names(read):
    content = ",Before,,After,\ny,SBP,HR,SBP,HR\n1,140,70,130,68\n"
    assert read.values(content, "After HR", predictors=["After HR"]) == [68]


def test_a_sheet_with_its_names_in_two_rows(read, tmp_path):
    book = openpyxl.Workbook()
    for line in TWO_ROW_HEADER.splitlines():
        book.active.append(line.split(","))
    book.save(tmp_path / "visits.xlsx")
    assert read.values(tmp_path / "visits.xlsx") == [10, 20, 30]


@pytest.mark.parametrize("separator", [",", "  "])
def test_a_long_file_that_turns_ragged_keeps_every_row_and_its_number(read, separator):
    size = 250_000
    body = "y,x,z\n" + "".join(f"{row},{row % 7},abcdef\n" for row in range(2, size + 2))
    frame = read.dataset((body + "\nSource: the clinic's own records\n").replace(",", separator)).frame
    assert list(frame["y"]) == list(frame.index) == list(range(2, size + 2))
    assert f"row {size + 2} has 2 cells" in read.refusal((body + "1,2\n3,4,a\n").replace(",", separator))


@pytest.mark.parametrize("unit", ["mm Hg", "mL/min/1.73m2", "mL/min/1.73 m²", "x10^9/L", "×10⁹/L", "g/24h"])
def test_laboratory_units(read, unit):
    dataset = read.dataset(read.column([f"{number}.5 {unit}" for number in range(12)]))
    assert list(dataset.frame["x"]) == [number + 0.5 for number in range(12)]
    assert dataset.variables["x"].unit == unit


@pytest.mark.parametrize("cells", [["–1.5", "2", "–30"], ["($1.50)", "$2.00", "($30.00)"]])
def test_other_ways_to_write_a_minus(read, cells):
    assert read.values(read.column(cells), variables={"x": {"type": "numeric"}}) == [-1.5, 2, -30]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ('y,x\n1,Drug\n2,""""\n3,Placebo\n', "row 3: '\"' is a ditto mark"),
        ('"y,x"\n"1,2"\n"3,4"\n', "Each row is in one cell"),
        ("Y (mmHg),x\n1,2\n3,4\n", "Did you mean 'Y (mmHg)'?"),
    ],
)
def test_refusals_name_the_cause(read, content, said):
    assert said in read.refusal(content)


def test_doses_beside_a_placebo_are_arms(read):
    arms = ["5 mg", "10 mg", "Placebo", "5 mg"]
    assert read.values(read.column(arms)) == arms
    assert "'UNK' is not a number" in read.refusal(read.column(["5 mg", "10 mg", "UNK"]))


def test_a_tar_archive_is_named(read):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("visits.csv"))
    assert "tar archive" in read.refusal(packed.getvalue())


def test_a_frame_takes_the_data_settings_that_its_refusals_suggest():
    study = validated(Study, {"model": {"outcome": "y", "predictors": ["x"]}}, "test")
    frame = pd.DataFrame({"y": [3, 5, 4, 8, 20], "x": ["1,100", "1,200", "1,400", "1,300", "5,000"]})
    with pytest.raises(DataError, match="totals: drop"):
        dataset_from_frame(frame, study)
    with pytest.raises(DataError, match="decimal"):
        dataset_from_frame(frame, study, {"totals": "drop"})
    dataset = dataset_from_frame(frame, study, {"totals": "drop", "decimal": ","})
    assert list(dataset.frame["x"]) == [1.1, 1.2, 1.4, 1.3]
    with pytest.raises(ConfigError, match="unknown key 'split_by'"):
        dataset_from_frame(frame, study, {"split_by": "x"})
