"""The rules that fields.yaml declares for each field of a record. A field with no rule is withheld."""

from collections.abc import Iterable, Mapping
from dataclasses import is_dataclass, replace
from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from report_pipeline.config.study import PrivacyConfig
from report_pipeline.disclosure.rewriting import Record, blank, rewritten
from report_pipeline.records.checks import Check
from report_pipeline.records.privacy import Reason, is_withheld

RULES = ("safe", "individual", "counts", "of_counted", "handled")


@cache
def declared() -> dict[str, dict[str, str]]:
    """By the record's name, each field's rule."""
    listed = yaml.load(files(__package__).joinpath("fields.yaml").read_text(encoding="utf-8"), yaml.CBaseLoader)
    return {
        record: {name: rule for rule in RULES for name in lists.get(rule, "").split()}
        for record, lists in listed.items()
    }


@cache
def _rules_of(record: type) -> dict[str, str]:
    return {name: rule for base in record.__mro__[::-1] for name, rule in declared().get(base.__name__, {}).items()}


def by_declared_rules(results: Record, privacy: PrivacyConfig) -> Record:
    """Any kind of results, without what the declared rules withhold and without the fields that have none."""
    if not (privacy.min_count or privacy.hides_individuals):
        return results

    def blanks(values: Mapping[str, Any], rules: Mapping[str, str]) -> dict[str, Any]:
        if all(rules.get(name) in ("safe", "handled") for name in values):
            return {}
        reasons: dict[str | None, Reason] = {None: "no_rule"}
        if privacy.hides_individuals:
            reasons["individual"] = "individual"
        counts = _numbers(value for name, value in values.items() if rules.get(name) == "counts")
        if any(0 < count < privacy.min_count or is_withheld(count) for count in counts):
            reasons["counts"] = reasons["of_counted"] = "small_group"
        return {name: blank(value, why) for name, value in values.items() if (why := reasons.get(rules.get(name)))}

    def shown(record: Any) -> Any:
        if isinstance(record, Check) and (measures := blanks(record.measures, declared()["measures"])):
            record = replace(record, measures={**record.measures, **measures})
        changed = blanks(vars(record), _rules_of(record.__class__)) if is_dataclass(record) else {}
        return replace(record, **changed) if changed else record

    return rewritten(results, shown)


def _numbers(values: Iterable[Any]) -> Iterable[float]:
    for value in values:
        if isinstance(value, Iterable):
            yield from _numbers(value.values() if isinstance(value, Mapping) else value)
        elif value is not None:
            yield value
