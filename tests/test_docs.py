"""The docs name every key, and their links lead somewhere."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from report_pipeline import analyse

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def words_in_code(page):
    return set(re.findall(r"\w+", " ".join(re.findall(r"`([^`]+)`", prose(page)))))


def links(page):
    return [link for link in re.findall(r"\]\(([^)]+)\)", prose(page)) if "://" not in link]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for link in links(page):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists() and (not anchor or anchor in anchors(target)), link


def test_the_readme_lists_every_page():
    assert set(PAGES[1:]) <= {ROOT / link for link in links(ROOT / "README.md")}


def test_the_config_page_names_every_key():
    schema = json.loads((ROOT / "docs/config.schema.json").read_text(encoding="utf-8"))
    keys = {key for section in (schema, *schema["$defs"].values()) for key in section.get("properties", ())}
    assert len(keys) > 100 and not keys - words_in_code(ROOT / "docs/config.md")


def test_the_results_page_names_the_keys_of_a_study():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 2)), columns=["y", "x"]).assign(arm=["A", "B"] * 30)
    further = {"sensitivity": {"Alone": {"predictors": ["arm"]}}, "compare": {"Crude": ["arm"]}}
    content = analyse(frame, outcome="y", predictors=["arm", "x"], exposure="arm", **further).to_dict()
    parts = [content[key] for key in ("rows", "procedure", "primary", "fit", "checks", "tests", "compare")]
    parts += [content[key][0] for key in ("coefficients", "effects", "anova", "sensitivity", "descriptives")]
    parts += [content["variables"]["y"], content["primary"]["reported"], content["provenance"]]
    assert not set(content).union(*parts) - words_in_code(ROOT / "docs/results.md")
