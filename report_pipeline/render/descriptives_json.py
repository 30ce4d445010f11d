"""The descriptive statistics, in the shapes that results.json gives them."""

from itertools import product
from typing import Any

from report_pipeline.records.descriptives import Description, Population
from report_pipeline.records.privacy import is_withheld, with_reasons
from report_pipeline.records.results import EstimateSet
from report_pipeline.render.plain_data import record_content

Content = dict[str, Any]


def groups(results: EstimateSet, population: Population) -> list[Content]:
    found, exposure = list(map(_group, results.described_as(population))), results.model.exposure
    for group, key in product(found[1:] if population == "analysed" else (), ("counts", "shares")):
        own, overall = group[key][exposure], found[0][key][exposure]
        zero = own[group["level"]] if is_withheld(own[group["level"]]) else type(own[group["level"]])()
        group[key][exposure] = {level: one if is_withheld(one) else zero for level, one in overall.items()} | own
        group |= with_reasons({name: part for name, part in group.items() if name != "numeric"})
    return found


def arms(results: EstimateSet) -> list[Content]:
    return [
        with_reasons(
            {
                "missing": {name: arm.of(name, "missing") for name in arm.variables_with("missing")},
                "eligible": arm.of(None, "eligible"),
                "analysed": arm.of(None, "analysed"),
            }
        )
        | {"baseline": _group(arm)}
        for arm in results.described_as("randomised")
    ]


def left_out(results: EstimateSet) -> Content | None:
    if not (sides := results.described_as("incomplete")):
        return None
    complete, incomplete = results.described_as("complete")[0], sides[0]
    sizes = {"complete_rows": complete.n, "incomplete_rows": incomplete.n}
    return sizes | {"complete": _summaries(complete), "incomplete": _summaries(incomplete)}


def imputed(results: EstimateSet) -> Content | None:
    populations: tuple[Population, ...] = ("observed", "imputed")
    values = {name: _summaries(group) for name in populations for group in results.described_as(name)}
    return record_content(results.imputation) | values if results.imputation else None


def _group(group: Description) -> Content:
    numeric: dict[str, Content] = {name: {} for name in group.variables_with("mean")}
    for one in group.statistics.values():
        if one.variable in numeric and one.kind != "size" and one.name != "typical_outcome":
            numeric[one.variable][one.name] = one.value
    counted = group.variables_with("count")
    own = {
        "level": group.level,
        "n": group.n,
        "counts": {name: group.by_level(name, "count") for name in counted},
        "shares": {name: group.by_level(name, "share") for name in counted},
        "subjects": group.subjects,
        "typical_outcome": group.typical_outcome,
        "per_subject": group.per_subject,
    }
    return with_reasons(own) | {"numeric": {name: with_reasons(figures) for name, figures in numeric.items()}}


def _summaries(group: Description) -> Content:
    return {
        name: with_reasons(
            {
                "n": group.of(name, "recorded"),
                "mean": group.of(name, "mean"),
                "sd": group.of(name, "sd"),
                "shares": group.by_level(name, "share") or None,
            }
        )
        for name in group.variables_with("recorded")
    }
