"""Every field of the results has a rule, and one that has none is withheld. docs/development.md has the rules."""

import importlib
import pkgutil
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import get_args, get_type_hints

import numpy as np
import pytest

from report_pipeline import checks
from report_pipeline.config.study import PrivacyConfig
from report_pipeline.disclosure.fields import by_declared_rules, declared
from report_pipeline.records.all_sites import AllSites
from report_pipeline.records.checks import Check
from report_pipeline.records.privacy import is_withheld
from report_pipeline.records.results import Results
from tests.privacy.studies import OPEN, analysed, leaves

CLASSED = dict(declared())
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
    reached = {base for record in records(Results | AllSites, set()) for base in record.__mro__ if is_dataclass(base)}
    actual = {f"{record.__name__}.{name}" for record in reached for name in own_fields(record)}
    assert actual == {f"{record}.{name}" for record, names in CLASSED.items() for name in names}


def test_every_measure_of_a_check_is_classed():
    found = pkgutil.walk_packages(checks.__path__, f"{checks.__name__}.")
    modules = (importlib.import_module(one.name) for one in found)
    tuples = (getattr(value, "_fields", ()) for module in modules for value in vars(module).values())
    actual = {name for names in tuples if "reason" in names for name in names}
    assert actual == set(MEASURES)


@dataclass(frozen=True)
class Events:
    level: str
    events: int
    non_events: int
    risk: float
    times: np.ndarray


def test_a_record_or_a_measure_without_a_rule_is_withheld_wherever_it_lies():
    new = Events("Secret", 777, 778, 0.779, np.array([780.0]))
    checks = {"new": Check("ok", "fine", {"unheard_of": 781})}
    results = replace(analysed("line", OPEN)._results, collinearity=({"deep": new},), checks=checks)
    marks = {"Secret", 777, 778, 0.779, 780.0, 781}
    assert marks <= {value for _, value in leaves(results)}
    shown = by_declared_rules(results, PrivacyConfig())
    assert not marks & {value for _, value in leaves(shown)}
    assert shown.collinearity[0]["deep"].risk.reason == "no_rule"


@pytest.mark.parametrize(("events", "non_events", "withheld"), [(2, 38, True), (38, 2, True), (0, 40, False)])
def test_few_events_or_few_non_events_withhold_both_and_their_risk(monkeypatch, events, non_events, withheld):
    rules = {"level": "safe", "events": "counts", "non_events": "counts", "risk": "of_counted", "times": "individual"}
    kind = type(f"Events{events}", (Events,), {})
    monkeypatch.setitem(declared(), kind.__name__, rules)
    shown = by_declared_rules(kind("Drug", events, non_events, 0.5, np.ones(2)), PrivacyConfig(individuals="hide"))
    assert [is_withheld(one) for one in (shown.events, shown.non_events, shown.risk)] == [withheld] * 3
    assert (shown.level, len(shown.times)) == ("Drug", 0)
