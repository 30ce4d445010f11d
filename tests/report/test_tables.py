"""The tables as a reader sees them, against statsmodels and pandas on the same rows."""

import re
from dataclasses import replace
from typing import get_args

import lxml.html
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from report_pipeline import analyse
from report_pipeline.house_style import HouseStyle
from report_pipeline.narrative.blocks import Cell, Kind, Row, Table
from report_pipeline.pipeline import render_report
from report_pipeline.records.privacy import Withheld
from report_pipeline.records.profile import DataChange
from report_pipeline.render.html.layout import Layout
from report_pipeline.render.text.cells import cell_text, shared_place
from report_pipeline.render.text.wording import wording

SAY = wording(HouseStyle())


def patients(n=240):
    rng = np.random.default_rng(3)
    frame = pd.DataFrame({"age": rng.uniform(20, 80, n), "arm": np.resize(["Drug", "Placebo", "Sham"], n)})
    frame["sex"] = rng.choice(["F", "M"], n)
    return frame.assign(sbp=100 + frame.age / 2 - 6 * (frame.arm == "Drug") + rng.normal(0, 8, n))


def analysed(frame, **settings):
    return analyse(frame, **{"outcome": "sbp", "predictors": ["age", "arm", "sex"], **settings})._results


def page_of(results, style=None):
    return lxml.html.fromstring(render_report(results, style or HouseStyle(), ["html"]).files["report.html"].decode())


def text_of(element):
    return " ".join(element.text_content().split())


def rows_of(page, caption):
    """The rows of the table with this caption, by their first cell; an indented one starts with a dash."""
    (table,) = page.xpath("//table[contains(caption, $words)]", words=caption)
    rows = {}
    for row in table.xpath("tbody/tr"):
        first, *rest = (text_of(cell) for cell in row for _ in range(int(cell.get("colspan", 1))))
        rows.setdefault("- " * ("in" in row[0].classes) + first, rest if len(row) > 1 else [])
    return rows


def numbers_in(text):
    return [float(found.replace("−", "-").replace(",", "")) for found in re.findall(r"−?\d[\d,]*\.?\d*", text)]


@pytest.fixture(scope="module")
def page():
    return page_of(analysed(patients(), standard_errors="hc3", variables={"arm": {"reference": "Placebo"}}))


def test_one_coefficient_table_has_the_estimate_with_both_inferences(page):
    model, term = smf.ols("sbp ~ age + C(arm, Treatment('Placebo')) + sex", patients()), 1
    classical, robust = model.fit(), model.fit(cov_type="HC3", use_t=True)
    rows = rows_of(page, "Coefficients")
    assert list(rows) == ["Intercept", "age", "arm", "- Placebo", "- Drug", "- Sham", "sex", "- F", "- M"]
    assert rows["- Placebo"][0] == "Reference"
    estimate, _, limits, _, error, _, classical_error, t, _, classical_limits = rows["- Drug"]
    expected = [classical.params.iloc[term], *robust.conf_int().iloc[term], robust.bse.iloc[term]]
    expected += [classical.bse.iloc[term], *classical.conf_int().iloc[term]]
    shown = " ".join([estimate, limits, error, classical_error, classical_limits])
    assert numbers_in(shown) == pytest.approx(expected, abs=5.1e-5)
    assert numbers_in(t) == pytest.approx([classical.tvalues.iloc[term]], abs=5.1e-4)


@pytest.mark.parametrize("caption", ["Coefficients", "Difference in", "Analysis of variance", "Pairwise"])
def test_decimals_agree_down_each_column(page, caption):
    for column in zip(*(cells for cells in rows_of(page, caption).values() if cells), strict=True):
        figures = re.findall(r"\d[\d,]*(\.\d+)?", " ".join(column))
        assert len(set(map(len, figures))) <= 1, column


def test_tables_and_figures_are_numbered_in_order(page):
    for tag, word in (("caption", "Table"), ("figcaption", "Figure")):
        labels = [text_of(one).partition(".")[0] for one in page.iter(tag) if text_of(one).startswith(word)]
        assert len(labels) > 2
        assert labels == [f"{word} {number}" for number in range(1, len(labels) + 1)]


@pytest.mark.parametrize(
    ("values", "shown"),
    [
        ([3316.43821, 311.56179, 3628], ["3,316.4382", "311.5618", "3,628.0000"]),
        ([128124.3415, 3793.835, 25.2591], ["128,124.3", "3,793.8", "25.3"]),
        ([98765432.123, 1234.5], ["98,765,432", "1,234"]),
    ],
)
def test_sums_of_squares_share_their_decimals_and_have_at_most_eight_digits(values, shown):
    cells = [Cell("squares", (value,)) for value in values]
    assert [cell_text(cell, SAY, shared_place(cells)) for cell in cells] == shown


def test_a_tiny_coefficient_does_not_lengthen_its_column():
    cells = [Cell("precise", (value,), abs(value) / 4) for value in (7.43219, -0.18768, 0.0000312)]
    shown = [cell_text(cell, SAY, shared_place(cells)).replace("\u00a0", " ") for cell in cells]
    assert shown == ["7.4322", "−0.1877", "3.12 × 10⁻⁵"]


@pytest.mark.parametrize("kind", get_args(Kind))
def test_a_cell_of_any_kind_can_be_withheld(kind):
    hidden = Withheld("small_group")
    row = Row(["Small group", Cell(kind, (hidden, hidden) if kind in ("share", "mean_sd") else (hidden,), 2)])
    html = Layout(HouseStyle(), SAY, None).blocks([Table("", ["Group", "Figure"], [row])])
    assert [text_of(cell) for cell in lxml.html.fromstring(html).xpath("//tbody/tr/*")] == ["Small group", "Withheld"]
    undefined = kind in ("precise", "statistic", "fraction", "p")
    assert cell_text(Cell(kind, (None, None)), SAY) == ("–" if undefined else "Withheld")


def test_a_trial_has_its_flow_by_arm_and_a_baseline_of_everyone_randomised():
    frame = patients()
    frame.loc[[0, 3, 6, 1], "sbp"] = np.nan
    frame.loc[2, "age"] = np.nan
    page = page_of(analysed(frame, exposure="arm", design="randomised"))
    first, *lost, last = rows_of(page, "Flow").values()
    assert (first, lost, last) == (["80"] * 3 + ["240"], [list("3104"), list("0011")], ["77", "79", "79", "235"])
    baseline, by_arm = rows_of(page, "Baseline"), frame.groupby("arm")
    assert [numbers_in(cell)[0] for cell in baseline["- Mean (SD)"]] == pytest.approx(by_arm.age.mean(), abs=0.5)
    assert baseline["- Missing"] == ["0", "0", "1"]
    women = by_arm.sex.agg(lambda sex: (sex == "F").sum())
    assert baseline["- F"] == [f"{n} ({n / 0.8:.1f}%)" for n in women]


def test_a_trial_with_visits_also_counts_its_subjects():
    frame = patients(60).assign(id=range(60)).merge(pd.DataFrame({"week": [1, 2]}), how="cross")
    frame["sbp"] += np.random.default_rng(0).normal(size=120)
    frame.loc[:2, "sbp"] = np.nan
    flow = rows_of(page_of(analysed(frame, exposure="arm", design="randomised", id="id")), "Flow")
    assert (flow["- Randomised"], flow["- Analysed"]) == (["20", "20", "20", "60"], ["19", "20", "20", "59"])
    assert flow["Rows used in the model"] == ["38", "39", "40", "117"]


def test_the_flow_tells_of_joins_blanks_and_values_that_could_not_be_derived(tmp_path):
    frame = patients().assign(id=range(240), smoker=np.resize([0, 0, 0, 0, 0, 0, 1, np.nan], 240))
    pd.DataFrame({"id": range(10, 245), "dose": np.arange(235) % 50}).to_csv(tmp_path / "doses.csv", index=False)
    where = [{"column": "smoker", "not_equals": 1, "missing": "drop"}]
    data = {"join": [{"path": tmp_path / "doses.csv", "by": "id"}], "where": where}
    page = page_of(analysed(frame, predictors=["age", "ratio"], data=data, derive={"ratio": "age / dose"}))
    assert rows_of(page, "From rows read")["- Left out: no value for smoker to test"] == ["30"]
    note = text_of(page.xpath("//*[@id='table-1']/p")[0])
    assert all(words in note for words in ("matched 230", "rest (10)", "235 rows, 5 matched none", "by zero: 5"))


def test_a_table_by_group_still_counts_the_exposures_missing_values():
    frame = patients()
    frame.loc[:11, "arm"] = None
    rows = rows_of(page_of(analysed(frame, exposure="arm")), "Characteristics")
    assert rows["arm"][-1] == "12 (5.0%)" and "- Drug" not in rows


def test_weighted_percentages_stand_beside_unweighted_counts():
    frame = patients().assign(w=lambda frame: 1 + 2 * (frame.sex == "F"))
    women = frame.sex == "F"
    share = 100 * frame.w[women].sum() / frame.w.sum()
    assert (
        rows_of(page_of(analysed(frame, weights="w")), "Characteristics")["- F"][0] == f"{women.sum()} ({share:.1f}%)"
    )


def test_a_change_in_the_data_leads_the_caution_and_its_advice_stays_off_page_one():
    results = replace(analysed(patients()), data_changes=(DataChange("fewer", None, 900, 240),))
    page = page_of(results)
    (summary,) = page.find_class("summary")
    assert text_of(summary.find_class("banner")[0]).startswith("▲ Caution. These data differ")
    assert "Sound" not in text_of(summary) and "--release" not in text_of(summary) and "--release" in text_of(page)
    assert "900 to 240" in render_report(results, HouseStyle(), []).summary.warnings[0]


def test_a_summary_alone_has_no_link_and_carries_no_table():
    style = HouseStyle(HouseStyle().config.model_copy(update={"sections": ("summary",)}))
    page = page_of(analysed(patients(8), predictors=["age"]), style)
    assert "Caution" in text_of(page) and "See the check" not in text_of(page)
    assert not page.xpath("//a")


def test_imputation_quotes_no_single_critical_value_and_says_which_rows_are_drawn():
    frame = patients()
    frame.loc[::4, "sbp"] = np.nan
    complete, imputed = (text_of(page_of(analysed(frame, exposure="age", impute=how))) for how in (False, {"times": 5}))
    assert "Critical t" in complete and "not drawn" not in complete
    assert "Critical" not in imputed and "not drawn" in imputed


def test_page_one_speaks_of_withheld_figures_only_where_the_answer_has_one():
    frame = patients()
    frame.loc[:2, "sbp"] = np.nan
    text = text_of(page_of(analysed(frame, exposure="arm")))
    assert "min_count: 0" in text and "Figures on groups of fewer" not in text
    frame.loc[5:7, "arm"] = "Rare"
    assert "Figures on groups of fewer" in text_of(page_of(analysed(frame, exposure="arm")))
