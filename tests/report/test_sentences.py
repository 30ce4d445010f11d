"""The words against the numbers, on generated models of every kind."""

import html
import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from report_pipeline import analyse
from report_pipeline.house_style import HouseStyle
from report_pipeline.narrative.answer.effects import effect_sentence
from report_pipeline.narrative.report import narrate
from report_pipeline.render.text.wording import wording
from tests.report.generated import generated

SAY = wording(HouseStyle())
NUMBER = r"([\d,.]+(?: × 10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?)"
UNIT = r"(?: units?| mmHg|%)?"
FORBIDDEN = re.compile(
    r"\b(nan|inf|None)\b|[−-]0(\.0+)?(?![\d.,])|\b0\.0+(?!\d)|p = 0(?![.\d])|\{\w+\}|no effect|caused"
)


def number(text):
    digits, _, power = text.rstrip(".,").replace(",", "").partition(" × 10")
    return float(digits) * 10.0 ** int(power.translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")) or 0)


def signed(size, direction):
    return number(size) * (-1 if direction == "lower" else 1)


def assert_sentence_is_true(results, effect):
    sentence = SAY.plain(effect_sentence(results, effect)).replace("\u00a0", " ")
    truth = np.array([effect.estimate, effect.reported.ci_low, effect.reported.ci_high])
    truth = 100 * np.expm1(np.minimum(truth, 700)) if results.model.outcome.transform else truth
    estimate, low, high = truth

    def close(said, true):
        return said == pytest.approx(true, abs=0.2 * (high - low), rel=1e-5) and np.sign(said) == np.sign(true)

    if " CI " in sentence or "(exactly" in sentence:
        assert low > 0 or high < 0
        size, direction = re.search(rf"averaged {NUMBER}{UNIT} (higher|lower)", sentence).groups()
        assert close(signed(size, direction), estimate)
        if low < high:
            limits = re.search(rf"CI {NUMBER}%? to {NUMBER}%?( lower)?\)", sentence)
            said = sorted(signed(limit, (limits[3] or "").strip()) for limit in limits.groups()[:2])
            assert close(said[0], low) and close(said[1], high)
    elif "exactly no difference" in sentence:
        assert low == high == 0
    else:
        span = re.search(rf"{NUMBER}{UNIT} (higher|lower) to {NUMBER}{UNIT} (higher|lower)", sentence).groups()
        assert close(signed(*span[:2]), low) and close(signed(*span[2:]), high)
        assert "do not show" in sentence and low <= 0 <= high


def page_text(analysis, folder):
    page = analysis.save(Path(folder, "report.html")).read_text(encoding="utf-8")
    return html.unescape(re.sub(r"<style>.*?</style>|<[^>]*>", " ", page, flags=re.S)).replace("\u00a0", " ")


@pytest.mark.parametrize("batch", range(4))
def test_every_effect_sentence_says_what_the_numbers_say(batch):
    analyses = list(filter(None, map(generated, range(100 * batch, 100 * batch + 100))))
    assert len(analyses) > 40
    for analysis in analyses:
        results = analysis._results
        json.dumps(analysis.to_dict(), allow_nan=False)
        story = narrate(results)
        assert SAY.plain(story.headline).count(" CI ") <= 2 and not re.search(r"\. \w", SAY.plain(story.headline))
        for check in story.checks.values():
            assert SAY.plain(check.brief) and SAY.plain(check.detail)
            assert check.verdict != "warning" or SAY.plain(check.advice)
        for relation in results.relations:
            for effect in relation.effects:
                assert_sentence_is_true(results, effect)


@pytest.mark.parametrize("batch", range(2))
def test_no_report_shows_a_forbidden_figure_or_phrase(batch, tmp_path):
    for analysis in filter(None, map(generated, range(1000 + 40 * batch, 1040 + 40 * batch))):
        text = page_text(analysis, tmp_path).partition("Provenance")[0].partition("The analysis used")[0]
        assert not FORBIDDEN.search(text), text[max(FORBIDDEN.search(text).start() - 80, 0) :][:200]
        assert "ignificant" not in text.partition("Can it be trusted?")[0]


def test_a_difference_between_percentages_is_in_points():
    frame = pd.DataFrame({"x": range(30), "hba1c": np.arange(30) / 10 + np.resize([5, 5.2, 4.9], 30)})
    analysis = analyse(frame, outcome="hba1c", predictors=["x"], variables={"hba1c": {"unit": "%"}})
    assert "percentage points higher" in SAY.plain(narrate(analysis._results).headline)


def first_answer(frame, **settings):
    return SAY.plain(narrate(analyse(frame, outcome="y", **settings)._results).headline).replace("\u00a0", " ")


def test_no_step_reaches_far_outside_the_data():
    rng = np.random.default_rng(0)
    ph = rng.normal(7.4, 0.05, 300)
    frame = pd.DataFrame({"ph": ph, "y": 300 * ph + rng.normal(size=300)})
    assert "each 1% increase in ph" in first_answer(frame, predictors=[{"column": "ph", "transform": "log"}])
    assert "each increase of 0.1 in" in first_answer(frame, predictors=["ph"])
