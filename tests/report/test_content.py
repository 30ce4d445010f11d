"""What a reader finds in the report, and what must stay out of it."""

import csv
import io
import json
import re
from dataclasses import replace

import lxml.html
import numpy as np
import pandas as pd
import pypdf
import pytest

from report_pipeline import PipelineError, analyse
from report_pipeline.house_style import HouseStyle
from report_pipeline.pipeline import render_report

LONG = " as measured by the trained study nurse at the second follow-up visit, fasting"


def table(n=200):
    rng = np.random.default_rng(1)
    frame = pd.DataFrame({"age": rng.uniform(20, 80, n), "arm": rng.choice(["A", "B", "C"], n)})
    return frame.assign(sbp=100 + frame.age / 2 + rng.normal(0, 8, n), patient=[f"NHS-{i}x" for i in range(n)])


def analysed(frame=None, **settings):
    return analyse(table() if frame is None else frame, **{"outcome": "sbp", "predictors": ["age", "arm"], **settings})


def document(analysis, folder):
    return lxml.html.parse(analysis.save(folder / "report.html")).getroot()


def pages(analysis, folder):
    return [" ".join(page.extract_text().split()) for page in pypdf.PdfReader(analysis.save(folder / "r.pdf")).pages]


def crowded_models():
    rng = np.random.default_rng(2)
    wide = pd.DataFrame(rng.normal(size=(400, 30))).add_prefix("marker ")
    yield wide.assign(sbp=wide.sum(axis=1) + rng.normal(size=400)), {"predictors": list(wide)}
    yield table(600).assign(arm=np.resize([f"Ward {i}" for i in range(25)], 600)), {"exposure": "arm"}
    typed = table().assign(arm=lambda frame: frame.arm + LONG)
    typed.loc[3, "age"] *= 10
    labels = {name: {"label": name + LONG} for name in ("sbp", "age", "arm")}
    yield typed, {"variables": labels, "title": "A report" + LONG}
    yield typed, {"variables": labels, "title": "A very long title " * 14}
    yield table(7), {"predictors": ["age"]}
    yield table(), {"predictors": [{"column": "age", "spline": 3}, "arm"]}
    yield table().assign(arm=lambda frame: frame.arm == "A"), {}


@pytest.mark.parametrize("paper", ["A4", "Letter"])
@pytest.mark.parametrize(("frame", "settings"), list(crowded_models()))
def test_the_summary_takes_one_page_and_no_more(frame, settings, paper, tmp_path):
    analysis = analysed(frame, **settings, style={"paper": paper, "sections": ["summary"]})
    (page,) = pypdf.PdfReader(analysis.save(tmp_path / "r.pdf")).pages
    assert (
        "What was found" in page.extract_text()
        and "Can it be trusted?" in page.extract_text()
        and "Figure 1" in page.extract_text()
    )


def test_markup_and_dollars_in_labels_stay_text(tmp_path):
    label = '<img src="figure:0"> $x^2$ {outcome} {{ 7*7 }} & co\x0b'
    frame = table().assign(arm=lambda frame: "<b>" + frame.arm)
    analysis = analysed(frame, title=label, variables={"age": {"label": label, "unit": "<i>"}}, predict=[{"age": 99}])
    root = document(analysis, tmp_path)
    assert not root.xpath("//b | //i | //img[not(@alt)]")
    assert root.findtext(".//h1").strip() == label.strip()
    assert "&lt;" not in root.text_content() and "&amp;" not in root.text_content()
    assert "$x^2$ {outcome} {{ 7*7 }}" in pages(analysis, tmp_path)[0]


def test_no_identifier_appears_and_a_flagged_row_has_its_number():
    frame = table()
    frame.loc[16, "sbp"] *= 10
    rendered = render_report(analysed(frame, id="patient")._results, HouseStyle(), ["html", "json"])
    assert not any(re.search(rb"NHS-\d+x", content) for content in rendered.files.values())
    assert "row 17" in rendered.summary.warnings[0]


def test_csv_cells_stay_text_and_numbers_keep_every_digit():
    analysis = analysed(table().rename(columns={"age": "=1+1"}), predictors=["=1+1"])
    text = render_report(analysis._results, HouseStyle(), []).files["tables/coefficients.csv"].decode("utf-8-sig")
    slope = list(csv.DictReader(io.StringIO(text)))[1]
    assert slope["term"] == "'=1+1"
    assert float(slope["estimate"]) == analysis.to_dict()["coefficients"][1]["estimate"]


def test_the_worst_warning_stands_beside_the_answer_and_links_to_its_remedy(tmp_path):
    curved = table().assign(sbp=lambda frame: frame.sbp + (frame.age - 50) ** 2 / 20)
    root = document(analysed(curved), tmp_path)
    (banner,) = root.xpath("//div[@class='banner caution']")
    assert "with the curve" in banner.text_content() and not banner.xpath(".//code")
    check = root.get_element_by_id(banner.find(".//a").get("href")[1:]).getparent()
    assert "{column: age, spline: 3}" in check.text_content()


def test_the_methods_say_what_was_done(tmp_path):
    frame = table().assign(centre=np.arange(200) % 40)
    analysis = analysed(frame, predictors=[{"column": "age", "spline": 3}, "arm"], cluster="centre", exposure="arm")
    text = document(analysis, tmp_path).xpath("string(//section[h2='Methods']/p[2])")
    assert all(words in text for words in ("adjusting for age", "spline with 3", "CR2", "40 clusters", "Šidák"))
    assert "HC2" not in text


def test_a_report_says_what_changed_since_the_last():
    before = render_report(analysed(table(150))._results, HouseStyle(), []).summary
    page = render_report(analysed()._results, HouseStyle(), ["html"], replace(before, verdict="caution"))
    text = page.files["report.html"].decode()
    assert "Rows used went from 150 to 200" in text and "caution no longer applies" in text


def test_templates_override_file_by_file(tmp_path):
    (tmp_path / "own/wording").mkdir(parents=True)
    (tmp_path / "own/sections").mkdir()
    (tmp_path / "own/wording/answers.yaml").write_text('trust: {fully: "Nothing amiss."}')
    (tmp_path / "own/sections/methods.html.j2").write_text("<p>Our own methods, {{ results.rows.used }} rows.</p>")
    (tmp_path / "own/sections/data.html.j2").write_text("{{ built_in() }}<p>From our registry.</p>")
    text = document(analysed(style={"templates": tmp_path / "own"}), tmp_path).text_content()
    assert "Nothing amiss." in text and "Our own methods, 200 rows." in text and "Analysis of variance" in text
    assert text.rindex("Table 1.") < text.index("From our registry.") < text.rindex("Analysis of variance")


def test_a_missing_glyph_is_reported(tmp_path):
    with pytest.warns(UserWarning, match="U\\+8840"):
        analysed(variables={"sbp": {"label": "血圧"}}).save(tmp_path / "report.html")


def test_saving_and_showing(tmp_path):
    analysis = analysed()
    assert json.loads(analysis.save(tmp_path / "new/results.json").read_bytes()) == analysis.to_dict()
    assert "What was found" in lxml.html.fromstring(analysis._repr_html_()).get("srcdoc")
    with pytest.raises(PipelineError, match="cannot tell the format"):
        analysis.save(tmp_path / "report.txt")


def test_a_density_plot_keeps_the_extreme_rows_and_a_fixed_size():
    frame = table(50_000)
    frame.loc[7, "sbp"] = 400
    scatter = analysed(frame)._results.residual_plots.fitted
    assert max(y for _, y, _ in scatter.named) > 200 and len(scatter.x) < 3000
    assert scatter.counts.sum() + len(scatter.x) == pytest.approx(50_000, abs=4)


def test_the_printed_equation_reproduces_the_fit_for_powers_of_a_year(tmp_path):
    year = np.resize(np.arange(1995.0, 2025), 200)
    frame = table().assign(age=year, sbp=lambda frame: frame.sbp + (year - 2010) ** 3 / 50)
    analysis = analysed(frame, predictors=[{"column": "age", "degree": 3}], predict=[{"age": 2020}])
    (equation,) = document(analysis, tmp_path).find_class("equation")
    printed = re.findall(r"(−?)\s*([\d,]+(?:\.\d+)?)", equation.text_content())
    value = sum(
        (-1 if sign else 1) * float(size.replace(",", "")) * 2020**power for power, (sign, size) in enumerate(printed)
    )
    assert value == pytest.approx(analysis.to_dict()["predictions"][0]["mean"], abs=1)
