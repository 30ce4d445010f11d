"""Every field of the results is classed, so that a new one cannot reach a report unconsidered.

If this fails for a new field, ask whether it can count or describe a small group, hold one subject's value, or name
another site's level. If it can, give it a rule in report_pipeline/disclosure/ and list it as handled in fields.yaml.
"""

import importlib
import pkgutil
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import get_args, get_type_hints

import yaml

from report_pipeline import checks
from report_pipeline.records.results import Results

LISTS = yaml.safe_load(Path(__file__).with_name("fields.yaml").read_text(encoding="utf-8"))
CLASSED = {record: " ".join(lists.values()).split() for record, lists in LISTS.items()}
MEASURES = CLASSED.pop("measures")


def records(hint, found):
    if is_dataclass(hint) and hint not in found:
        found.add(hint)
        for part in get_type_hints(hint).values():
            records(part, found)
    for part in get_args(hint):
        records(part, found)
    return found


def own_fields(record):
    return [field.name for field in fields(record) if field.name in vars(record).get("__annotations__", ())]


def test_every_field_of_the_results_is_classed():
    reached = {base for record in records(Results, set()) for base in record.__mro__ if is_dataclass(base)}
    actual = {f"{record.__name__}.{name}" for record in reached for name in own_fields(record)}
    assert actual == {f"{record}.{name}" for record, names in CLASSED.items() for name in names}


def test_every_measure_of_a_check_is_classed():
    found = pkgutil.walk_packages(checks.__path__, f"{checks.__name__}.")
    modules = (importlib.import_module(one.name) for one in found)
    tuples = (getattr(value, "_fields", ()) for module in modules for value in vars(module).values())
    actual = {name for names in tuples if "reason" in names for name in names}
    assert actual == set(MEASURES)
