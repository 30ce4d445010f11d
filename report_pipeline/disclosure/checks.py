"""The checks keep their verdicts, and lose the measures that count a small group or give a row's value."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from report_pipeline.config.model import ModelConfig
from report_pipeline.disclosure.census import Census
from report_pipeline.records.checks import Check
from report_pipeline.records.privacy import Reason, Withheld

OF_FLAGGED_ROWS = ("shift", "isolation", "inflation", "studentised", "narrowing")
OF_A_LEVEL = ("level_share", "other_share")


def checked(check: Check, census: Census, counted: Collection[str], model: ModelConfig) -> Check:
    """`counted` are the columns whose counts on these same rows are all in the descriptive table."""
    measures: Any = check.measures
    rows, lost = np.count_nonzero(census.mask), replace(census, rows=~census.mask)
    if measures.get("level_rows") and not _is_shown_cell(census, counted, measures):
        return without_levels(check, "small_group")
    if measures.get("level_share") is not None:
        name = measures["predictor"].name
        # With the number lost, the shares give the sizes of both sides. A trial's flow has those anyway.
        if census.hidden(name) or (not model.randomised and (name not in counted or lost.small_cells(name))):
            check = _without(check, "small_group", OF_A_LEVEL)
    if measures.get("differs_in") and lost.is_small():
        check = _without(check, "small_group", ["difference"])
    if "limit" in measures and measures["share"] * rows < census.min_count - 0.5:
        check = _without(check, "small_group", ["share"])
    return check


def without_levels(check: Check, reason: Reason) -> Check:
    """Without the size of the level that it names, or its share."""
    # The other reasons would tell that there is just one.
    thin = check.measures.get("level_rows")
    return replace(_without(check, reason, ("level_rows", *OF_A_LEVEL)), reason="thin_level" if thin else check.reason)


def without_single_rows(check: Check) -> Check:
    """The influence plot is of nothing else, and the answers with and without a row differ by its value."""
    if check.reason != "mostly_zeros":
        check = _without(check, "individual", ["limit"])
    if "row_numbers" in check.measures:
        check = replace(_without(check, "individual", OF_FLAGGED_ROWS), refit=None)
    return without_plots(check, ["influence"])


def without_plots(check: Check, names: Collection[str]) -> Check:
    plots = tuple(plot for plot in check.placing.plots if plot not in names)
    return replace(check, placing=replace(check.placing, plots=plots))


def _is_shown_cell(census: Census, counted: Collection[str], measures: Any) -> bool:
    names = [variable.name for variable in measures["predictor"]]
    return measures["level_rows"] >= census.enough_rows and all(name in counted for name in names)


def _without(check: Check, reason: Reason, names: Iterable[str]) -> Check:
    blanks = {name: Withheld(reason) for name in names if check.measures.get(name) is not None}
    variant = "withheld" if blanks else check.placing.variant
    return replace(check, measures={**check.measures, **blanks}, placing=replace(check.placing, variant=variant))
