"""Ways to get the checks' verdicts on a table, with their sentences rendered on the way."""

import numpy as np

from benchmarks.scenarios import basic
from report_pipeline import analyse
from report_pipeline.house_style import HouseStyle
from report_pipeline.narrative.report import narrate
from report_pipeline.render.text.wording import wording

PREDICTORS = ["a", "b", "c", "group"]
SAY = wording(HouseStyle())


def base(n=300, seed=0):
    frame = basic.clean(np.random.default_rng(seed), n).frame
    return frame.assign(y=frame.y - frame.y.mean())


def judged(frame, **settings):
    """Each check as in results.json, with its sentences under `words`."""
    analysis = analyse(frame, **{"outcome": "y", "predictors": PREDICTORS, "privacy": {"min_count": 0}, **settings})
    checks = analysis.to_dict()["checks"]
    for name, check in narrate(analysis._results).checks.items():
        assert check.verdict != "warning" or SAY(check.advice)
        checks[name]["words"] = words = SAY.plain([check.brief, check.detail, check.advice])
        assert words.endswith(".") and "None" not in words and " ." not in words
    return checks


def verdicts(frame, **settings):
    return {name: check["verdict"] for name, check in judged(frame, **settings).items()}


def warnings(frame, **settings):
    return {name: check["reason"] for name, check in judged(frame, **settings).items() if check["verdict"] == "warning"}
