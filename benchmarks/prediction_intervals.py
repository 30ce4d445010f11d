"""How often 95% prediction intervals hold a new row, at both ends of a predictor: prediction_intervals.py [RUNS]"""

import sys

import numpy as np
import pandas as pd
from scipy import stats

from report_pipeline import analyse

NORMAL, SKEWED = stats.norm(), stats.lognorm(0.7, loc=-np.exp(0.7**2 / 2))
# The residual SD at x from 0 to 10, and the errors' shape.
SCENARIOS = {
    "Even": (lambda x: 2 + 0 * x, NORMAL),
    "Even, skewed": (lambda x: 2 + 0 * x, SKEWED),
    "Fan": (lambda x: 0.5 + 0.5 * x, NORMAL),
    "Fan, skewed": (lambda x: 0.5 + 0.5 * x, SKEWED),
    "Fan, steep": (lambda x: np.exp(0.25 * x), NORMAL),
    "Fan, slight": (lambda x: 2 + 0.1 * x, NORMAL),
    "Bow tie": (lambda x: 1 + 0.5 * np.abs(x - 5), NORMAL),
}
ENDS = np.array([0.5, 9.5])


def coverage(name, rows, runs):
    """At the low and the high end, for the reported interval and then the classical one. The truth is known."""
    spread, errors = SCENARIOS[name]
    random, covered = np.random.default_rng(rows), []
    for _ in range(runs):
        frame = pd.DataFrame({"x": random.uniform(0, 10, rows), "z": random.normal(size=rows)})
        frame["group"] = random.choice(["a", "b", "c"], rows)
        frame["y"] = 20 + frame.x + 2 * frame.z + spread(frame.x) * errors.rvs(rows, random_state=random)
        cases = [{"x": x, "z": 0} for x in ENDS]
        found = pd.DataFrame(
            analyse(frame, outcome="y", predictors=["x", "z", "group"], predict=cases).to_dict()["predictions"]
        )
        below = errors.cdf(
            (found[["pi_low", "classical_pi_low", "pi_high", "classical_pi_high"]].T - 20 - ENDS) / spread(ENDS)
        )
        covered.append((below[2:] - below[:2]).ravel())
    return np.mean(covered, axis=0)


if __name__ == "__main__":
    print(
        "| Scatter | Rows | Low end | High end | Classical, low end | Classical, high end |\n|---|--:|--:|--:|--:|--:|"
    )
    for scenario in SCENARIOS:
        for size in (50, 200, 1000):
            shares = coverage(scenario, size, int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
            print(f"| {scenario} | {size:,} | " + " | ".join(f"{share:.1%}" for share in shares) + " |", flush=True)
