"""What a data set carries beside its columns: roles, likely groupings, variations and the rows before `where`."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from report_pipeline.data.load import dataset_from_frame
from report_pipeline.errors import DataError

TRIAL = """site,pt,arm,x,w,y
A,1,Drug,61,2,5
A,1,Drug,45,0,3
A,2,Placebo,70,,8
B,1,Placebo,52,-1,4
B,2,Drug,,3,9
B,3,Drug,66,1,7
"""
UNDER_65 = {"where": {"column": "x", "below": 65}}


def test_an_id_of_several_columns_and_weights_as_they_are(study):
    dataset = study.save(main=TRIAL).dataset(model={"id": ["site", "pt"], "weights": "w"})
    assert_array_equal(dataset.roles["id"], [0, 0, 1, 2, 3, 4])
    assert_array_equal(dataset.roles["weight"], [2, 0, np.nan, -1, 3, 1])


def test_a_survey_keeps_the_psus_of_rows_that_are_left_out(study):
    model = {"survey": {"strata": "site", "psu": "pt"}}
    dataset = study.save(main=TRIAL).dataset(data=UNDER_65, model=model)
    assert_array_equal(dataset.roles["stratum"], [0, 0, 1])
    assert_array_equal(dataset.roles["psu"], [0, 0, 1])
    assert_array_equal(dataset.psus_by_stratum, [2, 3])
    _, placebo = study.parts(data={"split_by": "arm"}, model=model)
    assert_array_equal(placebo.dataset.psus_by_stratum, [2, 3])
    assert_array_equal(study.dataset(data=UNDER_65, model={"survey": {"weights": "w"}}).psus_by_stratum, [6])


def test_each_variation_has_its_own_rows_and_roles_or_its_own_error(study):
    sensitivity = {
        "Younger": UNDER_65,
        "By site": {"cluster": "site"},
        "Nobody": {"where": {"column": "x", "above": 90}},
        "Unsettled": {"where": {"column": "w", "not_equals": 0}},
        "Mistaken": {"where": {"column": "arm", "above": 1}},
    }
    dataset = study.save(main=TRIAL).dataset(data={"where": {"column": "y", "above": 3}}, sensitivity=sensitivity)
    younger, by_site, *failed = dataset.variations.values()
    assert (list(younger.frame["y"]), younger.rows_read) == ([5, 4], 6)
    assert [(cause.cause, cause.rows) for cause in younger.exclusions] == [("where", 1), ("where", 2), ("blank", 1)]
    assert_array_equal(by_site.roles["cluster"], [0, 0, 1, 1, 1])
    assert (len(dataset.frame), dataset.roles) == (5, {})
    assert all(isinstance(error, DataError) for error in failed)


def test_a_trial_counts_its_losses_by_arm_and_keeps_everyone_for_the_baseline(study):
    model = {"predictors": ["arm", "x"], "exposure": "arm", "design": "randomised", "id": ["site", "pt"]}
    dataset = study.save(main=TRIAL).dataset(data=UNDER_65, model=model)
    assert [cause.by_level for cause in dataset.exclusions] == [(("Drug", 1), ("Placebo", 1)), (("Drug", 1),)]
    assert dataset.before_where.frame.shape == (6, 2)
    assert_array_equal(dataset.before_where.roles["id"], [0, 0, 1, 2, 3, 4])
    assert study.dataset(model=model).before_where is None


def test_a_secondary_outcome_is_numeric_and_a_coded_subgroup_categorical(study):
    study.save(main=TRIAL)
    assert "which value marks the event" in str(study.dataset(secondary_outcomes="arm").unusable["arm"])
    assert study.dataset(model={"exposure": "x"}, subgroups="pt").variables["pt"].levels == ("1", "2", "3")


def test_reference_overall_is_no_level(study):
    variables = {"site": {"reference": "overall"}}
    site = study.save(main=TRIAL).dataset(model={"predictors": "site"}, variables=variables).variables["site"]
    assert (site.against_overall, site.reference) == (True, "A")


def test_unnamed_columns_that_could_group_the_rows(study):
    rng, rows = np.random.default_rng(0), np.arange(60)
    columns = {
        "y": rng.normal(size=60),
        "x": rows % 7,
        "patient_id": [f"Q{row // 3}" for row in rows],
        "hospital": rows % 2,
        "k": 50 - rows // 6,
        "species": np.array(["Adelie", "Gentoo", None])[rows % 3],
        "serial": rows,
        "grade": rows % 3,
        "dose": rows % 6 + 0.5,
        "seen": pd.Timestamp("2024-01-01") + pd.to_timedelta(rows % 6, "D"),
        "oddities": [[1], {"a": 2}, b"\xff"] * 20,
    }
    frame = pd.DataFrame(columns)
    study.save(main=frame.to_csv(index=False))
    for dataset in (study.dataset(), dataset_from_frame(frame, study.config())):
        found = dict(dataset.candidate_groupings)
        found.pop("oddities", None)
        kinds = {name: grouping.kind for name, grouping in found.items()}
        assert kinds == {"patient_id": "subject", "hospital": "centre", "k": "number", "species": "text"}
        assert_array_equal(found["k"].codes, 9 - rows // 6)
        assert_array_equal(found["species"].codes[:3], [0, 1, np.nan])
    assert "patient_id" not in study.dataset(model={"id": "patient_id"}).candidate_groupings


def test_redcap_events_that_differ_by_a_suffix_stay_apart(study):
    header = "record_id,redcap_event_name,redcap_repeat_instrument,redcap_repeat_instance,x,y\n"
    rows = "1,visit_arm_1,,,19,\n1,visit_arm_1,bp,1,,138\n1,visit_arm_1b,,,14,\n1,visit_arm_1b,bp,1,,139\n"
    dataset = study.save(main=header + rows).dataset()
    assert (list(dataset.frame["x"]), dataset.source.subject) == ([19, 14], "record_id")


@pytest.mark.parametrize("expression", ["start - sbp", "-sbp + start"])
def test_the_order_of_operands_does_not_choose_redcap_rows(study, expression):
    study.save(main="record_id,redcap_event_name,start,x,sbp\n1,a_arm_1,150,1,\n1,b_arm_1,,2,140\n1,c_arm_1,,4,135\n")
    assert study.values("y", derive={"y": expression}) == [10, 15]
