"""How often the verdicts on a time to an event are right: survival_calibration.py [RUNS] [NAME]."""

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
from scipy.special import expit, log_ndtr

from benchmarks import misled
from report_pipeline.errors import ModelError

EFFECT = 0.5


@dataclass(frozen=True)
class Scenario:
    """Two groups, confounded by a normal `z`, and a skewed `w` that matters too. Times are in whole weeks."""

    sizes: tuple[int, ...] = (150, 400, 1000)
    base: float = -1.0
    exposed: float = 0.0
    """The log odds of being in the exposed group."""
    confounding: float = 0.8
    shape: Callable[[Any], Any] = lambda z: 0.6 * z
    effect: float = EFFECT
    late: float | None = None
    """The log ratio after `change_at` years, if it changes. The truth is then the one further from zero."""
    change_at: float = 0.8
    competing: float = 0.0
    leaving: float = 0.0
    """The chance that an exposed subject leaves shortly before an event."""
    centres: int = 0
    """Whole centres are exposed. Their subjects' times are tied by a copula, which leaves the ratio as it is."""
    unit: float = 1 / 52
    spoil: Callable[[pd.DataFrame], pd.DataFrame] = lambda frame: frame
    model: dict[str, Any] = field(default_factory=dict)

    def drawn(self, rng: np.random.Generator, n: int) -> pd.DataFrame:
        z, w, luck = rng.normal(size=n), rng.lognormal(0, 0.5, n), rng.normal(size=n)
        x, frame = rng.random(n) < expit(self.exposed + self.confounding * z), pd.DataFrame({"z": 50 + 10 * z, "w": w})
        if self.centres:
            frame["centre"] = centre = rng.integers(self.centres, size=n)
            x, luck = centre % 2 == 1, 0.1**0.5 * rng.normal(size=self.centres)[centre] + 0.9**0.5 * luck
        level = np.exp(self.base + self.shape(z) + 0.3 * (w - 1))
        time = -log_ndtr(luck) / (level * np.exp(self.effect * x))
        if self.late is not None:
            time += (time - self.change_at).clip(0) * np.expm1((self.effect - self.late) * x)
        left = np.where(x & (rng.random(n) < self.leaving), time * rng.uniform(0.5, 1, n), np.inf)
        other = rng.exponential(1 / self.competing, n) if self.competing else np.inf
        ends = pd.DataFrame({"Event": time, "Other": other, "Censored": np.minimum(rng.uniform(1, 3, n), left)})
        times, groups = np.ceil(ends.min(axis=1) / self.unit), np.where(x, "Exposed", "Control")
        return self.spoil(frame.assign(x=groups, y=times, state=ends.idxmin(axis=1)))


def _mistyped(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.assign(z=frame.z * np.where(frame.index < 3, 10, 1))


PLAIN = Scenario()
TRIAL = Scenario(confounding=0, model={"design": "randomised"})
HARMLESS = {
    "A cohort": PLAIN,
    "A trial": TRIAL,
    "A trial of no effect": replace(TRIAL, effect=0),
    "Every predictor interpreted": replace(PLAIN, model={"exposure": None}),
    "Times in quarters": replace(PLAIN, unit=0.25),
    "A risk of 5%": replace(PLAIN, base=-4, sizes=(1000, 3000)),
    "A competing event": replace(PLAIN, competing=0.4),
    "Sorted by time": replace(PLAIN, spoil=lambda frame: frame.sort_values("y", ignore_index=True)),
    "60 declared centres": replace(PLAIN, centres=60, sizes=(600, 1200), model={"cluster": "centre"}),
}
RISKY = {
    "5 to 40 events": replace(PLAIN, base=-3.5, sizes=(80, 150, 250, 400)),
    "A small exposed group": replace(PLAIN, base=-2, exposed=-3, sizes=(200, 400, 1000)),
    "A curved confounder": replace(PLAIN, shape=lambda z: np.maximum(2 * z, 0) - 0.5, exposed=-1),
    "3 values ten times too large": replace(PLAIN, spoil=_mistyped),
    "20 undeclared centres": replace(PLAIN, centres=20, sizes=(600, 1200)),
    "10 declared centres": replace(PLAIN, centres=10, sizes=(300, 600), model={"cluster": "centre"}),
    "32 declared centres": replace(PLAIN, centres=32, sizes=(300, 900), model={"cluster": "centre"}),
    "Hazards that cross": replace(TRIAL, effect=0.7, late=-0.7, sizes=(400, 1000)),
    "An effect that ends": replace(TRIAL, effect=0.9, late=0, sizes=(400, 1000)),
    "An effect that ends early": replace(TRIAL, effect=0.9, late=0, change_at=0.4, sizes=(400, 1000)),
    "An effect that ends late": replace(TRIAL, effect=0.9, late=0, change_at=1.3, sizes=(400, 1000)),
    "An effect that starts late": replace(TRIAL, effect=0, late=0.9, change_at=0.3, sizes=(400, 1000)),
    "An effect that is smaller and ends": replace(TRIAL, effect=-0.7, late=0, sizes=(400, 1000)),
    "An effect that halves": replace(TRIAL, effect=1, late=0.5, sizes=(400, 1000)),
    "The sick leave one arm": replace(TRIAL, leaving=0.35, sizes=(400, 1000)),
}


def rates(name: str, runs: int, seed: int = 0) -> misled.Rates:
    scenario, rng = (HARMLESS | RISKY)[name], misled.generator(name, seed)
    outcome = {"column": "y", "status": "state", "event": "Event", "competing": ["Other"] * bool(scenario.competing)}
    truth = max(scenario.effect, scenario.late or 0, key=abs)
    draws = ((scenario.drawn(rng, size), truth) for size in islice(cycle(scenario.sizes), runs))
    return misled.shares({"outcome": outcome, **scenario.model}, draws, ModelError)


if __name__ == "__main__":
    misled.print_table(HARMLESS | RISKY, rates)
