"""Numbers and dates mean what was written. The expected values come from decimal and datetime."""

from datetime import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from report_pipeline.config.load import validated
from report_pipeline.config.schema import Study
from report_pipeline.data.load import dataset_from_frame
from report_pipeline.records.dataset import Limits


def table(**columns):
    frame = pd.DataFrame(columns)
    return frame.assign(y=np.arange(len(frame)) * 7 % 11 + 0.5).to_csv(index=False)


@pytest.mark.parametrize(
    ("expression", "exact"),
    [
        ("a - b", lambda a, b: a - b),
        ("(a + b) * 0.1", lambda a, b: (a + b) / 10),
        ("mean(a, b)", lambda a, b: (a + b) / 2),
        ("a / 3 * 3 - b", lambda a, b: a - b),
        ("round(a * b, 2)", lambda a, b: round(a * b, 2)),
        ("floor((a - b) * 10)", lambda a, b: ((a - b) * 10).__floor__()),
    ],
)
def test_arithmetic_gives_the_decimal_that_paper_does(study, expression, exact):
    rng = np.random.default_rng(0)
    a, b = ([Decimal(int(number)).scaleb(-places) for number in rng.integers(10, 9000, 300)] for places in (1, 2))
    assert study.save(main=table(a=a, b=b)).values(derive={"x": expression}) == list(map(float, map(exact, a, b)))


def test_a_bmi_of_exactly_30_is_in_the_upper_band(study):
    derive = {"bmi": "kg / (cm / 100) ^ 2", "x": {"cut": "bmi", "at": 30}}
    assert study.save(main=table(kg=[76.8, 76.7, 97.2], cm=[160, 160, 180])).values(derive=derive) == [
        "30+",
        "<30",
        "30+",
    ]


def test_small_and_large_results_are_left_alone(study):
    assert study.save(main=table(a=[3e-13, 123456789012.0])).values(derive={"x": "a * 2"}) == [6e-13, 246913578024]


@pytest.mark.parametrize("widened", [False, True])
def test_single_precision_gives_back_what_was_entered(study, widened):
    single = np.float32([5.7, 6.4, 5.6, 123456.125, 2**30, np.nan])
    frame = pd.DataFrame({"y": range(6), "x": single.astype(float) if widened else single})
    frame.to_parquet(study.folder / "main.parquet")
    assert study.values(data={"path": "main.parquet"}) == [5.7, 6.4, 5.6, 123456.125, 2**30, None]


def test_single_precision_far_down_a_long_column(study):
    typed = [*np.arange(20_000) % 300 / 10, 54321.7, 0.0123, 9999999]
    pd.DataFrame({"y": np.arange(len(typed)) % 7, "x": np.float32(typed)}).to_parquet(study.folder / "main.parquet")
    assert study.values(data={"path": "main.parquet"}, variables={"x": {"valid": 9999999}}) == typed


@pytest.mark.parametrize(
    ("written", "moment"),
    [
        ("15-Mar-72", "1972-03-15T00:00Z"),
        ("Mar 15, 72", "1972-03-15T00:00Z"),
        ("15MAR2021:10:30:00.5", "2021-03-15T10:30:00.5Z"),
        ("2021年3月15日", "2021-03-15T00:00Z"),
        ("2021年3月15日10時30分", "2021-03-15T10:30Z"),
        ("2021년 3월 15일", "2021-03-15T00:00Z"),
        ("3/15/2021 1:05 PM", "2021-03-15T13:05Z"),
        ("Thu Jun 03 2021 15:41:00 GMT+0200 (Central European Summer Time)", "2021-06-03T15:41+02:00"),
        ("Thu, 3 Jun 2021 15:41:00 -0330", "2021-06-03T15:41-03:30"),
        ("2021-06-03 15:41 UTC+2", "2021-06-03T15:41+02:00"),
        ("2021-06-03 15:41:00+530", "2021-06-03T15:41+05:30"),
        ("2021-06-03 15:41:00 EDT", "2021-06-03T15:41-04:00"),
        ("1/13/2021 3:41 PM PST", "2021-01-13T15:41-08:00"),
        ("Thu Jun  3 15:41:00 CEST 2021", "2021-06-03T15:41+02:00"),
        ("2021-06-03 15:41:00 +0800 CST", "2021-06-03T15:41+08:00"),
        ("2021-06-03T15:41:00+02:00[Europe/Paris]", "2021-06-03T15:41+02:00"),
        ("2021-06-03 15:41:00-08", "2021-06-03T15:41-08:00"),
    ],
)
def test_the_time_between_two_moments(study, written, moment):
    start = "2000-01-01T00:00:00Z"
    hours = (datetime.fromisoformat(moment) - datetime.fromisoformat(start)).total_seconds() / 3600
    study.save(main=table(a=[written], b=[start]))
    assert study.values(derive={"x": "(a - b) * 24"}) == pytest.approx([hours], abs=1e-6)


EVENINGS = ["2024-01-31T23:12:00-08:00", "2024-02-01T00:30:00+09:00"]


def test_the_day_is_the_one_written(study):
    study.save(main=table(a=EVENINGS, x=[1, 2]))
    assert study.values(data={"where": {"column": "a", "at_most": "2024-01-31"}}) == [1]
    assert study.values(data={"where": {"column": "a", "below": "2024-02-01T00:00Z"}}) == [2]
    assert study.values("m", derive={"m": "month(a)"}, model={"predictors": "m"}) == [1, 2]


def test_a_frame_keeps_its_zone_too():
    moments = pd.to_datetime(["2024-03-09 23:00", "2024-03-31 23:00"]).tz_localize("America/Los_Angeles")
    frame = pd.DataFrame({"a": moments, "b": moments + pd.Timedelta(hours=12)})
    given = {"derive": {"y": "(b - a) * 24", "x": "month(a)"}, "model": {"outcome": "y", "predictors": "x"}}
    assert dataset_from_frame(frame, validated(Study, given, "")).frame.to_numpy().tolist() == [[12, 3], [12, 3]]


def test_a_change_of_the_clocks_is_counted(study):
    study.save(main=table(a=["2021-03-13 12:00 CST", "2021-03-14 12:00 CDT"], b=["2021-03-15 12:00 CDT"] * 2))
    assert study.values(derive={"x": "(b - a) * 24"}) == pytest.approx([47, 24])


def test_a_derived_date_keeps_its_zone(study):
    study.save(main=table(a=EVENINGS, b=["2024-02-01T12:00:00Z"] * 2))
    derive = {"start": "min(a, b)", "x": "(b - start) * 24"}
    assert study.values(derive=derive) == [4.8, 20.5]


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        (["2019-03", "2019-04-15", "2019-05-02"], "'2019-03' has no day"),
        (["Mar 2019", "15 Apr 2019", "2 May 2019"], "'Mar 2019' has no day"),
        (["2019-03", "2019-04", "2019-05"], "only a year and a month"),
        (["15-Mar-55", "15-Mar-72", "15-Mar-75"], "century"),
        (["2019-02-30", "2019-04-15", "2019-05-02"], "is not a date"),
        (["2019-02-03 10:00 IST", "2019-04-15", "2019-05-02"], "names a time zone"),
        (["2019-02-03 10:00 CST", "2019-04-15", "2019-05-02"], "names a time zone"),
        (["19-03-15", "19-04-02", "19-11-28"], "year may come first"),
        (["1931-03-15", "1944-05-02", "2028-07-21"], "row 4: '2028-07-21' gives an age below zero"),
    ],
)
def test_nothing_is_made_up_to_complete_a_date(study, cells, said):
    assert said in study.save(main=table(a=cells, b=["2020-01-15"] * 3)).refusal(derive={"x": "b - a"})


def test_hours_and_minutes_need_their_unit(study):
    study.save(main=table(x=["7:45", "10:06"]))
    assert study.values(variables={"x": {"unit": "hours"}}) == [7.75, 10.1]
    assert "minutes and seconds" in study.refusal(variables={"x": {"unit": "minutes"}})


@pytest.mark.parametrize(("rule", "low"), [("value", [2, 0.5]), ("half", [1, 0.25])])
def test_limits_are_read_as_declared_and_counted(study, rule, low):
    study.save(main=table(x=["<2", "≤ 0,5", ">90", "3,5", "12", "40", ""]))
    assert "limits: value" in study.refusal()
    assert study.values(variables={"x": {"limits": rule}}) == [*low, 90, 3.5, 12, 40, None]
    assert study.dataset(variables={"x": {"limits": rule}}).source.limits == (Limits("x", rule, 2, 1),)


@pytest.mark.parametrize("digits", [8, 9, 15, 17])
def test_single_precision_that_was_printed_in_full(study, digits):
    typed = [5.7, 6.5, 0.6, 126.4, 7]
    study.save(main=table(x=[f"{np.float32(number):.{digits}g}" for number in typed]))
    assert study.values(data={"where": {"column": "x", "at_least": 5.7}}) == [5.7, 6.5, 126.4, 7]


def test_long_decimals_keep_their_digits(study):
    typed = [5.6999998, 1.23456789, 100000.51]
    assert study.save(main=table(x=typed)).values() == typed


def test_rounding_does_not_carry_a_number_over_a_bound(study):
    study.save(main=table(x=[8.2 - 7.7, 0.4999, 0.7], a=[0.1, 0.7, 1], b=[0.3, 2.1, 3.001]))
    assert len(study.values(data={"where": {"column": "x", "at_least": 0.5}})) == 2
    assert study.values(derive={"x": "a / b == 1 / 3"}) == ["Yes", "Yes", "No"]


def test_a_result_beyond_a_limit_is_beyond_it_in_a_test(study):
    study.save(main=table(a=["<60", "60", "≤60", "90", ">90"]))
    given = {"variables": {"a": {"limits": "value"}}}
    assert study.values(derive={"x": "a < 60 or 90 < a"}, **given) == ["Yes", "No", "No", "No", "Yes"]
    assert study.values(derive={"x": {"cut": "a", "at": [60]}}, **given) == ["<60", *["60+"] * 4]
    assert study.values(derive={"x": "a + 0"}, data={"where": {"column": "a", "above": 90}}, **given) == [90]


def test_other_ways_of_writing_a_limit(study):
    study.save(main=table(a=["90+", "=<2", "=>90", ">90"]))
    given = {"variables": {"a": {"limits": "half"}}}
    assert study.values(derive={"x": "a + 0"}, **given) == [90, 1, 90, 90]
    assert study.values(derive={"x": "a > 90"}, **given) == ["No", "No", "No", "Yes"]


def test_a_pile_at_a_limit_is_no_code_for_missing(study):
    study.save(main=table(x=[*range(20, 60), *[">999"] * 3]))
    assert study.values(variables={"x": {"limits": "value"}})[-1] == 999


def test_a_column_of_days_is_compared_with_times_by_the_day(study):
    study.save(main=table(drawn=["2021-03-15 14:30", "2021-03-16 09:00"], discharged=["2021-03-15"] * 2))
    assert study.values(derive={"x": "drawn <= discharged"}) == ["Yes", "No"]


@pytest.mark.parametrize(
    "written",
    [
        "15-MAR-21 06.00.00.000000 PM",
        "15. 3. 2021 18:00",
        "2021-Mar-15 18:00",
        "2021年3月15日(月) 18:00",
        "15-03-2021 18.00",
        "15.03.2021 18:00 Uhr",
        "15/03/2021 18h00",
        "March 15, 2021 at 6:00 PM",
    ],
)
def test_more_ways_of_writing_a_time(study, written):
    assert study.save(main=table(a=[written])).values(derive={"x": "a - 2021-03-14"}) == [1.75]


def test_a_month_is_given_no_day_by_a_choice_or_a_join(study):
    study.save(main=table(day=["2019-03-01", "2019-04-20"], month=["2019-03", "2019-04"]), rain="day,x\n2019-03,5\n")
    assert "only a year and a month" in study.refusal(derive={"x": "coalesce(day, month)"})
    assert "only a year and a month" in study.refusal(data={"join": {"path": "rain.csv", "by": "day"}})


def test_a_join_takes_noon_for_the_day_and_two_spellings_for_one_number(study):
    lab = "day,x\n2021-03-15 08:10,4.5\n2021-03-15 08:10,4.50\n2021-03-16 23:00,6\n"
    study.save(main=table(day=["2021-03-15 12:00", "2021-03-16 12:00"]), lab=lab)
    assert study.values(data={"join": {"path": "lab.csv", "by": "day"}}) == [4.5, 6]


def test_keys_match_however_their_accents_and_digits_are_stored(study):
    study.save(main=table(id=["José", "Ａ１", "'007"]), lab="id,x\nJose\u0301,5\nA1,7\n007,12\n")
    join = {"path": "lab.csv", "by": "id"}
    assert "leading zeros or punctuation" in study.refusal(data={"join": join})
    assert study.values(data={"join": {**join, "keys": "loose"}}) == [5, 7, 12]
