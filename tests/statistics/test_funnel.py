"""`reference: overall`. The means are R's emmeans'; make_sites.R has the commands."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from statsmodels.datasets import anes96

from benchmarks import sites
from report_pipeline import PipelineError, analyse
from report_pipeline.records.scale import GEOMETRIC
from report_pipeline.render.figures.funnel import FunnelTexts, funnel_plot

R = json.loads(Path(__file__).with_name("sites.json").read_text())
VARIABLES = {"site": {"label": "Hospital", "type": "categorical", "reference": "overall"}}


def hospitals(shift=0.0, odd=7, sizes=sites.UNEQUAL):
    """The hospitals differ much in age, and only one in its outcome at a given age."""
    random, site = np.random.default_rng(4), np.repeat(np.arange(len(sizes)), sizes)
    age = random.normal(50 + 2 * site, 8)
    stay = np.exp(1 + 0.02 * age + shift * (site == odd) + random.normal(0, 0.3, len(site)))
    frame = pd.DataFrame({"site": [f"Ward {chr(65 + code)}" for code in site], "age": age, "stay": stay})
    return frame.assign(
        patient=np.arange(len(site)) // 2,
        w=random.uniform(0.5, 2, len(site)),
        gappy=frame.age.mask(random.random(len(site)) < 0.2),
    )


def analysed(frame, **settings):
    model = {"outcome": {"column": "stay", "transform": "log"}, "predictors": ["site", "age"], "exposure": "site"}
    return analyse(frame, variables=VARIABLES, **model | settings)


def outside(results):
    return {one["level"]: one["position"] for one in results["funnels"][0]["levels"] if one["position"] != "within"}


@pytest.mark.parametrize(("name", "settings"), [("funnel", {}), ("weighted_funnel", {"weights": "selfLR"})])
def test_means_and_differences_are_those_of_emmeans(name, settings):
    frame = anes96.load_pandas().data.rename(columns={"educ": "site"})
    results = analysed(frame, outcome="income", **settings).to_dict()
    levels, effects = results["funnels"][0]["levels"], results["effects"][0]["effects"]
    assert [level["mean"] for level in levels] == approx(R[name]["mean"])
    assert [level["difference"] for level in levels] == approx(R[name]["difference"])
    assert [effect["estimate"] for effect in effects] == approx(R[name]["difference"])
    assert [effect["classical"]["std_error"] for effect in effects] == approx(R[name]["classical"])
    assert all(level["std_error"] >= 0.999999 * se for level, se in zip(levels, R[name]["classical"], strict=True))


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"weights": "w"},
        {"survey": {"weights": "w"}},
        {"id": "patient"},
        {"cluster": "site"},
        {"predictors": ["site", "gappy"], "impute": {"times": 5}},
        {"standard_errors": "classical"},
        {"intercept": False},
        {"exposure": "age"},
        {"exposure": None},
    ],
    ids=str,
)
def test_only_the_hospital_that_differs_is_marked(settings):
    assert outside(analysed(hospitals(0.5), **settings).to_dict()) == {"Ward H": "above"}


def test_case_mix_alone_marks_nobody():
    assert not outside(analysed(hospitals()).to_dict())


def test_a_large_outlier_that_drags_the_mean_is_the_only_one_marked():
    assert outside(analysed(hospitals(-1, odd=14)).to_dict()) == {"Ward O": "below"}


def test_limits_widen_where_all_sites_vary():
    shifts = np.random.default_rng(2).normal(0, 0.5, 30)
    funnel = sites.funnel_of([200] * 30, "normal", np.random.default_rng(3), shifts)
    assert funnel.limits.tau_squared == approx(shifts.var(), rel=0.35)
    assert funnel.p_value_within < 0.001 and len(funnel.outside) <= 1


def test_equal_sites_with_a_skewed_outcome_are_seldom_marked():
    assert sites.false_alarms(sites.UNEQUAL, "skewed", 100) <= 0.07


@pytest.mark.parametrize("shift", [0, 0.22, 0.26, 0.3, 0.5])
def test_the_picture_marks_exactly_the_points_beyond_its_lines(shift):
    (funnel,) = analysed(hospitals(shift))._results.funnels

    def check(axes):
        low, high, inner_low, inner_high, _, dots, diamonds = (line.get_data() for line in axes.lines)
        assert (low[1] <= inner_low[1]).all() and (inner_high[1] <= high[1]).all()
        assert len(axes.collections[0].get_segments()) == len(funnel.levels)
        for (x, y), beyond in ((dots, False), (diamonds, True)):
            assert all(((y < np.interp(x, *low)) | (y > np.interp(x, *high))) == beyond)
        return len(diamonds[0])

    marked = funnel_plot(funnel, GEOMETRIC, FunnelTexts("x", "y", "all"), (500, 240), "#123456", check)
    assert marked == len(funnel.outside)


def test_page_one_has_the_funnel_and_ranks_nobody(tmp_path):
    older = {"Older": {"where": [{"column": "age", "above": 45}]}}
    analysis = analysed(hospitals(0.5), sensitivity=older, secondary_outcomes=["w"])
    html = re.sub(
        r"data:[^\"')]*|<style>.*?</style>", "", analysis.save(tmp_path / "r.html").read_text("utf-8"), flags=re.S
    )
    page_one = html.partition('<section class="summary">')[2].partition("</section>")[0]
    assert "above the expected range for Ward H" in page_one and "Funnel plot of stay by Hospital" in page_one
    assert "The answer held" in page_one and "within the expected range for every Hospital" in html
    assert "Spiegelhalter" in html and "Pairwise" not in html and "vs overall" not in html
    assert not re.search(r"\b(best|worst|highest|lowest|ranked|outperform)\b", page_one)


def test_a_sensitivity_analysis_that_marks_another_hospital_says_so(tmp_path):
    frame = hospitals(0.5)
    without = {"Without H": {"where": [{"column": "site", "not_equals": "Ward H"}]}}
    html = analysed(frame, sensitivity=without).save(tmp_path / "r.html").read_text("utf-8")
    assert "the groups outside the expected range changed" in html


def test_with_few_levels_the_limits_allow_for_chance_alone():
    results = analysed(hospitals(sizes=(40, 60, 50))).to_dict()
    assert results["funnels"][0]["limits"]["tau_squared"] is None


def test_an_interaction_is_refused():
    with pytest.raises(PipelineError, match="'site' interacts with 'age'"):
        analysed(hospitals(), predictors=["site", "age", {"interaction": ["site", "age"]}])
