"""One figure, a difference in differences, an interrupted series, and validation on new subjects."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from scipy import stats

from report_pipeline import PipelineError, analyse, run
from tests.report.test_study_findings import text_of

RNG = np.random.default_rng(0)
PAIRS = pd.DataFrame({"before": (base := RNG.normal(50, 8, 40)), "after": base + RNG.normal(2, 3, 40)})
PANEL = pd.DataFrame({"group": np.repeat(["Treated", "Control"], 60), "period": ["Before", "After"] * 60})
PANEL["y"] = 3 * (PANEL.period == "After") * (1 + (PANEL.group == "Treated")) + RNG.normal(size=120)
CROSSED = {"predictors": ["group", "period", {"interaction": ["group", "period"]}], "exposure": "group"}
CHANGE = {"compare": ["Treated", "Control"], "differs_by": {"period": ["After", "Before"]}}


def test_a_paired_change_is_the_paired_t_test():
    analysis = analyse(PAIRS, derive={"change": "after - before"}, outcome="change", predictors=[])
    reported, test = analysis.to_dict()["primary"]["reported"], stats.ttest_rel(PAIRS.after, PAIRS.before)
    assert [reported[key] for key in ("ci_low", "ci_high", "p_value")] == approx(
        [*test.confidence_interval(), test.pvalue]
    )
    assert "On average, after was" in text_of(analysis)


def test_one_mean_is_not_tested_against_zero_and_takes_further_analyses():
    low = {"Low": {"where": [{"column": "before", "below": 55}]}}
    analysis = analyse(PAIRS, outcome="after", predictors=[], secondary_outcomes=["before"], sensitivity=low)
    results, text = analysis.to_dict(), text_of(analysis)
    assert results["primary"]["estimate"] == approx(PAIRS.after.mean())
    assert results["secondary_outcomes"][0]["primary"]["estimate"] == approx(PAIRS.before.mean())
    assert "higher" not in text.partition("Sensitivity analyses of")[0]


def test_a_difference_in_differences_is_the_interaction_and_is_drawn_with_its_counterfactual():
    analysis = analyse(PANEL, outcome="y", primary=CHANGE, **CROSSED)
    means = PANEL.groupby(["group", "period"]).y.mean()
    without = means["Treated", "Before"] + means["Control", "After"] - means["Control", "Before"]
    primary, (curve,) = analysis.to_dict()["primary"], analysis._results.curves
    fit = smf.ols("y ~ I(group == 'Treated') * I(period == 'After')", PANEL).fit(cov_type="HC2")
    assert [primary["estimate"], primary["reported"]["std_error"]] == approx([fit.params.iloc[3], fit.bse.iloc[3]])
    assert curve.levels == ("Before", "After")
    assert curve.bands[1].counterfactual == approx([means["Treated", "Before"], without])
    assert "difference in differences" in text_of(analysis) and "parallel trends" in text_of(analysis)


def test_a_difference_in_differences_needs_its_interaction():
    with pytest.raises(PipelineError, match="interaction"):
        analyse(PANEL, outcome="y", predictors=["group", "period"], exposure="group", primary=CHANGE)


@pytest.mark.parametrize("terms", [["after", "since"], ["period", {"interaction": ["month", "period"]}]])
def test_an_interrupted_series_is_drawn_with_the_line_that_would_have_been(terms):
    month = np.arange(48)
    frame = pd.DataFrame({"month": month, "after": (month >= 24) * 1, "since": np.maximum(month - 24, 0)})
    frame = frame.assign(period=np.where(frame.after, "Late", "Early"), y=0.3 * month - 6 * frame.after + np.sin(month))
    (curve,) = analyse(
        frame, outcome="y", predictors=["month", *terms], exposure=terms[0], order_by="month"
    )._results.curves
    early = np.polyfit(month[:24], frame.y[:24], 1)
    assert curve.bands[-1].counterfactual[-1] == approx(np.polyval(early, 47))


def fanned(rng, n, slope=2.0):
    x = rng.uniform(1, 5, n)
    return pd.DataFrame({"x": x, "y": 10 + slope * x + x * (rng.gamma(4, size=n) - 4) / 2})


def test_centiles_are_even_at_every_value_of_a_predictor():
    rng = np.random.default_rng(1)
    new = fanned(rng, 4000)
    scored = analyse(fanned(rng, 3000), outcome="y", predictors=["x"]).predict(new)
    for part in (scored[new.x < 2], scored[new.x > 4]):
        assert [(part.centile < 10).mean(), (part.centile > 90).mean()] == approx([0.1, 0.1], abs=0.035)
        assert part.z_score.std() == approx(1, abs=0.1)


def test_a_file_with_the_outcome_validates_the_model(tmp_path):
    rng = np.random.default_rng(2)
    fitted, new = fanned(rng, 400), fanned(rng, 300, slope=1.0)
    new.loc[0, "y"] = np.nan
    fitted.to_csv(tmp_path / "old.csv", index=False)
    new.to_csv(tmp_path / "new.csv", index=False)
    config = "{data: {path: old.csv}, model: {outcome: y, predictors: [x]}, predict: {path: new.csv}, "
    (tmp_path / "c.yaml").write_text(config + "output: {dir: out, formats: [html, json]}}")
    run(tmp_path / "c.yaml")
    found = pd.read_json(tmp_path / "out/old/results.json", typ="series")["external_validation"]
    new = new.assign(predicted=smf.ols("y ~ x", fitted).fit().predict(new)).dropna()
    assert (found["n"], found["rmse"]) == (299, approx(np.mean((new.y - new.predicted) ** 2) ** 0.5))
    assert found["slope"]["estimate"] == approx(stats.linregress(new.predicted, new.y).slope)
    assert "overstates how much" in (tmp_path / "out/old/report.html").read_text(encoding="utf-8")
    scored = pd.read_csv(tmp_path / "out/old/scored.csv")
    assert scored.centile.isna().tolist() == [True] + [False] * 299 and scored["mean"].notna().all()
