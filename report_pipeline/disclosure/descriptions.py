"""Counts, means and spreads: the descriptive tables, a trial's arms, and the rows left out."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from report_pipeline.disclosure.census import Census
from report_pipeline.disclosure.rewriting import without
from report_pipeline.disclosure.suppression import Suppression
from report_pipeline.records.descriptives import Arm, Group, Spread
from report_pipeline.records.missing import ColumnSummary, Imputation, LeftOut
from report_pipeline.records.privacy import Withheld
from report_pipeline.records.results import EstimateSet, Results, Rows

Count = TypeVar("Count", int, float)
SMALL: Any = Withheld("small_group")
NO_SPREAD = Spread(mean=SMALL, sd=SMALL, minimum=SMALL, q1=SMALL, median=SMALL, q3=SMALL, maximum=SMALL)


def counts(by_level: Mapping[str, Count], hidden: Collection[object]) -> dict[str, Count]:
    return {level: SMALL if level in hidden else count for level, count in by_level.items()}


def rows_by_arm(rows: Rows, hidden: Collection[object]) -> Rows:
    """With these arms' counts withheld from each exclusion."""
    exclusions = (replace(one, by_level=tuple(counts(dict(one.by_level), hidden).items())) for one in rows.exclusions)
    return replace(rows, exclusions=tuple(exclusions))


def described(group: Group, table: Suppression, outcome: str) -> Group:
    if group.level in table.groups or table.census.is_small():
        return _undescribed(group)
    hidden = {name: table.of(name).within(group.level) for name in (*group.numeric, *group.counts)}
    return _without_columns(group, hidden, outcome)


def _undescribed(group: Group) -> Group:
    hidden: dict[str, Any] = {name: [None] for name in group.numeric} | dict(group.counts)
    sizes = ("n", "subjects") if group.level is not None else ()
    return without(_without_columns(group, hidden, ""), "small_group", "typical_outcome", *sizes)


def _without_columns(group: Group, hidden: Mapping[str, Collection[object]], outcome: str) -> Group:
    """The mean of a number with two values is a count in disguise, so it goes if either value's count does."""
    return replace(
        group,
        numeric={name: NO_SPREAD if hidden.get(name) else spread for name, spread in group.numeric.items()},
        counts={name: counts(own, hidden.get(name, ())) for name, own in group.counts.items()},
        shares={name: counts(own, hidden.get(name, ())) for name, own in group.shares.items()},
        typical_outcome=SMALL if hidden.get(outcome) else group.typical_outcome,
    )


def primary_groups(results: EstimateSet, table: Suppression, main: Results) -> tuple[Group, ...]:
    """Beside the tables of the main analysis, whose totals and gaps these groups must not fill."""
    at = results.primary.comparison.at if results.primary else ()
    found, census, outcome = [], table.census, results.outcome.name
    for group in results.primary_groups:
        level, setting = str(group.level), (*at, (str(table.exposure), str(group.level)))
        if census.is_small(setting) or any(value in table.of(name).within(level) for name, value in at):
            found.append(_undescribed(group))
            continue
        hidden: dict[str, Collection[object]] = {}
        others = [one for one in (*main.descriptives, *main.primary_groups) if one.level == level]
        for name in (*group.numeric, *group.counts):
            # Two groups that differ by a few rows would describe those few.
            near = any(0 < abs(one.n - group.n) < census.enough_rows for one in others if _has(one, name))
            sizes = [census.size((*setting, (name, value))) for value in census.levels(name)] if at else []
            if near or table.of(name).within(level) or any(0 < size < census.min_count for size in sizes):
                hidden[name] = group.counts.get(name, [None])
        found.append(_undescribed(group) if level in table.groups else _without_columns(group, hidden, outcome))
    return tuple(found)


def _has(group: Group, column: str) -> bool:
    return column in group.numeric or column in group.counts


def with_arms(results: Results, table: Suppression) -> Results:
    """The baseline table is of everyone randomised, so with the other tables it would describe those who were lost."""
    if not results.arms:
        return results
    dataset, outcome = table.census.dataset, results.outcome.name
    everyone = Census(dataset.before_where or dataset, table.census.min_count)
    randomised = Suppression(everyone, table.exposure, table)
    analysed = everyone.dataset.frame.index.isin(dataset.frame.index[table.census.mask])
    if everyone.subjects is not None:
        analysed = np.isin(everyone.subjects, everyone.subjects[analysed])
    lost = Suppression(replace(everyone, rows=~analysed), table.exposure)
    fixed = {name for arm in results.arms for name in arm.missing}

    def apart(group: Group) -> Group:
        hidden = {name: lost.of(name).within(group.level) for name in fixed}
        means = {
            name: without(spread, "small_group", "mean", "sd") if hidden.get(name) else spread
            for name, spread in group.numeric.items()
        }
        return replace(_without_columns(group, hidden, outcome), numeric=means)

    left = results.left_out
    if left:
        complete = {
            name: _summary(one, lost.of(name).levels) if name in fixed else one for name, one in left.complete.items()
        }
        left = replace(left, complete=complete)
    return replace(
        results,
        arms=tuple(_arm(arm, randomised, outcome) for arm in results.arms),
        rows=rows_by_arm(results.rows, randomised.groups),
        descriptives=tuple(map(apart, results.descriptives)),
        primary_groups=tuple(map(apart, results.primary_groups)),
        left_out=left,
    )


def _arm(arm: Arm, table: Suppression, outcome: str) -> Arm:
    arm = replace(arm, baseline=described(arm.baseline, table, outcome))
    if arm.baseline.level not in table.groups:
        return arm
    return replace(arm, missing=dict.fromkeys(arm.missing, SMALL), eligible=SMALL, analysed=SMALL)


def without_file_sizes(results: Results) -> Results:
    """Stacked files are the levels of a column, so the flow would give their counts."""
    source = results.provenance.source
    source = replace(source, stacked=tuple(without(file, "small_group", "rows") for file in source.stacked))
    return replace(results, provenance=replace(results.provenance, source=source))


def left_out(found: LeftOut, complete: Census, table: Suppression, imputed: bool) -> LeftOut:
    """Under imputation the two sides add up to the rows described, so what one side hides the other does too."""
    lost = Suppression(replace(complete, rows=~complete.mask & complete.dataset.eligible), None, table)
    kept = Suppression(complete, None, lost if imputed else table)
    second = kept if imputed else lost
    return replace(
        found,
        complete={name: _summary(one, kept.of(name).levels) for name, one in found.complete.items()},
        incomplete={name: _summary(one, second.of(name).levels) for name, one in found.incomplete.items()},
    )


def imputation(found: Imputation, table: Suppression) -> Imputation:
    drawn = {
        name: _summary(one, (one.shares or [None]) if one.n < table.census.min_count else table.of(name).levels)
        for name, one in found.imputed.items()
    }
    observed = {name: _summary(one, table.of(name).levels) for name, one in found.observed.items()}
    return replace(found, observed=observed, imputed=drawn)


def _summary(summary: ColumnSummary, hidden: Collection[object]) -> ColumnSummary:
    if summary.shares is not None:
        return replace(summary, shares=counts(summary.shares, hidden))
    return replace(summary, mean=SMALL, sd=SMALL) if hidden and summary.n else summary
