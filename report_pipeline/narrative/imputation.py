"""What page one, Methods and the definition of a further analysis say of imputation."""

from collections.abc import Iterator

from report_pipeline.narrative import scale
from report_pipeline.narrative.answer.effects import answer_phrase
from report_pipeline.narrative.finding import Finding, finding
from report_pipeline.records.results import EstimateSet, Results


def imputation_in_brief(results: Results) -> Iterator[Finding]:
    if (imputation := results.imputation) is None:
        return
    yield finding("missing.context", incomplete=imputation.rows - imputation.complete_rows)
    for effect in results.like_primary(imputation.complete_case_effects):
        shown = answer_phrase(results, scale.difference(results, effect))
        yield finding("missing.complete_case", complete=imputation.complete_rows, estimate=shown)


def imputation_methods(results: Results, rows: dict[str, object]) -> Iterator[Finding]:
    """`rows` has the slots that count the rows analysed."""
    imputation, settings = results.imputation, results.model.impute
    if imputation is None or settings is None:
        return
    yield Finding("methods.imputed/losses" if rows["incomplete"] else "methods.imputed", rows)
    yield finding(
        "missing.methods.imputed",
        columns=tuple(
            imputation.variables[name] for name in results.described_as("imputed")[0].variables_with("recorded")
        ),
        incomplete=imputation.rows - imputation.complete_rows,
        rows=imputation.rows,
        times=imputation.times,
        seed=str(settings.seed),
    )
    if helpers := tuple(variable for name, variable in imputation.variables.items() if name not in results.variables):
        yield finding("missing.methods.helpers", helpers=helpers)
    yield finding("missing.methods.pooled", complete=imputation.complete_rows)


def imputation_change(main: EstimateSet, other: EstimateSet) -> Iterator[Finding]:
    if (impute := other.model.impute) != main.model.impute:
        yield finding("study.change.imputed", times=impute.times) if impute else finding("study.change.complete")
