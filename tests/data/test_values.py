"""Cells to numbers, dates and levels."""

from datetime import date

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

AGES = [str(age) for age in range(20, 81, 2)]


@pytest.mark.parametrize(
    ("cells", "separator", "expected"),
    [
        (["1,234.5", "12,000", "7"], ",", [1234.5, 12000, 7]),
        (["6,718", "776"], ",", [6718, 776]),
        (["1,234,567", "1,234"], "\t", [1234567, 1234]),
        (["12,34,567", "1,234"], ",", [1234567, 1234]),
        (["1.234,5", "2.000"], ";", [1234.5, 2000]),
        (["17,583", "18,5"], ";", [17.583, 18.5]),
        (["1\xa0234,5", "1'000"], ";", [1234.5, 1000]),
        (["1.234", "2.500"], ",", [1.234, 2.5]),
        (["−1.5", "+2", " .5 ", "3.", "1E-002"], ",", [-1.5, 2, 0.5, 3, 0.01]),
        (["1", "NA", "n/A", ".", "?", "---", "#DIV/0!", "NaN", "", "Missing"], ",", [1, *[None] * 9]),
        ([f"${price},000.50" for price in range(1, 13)], ",", [1000 * price + 0.5 for price in range(1, 13)]),
    ],
)
def test_numbers(read, cells, separator, expected):
    assert read.values(read.column(cells, separator)) == expected


@settings(derandomize=True, max_examples=25, deadline=None, suppress_health_check=list(HealthCheck), database=None)
@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=4))
def test_floats_are_correctly_rounded(read, numbers):
    assert read.values(read.column(map(repr, numbers))) == numbers
    commas = [repr(number).replace(".", ",") for number in numbers]
    assert read.values(read.column(commas, ";"), decimal=",") == numbers


@pytest.mark.parametrize(
    ("cells", "separator", "said"),
    [
        (["1,234", "2,345"], ",", "row 2 (and 1 more): '1,234' is ambiguous"),
        (["1.234", "2.345"], ";", "decimal:"),
        (["1.5", "2.25", "1,234"], ",", "row 4: '1,234' is ambiguous"),
        (["1.234", "2.345", "1,5"], ",", "'1.234' is ambiguous"),
        (["1.5", "2.5", "3,5"], ",", "row 4: '3,5' does not use"),
        (["1", "2", "<5"], ",", "row 4: '<5' is not a number"),
        (["0", "1", "UNK"], ",", "`variables: {x: {missing: [UNK]}}`"),
        (["1", "2", "None"], ",", "'None'"),
        (["1.5*", "2.5*"], ",", "'1.5*' is not a number"),
        (["1", "inf"], ",", "not a finite number"),
        (["1", "1e999"], ";", "not a finite number"),
        (["a", "b", "c", "a", "-9"], ",", "'-9' is a number among text"),
        (["10 mg", "20 mg", "10 mg"], ",", "type: numeric"),
        ([f"{weight} {'kg' if weight % 2 else 'lb'}" for weight in range(60, 75)] * 2, ",", "not a number"),
        ([f"{high}/80" for high in range(110, 125)] * 2, ",", "'110/80' is not a number"),
        (["01/02/2024", "03/04/2024"], ",", "date_order: dmy"),
        (["13/02/2024", "02/13/2024", "14/02/2024"], ",", "row 3: '02/13/2024'"),
        (["2024-02-30", "2024-02-01"], ",", "'2024-02-30' is not a date"),
        (["31/01/55", "28/02/25"], ",", "four-digit years"),
        (["2024-01-01", "9999-12-31"], ",", "missing: ["),
        (["NA", ""], ",", "column 'x' is empty"),
    ],
)
def test_ambiguous_cells_stop_the_run(read, cells, separator, said):
    assert said in read.refusal(read.column(cells, separator))


def test_declarations_settle_ambiguous_cells(read):
    assert read.values(read.column(["1,234"]), decimal=",") == [1.234]
    assert read.values(read.column(["1,234"]), decimal=".") == [1234]
    assert read.values(read.column(["1", "unk", "-9.0"]), missing=["UNK", -9]) == [1, None, None]
    assert read.values(read.column(["10 mg", "20"]), variables={"x": {"unit": "mg"}}) == [10, 20]
    assert read.values(read.column(["TRUE", "false"]), variables={"x": {"type": "numeric"}}) == [1, 0]
    assert read.values(read.column(["01/02/2024"]), date_order="dmy") == [31]
    assert read.values(read.column(["01/02/2024"]), date_order="mdy") == [1]
    assert read.values(read.column(["45322"]), variables={"x": {"type": "date"}}) == [30]


def test_other_columns_show_the_decimal_mark(read):
    assert read.values("y;x\n1,5;1.234\n2,5;12.000\n") == [1234, 12000]
    assert read.values('y,x\n1.5,"1,234"\n2.5,"12,000"\n') == [1234, 12000]


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-01-31", "2024-03-02"],
        ["2024/1/31", "2024.03.02"],
        ["31/01/2024", "02/03/2024"],
        ["1/31/24", "3/2/24"],
        ["31.01.2024 0:00", "2.3.2024 0:00"],
        ["1/31/2024 12:00:00 AM", "3/2/2024 12:00:00 AM"],
        ["31 Jan 2024", "March 2, 2024"],
        ["31JAN2024", "02-Mar-24"],
        ["20240131", "20240302"],
        ["2024-01-31T00:00:00+01:00", "2024-03-02T00:00:00Z"],
    ],
)
def test_dates_become_days_since_new_year(read, cells):
    dataset = read.dataset(read.column(cells))
    assert list(dataset.frame["x"]) == [30, 61]
    assert (dataset.variables["x"].date_origin, dataset.variables["x"].unit) == (date(2024, 1, 1), "days")


@pytest.mark.parametrize(
    "cells",
    [
        [*AGES, "-9"],
        [*AGES, "999"],
        [*AGES, *["99"] * 4],
        [*AGES, "888", "999", "999"],
        [*"0101010101", "-9", "-9"],
        [*"1234512345", *"999"],
    ],
)
def test_undeclared_missing_codes_are_refused_until_declared(read, cells):
    assert "like a code for missing" in read.refusal(read.column(cells))
    declared = read.values(read.column(cells), variables={"x": {"valid": [-9, 9, 99, 888, 999]}})
    assert declared == [float(cell) for cell in cells]


@pytest.mark.parametrize(
    "cells",
    [
        [*range(-8, 9), -9, -9, -9],
        [*range(0, 13), -9],
        [*range(88, 99), *[99] * 20],
        [0, 33, 66, 99] * 5,
        [95, 96, 97, 98, 99] * 5,
        [98.2, 98.4, 98.6, 99.9] * 5,
        [1, 3, 9] * 5,
        [-1, 0, 1] * 5,
        [60, 75, 82, 90, 110, 130, 155, 190, 260, 410, 999],
    ],
)
def test_real_values_that_resemble_codes_are_kept(read, cells):
    assert read.values(read.column(cells)) == cells


def test_skewed_measurements_that_peak_at_999_are_kept(read):
    for seed in range(30):
        sample = np.random.default_rng(seed).lognormal(4.8, 0.7, 150).round()
        cells = [*sample[sample < 999], 999]
        assert read.values(read.column(cells)) == cells


def test_spellings_of_one_level_are_one_level(read):
    dataset = read.dataset(read.column(["male", " Male", "Male", "MALE.", "Zoe\u0308", "Zoë", "asian", "NA", "-"]))
    assert dataset.variables["x"].levels == ("asian", "Male", "Zoë")
    assert list(dataset.frame["x"].cat.codes) == [1, 1, 1, 1, 2, 2, 0, -1, -1]


@pytest.mark.parametrize("levels", [["+", "-"], ["AA", "Aa", "aa"], ["K", "Na"], ["0-4", "5-9"], ["None", "Some"]])
def test_levels_that_resemble_something_else(read, levels):
    assert read.values(read.column(levels)) == levels


def test_declared_levels_give_labels_order_and_reference(read):
    variables = {"x": {"levels": {"2": "Current", "0": "Never", "NA": "Not asked"}, "reference": 0}}
    dataset = read.dataset(read.column(["0", "2.0", "never", "NA", ""]), variables=variables)
    variable = dataset.variables["x"]
    assert (variable.levels, variable.reference) == (("Current", "Never", "Not asked"), "Never")
    assert ("0", "Never") in variable.codes
    assert list(dataset.frame["x"].cat.codes) == [1, 0, 1, 2, -1]
    assert "row 3: '7' is not one of" in read.refusal(read.column(["0", "7"]), variables=variables)


def test_numeric_levels_sort_by_size(read):
    dataset = read.dataset(read.column(["10", "9", "9.0", "2"]), variables={"x": {"type": "categorical"}})
    assert dataset.variables["x"].levels == ("2", "9", "10")


def test_mistakes_in_variables_get_a_suggestion(read):
    content = "y,x,weight\n1,Never,3\n"
    assert "Did you mean 'Never'" in read.refusal(content, variables={"x": {"reference": "Nevr"}})
    assert "Did you mean 'weight'" in read.refusal(content, variables={"wieght": {"unit": "kg"}})
    assert read.dataset(content, variables={"X": {"label": "Smoking"}}).variables["x"].label == "Smoking"


def test_the_outcome_in_another_case_is_not_a_predictor(read):
    assert "both the outcome" in read.refusal("y,x\n1,2\n", ["Y"])


def test_a_text_outcome_is_refused_without_quoting_it(read):
    message = read.refusal("y,x\nAnn,1\nBob,2\nCy,3\n")
    assert "numeric outcome" in message
    assert "Ann" not in message


@pytest.mark.parametrize(("name", "form"), [("x", "MRN-{}"), ("patient_id", "{}")])
def test_an_identifier_is_refused_as_a_predictor(read, name, form):
    content = read.column(form.format(7000 + row) for row in range(20)).replace("x", name)
    message = read.refusal(content, [name])
    assert "identifier" in message
    assert "700" not in message
