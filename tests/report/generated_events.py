"""Random studies of a yes-or-no outcome or a count, with every option that such a study takes."""

import numpy as np
import pandas as pd
from scipy.special import expit


def study_of_events(seed):
    """A frame, and the keywords of `analyse`."""
    rng = np.random.default_rng(seed)

    def sometimes(chance=0.25):
        return rng.random() < chance

    def one_of(*choices):
        return choices[rng.integers(len(choices))]

    n = one_of(30, 80, 200, 600)
    frame = pd.DataFrame(
        {
            "arm": rng.choice(one_of(["Control", "Drug"], ["Control", "High", "Low"]), n),
            "age": rng.normal(60, 10, n).round(1),
            "sex": rng.choice(["F", "M"], n),
            "smokes": rng.integers(2, size=n),
            "stage": rng.choice(["I", "II", "III"], n),
            "clinic": rng.choice(list("ABCDEFG"), n),
            "family": rng.permutation(n) // 3,
            "years": rng.uniform(0.5, 3, n),
            "weight": rng.uniform(0.5, 3, n),
            "score": rng.normal(size=n),
        }
    )
    level = one_of(-3.5, -2, -0.5, 1.5) + one_of(0, 1, -1, -20) * (frame.arm != "Control") + 0.04 * (frame.age - 60)
    level += one_of(0, 0, 0.008) * (frame.age - 60) ** 2 + 0.4 * frame.stage.str.len() - 0.8
    frame["stroke"] = np.where(rng.random(n) < expit(level), "Yes", "No")
    frame["falls"] = rng.poisson(np.exp(level.clip(upper=3)) * frame.years * rng.gamma(2, 0.5, n))
    frame["rash"] = (rng.random(n) < one_of(0.02, 0.3)) * 1
    falls = {"column": "falls", "kind": "count", **({"follow_up": "years"} if sometimes(0.6) else {})}
    outcome, other = one_of(("stroke", falls), ("stroke", falls), (falls, "stroke"))
    age = one_of("age", "age", {"column": "age", "spline": 3}, {"column": "age", "transform": "log"})
    exposure = one_of("arm", "arm", "arm", "age", "smokes", "stage", "clinic", None)
    names = dict.fromkeys([exposure or "arm", *(name for name in ("age", "sex", "clinic") if sometimes(0.4))])
    predictors = [age if name == "age" else name for name in names]
    if exposure == "arm" and len(names) > 1 and sometimes():
        predictors.append({"interaction": list(names)[:2]})
    variables = {"stage": {"ordered": True}, "clinic": {"reference": "overall" if exposure == "clinic" else "A"}}
    variables["stroke"] = {"better": "lower", **({"meaningful_difference": 0.1} if sometimes() else {})}
    options = {"outcome": outcome, "predictors": predictors, "exposure": exposure, "variables": variables}
    options |= one_of({}, {}, {}, {"id": "family"}, {"survey": {"weights": "weight"}}, {"impute": {"times": 5}})
    options |= one_of({}, {}, {"privacy": {"individuals": "hide"}}, {"privacy": {"min_count": 0}})
    if "impute" in options:
        frame.loc[rng.random(n) < 0.1, one_of("age", "sex", "stroke", "years")] = np.nan
    if sometimes(0.07):
        return frame, options | {"predictors": [], "exposure": None}
    extras = {
        "secondary_outcomes": [other, "rash", "score"],
        "sensitivity": {"older": {"where": [{"column": "age", "above": 55}]}},
        "compare": {"more": [*predictors, "score"]},
        "predict": [{}],
        **({"subgroups": ["sex"]} if exposure else {}),
        **({"design": "randomised"} if exposure == "arm" else {}),
    }
    return frame, options | {key: value for key, value in extras.items() if sometimes(0.35)}
