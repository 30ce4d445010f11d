"""What page one and Methods say of imputation."""

from collections.abc import Iterator

from report_pipeline.narrative import scale
from report_pipeline.narrative.answer.effects import estimate_phrase
from report_pipeline.narrative.finding import Finding, finding
from report_pipeline.records.results import Results


def imputation_context(results: Results) -> Iterator[Finding]:
    if (imputation := results.imputation) is None:
        return
    yield finding("missing.context", incomplete=imputation.rows - imputation.complete_rows)
    for effect in imputation.complete_case_effects:
        if results.primary and effect.comparison == results.primary.comparison and not effect.withheld:
            shown = estimate_phrase(results, scale.difference(results, effect))
            yield finding("missing.complete_case", complete=imputation.complete_rows, estimate=shown)


def imputation_methods(results: Results) -> Iterator[Finding]:
    imputation, settings = results.imputation, results.model.impute
    if imputation is None or settings is None:
        return
    yield finding(
        "missing.methods.imputed",
        columns=tuple(imputation.variables[name] for name in imputation.imputed),
        incomplete=imputation.rows - imputation.complete_rows,
        rows=imputation.rows,
        times=imputation.times,
        seed=str(settings.seed),
    )
    if helpers := tuple(variable for name, variable in imputation.variables.items() if name not in results.variables):
        yield finding("missing.methods.helpers", helpers=helpers)
    yield finding("missing.methods.pooled", complete=imputation.complete_rows)
