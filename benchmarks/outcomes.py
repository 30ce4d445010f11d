"""Each kind of outcome beside the linear report, and beside R Markdown: outcomes.py [linear|r] [REPEATS] [ROWS ...].

Costs are processor seconds of the whole command, which other work on the machine disturbs least.
"""

import json
import resource
import sys
import tempfile
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).absolute().parent.parent))

import numpy as np
import pandas as pd

from benchmarks.measure import COMMAND, PREDICTORS, cost_of, table

OUTCOMES = {
    "measurement": {"column": "y"},
    "binary": {"column": "y", "kind": "binary"},
    "count": {"column": "y", "kind": "count", "follow_up": "years"},
    "time_to_event": {"column": "y", "kind": "time_to_event", "status": "died"},
}
KINDS = list(OUTCOMES)[1:]
EXACT_TIMES = "time_to_event, all times distinct"


def drawn(kind: str, rows: int, rng: np.random.Generator) -> pd.DataFrame:
    frame = table(rows, rng)
    pressure = frame.pop("sbp")
    rate = np.exp(-1.2 + 0.03 * (frame.age - 55) + 0.3 * (frame.sex == "Male") + 0.02 * (frame.bmi - 28)).to_numpy()
    years = rng.uniform(1, 5, rows).round(2)
    if kind == "measurement":
        return frame.assign(y=pressure)
    if kind == "binary":
        return frame.assign(y=(rng.random(rows) < rate / (1 + rate)) * 1)
    if kind == "count":
        return frame.assign(y=rng.poisson(rate * years), years=years)
    time = rng.exponential(1 / rate)
    days = 365 * np.minimum(time, years)
    return frame.assign(y=days if kind == EXACT_TIMES else np.ceil(days).astype(int), died=(time < years) * 1)


def processor_cost(*command: object) -> tuple[float, float]:
    """Seconds, and megabytes at the peak."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    megabytes = cost_of(*command).megabytes
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, megabytes


def costs(kind: str, rows: int, beside_r: bool) -> list[tuple[float, float]]:
    """Of our report, and then of R's on the same file."""
    with tempfile.TemporaryDirectory() as scratch:
        data, config = Path(scratch, "data.csv"), Path(scratch, "job.yaml")
        drawn(kind, rows, np.random.default_rng()).to_csv(data, index=False)
        model = {"outcome": OUTCOMES[kind.partition(",")[0]], "predictors": PREDICTORS, "exposure": "sex"}
        config.write_text(json.dumps({"data": {"path": data.name}, "model": model}))
        if not beside_r:
            return [processor_cost(COMMAND, "run", config)]
        peer = Path(__file__).absolute().with_suffix(".Rmd")
        places = f'output_dir = "{scratch}", intermediates_dir = "{scratch}"'
        render = f'rmarkdown::render("{peer}", params = list(data = "{data}", kind = "{kind}"), {places})'
        return [processor_cost(COMMAND, "run", config, "--formats", "html"), processor_cost("Rscript", "-e", render)]


def main(beside_r: bool, repeats: int, sizes: list[int]) -> None:
    print(
        f"| Kind | Rows | report-pipeline | {'R Markdown | Times as fast' if beside_r else 'Linear | Times as long'} |"
    )
    print("|---|--:|--:|--:|--:|")
    for rows in sizes:
        linear = [] if beside_r else [costs("measurement", rows, False)[0] for _ in range(repeats)]
        for kind in KINDS if beside_r else [*KINDS, EXACT_TIMES]:
            ours, *others = zip(*(costs(kind, rows, beside_r) for _ in range(repeats)), strict=True)
            own, other = ([median(part) for part in zip(*side, strict=True)] for side in (ours, *(others or [linear])))
            cells = " | ".join(f"{seconds:.1f} s, {megabytes:,.0f} MB" for seconds, megabytes in (own, other))
            ratio = other[0] / own[0] if beside_r else own[0] / other[0]
            print(f"| {kind} | {rows:,} | {cells} | {ratio:.2f} |", flush=True)


if __name__ == "__main__":
    peer, repeats, *sizes = *sys.argv[1:], *("linear", "3")[len(sys.argv) - 1 :]
    main(peer == "r", int(repeats), list(map(int, sizes)) or [1000, 100_000 if peer == "r" else 1_000_000])
