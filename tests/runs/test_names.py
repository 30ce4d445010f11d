import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from report_pipeline.runs.store.names import Names, slug
from report_pipeline.runs.store.record import Site

FILE = Site("../visits.csv", "visits")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("St. Mary's", "st-mary-s"),
        ("age_sbp", "age_sbp"),
        ("../../etc", "etc"),
        ("index.html", "index-html"),
        ("NUL", "nul-report"),
        ("COM¹", "com1-report"),
        ("北京", "北京"),
        ("Zu\u0308rich", "zürich"),
        ("***", "report"),
    ],
)
def test_slugs(text, expected):
    assert slug(text) == expected


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.lists(st.text() | st.text("aAıIß sS./é") | st.just("長" * 200), unique=True, max_size=8))
def test_any_groups_get_safe_and_distinct_names(tmp_path_factory, groups):
    names = Names(tmp_path_factory.getbasetemp() / "absent", [FILE], {}, {})
    given_names = [names.name(Site(FILE.source, FILE.stem, group)) for group in groups]
    assert len({unicodedata.normalize("NFD", name.upper()) for name in given_names}) == len(groups)
    for name in given_names:
        assert len(name.encode()) < 100
        assert not re.search(r'[\x00-\x20<>:"/\\|?*.]', name)


def test_a_newcomer_never_takes_the_name_of_a_site_past_or_present(tmp_path):
    old, new = Site("../St Mary.csv", "St Mary"), Site("../ST-MARY.csv", "ST-MARY")
    (tmp_path / "st-mary/history").mkdir(parents=True)
    together = Names(tmp_path, [new, old], {"st-mary": old}, {})
    assert together.name(old) == "st-mary"
    assert together.name(new) == Names(tmp_path, [new], {"st-mary": old}, {}).name(new) != "st-mary"


def test_files_with_one_stem_are_told_apart_and_inherit_nothing(tmp_path):
    a, b, c = (Site(f"../{folder}/data.csv", "data") for folder in "abc")
    names = Names(tmp_path, [a, c], {"a-data-csv": a, "b-data-csv": b}, {})
    assert (names.name(a), names.name(c), names.label(c)) == ("a-data-csv", "c-data-csv", "c/data.csv")
