"""Coverage under imputation and survey designs, against known truth: design_coverage.py [RUNS] [NAME ...]"""

import sys
from functools import partial

import numpy as np
import pandas as pd
from scipy import special

from report_pipeline import analyse

ERRORS = {
    "normal": lambda noise, x: 1.5 * noise,
    "skewed": lambda noise, x: np.exp(0.8 * noise),
    "fan": lambda noise, x: noise * np.exp(0.4 * (x - x.mean()) / x.std()),
}
# By name: the outcome's mean, the predictors beside z, a coefficient with its truth, and the incomplete column.
SHAPES = {
    "line": (lambda d: d.x, ["x"], "x", 1, "x"),
    "lognormal": (lambda d: d.x, ["x"], "x", 1, "x"),
    "curve": (lambda d: d.x + 0.5 * d.x**2, [{"column": "x", "degree": 2}], "x^2", 0.5, "x"),
    "by group": (lambda d: d.x * (0.5 + (d.g == "b")), ["x", "g", {"interaction": ["x", "g"]}], "x:g[b]", 1, "x"),
    "by number": (lambda d: d.x * (0.5 + 0.7 * d.z), ["x", {"interaction": ["x", "z"]}], "x:z", 0.7, "x"),
    "factor": (lambda d: d.x, ["x"], "x[c]", 2, "x"),
    "outcome": (lambda d: d.x, ["x"], "x", 1, "y"),
}


def imputed(random, shape, errors, rows):
    """30% of a column is missing: of x where the outcome is high, or of the outcome where x is."""
    mean, predictors, term, truth, gappy = SHAPES[shape]
    z, own, noise = random.normal(size=(3, rows))
    codes = (np.outer(z, [0, 0.5, 1]) + random.gumbel(size=(rows, 3))).argmax(axis=1)
    x = {"lognormal": np.exp(0.3 * z + 0.6 * own), "factor": codes}.get(shape, 0.5 * z + own)
    frame = pd.DataFrame({"z": z, "x": x, "g": random.choice(["a", "b"], rows)})
    frame["y"] = mean(frame) + z + ERRORS[errors](noise, x)
    cause = (frame["x" if gappy == "y" else "y"].rank(pct=True) - 0.5) * 12**0.5
    if shape == "factor":
        frame["x"] = np.array(["a", "b", "c"])[codes]
    frame[gappy] = frame[gappy].mask(random.random(rows) < special.expit(1.5 * cause - 1.22))
    return frame, {"predictors": ["z", *predictors], "impute": {"times": 20}}, term, truth


def survey(random):
    """15 strata of 2 PSUs that differ in level and slope. Rows above the line at high x are sampled more often."""
    psu = np.repeat(np.arange(30), 120)
    x, noise = random.normal(size=(2, len(psu))) + 0.3 * random.normal(size=(2, 30))[:, psu]
    chance = np.where(x * noise > 0, 0.5, 0.15)
    frame = pd.DataFrame({"x": x, "y": x * (1 + 0.2 * random.normal(size=30)[psu]) + noise, "psu": psu % 2})
    frame = frame.assign(stratum=psu // 2, w=1 / chance)[random.random(len(psu)) < chance]
    return frame, {"predictors": ["x"], "survey": {"weights": "w", "strata": "stratum", "psu": "psu"}}, "x", 1


def survey_without_psus(random):
    x, noise = random.normal(size=(2, 1000))
    chance = special.expit(noise * x - 1).clip(0.05)
    frame = pd.DataFrame({"x": x, "y": x + noise, "w": 1 / chance})[random.random(1000) < chance]
    return frame, {"predictors": ["x"], "survey": {"weights": "w"}}, "x", 1


def study(scenario, runs):
    """Coverage, and how often the report is sound though its interval misses."""
    random, found = np.random.default_rng(1), []
    for _ in range(runs):
        frame, model, term, truth = scenario(random)
        results = analyse(frame, outcome="y", exposure="x", **model).to_dict()
        (interval,) = (one["reported"] for one in results["coefficients"] if one["term"] == term)
        covered = interval["ci_low"] <= truth <= interval["ci_high"]
        found.append((covered, not covered and results["verdict"] == "sound"))
    return np.mean(found, axis=0)


if __name__ == "__main__":
    runs, columns = int(sys.argv[1]) if len(sys.argv) > 1 else 300, (("normal", 300), ("skewed", 1000), ("fan", 1000))
    rows = {shape: [partial(imputed, shape=shape, errors=it, rows=n) for it, n in columns] for shape in SHAPES}
    rows |= {scenario.__name__: [scenario] for scenario in (survey, survey_without_psus)}
    for name in sys.argv[2:] or rows:
        print(
            f"| {name} |", *("{:.0%} ({:.0%}) |".format(*study(scenario, runs)) for scenario in rows[name]), flush=True
        )
