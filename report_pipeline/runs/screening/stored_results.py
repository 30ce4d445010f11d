"""What a stored results.json can tell of its data, where the folder's record is too old to say."""

import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from report_pipeline.records.profile import ColumnProfile, DataProfile, Moments, Part

Stored = Mapping[str, Any]
NORMAL_IQR = 1.349


def completed(profile: DataProfile | None, rows_read: int, results: Stored) -> DataProfile:
    """Release 0.1 kept no profile, and 0.2 no list of stacked files."""
    profile = profile or DataProfile(rows_read, columns=_columns(results))
    stacked = results.get("preparation", {}).get("stacked", ())
    return replace(profile, parts={str(PurePosixPath(file["name"]).with_suffix("")): Part() for file in stacked})


def could_be_the_same_subjects(before: Stored, after: Stored) -> bool:
    """False only if some column's two means and SDs rule out that one set of rows is the other and a few more."""
    (few, small), (many, large) = sorted(map(_spreads, (before, after)), key=lambda pair: pair[0])
    if not 0 < few < many:
        return True
    for name in small.keys() & large.keys():
        total = (many - 1) * large[name]["sd"] ** 2
        between = few * many / (many - few) * (large[name]["mean"] - small[name]["mean"]) ** 2
        among_the_extra = (total - between - (few - 1) * small[name]["sd"] ** 2) / (total or 1)
        if among_the_extra < -1e-6 or (many - few == 1 and among_the_extra > 1e-6):
            return False
    return True


def _spreads(results: Stored) -> tuple[int, dict[str, Stored]]:
    """The rows described, and the figures of each measurement that has them."""
    everyone = (results.get("descriptives") or [{}])[0]
    spreads = (everyone.get("numeric") or {}).items()
    known = {name: its for name, its in spreads if its and its["sd"] and not results["variables"][name]["date_origin"]}
    return everyone.get("n") or 0, known


def _columns(results: Stored) -> dict[str, ColumnProfile]:
    """The quartiles' logs stand in for the moments of the logs."""
    (rows, spreads), columns = _spreads(results), {}
    for name, spread in spreads.items():
        if (spread["minimum"] or 0) >= 0 and (spread["q1"] or 0) > 0 and rows >= 5:
            logs, variable = [math.log(spread[key]) for key in ("q1", "median", "q3")], results["variables"][name]
            size = Moments(rows, sum(logs) / 3, (logs[2] - logs[0]) / NORMAL_IQR)
            columns[name] = ColumnProfile(variable["label"], variable["unit"], missing=0, log_size=size)
    return columns
