"""Faults that real data have, and things that only look like faults."""

import numpy as np
import pandas as pd
import pytest
from statsmodels import datasets

from benchmarks.scenarios import lookalikes, misleading
from report_pipeline import analyse
from tests.statistics.judging import base, judged, verdicts, warnings

TRIAL = {"predictors": ["arm", "a"], "exposure": "arm"}


def drawn(make, rows, seed=0):
    trial = make(np.random.default_rng(seed), rows)
    return trial.frame, trial.model


def trial(n=400):
    return base(n).assign(arm=["Drug", "Placebo"] * (n // 2))


def test_an_id_that_the_config_leaves_out_is_named():
    frame, model = drawn(misleading.visits(5, (0.5,)), 200)
    check = judged(frame, **model)["independence"]
    assert check["verdict"] == "warning" and "cluster: patient_id" in check["words"]
    assert warnings(frame, **model, cluster="patient_id") == {}


def test_centres_are_seen_in_the_order_of_the_file_alone():
    frame, model = drawn(misleading.centres(20, (0.15,)), 600)
    assert warnings(frame, **model) == {"independence": "serial_in_file"}


def test_centres_above_declared_subjects_are_seen():
    frame, model = drawn(misleading.centres(20, (0.3,)), 600)
    frame = frame.assign(patient=np.arange(600) // 3, hospital=np.arange(600) // 30)
    assert warnings(frame, **model, id="patient") == {"independence": "undeclared_groups"}


def test_centres_that_each_have_both_arms_do_no_harm():
    frame = trial().assign(centre=np.arange(400) % 40 // 2, y=lambda table: table.y + table.centre % 3)
    assert warnings(frame, **TRIAL) == {}
    assert judged(frame.rename(columns={"centre": "patient"}), **TRIAL)["independence"]["verdict"] == "note"


@pytest.mark.parametrize(
    ("make", "column"), [(misleading.villages(8, (0.2,)), "village"), (misleading.panel(10, (0.8,)), "firm")]
)
def test_an_undeclared_grouping_is_shown_with_the_interval_that_declaring_it_gives(make, column):
    frame, model = drawn(make, 240)
    check = judged(frame, **model)["independence"]
    assert check["verdict"] == "warning" and f"cluster: {column}" in check["words"]
    declared = analyse(frame, outcome="y", **model, cluster=column).to_dict()["primary"]["reported"]
    assert check["refit"]["changed"][0]["reported"] == pytest.approx(declared)


@pytest.mark.parametrize(
    "make",
    [
        lookalikes.sorted_by_cells,
        lookalikes.sorted_by_curved_adjuster,
        lookalikes.unused_traits,
        lookalikes.mostly_zero_cost,
        lookalikes.ceiling_score,
        lookalikes.skewed_sites,
    ],
)
def test_what_only_looks_like_a_fault_seldom_warns(make):
    assert sum(bool(warnings(frame, **model)) for frame, model in (drawn(make, 960, seed) for seed in range(6))) <= 1


def test_a_survey_group_that_lives_in_a_few_sampling_units_warns():
    frame, model = drawn(misleading.survey_minority((4,)), 900)
    assert warnings(frame, **model) == {"independence": "rests_on_few_psus"}
    frame, model = drawn(misleading.survey_minority((20,)), 900)
    assert warnings(frame, **model) == {}


def test_rows_that_mask_one_another_are_named_and_are_no_curve():
    rng = np.random.default_rng(0)
    x = np.append(np.linspace(-4, 8, 25), [9.2, 9.4, 11.4])
    y = 0.75 * x + rng.normal(0, 0.7, 28) - 5 * (x > 9)
    checks = judged(pd.DataFrame({"x": x, "y": y}), predictors=["x"])
    assert checks["influence"]["verdict"] == "warning" and checks["linearity"]["verdict"] != "warning"
    assert checks["influence"]["measures"]["row_numbers"] == [26, 27, 28]


def test_a_third_of_the_outcomes_missing_warns_though_nothing_recorded_differs():
    frame = trial(600)
    assert warnings(frame.assign(y=frame.y.mask(frame.index % 3 == 0)), **TRIAL) == {"missing_data": "outcome_missing"}
    assert warnings(frame.assign(a=frame.a.mask(frame.index % 3 == 0)), **TRIAL) == {}


def test_an_unused_measurement_is_no_cluster():
    frame = base(600).assign(pulse=lambda table: np.round(70 + 5 * table.a + 4 * table.y))
    assert warnings(frame) == {}


def test_one_very_large_site_warns_only_of_a_comparison_between_sites():
    frame, model = drawn(misleading.one_large_site(False), 474)
    assert warnings(frame, **model) == {"independence": "rests_on_few_clusters"}
    within = frame.assign(arm=["A", "B"] * 237)
    assert "very large" not in judged(within, **model)["independence"]["words"]


def test_a_drift_is_seldom_taken_for_a_curve_and_its_correlation_is_the_residuals_own():
    curves = 0
    for seed in range(10):
        frame, model = drawn(misleading.trend((0.7,)), 120, seed)
        residuals = (frame.y - np.polyval(np.polyfit(frame.month, frame.y, 1), frame.month)).to_numpy()
        checks = judged(frame, **model)
        curves += checks["linearity"]["verdict"] == "warning"
        assert checks["independence"]["verdict"] == "warning"
        correlation = residuals[1:] @ residuals[:-1] / (residuals @ residuals)
        assert f"correlation {correlation:.2f}" in checks["independence"]["words"]
    assert curves <= 2


def test_a_series_that_always_rises_is_not_taken_for_a_sorted_file():
    frame = datasets.macrodata.load_pandas().data[["realcons", "realdpi"]]
    assert "independence" in warnings(frame, outcome="realcons", predictors=["realdpi"])


@pytest.mark.parametrize("size", [10, 30, 150])
def test_sorting_within_blocks_is_harmless_unless_the_blocks_differ(size):
    frame = base().assign(block=np.arange(300) // size).sort_values(["block", "y"])
    assert warnings(frame.drop(columns="block")) == {}
    if size == 10:
        rng = np.random.default_rng(0)
        shifted = frame.assign(y=frame.y + rng.normal(size=30)[frame.block], a=rng.normal(size=30)[frame.block])
        assert "independence" in warnings(shifted.drop(columns="block"))


def subjects():
    """Sixty subjects with three rows each; each of three sites numbers its own from 0."""
    frame, model = drawn(misleading.centres(60, (0.5,)), 180)
    site, patient = np.divmod(np.arange(180) // 3, 20)
    return frame.assign(site=site, patient=patient), model | {"id": "patient"}


def test_ids_that_restart_are_noticed_with_or_without_the_site():
    frame, model = subjects()
    assert "id: [site, patient]" in judged(frame, **model)["independence"]["words"]
    assert warnings(frame.drop(columns="site"), **model) == {"independence": "trait_changes"}
    assert warnings(frame, predictors=["site"], id="patient")["independence"] == "trait_changes"
    shuffled = frame.drop(columns="site").rename(columns={"arm": "sex"}).sample(frac=1, random_state=0)
    assert warnings(shuffled, predictors=["sex"], id="patient") == {"independence": "trait_changes"}
    assert warnings(frame, **model | {"id": ["site", "patient"]}) == {}


def test_a_crossover_trial_is_no_merging_of_ids():
    period, patient = np.divmod(np.arange(120) // 3, 20)
    frame = base(120).assign(patient=patient, arm=np.array(["A", "B"])[(period + patient) % 2])
    assert warnings(frame, **TRIAL, id="patient") == {}


def test_a_wild_predictor_value_that_only_narrows_the_interval_warns():
    frame = base(120).assign(y=lambda table: table.y - 0.5 * table.a, a=lambda table: 8 + table.a)
    frame.loc[4, "a"] = 4000
    check = judged(frame, exposure="a")["influence"]
    assert check["reason"] == "narrows_interval" and check["measures"]["row_numbers"] == [5]


def test_the_district_of_columbia_is_named_among_the_states():
    frame = datasets.statecrime.load_pandas().data
    check = judged(frame, outcome="murder", predictors=["poverty", "hs_grad"])["influence"]
    assert check["verdict"] in ("note", "warning") and check["refit"]["change"] == "without_rows"
    assert list(frame.index[np.array(check["measures"]["row_numbers"]) - 1]) == ["District of Columbia"]


def test_a_quarter_of_the_outcomes_in_another_unit_are_found():
    year = np.arange(24.0)
    calls = (1 + 0.1 * year + np.random.default_rng(0).normal(0, 0.1, 24)) * np.where((year > 13) & (year < 20), 7, 1)
    check = judged(pd.DataFrame({"y": calls, "year": year}), predictors=["year"])["influence"]
    assert check["verdict"] == "warning" and check["measures"]["row_numbers"] == list(range(15, 21))


def test_skew_warns_of_a_small_group_and_not_of_equal_ones():
    frame, model = drawn(misleading.small_group(12, 1.0), 212)
    assert warnings(frame, **model) == {"normality": "lopsided_try_log"}
    frame, model = drawn(misleading.small_group(20, 1.0), 40)
    assert "normality" not in warnings(frame, **model)


def test_a_curve_that_no_spline_can_follow_is_not_advised_one():
    frame = base(2000).assign(y=lambda table: table.y + 30 * (table.b > 0))
    check = judged(frame, predictors=[{"column": "b", "spline": 10}])["linearity"]
    assert check["reason"] == "beyond_curves"


def test_groups_with_no_common_range_cannot_be_compared():
    frame = trial().assign(a=lambda table: table.b + 10 * (table.arm == "Drug"))
    entries = ["arm", "a", {"interaction": ["arm", "a"]}]
    assert warnings(frame, predictors=entries, exposure="arm")["collinearity"] == "no_common_range"


def test_an_interaction_in_a_randomised_trial_is_a_note():
    frame = trial().assign(y=lambda table: table.y + 2 * table.a * (table.arm == "Drug"))
    assert warnings(frame, **TRIAL) == {"linearity": "interacts"}
    assert judged(frame, **TRIAL, design="randomised")["linearity"]["reason"] == "varies_in_trial"


def test_the_answer_is_the_primary_contrast():
    frame = base(120)
    frame.loc[frame.index[frame.group == "D"][0], "y"] += 9
    model = {"predictors": ["group", "a", "b", "c"], "exposure": "group"}
    shifts = [
        judged(frame, **model, primary={"compare": [level, "A"]})["influence"]["measures"]["shift"] for level in "BD"
    ]
    assert shifts[0] < 0.5 and shifts[1] > 1


def test_imputation_is_advised_only_where_it_runs_and_then_settles_the_check():
    frame = base(600).assign(c=lambda table: table.c.mask(table.b > 0.9), centre=np.arange(600) % 30)
    assert "impute: true" in judged(frame)["missing_data"]["words"]
    assert "impute" not in judged(frame, cluster="centre")["missing_data"]["words"]
    assert judged(frame, exposure="a", impute=True)["missing_data"]["reason"] == "imputed"
    scarce = frame.assign(c=base(600).c.mask(np.arange(600) % 10 > 0))
    assert judged(scarce, exposure="c", impute=True)["missing_data"]["reason"] == "mostly_imputed"


def test_a_survey_is_judged_by_its_strata_and_sampling_units():
    rng = np.random.default_rng(1)
    frame = base(600).assign(w=rng.lognormal(0, 0.7, 600), stratum=np.arange(600) // 40, psu=np.arange(600) % 2)
    survey = {"weights": "w", "strata": "stratum", "psu": "psu"}
    checks = judged(frame, survey=survey)
    assert checks["independence"]["measures"] == {"strata": 15, "psus": 30, "df": 15, "rows": 600}
    assert {check["verdict"] for check in checks.values()} == {"ok", "note"}
    assert warnings(frame[:200], survey=survey) == {"independence": "few_psus"}


def test_survey_weights_that_follow_the_outcome_warn():
    def warned(informative):
        trials = (drawn(misleading.sampled(informative), 300, seed) for seed in range(40))
        return sum(warnings(frame, **model).get("normality") == "heavy_rows" for frame, model in trials)

    assert warned(True) >= 20 and warned(False) <= 2


def test_precision_weights_even_out_the_scatter_for_every_check():
    rng = np.random.default_rng(1)
    frame = base(600).assign(w=lambda table: np.exp(-2 * table.a))
    frame["y"] = frame.a + rng.normal(size=600) / np.sqrt(frame.w)
    assert verdicts(frame)["equal_variance"] == "note"
    assert set(verdicts(frame, weights="w").values()) == {"ok"}
