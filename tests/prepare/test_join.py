"""`data.join`: no row is lost or doubled, and keys match as people mean them."""

import pandas as pd
import pyreadstat
import pytest

from report_pipeline import analyse, run
from report_pipeline.data.load import rows_digest
from report_pipeline.records.dataset import Join

PEOPLE = "id,site,y\n1,North,5\n2,North,3\n2,North,8\n3,South,4\n,South,9\n"
LAB = "id,x\n2,20\n1,10\n9,90\n,70\n,71\n"
JOIN = {"join": {"path": "lab.csv", "by": "id"}}


def joined(**keys):
    return {"join": {**JOIN["join"], **keys}}


def keyed(column, keys):
    return f"id,{column}\n" + "".join(f'"{key}",{place * place + 2}\n' for place, key in enumerate(keys))


def test_every_row_stays_once_and_both_sides_are_counted(study):
    study.save(main=PEOPLE, lab=LAB)
    assert study.values(data=JOIN) == [10, 20, 20, None, None]
    assert study.dataset(data=JOIN).source.joins == (Join("lab.csv", ("id",), 3, 2, 5, 3),)
    assert "3 rows of the table matched and 2 did not; 3 rows of this file matched none" in study.description(data=JOIN)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (["12", "5"], ["12.0", "5.00"]),
        (["a1", "B2"], [" A1", "b2 "]),
        (["100000", "5"], ["1e+05", "5"]),
        (["007", "7"], ["007", "7"]),
        (["9007199254740993", "9007199254740992"], ["9007199254740993", "9007199254740992"]),
        (["-1", "1"], ["-1", "1"]),
        (["31/01/2024", "01/02/2024"], ["2024-01-31", "2024-02-01"]),
    ],
)
def test_keys_that_match(study, ours, theirs):
    assert study.save(main=keyed("y", ours), lab=keyed("x", theirs)).values(data=JOIN) == [2, 3]


@pytest.mark.parametrize(("ours", "theirs"), [("007", "7"), ("7", "007"), ("P-01", "p1")])
def test_keys_that_nearly_match_are_queried_and_either_answer_works(study, ours, theirs):
    study.save(main=keyed("y", ["12", ours]), lab=keyed("x", ["12", theirs]))
    assert "row 3 differs from that in row 3" in study.refusal(data=JOIN)
    assert study.values(data=joined(keys="loose")) == [2, 3]
    assert study.values(data=joined(keys="exact")) == [2, None]


def test_a_repeated_key_is_refused_by_its_rows_and_not_its_value(study):
    message = study.save(main=keyed("y", ["Q77", "Q8"]), lab=keyed("x", ["Q77", "Q8", "q77"])).refusal(data=JOIN)
    assert "lab.csv: rows 2 and 4 have the same id" in message
    assert "77" not in message


def test_a_key_written_once_for_each_subject_is_queried(study):
    study.save(main="id,y\n1,5\n,3\n2,8\n,4\n9,7\n,6\n", lab=LAB)
    assert "fill_down: true" in study.refusal(data=JOIN)
    assert study.values(data=JOIN, variables={"id": {"fill_down": True}}) == [10, 10, 20, 20, 90, 90]


def test_files_that_share_no_key_are_refused(study):
    assert "no row has a partner" in study.save(main=PEOPLE, lab=keyed("x", [7, 8])).refusal(data=JOIN)


def test_several_keys_under_other_names_and_a_key_from_an_earlier_join(study):
    study.save(main=PEOPLE, lab="centre,no,ward\nnorth,1,A\nsouth,1,B\nsouth,3,B\n", wards="ward,x\nB,4\nA,6\n")
    joins = [{"path": "lab.csv", "by": {"site": "centre", "id": "no"}}, {"path": "wards.csv", "by": "ward"}]
    assert study.values(data={"join": joins}) == [6, None, None, 4, None]
    assert "no column 'ward'" in study.refusal(data={"join": joins[::-1]})


def test_a_column_in_both_files_needs_a_prefix_unless_they_agree(study):
    study.save(main=PEOPLE, lab="id,site,y\n1,north,6\n3,South,4\n")
    assert "prefix: other_" in study.refusal(data=JOIN, model={"predictors": "site"})
    assert "has 'week_12_z'" in study.save(other="id,z\n1,2\n").refusal(
        data=joined(path="other.csv", prefix="week_12_"), model={"predictors": "z"}
    )
    model = {"predictors": "other_y"}
    assert study.values("other_y", data=joined(prefix="other_"), model=model) == [6, None, None, 4, None]
    study.save(lab="id,site\n1,north\n3,South\n")
    assert study.values("site", data=JOIN, model={"predictors": "site"})[1] == "North"


def test_each_file_is_read_in_its_own_way(study):
    study.save(main=PEOPLE, lab="Laboratory\n\nid;x\n1;1,500\n2;-9\n3;2,250\n")
    assert "beside its path in data.join" in study.refusal(data=JOIN)
    assert study.values(data={**joined(decimal=","), "missing": -9}) == [1.5, None, None, 2.25, None]


def test_a_bad_cell_is_placed_in_its_own_file_and_matters_only_if_used(study):
    study.save(main=PEOPLE, lab=LAB.replace("90", "lost"))
    assert study.values(data=JOIN)[0] == 10
    study.save(lab=LAB.replace("20", "lost"))
    assert "lab.csv: column 'x', row 2: 'lost'" in study.refusal(data=JOIN)


@pytest.mark.parametrize(
    ("sections", "said"),
    [
        ({"model": {"predictors": "glucse"}}, "lab.csv has 'glucose'"),
        ({"model": {"predictors": "glucose"}, "variables": {"glucos": {}}}, "variables.glucos names no column"),
    ],
)
def test_a_misspelt_column_is_looked_for_in_every_file(study, sections, said):
    assert said in study.save(main=PEOPLE, lab=LAB.replace("x", "glucose")).refusal(data=JOIN, **sections)


WRITERS = {
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "parquet": lambda frame, path: frame.to_parquet(path),
    "sav": lambda frame, path: pyreadstat.write_sav(frame, str(path)),
    "dta": lambda frame, path: pyreadstat.write_dta(frame, str(path)),
    "xpt": lambda frame, path: pyreadstat.write_xport(frame, str(path)),
}


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize("odd", [[], ["A1"]])
def test_any_format_joins_to_any_other(study, suffix, odd):
    lab = pd.DataFrame({"id": [12345678901.0, 1.0], "x": [1.5, 2.5]})
    WRITERS[suffix](lab, study.folder / f"lab.{suffix}")
    study.save(main=keyed("y", [1, 12345678901, *odd]))
    assert study.values(data=joined(path=f"lab.{suffix}"))[:2] == [2.5, 1.5]


def test_from_python_a_joined_table_is_a_frame_or_a_path(tmp_path):
    people = pd.DataFrame({"id": range(8), "y": [3, 9, 4, 12, 8, 19, 11, 30]})
    lab = pd.DataFrame({"id": range(7, -1, -1), "x": [8.0, 4, 7, 3, 5, 2, 4, 1]})
    lab.to_csv(tmp_path / "lab.csv", index=False)
    merged = people.merge(lab).eval("half = x / 2")
    expected = analyse(merged, outcome="y", predictors="half").to_dict()["coefficients"]
    for table in (lab, tmp_path / "lab.csv"):
        data = {"join": [{"path": table, "by": "id"}]}
        analysis = analyse(people, outcome="y", predictors="half", derive={"half": "x / 2"}, data=data)
        assert analysis.to_dict()["coefficients"] == expected


def test_a_site_neither_counts_nor_depends_on_the_joined_rows_of_others(study):
    def north(lab):
        return study.save(main=PEOPLE, lab=lab).parts(data={**JOIN, "split_by": "site"})[0].dataset

    assert north(LAB).source.joins == (Join("lab.csv", ("id",), 3, 0, None, None),)
    assert rows_digest(north(LAB)) == rows_digest(north(LAB + "3,30\n")) != rows_digest(north(LAB.replace("10", "11")))


def test_a_rerun_notices_a_change_in_any_file(study):
    files = {
        "part_a": "id,y\n1,3\n2,9\n3,4\n4,12\n",
        "part_b": "id,y\n5,8\n6,19\n7,11\n8,31\n",
        "lab": "id,x\n1,1\n2,4\n3,2\n4,5\n5,3\n6,7\n7,4\n8,11\n",
        "new": "x\n2\n11\n",
    }
    config = study.save(**files).config(
        data={"path": "part_*.csv", "stack": "part", **JOIN}, predict={"path": "new.csv"}
    )

    def status():
        (report,) = run(config, out=study.folder / "out", formats="json").reports
        return report.status

    assert [status(), status()] == ["written", "unchanged"]
    for changed in ("lab", "part_b", "new"):
        study.save(**{changed: files[changed].replace("11\n", "10\n")})
        assert status() == "written", changed


READINGS = "id,x\n1,10\n2,20\n1,\n1,17\n3,5\n3,6\n"


@pytest.mark.parametrize(("repeats", "taken"), [("first", 10), ("last", 17), ("mean", 13.5)])
def test_repeats_says_what_to_take(study, repeats, taken):
    data = {"join": {"path": "lab.csv", "by": "id", "repeats": repeats}}
    dataset = study.save(main="id,y\n2,4\n1,7\n", lab=READINGS).dataset(data=data)
    assert list(dataset.frame["x"]) == [20, taken]
    assert (dataset.source.joins[0].unused, dataset.source.joins[0].repeats) == (2, repeats)


def test_a_mean_hides_no_code_and_takes_no_categories(study):
    data = {"join": {"path": "lab.csv", "by": "id", "repeats": "mean"}}
    study.save(main="id,y\n2,4\n1,7\n3,5\n", lab=READINGS + "2,9999\n")
    assert "row 8: '9999'" in study.refusal(data=data)
    assert study.values(data=data, variables={"x": {"missing": 9999}}) == [20, 13.5, 5.5]
    assert "`repeats: first` or `last`" in study.save(lab="id,x\n1,Low\n1,High\n").refusal(data=data)


def test_rows_that_are_alike_are_one(study):
    assert study.save(main="id,y\n2,4\n1,7\n", lab="id,x\n1,10\n2,20\n1,10\n").values(data=JOIN) == [20, 10]


def test_a_day_matches_any_time_on_it(study):
    study.save(main=keyed("y", ["2024-01-30", "2024-01-31"]), lab=keyed("x", ["2024-01-30", "2024-01-31T23:10-08:00"]))
    assert study.values(data=JOIN) == [2, 3]
    times = ["2024-01-30 08:00", "2024-01-30 14:00"]
    assert study.save(main=keyed("y", times), lab=keyed("x", times[::-1])).values(data=JOIN) == [3, 2]
