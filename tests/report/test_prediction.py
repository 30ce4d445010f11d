"""Prediction as a purpose: the equation on the page, new subjects, and the intervals' coverage."""

import html
import math
import re
from datetime import date
from fnmatch import fnmatch

import numpy as np
import pandas as pd
import pytest
import yaml
from pytest import approx

from benchmarks.prediction_intervals import coverage
from report_pipeline import PipelineError, analyse, run
from report_pipeline.render.text.numbers import SUPERSCRIPTS

RANDOM = np.random.default_rng(14)
FRAME = pd.DataFrame(
    {
        "year": RANDOM.uniform(1990, 2020, 200),
        "dose": RANDOM.lognormal(-6, 0.8, 200),
        "cold": RANDOM.normal(-40, 5, 200),
        "seen": pd.Timestamp("2021-03-01") + pd.to_timedelta(RANDOM.integers(900, size=200), "D"),
        "sex": RANDOM.choice(["F", "M", "X"], 200),
    }
)
FRAME["y"] = 60 + 9 * np.sin(FRAME.year / 4) + 3 * np.log(FRAME.dose) ** 2 / 5 + 4 * (FRAME.sex == "M")
FRAME["y"] += FRAME.seen.dt.month + RANDOM.normal(0, 1, 200)
YEAR, LOG_DOSE = {"column": "year", "spline": 5}, {"column": "dose", "transform": "log"}
DIGITS = {raised: plain for plain, raised in SUPERSCRIPTS.items()}


def printed_equation(analysis, folder):
    page = analysis.save(folder / "report.html").read_text(encoding="utf-8")
    table = page[page.index("How to predict", page.index('id="predictions"')) :].partition("</table>")[0]
    rows = [re.findall(r'<(?:td|th scope="row")[^>]*>(.*?)</t[dh]>', row) for row in table.split("<tr")]
    return [[html.unescape(cell) for cell in row] for row in rows if row]


def worked_out(text, subject):
    """What a reader with a calculator would make of a cell."""
    text = text.replace("\u00a0", " ").replace("1 (the constant)", "1").replace("−", "-").replace("×", "*")
    text = re.sub(r"\[sex is (\w)\]", lambda match: str(int(subject.sex == match[1])), text)
    text = re.sub(
        r"days from (\S+) to seen", lambda match: str((subject.seen.date() - date.fromisoformat(match[1])).days), text
    )
    text = re.sub(
        "[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda match: "**" + match[0].translate(DIGITS), re.sub(r"(?<=\d),(?=\d)", "", text)
    )
    return eval(text, {"ln": math.log}, dict(subject))


@pytest.mark.parametrize(
    "settings",
    [
        {"predictors": [YEAR, "sex", LOG_DOSE]},
        {"predictors": [{"column": "year", "degree": 5}, {"column": "cold", "degree": 2}]},
        {"predictors": [LOG_DOSE | {"spline": 3}, {"column": "seen", "spline": 4}]},
        {"predictors": [LOG_DOSE | {"degree": 2}, "seen"], "outcome": {"column": "y", "transform": "log"}},
        {"predictors": [YEAR, "sex", "dose", {"interaction": ["sex", YEAR]}, {"interaction": ["year", "dose"]}]},
        {"predictors": [{"column": "cold", "degree": 3}, "sex", {"interaction": ["cold", "sex"]}], "intercept": False},
    ],
)
def test_the_printed_equation_gives_the_model_s_predictions(settings, tmp_path):
    analysis = analyse(FRAME, **{"outcome": "y", "predict": [{}]} | settings)
    lines, subjects = printed_equation(analysis, tmp_path), FRAME.head(25)
    by_hand = [sum(worked_out(a, one) * worked_out(b, one) for a, b in lines) for _, one in subjects.iterrows()]
    means = analysis.predict(subjects)["mean"]
    expected = np.log(means) if "outcome" in settings else means
    assert by_hand == approx(expected.tolist(), abs=0.01 * analysis.to_dict()["fit"]["residual_se"])


def test_a_bad_value_fails_its_own_row_with_the_reason():
    fitted = FRAME.assign(y=FRAME.y.mask(FRAME.sex == "X"))
    analysis = analyse(fitted, outcome="y", predictors=[LOG_DOSE, "sex"], data={"missing": ["Refused"]})
    cases = {
        "good": ("0.002", "F", None),
        "text": ("lots", "F", "*lots*"),
        "zero": ("0", "M", "*no log"),
        "blank": ("Refused", "M", "no value for 'dose'"),
        "unseen": ("0.002", "Q", "*level 'Q'*"),
        "unfitted": ("0.002", "X", "no fitted row has this level*"),
    }
    new = pd.DataFrame.from_dict(cases, "index", columns=["dose", "sex", "reason"])
    scored = analysis.predict(new)
    assert scored["mean"].notna().to_dict() == {name: name == "good" for name in cases}
    assert scored.extrapolation.isna().tolist() == scored["mean"].isna().tolist()
    assert all(fnmatch(scored.problem[name], new.reason[name]) for name in list(cases)[1:])
    assert scored.loc["good", "mean"] == approx(analysis.predict(new.head(1))["mean"].item())


def test_a_missing_column_is_named():
    with pytest.raises(PipelineError, match="'sex'"):
        analyse(FRAME, outcome="y", predictors=["year", "sex"]).predict(FRAME[["year"]])


def test_a_file_is_scored_like_the_listed_cases_and_stays_out_of_the_report(tmp_path):
    FRAME.to_csv(tmp_path / "fitted.csv", index=False)
    (tmp_path / "new.csv").write_text("who,year,sex\nPATIENT-007,2001,M\n=1+1,2050,F\nPATIENT-9,2001,Q\n")
    model = {"outcome": "y", "predictors": ["year", "sex"]}
    config = {"data": {"path": "fitted.csv"}, "model": model, "predict": {"path": "new.csv", "keep": ["who"]}}
    (tmp_path / "config.yaml").write_text(
        yaml.safe_dump(config | {"output": {"dir": "out", "formats": ["html", "json"]}})
    )
    run(tmp_path / "config.yaml")
    scored = pd.read_csv(tmp_path / "out/fitted/scored.csv")
    (listed,) = analyse(FRAME, predict=[{"year": 2001, "sex": "M"}], **model).to_dict()["predictions"]
    figures = ["mean", "ci_low", "ci_high", "pi_low", "pi_high"]
    assert scored.loc[0, figures].tolist() == approx([listed[name] for name in figures])
    assert scored.who.tolist() == ["PATIENT-007", "'=1+1", "PATIENT-9"]
    assert scored.extrapolation[1] and scored.problem.notna().tolist() == [False, False, True]
    page, stored = (
        (tmp_path / "out/fitted" / name).read_text(encoding="utf-8") for name in ("report.html", "results.json")
    )
    assert "2 of the 3 new rows" in page and "PATIENT" not in page + stored


@pytest.mark.parametrize("predictors", [["year", "sex"], [YEAR]])
def test_a_withheld_equation_is_not_offered_for_use(tmp_path, predictors):
    frame = FRAME.assign(sex=["F"] * 100 + ["M"] * 97 + ["X"] * 3)
    analysis = analyse(frame, outcome="y", predictors=predictors, predict=[{}], privacy={"individuals": "hide"})
    page = analysis.save(tmp_path / "report.html").read_text(encoding="utf-8")
    assert "The equation is withheld" in page and "To predict, put" not in page


@pytest.mark.parametrize("scenario", ["Even", "Fan, skewed"])
def test_prediction_intervals_hold_95_in_100_at_both_ends(scenario):
    low_end, high_end, _, classical_high_end = coverage(scenario, rows=200, runs=25)
    assert [low_end, high_end] == approx([0.95, 0.95], abs=0.025)
    assert (classical_high_end < 0.92) == (scenario != "Even")
