"""A whole study's time against that of its main report alone: study.py [ROWS ...]"""

import resource
import sys
import tempfile
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).absolute().parent.parent))

import numpy as np
import yaml

from benchmarks.measure import COMMAND, PREDICTORS, cost_of, table

REPEATS = 3
SECONDARY = ["dbp", "pulse", "glucose", "cholesterol", "creatinine"]
MAIN: dict[str, Any] = {
    "data": {"path": "study.csv"},
    "model": {"outcome": "sbp", "predictors": ["arm", *PREDICTORS], "exposure": "arm", "design": "randomised"},
}
FURTHER = {
    "secondary_outcomes": SECONDARY,
    "subgroups": ["sex", "smoking", "site"],
    "sensitivity": {
        "Under 60": {"where": [{"column": "age", "below": 60}]},
        "Unadjusted": {"predictors": ["arm"]},
        "Log scale": {"outcome": {"column": "sbp", "transform": "log"}},
    },
}


def write_study(folder: Path, rows: int) -> None:
    rng = np.random.default_rng(rows)
    frame = table(rows, rng).assign(arm=rng.choice(["Control", "Drug"], rows), site=rng.choice(list("ABCD"), rows))
    outcomes = {name: (frame.sbp / 2 + rng.normal(0, 8, rows)).round(1) for name in SECONDARY}
    frame.assign(**outcomes).to_csv(folder / "study.csv", index=False)
    for name, config in (("main", MAIN), ("whole", MAIN | FURTHER)):
        (folder / f"{name}.yaml").write_text(yaml.safe_dump(config), encoding="utf-8")


def seconds(config: Path) -> tuple[float, float]:
    """On the clock, and of the processors."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    cost = cost_of(COMMAND, "run", config, "--force", "--out", config.with_suffix(""))
    return cost.seconds, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


if __name__ == "__main__":
    print("| Rows | Main report | Whole study | Ratio | Ratio of processor time |\n|--:|--:|--:|--:|--:|")
    for size in map(int, sys.argv[1:] or (1000, 10_000, 100_000, 1_000_000)):
        with tempfile.TemporaryDirectory() as temporary:
            write_study(Path(temporary), size)
            pairs = [[seconds(Path(temporary, f"{name}.yaml")) for name in ("main", "whole")] for _ in range(REPEATS)]
        (alone, alone_cpu), (whole, whole_cpu) = np.median(pairs, axis=0)
        print(
            f"| {size:,} | {alone:.1f} s | {whole:.1f} s | {whole / alone:.2f} | {whole_cpu / alone_cpu:.2f} |",
            flush=True,
        )
