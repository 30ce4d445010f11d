"""The control chart, against statsmodels' formula fits and simulated truth."""

import json
from datetime import UTC, datetime

import lxml.html
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
import time_machine

from benchmarks.monitoring import SCENARIOS, false_alarms, power
from report_pipeline import analyse
from report_pipeline.errors import PipelineError

MONTHLY = {"column": "admitted", "every": "month"}


def admissions(months=18, each=60, shift=0.0, shifted=1, seed=1):
    """The patients grow older month by month, and the last months' outcomes rise by `shift` on the linear scale."""
    chance, month = np.random.default_rng(seed), np.repeat(np.arange(months), each)
    starts = pd.date_range("2024-01-01", periods=months, freq="MS")[month]
    age, ward = chance.normal(50 + month, 10), chance.choice(["A", "B", "C"], len(month))
    linear = 0.03 * (age - 60) + 0.3 * (ward == "B") + shift * (month >= months - shifted)
    weeks = chance.integers(1, 9, len(month))
    return pd.DataFrame(
        {
            "admitted": starts + pd.to_timedelta(np.arange(len(month)) % each % 28, "D"),
            "age": age,
            "ward": ward,
            "sbp": 130 + 10 * linear + chance.normal(0, 10, len(month)),
            "died": (chance.random(len(month)) < 1 / (1 + np.exp(0.5 - linear))).astype(int),
            "weeks": weeks,
            "falls": chance.poisson(weeks * np.exp(linear - 1.5)),
        }
    )


def charted(frame, **settings):
    settings = {"outcome": "sbp", "predictors": ["age", "ward"], "period": MONTHLY} | settings
    return analyse(frame, **settings).to_dict()["over_time"]


FALLS = {"column": "falls", "kind": "count", "follow_up": "weeks"}
KINDS = {
    "sbp": ("sbp", sm.families.Gaussian()),
    "died": ("died", sm.families.Binomial()),
    "falls": (FALLS, sm.families.Poisson()),
}


@pytest.mark.parametrize("name", KINDS)
def test_a_period_is_expected_from_a_fit_to_the_earlier_ones(name):
    frame, (outcome, family) = admissions(), KINDS[name]
    frame["time"] = frame["weeks"] if name == "falls" else 1
    earlier, rows = frame[: 12 * 60], frame[12 * 60 : 13 * 60]
    fit = smf.glm(f"{name} ~ age + ward", earlier, family=family, offset=np.log(earlier["time"])).fit()
    expected = fit.predict(rows, offset=np.log(rows["time"])).sum() / rows["time"].sum()
    period = charted(frame, outcome=outcome, privacy={"min_count": 0})["periods"][12]
    assert (period["name"], period["n"]) == ("2025-01", 60)
    assert (period["observed"], period["expected"]) == pytest.approx((rows[name].sum() / rows["time"].sum(), expected))


@pytest.mark.parametrize("name", KINDS)
@pytest.mark.parametrize(("shift", "signal"), [(0, None), (1.5, "higher"), (-1.5, "lower")])
def test_a_shift_signals_and_an_ageing_case_mix_does_not(name, shift, signal):
    assert charted(admissions(shift=shift, shifted=3), outcome=KINDS[name][0])["signal"] == signal


@pytest.mark.parametrize(("name", "mistyped"), [("sbp", "age"), ("sbp", "sbp"), ("falls", "age"), ("falls", "falls")])
def test_one_mistyped_value_makes_no_signal_and_is_explained(name, mistyped, tmp_path):
    frame = admissions()
    frame.loc[len(frame) - 1, mistyped] = {"age": 1700, "sbp": 1400, "falls": 200}[mistyped]
    analysis = analyse(frame, outcome=KINDS[name][0], predictors=["age", "ward"], period=MONTHLY)
    *earlier, last = analysis.to_dict()["over_time"]["periods"]
    assert (last["signal"], last["wild_subject"]) == (None, True)
    assert not any(period["wild_subject"] for period in earlier)
    assert "leaves aside one subject" in analysis.save(tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_real_shift_signals_beside_a_mistyped_value_that_pulls_the_other_way():
    frame = admissions(shift=1.5)
    frame.loc[len(frame) - 1, "age"] = 7000
    assert charted(frame)["signal"] == "higher"


def test_a_logged_outcome_is_charted_as_a_geometric_mean():
    frame = admissions()
    period = charted(frame, outcome={"column": "sbp", "transform": "log"})["periods"][-1]
    assert period["observed"] == pytest.approx(np.exp(np.log(frame["sbp"][-60:]).mean()))
    assert period["low"] < period["expected"] < period["high"] < 1.1 * period["low"]


def test_a_later_run_does_not_rewrite_a_period_even_with_a_spline_and_a_new_level():
    frame = admissions(30, shift=0.4, shifted=16)
    frame.loc[1500::7, "ward"] = "D"
    predictors = [{"column": "age", "spline": 3}, "ward"]
    before, after = (charted(rows, predictors=predictors)["periods"][:24] for rows in (frame[: 24 * 60], frame))
    assert any(period["signal"] for period in before)
    assert before == [pytest.approx(period) for period in after]


def test_an_incomplete_last_period_is_marked_and_not_judged():
    frame = admissions(shift=3)
    found = charted(frame[frame["admitted"] < "2025-06-15"])
    assert (found["periods"][-1]["status"], found["periods"][-1]["signal"], found["signal"]) == (
        "incomplete",
        None,
        None,
    )
    assert charted(frame)["signal"] == "higher"
    with time_machine.travel(datetime(2025, 6, 29, 12, tzinfo=UTC)):
        assert charted(frame)["signal"] is None


def test_a_mistyped_date_does_not_make_the_present_period_complete():
    frame = admissions(shift=3)
    frame = frame[frame["admitted"] < "2025-06-15"].copy()
    frame.loc[5, "admitted"] = pd.Timestamp("2025-12-06")
    with time_machine.travel(datetime(2025, 6, 16, tzinfo=UTC)):
        assert [charted(frame)["periods"][-1][key] for key in ("name", "status")] == ["2025-06", "incomplete"]


@pytest.mark.parametrize(
    ("every", "names"),
    [("week", ["2024-W01", "2025-W26"]), ("quarter", ["2024-Q1", "2025-Q2"]), ("year", ["2024", "2025"])],
)
def test_periods_follow_the_calendar(every, names, tmp_path):
    analysis = analyse(admissions(), outcome="sbp", predictors=["age"], period={"column": "admitted", "every": every})
    periods = analysis.to_dict()["over_time"]["periods"]
    assert [periods[0]["name"], periods[-1]["name"]] == names
    assert "Over time" in analysis.save(tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_row_without_a_date_stays_in_the_model():
    frame = admissions()
    frame.loc[100:109, "admitted"] = pd.NaT
    found = analyse(frame, outcome="sbp", predictors=["age"], period=MONTHLY).to_dict()
    assert (found["rows"]["used"], sum(period["n"] for period in found["over_time"]["periods"])) == (1080, 1070)


def test_a_column_that_holds_no_dates_is_refused():
    with pytest.raises(PipelineError, match="does not hold dates"):
        charted(admissions(), period={"column": "weeks"})


def test_a_signal_leads_page_one(tmp_path):
    analysis = analyse(admissions(shift=1), outcome="sbp", predictors=["age"], period=MONTHLY)
    page = lxml.html.parse(analysis.save(tmp_path / "report.html")).find(".//main").text_content()
    assert page.index("higher than expected in June 2025") < page.index("averaged")


@pytest.mark.parametrize("predictors", [["age"], []])
@pytest.mark.parametrize("outcome", ["sbp", "died"])
@pytest.mark.parametrize("seed", range(6))
def test_no_small_group_can_be_had_from_the_periods_and_the_totals(seed, outcome, predictors):
    chance, frame = np.random.default_rng(seed), admissions(12, 30, seed=seed)
    kept = np.repeat(chance.choice([1, 2, 9, 30, 30, 30], 12), 30) > np.arange(360) % 30
    frame = frame[kept].copy()
    frame.loc[frame.index[-seed % 3 :][: seed % 3], "admitted"] = pd.NaT
    found = charted(frame, outcome=outcome, predictors=predictors)
    month = frame["admitted"].dt.strftime("%Y-%m").fillna("undated")

    def is_small(rows):
        counts = [len(rows), *(rows["died"].value_counts() if outcome == "died" else ())]
        return any(0 < count < 5 for count in counts)

    shown = {period["name"] for period in found["periods"] if period["observed"] is not None}
    assert not any(is_small(frame[month == name]) for name in shown)
    assert not is_small(frame[~month.isin(shown)])
    assert not 0 < len(frame) - sum(period["n"] or 0 for period in found["periods"]) < 5
    for period in found["periods"]:
        assert period["signal"] is None or (month == period["name"]).sum() >= 5
        if period["expected"] is not None and not predictors:
            hidden = frame[~month.isin(shown)]
            assert not is_small(hidden[month[hidden.index] < period["name"]])
            assert not is_small(hidden[month[hidden.index] >= period["name"]])
    json.dumps(found, allow_nan=False)


@pytest.mark.parametrize("name", ["Lognormal, 40 a week", "Risk 25%, 100 a week", "Overdispersed count, 40 a week"])
def test_a_stable_site_seldom_signals_though_its_case_mix_drifts(name):
    assert false_alarms(SCENARIOS[name], 150, drift=1.5) <= 0.02


@pytest.mark.parametrize("name", ["Normal, 40 a week", "Lognormal, 40 a week"])
def test_a_shift_of_two_standard_errors_is_mostly_found(name):
    assert power(SCENARIOS[name], 100, baseline=12) >= 0.8
