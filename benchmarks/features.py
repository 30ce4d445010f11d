"""Each feature through the command and the API, small and large: features.py [LARGEST_ROWS] [NAME]."""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).absolute().parent.parent))

import numpy as np
import pandas as pd
import pyreadstat

from benchmarks.measure import COMMAND, PREDICTORS, cost_of, table
from report_pipeline import analyse

RNG = np.random.default_rng()
Study = tuple[pd.DataFrame, dict[str, Any]]


def with_column(role: str, values: Callable[[int], Any]) -> Callable[[int], Study]:
    return lambda rows: (table(rows, RNG).assign(extra=values(rows)), {role: "extra"})


def plain(rows: int) -> Study:
    return table(rows, RNG), {}


def curves(rows: int) -> Study:
    splines = [{"column": name, "spline": 4} for name in PREDICTORS[:3]]
    return table(rows, RNG), {"predictors": [*splines, "sex", "smoking", {"interaction": ["age", "sex"]}]}


def wide(rows: int) -> Study:
    frame = pd.DataFrame(RNG.normal(size=(rows, 200)).round(3)).add_prefix("x")
    return frame.assign(sbp=(frame.sum(axis=1) + RNG.normal(0, 9, rows)).round(2)), {"predictors": list(frame)}


def many_levels(rows: int) -> Study:
    wards = pd.Categorical.from_codes(RNG.integers(100, size=rows), [f"Ward {number}" for number in range(100)])
    return table(rows, RNG).assign(ward=wards), {"predictors": [*PREDICTORS, "ward"]}


def weighted(rows: int) -> Study:
    return table(rows, RNG).assign(w=RNG.uniform(1, 5, rows).round(2)), {"weights": "w"}


def survey(rows: int) -> Study:
    frame = weighted(rows)[0].assign(stratum=RNG.integers(15, size=rows), psu=RNG.integers(2, size=rows))
    return frame, {"survey": {"weights": "w", "strata": "stratum", "psu": "psu"}}


def imputed(rows: int) -> Study:
    frame = table(rows, RNG)
    gappy = {name: frame[name].mask(RNG.random(rows) < 0.1) for name in ("bmi", "smoking")}
    return frame.assign(**gappy), {"exposure": "bmi", "impute": True}


def funnel(rows: int) -> Study:
    frame = table(rows, RNG).assign(site=RNG.choice([f"Site {number}" for number in range(15)], rows))
    return frame, {
        "predictors": [*PREDICTORS, "site"],
        "exposure": "site",
        "variables": {"site": {"reference": "overall"}},
    }


def visits(rows: int) -> Study:
    frame = table(rows, RNG).assign(patient=np.arange(rows) // 4, month=np.arange(rows) % 4 * 3)
    frame["sbp"] += RNG.normal(0, 8, rows // 4 + 1).round(1)[frame["patient"]]
    return frame, {"predictors": [*PREDICTORS, "month"], "id": "patient", "time": "month"}


def monitored(rows: int) -> Study:
    seen = pd.Timestamp("2024-01-01") + pd.to_timedelta(RNG.integers(730, size=rows), unit="D")
    return table(rows, RNG).assign(seen=seen), {"period": {"column": "seen", "every": "month"}}


def with_settings(**settings: Any) -> Callable[[int], Study]:
    return lambda rows: (table(rows, RNG), settings)


CHANGE = {
    "predictors": [*PREDICTORS, {"interaction": ["smoking", "sex"]}],
    "exposure": "smoking",
    "primary": {"compare": ["Current", "Never"], "differs_by": {"sex": ["Male", "Female"]}},
}
# Each with the share of the largest row count that it runs at.
MODELS: dict[str, tuple[Callable[[int], Study], float]] = {
    "Five predictors": (plain, 1),
    "Clusters of three": (with_column("id", lambda rows: np.arange(rows) // 3), 1),
    "Twenty clusters": (with_column("cluster", lambda rows: RNG.integers(20, size=rows)), 1),
    "Declared order": (with_column("order_by", RNG.permutation), 1),
    "Splines and an interaction": (curves, 1),
    "Weights": (weighted, 1),
    "A survey": (survey, 1),
    "Forty imputations": (imputed, 0.1),
    "A funnel of 15 sites": (funnel, 1),
    "Four visits each": (visits, 1),
    "Monthly monitoring": (monitored, 1),
    "A difference in differences": (with_settings(**CHANGE), 1),
    "No predictors": (with_settings(predictors=[]), 1),
    "Individuals hidden": (with_settings(privacy={"individuals": "hide"}), 1),
    "200 predictors": (wide, 0.1),
    "A 100-level factor": (many_levels, 0.1),
}
WRITERS: dict[str, tuple[Callable[[pd.DataFrame, Path], Any], float]] = {
    "csv": (lambda frame, path: frame.to_csv(path, index=False), 1),
    "csv.gz": (
        lambda frame, path: frame.to_csv(path, index=False, compression={"method": "gzip", "compresslevel": 1}),
        1,
    ),
    "parquet": (pd.DataFrame.to_parquet, 1),
    "dta": (lambda frame, path: frame.to_stata(path, write_index=False), 0.1),
    "sav": (lambda frame, path: pyreadstat.write_sav(frame.astype({"smoking": str}), path), 0.1),
    "xpt": (lambda frame, path: pyreadstat.write_xport(frame.astype({"smoking": str}), path), 0.1),
    "xlsx": (lambda frame, path: frame.to_excel(path, index=False), 0.1),
}


def row(name: str, make: Callable[[int], Study], suffix: str, largest: int, formats: str = "html,pdf,json") -> None:
    costs, in_python = [], []
    for rows in (2000, largest // 10, largest):
        frame, settings = make(rows)
        model = {"outcome": "sbp", "predictors": PREDICTORS, **settings}
        with tempfile.TemporaryDirectory() as scratch:
            path, config = Path(scratch, f"data.{suffix}"), Path(scratch, "job.yaml")
            WRITERS[suffix][0](frame, path)
            sections = {key: model[key] for key in ("variables", "period", "privacy") if key in model}
            keys = {key: value for key, value in model.items() if key not in sections}
            config.write_text(json.dumps({"data": {"path": path.name}, "model": keys, **sections}))
            costs.append(cost_of(COMMAND, "run", config, "--formats", formats))
        started = time.perf_counter()
        analyse(frame, **model)
        in_python.append(time.perf_counter() - started)
    small, tenth, full = costs
    print(
        f"| {name} | {small.seconds:.1f} s | {in_python[0]:.2f} s | {largest:,} | {full.seconds:.1f} s, "
        f"{full.megabytes:,.0f} MB | {in_python[2]:.1f} s | {full.seconds / tenth.seconds:.1f}, "
        f"{full.megabytes / tenth.megabytes:.1f} | {in_python[2] / in_python[1]:.1f} |",
        flush=True,
    )


def main(largest: int, only: str) -> None:
    analyse(table(100, RNG), outcome="sbp", predictors=PREDICTORS)
    print("| Feature | Command, 2,000 rows | `analyse` | Large: rows | Command | `analyse` ", end="")
    print("| Growth of command: time, memory | Growth of `analyse` |\n|---|" + "--:|" * 7)
    jobs = [(name, make, "csv", int(largest * share)) for name, (make, share) in MODELS.items()]
    jobs += [
        (f"From {suffix}", plain, suffix, int(largest * share)) for suffix, (_, share) in list(WRITERS.items())[1:]
    ]
    for job in [*jobs, ("Word output", plain, "csv", largest, "docx")]:
        if only.lower() in job[0].lower():
            row(*job)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000, sys.argv[2] if len(sys.argv) > 2 else "")
