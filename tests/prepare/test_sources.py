"""A column that feeds the model is checked like one that is in it, on the rows that `where` keeps."""

import numpy as np
import pandas as pd
import pytest
import yaml


def table(**columns):
    frame = pd.DataFrame(columns)
    return frame.assign(y=np.arange(len(frame)) * 7 % 11 + 0.5).to_csv(index=False)


@pytest.mark.parametrize("answers", [["Yes", "No", "Refused"], ["Yes", "No", "Keine Ahnung"], ["Yes", "Ex", "Unknown"]])
@pytest.mark.parametrize("test", ["a == 'Yes'", "a in ('Yes')", "not a != 'Yes'"])
def test_no_answer_is_not_taken_for_no(study, answers, test):
    study.save(main=table(a=answers))
    assert f"missing: [{answers[2]}]" in study.refusal(derive={"x": test})
    assert study.values(derive={"x": test}, variables={"a": {"missing": answers[2]}}) == ["Yes", "No", None]
    assert study.values(derive={"x": test}, variables={"a": {"valid": answers[2]}}) == ["Yes", "No", "No"]


def test_a_level_that_the_config_allows_for_is_not_queried(study):
    study.save(main=table(a=["Yes", "No", "Refused"]))
    assert study.values(derive={"x": "if(a == 'Refused', missing, a == 'Yes')"}) == ["Yes", "No", None]
    where = {"where": {"column": "a", "not_equals": "Refused"}}
    assert study.values(derive={"x": "a == 'Yes'"}, data=where) == ["Yes", "No"]
    assert "'Refused' may be no answer" in study.refusal(
        model={"predictors": "a"}, data={"where": {"column": "a", "not_equals": "Yes"}}
    )


@pytest.mark.parametrize(
    ("scale", "code"),
    [(range(4), 9), (range(1, 6), 9), (range(4), -9), (range(1, 5), 8), (range(4), -1), ((0, 0, 3), 9)],
)
def test_one_code_beside_a_short_scale_is_not_summed(study, scale, code):
    study.save(main=table(a=[*scale, code, *scale, *scale], b=1))
    assert f"missing: [{code}]" in study.refusal(derive={"x": "sum(a, b)"})


@pytest.mark.parametrize("levels", [[1, 2, 3], ["Low", "High", "Mid"]])
def test_a_code_does_not_become_a_level(study, levels):
    study.save(main=table(x=[*levels * 4, -9, -9]))
    assert "missing: [-9]" in study.refusal(variables={"x": {"type": "categorical"}})
    assert study.values(variables={"x": {"type": "categorical", "valid": -9}})[-1] == "-9"


@pytest.mark.parametrize("placeholder", ["unknown", "ohne Nummer", "9999", "-1"])
def test_a_placeholder_is_neither_a_subject_nor_a_partner(study, placeholder):
    keys = [*range(101, 109), placeholder]
    study.save(main=table(id=keys * 2, x=range(18)), lab=pd.DataFrame({"id": keys, "z": range(9)}).to_csv(index=False))
    joined = {"data": {"join": {"path": "lab.csv", "by": "id"}}, "model": {"predictors": "z"}}
    for sections in ({"model": {"id": "id"}}, joined):
        assert "row 10 (and 1 more): the cell looks like a placeholder" in study.refusal(**sections)
        assert len(study.dataset(**sections, variables={"id": {"valid": placeholder}}).frame) == 18
    assert study.values("z", **joined, variables={"id": {"missing": placeholder}})[7:9] == [7, None]


@pytest.mark.parametrize("keys", [range(120), ["Ann", "Bob", "Cy", "Di", "Ed", "Flo"]])
def test_ordinary_identifiers_pass(study, keys):
    dataset = study.save(main=table(id=[*keys] * 2, x=range(2 * len(keys)))).dataset(model={"id": "id"})
    assert len(set(dataset.roles["id"])) == len(keys)


@pytest.mark.parametrize(
    ("kept", "removed"),
    [
        (["10", "20", "10"], ["declined", "not dosed", "on a statin", "moved"]),
        (["10", "20", "10"], ["Placebo", "none", "none", "none"]),
        (["1.5", "2.5", "3"], ["1,5", "2,5", "3,5", "4,5"]),
        (["13/02/2020", "01/03/2020", "02/03/2020"], ["02/14/2020", "02/15/2020", "02/16/2020", "02/17/2020"]),
        (["20200213", "20200301", "20200302"], ["0", "0", "0", "0"]),
        (["Low", "High", "Low"], ["1", "2", "3", "4"]),
    ],
)
@pytest.mark.parametrize("derived", [False, True])
def test_removed_rows_have_no_say_in_the_reading(study, kept, removed, derived):
    alone = study.save(main=table(x=kept)).values()
    study.save(main=table(x=kept + removed, status=["in"] * 3 + ["out"] * 4))
    derive = {"taken": "status == 'in'"} if derived else {}
    where = {"column": "taken", "equals": "Yes"} if derived else {"column": "status", "equals": "in"}
    assert study.values(data={"where": where}, derive=derive) == alone


@pytest.mark.parametrize(
    ("kept", "removed", "beside"),
    [
        (["1,250", "2,500", "3,100"], "1,5", "1"),
        (["1.250", "2.500", "3.100"], "1.5", "1"),
        (["1,250", "950", "3,100"], "7", "1,5"),
        (["1.250", "2.500", "3.100"], "7", "1.5"),
        (["01/02/2020", "03/04/2020", "05/06/2020"], "02/14/2020", "1"),
    ],
)
def test_removed_rows_settle_no_doubt(study, kept, removed, beside):
    frame = pd.DataFrame({"y": [3, 9, 4, 8], "x": [*kept, removed], "z": [1, 1, 1, beside], "keep": [1, 1, 1, 0]})
    alone = study.save(main=frame[:3].to_csv(sep=";", index=False)).refusal()
    study.save(main=frame.to_csv(sep=";", index=False))
    assert study.refusal(data={"where": {"column": "keep", "equals": 1}}) == alone
    assert "ambiguous" in alone


def test_a_derived_condition_settles_the_sources_of_other_columns(study):
    study.save(main=table(seen=["2020-01-03", "2020-02-04", "too young", "no consent", "moved"], age=[30, 40, 3, 4, 5]))
    derive = {"x": "seen - 2020-01-01", "adult": "age >= 18"}
    assert study.values(derive=derive, data={"where": {"column": "adult", "equals": "Yes"}}) == [2, 34]


def test_joined_rows_without_a_partner_have_no_say(study):
    study.save(main=table(id=[1, 2]), lab="id,x\n1,5\n2,8\n3,lost\n3,clotted\n4,no sample\n")
    assert study.values(data={"join": {"path": "lab.csv", "by": "id"}}) == [5, 8]


def test_an_id_is_stored_in_as_many_ways_as_a_key(study):
    study.save(main=table(id=["100000", "1e+05", "12,0", "12", "José", "Jose\u0301"], x=range(6)))
    assert list(study.dataset(model={"id": "id"}).roles["id"]) == [0, 0, 1, 1, 2, 2]


def test_a_bound_on_a_column_does_not_put_its_reading_in_doubt(study):
    study.save(main=table(x=["01/02/2020", "03/02/2020", "25/02/2020"]))
    assert study.values(data={"where": {"column": "x", "below": "2020-02-10"}}) == [31, 33]


def test_a_condition_can_name_the_text_among_a_predictors_numbers(study):
    study.save(main=table(x=[10, "declined", 20, 40]))
    assert study.values(data={"where": {"column": "x", "not_equals": "declined"}}) == [10, 20, 40]


def test_quantiles_are_those_of_the_rows_kept_and_hold_for_new_subjects(study):
    numbers = np.random.default_rng(0).normal(25, 4, 60)
    study.save(main=table(a=numbers, keep=[1, 1, 0] * 20), new="a\n10\n40\n")
    dataset = study.dataset(
        data={"where": {"column": "keep", "equals": 1}},
        derive={"x": {"cut": "a", "quantiles": 4}},
        predict={"path": "new.csv"},
    )
    expected = pd.qcut(numbers[np.arange(60) % 3 < 2], 4, labels=["Q1", "Q2", "Q3", "Q4"])
    assert list(dataset.frame["x"]) == list(expected)
    assert list(dataset.new_subjects.frame["x"]) == ["Q1", "Q4"]


def test_too_many_ties_for_the_quantiles_are_refused(study):
    study.save(main=table(a=[0, 0, 0, 0, 0, 0, 1, 2]))
    assert "too few different values" in study.refusal(derive={"x": {"cut": "a", "quantiles": 4}})


def test_the_outcome_in_bands_is_no_grouping_of_subjects(study):
    y = np.random.default_rng(0).normal(27, 4, 60).round(1)
    frame = pd.DataFrame({"y": y, "x": range(60), "class": np.where(y < 25, "Low", "High"), "team": [*"ABC"] * 20})
    assert list(study.save(main=frame.to_csv(index=False)).dataset().candidate_groupings) == ["team"]


@pytest.mark.parametrize(
    ("form", "placeholder", "rows"),
    [
        ("P{:03}", "P999", 2),
        ("P{:03}", "P000", 6),
        ("{:04}", "0000", 2),
        ("10{:02}", "0.0", 2),
        ("01-{:03}", "01-888", 2),
        ("123-45-{:04}", "000-00-0000", 6),
        ("4455{:05}", "123456789", 6),
        ("{}.0", "9999.0", 2),
        ("P{:03}", "UNKNOWN1", 2),
        ("{}", "1.23457E+11", 2),
    ],
)
def test_a_made_up_or_rounded_key_is_not_one_subject(study, form, placeholder, rows):
    keys = [form.format(number) for number in range(1, 21)] * 2 + [placeholder] * rows
    study.save(main=table(id=keys, x=range(len(keys))))
    message = study.refusal(model={"id": "id"})
    assert "column 'id', row 42" in message
    assert placeholder not in message
    ids = study.dataset(model={"id": "id"}, variables={"id": {"missing": placeholder}}).roles["id"]
    assert pd.Series(ids).nunique() == 20


@pytest.mark.parametrize(
    "keys",
    [
        [f"P{n:03}" for n in range(1000)],
        [*range(101, 131), *range(201, 223)],
        [f"{n:04}" for n in range(30)],
        ["Al", "Bo"],
    ],
)
def test_a_key_that_only_looks_made_up_passes(study, keys):
    keys = [*keys, *keys, *(letter * 2 for letter in "ABCDEFGHIJKL")]
    assert len(set(study.save(main=table(id=keys, x=range(len(keys)))).dataset(model={"id": "id"}).roles["id"])) == len(
        set(keys)
    )


@pytest.mark.parametrize("answer", ["Not sure", "Unable to answer", "not documented", "Equivocal", "U", "??"])
def test_no_answer_beside_other_words_than_yes_and_no(study, answer):
    study.save(main=table(a=["Never", "Former", "Current", "Not married", "Untreated", answer]))
    assert f"row 7: '{answer}' may be no answer" in study.refusal(derive={"x": "a == 'Current'"})


@pytest.mark.parametrize("odd", ["F", "Fem", "Femal"])
def test_a_second_spelling_is_queried_and_the_remedy_works(study, odd):
    study.save(main=table(sex=["Female", "Male"] * 6 + [odd], x=range(13)))
    women = {"where": {"column": "sex", "equals": "Female"}}
    for sections in ({"data": women}, {"derive": {"x": "sex == 'Female'"}}, {"model": {"predictors": "sex"}}):
        assert f"row 14: '{odd}' may be a second spelling" in (message := study.refusal(**sections))
    assert study.values(data=women, **yaml.safe_load(message.split("`")[1])) == [0, 2, 4, 6, 8, 10, 12]
    assert study.values(data=women, variables={"sex": {"valid": odd}}) == [0, 2, 4, 6, 8, 10]
    assert study.values(data={"where": {"column": "sex", "equals": "Male"}}) == [1, 3, 5, 7, 9, 11]


@pytest.mark.parametrize(
    "pair", [("Non-smoker", "Nonsmoker"), ("Sí", "Si"), ("Type 1", "Type1"), ("18-30", "18–30"), ("Positive", "Pos")]
)
def test_levels_that_differ_only_in_their_marks_are_queried(study, pair):
    message = study.save(main=table(x=[*pair, pair[0], "Other"])).refusal()
    assert f"'{pair[1]}' may be a second spelling" in message
    assert study.values(**yaml.safe_load(message.split("`")[1])) == [pair[0]] * 3 + ["Other"]


@pytest.mark.parametrize(
    "levels",
    [
        ["ER", "ER+", "ER-"],
        ["T1-2", "T12"],
        ["I", "II", "III"],
        ["A", "B", "AB"],
        ["A", "B", "Both"],
        ["High", "Highest"],
        ["Satisfied", "Unsatisfied"],
    ],
)
def test_levels_that_are_only_alike_pass(study, levels):
    assert study.save(main=table(x=levels * 3)).values() == levels * 3


@pytest.mark.parametrize(
    ("cells", "test"), [([1, 2] * 8 + [99], {"not_equals": 1}), ([*range(30, 44), 66, 70, 999], {"at_least": 65})]
)
def test_a_code_for_missing_does_not_pass_a_condition(study, cells, test):
    study.save(main=table(a=cells, x=range(17)))
    assert "column 'a', row 18" in study.refusal(data={"where": {"column": "a", **test}})


def test_a_declared_level_that_is_no_answer_is_not_summed(study):
    study.save(main=table(a=[0, 1, 2, 3]))
    levels, derive = {0: "Never", 1: "Sometimes", 2: "Often", 3: "Don't know"}, {"x": "a + 1"}
    assert "row 5: '3' has a label" in study.refusal(derive=derive, variables={"a": {"levels": levels}})
    assert study.values(derive=derive, variables={"a": {"levels": levels, "missing": "Don't know"}}) == [1, 2, 3, None]


@pytest.mark.parametrize(
    ("cells", "named"),
    [("YN", "Yes"), ("10", "Yes"), (["Yes", "No"], 1), (["Yes", "No"], "TRUE"), (["Male", "Female"], "M")],
)
def test_a_condition_in_other_words_than_the_files_does_not_just_keep_every_row(study, cells, named):
    study.save(main=table(a=[*cells] * 2, x=range(4)))
    assert f"no row of 'a' is '{named}'" in study.refusal(data={"where": {"column": "a", "not_equals": named}})
    assert study.values(data={"where": {"column": "a", "not_equals": cells[0]}}) == [1, 3]
    assert study.values(data={"where": {"column": "a", "not_equals": "Unknown"}}) == [0, 1, 2, 3]
