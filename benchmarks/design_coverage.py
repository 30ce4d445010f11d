"""Coverage and bias under imputation and survey designs, against known truth: design_coverage.py [RUNS] [NAME ...]"""

import sys

import numpy as np
import pandas as pd
from scipy import special

from report_pipeline import analyse

ROWS = 300
IMPUTE = {"times": 20}


def with_gaps(frame, column, random):
    """Remove 30% of a column at random given the outcome, which biases the complete cases."""
    z = (frame.y.rank() - len(frame) / 2) / len(frame) * 12**0.5
    return frame.assign(**{column: frame[column].mask(random.random(len(frame)) < special.expit(1.5 * z - 1.22))})


def predictors(random):
    z = random.normal(size=ROWS)
    return pd.DataFrame({"z": z, "x": 0.5 * z + random.normal(size=ROWS), "noise": random.normal(size=ROWS)})


def line(random):
    frame = predictors(random).assign(y=lambda d: d.x + d.z + 1.5 * d.noise)
    return with_gaps(frame, "x", random), {"predictors": ["x", "z"], "impute": IMPUTE}, "x", 1


def skewed(random):
    frame = predictors(random).assign(x=lambda d: np.exp(0.6 * d.x), y=lambda d: d.x + d.z + 1.5 * d.noise)
    return with_gaps(frame, "x", random), {"predictors": ["x", "z"], "impute": IMPUTE}, "x", 1


def logged(random):
    frame = predictors(random).assign(y=lambda d: d.x + d.z + 1.5 * d.noise, x=lambda d: np.exp(d.x))
    model = {"predictors": [{"column": "x", "transform": "log"}, "z"], "impute": IMPUTE}
    return with_gaps(frame, "x", random), model, "log(x)", 1


def curve(random):
    frame = predictors(random).assign(y=lambda d: d.x + 0.5 * d.x**2 + d.z + 1.5 * d.noise)
    return (
        with_gaps(frame, "x", random),
        {"predictors": [{"column": "x", "degree": 2}, "z"], "impute": IMPUTE},
        "x^2",
        0.5,
    )


def interaction(random):
    frame = predictors(random).assign(g=random.choice(["a", "b"], ROWS))
    frame["y"] = frame.x * (0.5 + (frame.g == "b")) + frame.z + 1.5 * frame.noise
    model = {"predictors": ["x", "z", "g", {"interaction": ["x", "g"]}], "impute": IMPUTE}
    return with_gaps(frame, "x", random), model, "x:g[b]", 1


def categorical(random):
    frame = predictors(random)
    codes = (np.outer(frame.z, [0, 0.5, 1]) + random.gumbel(size=(ROWS, 3))).argmax(axis=1)
    frame = frame.assign(x=np.array(["a", "b", "c"])[codes], y=codes + frame.z + 1.5 * frame.noise)
    return with_gaps(frame, "x", random), {"predictors": ["x", "z"], "impute": IMPUTE}, "x[c]", 2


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


SCENARIOS = (line, skewed, logged, curve, interaction, categorical, survey, survey_without_psus)


def study(scenario, runs):
    """Coverage and bias in standard errors; then the same with neither `impute` nor `survey`."""
    random, found = np.random.default_rng(1), []
    for _ in range(runs):
        frame, model, term, truth = scenario(random)
        for settings in (model, {"predictors": model["predictors"]}):
            coefficients = analyse(frame, outcome="y", exposure="x", **settings).to_dict()["coefficients"]
            (one,) = (coefficient for coefficient in coefficients if coefficient["term"] == term)
            interval = one["reported"]
            found.append(
                (interval["ci_low"] <= truth <= interval["ci_high"], one["estimate"] - truth, interval["std_error"])
            )
    means = np.reshape(found, (runs, 2, 3)).mean(axis=0)
    return [(covered, bias / std_error) for covered, bias, std_error in means]


if __name__ == "__main__":
    print("| Scenario | Covers | Bias in SEs | Without the key: covers | Bias in SEs |\n|---|--:|--:|--:|--:|")
    for scenario in (each for each in SCENARIOS if each.__name__ in (sys.argv[2:] or [each.__name__])):
        figures = study(scenario, int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
        print(f"| {scenario.__name__} |", *(f"{covered:.1%} | {bias:+.2f} |" for covered, bias in figures), flush=True)
