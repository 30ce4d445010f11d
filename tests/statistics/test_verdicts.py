"""Each check on data whose fault is known, and a small seeded part of the calibration study."""

import numpy as np
import pandas as pd
import pytest
import yaml

from benchmarks.calibration import rates
from benchmarks.scenarios import HARMFUL, HARMLESS, SCENARIOS, basic
from report_pipeline import analyse
from tests.statistics.judging import PREDICTORS, base, judged, verdicts, warnings

RUNS = 30


def mean_rate(kind, key):
    small = [item for item in SCENARIOS if item.kind == kind and item.sizes[-1] <= 200]
    return [rates(item, RUNS, seed=1)[key] for item in small]


def test_harmless_data_rarely_get_a_caution():
    assert np.mean(mean_rate("harmless", "caution")) <= 0.05


def test_harmful_data_get_the_right_warning():
    found = mean_rate("harmful", "right_warning")
    assert np.mean(found) >= 0.9 and min(found) >= 0.8


def test_readers_are_rarely_misled():
    found = [rates(item, RUNS, seed=1) for item in SCENARIOS if item.kind in ("misleading", "units")]
    assert np.mean([each["wrong"] for each in found]) > 0.2
    assert np.mean([each["misled"] for each in found]) <= 0.06


def test_real_data_with_a_planted_effect_rarely_get_a_needless_caution():
    assert np.mean([rates(item, 10, seed=1)["needless"] for item in SCENARIOS if item.kind == "real"]) <= 0.07


def test_rows_in_a_wrong_unit_are_named():
    assert np.mean(mean_rate("units", "named")) >= 0.85


def test_intervals_cover_the_truth():
    assert np.mean(mean_rate("coverage", "reported")) >= 0.92


# Whether a long tail is ordinary on the log scale depends on where zero lies.
@pytest.mark.parametrize("name", [name for name in (*HARMLESS, *HARMFUL) if not name.startswith("A ")])
def test_units_shifts_and_shuffles_change_no_verdict(name):
    make = HARMLESS.get(name) or HARMFUL[name][0]
    for seed in range(4):
        trial = make(np.random.default_rng(seed), 120)
        frame = trial.frame
        moved = frame.assign(y=frame.y * 1e-3 + 50, a=frame.a * 1e9 + 1.7e12, c=-frame.c / 7)
        assert verdicts(moved.sample(frac=1, random_state=seed), **trial.model) == verdicts(frame, **trial.model)


@pytest.mark.parametrize("shape", [np.square, lambda x: 2 * np.sin(3 * x), lambda x: 3 * np.abs(x)])
def test_following_the_advice_for_a_curve_clears_the_warning(shape):
    frame = base().assign(y=lambda table: table.y + shape(table.b))
    check = judged(frame)["linearity"]
    assert check["verdict"] == "warning" and check["refit"]["change"] == "curve"
    assert warnings(frame, predictors=["a", yaml.safe_load(check["measures"]["entry"]), "c", "group"]) == {}


def test_slight_curvature_in_a_large_sample_is_a_note():
    assert verdicts(base(40_000).assign(y=lambda table: table.y + 0.04 * table.a**2))["linearity"] == "note"


def test_a_curved_adjuster_warns_only_where_it_moves_the_exposure():
    frame = base(4000).assign(y=lambda table: table.y + table.b**2)
    assert verdicts(frame, exposure="a")["linearity"] == "note"
    confounded = frame.assign(a=frame.a + 0.5 * frame.b**2)
    assert warnings(confounded, exposure="a") == {"linearity": "adjuster_curve_moves_answer"}


def test_a_multiplicative_outcome_is_sent_to_the_log_scale():
    frame = base(1000).assign(y=lambda table: np.exp(0.3 * (table.a + table.b + table.c) + 0.05 * table.y))
    assert warnings(frame)["linearity"] == "multiplies"


def test_a_missing_interaction_is_named():
    check = judged(base(1000).assign(y=lambda table: table.y + table.a + table.b + table.a * table.b))["linearity"]
    assert sorted(yaml.safe_load(check["measures"]["entry"])["interaction"]) == ["a", "b"]


def test_unequal_variance_warns_only_under_classical_errors():
    frame = basic.bow_tie(np.random.default_rng(0), 500).frame
    assert verdicts(frame)["equal_variance"] == "note"
    assert warnings(frame, standard_errors="classical") == {"equal_variance": "classical_too_narrow"}


def test_clusters():
    many, few = (basic.clustered(np.random.default_rng(0), count).frame for count in (60, 10))
    assert verdicts(many, id="centre")["independence"] == "note"
    assert warnings(many)["independence"] == "undeclared_groups"
    assert warnings(many.drop(columns="centre"))["independence"] == "serial_in_file"
    assert warnings(many, cluster="centre", standard_errors="hc3")["independence"] == "clusters_ignored"
    assert warnings(few, cluster="centre")["independence"] == "few_clusters"
    crossing = many.assign(person=np.arange(len(many)) % 200)
    assert warnings(crossing, cluster="centre", id="person")["independence"] == "ids_cross_clusters"


def test_ids_that_never_repeat_make_no_clusters():
    assert judged(base().assign(person=range(300)), id="person")["independence"]["reason"] == "ids_unique"


def test_serial_correlation():
    frame = basic.serial((0.25,))(np.random.default_rng(0), 2000).frame
    assert verdicts(frame, order_by="day")["independence"] == "note"
    assert verdicts(frame.sort_values("day"))["independence"] == "note"
    trending = frame.assign(a=frame.day / 500)
    assert warnings(trending, order_by="day", standard_errors="classical")["independence"] == "order_ignored"


def test_a_one_row_level_of_an_adjuster_is_a_note():
    assert verdicts(base().assign(group=lambda table: ["E", *table.group[1:]]), exposure="a")["sample_size"] == "note"


def test_a_file_sorted_by_a_curved_predictor_is_not_serial():
    assert list(warnings(base().assign(y=lambda table: table.y + 2 * table.b**2).sort_values("b"))) == ["linearity"]


def test_a_typing_error_is_named_with_both_answers_and_is_not_taken_for_a_curve():
    frame = base()
    typed = frame.copy()
    typed.loc[41, "a"] = 30
    checks = judged(typed)
    assert list(warnings(typed)) == ["influence"] and checks["influence"]["measures"]["row_numbers"] == [42]
    without = analyse(frame.drop(41), outcome="y", predictors=PREDICTORS).to_dict()["coefficients"][1]
    assert checks["influence"]["refit"]["changed"][0]["estimate"] == pytest.approx(without["estimate"])


def test_overlap_among_adjusters_or_powers_is_no_fault():
    frame = base().assign(twin=lambda table: table.b + table.y.sample(frac=1, random_state=0).to_numpy() / 50)
    assert verdicts(frame, predictors=["a", "b", "twin"], exposure="a")["collinearity"] == "note"
    shifted = frame.assign(a=frame.a + 100)
    entries = [{"column": "a", "degree": 3}, "group", {"interaction": ["a", "group"]}]
    assert verdicts(shifted, predictors=entries)["collinearity"] == "ok"


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda y: (y > 0) * 1.0, "two_values"),
        (lambda y: (y - 0.5).clip(lower=0), "mostly_zeros"),
        (lambda y: y.clip(lower=-0.7), "piled_at_lowest"),
        (lambda y: y.clip(upper=0.7), "piled_at_highest"),
    ],
)
def test_an_awkward_outcome_is_named_and_warns_only_of_predictions(change, reason):
    frame, outcome = base().assign(y=lambda table: change(table.y)), {"column": "y", "kind": "measurement"}
    check = judged(frame, outcome=outcome)["normality"]
    assert (check["verdict"], check["reason"]) == ("note", reason)
    assert warnings(frame, outcome=outcome, predict=[{"a": 0, "b": 0, "c": 0, "group": "A"}])["normality"] == reason


def test_missing_rows_warn_when_they_are_many_and_differ():
    frame = base(1000)
    by_chance = frame.assign(c=frame.c.mask(pd.Series(np.arange(1000) % 5 == 0)))
    assert verdicts(by_chance)["missing_data"] == "note"
    assert warnings(frame.assign(c=frame.c.mask(frame.y > 1)))["missing_data"] == "many_differ"


def visits():
    """Twenty subjects who each grow steadily over fifteen visits."""
    rng = np.random.default_rng(0)
    subject, visit = np.divmod(np.arange(300), 15)
    y = rng.normal(0, 5, 20)[subject] + 2 * visit + rng.normal(0, 0.5, 300)
    return pd.DataFrame({"y": y, "visit": visit, "arm": np.array(["a", "b"])[subject % 2], "subject": subject})


def test_growth_within_subjects_is_not_taken_for_a_sorted_file_or_one_series():
    model = {"predictors": ["arm", "visit"], "exposure": "arm"}
    unnamed = visits().drop(columns="subject")
    assert warnings(unnamed, **model)["independence"] == "serial_in_file"
    assert warnings(unnamed, **model, order_by="visit")["independence"] == "few_times"
    dated = visits().assign(day=lambda table: 20 * table.visit + table.subject * 7 % 20).drop(columns="subject")
    assert warnings(dated, **model, order_by="day")["independence"] == "serial_in_file"
    assert warnings(visits(), **model, id="subject") == {}
    assert warnings(base().sort_values(["group", "y"])) == {}


def test_two_treated_clusters_among_thirty_warn():
    frame = basic.clustered(np.random.default_rng(0), 30).frame.assign(treated=lambda table: table.centre < 2)
    assert warnings(frame, predictors=["treated"], cluster="centre")["independence"] == "rests_on_few_clusters"


def test_a_slope_made_by_leaving_out_the_intercept_warns():
    frame = base().assign(y=lambda table: 120 + 15 * table.y.to_numpy()[::-1], a=lambda table: 140 + 3 * table.a)
    assert warnings(frame, predictors=["a"], intercept=False)["linearity"] == "rests_on_no_intercept"
    proportional = base().assign(y=lambda table: table.y + 2 * (table.b + 2) + 0.8, b=lambda table: table.b + 2)
    assert "linearity" not in warnings(proportional, predictors=["b"], intercept=False)


@pytest.mark.parametrize("column", ["y", "a"])
@pytest.mark.parametrize("count", [2, 6, 20])
def test_a_batch_of_rows_in_the_wrong_unit_is_found_whole(column, count):
    frame = base().assign(y=lambda table: 130 + 10 * table.y, a=lambda table: 55 + 10 * table.a)
    wrong = np.arange(count) * 7
    frame.loc[wrong, column] *= 10
    assert list(warnings(frame)) == ["influence"]
    assert judged(frame)["influence"]["measures"]["row_numbers"] == list(wrong + 1)


def test_a_crossover_with_no_main_effect_is_found():
    frame = base(400).assign(y=lambda table: table.y - 0.5 * table.a + np.where(table.group < "C", 1, -1) * table.a)
    assert warnings(frame, exposure="group") == {"linearity": "interacts"}


def test_a_curve_that_differs_by_group_is_bent_inside_the_interaction():
    frame = base(1000).assign(y=lambda table: table.y + np.where(table.group < "C", 1, -1) * table.b**2)
    check = judged(frame, predictors=["b", "group", {"interaction": ["b", "group"]}], exposure="group")["linearity"]
    assert check["verdict"] == "warning"
    assert warnings(frame, predictors=["group", *yaml.safe_load(f"[{check['measures']['entry']}]")]) == {}


def test_a_one_row_cell_of_an_interaction_warns():
    frame = base().assign(arm=["x", "y"] * 150)
    frame = frame.drop(frame.index[(frame.arm == "x") & (frame.group == "A")][1:])
    assert warnings(frame, predictors=["arm", "group", {"interaction": ["arm", "group"]}]) == {
        "sample_size": "single_row"
    }


def test_dropout_from_one_arm_warns():
    frame = base(400)
    assert warnings(frame.assign(y=frame.y.mask((frame.group == "A") & (frame.index % 3 == 0)))) == {
        "missing_data": "uneven"
    }


def test_a_confounder_is_not_simply_to_be_dropped():
    frame = basic.near_duplicate(np.random.default_rng(0), 200).frame
    assert warnings(frame, predictors=["a", "twin"], exposure="a") == {"collinearity": "inseparable"}


def test_counts_are_named_without_a_warning():
    frame = base().assign(y=np.random.default_rng(0).poisson(1.3, 300))
    assert judged(frame)["normality"]["reason"] == "counts" and warnings(frame) == {}


@pytest.mark.parametrize("errors", ["skewed", "rounded"])
def test_the_long_tail_of_a_large_sample_is_not_taken_for_wrong_rows(errors):
    for seed in range(6):
        rng = np.random.default_rng(seed)
        x, noise = rng.normal(size=200_000), rng.gamma(3, 4, 200_000)
        frame = pd.DataFrame({"x": x, "y": noise + x if errors == "skewed" else (noise + x / 100).round()})
        assert analyse(frame, outcome="y", predictors=["x"]).to_dict()["checks"]["influence"]["verdict"] != "warning"


def test_wrong_units_in_a_large_sample_are_still_named():
    rng = np.random.default_rng(0)
    x = rng.normal(size=200_000)
    y = 130 + x + rng.normal(0, 8, len(x))
    y[:2000] *= 0.1333
    found = analyse(pd.DataFrame({"x": x, "y": y}), outcome="y", predictors=["x"]).to_dict()["checks"]["influence"]
    assert found["verdict"] == "warning"
