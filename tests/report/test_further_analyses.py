"""What the report says of the further analyses, on data whose truth is built in."""

import html
import re
import zipfile

import numpy as np
import pandas as pd
import pytest

from report_pipeline import analyse
from report_pipeline.house_style import HouseStyle
from report_pipeline.narrative.blocks import Figure
from report_pipeline.narrative.report import narrate
from report_pipeline.narrative.sections.secondary import secondary_outcomes
from report_pipeline.narrative.study.agreement import agreement_sentence
from report_pipeline.pipeline import render_report
from report_pipeline.render.text.wording import wording

SAY = wording(HouseStyle())
RANDOM = np.random.default_rng(14)
# Every subject has a twin in the other arm with the same noise, so each estimate is exactly the effect built in.
TWINS = pd.DataFrame({"noise": RANDOM.normal(size=200), "age": RANDOM.uniform(20, 80, 200), "order": range(200)})
FRAME = pd.concat([TWINS.assign(arm=arm) for arm in ("Control", "Drug")], ignore_index=True)
FRAME = FRAME.assign(sex=np.where(FRAME.order % 4, "F", "M"), constant=1.0)
DRUG, MALE = FRAME.arm == "Drug", FRAME.sex == "M"
MEN, FEW = [{"column": "sex", "equals": "M"}], [{"column": "order", "below": 8}]


def study(effect=1.0, frame=FRAME, **settings):
    frame = frame.assign(y=20 + frame.noise + DRUG * effect)
    return analyse(frame, **{"outcome": "y", "predictors": ["arm", "age"], "exposure": "arm"} | settings)


def page_text(analysis, folder):
    page = analysis.save(folder / "report.html").read_text(encoding="utf-8")
    page = re.sub(r'<img [^>]*alt="([^"]*)"[^>]*>', r"\1", page.partition("</head>")[2])
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", re.sub(r"</?strong>", "", page))).split())


@pytest.mark.parametrize(
    ("effect", "variation", "said"),
    [
        (1, {"predictors": ["arm"]}, "The answer held in the sensitivity analysis"),
        (0, {"predictors": ["arm"]}, "The direction stayed open"),
        (np.where(MALE, -1, 2), {"where": MEN}, "the direction reversed under “V” (1.0"),
        (np.where(MALE, 0, 2), {"where": MEN}, "the answer did not hold"),
        (np.where(MALE, 1.5, -0.5), {"where": MEN}, "a difference appeared"),
        (np.where(MALE, 3, 1), {"where": MEN}, "the size of the difference changed under “V” (3.0"),
        (0.3, {"where": FEW}, "the estimate was similar under “V”, but its interval included zero"),
        (1, {"outcome": {"column": "y", "transform": "log"}}, "the direction held under “V”, on another scale"),
        (1, {"exposure": "age"}, "made other comparisons"),
        (1, {"predictors": ["arm", "constant"]}, "“V” could not be done"),
    ],
)
def test_the_sentence_on_sensitivity_is_true(effect, variation, said):
    assert said in SAY.plain(agreement_sentence(study(effect, sensitivity={"V": variation})._results))


def test_too_small_to_matter_holds_only_where_the_variation_shows_it_too():
    variations = {"Few": {"where": FEW}, "Crude": {"predictors": ["arm"]}}
    results = study(0, variables={"y": {"meaningful_difference": 0.4}}, sensitivity=variations)._results
    assert SAY.plain(agreement_sentence(results)).endswith(
        "no longer ruled out under “Few”; the answer held under “Crude”."
    )


def test_a_variation_drops_an_adjuster_that_its_rows_hold_constant(tmp_path):
    analysis = study(np.where(MALE, 3, 1), predictors=["arm", "age", "sex"], sensitivity={"Men": {"where": MEN}})
    assert analysis.to_dict()["sensitivity"][0]["primary"]["estimate"] == pytest.approx(3)
    assert "to the rows that met “sex is M” and without sex." in page_text(analysis, tmp_path)


def test_a_variation_that_makes_only_some_of_the_comparisons_is_not_said_to_confirm_them_all():
    frame = FRAME.assign(arm=FRAME.arm.mask(DRUG & MALE, "Other"))
    results = study(frame=frame, sensitivity={"V": {"where": [{"column": "arm", "not_equals": "Other"}]}})._results
    assert "for those comparisons that could be made" in SAY.plain(agreement_sentence(results))


def test_a_slope_is_the_same_comparison_on_other_rows():
    frame = FRAME.assign(noise=FRAME.noise + FRAME.age / 10)
    results = study(
        0, frame, exposure="age", sensitivity={"Women": {"where": [{"column": "sex", "equals": "F"}]}}
    )._results
    assert "The answer held" in SAY.plain(agreement_sentence(results))


@pytest.mark.parametrize(("units", "shared"), [(("g", "mm"), False), (("", ""), False), (("g", "g"), True)])
def test_outcomes_share_an_axis_only_in_one_unit(units, shared):
    frame = FRAME.assign(small=FRAME.noise + DRUG, large=1000 * (FRAME.noise + DRUG))
    variables = {name: {"unit": unit} for name, unit in zip(("small", "large"), units, strict=True)}
    results = study(frame=frame, secondary_outcomes=["small", "large"], variables=variables)._results
    (figure,) = (block for block in secondary_outcomes(results, narrate(results)) if isinstance(block, Figure))
    drawn = [line.interval.estimate for line in figure.plots["listed"][0].lines]
    assert drawn == pytest.approx([1, 1000] if shared else [1 / frame.small.std()] * 2)


def test_a_secondary_outcome_is_claimed_only_after_holm_and_has_its_own_caution(tmp_path):
    frame = FRAME.assign(clear=FRAME.noise + DRUG, faint=FRAME.noise + 0.22 * DRUG, none=FRAME.noise)
    frame["gappy"] = frame.noise.mask(frame.age > 50)
    analysis = study(frame=frame, design="randomised", secondary_outcomes=["clear", "faint", "none", "gappy"])
    faint, text = analysis.to_dict()["secondary_outcomes"][1], page_text(analysis, tmp_path)
    assert faint["p_value"] < 0.05 < faint["adjusted_p"] and analysis.to_dict()["verdict"] == "sound"
    assert "arm had an effect on clear. " in text and "For none and gappy, the trial does not show" in text
    assert "A difference was seen in faint, but among 4 secondary outcomes it could be chance" in text
    assert "Caution for gappy." in text and "Caution for clear" not in text


def test_subgroups_give_the_overall_effect_then_the_test_then_the_plot(tmp_path):
    text = page_text(study(np.where(MALE, 3, 1), subgroups=["sex"]), tmp_path)
    said = ["Overall, y averaged 1.50", "differed by sex (p < 0.001 for interaction)", "F: 1.00 (", "M: 3.00 ("]
    assert [text.index(one) for one in said] == sorted(text.index(one) for one in said)


def test_table_two_runs_from_the_least_adjusted_model_to_the_most(tmp_path):
    frame = FRAME.assign(noise=FRAME.noise + 4 * MALE)[~(DRUG & MALE & (FRAME.order > 100))]
    text = page_text(study(frame=frame, compare={"With sex": ["arm", "age", "sex"], "Crude": ["arm"]}), tmp_path)
    assert re.search(
        r"Crude As reported With sex arm Control 200 Reference Reference Reference Drug 176 0\.5\d* \(", text
    )
    assert "The model “With sex” was adjusted for age and sex." in text


def test_each_failed_analysis_is_reported_in_its_place_and_stops_no_other(tmp_path):
    analysis = study(
        secondary_outcomes=["constant", "order"],
        sensitivity={"Nobody": {"where": [{"column": "age", "above": 200}]}},
        subgroups=["age", "sex"],
        compare={"Flat": ["arm", "constant"], "Crude": ["arm"]},
    )
    text, rendered = page_text(analysis, tmp_path), render_report(analysis._results, HouseStyle(), ["json"])
    assert re.findall(r"Not done: (\w+)\.", text) == ["constant", "Nobody", "age", "Flat"]
    assert "3 further analyses could not be done" in rendered.summary.answer
    assert "do not show whether the association differed" in rendered.summary.further[-1]
    assert "“Nobody” could not be done" in rendered.summary.further[0] and "Nobody" not in rendered.summary.answer
    assert len(rendered.summary.failed_analyses) == 4
    for table, name in {"secondary_outcomes": "order", "subgroups": "sex", "compare_effects": "Crude"}.items():
        assert f"\n{name}," in rendered.files[f"tables/{table}.csv"].decode()


def test_word_carries_the_further_analyses_and_names_stay_text(tmp_path):
    name = "<b>Men</b> & {boys}"
    analysis = study(secondary_outcomes=["order"], sensitivity={name: {"where": MEN}}, subgroups=["sex"])
    with zipfile.ZipFile(analysis.save(tmp_path / "report.docx")) as package:
        text = html.unescape(re.sub(r"<[^>]*>", "", package.read("word/document.xml").decode()))
    assert all(said in text for said in ("Secondary outcomes", name, "by subgroup"))
    assert "<b>Men" not in analysis.save(tmp_path / "report.html").read_text(encoding="utf-8")
