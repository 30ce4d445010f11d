"""A bad cell in a column that only extra analyses use fails those analyses, and not the report."""

import json

import numpy as np
import pandas as pd
import pytest

from report_pipeline import analyse
from report_pipeline.cli import main
from report_pipeline.errors import DataError, ModelError
from report_pipeline.pipeline import analyse_dataset

RANDOM = np.random.default_rng(0)
CLEAN = pd.DataFrame({name: RANDOM.normal(50, 5, 80).round(1) for name in ("y", "x", "crp", "pain")}).assign(
    arm=["Drug", "Placebo"] * 40, sex=["F", "F", "M", "M"] * 20
)
MODEL = {"outcome": "y", "predictors": ["arm"], "exposure": "arm", "design": "randomised"}
EXTRAS = {
    "secondary_outcomes": ["crp", "pain"],
    "compare": {"Crp": ["arm", "crp"], "X": ["arm", "x"]},
    "sensitivity": {"Crp": {"predictors": ["arm", "crp"]}, "X": {"predictors": ["arm", "x"]}},
    "subgroups": ["sex"],
}


def spoiled(**cells):
    return CLEAN.assign(**{name: CLEAN[name].astype(object).mask(CLEAN.index == 6, cells[name]) for name in cells})


def estimates(results):
    return [entry["estimate"] for entry in results["coefficients"]]


@pytest.mark.parametrize("frame", [spoiled(crp="<5"), spoiled(crp=-999), CLEAN.assign(crp=np.nan)])
def test_only_the_analyses_that_use_the_column_fail(frame):
    clean, found = (analyse(table, **MODEL, **EXTRAS).to_dict() for table in (CLEAN, frame))
    assert estimates(found) == estimates(clean)
    for key in ("secondary_outcomes", "sensitivity"):
        assert "column 'crp'" in found[key][0]["error"]
        assert estimates(found[key][1]) == estimates(clean[key][1])
    assert list(map(estimates, found["compare"]["models"])) == [estimates(clean["compare"]["models"][1])]
    assert "column 'crp'" in found["compare"]["failed"]["Crp"]


def test_a_subgroup_fails_alone_and_leaves_the_baseline_table():
    found = analyse(spoiled(sex=3), **MODEL, **EXTRAS, data={"where": {"column": "x", "above": 42}})
    assert "column 'sex', row 7" in found.to_dict()["subgroups"][0]["error"]
    assert "Not done" in found._repr_html_()


def test_the_other_compared_models_keep_their_own_rows():
    found = analyse(spoiled(crp="<5", x=np.nan), **MODEL, **EXTRAS, privacy={"individuals": "hide"}).to_dict()
    assert (found["rows"]["used"], found["compare"]["rows"]) == (80, 79)


def test_a_report_that_stops_lists_the_extra_columns_questions_too():
    with pytest.raises(DataError, match=r"(?s)2 things.*column 'y'.*column 'crp'"):
        analyse(spoiled(y="lost", crp="<5"), **MODEL, **EXTRAS)


def test_only_check_and_the_terminal_show_the_cell(tmp_path, capsys):
    spoiled(crp="Secret").to_csv(tmp_path / "a.csv", index=False)
    config = {"data": {"path": "a.csv"}, "model": MODEL, **EXTRAS, "output": {"dir": "out", "formats": ["json"]}}
    (tmp_path / "a.yaml").write_text(json.dumps(config), encoding="utf-8")
    for command in ("check", "run"):
        assert main([command, str(tmp_path / "a.yaml")]) == 1
        assert "row 8: 'Secret' is not a number" in "".join(capsys.readouterr())
    assert (tmp_path / "out/a/results.json").exists()
    assert not any(b"Secret" in path.read_bytes() for path in (tmp_path / "out").rglob("*") if path.is_file())


def test_the_models_errors_name_a_stacked_files_own_row(study):
    study.save(a=CLEAN.to_csv(index=False), b=spoiled(x=0.0).to_csv(index=False))
    data = {"path": ["a.csv", "b.csv"], "stack": "site"}
    sections = {"data": data, "model": {"predictors": [{"column": "x", "transform": "log"}]}}
    with pytest.raises(ModelError, match=r"row 8 of b\.csv: cannot take the log"):
        analyse_dataset(study.dataset(**sections), study.config(**sections))
