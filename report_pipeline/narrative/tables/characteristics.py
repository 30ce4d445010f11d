"""What the subjects are like: a paper's Table 1, and the correlations."""

from collections import Counter
from collections.abc import Iterator, Sequence

from report_pipeline.narrative.blocks import Block, Cell, Kind, Paragraph, Row, Text
from report_pipeline.narrative.counts import noun, subjects_noun
from report_pipeline.narrative.finding import Finding, finding, findings_where
from report_pipeline.narrative.privacy import withheld
from report_pipeline.narrative.report import Narrative
from report_pipeline.narrative.tables import missing
from report_pipeline.narrative.tables.build import count, fraction, row, share, table
from report_pipeline.records.dataset import Variable
from report_pipeline.records.descriptives import Description
from report_pipeline.records.privacy import is_withheld
from report_pipeline.records.results import Results

GROUPS_IN_A_TABLE, MOST_GROUPS, MOST_CORRELATIONS = 4, 12, 10
MOMENTS, QUARTILES = ("mean", "sd"), ("median", "q1", "q3")


def baseline(results: Results, narrative: Narrative) -> Iterator[Block]:
    """Everyone randomised, without p-values: any difference between the arms arose by chance."""
    every, who, (shown, moved) = results.described_as("randomised"), subjects_noun(results), _at_baseline(results)
    said = [withheld(results, "privacy.baseline", columns=tuple(moved.values()))] if moved else []
    if said and not shown:
        yield Paragraph(said, "note")
    for first in range(0, min(len(every), MOST_GROUPS) if shown else 0, GROUPS_IN_A_TABLE):
        arms = every[first : first + GROUPS_IN_A_TABLE]
        rows = [one for variable in shown.values() for one in _baseline_rows(variable, arms)]
        notes = {
            "table.baseline.recorded": any(variable.levels for variable in shown.values()),
            "table.baseline.chance": True,
            "table.baseline.others": len(every) > MOST_GROUPS,
        }
        columns: list[str | Finding] = ["column.characteristic", *map(_heading, arms)]
        yield table("table.baseline.caption", columns, rows, notes, *said, who=who)


def characteristics(results: Results, narrative: Narrative) -> Iterator[Block]:
    """With a column for each group, the medians and ranges have a table of their own."""
    everyone, *groups = results.described_as("analysed")
    (at_baseline, moved), lacking = _at_baseline(results), _missing(results)
    known = {**moved, **{one.variable.name: one.variable for one in results.described}, **results.variables}
    numbers = [known[name] for name in everyone.variables_with("mean") if name in known]
    factors = [known[name] for name in everyone.variables_with("count") if name in known]
    variables = [variable for variable in (*numbers, *factors) if variable.name not in at_baseline]
    gaps = ["column.missing"] if any(number != 0 for number in lacking.values()) else []
    once = tuple(one for one in variables if one.name in everyone.per_subject)
    values = {"n": count(everyone.n), "noun": narrative.noun}
    if once:
        values["noun"] = finding(
            "table.of_subjects", noun=narrative.noun, count=everyone.subjects, who=subjects_noun(results)
        )
    said = [finding("table.per_subject", columns=once, who=subjects_noun(results))] if once else []
    if results.survival:
        said.append(finding("survival.table.times", time=results.variables[results.outcome.name]))
    if not groups:
        notes = {"table.described.weighted": True, **missing.notes(results, bool(gaps), by_group=False)}
        headings = ["column.characteristic", "column.summary", "column.median", "column.range", *gaps]
        rows = _described(results, variables, [everyone], bool(gaps))
        yield table("table.described.caption", headings, rows, notes, *said, **values)
        return
    exposure = results.variables[results.relations[0].predictor]
    for first in range(0, min(len(groups), MOST_GROUPS), GROUPS_IN_A_TABLE):
        shown, part = [*groups[first : first + GROUPS_IN_A_TABLE], everyone], 1 + first // GROUPS_IN_A_TABLE
        notes = {
            "table.by_group.summary": True,
            "table.by_group.weighted": True,
            **missing.notes(results, bool(gaps), by_group=True),
            "table.by_group.part": len(groups) > GROUPS_IN_A_TABLE,
            "table.by_group.others": len(groups) > MOST_GROUPS and first + GROUPS_IN_A_TABLE == MOST_GROUPS,
        }
        columns: list[str | Finding] = ["column.characteristic", *(_heading(one, results) for one in shown), *gaps]
        rows = _described(results, variables, shown, bool(gaps))
        yield table("table.by_group.caption", columns, rows, notes, *said, exposure=exposure, part=part, **values)
    spreads = [row(_titled(variable), *_spread(everyone, variable)) for variable in numbers if not variable.event]
    headings = ["column.variable", "column.median", "column.range"]
    yield table("table.spread.caption", headings, spreads, {"table.spread.weighted": True}, **values)


def correlations(results: Results, narrative: Narrative) -> Iterator[Block]:
    pairs, variables = sorted(results.correlations, key=lambda pair: -abs(pair.r)), results.variables
    named = [{"first": variables[one.first], "second": variables[one.second], "r": fraction(one.r, 2)} for one in pairs]
    if len(pairs) == 1:
        yield Paragraph(Finding("table.correlations.one", named[0]))
    elif listed := tuple(Finding("table.correlations.pair", values) for values in named[:MOST_CORRELATIONS]):
        notes = {
            "table.correlations.listed": True,
            "table.correlations.strongest": len(pairs) > len(listed),
            "table.correlations.weighted": True,
        }
        yield Paragraph(findings_where(notes, {"pairs": listed, "shown": len(listed), "count": len(pairs)}))


def _missing(results: Results) -> dict[str, int]:
    return {**results.rows.missing, **{one.variable.name: one.missing for one in results.described}}


def _at_baseline(results: Results) -> tuple[dict[str, Variable], dict[str, Variable]]:
    """The columns of the baseline table, and those of which more can be shown for the analysed."""
    others = (*(one.variable for one in results.subgroups), *(one.variable for one in results.described))
    known = {**{variable.name: variable for variable in others}, **results.variables}
    gaps = Counter(
        (one.group.population, one.variable)
        for one in results.statistics
        if one.group.level and one.kind == "summary" and is_withheld(one.value)
    )
    names = [name for arm in results.described_as("randomised") for name in arm.variables_with("recorded")]
    moved = {name: known[name] for name in names if gaps["randomised", name] > gaps["analysed", name]}
    return {name: known[name] for name in names if name not in moved}, moved


def _baseline_rows(variable: Variable, arms: Sequence[Description]) -> Iterator[Row]:
    name = variable.name
    yield row(_titled(variable))
    for level in dict.fromkeys(level for arm in arms for level in arm.by_level(name, "count")):
        if any(arm.of(name, "count", level, 0) != 0 for arm in arms):
            yield row(level, *(_share(arm, name, level) for arm in arms), indented=True)
    if any(arm.of(name, "mean") is not None for arm in arms):
        sd = max((own or 0 for arm in arms if not is_withheld(own := arm.of(name, "sd"))), default=0)
        medians = (_amounts(variable, sd, "amount", arm, *QUARTILES) for arm in arms)
        yield row(
            finding("row.mean"), *(_amounts(variable, sd, "mean_sd", arm, *MOMENTS) for arm in arms), indented=True
        )
        yield row(finding("row.median"), *medians, indented=True)
    if any(arm.of(name, "missing") != 0 for arm in arms):
        yield row(finding("row.missing"), *(count(arm.of(name, "missing")) for arm in arms), indented=True)


def _described(results: Results, variables: list[Variable], groups: Sequence[Description], gaps: bool) -> Iterator[Row]:
    everyone, rows, alone = groups[-1], results.rows, len(groups) == 1
    eligible = rows.used + sum(one.rows or 0 for one in rows.exclusions if one.cause == "missing")
    for variable in variables:
        name = variable.name
        lacking = _missing(results).get(name, everyone.of(name, "missing"))
        last = [share(lacking, lacking and lacking / eligible)] if gaps else []
        if variable.event and everyone.of(name, "events") is not None:
            shares = (share(group.of(name, "events"), group.of(name, "typical_outcome")) for group in groups)
            yield row(finding("row.event", variable=variable, event=variable.event), *shares, *[""] * 2 * alone, *last)
            continue
        if everyone.of(name, "mean") is not None:
            means = (_amounts(variable, everyone.of(name, "sd"), "mean_sd", group, *MOMENTS) for group in groups)
            yield row(_titled(variable), *means, *(_spread(everyone, variable) if alone else []), *last)
            continue
        # The exposure's levels head the columns, so it needs a row only for its missing values.
        levels = everyone.by_level(name, "count") if alone or name != results.model.exposure else {}
        if levels or lacking != 0:
            yield row(variable.heading, *[""] * (3 if alone else len(groups)), *last)
        for level in levels:
            yield row(level, *(_share(group, name, level) for group in groups), indented=True)


def _heading(group: Description, results: Results | None = None) -> Finding:
    n: Finding | Cell = count(group.n)
    if results and results.rows.repeated and not is_withheld(group.n):
        n = finding(
            "table.subjects_and_rows", count=group.subjects, who=subjects_noun(results), rows=n, noun=noun(results)
        )
    return finding("column.all" if group.level is None else "column.group", level=group.level, n=n)


def _share(group: Description, name: str, level: str) -> Cell:
    return share(group.of(name, "count", level, 0), group.of(name, "share", level))


def _spread(group: Description, variable: Variable) -> list[Text]:
    sd = group.of(variable.name, "sd")
    return [_amounts(variable, sd, "amount", group, *names) for names in (QUARTILES, ("minimum", "maximum"))]


def _amounts(variable: Variable, sd: float | None, kind: Kind, group: Description, *names: str) -> Text:
    if (values := tuple(group.of(variable.name, name) for name in names))[0] is None:
        return ""
    # Where the SD is withheld, three digits will do.
    precision = abs(values[0] or 0) / 30 if is_withheld(sd) else (sd or 0) / 5
    return Cell(kind, values, precision, date_origin=variable.date_origin)


def _titled(variable: Variable) -> Finding:
    return finding("row.variable", variable=variable)
