"""Delimited text as people save it."""

import bz2
import gzip
import io
import lzma
import zipfile

import pytest

CLEAN = "id,y,x,g\n1,1.5,10,Zoë\n2,2.25,20,None\n3,3,35,Zoë\n"
BODY = CLEAN.partition("\n")[2]


def zipped(*names):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name in names:
            archive.writestr(name, CLEAN)
    return stream.getvalue()


SAME = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "cp1252": CLEAN.encode("cp1252"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "european": CLEAN.replace(",", ";").replace(".", ","),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", "   "),
    "aligned tabs": "id\ty\tx\tg\n" + BODY.replace(",", "\t\t"),
    "row names": "y x g\n" + BODY.replace(",", " "),
    "row names before commas": "y,x,g\n" + BODY,
    "a mark on every cell": CLEAN.replace(",", "\ufeff\t\ufeff").replace("Zoë", '"Zoë"').encode("utf-16"),
    "footnote under a column": CLEAN + ",,*repeated,\n",
    "padded quotes": CLEAN.replace(",", ", ").replace("Zoë", '"Zoë"'),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": '"Visits, by\nclinic"\nExported,2024-01-31\n\n' + CLEAN,
    "names in the preamble": "Variables,g,x,y\n" + CLEAN,
    "header spelling": "#ID, Y ,X,G\n" + BODY,
    "units": "id,y,x,g\n,mmHg,years,\n" + BODY,
    "separator after every row": CLEAN.replace("\n", ",\n"),
    "separator after data rows": "id,y,x,g\n" + BODY.replace("\n", ",\n"),
    "separator after one row": CLEAN.replace("None", "None,"),
    "separator after the header": "id,y,x,g,\n" + BODY,
    "blank rows": CLEAN.replace("None\n", "None\n\n , ,,\n  \n") + ",,,\n\n",
    "comment": CLEAN.replace("None\n", "None\n# second batch\n"),
    "footnote": CLEAN + "Source: clinic records\n",
    "footnote with commas": CLEAN + "\nMeasured seated, at rest, twice, by a nurse, in the morning\n(3 rows)\n",
    "padded footnote": CLEAN + "* provisional,,,\n",
    "footnote with a comma": CLEAN + "* two left, see protocol,,\n",
    "totals": CLEAN + "Total,6.75,65,\n",
    "summary block": CLEAN + "\nN,3,3,\nMean,2.25,21.7,\nSD,0.75,12.6,\n",
    "end of file mark": CLEAN + "\x1a",
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    "zip": zipped("a.csv", "__MACOSX/._a.csv"),
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_reads_like_the_clean_file(read, content):
    frame = read.dataset(content, ["x", "g"]).frame
    assert frame.to_dict("list") == {"y": [1.5, 2.25, 3], "x": [10, 20, 35], "g": ["Zoë", "None", "Zoë"]}


REFUSED = {
    "empty": (b"", "empty"),
    "blank": ("\n \n", "empty"),
    "header only": ("y,x\n", "no rows"),
    "no header": ("1,2\n3,4\n", "header_row"),
    "misspelt": ("y,xx\n1,2\n", "Did you mean 'xx'"),
    "misspelt under a title": ("Study of y and x\ny;xx\n1;2\n", "Did you mean 'xx'"),
    "repeated name": ("y,x,x\n1,2,3\n", "position: 2"),
    "unquoted decimal comma": ("y,x\n1,5,2\n2,5,3\n", "row 2 has 3 cells"),
    "shifted into an empty last column": ("y,x,note\n1,900,\n2,1,200,\n3,800,\n", "row 3 has 4 cells"),
    "short row": ("id,y,x\n1,1,2\n2,3\n3,5,6\n", "pad_short_rows"),
    "cut short": ("id,y,x\n1,1,2\n2,3,4\n3,5", "row 4 has 2 cells"),
    "stray quotes": ('y,x,n\n1,2,"a\n3,4,b\n5,6,c"\n7,8,d\n', "row 2: a quote runs on"),
    "unclosed quote": ('y,x,n\n1,2,a\n3,4,"b\n5,6,c\n7,8,d\n', "row 3: a quote runs on"),
    "cut gzip": (gzip.compress(CLEAN.encode())[:-9], "damaged"),
    "two files in a zip": (zipped("a.csv", "b.csv"), "2 files"),
    "web page": ("<html><table><tr><td>y", "web page"),
    "utf-16 without a mark": (CLEAN.encode("utf-16-le"), "data.encoding"),
}


@pytest.mark.parametrize(("content", "cause"), REFUSED.values(), ids=REFUSED)
def test_refusal_names_the_file_and_the_cause(read, content, cause):
    message = read.refusal(content)
    assert message.startswith("visits.csv: ")
    assert cause in message


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("y,x,x\n1,2,3\n", {"variables": {"x": {"position": 3}}}, [3]),
        ("y,x,n\n1,2\n3,4,a\n", {"pad_short_rows": True}, [2, 4]),
        ('y,x,n\n1,2,"a\n3,4,b\n5,6,c"\n', {"quotes": False}, [2, 4, 6]),
        ("y~x\n1~2\n", {"separator": "~"}, [2]),
        ("y,x\n1,Łódź\n".encode("cp1250"), {"encoding": "cp1250"}, ["Łódź"]),
        ("y,x\n1,2\n".encode("utf-16-le"), {"encoding": "utf-16-le"}, [2]),
        ("\ufeffy,x\n1,2\n".encode("utf-16-be"), {"encoding": "utf-16"}, [2]),
        ("y,x\n1,2\ny,x\n0,0\n3,4\n5,6\n", {"header_row": 3, "first_row": 5, "last_row": 5}, [4]),
    ],
)
def test_each_override_settles_its_case(read, content, options, expected):
    assert read.values(content, **options) == expected


def test_rows_keep_the_numbers_of_the_file(read):
    dataset = read.dataset('Title\n\ny,x,n\n1,2,"two\nlines"\n\n3,4,\n,,only a note\n5,6,\n')
    assert list(dataset.frame.index) == [4, 6, 7, 8]


def test_a_last_subject_with_nothing_recorded_is_counted(read):
    assert read.dataset("who,y,x\nAnn,1,2\nBob,,\n").rows_read == 2


def test_a_units_row_gives_units(read):
    assert read.dataset("y,x\n(mmHg),years\n1,2\n3,4\n").variables["y"].unit == "mmHg"


@pytest.mark.parametrize("row", ["UNK,UNK", "72 kg,1.8m"])
def test_a_first_subject_is_not_taken_for_units(read, row):
    assert "row 2" in read.refusal(f"y,x\n{row}\n1,2\n3,4\n5,7\n")


def test_measurements_after_a_blank_row_are_not_notes(read):
    assert read.values("y,x\n1 kg,a\n2 kg,b\n\n3 kg,a\n", "y") == [1, 2, 3]


def test_a_late_fault_in_a_long_file_is_found_by_row(read):
    content = "y,x,pad\n" + f"1,2,{'.' * 40}\n" * 60_000 + "\n3,<5,\n"
    assert "row 60003: '<5'" in read.refusal(content)


def test_limits_are_enforced(read, monkeypatch):
    assert "limit of 20,000" in read.refusal("y,x" + ",z" * 20_000 + "\n")
    monkeypatch.setattr("report_pipeline.data.read.unpack.MOST_UNPACKED_BYTES", 1000)
    assert "unpacks to over" in read.refusal(gzip.compress(CLEAN.encode() * 100))
    monkeypatch.setattr("report_pipeline.data.read.unpack.MOST_FILE_BYTES", 10)
    assert "over the limit" in read.refusal(CLEAN)


def test_what_cannot_fit_in_memory_is_refused(read, monkeypatch):
    monkeypatch.setattr("report_pipeline.memory.free_bytes", lambda: 1e6)
    assert "GB of memory" in read.refusal("y,x\n" + "1,2\n" * 400_000)
