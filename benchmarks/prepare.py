"""A join of two files and five derived columns, against plain pandas doing the same: prepare.py [ROWS] [PAIRS].

Both sides start from the CSV files and end with the analysis table in memory. Each runs in a new process, as a real run
does. Times are for the steps alone, without imports. Ours uses a second core, so the ratio of CPU time is given too.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

LABELS = ["Young", "Middle", "Old"]
CONFIG = {
    "data": {"path": "people.csv", "join": {"path": "exam.csv", "by": "id"}},
    "derive": {
        "bmi": "weight / (height / 100) ^ 2",
        "sbp": "mean(sbp1, sbp2, sbp3)",
        "stay": "discharged - admitted",
        "obese": "bmi >= 30",
        "age_group": {"cut": "age", "at": [40, 60], "labels": LABELS},
    },
    "model": {"outcome": "sbp", "predictors": ["bmi", "stay", "obese", "age_group", "sex"]},
}
KEYS: dict[str, Callable[[pd.Series], pd.Series]] = {
    "Serial numbers": lambda numbers: numbers + 10_000_000,
    "Scattered numbers": lambda numbers: numbers * 7919 + 10_000_000,
    "Text": lambda numbers: "P" + numbers.astype(str).str.zfill(8),
}


def write_files(folder: Path, rows: int, key: Callable[[pd.Series], pd.Series]) -> None:
    """Synthetic. The files are in different orders, and one row in fifty of each has no partner."""
    rng = np.random.default_rng(0)
    admitted = np.datetime64("2020-01-01") + rng.integers(0, 1500, rows)
    people = {
        "id": key(pd.Series(np.arange(rows))),
        "age": rng.integers(18, 90, rows),
        "sex": rng.choice(["Female", "Male"], rows),
        "admitted": admitted,
        "discharged": admitted + rng.integers(0, 30, rows),
    }
    exam = {
        "id": key(pd.Series(rng.permutation(rows) + rows // 50)),
        "weight": rng.normal(78, 11, rows).round(1),
        "height": rng.normal(170, 9, rows).round(1),
        **{f"sbp{n}": np.where(rng.random(rows) < 0.05, np.nan, rng.normal(128, 14, rows).round()) for n in (1, 2, 3)},
    }
    pd.DataFrame(people).to_csv(folder / "people.csv", index=False)
    pd.DataFrame(exam).to_csv(folder / "exam.csv", index=False)


def clocks() -> np.ndarray:
    return np.array([time.perf_counter(), time.process_time()])


def ours(folder: Path) -> tuple[pd.DataFrame, np.ndarray]:
    """The table, and the clocks when the steps began."""
    import proclimits  # noqa: F401

    import report_pipeline.data.read.text  # noqa: F401
    from report_pipeline.config.load import validated
    from report_pipeline.config.schema import Config
    from report_pipeline.data.load import load_datasets
    from report_pipeline.data.sources import find_inputs

    config = validated(Config, CONFIG, "the benchmark", folder)
    started = clocks()
    (part,) = load_datasets(find_inputs(config.data)[0], config)
    assert part.dataset
    return part.dataset.frame, started


def plain(folder: Path) -> tuple[pd.DataFrame, np.ndarray]:
    started = clocks()
    frame = pd.read_csv(folder / "people.csv", parse_dates=["admitted", "discharged"])
    frame = frame.merge(pd.read_csv(folder / "exam.csv"), on="id", how="left")
    frame["bmi"] = frame["weight"] / (frame["height"] / 100) ** 2
    frame["sbp"] = frame[["sbp1", "sbp2", "sbp3"]].mean(axis=1)
    frame["stay"] = (frame["discharged"] - frame["admitted"]).dt.days
    frame["obese"] = frame["bmi"] >= 30
    frame["age_group"] = pd.cut(frame["age"], [-np.inf, 40, 60, np.inf], right=False, labels=LABELS)
    return frame, started


def seconds(side: str, folder: str) -> list[float]:
    command = [sys.executable, __file__, side, folder]
    return list(map(float, subprocess.run(command, capture_output=True, check=True).stdout.split()))


def main(rows: int = 1_000_000, pairs: int = 7) -> None:
    print("| Key | Ours (s) | pandas (s) | Ratio | Range | Ratio of CPU time |\n|---|--:|--:|--:|--:|--:|")
    for name, key in KEYS.items():
        with tempfile.TemporaryDirectory() as folder:
            write_files(Path(folder), rows, key)
            tables = [side(Path(folder))[0][["bmi", "sbp", "stay"]] for side in (ours, plain)]
            np.testing.assert_allclose(*tables, rtol=1e-12)
            times = np.array([(seconds("ours", folder), seconds("plain", folder)) for _ in range(pairs)])
        elapsed, cpu = (times[:, 0] / times[:, 1]).T
        first, second, ratio, of_cpu = map(statistics.median, (*times[:, :, 0].T, elapsed, cpu))
        spread = f"{elapsed.min():.2f} to {elapsed.max():.2f}"
        print(f"| {name} | {first:.2f} | {second:.2f} | {ratio:.2f} | {spread} | {of_cpu:.2f} |")


if __name__ == "__main__":
    if sys.argv[1:2] in (["ours"], ["plain"]):
        began = {"ours": ours, "plain": plain}[sys.argv[1]](Path(sys.argv[2]))[1]
        print(*(clocks() - began))
    else:
        main(*map(int, sys.argv[1:]))
