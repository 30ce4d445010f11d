"""Which rows reach which data set: totals, `where` and `split_by`."""

import pickle

import numpy as np
import pytest

from report_pipeline.data.load import rows_digest
from report_pipeline.errors import DataError
from report_pipeline.records.dataset import Exclusion

SUBJECTS = "a,3,10\nb,5,12\nc,4,17\nd,8,11\ne,6,14\nf,9,19\n"
VISITS = """id,site,y,x,g,seen
007,North,1,17,Male,2024-01-05 09:30
7,South,2,18,Female,2024-01-20 10:00
007,north,3,40,Female,2024-02-01 08:00
P9,South,4,,Other,
,North,5,65,Male,2024-03-01 12:00
"""


@pytest.mark.parametrize(
    ("rows", "totals"),
    [
        (SUBJECTS + "TOTAL:,35,83\n", 1),
        (SUBJECTS + "Average,5.8,13.8\n", 1),
        (SUBJECTS.replace("d,", "Median,4,12\nd,"), 1),
        ("All sites,35,83\n" + SUBJECTS, 1),
        (SUBJECTS.replace("d,", "North total,12,39\nd,") + "South total,23,44\nGrand total,35,83\n", 3),
        (SUBJECTS.replace("d,", "Mean,4,13\nSD,1,3.6\nd,") + "Mean,7.67,14.67\nSD,1.5,4\n", 4),
        (SUBJECTS + "count,6,6\nmean,5.8,13.8\nstd,2.3,3.5\nmin,3,10\n25%,4.25,11.25\n75%,7.5,16.25\nmax,9,19\n", 7),
        (SUBJECTS + "Group mean,5.8,13.8\nGroup SD,2.3,3.5\n", 2),
        (SUBJECTS + "Mittelwert,5.83,13.83\nStandardabweichung,2.32,3.54\nAnzahl,6,6\nCV%,39.7,25.6\n", 4),
    ],
)
def test_totals_are_counted_and_never_fitted(read, rows, totals):
    dataset = read.dataset("who,y,x\n" + rows)
    assert list(dataset.frame["y"]) == [3, 5, 4, 8, 6, 9]
    assert dataset.exclusions == (Exclusion("totals", totals),)


@pytest.mark.parametrize("last", [",35,83\n", f",{35 / 6},{83 / 6}\n"])
def test_a_totals_row_without_a_caption_needs_a_decision(read, last):
    content = "who,y,x\n" + SUBJECTS + last
    assert "row 8 equals the sum" in read.refusal(content)
    assert len(read.dataset(content, totals="drop").frame) == 6
    assert len(read.dataset(content, totals="keep").frame) == 7


@pytest.mark.parametrize("foot", [",5.8,13.8\n", ",5.8,13.8\n,2.3,3.5\n", "\n,4,13\n,7.7,14.7\n"])
def test_rounded_means_without_a_caption_need_a_decision(read, foot):
    content = "who,y,x\n" + SUBJECTS + foot
    assert "totals: drop" in read.refusal(content)
    assert list(read.dataset(content, totals="drop").frame["y"]) == [3, 5, 4, 8, 6, 9]


def test_an_average_subject_is_a_subject(read):
    assert read.values("who,y,x\n" + SUBJECTS + "g,6,14\n")[-1] == 14
    after_subtotal = "who,y,x\n" + SUBJECTS + "North total,35,83\ng,6,14\nh,2,30\n"
    assert read.values(after_subtotal)[-2:] == [14, 30]


def test_a_level_called_average_is_no_caption_for_lacking_numbers(read):
    rows = "".join(f"{'average' if at % 2 else 'good'},{'' if at % 4 == 1 or at > 12 else at},\n" for at in range(20))
    assert len(read.dataset("rating,y,x\n" + rows + "good,3,4\n").frame) == 21


def test_a_short_last_group_is_not_taken_for_the_statistics_above_it(read):
    first = "".join(f"P{at},{y},{y}\n" for at, y in enumerate([0, 1, 1, 0, 1])) + "Total,3,3\n"
    assert read.values("who,y,x\n" + first + "\nP5,1,1\nP6,0,0\nP7,1,1\nTotal,2,2\n") == [0, 1, 1, 0, 1, 1, 0, 1]


def test_short_scales_agree_with_a_mean_and_sd_only_by_chance(read):
    answers = np.random.default_rng(0).integers(0, 3, (40, 2)).tolist()
    rows = "".join(f"{y},{x}\n" for y, x in [*answers, (1, 1), (1, 1)])
    assert len(read.values("y,x\n" + rows)) == 42


def test_a_mean_and_sd_with_the_subjects_own_digits_need_a_decision(read):
    subjects = np.random.default_rng(0).normal(50, 9, (40, 2)).round(1)
    rows = np.vstack([subjects, subjects.mean(axis=0), subjects.std(axis=0, ddof=1)])
    content = "y,x\n" + "".join(f"{y:.1f},{x:.1f}\n" for y, x in rows)
    assert "row 42 equals" in read.refusal(content)
    assert len(read.values(content, totals="drop")) == 40


def test_a_second_table_under_the_first_is_met_with_last_row(read):
    content = "who,y,x\n" + SUBJECTS + "\ngroup,mean y,mean x\nA,4,13\n"
    assert "last_row: 7" in read.refusal(content)
    assert len(read.values(content, last_row=7)) == 6


def test_no_message_quotes_an_identifier(read):
    message = read.refusal(VISITS, model={"id": "id"}, where={"column": "id", "at_least": 1})
    assert "row 5" in message
    assert "P9" not in message


def test_a_site_named_like_a_missing_value_can_be_declared(read):
    content = VISITS.replace("South", "NA")
    assert "variables.site.levels" in read.parts(content, split_by="site")[-1].error.full
    parts = read.parts(content, split_by="site", variables={"site": {"levels": ["North", "NA"]}})
    assert [part.group for part in parts] == ["North", "NA"]


@pytest.mark.parametrize(
    "levels",
    [
        ["Partial", "Total", "Partial", "Total", "Partial", "Total"],
        ["Partial", "Partial", "Partial", "Partial", "Total", "Total"],
        ["Good", "Average", "Poor", "Good", "Poor", "Average"],
        ["CR", "PR", "CR", "PR", "PD", "SD"],
        ["AML", "AML", "CML", "CML", "AML", "ALL"],
    ],
)
def test_levels_that_sound_like_totals_are_subjects(read, levels):
    assert read.values(read.column(levels)) == levels


@pytest.mark.parametrize(
    ("condition", "kept", "blank", "words"),
    [
        ({"column": "x", "at_least": 18}, [2, 3, 5], 1, "x at least 18"),
        ({"column": "x", "at_least": 18, "missing": "keep"}, [2, 3, 4, 5], 0, "x at least 18, or is missing"),
        ({"column": "x", "above": 18, "below": 65}, [3], 1, "x above 18 and below 65"),
        ({"column": "x", "not_equals": 40, "missing": "drop"}, [1, 2, 5], 1, "x is not 40"),
        ({"column": "x", "not_equals": 40, "missing": "keep"}, [1, 2, 4, 5], 0, "x is not 40, or is missing"),
        ({"column": "x", "present": False}, [4], 0, "x is missing"),
        ({"column": "x", "present": True}, [1, 2, 3, 5], 0, "x is recorded"),
        ({"column": "g", "equals": ["male", "Other"]}, [1, 4, 5], 0, "g is Male or Other"),
        ({"column": "g", "not_equals": "Male"}, [2, 3, 4], 0, "g is not Male"),
        ({"column": "seen", "at_most": "2024-02-01"}, [1, 2, 3], 1, "seen at most 2024-02-01"),
        ({"column": "id", "not_equals": "007", "missing": "drop"}, [2, 4], 1, "id is not among those listed"),
    ],
)
def test_where(read, condition, kept, blank, words):
    dataset = read.dataset(VISITS, where=condition, model={"id": "id"})
    assert list(dataset.frame["y"]) == kept
    failed, *untested = dataset.exclusions
    assert failed == Exclusion("where", 5 - len(kept) - blank, words)
    assert untested == ([Exclusion("blank", blank, condition["column"])] if blank else [])
    assert dataset.rows_read == 5


def test_not_equals_asks_about_a_blank_only_where_the_answer_matters(read):
    not_forty = {"column": "x", "not_equals": 40}
    assert "row 5 has no value of 'x'" in read.refusal(VISITS, where=not_forty)
    assert read.values(VISITS, where=[not_forty, {"column": "g", "equals": "Male"}]) == [17, 65]
    north, south = read.parts(VISITS, where=not_forty, split_by="site")
    assert list(north.dataset.frame["x"]) == [17, 65]
    assert "`missing: keep`" in str(south.error)


def test_numbers_that_are_modelled_as_categories_still_have_a_size(read):
    settings = {"x": {"type": "categorical"}}
    assert read.values(VISITS, variables=settings, where={"column": "x", "above": 18}) == ["40", "65"]


def test_one_run_lists_every_question(read):
    content = VISITS.replace(",17,", ",<18,").replace(",3,", ",three,")
    message = read.refusal(content, where={"column": "id", "not_equals": "P9"})
    assert all(said in message for said in ("3 things", "'<18'", "'three'", "`missing: keep`"))


@pytest.mark.parametrize(
    ("condition", "said"),
    [
        ({"column": "g", "not_equals": "Femal"}, "Did you mean 'Female'"),
        ({"column": "g", "above": 1}, "categories"),
        ({"column": "x", "above": "old"}, "'old' is not one"),
        ({"column": "seen", "above": "01/02/2024"}, "2024-01-31"),
        ({"column": "x", "above": 100}, "no row meets"),
    ],
)
def test_mistakes_in_where(read, condition, said):
    assert said in read.refusal(VISITS, where=condition)


def test_a_bad_cell_matters_only_in_a_row_that_could_be_used(read):
    content = VISITS.replace(",17,", ",<18,")
    assert read.values(content, where={"column": "g", "equals": "Female"}) == [18, 40]
    assert "'<18'" in read.refusal(content, where={"column": "x", "at_least": 18})


def test_identifiers_become_anonymous_codes(read):
    dataset = read.dataset(VISITS, ["x", "site"], model={"id": "id", "cluster": "site", "order_by": "seen"})
    np.testing.assert_array_equal(dataset.roles["id"], [0, 1, 0, 2, np.nan])
    np.testing.assert_array_equal(dataset.roles["cluster"], [0, 1, 0, 1, 0])
    assert list(np.argsort(dataset.roles["order"])) == [0, 1, 2, 4, 3]
    assert list(dataset.frame) == ["y", "x", "site"]


def test_sites_share_a_reference_and_count_their_own_rows(read):
    north, south = read.parts(VISITS, ["g"], split_by="site", where={"column": "y", "above": 1})
    assert (north.group, list(north.dataset.frame.index), north.dataset.rows_read) == ("North", [4, 6], 3)
    assert (south.group, south.dataset.rows_read) == ("South", 2)
    assert north.dataset.variables["g"].reference == south.dataset.variables["g"].reference == "Female"
    assert north.dataset.variables["g"].levels == ("Female", "Male")


def test_a_site_learns_no_level_of_another_even_as_the_reference(read):
    north, south = read.parts(VISITS.replace("Other", "AIDS"), ["g"], split_by="site")
    assert south.dataset.variables["g"].reference == "AIDS"
    assert b"AIDS" not in pickle.dumps(north.dataset)


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (VISITS.replace(",18,", ",Secret,"), {}),
        (VISITS.replace("Other", "Secret"), {"where": {"column": "g", "equals": "Secrets"}}),
        (VISITS.replace("Other", "Secret"), {"predictors": ["g"], "variables": {"g": {"reference": "Z"}}}),
    ],
)
def test_only_the_full_text_of_an_error_quotes_the_data(read, content, options):
    with pytest.raises(DataError) as caught:
        read.parts(content, **options)
    assert "Secret" in caught.value.full.replace("Secrets", "")
    assert "Secret" not in str(caught.value).replace("Secrets", "")


def test_a_bad_cell_fails_its_site_alone(read):
    north, south = read.parts(VISITS.replace(",18,", ",UNK,"), split_by="site")
    assert list(north.dataset.frame["x"]) == [17, 40, 65]
    assert south.dataset is None
    assert south.error.full.startswith("visits.csv: column 'x', row 3: 'UNK'")


def test_rows_without_a_site_are_reported_until_left_out(read):
    content = VISITS + "P3,,6,50,Male,\n"
    *sites, lost = read.parts(content, split_by="site")
    assert [part.dataset.rows_read for part in sites] == [3, 2]
    assert "row 7" in str(lost.error)
    assert len(read.parts(content, split_by="site", where={"column": "site", "present": True})) == 2


def test_a_site_ruled_out_by_name_gets_no_report(read):
    parts = read.parts(VISITS, split_by="site", where={"column": "site", "equals": "South"})
    assert [part.group for part in parts] == ["South"]


def test_the_digest_follows_a_sites_own_rows_only(read):
    def north(content):
        parts = read.parts(content, ["x", "g", "seen"], split_by="site", model={"id": "id"})
        return rows_digest(parts[0].dataset)

    assert north(VISITS) == north(VISITS.replace("seen\n", "seen\nQ1,South,9,30,Unsure,2019-01-01\n"))
    assert north(VISITS) != north(VISITS.replace(",40,", ",41,"))
    assert north(VISITS) != north(VISITS.replace("007,north", "008,north"))


@pytest.mark.parametrize("label", ["P{:02}", "{}", "Asthma"])
def test_a_subject_with_the_others_rounded_means_is_known_by_its_label(read, label):
    numbers = np.random.default_rng(0).integers(20, 90, (30, 2))
    rows = [f"{label.format(at + 1)},{y},{x}\n" for at, (y, x) in enumerate([*numbers, numbers.mean(axis=0).round()])]
    assert len(read.values("who,y,x\n" + "".join(rows))) == 31
    assert "totals: drop" in read.refusal("y,x\n" + "".join(row.partition(",")[2] for row in rows))
