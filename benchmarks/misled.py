"""Counts misled readers for the calibrations of events and of survival, and prints their table."""

import os
import sys
import zlib
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from report_pipeline.analyses.one_model import analyse_model
from report_pipeline.config.schema import Study
from report_pipeline.data.load import dataset_from_frame

Rates = dict[str, float]


def generator(name: str, seed: int) -> np.random.Generator:
    return np.random.default_rng([seed, zlib.crc32(name.encode())])


def shares(model: dict[str, Any], draws: Iterable[tuple[pd.DataFrame, float]], *refusals: type[Exception]) -> Rates:
    """Over data sets and their truths. A sound report whose interval misses misleads; a refusal counts as a caution."""
    study = Study.model_validate({"model": {"predictors": ["x", "z", "w"], "exposure": "x", **model}})
    counts, runs = Counter({"misled": 0, "caution": 0, "wrong": 0}), 0
    for frame, truth in draws:
        runs += 1
        try:
            results = analyse_model(dataset_from_frame(frame, study, None), study.model).results
        except refusals:
            counts["caution"] += 1
            continue
        _, low, high = results.answer[0].told
        wrong, warned = not low <= truth <= high, results.verdict == "caution"
        counts.update({"misled": int(wrong and not warned), "caution": int(warned), "wrong": int(wrong)})
        counts.update(check.reason for check in results.checks.values() if check.verdict == "warning")
    return {key: count / runs for key, count in counts.items()}


def print_table(names: Iterable[str], rates: Callable[[str, int, int], Rates]) -> None:
    """For the runs and the part of a name on the command line."""
    runs, word = int(sys.argv[1]) if len(sys.argv) > 1 else 1000, sys.argv[2] if len(sys.argv) > 2 else ""
    print("| Scenario | Misled | `caution` | The answer is wrong | Warnings |\n|---|--:|--:|--:|---|")
    for name in (name for name in names if word.lower() in name.lower()):
        found = rates(name, runs, int(os.environ.get("SEED", "0")))
        cells = [f"{found.pop(key):.1%}" for key in ("misled", "caution", "wrong")]
        reasons = ", ".join(f"{reason} {share:.1%}" for reason, share in found.items())
        print(f"| {name} | {' | '.join(cells)} | {reasons} |", flush=True)
