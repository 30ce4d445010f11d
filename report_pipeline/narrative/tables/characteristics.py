"""What the subjects are like: a paper's Table 1, and the correlations."""

from collections.abc import Iterator, Sequence

from report_pipeline.narrative.blocks import Block, Cell, Kind, Paragraph, Row, Text
from report_pipeline.narrative.counts import subjects_noun
from report_pipeline.narrative.finding import Finding, finding
from report_pipeline.narrative.report import Narrative
from report_pipeline.narrative.tables.build import count, fraction, row, share, table
from report_pipeline.records.dataset import Variable
from report_pipeline.records.descriptives import Arm, Group
from report_pipeline.records.privacy import is_withheld
from report_pipeline.records.results import Results

GROUPS_IN_A_TABLE, MOST_GROUPS, MOST_CORRELATIONS = 4, 12, 10


def baseline(results: Results, narrative: Narrative) -> Iterator[Block]:
    """Everyone randomised, without p-values: any difference between the arms arose by chance."""
    who = subjects_noun(results)
    for first in range(0, min(len(results.arms), MOST_GROUPS), GROUPS_IN_A_TABLE):
        arms = results.arms[first : first + GROUPS_IN_A_TABLE]
        rows = [one for variable in _at_baseline(results).values() for one in _baseline_rows(variable, arms)]
        notes = {
            "table.baseline.recorded": any(arm.baseline.counts for arm in arms),
            "table.baseline.chance": True,
            "table.baseline.others": len(results.arms) > MOST_GROUPS,
        }
        yield table(
            "table.baseline.caption",
            ["column.characteristic", *(_heading(arm.baseline) for arm in arms)],
            rows,
            notes,
            who=who,
        )


def characteristics(results: Results, narrative: Narrative) -> Iterator[Block]:
    """With a column for each group, the medians and ranges have a table of their own."""
    everyone, *groups = results.descriptives
    missing = ["column.missing"] if any(number != 0 for number in _missing(results).values()) else []
    notes = {
        "table.described.weighted": results.model.weight_column,
        "table.described.imputed" if results.imputation else "table.described.eligible": missing,
        "table.described.of_recorded": not results.imputation and any(one.missing for one in results.described),
    }
    names = [*everyone.numeric, *everyone.counts]
    values = {"n": count(everyone.n), "noun": narrative.noun}
    if not groups:
        rows = _described(results, names, [everyone], bool(missing))
        yield table(
            "table.described.caption",
            ["column.characteristic", "column.summary", "column.median", "column.range", *missing],
            rows,
            notes,
            **values,
        )
        return
    exposure = results.variables[results.relations[0].predictor]
    names = [name for name in names if name not in _at_baseline(results)]
    for first in range(0, min(len(groups), MOST_GROUPS), GROUPS_IN_A_TABLE):
        shown = [*groups[first : first + GROUPS_IN_A_TABLE], everyone]
        rows = _described(results, names, shown, bool(missing))
        said = {
            "table.by_group.summary": True,
            **{key.replace("described", "by_group"): applies for key, applies in notes.items()},
            "table.by_group.part": len(groups) > GROUPS_IN_A_TABLE,
            "table.by_group.others": len(groups) > MOST_GROUPS and first + GROUPS_IN_A_TABLE == MOST_GROUPS,
        }
        columns: list[str | Finding] = ["column.characteristic", *map(_heading, shown), *missing]
        yield table(
            "table.by_group.caption",
            columns,
            rows,
            said,
            exposure=exposure,
            part=1 + first // GROUPS_IN_A_TABLE,
            **values,
        )
    spreads = [row(_titled(_variables(results)[name]), *_spread(results, name)) for name in everyone.numeric]
    yield table(
        "table.spread.caption",
        ["column.variable", "column.median", "column.range"],
        spreads,
        {"table.spread.weighted": results.model.weight_column},
        **values,
    )


def correlations(results: Results, narrative: Narrative) -> Iterator[Block]:
    pairs, variables = sorted(results.correlations, key=lambda pair: -abs(pair.r)), results.variables
    if len(pairs) == 1:
        first, second, r = variables[pairs[0].first], variables[pairs[0].second], fraction(pairs[0].r, 2)
        key = "table.correlations.one/weighted" if results.model.weight_column else "table.correlations.one"
        yield Paragraph(finding(key, first=first, second=second, r=r))
        return
    rows = [
        row(finding("row.pair", first=variables[pair.first], second=variables[pair.second]), fraction(pair.r, 2))
        for pair in pairs[:MOST_CORRELATIONS]
    ]
    notes = {
        "table.correlations.strongest": len(pairs) > len(rows),
        "table.correlations.weighted": results.model.weight_column,
    }
    yield table(
        "table.correlations.caption", ["column.pair", "column.r"], rows, notes, shown=len(rows), count=len(pairs)
    )


def _variables(results: Results) -> dict[str, Variable]:
    others = (*(one.variable for one in results.subgroups), *(one.variable for one in results.described))
    return {**{variable.name: variable for variable in others}, **results.variables}


def _missing(results: Results) -> dict[str, int]:
    return {**results.rows.missing, **{one.variable.name: one.missing for one in results.described}}


def _at_baseline(results: Results) -> dict[str, Variable]:
    known = _variables(results)
    recorded = (name for arm in results.arms for name in arm.missing)
    return {name: known[name] for name in recorded if name != results.model.exposure and name in known}


def _baseline_rows(variable: Variable, arms: Sequence[Arm]) -> Iterator[Row]:
    name, groups = variable.name, [arm.baseline for arm in arms]
    yield row(_titled(variable))
    for level in dict.fromkeys(level for group in groups for level in group.counts.get(name, ())):
        if any(group.counts.get(name, {}).get(level, 0) != 0 for group in groups):
            yield row(level, *(_share(group, name, level) for group in groups), indented=True)
    spreads = [group.numeric.get(name) for group in groups]
    if any(spreads):
        sd = max((one.sd or 0 for one in spreads if one and not is_withheld(one.sd)), default=0)
        medians = (_amounts(variable, sd, "amount", one.median, one.q1, one.q3) if one else "" for one in spreads)
        yield row(finding("row.mean"), *_means(variable, sd, groups), indented=True)
        yield row(finding("row.median"), *medians, indented=True)
    if any(arm.missing.get(name, 0) != 0 for arm in arms):
        yield row(finding("row.missing"), *(count(arm.missing.get(name, 0)) for arm in arms), indented=True)


def _described(results: Results, names: list[str], groups: Sequence[Group], with_missing: bool) -> Iterator[Row]:
    everyone, rows, alone = results.descriptives[0], results.rows, len(groups) == 1
    eligible = rows.used + sum(one.rows or 0 for one in rows.exclusions if one.cause == "missing")
    for name in names:
        variable, lacking = _variables(results)[name], _missing(results).get(name, 0)
        missing = [share(lacking, lacking and lacking / eligible)] if with_missing else []
        if name in everyone.numeric:
            means = _means(variable, everyone.numeric[name].sd, groups)
            median_and_range = _spread(results, name) if alone else []
            yield row(_titled(variable), *means, *median_and_range, *missing)
        else:
            # The exposure's levels head the columns, so it needs a row only for its missing values.
            levels = everyone.counts[name] if alone or name != results.model.exposure else {}
            if levels or lacking != 0:
                blanks = [""] * (3 if alone else len(groups))
                yield row(variable.heading, *blanks, *missing)
            for level in levels:
                yield row(level, *(_share(group, name, level) for group in groups), indented=True)


def _heading(group: Group) -> Finding:
    return finding("column.all" if group.level is None else "column.group", level=group.level, n=count(group.n))


def _share(group: Group, name: str, level: str) -> Cell:
    return share(group.counts.get(name, {}).get(level, 0), group.shares.get(name, {}).get(level))


def _means(variable: Variable, sd: float | None, groups: Sequence[Group]) -> list[Text]:
    spreads = (group.numeric.get(variable.name) for group in groups)
    return [_amounts(variable, sd, "mean_sd", one.mean, one.sd) if one else "" for one in spreads]


def _spread(results: Results, name: str) -> list[Text]:
    one = results.descriptives[0].numeric[name]
    parts = (one.median, one.q1, one.q3), (one.minimum, one.maximum)
    return [_amounts(_variables(results)[name], one.sd, "amount", *part) for part in parts]


def _amounts(variable: Variable, sd: float | None, kind: Kind, *values: float | None) -> Cell:
    # Where the SD is withheld, three digits will do.
    precision = abs(values[0] or 0) / 30 if is_withheld(sd) else (sd or 0) / 5
    return Cell(kind, values, precision, date_origin=variable.date_origin)


def _titled(variable: Variable) -> Finding:
    return finding("row.variable", variable=variable)
