"""A file that is easy to misread is met with a question, and following the remedy gives the clean file's table."""

import re

import numpy as np
import pytest
import yaml

RANDOM = np.random.default_rng(3)
Y = RANDOM.normal(130, 12, 30).round(1).tolist()
X = RANDOM.normal(27, 3, 30).round(1).tolist()
ROWS = [f"{y},{x}\n" for y, x in zip(Y, X, strict=True)]
BODY = "".join(ROWS)
DAYS = [str(np.datetime64("2023-01-05") + 11 * row) for row in range(30)]


def remedies(message):
    """Each config line in a message, as the loader would read it."""
    return [yaml.load(line, yaml.BaseLoader) for line in re.findall(r"`((?:data|variables): \{.*?\})`", message)]


def followed(read, content, choice=0, **given):
    remedy = remedies(read.refusal(content, **given))[choice]
    return read.dataset(content, **{**given, **remedy.get("data", {})}, variables=remedy.get("variables"))


def with_x(cells):
    return "y,x\n" + "".join(f"{Y[row % 30]},{cell}\n" for row, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("real", "codes"),
    [
        (X, [-95, -96, -95]),
        (X, [-4, -4]),
        (X, [996, 995]),
        (X, [555, 555, 555]),
        (X, [143, 143, 143]),
        (X, [0, 0]),
        (Y, [999]),
        ([f"{x} kg" for x in X], ["999 kg"]),
        ([f'"{x}"'.replace(".", ",") for x in X], ['"-99,0"']),
        ([f"{day}/03/2023" for day in range(1, 29)], ["31/12/1899"]),
        (X, [-99, -99, 999, 999]),
        ([1, 2, 3, 4, 5] * 6, [-1, -2, -1, -2]),
        ([1, 2, 3, 4, 5] * 6, [8, 9, 9]),
        (DAYS, ["7777-07-07", "7777-07-07"]),
        (DAYS, ["9999-09-09"]),
        (DAYS, ["1970-01-01", "1970-01-01"]),
        (DAYS, ["1800-01-01", "2199-12-31"]),
        ([f"{year}-03-{year % 28 + 1:02}" for year in range(1935, 1995, 2)], ["1900-01-01"]),
    ],
)
def test_a_value_that_stands_apart_is_either_missing_or_real(read, real, codes):
    content = with_x([*real[:7], *codes, *real[7:]])
    as_missing = followed(read, content).frame["x"]
    assert list(as_missing.dropna()) == read.values(with_x(real))
    if not str(codes[0]).startswith(("7777", "9999", "1800")):
        assert followed(read, content, 1).frame["x"].notna().all()


@pytest.mark.parametrize(
    "cells",
    [
        [0, 1, 10, 100, 1000] * 6,
        [-3, -2, -1, 1, 2, 3] * 5,
        [*X, 71.3],
        [(-1) ** at * 5000 + at for at in range(19)],
        [*range(1, 29), -7, -12],
        [*[0] * 20, *X],
        [f"{year}-01-01" for year in range(1880, 1910)],
        [*DAYS[:15], *(day.replace("2023", "2008") for day in DAYS[:15])],
    ],
)
def test_real_values_are_not_queried(read, cells):
    assert None not in read.values(with_x(cells))


def test_declaring_a_date_does_not_accept_its_placeholders(read):
    assert "placeholder" in read.refusal(with_x([*DAYS, "1899-12-30"]), variables={"x": {"type": "date"}})


def test_a_remedy_keeps_the_markers_already_declared(read):
    message = read.refusal(with_x([*X, "lost", "UNK"]), variables={"x": {"missing": ["lost"]}})
    assert remedies(message)[0] == {"variables": {"x": {"missing": ["lost", "UNK"]}}}


def test_one_run_lists_every_question(read):
    content = "y,x,g\n" + "".join(f"{row[:-1]},{'EU' if at % 2 else 'AS'}\n" for at, row in enumerate(ROWS))
    message = read.refusal(content + "<90,-9,NA\n120,-9,EU\n125,lost,AS\n", ["x", "g"])
    assert "4 things need settling" in message
    assert all(cell in message for cell in ("'<90'", "'-9'", "'lost'", "'NA'"))
    assert "2 things" in read.refusal(content, ["xx", "gg"])


@pytest.mark.parametrize("cell", ["MARK", "7654321 kg", "-7654"])
def test_only_the_full_text_of_an_error_quotes_a_cell(read, cell):
    for variables in ({}, {"x": {"levels": X}}):
        with pytest.raises(Exception, match="column 'x', row 32") as caught:
            read.parts(with_x([*X, cell]), variables=variables)
        assert cell in caught.value.full
        assert cell.split()[0] not in str(caught.value)


def test_a_row_of_data_is_not_offered_as_column_names(read):
    with pytest.raises(Exception, match="no column") as caught:
        read.parts("Ann,Leeds\nBob,York\n")
    assert "Ann" not in str(caught.value)


@pytest.mark.parametrize("levels", [["EU", "AS", "NA"], ["EMEA", "APAC", "NA"]])
def test_na_among_abbreviations(read, levels):
    content = with_x(levels * 4)
    assert followed(read, content).frame["x"].isna().sum() == 4
    assert list(followed(read, content, 1).frame["x"]) == levels * 4


def test_quotes_tell_na_from_missing_where_only_text_has_them(read):
    assert read.values('"y","x"\n1,"EU"\n2,NA\n3,"AS"\n') == ["EU", None, "AS"]
    assert "'NA' could be a level" in read.refusal('"y","x"\n1,"Europe"\n2,"NA"\n3,"Asia"\n')


def test_a_registrys_codes_among_levels(read):
    content = with_x(["Drug", "Placebo", "UNK", "NI", "NASK", "Drug"])
    assert followed(read, content).variables["x"].levels == ("Drug", "Placebo")
    assert len(followed(read, content, 1).variables["x"].levels) == 5


def test_a_blank_can_be_a_level(read):
    assert read.values(with_x(["1", "", "1"]), variables={"x": {"levels": {"": "No", "1": "Yes"}}}) == [
        "Yes",
        "No",
        "Yes",
    ]


def test_a_unit_in_the_cells_that_contradicts_the_config(read):
    content = with_x(f"{x} kPa" for x in X)
    remedy = remedies(read.refusal(content, variables={"x": {"unit": "mmHg"}}))[0]
    assert read.values(content, **remedy) == X
    assert "is in kPa" in read.refusal("y,x\nmmHg,kPa\n" + BODY, variables={"x": {"unit": "mmHg"}})


@pytest.mark.parametrize(
    ("cells", "declared"), [("kg", "kilograms"), ("mm Hg", "mmHg"), ("µg/L", "ug/l"), ("%", "percent")]
)
def test_two_spellings_of_one_unit(read, cells, declared):
    assert read.values(with_x(f"{x} {cells}" for x in X), variables={"x": {"unit": declared}}) == X


def test_a_cell_in_another_unit_is_never_called_missing(read):
    message = read.refusal(with_x([*(f"{x} kg" for x in X), "150 lb"]), variables={"x": {"unit": "kg"}})
    assert "row 32" in message
    assert "missing" not in message


def test_a_file_with_no_header(read):
    content, places = "?,?\n" + BODY, {"y": {"position": 1}, "x": {"position": 2}}
    remedy = remedies(read.refusal(content, variables=places))[0]
    assert read.values(content, variables=places, **remedy["data"]) == [None, *X]
    assert read.values("a,b\n" + BODY, variables=places) == X
    assert read.values("Title\n" + BODY, variables=places, header=False, first_row=2) == X


@pytest.mark.parametrize(
    "second",
    [
        "\nWeek 12,\ny,bmi\n",
        "\n\npulse,bmi\n",
        "y,bmi\n",
        "\nx,y\n",
        "\nPulse at week 12,\n",
        "\nWeek 12,\ny,x\n",
        "\npulse,bmi,height\n1,2,3\n",
    ],
)
def test_a_second_table(read, second):
    content = "Week 0,\ny,x\n" + BODY + second + "".join(ROWS[:9])
    assert "missing" not in read.refusal(content)
    assert list(followed(read, content).frame["x"]) == X


def test_where_does_not_hide_a_second_table(read):
    content = "g,y,x\n" + "".join(f"a,{row}" for row in ROWS) + "\ng,y,bmi\na,1,2\na,3,4\n"
    assert "last_row: 31" in read.refusal(content, where={"column": "g", "equals": "a"})


@pytest.mark.parametrize("facts", ["Unit,mmHg,kg\nMonth,3,3\nSeries,A1,A2\n", "Series,A1,A2\nCount,30,30\nMonth,3,3\n"])
def test_facts_about_the_columns_under_the_header(read, facts):
    content = ",y,x\n" + facts + "".join(f"{day},{row}" for day, row in zip(DAYS, ROWS, strict=True))
    assert list(followed(read, content).frame["x"]) == X


def group(rows, caption="", gap="\n"):
    numbers = np.array([Y, X]).T[rows]
    lines = [f"arm,{y},{x}" for y, x in numbers]
    lines += [f"{caption},{y:.2f},{x:.2f}" for y, x in (numbers.mean(axis=0), numbers.std(axis=0, ddof=1))]
    return "\n".join(lines) + "\n" + gap


@pytest.mark.parametrize(("caption", "gap"), [("", "\n"), ("", ""), ("arm", ""), ("Ø", "\n")])
def test_each_groups_mean_and_sd(read, caption, gap):
    content = "g,y,x\n" + "".join(group(rows, caption, gap) for rows in (slice(9), slice(9, 20), slice(20, 30)))
    assert list(followed(read, content).frame["x"]) == X
    assert len(followed(read, content, 1).frame) == 36


def test_a_caption_without_the_arithmetic_is_a_question(read):
    content = "operation,y,x\n" + "".join(f"Partial,{row}" for row in ROWS[:-1]) + f"Total,{ROWS[-1]}"
    assert list(followed(read, content, 1).frame["x"]) == X
    assert list(followed(read, content).frame["x"]) == X[:-1]


def test_the_word_total_is_never_offered_as_a_missing_value(read):
    assert "missing" not in read.refusal("x,y\n" + BODY + "Total,12\n")


def test_a_totals_row_may_average_one_column(read):
    last = f"Total,{sum(Y):.1f},{np.mean(X):.1f}\n"
    assert read.values("who,y,x\n" + "".join(f"P{at},{row}" for at, row in enumerate(ROWS)) + last) == X


def test_a_level_called_total_in_a_long_file(read):
    rows = (f"{'Total' if at % 3 else 'Partial'},{ROWS[at * 7 % 30]}" for at in range(30_000))
    assert len(read.values("operation,y,x\n" + "".join(rows))) == 30_000


def test_an_identifier_written_once_for_each_subject(read):
    content = "pid,y,x\n" + "".join(f"{'' if at % 3 else f'P{at}'},{row}" for at, row in enumerate(ROWS))
    assert list(followed(read, content, model={"id": "pid"}).roles["id"]) == [at // 3 for at in range(30)]
    unknown = read.dataset(content, model={"id": "pid"}, variables={"pid": {"fill_down": False}})
    assert np.isnan(unknown.roles["id"]).sum() == 20


def test_a_group_written_once(read):
    assert (
        list(followed(read, with_x(["Drug", "", "", "Placebo", "", ""])).frame["x"]) == ["Drug"] * 3 + ["Placebo"] * 3
    )


@pytest.mark.parametrize("content", [BODY + "\0" * 40, BODY + "12" + "\0" * 4096 + BODY, BODY + "\0" * 9000])
def test_an_interrupted_copy(read, content):
    assert "NUL bytes" in read.refusal("y,x\n" + content)


def test_a_last_column_without_a_name_is_not_taken_for_row_names(read):
    content = "id,y,x\n" + "".join(f"{at},{row[:-1]},7\n" for at, row in enumerate(ROWS, 1))
    assert "row 2 has 4 cells" in read.refusal(content)


def stated(label, *statistics):
    return "".join(f"{label},{statistic(Y):.1f},{statistic(X):.1f}\n" for statistic in statistics)


@pytest.mark.parametrize(
    "foot",
    [
        stated("", np.median),
        stated("Medel", np.mean),
        stated("Min", min) + stated("Max", max),
        "Mean of arm,1,2\n",
        "\nsite,2019,2020\nLeeds,3,4\n",
    ],
)
def test_a_closing_row_labelled_unlike_the_subjects(read, foot):
    content = "who,y,x\n" + "".join(f"P{at},{row}" for at, row in enumerate(ROWS)) + foot
    assert list(followed(read, content).frame["x"]) == X


@pytest.mark.parametrize("caption", ["", "Mean"])
def test_a_rough_mean_where_each_group_ends(read, caption):
    parts = (
        "".join(f"{arm},{row}" for row in ROWS[rows])
        + f"{caption},{np.mean(Y[rows]) + bool(caption):.0f},{np.mean(X[rows]):.0f}\n"
        for arm, rows in (("Drug", slice(15)), ("Placebo", slice(15, 30)))
    )
    assert list(followed(read, "g,y,x\n" + "".join(parts)).frame["x"]) == X
