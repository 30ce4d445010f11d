"""Claims that are easy to make falsely, against a simulation's truth or an independent fit."""

import re
from itertools import chain

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from report_pipeline import analyse
from report_pipeline.house_style import HouseStyle
from report_pipeline.narrative.overlays import overlays
from report_pipeline.narrative.report import narrate
from report_pipeline.render.text.wording import wording

SAY = wording(HouseStyle())
SMALL = "too small to matter"


def told(frame, **settings):
    """Page one's answer, its small print, and the paragraphs of the results and methods."""
    results = analyse(pd.DataFrame(frame), **{"outcome": "y", **settings})._results
    narrative, say = narrate(results), wording(HouseStyle(), overlays(results))
    parts = (
        [narrative.headline, *narrative.support],
        narrative.context,
        list(chain(*narrative.answers, narrative.methods)),
    )
    return [say.plain(part).replace("\u00a0", " ") for part in parts]


def judged(frame, variables=None, **settings):
    return " ".join(told(frame, variables={"y": {"meaningful_difference": 5}, **(variables or {})}, **settings))


def test_a_ratio_is_small_only_in_the_outcomes_own_units_whichever_level_is_the_reference():
    rng, verdicts = np.random.default_rng(0), set()
    for gap in (0.5, 2, 3.5, 5.2, 5.8, 7, 9):
        shares = rng.choice([0.1, 0.5, 0.9])
        arm = np.where(rng.random(1500) < shares, "A", "B")
        frame = {"arm": arm, "y": np.where(arm == "A", 3.6, 3.6 + gap) * rng.lognormal(0, 0.4, 1500)}
        logged = {"outcome": {"column": "y", "transform": "log"}, "predictors": ["arm"]}
        first, second = (judged(frame, {"arm": {"reference": level}}, **logged) for level in "AB")
        observed = stats.gmean(frame["y"][arm == "B"]) - stats.gmean(frame["y"][arm == "A"])
        assert (SMALL in first) == (SMALL in second) and ("whole interval" in first) == ("whole interval" in second)
        assert SMALL not in first if observed >= 5 else "whole interval" not in first
        assert "geometric means" in first
        verdicts.add(SMALL in first)
    assert verdicts == {True, False}


@pytest.mark.parametrize("swing", [0, 1, 6, 20])
def test_a_curve_is_small_only_if_its_whole_swing_is(swing):
    rng = np.random.default_rng(swing)
    hour = rng.uniform(0, 24, 3000)
    # The wave is level at the 10th, 50th and 90th centiles.
    frame = {"hour": hour, "y": swing / 2 * np.sin(2 * np.pi * (hour - 2) / 20) + rng.normal(0, 2, 3000)}
    text = judged(frame, predictors=[{"column": "hour", "spline": 7}])
    assert (SMALL in text) == (swing < 5)
    assert swing < 5 or ("averaged" not in text and ("clearly beyond" if swing > 10 else "not ruled out") in text)


@pytest.mark.parametrize("slope", [0, 0.02, 0.2, -0.5])
def test_an_exposure_that_is_mostly_zero_is_judged_over_its_range(slope):
    rng = np.random.default_rng(1)
    dose = np.where(rng.random(3000) < 0.88, 0, rng.integers(1, 41, 3000))
    text = judged({"dose": dose, "y": slope * dose + rng.normal(0, 4, 3000)}, predictors=["dose"])
    assert (SMALL in text) == (abs(slope) * 40 < 5)


@pytest.mark.parametrize("levels", [3, 5, 12])
@pytest.mark.parametrize("spread", [2, 7])
def test_levels_are_small_only_if_every_gap_is_whichever_is_the_reference(levels, spread):
    codes = np.arange(200 * levels) % levels
    y = spread * codes / (levels - 1) + np.random.default_rng(2).normal(size=len(codes))
    frame = {"site": [f"S{code}" for code in codes], "y": y}
    for reference in (0, levels // 2):
        text = judged(frame, {"site": {"reference": f"S{reference}"}}, predictors=["site"])
        assert (SMALL in text) == (spread < 5)


def test_small_steps_are_added_up():
    rng = np.random.default_rng(0)
    age = rng.uniform(20, 80, 2000)
    frame = {"age": age, "noise": rng.normal(size=2000), "y": 0.5 * age + rng.normal(0, 8, 2000)}
    answer, _, _ = told(frame, predictors=["age", "noise"], variables={"y": {"meaningful_difference": 5}})
    assert "From 26 to 74" in answer and "beyond the 5" in answer and f"by noise was {SMALL}" in answer


def test_the_headline_sets_levels_against_the_reference_and_not_at_their_widest_gap():
    for means in ([0, 3, -3], [0, 1, 4, -4, 0]):
        codes = np.arange(60 * len(means)) % len(means)
        y = np.take(means, codes) + np.random.default_rng(3).normal(size=len(codes))
        answer, _, _ = told({"arm": np.take(list("ABCDE"), codes), "y": y}, predictors=["arm"])
        assert "ompared with" in answer and re.search(r"ompared with (the )?A\b", answer)
        sizes = [float(size) for size in re.findall(r"([\d.]+) (?:higher|lower)(?= |,|\.)", answer)]
        assert sizes[:2] == pytest.approx([max(means)] * 2, abs=0.5) and max(sizes) < 2 * max(means) - 1


def test_seven_null_predictors_seldom_announce_a_finding():
    rng, names, announced, tempting = np.random.default_rng(4), list("abcdefg"), 0, 0
    for _ in range(120):
        frame = pd.DataFrame(rng.normal(size=(60, 8)), columns=[*names, "y"])
        answer, small_print, results = told(frame, predictors=names)
        assert "With 7 predictors" in small_print
        announced += "averaged" in answer
        tempting += "averaged" in answer + results
        assert "averaged" in answer or results.count("averaged") == results.count("could be chance")
    assert announced <= 10 and tempting >= 25


def test_groups_are_compared_only_where_both_have_rows():
    month, noise = np.arange(120), np.random.default_rng(5).normal(size=120)
    frame = pd.DataFrame({"month": month, "period": np.where(month < 60, "Before", "Later")})
    frame["y"] = np.where(month < 60, month, 3 * month - 130) + noise
    model = {"predictors": ["month", "period", {"interaction": ["month", "period"]}], "exposure": "period"}
    answer, _, _ = told(frame, **model)
    size = float(re.match(r"When month was 60, y averaged ([\d.]+) lower", answer)[1])
    assert size == pytest.approx(10, abs=1) and "observed means" not in answer
    answer, _, _ = told(frame[abs(month - 60) > 25], **model)
    assert "cannot be compared" in answer and "averaged" not in answer
