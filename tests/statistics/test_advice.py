"""Each warning's advice, followed as printed: the config runs, and the new interval covers or the report cautions."""

import html
import re

import numpy as np
import pandas as pd
import pytest
import yaml

from benchmarks.scenarios import basic, misleading
from benchmarks.scenarios.basic import Trial
from report_pipeline import analyse
from report_pipeline.narrative.report import narrate
from tests.statistics.judging import PREDICTORS, SAY

RUNS = 20
ABOUT_ROWS = ("moves_answer", "wild_value", "off_the_line", "narrows_interval")


def followed(frame, model, analysis):
    """The table and the model after doing the first thing that the worst warning advises."""
    worst = narrate(analysis._results).warnings[0]
    check = analysis._results.checks[worst.name]
    if check.reason in ABOUT_ROWS:
        return frame.drop(frame.index[np.array(check.measures["row_numbers"]) - 1]), model
    if not (code := re.search("<code>(.*?)</code>", str(SAY(worst.advice)))):
        return frame, model
    typed = html.unescape(code[1])
    if re.match(r"\w+: ", typed):
        return frame, model | yaml.safe_load(typed)
    outcome, predictors = model["outcome"], list(model["predictors"])
    for entry in yaml.safe_load(f"[{typed}]"):
        column = entry.get("column") if isinstance(entry, dict) else entry
        if column == outcome:
            outcome = entry
        elif entry in predictors:
            assert worst.name == "collinearity", "the advice repeats a term of the model"
            predictors.remove(entry)
        else:
            predictors = [*(other for other in predictors if other != column), entry]
    return frame, model | {"outcome": outcome, "predictors": predictors}


def covers(analysis, column, change):
    """Whether the first comparison for the column holds the true `change` between its two values."""
    effect = next(each for each in analysis.to_dict()["effects"] if each["predictor"] == column)["effects"][0]
    return effect["reported"]["ci_low"] <= change(effect) <= effect["reported"]["ci_high"]


def along(curve):
    return lambda effect: curve(effect["end"]) - curve(effect["start"])


def own(make, truth, **model):
    """A scenario whose true change for `x` is not simply a slope."""
    return lambda rng, n: Trial(pd.DataFrame(make(rng, n)), {"predictors": ["x"], **model}, ("x", truth))


def changed(make, **model):
    return lambda rng, n: Trial((trial := make(rng, n)).frame, trial.model | model, trial.truth)


def parabola(rng, n):
    x = rng.uniform(-2, 2, n)
    return {"x": x, "y": 0.6 * x**2 + rng.normal(size=n)}


def diminishing(rng, n):
    x = rng.lognormal(size=n)
    return {"x": x, "y": np.log(x) + rng.normal(0, 0.5, n)}


def simpson(rng, n):
    """Within each species y rises with x; between them it falls, and then stays level."""
    species = rng.integers(3, size=n)
    x = 3 * species + rng.normal(size=n)
    y = 0.5 * x - np.array([0, 5, 6.5])[species] + rng.normal(0, 0.5, n)
    return {"x": x, "y": y, "species": np.array(list("ABC"))[species]}


def elephants(rng, n):
    x = np.append(rng.lognormal(0, 2.2, n - 1), 5000)
    return {"x": x, "y": x**0.75 * rng.lognormal(0, 0.5, n)}


def crossing(rng, n):
    x, arm = rng.normal(size=n), rng.choice(["A", "B"], n)
    return {"x": x, "arm": arm, "y": np.where(arm == "A", x, -x) + rng.normal(size=n)}


def multiplied(rng, n):
    x, z = rng.uniform(0, 2, (2, n))
    return {"x": x, "z": z, "y": np.exp(0.5 * x + 0.5 * z + rng.normal(0, 0.05, n))}


def offset(rng, n):
    return {"x": rng.normal(50, 5, n), "y": rng.normal(100, 10, n)}


def gaps(rng, n):
    x, z = rng.normal(size=(2, n))
    y = x + z + rng.normal(size=n)
    return {"x": x, "z": np.where(y > 0.8, np.where(rng.random(n) < 0.7, np.nan, z), z), "y": y}


def restarting(rng, n):
    trial = misleading.centres(n // 3, (0.5,))(rng, n)
    site, patient = np.divmod(np.arange(n) // 3, 20)
    return Trial(trial.frame.assign(site=site, patient=patient), trial.model | {"id": "patient"}, trial.truth)


CASES = {
    "curved": (own(parabola, along(lambda x: 0.6 * x**2)), 200),
    "straight_in_logs": (own(diminishing, along(np.log)), 200),
    "curved_or_groups": (own(simpson, 0.5), 300),
    "interacts": (own(crossing, 1.0, predictors=["x", "arm"]), 200),
    "multiplies": (own(multiplied, 0.5, predictors=["x", "z"]), 200),
    "rests_on_no_intercept": (own(offset, 0.0, intercept=False), 100),
    "needs_logs": (own(elephants, along(lambda x: 0.75 * np.log(x))), 60),
    "moves_answer": (basic.mistyped("y"), 100),
    "off_the_line": (misleading.wrong_unit(10), 200),
    "narrows_interval": (misleading.wrong_unit(3), 40),
    "classical_too_narrow": (changed(basic.bow_tie, standard_errors="classical"), 200),
    "clusters_ignored": (changed(basic.clustered, standard_errors="hc3"), 40),
    "undeclared_groups": (misleading.visits(5, (0.5,)), 200),
    "drifts": (misleading.trend((0.5, 0.7)), 36),
    "ids_restart": (restarting, 300),
    "lopsided_try_log": (misleading.small_group(12, 1.0), 212),
    "severe": (basic.near_duplicate, 200),
    "many_differ": (own(gaps, 1.0, predictors=["x", "z"]), 300),
}


@pytest.mark.parametrize("reason", CASES)
def test_following_the_advice_does_not_mislead(reason):
    (make, rows), rng = CASES[reason], np.random.default_rng(1)
    seen, misled = set(), 0
    for _ in range(RUNS):
        trial = make(rng, rows)
        model = {"outcome": "y", "predictors": PREDICTORS, **trial.model}
        first = analyse(trial.frame, **model)
        if first.to_dict()["verdict"] == "sound":
            continue
        seen |= {check["reason"] for check in first.to_dict()["checks"].values()}
        frame, model = followed(trial.frame, model, first)
        second, (term, truth) = analyse(frame, **model), trial.truth
        change = truth if callable(truth) else along(lambda x, slope=truth: slope * x) if truth else lambda _: 0
        if term == "a" and "a" not in model["predictors"]:
            term = "twin"
        misled += second.to_dict()["verdict"] == "sound" and not covers(second, term.partition("[")[0], change)
    assert reason in seen
    assert misled <= 0.15 * RUNS
