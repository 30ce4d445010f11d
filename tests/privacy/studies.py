"""Synthetic studies of many shapes, and ways to look at everything that their reports hold."""

import re
from dataclasses import is_dataclass

import numpy as np
import pandas as pd

from report_pipeline import analyse
from report_pipeline.pipeline import render_report

HIDE = {"individuals": "hide"}
OPEN = {"min_count": 0}
SBP, AGE, CRP = 987.6543, 123.4567, 0.0123457
"""The marked subject's values, each beyond everyone else's."""
RARE = "Aardvark fever"


def patients(seed, count=200, rare=1, visits=1, gaps=0.0):
    """The first `rare` patients have the rare diagnosis, and the very first has the marked values."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "patient": [f"p{number}" for number in range(count)],
            "age": rng.uniform(20, 80, count).round(1),
            "crp": np.exp(rng.normal(0.5, 1, count)).round(2) + 0.05,
            "sex": rng.choice(["F", "M"], count),
            "arm": rng.choice(["Drug", "Placebo"], count),
            "dx": rng.choice(["Asthma", "COPD", "Gout"], count, p=[0.5, 0.3, 0.2]),
            "rare": (np.arange(count) < rare).astype(float),
            "w": rng.uniform(0.5, 3, count),
        }
    )
    frame.loc[: rare - 1, "dx"] = RARE
    frame["flag"] = np.where(frame["rare"], "Yes", "No")
    frame = frame.loc[frame.index.repeat(visits)].reset_index(drop=True)
    frame["week"] = np.tile(np.arange(visits) * 4.0, count)
    usual = 100 + 0.5 * frame["age"] + 6 * (frame["dx"] == "COPD") - 5 * (frame["arm"] == "Drug")
    frame["sbp"] = (usual + rng.normal(0, 8, len(frame))).round(1)
    frame["pain"] = rng.normal(5, 1, len(frame)).round(1)
    frame.loc[: visits - 1, ["sbp", "age", "crp"]] = SBP, AGE, CRP
    frame.loc[(rng.random(len(frame)) < gaps) & (frame.index >= rare * visits), "sbp"] = np.nan
    return frame


MATTERS = {"sbp": {"meaningful_difference": 5, "better": "lower"}}
EXTRAS = {
    "secondary_outcomes": ["pain"],
    "sensitivity": {"Young": {"where": [{"column": "age", "below": 50}]}, "Plain": {"standard_errors": "classical"}},
    "subgroups": ["sex", "dx"],
}
SHAPES = {
    "line": ({}, {"predictors": ["age"], "predict": [{"age": 50}], "variables": MATTERS}),
    "crowd": ({"count": 4000}, {"predictors": ["age", "dx"], "exposure": "age", "survey": {"weights": "w"}}),
    "few": ({"count": 7}, {"predictors": ["age"]}),
    "spline": (
        {},
        {
            "predictors": [{"column": "age", "spline": 3}, "dx"],
            "predict": [{"age": 50, "dx": RARE}],
            "variables": MATTERS,
        },
    ),
    "skewed": ({}, {"predictors": [{"column": "crp", "degree": 2}, "sex"], "exposure": "crp"}),
    "levels": (
        {"gaps": 0.01},
        {"predictors": ["dx", "age", "sex"], "exposure": "dx", "compare": {"Crude": ["dx"]}, "variables": MATTERS},
    ),
    "lone factor": ({}, {"predictors": ["dx"]}),
    "logged": (
        {},
        {"outcome": {"column": "sbp", "transform": "log"}, "predictors": ["dx", "age"], "variables": MATTERS},
    ),
    "two levels": ({}, {"predictors": ["flag"], "exposure": "flag", **EXTRAS, "subgroups": ["sex"]}),
    "funnel": ({}, {"predictors": ["dx", "age"], "exposure": "dx", "variables": {"dx": {"reference": "overall"}}}),
    "funnel of two": ({}, {"predictors": ["flag", "age"], "variables": {"flag": {"reference": "overall"}}}),
    "two values": ({}, {"predictors": ["rare", "age"]}),
    "declared": ({}, {"predictors": ["dx", "age"], "exposure": "dx", "primary": {"compare": [RARE, "Gout"]}}),
    "interaction": ({"rare": 3}, {"predictors": ["age", "dx", {"interaction": ["age", "dx"]}], "exposure": "age"}),
    "trial": (
        {"gaps": 0.02, "rare": 4},
        {"predictors": ["arm", "age", "dx"], "exposure": "arm", "design": "randomised", **EXTRAS},
    ),
    "small arm": ({"gaps": 0.1, "rare": 2}, {"predictors": ["dx", "sex"], "exposure": "dx", "design": "randomised"}),
    "visits": (
        {"count": 60, "visits": 6},
        {"predictors": ["arm", "week", "dx", {"interaction": ["arm", "week"]}], "exposure": "arm", "id": "patient"},
    ),
    "imputed": ({"gaps": 0.1}, {"predictors": ["dx", "age"], "exposure": "dx", "impute": {"times": 5}}),
    "four": ({"count": 4}, {"predictors": ["age"]}),
    "four with visits": ({"count": 4, "visits": 8}, {"predictors": ["week", "dx"], "id": "patient"}),
}


def analysed(shape, privacy, seed=1):
    data, settings = SHAPES[shape]
    return analyse(patients(seed, **data), **{"outcome": "sbp", **settings}, privacy=privacy)


def rendered(analysis, formats=("html", "json")):
    return render_report(analysis._results, analysis._style, formats)


def page_text(analysis):
    return text_of(rendered(analysis).files["report.html"])


def text_of(html):
    bare = re.sub(r"(?s)<(style|svg)\b.*?</\1>|<[^>]+>", " ", html.decode())
    return " ".join(bare.split())


def leaves(value, path=""):
    """Every number and text in a record, those in the pictures' arrays too, each with where it lies."""
    if is_dataclass(value):
        value = vars(value)
    if isinstance(value, dict):
        for key, item in value.items():
            yield path, key
            yield from leaves(item, f"{path}/{key}")
    elif isinstance(value, tuple | list | np.ndarray):
        for item in value.ravel().tolist() if isinstance(value, np.ndarray) else value:
            yield from leaves(item, path)
    else:
        yield path, value
