"""Time and peak memory of a whole command, and the tables that the benchmarks feed it."""

import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event, Thread

import numpy as np
import pandas as pd
import psutil

from config.data.make_synthetic import clinic

COMMAND = str(Path(sys.executable).with_name("report-pipeline"))
PREDICTORS = ["age", "bmi", "sodium", "sex", "smoking"]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    """The peak of resident memory, summed over the command's processes."""


def cost_of(*command: object, status: int = 0) -> Cost:
    started, finished, peaks = time.perf_counter(), Event(), [0]
    process = psutil.Popen([str(word) for word in command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)

    def watch() -> None:
        while not finished.wait(0.05):
            with suppress(psutil.Error):
                peaks.append(sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))

    Thread(target=watch, daemon=True).start()
    said = process.communicate()[1]
    finished.set()
    if process.returncode != status:
        raise SystemExit(f"{command} ended with status {process.returncode}:\n{said.decode()}")
    return Cost(time.perf_counter() - started, max(peaks) / 1e6)


def table(rows: int, rng: np.random.Generator) -> pd.DataFrame:
    frame = clinic(rows, rng)
    return frame.assign(smoking=pd.Categorical.from_codes(frame.smoking, ["Never", "Former", "Current"]))
