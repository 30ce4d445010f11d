"""The methods, a worked calculation where there is one predictor, and where the data came from."""

from collections.abc import Iterator

from report_pipeline.narrative import labels
from report_pipeline.narrative.blocks import Block, Cell, Heading, Paragraph
from report_pipeline.narrative.finding import Finding, Keys, finding
from report_pipeline.narrative.report import Narrative
from report_pipeline.narrative.tables.build import count, fraction, precise, row, table
from report_pipeline.records.fit import LikelihoodFit
from report_pipeline.records.procedure import Provenance
from report_pipeline.records.results import Results

STEPS = Keys(
    "row.worked.rows",
    "row.worked.sums",
    "row.worked.squares",
    "row.worked.products",
    "row.worked.centred",
    "row.worked.slope",
    "row.worked.slope_through_zero",
    "row.worked.intercept",
    "row.worked.total",
    "row.worked.share",
)
CALCULATIONS = Keys(
    "cell.worked.rows",
    "cell.worked.sums",
    "cell.worked.squares",
    "cell.worked.products",
    "cell.worked.centred",
    "cell.worked.slope",
    "cell.worked.slope_through_zero",
    "cell.worked.intercept",
    "cell.worked.total",
    "cell.worked.share",
)


def methods(results: Results, narrative: Narrative) -> Iterator[Block]:
    yield from map(Paragraph, narrative.methods)


def worked_calculation(results: Results, narrative: Narrative) -> Iterator[Block]:
    if not (worked := results.worked) or isinstance(results.fit, LikelihoodFit):
        return
    fit, intercept, slope = results.fit, results.coefficients[0], results.coefficients[-1]
    steps = {
        "rows": [count(worked.n)],
        "sums": _sums(worked.sum_x, worked.sum_y),
        "squares": _sums(worked.sum_xx, worked.sum_yy),
        "products": _sums(worked.sum_xy),
        "centred": _sums(worked.centred_xy, worked.centred_xx) if fit.centred else [],
        "slope" if fit.centred else "slope_through_zero": [precise(slope.estimate)],
        "intercept": [precise(intercept.estimate)] if fit.centred else [],
        "total": [Cell("squares", (value,)) for value in (fit.ss_total, fit.ss_regression, fit.ss_error)],
        "share": [fraction(fit.r_squared)],
    }
    rows = [
        row(finding(STEPS(step)), finding(CALCULATIONS(step), **dict(zip("abc", cells, strict=False))))
        for step, cells in steps.items()
        if cells
    ]
    notes = {"table.worked.plain": True}
    yield table(
        "table.worked.caption",
        ["column.step", "column.calculation"],
        rows,
        notes,
        x=labels.term(results, slope.parts),
        y=results.outcome,
    )


def provenance(results: Results, narrative: Narrative) -> Iterator[Block]:
    source = results.provenance.source
    reading = "; ".join(f"{key}: {value}" for key, value in source.reading)
    inputs = [finding("page.input_read" if reading else "page.input", source=source.name, reading=reading)]
    if others := tuple(file.name for file in source.stacked) + tuple(join.name for join in source.joins):
        inputs.append(finding("page.other_inputs", names=others))
    yield from provenance_blocks(results.provenance, inputs)


def provenance_blocks(made: Provenance, inputs: list[Finding]) -> Iterator[Block]:
    """The sentences on the inputs, and then the hashes, the time and the versions."""
    versions = ", ".join(f"{name} {version}" for name, version in made.versions.items())
    hashes = finding("page.hashes", input=made.source.sha256, config=made.config_sha256)
    when = finding("page.made", day=made.created[:10], time=made.created[11:19], versions=versions)
    yield Heading(finding("section.provenance"), 3, "provenance")
    yield Paragraph([*inputs, hashes, when], "note provenance")


def _sums(*values: float) -> list[Cell]:
    return [Cell("sum", (value,)) for value in values]
