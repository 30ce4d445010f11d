"""How often the verdicts and intervals are right, through the public API: calibration.py [RUNS] [NAME]."""

import os
import sys
import zlib
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
sys.path.insert(0, str(Path(__file__).parent.parent))

import numpy as np

from benchmarks.scenarios import SCENARIOS, Scenario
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
}


def rates(scenario: Scenario, runs: int, seed: int = 0) -> dict[str, float]:
    rng = np.random.default_rng([seed, zlib.crc32(scenario.name.encode()), scenario.sizes[0]])
    counts: Counter[str] = Counter()
    for run in range(runs):
        trial = scenario.make(rng, scenario.sizes[run % len(scenario.sizes)])
        model = {"outcome": "y", "predictors": ["a", "b", "c", "group"], **trial.model}
        results = analyse(trial.frame, **model).to_dict()
        term, truth = trial.truth
        coefficient = next(item for item in results["coefficients"] if item["term"] == term)
        group = next(row for row in results["anova"] if row["term"] == "group")
        warned = [name for name, check in results["checks"].items() if check["verdict"] == "warning"]
        p_values = [results["tests"][name]["p_value"] for name in USUAL_TESTS]
        counts.update(warned)
        counts.update(
            caution=int(results["verdict"] == "caution"),
            right_warning=int(scenario.check in warned),
            any_p=int(any(p is not None and p < 0.05 for p in p_values)),
            joint=int(group["reported"]["p_value"] is not None and group["reported"]["p_value"] < 0.05),
            classical_joint=int(group["p_value"] < 0.05),
            **{kind: int(coefficient[kind]["ci_low"] <= truth <= coefficient[kind]["ci_high"]) for kind in KINDS},
        )
    return {name: count / runs for name, count in counts.items()}


def _rates_at(position: int, runs: int, seed: int) -> dict[str, float]:
    return rates(SCENARIOS[position], runs, seed)


def main(runs: int, name: str) -> None:
    chosen = [at for at, scenario in enumerate(SCENARIOS) if name.lower() in f"{scenario.kind} {scenario.name}".lower()]
    kind = None
    with ProcessPoolExecutor() as pool:
        measured = pool.map(partial(_rates_at, runs=runs, seed=int(os.environ.get("SEED", "0"))), chosen)
        for scenario, found in zip((SCENARIOS[at] for at in chosen), measured, strict=True):
            columns = COLUMNS[scenario.kind]
            if kind != (kind := scenario.kind):
                print(f"\n| {kind.capitalize()} | Rows | {' | '.join(columns.values())} |")
                print("|---|" + "--:|" * (len(columns) + 1))
            sizes = " to ".join(dict.fromkeys(f"{size:,}" for size in (scenario.sizes[0], scenario.sizes[-1])))
            print(f"| {scenario.name} | {sizes} | {' | '.join(f'{found[key]:.1%}' for key in columns)} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000, sys.argv[2] if len(sys.argv) > 2 else "")
