"""The checks keep their verdicts, and lose the measures that count a small group or give a row's value."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from report_pipeline.disclosure.suppression import Suppression
from report_pipeline.records.checks import Check
from report_pipeline.records.privacy import Reason, Withheld

OF_FLAGGED_ROWS = ("shift", "isolation", "inflation", "studentised", "narrowing")
OF_A_LEVEL = ("level_share", "other_share")


def checked(check: Check, table: Suppression, rows: int) -> Check:
    measures: Any = check.measures
    census = table.census
    if measures.get("level_rows") and _is_hidden_cell(table, measures):
        # The other reasons would tell that there is just one.
        return replace(_without(check, "small_group", ["level_rows"]), reason="thin_level")
    if measures.get("level_share") is not None:
        name, lost = measures["predictor"].name, replace(census, rows=~census.mask)
        # With the number lost, the shares would give the sizes of both sides.
        if table.of(name).levels or (not census.size(((name, measures["level"]),)) and lost.small_cells(name)):
            check = _without(check, "small_group", OF_A_LEVEL)
    if measures.get("differs_in") and measures["dropped"] < census.min_count:
        check = _without(check, "small_group", ["difference"])
    if "limit" in measures and measures["share"] * rows < census.min_count - 0.5:
        check = _without(check, "small_group", ["share"])
    return check


def without_single_rows(check: Check) -> Check:
    """The influence plot is of nothing else, and the answers with and without a row differ by its value."""
    if check.reason != "mostly_zeros":
        check = _without(check, "individual", ["limit"])
    if "row_numbers" in check.measures:
        check = replace(_without(check, "individual", OF_FLAGGED_ROWS), refit=None)
    plots = tuple(plot for plot in check.placing.plots if plot != "influence")
    return replace(check, placing=replace(check.placing, plots=plots))


def _is_hidden_cell(table: Suppression, measures: Any) -> bool:
    names, level = [variable.name for variable in measures["predictor"]], measures["level"]
    if measures["level_rows"] < table.census.min_count or level in table.of(names[0]).levels:
        return True
    return len(names) > 1 and any(table.of(name).levels or table.of(name).cells for name in names)


def _without(check: Check, reason: Reason, names: Iterable[str]) -> Check:
    blanks = {name: Withheld(reason) for name in names if check.measures.get(name) is not None}
    variant = "withheld" if blanks else check.placing.variant
    return replace(check, measures={**check.measures, **blanks}, placing=replace(check.placing, variant=variant))
