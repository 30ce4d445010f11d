"""Seeded small studies that cross each kind of outcome with each question, design and further analysis."""

import html
import re
from dataclasses import replace

import numpy as np
import pandas as pd

from report_pipeline.house_style import HouseStyle
from report_pipeline.narrative.overlays import overlays
from report_pipeline.narrative.report import narrate
from report_pipeline.narrative.sections import front, sections
from report_pipeline.render.figures import main_figures, study_forest
from report_pipeline.render.figures.figure_set import PlacedPicture
from report_pipeline.render.html.layout import Layout
from report_pipeline.render.text.wording import wording

OUTCOMES = {
    "measurement": {"column": "score"},
    "logged": {"column": "crp", "transform": "log"},
    "binary": {"column": "ill"},
    "count": {"column": "fits", "kind": "count", "follow_up": "weeks"},
    "survival": {"column": "days", "kind": "time_to_event", "status": "state", "event": "Died"},
}
NOT_FOR = {
    "binary": {"weights", "time"},
    "count": {"weights", "time"},
    "survival": {"survey", "weights", "impute", "time", "differs_by", "overall"},
}
BY_SEX = ["arm", "sex", "age", {"interaction": ["arm", "sex"]}]
QUESTIONS = {
    "none": {"predictors": []},
    "several": {"predictors": ["arm", "age", "stage"]},
    "two arms": {"predictors": ["arm", "age"], "exposure": "arm"},
    "trial": {"predictors": ["arm", "age"], "exposure": "arm", "design": "randomised"},
    "slope": {"predictors": ["age", "arm"], "exposure": "age"},
    "interaction": {"predictors": BY_SEX, "exposure": "arm"},
    "spline": {"predictors": [{"column": "age", "spline": 3}, "arm"], "exposure": "age"},
    "ordered": {"predictors": ["stage", "age"], "exposure": "stage"},
    "differs_by": {
        "predictors": BY_SEX,
        "exposure": "arm",
        "primary": {"compare": ["Drug", "Control"], "differs_by": {"sex": ["Male", "Female"]}},
    },
    "overall": {"predictors": ["clinic", "age"], "exposure": "clinic"},
}
DESIGNS = {
    "plain": {},
    "id": {"id": "patient"},
    "cluster": {"cluster": "ward"},
    "survey": {"survey": {"weights": "w", "psu": "ward"}},
    "weights": {"weights": "w"},
    "impute": {"impute": {"times": 5}},
    "time": {"id": "patient", "time": "visit"},
}


def table(rng, count, visits):
    def each(values):
        return np.repeat(values, visits)

    def one_of(*levels):
        return each(rng.choice(levels, count))

    n = count * visits
    frame = pd.DataFrame(
        {
            "patient": each([f"P{number}" for number in range(count)]),
            "visit": np.tile(["V1", "V2", "V3"][:visits], count),
            "arm": one_of("Control", "Drug"),
            "sex": one_of("Female", "Male"),
            "stage": one_of("I", "II", "III"),
            "clinic": one_of(*(f"Clinic {name}" for name in "ABCDEF")),
            "ward": one_of(*(f"W{number}" for number in range(32))),
            "age": each(rng.normal(60, 9, count).round(1)),
            "w": each(rng.uniform(1, 3, count)),
            "weeks": rng.uniform(4, 12, n).round(1),
            "seen": pd.Timestamp("2025-01-01") + pd.to_timedelta(rng.integers(365, size=n), "D"),
        }
    )
    risk = rng.choice([0, -0.8]) * (frame.arm == "Drug") + 0.03 * (frame.age - 60) + each(rng.normal(0, 0.2, count))
    frame["score"] = (50 + 6 * risk + rng.normal(0, 5, n)).round(1)
    frame["crp"] = np.exp(1 + 0.5 * risk + rng.normal(0, 0.5, n)).round(2)
    frame["ill"] = np.where(rng.logistic(size=n) < risk + rng.choice([-2.5, -0.5, -0.5]), "yes", "no")
    frame["fits"] = rng.poisson(0.2 * frame.weeks * np.exp(risk))
    died, left = rng.exponential(400 / np.exp(risk)), rng.uniform(100, 900, n)
    frame["days"], frame["state"] = np.ceil(np.minimum(died, left)), np.where(died < left, "Died", "Alive")
    return frame if visits > 1 else frame.drop(columns=["patient", "visit"])


def crossed(seed):
    """A name, a table and the settings for `analyse`."""
    rng = np.random.default_rng(seed)

    def pick(choices):
        listed = list(choices)
        return listed[rng.integers(len(listed))]

    kind, question = list(OUTCOMES)[seed % 5], list(QUESTIONS)[seed // 5 % 10]
    question = "trial" if question in NOT_FOR.get(kind, ()) else question
    design = pick(name for name in DESIGNS if name not in NOT_FOR.get(kind, ()))
    others = [OUTCOMES[name] for name in OUTCOMES if name != kind and not {design, question} & NOT_FOR.get(name, set())]
    frame = table(rng, pick([60, 250, 250]), 3 if design in ("id", "time") else 1)
    if design == "impute" or rng.random() < 0.3:
        frame["age"] = frame["age"].mask(rng.random(len(frame)) < 0.08)
    settings = {"outcome": OUTCOMES[kind], **QUESTIONS[question], **DESIGNS[design]}
    further = {
        "secondary_outcomes": [other for other in others if rng.random() < 0.7],
        "sensitivity": {
            "Older": {"where": [{"column": "age", "above": 52}]},
            "Other": {"outcome": pick(others)},
        },
        "compare": {"Smaller": settings["predictors"][:1], "Larger": [*settings["predictors"], "w"]},
        **({"subgroups": ["sex", "stage"][: 1 + (question != "ordered")]} if "exposure" in settings else {}),
        **({} if kind == "survival" else {"predict": [{}], "period": {"column": "seen", "every": "quarter"}}),
    }
    settings |= {key: value for key, value in further.items() if rng.random() < 0.45}
    settings["variables"] = {"score": {"unit": "points"}, "age": {"unit": "years"}, "days": {"unit": "days"}}
    if question == "ordered":
        settings["variables"]["stage"] = {"levels": ["I", "II", "III"], "ordered": True}
    if question == "overall":
        settings["variables"]["clinic"] = {"reference": "overall"}
    settings["privacy"] = {"individuals": pick(["show", "hide"])}
    return f"{kind}, {question}, {design}, {settings['privacy']['individuals']}", frame, settings


class Undrawn:
    """Stands in for the figures and the page's size. A forest plot's words are kept, but nothing is drawn."""

    for_screen = True

    def __init__(self, results, narrative, say):
        self.context, self.words = (results, narrative, say), []

    def __getattr__(self, name):
        return lambda *_: PlacedPicture("", name, 1, 1)

    def _keep(self, plot):
        self.words += [plot.title, *(f"{row.label}: {row.text}" for row in plot.rows)]
        return []

    def listed(self, plot, height=0):
        return self._keep(study_forest.forest(plot, self.context[2]))

    def forest(self, lines, height=0):
        return self._keep(main_figures.differences(lines, *self.context))

    def room(self, blocks):
        return 400

    def lines_that_fit(self, height):
        return self.context[1].lines


def words(results, style=None):
    """Each section's text, a line for each paragraph or row."""
    style = style or HouseStyle()
    narrative, say = narrate(results), wording(style, overlays(results))
    figures = Undrawn(results, narrative, say)
    document = replace(
        front(results, narrative), sections=sections(results, narrative, [], style.config.sections, figures)
    )
    layout = Layout(style, say, figures)
    pages = {name: layout.blocks(blocks) for name, blocks in {"front": document.preamble, **document.sections}.items()}
    return {name: _text(page) for name, page in pages.items()} | {"figures": "\n".join(figures.words)}


def _text(page):
    page = re.sub(r"</t[dh]>", " | ", " ".join(str(page).split()))
    return html.unescape(re.sub(r"<[^>]*>", "", re.sub(r"</(p|tr|h\d|caption|figcaption)> ?", "\n", page)))
