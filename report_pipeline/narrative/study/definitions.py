"""How another model differs from the main one, in words fit for a table's note or for Methods."""

from collections.abc import Iterator, Mapping, Sequence

from report_pipeline.narrative.finding import Finding, finding
from report_pipeline.narrative.imputation import imputation_change
from report_pipeline.narrative.overlays import about
from report_pipeline.narrative.weighting import design_change, weights_change
from report_pipeline.records.dataset import Variable
from report_pipeline.records.estimates import Coefficient, TermPart
from report_pipeline.records.results import EstimateSet

# The keys of `model` whose change is only named.
OTHER_KEYS = ("exposure", "intercept", "design", "primary")


def terms(coefficients: Sequence[Coefficient], variables: Mapping[str, Variable], without: str = "") -> list[Finding]:
    """Each term once, with its curve. A term's last coefficient has its highest power or piece."""
    last = {tuple(part.column for part in one.parts): one.parts[0] for one in coefficients if one.parts}
    return [
        _term(part, tuple(variables[name].label for name in columns))
        for columns, part in last.items()
        if columns != (without,)
    ]


def _term(part: TermPart, labels: tuple[str, ...]) -> Finding:
    """By its labels, so that it equals the same term of a model whose rows have fewer levels."""
    if len(labels) > 1:
        return finding("study.term.interaction", predictors=labels)
    base = finding("study.term.log" if part.log else "study.term.plain", label=labels[0])
    if part.spline_piece:
        return finding("study.term.spline", base=base, df=part.spline_piece)
    return finding("study.term.polynomial", base=base, degree=part.power) if part.power > 1 else base


def model_changes(main: EstimateSet, other: EstimateSet, outcome: bool = True) -> tuple[Finding, ...]:
    """Without `outcome`, a different outcome goes without saying."""
    found = (*_rows(main, other), *_terms(main, other), *_estimation(main, other))
    if not outcome or other.model.outcome == main.model.outcome:
        return found
    return about(other, finding("study.change.outcome", outcome=other.outcome)), *found


def _rows(main: EstimateSet, other: EstimateSet) -> Iterator[Finding]:
    ours, theirs = ([one.detail for one in each.rows.exclusions if one.cause == "where"] for each in (main, other))
    if added := tuple(finding("study.quoted", name=detail) for detail in theirs if detail not in ours):
        yield finding("study.change.where", conditions=added)
    yield from imputation_change(main, other)


def _terms(main: EstimateSet, other: EstimateSet) -> Iterator[Finding]:
    ours, theirs = (terms(each.coefficients, each.variables) for each in (main, other))
    added, dropped = tuple(one for one in theirs if one not in ours), tuple(one for one in ours if one not in theirs)
    if added or dropped:
        key = (
            "study.change.replaced" if added and dropped else "study.change.added" if added else "study.change.dropped"
        )
        yield finding(key, added=added, dropped=dropped)


def _estimation(main: EstimateSet, other: EstimateSet) -> Iterator[Finding]:
    ours, theirs = main.model, other.model
    yield from weights_change(ours, theirs)
    alike = theirs.outcome.kind == ours.outcome.kind and other.rows.events != 0
    if alike and other.procedure.method != main.procedure.method:
        yield finding("study.change.errors", method=other.procedure.method)
    yield from design_change(ours, theirs)
    if theirs.time != ours.time:
        yield finding("study.change.mixed" if theirs.time else "study.change.not_mixed", time=theirs.time)
    if (grouping := theirs.cluster or theirs.id) != (ours.cluster or ours.id) and other.procedure.clusters:
        yield finding("study.change.clustered", column=grouping)
    if theirs.confidence != ours.confidence:
        yield finding("study.change.confidence", confidence=theirs.confidence)
    for key in OTHER_KEYS:
        if getattr(ours, key) != getattr(theirs, key):
            yield finding("study.change.key", key=key)


def definition(name: object, found: tuple[Finding, ...]) -> Finding:
    return finding("study.definition" if found else "study.definition/same", name=name, changes=found)
