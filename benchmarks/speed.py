"""Whole-process time and memory beside a baseline, in alternation, on fresh random data."""

import argparse
import json
import shlex
import sys
import tempfile
import timeit
from pathlib import Path
from statistics import median

ROOT = Path(__file__).absolute().parent.parent
sys.path.insert(0, str(ROOT))

import numpy as np  # noqa: E402

from benchmarks.measure import COMMAND, PREDICTORS, cost_of, table  # noqa: E402

JOBS = {"One report": (1, 500), "Forty reports": (40, 500), "A million rows": (1, 1_000_000)}


def prepare(folder: Path, files: int, rows: int, rng: np.random.Generator) -> tuple[Path, list[Path]]:
    paths = [folder / f"site{number}.csv" for number in range(files)]
    for path in paths:
        table(rows, rng).to_csv(path, index=False)
    config = folder / "job.yaml"
    config.write_text(json.dumps({"data": {"path": "*.csv"}, "model": {"outcome": "sbp", "predictors": PREDICTORS}}))
    return config, paths


def paired(name: str, baseline: list[str], repeats: int, rng: np.random.Generator) -> None:
    pairs = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as scratch:
            config, paths = prepare(Path(scratch), *JOBS[name], rng)
            pairs.append((cost_of(COMMAND, "run", config), cost_of(*baseline, Path(scratch, "plain"), *paths)))
            pdf = max(path.stat().st_size for path in Path(scratch, "outputs").rglob("*.pdf"))
            rerun = cost_of(COMMAND, "run", config).seconds
    ours, theirs = zip(*pairs, strict=True)
    speed = [other.seconds / own.seconds for own, other in pairs]
    cells = [
        name,
        *(
            f"{median(c.seconds for c in side):.1f} s, {median(c.megabytes for c in side):,.0f} MB"
            for side in (ours, theirs)
        ),
        f"{median(speed):.1f} ({min(speed):.1f} to {max(speed):.1f})",
        f"{median(own.megabytes / other.megabytes for own, other in pairs):.2f}",
        f"{pdf / 1e6:.2f} MB",
        f"{rerun:.2f} s",
    ]
    print(f"| {' | '.join(cells)} |", flush=True)


def responsiveness(rng: np.random.Generator) -> None:
    from report_pipeline import analyse

    with tempfile.TemporaryDirectory() as scratch:
        config = Path(scratch, "typo.yaml")
        config.write_text("data: {path: a.csv}\nmodel: {outcome: y, predictor: [x]}")
        for name, words, status in (("--help", ["--help"], 0), ("A config error", ["run", config], 2)):
            print(f"{name}: {median(cost_of(COMMAND, *words, status=status).seconds for _ in range(5)):.2f} s")
    frame = table(500, rng)
    seconds = timeit.repeat(lambda: analyse(frame, outcome="sbp", predictors=PREDICTORS), number=1, repeat=21)
    print(f"analyse on 500 rows: {1000 * median(seconds):.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", required=True, help="a command that takes OUT_DIR DATA.csv [DATA.csv ...]")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", default="", help="run the jobs whose name holds this text")
    arguments, rng = parser.parse_args(), np.random.default_rng()
    print("| Job | report-pipeline | Baseline | Times as fast | Share of memory | PDF | Unchanged rerun |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name in JOBS:
        if arguments.only.lower() in name.lower():
            paired(name, shlex.split(arguments.baseline), arguments.repeats, rng)
    responsiveness(rng)


if __name__ == "__main__":
    main()
