"""Studies whose interval is right, though something in them looks like a fault."""

import numpy as np
import pandas as pd
from scipy import stats

from benchmarks.scenarios.basic import Generator, Trial

EXPOSED = {"predictors": ["x", "z"], "exposure": "x"}


def _trial(rng: Generator, n: int) -> pd.DataFrame:
    return pd.DataFrame({"x": rng.permutation(np.arange(n) % 2), "z": rng.normal(size=n)})


def sorted_by_cells(rng: Generator, n: int) -> Trial:
    """A balanced design in order of its cells, whose other two factors interact."""
    x, dose, diet = np.unravel_index(np.arange(n) * 24 // n, (2, 4, 3))
    y = x + rng.normal(0, 0.6, (4, 3))[dose, diet] + rng.normal(size=n)
    frame = pd.DataFrame({"x": x, "dose": np.array(list("ABCD"))[dose], "diet": np.array(list("EFG"))[diet], "y": y})
    frame = frame.sort_values(list(rng.permutation(["x", "dose", "diet"])))
    return Trial(frame, {"predictors": ["x", "dose", "diet"], "exposure": "x"}, ("x", 1.0))


def sorted_by_curved_adjuster(rng: Generator, n: int) -> Trial:
    frame = _trial(rng, n).sort_values([["z"], ["x", "z"]][rng.integers(2)])
    return Trial(frame.assign(y=frame.x + 0.6 * frame.z**2 + rng.normal(size=n)), EXPOSED, ("x", 1.0))


def unused_traits(rng: Generator, n: int) -> Trial:
    """Bands of the exposure, a stay that follows the outcome, a diagnosis, and centres that each have all doses."""
    x, z, centre, diagnosis = *rng.normal(size=(2, n)), rng.integers(12, size=n), rng.integers(6, size=n)
    y = 0.5 * x + rng.normal(0, 0.5, 12)[centre] + rng.normal(0, 0.5, 6)[diagnosis] + rng.normal(size=n)
    stay = rng.poisson(np.exp(1.5 + 0.3 * y))
    frame = pd.DataFrame({"x": x, "z": z, "y": y, "hospital_days": stay, "stay": stay, "centre": centre})
    bands = pd.cut(x, [-9, -1.5, -0.5, 0.5, 1, 1.5, 9]).astype(str)
    return Trial(frame.assign(bmi_class=bands, diagnosis=np.array(list("ABCDEF"))[diagnosis]), EXPOSED, ("x", 0.5))


def mostly_zero_cost(rng: Generator, n: int) -> Trial:
    frame, share = _trial(rng, n), rng.uniform(0.15, 0.4)
    cost = rng.lognormal(-0.5, 1, n) if rng.random() < 0.5 else rng.gamma(2, 0.5, n)
    y = (rng.random(n) < share) * cost * (500 + 100 * frame.x) * np.exp(0.3 * frame.z - 0.045)
    return Trial(frame.assign(y=y), EXPOSED | {"design": "randomised"}, ("x", 100 * share))


def ceiling_score(rng: Generator, n: int) -> Trial:
    """A third or more score the maximum. The truth is the difference in mean scores."""

    def mean_score(centre: float) -> float:
        return centre - 15 * (stats.norm.pdf(gap := (100 - centre) / 15) - gap * stats.norm.sf(gap))

    frame = _trial(rng, n)
    y = np.minimum(93 + 4 * frame.x + 12 * frame.z + rng.normal(0, 9, n), 100)
    return Trial(frame.assign(y=y), EXPOSED | {"design": "randomised"}, ("x", mean_score(97) - mean_score(93)))


def skewed_sites(rng: Generator, n: int) -> Trial:
    """Length of stay at ten sites of unequal size, adjusted for age."""
    site, z = rng.choice(10, n, p=np.geomspace(6, 1, 10) / np.geomspace(6, 1, 10).sum()), rng.normal(size=n)
    y = rng.lognormal(1.2 + 0.15 * z, rng.uniform(0.6, 1.0))
    frame = pd.DataFrame({"site": [f"S{code}" for code in site], "z": z, "y": y})
    return Trial(frame, {"predictors": ["site", "z"], "exposure": "site"}, ("site[S4]", 0.0))
