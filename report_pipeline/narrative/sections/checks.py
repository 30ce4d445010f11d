"""Each check: its verdict, what it means here, what to do, and its tests beside its plots."""

from collections.abc import Iterator
from dataclasses import replace

from report_pipeline.narrative import labels
from report_pipeline.narrative.blocks import Block, Figure, Heading, Panel, Paragraph, Span, Table
from report_pipeline.narrative.changes import data_cautions
from report_pipeline.narrative.finding import Finding, Keys, finding
from report_pipeline.narrative.report import Narrative
from report_pipeline.narrative.tables.build import estimate, fraction, p_value, row, statistic, table, table_slots
from report_pipeline.narrative.verdicts import CheckNarrative, usual_reading
from report_pipeline.records.results import Results

MOST_ANSWERS, MOST_TERMS = 12, 30
# On paper, a check that found nothing has no other plot.
ALWAYS_PRINTED = {"fitted", "quantiles", "observed_by_fitted", "over_follow_up"}
SEVERAL_PANELS = {"observed_by_predictor", "along_predictors", "over_follow_up"}
VERDICTS = Keys("verdict.ok", "verdict.note", "verdict.warning", "verdict.undetermined")
NAMES = Keys(
    "test.names.shapiro_wilk",
    "test.names.anderson_darling",
    "test.names.kolmogorov_smirnov",
    "test.names.lilliefors",
    "test.names.dagostino_pearson",
    "test.names.breusch_pagan",
    "test.names.white",
    "test.names.durbin_watson",
    "test.names.reset",
    "test.names.proportional_hazards",
)
STATISTICS = Keys(
    "test.statistics.shapiro_wilk",
    "test.statistics.anderson_darling",
    "test.statistics.kolmogorov_smirnov",
    "test.statistics.lilliefors",
    "test.statistics.dagostino_pearson",
    "test.statistics.breusch_pagan",
    "test.statistics.white",
    "test.statistics.durbin_watson",
    "test.statistics.reset",
    "test.statistics.proportional_hazards",
)


def checks(results: Results, narrative: Narrative) -> Iterator[Block]:
    yield Paragraph(Finding("section.checks_lead", table_slots(results)), "lead")
    if changed := results.data_changes:
        caution = [finding("data_change.opening"), *data_cautions(changed), finding("data_change.advice")]
        yield Panel("banner caution", [Paragraph(caution)])
    for check in narrative.checks.values():
        yield _panel(results, check)
        yield _both_answers(check)


def _panel(results: Results, check: CheckNarrative) -> Panel:
    plots = check.placing.plots
    events = results.event_plots or results.survival_plots
    if results.scale.noun:
        plots = tuple(plot for plot in plots if events and events.has(plot))
    heading = Heading([check.heading, badge(check)], 3, check.name)
    said: list[Block] = [heading, Paragraph([check.detail, check.advice])]
    tests: list[Block] = [Paragraph(line, "test") for line in _tests(results, check)]
    tests += [DETAILS[name](results, check) for name in check.placing.tables]
    # One plot leaves room beside it for all the words; two leave room only for the tests.
    spare = set(plots) - ALWAYS_PRINTED if check.verdict == "ok" else set()
    one_plot = len(plots) - len(spare) <= 1 or ("by_predictor" in plots and results.worked)
    one_plot = one_plot and SEVERAL_PANELS.isdisjoint(set(plots) - spare)
    blocks: list[Block] = [Panel("text", said + tests)] if one_plot else [*said, Panel("text", tests)]
    if plots and (drawn := results.residual_plots or events):
        caption, residuals, count = [check.how_to_read], results.residual_plots, len(results.collinearity)
        if "by_predictor" in plots and residuals and (shown := len(residuals.by_predictor)) < count:
            caption.append(finding("caption.some_predictors", shown=shown, count=count))
        title = finding("caption.check", check=check.title)
        blocks.append(Figure(dict.fromkeys(plots, (drawn,)), title, caption, spare))
    return Panel("check", blocks)


def _both_answers(check: CheckNarrative) -> Table:
    rows = [
        row(one.label, estimate(one.main, with_unit=True), estimate(one.changed, with_unit=True))
        for one in check.answers[:MOST_ANSWERS]
    ]
    columns, notes = (
        ["column.comparison", "column.this_model", "column.refitted"],
        {"table.both.some": len(check.answers) > MOST_ANSWERS},
    )
    return table("table.both.caption", columns, rows, notes, check=check.title, change=check.change, shown=MOST_ANSWERS)


def badge(check: CheckNarrative) -> Span:
    return Span(finding(VERDICTS(check.verdict)), f"v {check.verdict}-v")


def _tests(results: Results, check: CheckNarrative) -> Iterator[Finding]:
    """A line for each test; those that were left out for one reason share a line."""
    untested: dict[str | None, list[str]] = {}
    for name in check.placing.tests:
        test = results.tests[name]
        if test.statistic is None:
            untested.setdefault(test.reason, []).append(name)
            continue
        value = (fraction if name == "shapiro_wilk" else statistic)(test.statistic, 4)
        result = finding(STATISTICS(name), value=value, df=test.df)
        p, reading = p_value(test.p_value), usual_reading(results, name)
        yield finding("test.line", name=finding(NAMES(name)), result=result, p=p, reading=reading)
    for names in untested.values():
        named = tuple(finding(NAMES(name)) for name in names)
        yield finding("test.untested", names=named, reading=usual_reading(results, names[0]))


def _influential(results: Results, check: CheckNarrative) -> Block:
    rows = [
        row(
            _located(results, one.row),
            fraction(one.leverage),
            statistic(one.standardised_residual, 2),
            statistic(one.cooks_distance, 4),
        )
        for one in results.influential[: 3 if check.verdict == "ok" else 5]
    ]
    made = table(
        "table.influential.caption", ["column.in_source", "column.leverage", "column.residual", "column.cook"], rows, {}
    )
    return replace(made, screen_only=check.verdict == "ok")


def _located(results: Results, number: int) -> Finding:
    source = results.provenance.source
    name, own = source.locate(number)
    return finding("row.numbered/of" if len(source.stacked) > 1 else "row.numbered", number=str(own), name=name)


def _inflation(results: Results, check: CheckNarrative) -> Block:
    terms = tuple(
        finding(
            "test.gvif" if one.df > 1 else "test.vif",
            term=labels.term(results, one.parts),
            vif=statistic(one.vif),
            gvif=statistic(one.gvif),
            df=one.df,
        )
        for one in sorted(results.collinearity, key=lambda one: -one.vif)
    )
    key = "test.largest_inflation" if len(terms) > MOST_TERMS else "test.inflation"
    return Paragraph(finding(key, terms=terms[:MOST_TERMS]) if len(terms) > 1 else "", "test")


DETAILS = {"influential": _influential, "collinearity": _inflation}
