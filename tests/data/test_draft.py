"""What `init` chooses."""

import re

import numpy as np
import pandas as pd
import pytest

from report_pipeline.config.load import load_config
from report_pipeline.data.inspect.draft import draft_config
from report_pipeline.data.load import load_datasets
from report_pipeline.data.sources import find_inputs
from report_pipeline.errors import DataError

RANDOM = np.random.default_rng(0)
MEASURES = pd.DataFrame({"age": RANDOM.integers(30, 45, 40), "sbp": RANDOM.integers(110, 150, 40)})


def drafted(path, sheet=None):
    """The draft's config, which must load its data as it stands."""
    path.with_name("draft.yaml").write_text(draft_config(path, sheet), encoding="utf-8")
    config = load_config(path.with_name("draft.yaml"))
    (part,) = load_datasets(find_inputs(config.data)[0], config)
    return config, part.dataset


@pytest.mark.parametrize(
    ("name", "numbers"),
    [
        ("Fall", RANDOM.permutation(40) + 1),
        ("Hospital no.", RANDOM.choice(9000, 40, replace=False)),
        ("HN", RANDOM.choice(800_000, 40, replace=False) + 100_000),
        ("who", np.arange(40) * 3 + 7),
    ],
)
@pytest.mark.parametrize("place", [0, 2])
def test_an_identifier_is_not_drafted_into_the_model(tmp_path, name, numbers, place):
    frame = MEASURES.copy()
    frame.insert(place, name, numbers)
    frame.to_csv(tmp_path / "a.csv", index=False)
    assert list(drafted(tmp_path / "a.csv")[1].frame) == ["sbp", "age"]


def test_the_sheet_of_numbers_is_chosen_unless_another_is_named(tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        pd.DataFrame({"place": range(90), "name": "a", "label": "b", "note": "c"}).to_excel(
            book, sheet_name="Codes", index=False
        )
        MEASURES.to_excel(book, sheet_name="Visits", index=False)
        MEASURES[:20].to_excel(book, sheet_name="Pilot", index=False)
    assert drafted(tmp_path / "a.xlsx")[0].data.sheet == "Visits"
    assert len(drafted(tmp_path / "a.xlsx", "Pilot")[1].frame) == 20


def test_a_file_with_no_header_keeps_its_first_row(tmp_path):
    MEASURES.to_csv(tmp_path / "a.csv", index=False, header=False)
    assert len(drafted(tmp_path / "a.csv")[1].frame) == 40


@pytest.mark.parametrize("facts", ["", "Unit,years,mmHg\nMonth,3,3\nSeries,A1,A2\n"])
@pytest.mark.parametrize(
    "second", ["\nWeek 12,,\nseen,pulse,bmi\n2024-01-01,60,22\n2024-01-02,70,25\n", "\na,b,c,d\n1,2,3,4\n"]
)
def test_other_rows_are_left_out_by_a_drafted_key(tmp_path, facts, second):
    rows = MEASURES.set_index(pd.date_range("2023-01-01", periods=40)).to_csv(header=False)
    (tmp_path / "a.csv").write_text("seen,age,sbp\n" + facts + rows + second, encoding="utf-8")
    assert list(drafted(tmp_path / "a.csv")[1].frame["sbp"]) == list(MEASURES["sbp"])


def test_a_header_alone_is_refused_plainly(tmp_path):
    (tmp_path / "a.csv").write_text("age,sbp\n", encoding="utf-8")
    with pytest.raises(DataError, match="needs a numeric column"):
        draft_config(tmp_path / "a.csv")


def test_a_code_for_missing_gets_its_line(tmp_path):
    MEASURES.assign(sbp=[9999, *MEASURES["sbp"][1:]]).to_csv(tmp_path / "a.csv", index=False)
    config, dataset = drafted(tmp_path / "a.csv")
    assert config.variables["sbp"].missing == ("9999",)
    assert dataset.frame["sbp"].isna().sum() == 1


@pytest.mark.parametrize("subject", ["Subject", "patient_no", "record_id", "Study No.", "Patient #", None])
def test_the_id_is_the_subjects_or_none(tmp_path, subject):
    others = {"n": range(1, 41), "site_id": np.arange(40) // 8, "visit_id": range(500, 540)}
    frame = pd.DataFrame(others | ({subject: np.arange(40) // 4} if subject else {})).join(MEASURES)
    frame.to_csv(tmp_path / "a.csv", index=False)
    assert re.findall(r"# id: '?(.+?)'?  #", draft_config(tmp_path / "a.csv")) == ([subject] if subject else [])


def test_numbers_that_start_again_at_each_site_are_drafted_with_it(tmp_path):
    MEASURES.assign(site=np.arange(40) // 20, id=np.arange(40) // 2 % 10).to_csv(tmp_path / "a.csv", index=False)
    assert "# id: [site, id]" in draft_config(tmp_path / "a.csv")
