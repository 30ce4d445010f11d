"""Finding inputs, drafting a config for one, and describing one."""

import subprocess
import sys

import pytest

from report_pipeline.config.load import load_config
from report_pipeline.data.inspect.describe import describe_input
from report_pipeline.data.inspect.draft import draft_config
from report_pipeline.data.load import load_datasets
from report_pipeline.data.sources import find_inputs
from report_pipeline.errors import DataError

CLINIC = "Clinic visits\n\npatient_id;Name;SBP: mmHg;age;months;sex;crp;dup;dup\n" + "".join(
    f"{90_001 + row};Person {chr(65 + row)}q;{120 + row * 7 % 23},{row % 10};{30 + row % 9};{12 * (30 + row % 9)};"
    f"{'Male' if row % 2 else 'Female'};{row or '<5'};{row % 3};{row % 4}\n"
    for row in range(25)
)


def names(read, *patterns):
    return [(found.stem, found.name) for found in find_inputs(read.config(None, path=list(patterns)).data)]


def test_patterns_expand_in_a_stable_order(read):
    read.folder /= "study [2024]"
    read.folder.mkdir()
    for name in ("r1.csv", "r[1].csv", "b.csv.gz", "~$r1.csv"):
        (read.folder / name).touch()
    assert names(read, "r[1].csv") == [("r[1]", "r[1].csv")]
    assert names(read, "r1.csv", "*.csv*") == [("r1", "r1.csv"), ("b", "b.csv.gz"), ("r[1]", "r[1].csv")]


@pytest.mark.parametrize(
    ("pattern", "said"), [("*.sav", "no file matches"), ("vists.csv", "'visits.csv'"), (".", "folder")]
)
def test_a_path_that_names_no_file(read, pattern, said):
    (read.folder / "visits.csv").touch()
    with pytest.raises(DataError, match=said):
        names(read, pattern)


def test_finding_inputs_imports_nothing_heavy():
    code = "import sys, report_pipeline.data.sources; print({'numpy', 'pandas', 'pyarrow'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_draft_runs_and_names_nobody(tmp_path):
    (tmp_path / "clinic #1.csv").write_text(CLINIC)
    draft = draft_config(tmp_path / "clinic #1.csv")
    (tmp_path / "draft.yaml").write_text(draft, encoding="utf-8")
    config = load_config(tmp_path / "draft.yaml")
    (part,) = load_datasets(find_inputs(config.data)[0], config)
    assert list(part.dataset.frame) == ["SBP: mmHg", "age", "sex", "dup (column 8)", "dup (column 9)"]
    assert "# id: patient_id" in draft
    assert "Person" not in draft
    assert "90001" not in draft


def test_a_file_with_nothing_to_model_has_no_draft(tmp_path):
    (tmp_path / "words.csv").write_text("a,b\nx,y\nz,w\n")
    with pytest.raises(DataError, match="numeric column"):
        draft_config(tmp_path / "words.csv")


def test_the_description_covers_every_column_and_names_nobody(read):
    config = read.config(CLINIC, ["age", "sex"], model={"outcome": "SBP: mmHg"}, where={"column": "age", "below": 38})
    lines = [" ".join(line.split()) for line in describe_input(find_inputs(config.data)[0], config).splitlines()]
    assert {
        "separator: semicolon",
        "header: row 3",
        "rows left out: 2 (kept only where age below 38)",
        "patient_id not used identifier, 23 different values",
        "Name not used text, 23 different values",
        "age predictor numeric, 30 to 37",
        "sex predictor categorical: Female (12), Male (11); reference Female",
        "crp not used numeric, with a cell unlike the others in row 4 (1 in all)",
    } <= set(lines)
