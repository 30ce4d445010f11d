"""How often the verdicts and intervals are right, through the public API: calibration.py [RUNS] [NAME]."""

import os
import sys
import zlib
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
sys.path.insert(0, str(Path(__file__).parent.parent))

import numpy as np

from benchmarks.scenarios import SCENARIOS, Scenario
from benchmarks.scenarios.basic import Trial
from report_pipeline import analyse

# The tests that a tool with the rule "any p < 0.05 fails" commonly runs.
USUAL_TESTS = ("shapiro_wilk", "breusch_pagan", "white", "durbin_watson", "reset")
KINDS = ("reported", "classical")
COLUMNS = {
    "harmless": {"caution": "`caution`", "any_p": "Any p < 0.05"},
    "harmful": {"right_warning": "The right check warns", "any_p": "Any p < 0.05"},
    "coverage": {
        "reported": "Default covers",
        "classical": "Classical covers",
        "joint": "Default joint test rejects",
        "classical_joint": "Classical F rejects",
    },
    "misleading": {"wrong": "The answer is wrong", "caution": "`caution`"},
    "units": {"wrong": "The answer is wrong", "named": "`influence` names the rows"},
}
# Rows count as named when this share of the wrong ones is.
NAMED_SHARE = 0.6


def trials(scenario: Scenario, runs: int, seed: int = 0) -> Iterator[Trial]:
    rng = np.random.default_rng([seed, zlib.crc32(scenario.name.encode()), scenario.sizes[0]])
    for run in range(runs):
        trial = scenario.make(rng, scenario.sizes[run % len(scenario.sizes)])
        yield replace(trial, model={"outcome": "y", "predictors": ["a", "b", "c", "group"], **trial.model})


def events(scenario: Scenario, trial: Trial) -> dict[str, bool]:
    """What happened in one run. A reader is misled by a sound report whose answer is wrong."""
    analysis = analyse(trial.frame, **trial.model)
    results, (term, truth) = analysis.to_dict(), trial.truth
    coefficient = next(item for item in results["coefficients"] if item["term"] == term)
    found = {kind: coefficient[kind]["ci_low"] <= truth <= coefficient[kind]["ci_high"] for kind in KINDS}
    for row in results["anova"]:
        if row["term"] == (trial.null_factor or "group"):
            found |= {"joint": _rejects(row["reported"]), "classical_joint": _rejects(row)}
    warned = {name: check for name, check in results["checks"].items() if check["verdict"] == "warning"}
    # results.json lists only the first rows.
    named = analysis._results.checks["influence"].measures["row_numbers"] if "influence" in warned else ()
    wrong = found["joint"] if trial.null_factor else not found["reported"]
    return found | {
        "wrong": wrong,
        "misled": wrong and not warned,
        "caution": bool(warned),
        "right_warning": scenario.check in warned,
        "named": np.isin(trial.wrong_rows, named).sum() >= NAMED_SHARE * len(trial.wrong_rows),
        "any_p": any(_rejects(results["tests"][name]) for name in USUAL_TESTS),
        **{f"{name}.{check['reason']}": True for name, check in warned.items()},
    }


def _rejects(test: dict[str, Any]) -> bool:
    return test["p_value"] is not None and test["p_value"] < 0.05


def rates(scenario: Scenario, runs: int, seed: int = 0) -> dict[str, float]:
    counts: Counter[str] = Counter()
    for trial in trials(scenario, runs, seed):
        counts.update({name: int(happened) for name, happened in events(scenario, trial).items()})
    return {name: count / runs for name, count in counts.items()}


def _rates_at(position: int, runs: int, seed: int) -> dict[str, float]:
    return rates(SCENARIOS[position], runs, seed)


def main(runs: int, name: str) -> None:
    chosen = [at for at, scenario in enumerate(SCENARIOS) if name.lower() in f"{scenario.kind} {scenario.name}".lower()]
    kind = None
    with ProcessPoolExecutor() as pool:
        measured = pool.map(partial(_rates_at, runs=runs, seed=int(os.environ.get("SEED", "0"))), chosen)
        for scenario, found in zip((SCENARIOS[at] for at in chosen), measured, strict=True):
            columns = {"misled": "Misled", **COLUMNS[scenario.kind]}
            if kind != (kind := scenario.kind):
                print(f"\n| {kind.capitalize()} | Rows | {' | '.join(columns.values())} |")
                print("|---|" + "--:|" * (len(columns) + 1))
            sizes = " to ".join(dict.fromkeys(f"{size:,}" for size in (scenario.sizes[0], scenario.sizes[-1])))
            print(f"| {scenario.name} | {sizes} | {' | '.join(f'{found[key]:.1%}' for key in columns)} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000, sys.argv[2] if len(sys.argv) > 2 else "")
