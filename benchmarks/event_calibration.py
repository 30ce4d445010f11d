"""How often the verdicts on a yes-or-no outcome or a count are right: event_calibration.py [RUNS] [NAME].

The answer judged is the one on page one: a risk difference or a rate ratio, whose truth is that of the rows drawn.
"""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import cycle, islice
from pathlib import Path
from typing import Any

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
sys.path.insert(0, str(Path(__file__).parent.parent))

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks import misled
from report_pipeline.errors import DataError, ModelError

EFFECT = 0.5


@dataclass(frozen=True)
class Scenario:
    """Two groups, confounded by a normal `z`, and a skewed `w` that matters too."""

    kind: str = "binary"
    sizes: tuple[int, ...] = (200, 500, 2000)
    base: float = -1.0
    exposed: float = 0.0
    """The log odds of being in the exposed group."""
    shape: Callable[[Any], Any] = lambda z: 0.6 * z
    frailty: float = 0.0
    """The variance of a gamma factor on each row's rate."""
    centres: int = 0
    """Whole centres are exposed, and differ from one another."""
    spoil: Callable[[pd.DataFrame], pd.DataFrame] = lambda frame: frame
    model: dict[str, Any] = field(default_factory=dict)

    def drawn(self, rng: np.random.Generator, n: int) -> tuple[pd.DataFrame, float]:
        z, w, years = rng.normal(size=n), rng.lognormal(0, 0.5, n), rng.uniform(0.5, 3, n)
        x, level = rng.random(n) < expit(self.exposed + 0.8 * z), self.base + self.shape(z) + 0.3 * (w - 1)
        frame = pd.DataFrame({"z": 50 + 10 * z, "w": w, "years": years})
        shifts = np.zeros((1, 1))
        if self.centres:
            frame["centre"] = rng.integers(self.centres, size=n)
            x, own = frame["centre"].to_numpy() % 2 == 1, rng.normal(0, 0.5, self.centres)[frame["centre"]]
            shifts = 0.5 * np.sqrt(2) * np.polynomial.hermite.hermgauss(9)[0][:, None]
        drawn = level + EFFECT * x + (own if self.centres else 0)
        frame["x"] = np.where(x, "Exposed", "Control")
        if self.kind == "count":
            factor = rng.gamma(1 / self.frailty, self.frailty, n) if self.frailty else 1
            return self.spoil(frame.assign(y=rng.poisson(np.exp(drawn) * years * factor))), EFFECT
        differences = (expit(level + shifts + EFFECT) - expit(level + shifts)).mean(axis=1)
        truth = np.average(differences, weights=np.polynomial.hermite.hermgauss(len(shifts))[1])
        return self.spoil(frame.assign(y=(rng.random(n) < expit(drawn)) * 1)), float(truth)


def _mistyped(column: str, rows: int, factor: float) -> Callable[[pd.DataFrame], pd.DataFrame]:
    def spoil(frame: pd.DataFrame) -> pd.DataFrame:
        frame.loc[frame.index[frame[column] > 0][:rows], column] *= factor
        return frame

    return spoil


BINARY, COUNT = Scenario(), Scenario("count", sizes=(150, 500, 2000))
HARMLESS = {
    "Binary": BINARY,
    "Binary, a risk of 3%": replace(BINARY, base=-4, sizes=(1500, 5000)),
    "Binary, a risk of 90%": replace(BINARY, base=2, sizes=(400, 2000)),
    "Binary, sorted by outcome": replace(BINARY, spoil=lambda frame: frame.sort_values("y", ignore_index=True)),
    "Binary, 40 declared centres": replace(BINARY, centres=40, sizes=(600, 2000), model={"cluster": "centre"}),
    "Count": COUNT,
    "Count, overdispersed": replace(COUNT, frailty=0.7),
    "Count, overdispersed, 10 events a row": replace(COUNT, frailty=0.5, base=1.5),
}
RISKY = {
    "Binary, 5 to 40 events": replace(BINARY, base=-3, sizes=(80, 150, 250, 450)),
    "Binary, a small exposed group": replace(BINARY, base=-2, exposed=-3, sizes=(200, 400, 1000)),
    "Binary, a curved confounder": replace(BINARY, shape=lambda z: np.maximum(2 * z, 0) - 0.5, exposed=-1),
    "Binary, 3 values ten times too large": replace(BINARY, spoil=_mistyped("z", 3, 10)),
    "Binary, 20 undeclared centres": replace(BINARY, centres=20, sizes=(600, 2000)),
    "Count, 5 to 40 events": replace(COUNT, base=-3.5, sizes=(80, 150, 250, 450), frailty=0.7),
    "Count, very overdispersed": replace(COUNT, base=0.5, frailty=3, sizes=(60, 150, 500)),
    "Count, a small exposed group": replace(COUNT, exposed=-3, frailty=1, sizes=(200, 400, 1000)),
    "Count, classical errors": replace(COUNT, frailty=0.7, model={"standard_errors": "classical"}),
    "Count, a curved confounder": replace(COUNT, shape=lambda z: np.minimum(1.5 * z, 0), frailty=0.3),
    "Count, one a hundred times too large": replace(COUNT, spoil=_mistyped("y", 1, 100), frailty=0.3),
    "Count, 20 undeclared centres": replace(COUNT, centres=20, sizes=(600, 2000)),
}


def rates(name: str, runs: int, seed: int = 0) -> misled.Rates:
    scenario, rng = (HARMLESS | RISKY)[name], misled.generator(name, seed)
    outcome = {"column": "y", "kind": scenario.kind, "follow_up": "years" if scenario.kind == "count" else None}
    draws = (scenario.drawn(rng, size) for size in islice(cycle(scenario.sizes), runs))
    return misled.shares({"outcome": outcome, **scenario.model}, draws, DataError, ModelError)


if __name__ == "__main__":
    misled.print_table(HARMLESS | RISKY, rates)
