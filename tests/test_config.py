"""Configs as people type them."""

import json
import re
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
import yaml

from report_pipeline.config.load import load_config
from report_pipeline.errors import ConfigError

ROOT = Path(__file__).parents[1]
SCHEMA = json.loads((ROOT / "docs" / "config.schema.json").read_bytes())
TYPED = """title: Zoë's study
data:
  path: visits.csv
  missing: -9
  where:
    - column: age
      at_least: 18
variables:
  smoker: {levels: {0: No, 010: Yes}, reference: No}
model:
  outcome: sbp
  predictors: [age, smoker, {column: bmi, degree: 2}]
"""


def load(folder, content):
    (folder / "study.yaml").write_bytes(content.encode() if isinstance(content, str) else content)
    return load_config(folder / "study.yaml")


def test_scalars_stay_as_typed_and_paths_follow_the_config(tmp_path):
    config = load(tmp_path, TYPED)
    assert config.variables["smoker"].levels == {"0": "No", "010": "Yes"}
    assert (config.data.path, config.data.missing) == ((tmp_path / "visits.csv",), ("-9",))


SAME = {
    "bom": TYPED.encode("utf-8-sig"),
    "utf-16": TYPED.encode("utf-16"),
    "crlf": TYPED.replace("\n", "\r\n"),
    "empty key": TYPED + "predict:\n",
    "json": json.dumps(yaml.load(TYPED, yaml.BaseLoader), indent="\t"),
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_reads_like_the_clean_config(tmp_path, content):
    assert load(tmp_path, content) == load(tmp_path, TYPED)


def test_json_escapes_join_into_one_character(tmp_path):
    given = {**yaml.load(TYPED, yaml.BaseLoader), "title": "🫀", "variables": {"🫀": {}}}
    config = load(tmp_path, json.dumps(given, indent="\t", separators=(",", ":\t")))
    assert (config.title, *config.variables) == ("🫀", "🫀")


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("  ", "\t", "line 3: .*not tabs"),
        (" ", "\xa0", "no-break space"),
        ("  missing", "\xa0\xa0missing", "no-break space"),
        ("-9", "[-9,\xa0-8]", "line 4: .*no-break space"),
        ("-9", "-9\xa0# refused", "line 4: .*no-break space"),
        ("-9", "-9\u200b", "line 4: .*invisible"),
        ("-9", "“-9”", "line 4: .*straight quotes"),
        ("-9", "[“not seen, moved”]", "line 4: .*straight quotes"),
        ("title", "```yaml\ntitle", "line 1: .*``` lines"),
    ],
)
def test_pasted_lookalikes_are_refused_and_never_misread(tmp_path, old, new, said):
    with pytest.raises(ConfigError, match=said):
        load(tmp_path, TYPED.replace(old, new))


@pytest.mark.parametrize("title", ["“Real world” doses", "Doses of 10\xa0mg", "Zoë’s ‘pilot’"])
def test_the_same_marks_inside_text_are_text(tmp_path, title):
    assert load(tmp_path, TYPED.replace("Zoë's study", title)).title == title


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("missing:", "mising:", "line 4: data: unknown key 'mising'. Did you mean 'missing'?"),
        ("  missing: -9", "  path: b.csv", "line 4: the key 'path' is repeated"),
        ("visits.csv", "*.csv", "line 3: not valid YAML"),
        ("  path: visits.csv\n", "", "either path or sql"),
        ("      at_least: 18\n", "", "data.where[1]: add a test"),
        ("missing: -9", "encoding: klingon", "not an encoding"),
        ("missing: -9", "separator: commas", "not a separator"),
        ("missing: -9", "header_row: 5\n  last_row: 3", "in that order"),
        ("reference: No", "type: numeric", "has no levels"),
        ("degree: 2", "degree: two", "line 12"),
        (TYPED, "", "empty"),
        (TYPED, "sbp,age\n120,40\n", "expected keys and values"),
    ],
)
def test_a_mistake_is_located(tmp_path, old, new, said):
    with pytest.raises(ConfigError, match=re.escape(said)):
        load(tmp_path, TYPED.replace(old, new))


def test_another_encoding_is_named_as_the_cause(tmp_path):
    with pytest.raises(ConfigError, match="UTF-8"):
        load(tmp_path, TYPED.encode("cp1252"))


@pytest.mark.parametrize("form", ["URL", "{url_env: 'URL', query: select 1}", "{url: 'URL'}"])
def test_a_url_typed_into_the_config_is_not_echoed(tmp_path, form):
    with pytest.raises(ConfigError) as caught:
        load(tmp_path, TYPED.replace("path: visits.csv", "sql: " + form.replace("URL", "postgresql://me:hunter2@db/x")))
    assert "hunter2" not in str(caught.value)


def test_the_published_schema_is_current():
    printed = subprocess.check_output([sys.executable, ROOT / "scripts" / "config_schema.py"])
    assert json.loads(printed) == SCHEMA, "run: python scripts/config_schema.py > docs/config.schema.json"


def test_the_schema_accepts_shorthand_and_the_examples_but_no_misspelling():
    validator = jsonschema.Draft202012Validator(SCHEMA)
    examples = [path.read_text(encoding="utf-8") for path in ROOT.glob("config/*.yaml")]
    for text in (TYPED, TYPED.replace("{0: No, 010: Yes}", "[0, 1]"), *examples):
        validator.validate(json.loads(json.dumps(yaml.safe_load(text), default=str)))
    assert not validator.is_valid(yaml.safe_load(TYPED.replace("missing", "mising")))


def test_an_unknown_key_that_is_like_no_other_is_answered_with_every_key(tmp_path):
    with pytest.raises(ConfigError) as refusal:
        load(tmp_path, TYPED + "  randomised: true\n")
    listed = str(refusal.value).partition("The choices are: ")[2].rstrip(".").split(", ")
    assert {"design", "primary", "weights", "survey", "impute"} <= set(listed)
