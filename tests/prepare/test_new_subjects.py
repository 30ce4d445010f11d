"""New subjects are read as the fitted ones were, and a bad value fails its own row."""

import pandas as pd
import pytest

from report_pipeline.data.prepare.new_subjects import read_subjects

FITTED = "site,y,kg,m,smokes,seen\nA,5,80,2,0,2024-01-11\nA,3,45,1.5,1,2024-03-01\nB,8,90,1.5,1,2024-02-01\n"
NEW = """patient,site,kg,m,smokes,seen
007,B,100,2,Daily,2023-12-31
008,A,heavy,2,0,2024-01-01
009,A,,2,0,2024-01-01
010,A,60,2,2,2024-01-01
011,C,60,2,0,soon
"""
SECTIONS = {
    "derive": {"bmi": "kg / m ^ 2"},
    "variables": {"smokes": {"levels": {0: "Never", 1: "Daily", 2: "Former"}}},
    "model": {"predictors": ["bmi", "smokes", "seen"]},
    "predict": {"path": "new.csv", "keep": "patient"},
}


def test_each_row_is_scored_or_has_its_own_reason(study):
    new = study.save(main=FITTED, new=NEW).dataset(**SECTIONS).new_subjects
    assert new.frame.loc[2].to_dict() == {"bmi": 25, "smokes": "Daily", "seen": -1}
    assert list(new.kept["patient"]) == ["007", "008", "009", "010", "011"]
    assert new.problems[:4] == (
        None,
        "'heavy' in 'kg' is not a number",
        "no value for 'bmi'",
        "no fitted row has the level 'Former' of 'smokes'",
    )
    assert "'soon' in 'seen'" in new.problems[4]


def test_a_site_scores_only_its_own_subjects(study):
    *parts, _ = study.save(main=FITTED, new=NEW).parts(data={"split_by": "site"}, **SECTIONS)
    assert [list(part.dataset.new_subjects.kept["patient"]) for part in parts] == [["008", "009", "010"], ["007"]]


@pytest.mark.parametrize(("site", "inputs", "lost"), [("C", 1, 1), ("", 1, 1), ("b", 1, 0), ("C", 2, 0), ("", 2, 1)])
def test_rows_that_no_site_scores_are_reported(study, site, inputs, lost):
    study.save(main=FITTED, other=FITTED.replace("B,", "C,"), new=NEW.replace(",C,", f",{site},"))
    parts = study.parts(data={"path": ["main.csv", "other.csv"][:inputs], "split_by": "site"}, **SECTIONS)
    assert ["new.csv: row 6 has no value of 'site'" in str(part.error) for part in parts[2:]] == [True] * lost


@pytest.mark.parametrize(("old", "said"), [("kg", "nor 'kg' to derive it from"), ("seen", "no column 'seen'")])
def test_a_file_that_cannot_be_scored_does_not_fail_the_report(study, old, said):
    assert said in str(study.save(main=FITTED, new=NEW.replace(old, "other")).dataset(**SECTIONS).new_subjects)


def test_a_frame_may_give_the_derived_column_itself(study):
    fitted = study.save(main=FITTED, new=NEW).dataset(**SECTIONS)
    frame = pd.DataFrame({"bmi": [31.5], "smokes": [1], "seen": pd.to_datetime(["2024-01-03"])})
    new = read_subjects(frame, study.config(**SECTIONS), fitted)
    assert (new.frame.iloc[0].to_list(), new.problems) == ([31.5, "Daily", 2], (None,))


def test_one_bad_cell_in_a_short_file_fails_one_row(study):
    new = study.save(main=FITTED, new="\n".join(NEW.splitlines()[:3:2])).dataset(**SECTIONS).new_subjects
    assert new.problems == ("'heavy' in 'kg' is not a number",)


@pytest.mark.parametrize(
    ("new", "problem"),
    [
        ("x\nlb\n150\n160\n170\n", "'x' is in lb, but was fitted in kg"),
        ("id,x\n1,150 lb\n2,160 lb\n", "'x' is in lb, but was fitted in kg"),
        ("id,x\n1,70 kilos\n2,71 kilos\n", None),
        ("x\n70\n71\n", None),
    ],
)
def test_a_predictor_is_scored_only_in_the_fitted_unit(study, new, problem):
    study.save(main="y,x\nmmHg,kg\n120,60\n135,82\n128,71\n", new=new)
    assert set(study.dataset(predict={"path": "new.csv"}).new_subjects.problems) == {problem}


@pytest.mark.parametrize(("unit", "problem"), [("lb", "'w' is in lb, but was fitted in kg"), ("kg", None)])
def test_the_source_of_a_derived_predictor_is_scored_only_in_the_fitted_unit(study, unit, problem):
    study.save(main="y,w\nmmHg,kg\n120,60\n135,82\n128,71\n", new=f"w\n{unit}\n150\n160\n170\n")
    dataset = study.dataset(derive={"x": "w / 3"}, predict={"path": "new.csv"})
    assert set(dataset.new_subjects.problems) == {problem}


def test_spans_in_days_are_not_scored_as_hours(study):
    study.save(main="y,x\n" + "".join(f"{100 + at % 5},{30 + at}:00:00\n" for at in range(12)))
    frame = pd.DataFrame({"x": pd.to_timedelta([36], "h")})
    new = read_subjects(frame, study.config(), study.dataset())
    assert new.problems == ("'x' is in days, but was fitted in hours",)
