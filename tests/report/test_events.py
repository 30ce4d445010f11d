"""What a report says of a yes-or-no outcome or a count."""

import json
import re
from pathlib import Path

import lxml.html
import numpy as np
import pandas as pd
import pytest

from report_pipeline import analyse
from report_pipeline.cli import main
from report_pipeline.errors import ModelError
from tests.report.generated_events import study_of_events

FOR_A_MEASUREMENT = re.compile(r"averaged (?!over)[<\d]|R²|scatter|sum of squares|linear regression|\bnan\b", re.I)


def arms(events, rows=200, **columns):
    names = np.repeat(list(events), rows)
    had = np.concatenate([np.random.default_rng(1).permutation(rows) < count for count in events.values()])
    return pd.DataFrame({"arm": names, "stroke": had, **columns})


def text_of(analysis, folder):
    page = lxml.html.fromstring(analysis.save(folder / "report.html").read_text(encoding="utf-8"))
    for part in page.xpath("//style|//script"):
        part.drop_tree()
    return " ".join(page.text_content().split())


def trial(frame, **options):
    return analyse(frame, outcome="stroke", predictors=["arm"], exposure="arm", design="randomised", **options)


def test_page_one_gives_each_risk_then_the_ratio_and_the_number_needed_to_treat(tmp_path):
    text = text_of(trial(arms({"Control": 40, "Drug": 20})), tmp_path)
    first = text[: text.index("Can it be trusted?")]
    assert "10 in 100 in the Drug group against 20 in 100 in the Control group" in first
    assert "risk ratio was 0.50" in first and "For every 10 assigned to Drug" in first
    assert "odds" not in first.lower() and "Odds ratio" in text


def test_there_is_no_number_needed_to_treat_without_a_clear_difference_or_a_trial(tmp_path):
    observed = analyse(arms({"Control": 40, "Drug": 20}), outcome="stroke", predictors=["arm"], exposure="arm")
    for analysis in (trial(arms({"Control": 40, "Drug": 35})), observed):
        assert "number needed" not in text_of(analysis, tmp_path)


def test_a_risk_has_one_interval_in_both_tables(tmp_path):
    frame = arms({"Control": 12, "Drug": 20}, rows=25).iloc[:-1]
    text = text_of(trial(frame), tmp_path)
    (given,) = re.findall(r"48% \(\d+% to \d+%\)", text)[:1]
    (again,) = re.findall(r"48(?:\.0)? \(([\d.]+) to ([\d.]+)\)", text)
    assert given == "48% ({:.0f}% to {:.0f}%)".format(*map(float, again))


@pytest.mark.parametrize("reference", ["Control", "Drug"])
def test_page_one_sizes_a_harm_before_any_number_of_benefits(tmp_path, reference):
    events = {f"benefit{i}": {"Control": 60 + i, "Drug": 25} for i in range(4)}
    events |= {"bleed": {"Control": 10, "Drug": 22}, "rash": {"Control": 20, "Drug": 21}}
    frame = arms({"Control": 40, "Drug": 20}, **{name: arms(counts).stroke for name, counts in events.items()})
    variables = {name: {"better": "lower"} for name in ("stroke", *events)} | {"arm": {"reference": reference}}
    text = text_of(trial(frame, secondary_outcomes=list(events), variables=variables), tmp_path)
    first = text[text.index("The risk of stroke") : text.index("No problem found")]
    assert "seen in bleed, but among 6 secondary outcomes it could be chance. The risk of bleed was" in first
    assert "11 in 100 in the Drug group" in first and first.count("The risk of benefit") == 2
    assert "For rash, the trial does not show" in first


def test_a_harm_with_no_events_in_one_arm_stays_in_the_table(tmp_path):
    frame = arms({"Control": 40, "Drug": 20}, bleed=np.arange(400) > 390, pain=np.sin(np.arange(400)))
    text = text_of(trial(frame, secondary_outcomes=["bleed", "pain"]), tmp_path)
    assert "9 (4.5%)" in text and "45 in 1,000" not in text and "Not estimable" in text and "Newcombe" in text


@pytest.mark.parametrize("individuals", ["show", "hide"])
def test_a_few_events_are_not_given_by_a_risk_or_by_a_total(individuals):
    frame = arms({"Control": 40, "Drug": 20}, bleed=np.isin(np.arange(400), [*range(3), *range(300, 313)]))
    (bleed,) = trial(frame, secondary_outcomes=["bleed"], privacy={"individuals": individuals}).to_dict()[
        "secondary_outcomes"
    ]
    told = {measure["name"]: measure["estimate"] for measure in bleed["primary"]["measures"]}
    assert told["risk_start"] is told["risk_end"] is bleed["rows"]["events"] is None
    assert (told["risk_difference"] is None) == (individuals == "hide")


def test_sites_pool_their_risk_differences_though_one_has_no_events_in_an_arm(tmp_path):
    counts = {"North": (30, 10), "South": (40, 20), "West": (20, 0), "East": (50, 30)}
    sites = [arms({"Control": control, "Drug": drug}, site=name) for name, (control, drug) in counts.items()]
    pd.concat(sites).to_csv(tmp_path / "rows.csv", index=False)
    model = {"outcome": "stroke", "predictors": ["arm"], "exposure": "arm"}
    config = {"data": {"path": "rows.csv", "split_by": "site"}, "model": model, "pool": True}
    (tmp_path / "job.yaml").write_text(json.dumps(config), encoding="utf-8")
    assert main(["run", str(tmp_path / "job.yaml"), "--out", str(tmp_path / "out"), "--formats", "html,json"]) == 0
    folder = next(
        path.parent for path in tmp_path.glob("out/*/results.json") if "pooled_effects" in path.read_text("utf-8")
    )
    (effect,) = json.loads((folder / "results.json").read_text(encoding="utf-8"))["pooled_effects"]
    assert (effect["sites"], effect["estimate"]) == (4, pytest.approx(-0.1))
    assert "10 percentage points lower" in " ".join(
        (folder / "report.html").read_text(encoding="utf-8").replace("10.0", "10").split()
    )


def test_quick_takes_the_kind_of_outcome(tmp_path):
    data = Path(__file__).parents[2] / "config/data/synthetic_infection_trial.csv"
    words = f"--outcome visits --kind count --follow-up weeks --predictors arm --formats json --out {tmp_path}".split()
    assert main(["quick", str(data), *words]) == 0
    found = json.loads(next(tmp_path.glob("*/results.json")).read_text(encoding="utf-8"))
    totals = pd.read_csv(data).query("arm == 'Antibiotic'")[["visits", "weeks"]].sum()
    assert found["effects"][0]["effects"][0]["measures"][0]["estimate"] == pytest.approx(totals.visits / totals.weeks)


@pytest.mark.parametrize("seed", range(24))
def test_no_sentence_is_one_for_a_measurement(seed, tmp_path):
    frame, options = study_of_events(seed)
    options["secondary_outcomes"] = [one for one in options.get("secondary_outcomes", ()) if one != "score"]
    try:
        text = text_of(analyse(frame, **options), tmp_path)
    except ModelError as error:
        assert "no events" in str(error)
        return
    assert not FOR_A_MEASUREMENT.findall(text)


def test_three_arms_each_have_their_risk_in_words(tmp_path):
    had = np.concatenate([np.arange(200) < events for events in (60, 50, 20)])
    frame = pd.DataFrame({"arm": np.repeat(["A", "B", "C"], 200), "y": had}).sample(frac=1, random_state=1)
    page = analyse(frame, outcome="y", predictors=["arm"], exposure="arm").save(tmp_path / "report.html")
    said = " ".join(page.read_text(encoding="utf-8").split())
    assert "The risk was 30 in 100 for A, 25 in 100 for B and 10 in 100 for C." in said


def test_an_interval_of_observed_risks_among_pairs_is_corrected_like_the_others(tmp_path):
    """R: prop.test(k, 56, correct = FALSE, conf.level = 0.95^(1/3)), for 0 and 9, combined as Newcombe does."""
    analysis = trial(arms({"Control": 0, "High": 22, "Low": 9}, 56))
    assert analysis._results.relations[0].pairs[1].told[1:] == pytest.approx((0.03543, 0.30802), abs=1e-5)
    assert "0 (0 to 6.4)" in text_of(analysis, tmp_path)


@pytest.mark.parametrize(
    ("events", "risks", "difference"),
    [((164, 127), ("42.3", "54.7"), "12.3"), ((165, 126), ("42", "55"), "13.0")],
)
def test_two_risks_have_the_digits_to_bear_out_their_difference(events, risks, difference, tmp_path):
    """127 and 164 of 300 round to 42 and 55 in 100, and differ by 12.3."""
    frame = arms(dict(zip(("Control", "Drug"), events, strict=True)), 300)
    censored = {"column": "day", "status": "stroke", "horizon": 10}
    for outcome in ("stroke", censored):
        followed = frame.assign(day=np.where(frame.stroke, frame.index % 9 + 1, 10))
        text = text_of(analyse(followed, outcome=outcome, predictors=["arm"], exposure="arm"), tmp_path)
        assert "{} in 100 in the Drug group against {} in 100".format(*risks) in text
        assert re.search(rf"({difference}|{difference[:2]}) percentage points lower", text)


def test_two_rates_have_the_digits_to_bear_out_their_ratio(tmp_path):
    outcome = {"column": "falls", "kind": "count"}
    frame = arms({"Control": 48, "Drug": 28}).assign(falls=lambda rows: rows.stroke.astype(int))
    text = text_of(analyse(frame, outcome=outcome, predictors=["arm"], exposure="arm"), tmp_path)
    assert "0.14 each in the Drug group against 0.24 each in the Control group: 42% lower" in text


def page_one(analysis, folder):
    text = text_of(analysis, folder)
    return text[text.index("was found ") : text.rindex("Can it be trusted?")]


@pytest.mark.parametrize("primary", [None, {"compare": ["C", "A"]}])
def test_a_trial_of_three_arms_has_risk_ratios_and_a_number_needed_to_treat(primary, tmp_path):
    """Risks of 30%, 25% and 10%."""
    text = page_one(trial(arms({"A": 60, "B": 50, "C": 20}), primary=primary), tmp_path)
    assert re.search(r"risk ratio was .*0\.33 \(95% CI 0\.21 to 0\.53\)", text)
    assert "For every 5 assigned to C rather than A, one fewer" in text and "assigned to B" not in text


def test_among_four_arms_the_ratios_allow_for_their_number_as_the_headline_does(tmp_path):
    """Katz's interval for 20 against 60 of 200, with z = 2.63 for Šidák's six pairs, is 0.178 to 0.624."""
    text = page_one(trial(arms({"A": 60, "B": 50, "C": 20, "D": 42})), tmp_path)
    assert re.search(r"Against A, the risk ratio was .*0\.33 \(95% CI 0\.18 to 0\.6[23]\) for C", text)
    assert "For every 5 assigned to C" in text and "allows for 6 comparisons" in text and "assigned to D" not in text


def with_age(events):
    frame = arms(events, 60)
    return frame.assign(stroke=frame.stroke.astype(int), age=np.arange(len(frame)) * 7 % 31 + 50)


@pytest.mark.parametrize(
    ("events", "said"),
    [
        ({"A": 0, "B": 24}, "the result is as observed, and is not adjusted for age"),
        ({"A": 0, "B": 24, "C": 9}, "risk as observed was 0 in 100 for A, 40 in 100 for B and 15 in 100 for C."),
        ({"A": 24, "B": 0, "C": 9}, " 0 in 100 for B and 15 in 100 for C."),
    ],
)
def test_a_group_without_events_leaves_every_risk_and_no_claim_of_adjustment(events, said, tmp_path):
    analysis = analyse(with_age(events), outcome="stroke", predictors=["arm", "age"], exposure="arm")
    text = page_one(analysis, tmp_path)
    assert said in text and "The result is adjusted" not in text
    assert "as observed in both columns" in text_of(analysis, tmp_path)


@pytest.mark.parametrize(
    ("outcome", "said"),
    [
        ({"column": "stroke", "kind": "count"}, r"0 each for A, 0\.40? each for B.* 6[23]% lower"),
        ({"column": "day", "status": "stroke", "horizon": 60}, r"hazard ratio 0\.32, 95% CI 0\.13 to 0\.82"),
    ],
)
def test_the_other_groups_are_compared_where_the_reference_has_no_events(outcome, said, tmp_path):
    """The rates are 9 and 24 in 60. The hazard ratio is that of R's coxph on B and C alone."""
    frame = with_age({"A": 0, "B": 24, "C": 9})
    frame = frame.assign(day=np.where(frame.stroke, frame.index % 60 + 1, 61))
    text = page_one(analyse(frame, outcome=outcome, predictors=["arm"], exposure="arm"), tmp_path)
    assert re.search(said, text) and "differed by more than chance" in text and "Not estimable" not in text


@pytest.mark.parametrize("kind", ["binary", "count"])
@pytest.mark.parametrize("events", [(20, 20), (9, 9, 30, 9), (300, 0), (0, 300, 124)])
def test_the_error_of_arithmetic_is_not_printed_as_a_difference_or_a_digit(events, kind, tmp_path):
    frame = arms(dict(zip("ABCD", events, strict=False)), 300).astype({"stroke": int})
    analysis = analyse(frame, outcome={"column": "stroke", "kind": kind}, predictors=["arm"], exposure="arm")
    assert not re.findall(r"10⁻|\.\d{5}", page_one(analysis, tmp_path))


@pytest.mark.parametrize(
    ("values", "event", "said"),
    [
        (("Alive", "Died"), "Died", "risk of death was"),
        (("yes", "no"), "no", "risk of stroke being no was"),
        (("N", "Y"), None, "risk of stroke was"),
    ],
)
def test_the_headline_names_the_event_that_a_bare_column_name_does_not(tmp_path, values, event, said):
    frame = arms({"Control": 40, "Drug": 20})
    frame["stroke"] = np.take(values, frame["stroke"])
    analysis = analyse(frame, outcome={"column": "stroke", "event": event}, predictors=["arm"], exposure="arm")
    assert f"{said} 10 in 100 in the Drug group" in text_of(analysis, tmp_path)


def test_a_group_that_is_a_bare_code_is_named_with_its_column(tmp_path):
    text = text_of(trial(arms({1: 40, 2: 20}), variables={"arm": {"type": "categorical"}}), tmp_path)
    assert "20 of 200 for arm = 2 and 40 of 200 for arm = 1" in text


def test_one_small_rate_is_also_given_in_round_numbers_of_its_own_unit(tmp_path):
    outcome, unit = {"column": "stroke", "kind": "count", "follow_up": "seen"}, {"seen": {"unit": "person-years"}}
    frame = arms({"All": 40}, seen=50).astype({"stroke": int})
    text = text_of(analyse(frame, outcome=outcome, predictors=[], variables=unit), tmp_path)
    assert "0.0040 per person-year (" in text and "That is 4.0 per 1,000 person-years (95% CI 3.0 to 5.3)" in text


def test_page_one_gives_the_interval_beside_a_rate_of_zero(tmp_path):
    frame = arms({"Control": 20, "Drug": 0}, years=5).astype({"stroke": int})
    outcome = {"column": "stroke", "kind": "count", "follow_up": "years"}
    text = text_of(analyse(frame, outcome=outcome, predictors=["arm"], exposure="arm"), tmp_path)
    assert "as observed: 2.0 per 100 years lower (95% CI 1.1 to 3.1 lower)" in text and "Garwood" in text


def test_a_site_with_no_events_is_a_caution_on_a_pooled_risk(tmp_path):
    arms({"North": 30, "South": 40, "West": 0}).to_csv(tmp_path / "rows.csv", index=False)
    model = {"outcome": "stroke", "predictors": []}
    config = {"data": {"path": "rows.csv", "split_by": "arm"}, "model": model, "pool": True}
    (tmp_path / "job.yaml").write_text(json.dumps(config), encoding="utf-8")
    assert main(["run", str(tmp_path / "job.yaml"), "--out", str(tmp_path / "out"), "--formats", "html"]) == 0
    assert "makes the pooled figure too high: West" in (tmp_path / "out/all-sites/report.html").read_text("utf-8")


def test_page_one_says_when_predictions_failed_on_new_rows(tmp_path):
    arms({"Control": 120, "Drug": 100}).to_csv(tmp_path / "new.csv", index=False)
    text = text_of(trial(arms({"Control": 40, "Drug": 20}), predict={"path": tmp_path / "new.csv"}), tmp_path)
    assert "missed to one side" in text[: text.index("Can it be trusted?")]


def test_holm_allows_only_for_outcomes_that_have_a_test(tmp_path):
    frame = arms({"Control": 40, "Drug": 20}, never=0, pain=np.sin(np.arange(400)), mood=np.cos(np.arange(400)))
    secondary = ["never", "pain", "mood"]
    assert "adjusted the 2 secondary outcomes" in text_of(trial(frame, secondary_outcomes=secondary), tmp_path)
    assert "Holm" not in text_of(
        analyse(frame, outcome="stroke", predictors=[], secondary_outcomes=secondary), tmp_path
    )
