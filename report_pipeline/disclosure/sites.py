"""What concerns a site as a whole: it names no other site's levels, and if it is very small it has no figures."""

from dataclasses import replace
from typing import Any

from report_pipeline.disclosure.census import Census
from report_pipeline.disclosure.rewriting import rewritten, without
from report_pipeline.records.checks import Check
from report_pipeline.records.dataset import Dataset, Exclusion, Variable
from report_pipeline.records.missing import LeftOut
from report_pipeline.records.privacy import Withheld
from report_pipeline.records.results import Group, Procedure, Results

ELSEWHERE: Any = Withheld("other_site")


def own_levels(results: Results, dataset: Dataset) -> Results:
    """Levels are settled before a split, so that sites agree. Those that no row here has are dropped."""
    counted = [Census(each, 0) for each in (dataset, dataset.before_where) if each]
    foreign = {name: set(variable.levels) for name, variable in dataset.variables.items()}
    for census in counted:
        for name in (name for name in census.dataset.variables if foreign.get(name)):
            foreign[name].difference_update(census.present(name))
    if not any(foreign.values()):
        return results

    def own(name: str, by_level: Any) -> Any:
        return by_level and {level: one for level, one in by_level.items() if level not in foreign.get(name, ())}

    def rule(record: Any) -> Any:
        match record:
            case Variable(name=name) if foreign.get(name):
                levels = tuple(own(name, dict.fromkeys(record.levels)))
                codes = tuple(pair for pair in record.codes if pair[1] in levels)
                reference = None if record.reference in foreign[name] else record.reference
                return replace(record, levels=levels, codes=codes, reference=reference)
            case Procedure():
                absent = record.absent_references.items()
                named = {name: ELSEWHERE if level in foreign[name] else level for name, level in absent}
                return replace(record, absent_references=named)
            case Exclusion(by_level=by_level) if by_level:
                return replace(record, by_level=tuple(own(str(results.model.exposure), dict(by_level)).items()))
            case Group():
                counts, shares = (
                    {name: own(name, one) for name, one in by.items()} for by in (record.counts, record.shares)
                )
                return replace(record, counts=counts, shares=shares)
            case LeftOut():
                complete, incomplete = (
                    {name: replace(one, shares=own(name, one.shares)) for name, one in side.items()}
                    for side in (record.complete, record.incomplete)
                )
                return replace(record, complete=complete, incomplete=incomplete)
        return record

    return rewritten(results, rule)


def without_figures(results: Results) -> Results:
    """Only what the config says is left. Even the levels that so few subjects have would describe them."""
    kept = ("model", "title", "subjects", "privacy")
    emptied: dict[str, Any] = {
        name: type(value)() if isinstance(value, tuple | dict | str) else None
        for name, value in vars(results).items()
        if name not in kept
    }
    procedure = replace(without(results.procedure, "small_site"), knots={}, absent_references={}, zero_in_range=False)
    source = replace(results.provenance.source, stacked=(), joins=(), derived=())
    # These keep their shape, so that a program finds a null where it looks for a figure.
    return replace(
        replace(results, **emptied),
        variables={
            name: replace(variable, levels=(), codes=(), reference=None, date_origin=None)
            for name, variable in results.variables.items()
        },
        rows=replace(without(results.rows, "small_site"), exclusions=(), missing={}),
        procedure=procedure,
        coefficients=tuple(
            without(one, "small_site") for one in results.coefficients if not any(part.level for part in one.parts)
        ),
        fit=replace(without(results.fit, "small_site"), perfect=False),
        overall=without(results.overall, "small_site"),
        tests={name: replace(without(test, "small_site"), df=()) for name, test in results.tests.items()},
        checks={
            name: Check("warning" if name == "sample_size" else "undetermined", "withheld") for name in results.checks
        },
        provenance=replace(results.provenance, source=source),
    )
