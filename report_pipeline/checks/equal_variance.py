"""Is the scatter the same everywhere?

Evidence comes from the Breusch-Pagan and White tests. Size is the ratio of the residuals' spread in
the widest and narrowest thirds of the rows. Robust intervals allow for unequal scatter, so it warns
only under `standard_errors: classical`, and only if a robust standard error is 15% larger.
A wrong shape of model can show up here as unequal scatter.
"""

from typing import Annotated, Literal, NamedTuple

from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.log_scale import cure_by_log
from report_pipeline.checks.spec import ROWS_TO_SEE, CheckSpec, judged
from report_pipeline.diagnostics.spread import spread_ratio
from report_pipeline.records.checks import Check

TESTS = ("breusch_pagan", "white")
EVIDENCE = 0.05
NOTABLE_RATIO = 1.15


class Variance(NamedTuple):
    reason: Literal[
        "few_rows", "even", "classical_holds", "allowed_for", "classical_too_narrow",
        "even_on_log_scale",
    ]  # fmt: skip
    p_value: float
    rows: int
    ratio: float
    understated: Annotated[float | None, "classical_too_narrow"] = None
    entry: Annotated[str | None, "even_on_log_scale"] = None


def judge(context: CheckContext) -> Check:
    p_values = context.p_values(TESTS)
    p_value, ratio = min([1.0, *(len(p_values) * p for p in p_values)]), spread_ratio(context.fit)
    found = Variance("even", p_value, context.rows, ratio)
    if p_value >= EVIDENCE and (context.rows < ROWS_TO_SEE or not p_values):
        return judged("undetermined", found._replace(reason="few_rows"))
    classical = context.fit.model.standard_errors == "classical"
    if p_value < EVIDENCE and classical:
        understated, refit = context.understatement
        if refit:
            return judged("warning", found._replace(reason="classical_too_narrow", understated=understated - 1), refit)
    if p_value >= EVIDENCE or ratio < NOTABLE_RATIO:
        return judged("ok", found)
    if classical:
        return judged("note", found._replace(reason="classical_holds"))
    if cure := cure_by_log(context, lambda logged: spread_ratio(logged) < max(ratio**0.3, NOTABLE_RATIO)):
        entry, refit = cure
        return judged("note", found._replace(reason="even_on_log_scale", entry=entry), refit)
    return judged("note", found._replace(reason="allowed_for"))


SPEC = CheckSpec(
    "equal_variance", judge, position=20, precedence=70, plots=("scale_location",), tests=TESTS, needs_predictors=True
)
