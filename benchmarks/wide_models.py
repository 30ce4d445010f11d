"""The costliest models at a million rows, in alternation with another checkout: wide_models.py CHECKOUT [REPEATS]."""

import json
import sys
import tempfile
from pathlib import Path
from statistics import median

ROOT = Path(__file__).absolute().parent.parent
sys.path.insert(0, str(ROOT))

import pyarrow as pa  # noqa: E402
import pyarrow.csv  # noqa: E402

from benchmarks.features import MODELS  # noqa: E402
from benchmarks.measure import COMMAND, PREDICTORS, Cost, cost_of  # noqa: E402

NAMES = ("200 predictors", "A 100-level factor", "Splines and an interaction")


def prepare(name: str, folder: Path) -> Path:
    frame, settings = MODELS[name][0](1_000_000)
    # pandas would take minutes to write 200 columns.
    pyarrow.csv.write_csv(pa.Table.from_pandas(frame), folder / "data.csv")
    model = {"outcome": "sbp", "predictors": PREDICTORS, **settings}
    (folder / "job.yaml").write_text(json.dumps({"data": {"path": "data.csv"}, "model": model}))
    return folder / "job.yaml"


def cost(checkout: Path, config: Path) -> Cost:
    with tempfile.TemporaryDirectory() as out:
        return cost_of("env", f"PYTHONPATH={checkout}", COMMAND, "run", config, "--out", out)


def main(other: Path, repeats: int) -> None:
    print("| Model | This checkout | The other | Times as fast |\n|---|--:|--:|--:|")
    for name in NAMES:
        with tempfile.TemporaryDirectory() as scratch:
            config = prepare(name, Path(scratch))
            pairs = [(cost(ROOT, config), cost(other, config)) for _ in range(repeats)]
        sides = (
            f"{median(one.seconds for one in side):.1f} s, {median(one.megabytes for one in side):,.0f} MB"
            for side in zip(*pairs, strict=True)
        )
        speed = median(theirs.seconds / ours.seconds for ours, theirs in pairs)
        print(f"| {name} | {' | '.join(sides)} | {speed:.1f} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute(), int(sys.argv[2]) if len(sys.argv) > 2 else 3)
