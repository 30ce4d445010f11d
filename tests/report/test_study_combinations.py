"""Seeded random studies: any mixture of designs and further analyses gives a whole, clean report."""

import re

import numpy as np
import pandas as pd
import pytest

from report_pipeline import PipelineError, analyse
from report_pipeline.house_style import HouseStyle
from report_pipeline.narrative.report import narrate
from report_pipeline.narrative.sections import PARTS
from report_pipeline.render.figures import study_forest
from report_pipeline.render.html.layout import Layout
from report_pipeline.render.plain_data import to_json
from report_pipeline.render.tables_csv import csv_tables
from report_pipeline.render.text.wording import wording

SAY = wording(HouseStyle())
FURTHER = [part for part in PARTS["results"] if re.search("compare|second|sensit|subgr|predict", part.__module__)]


class Undrawn:
    """Makes a forest plot's words, which is quick, but not its picture."""

    for_screen = True

    def __init__(self):
        self.words = []

    def listed(self, plot):
        self.words += [f"{row.label} {row.n} {row.text}" for row in study_forest.forest(plot, SAY).rows]
        return []


def random_study(seed):
    rng = np.random.default_rng(seed)

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    n = pick(14, 40, 200)
    frame = pd.DataFrame(
        {"x": rng.lognormal(size=n), "z": rng.normal(size=n), "w": rng.uniform(1, 3, n), "day": range(n)}
    )
    for name, count in {"arm": pick(2, 2, 3), "sex": 2, "site": pick(3, 9), "centre": 8}.items():
        frame[name] = [f"{name}{code}" for code in rng.integers(count, size=n)]
    for name in ("y", "u", "v"):
        frame[name] = 30 + frame.z + pick(0, 2) * (frame.arm == "arm1") + pick(0, 1, 1, 1) * rng.normal(size=n)
    for name in ("u", "z", "sex"):
        frame[name] = frame[name].mask(rng.random(n) < pick(0, 0.15))
    exposure = pick("arm", "arm", "x", "x", None)
    x = {"column": "x", **pick({}, {}, {"transform": "log"}, {"spline": 3}, {"degree": 2})}
    moderator = pick(None, None, "sex", "z")
    predictors = ["arm", x, "z", "sex", *[{"interaction": [exposure or "arm", moderator]}] * bool(moderator)]
    settings = {
        "outcome": pick("y", {"column": "y", "transform": "log"}),
        "predictors": predictors,
        "exposure": exposure,
        "intercept": pick(True, True, True, False),
        "variables": {"y": pick({}, {"unit": "%", "better": "lower", "meaningful_difference": 1}), "v": {"unit": "g"}},
        "secondary_outcomes": pick(
            ["u"], ["u", {"column": "v", "transform": "log"}], ["z", {"column": "v", "predictors": ["arm", "x"]}]
        ),
        "compare": pick({"Crude": [exposure or "z"]}, {"Empty": [], "More": [*predictors, "w"], "Other": ["arm", "x"]}),
        "sensitivity": {
            "Some": {"where": [pick({"column": "x", "above": 1}, {"column": "arm", "not_equals": "arm0"})]},
            "Changed": pick({"outcome": "v"}, {"confidence": 0.9}, {"primary": None, "predictors": ["arm", "x"]}),
        },
        "predict": [{}],
        **pick(
            {},
            {},
            {"id": "centre"},
            {"weights": "w"},
            {"order_by": "day"},
            {"impute": {"times": 5}},
            {"survey": {"weights": "w", "psu": "centre"}},
        ),
    }
    if exposure:
        at = {moderator: {"sex": "sex1", "z": 0}[moderator]} if moderator else {}
        primary = {"compare": ["arm1", "arm0"] if exposure == "arm" else [1.5, 0.7], "at": at}
        settings |= {
            "subgroups": ["sex", "site"],
            "design": pick("randomised", "observational"),
            "primary": pick(None, primary),
        }
    try:
        return analyse(frame, **settings, privacy={"min_count": 0})
    except PipelineError:
        return None


@pytest.mark.parametrize("seed", range(20))
def test_any_study_is_worded_and_stored(seed):
    analysis = next(filter(None, (random_study(seed + 1000 * attempt) for attempt in range(20))))
    results, figures = analysis._results, Undrawn()
    narrative, layout = narrate(results), Layout(HouseStyle(), SAY, figures)
    page = layout.blocks([block for part in FURTHER for block in part(results, narrative)])
    text = " ".join([page.striptags(), *figures.words, SAY.plain([*narrative.support, *narrative.methods])])
    assert "Secondary outcomes" in text and not re.search(r"\b(nan|inf|None|Withheld)\b|Finding\(|Variable\(", text)
    assert to_json(stored := analysis.to_dict()) and "tables/sensitivity.csv" in csv_tables(stored)
