"""The results of a site that is too small for any figure."""

from dataclasses import replace
from typing import Any

from report_pipeline.disclosure.rewriting import without
from report_pipeline.records.checks import Check
from report_pipeline.records.results import Results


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
