"""Resamples of statsmodels' real data sets, with an exposure whose effect is planted and so known.

The outcome, the adjustment variables and the unused columns keep their real skew, curves and outliers.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd
from statsmodels import datasets

from benchmarks.scenarios.basic import Generator, Trial

# The data set, its outcome and its adjustment variables.
STUDIES = {
    "Doctor visits": ("randhie", "mdvis", ["disea", "lncoins", "physlm"]),
    "Chronic diseases": ("randhie", "disea", ["physlm", "mdvis", "hlthg"]),
    "Time in affairs": ("fair", "affairs", ["age", "rate_marriage", "religious"]),
    "Years married": ("fair", "yrs_married", ["age", "children", "educ"]),
    "Income band": ("anes96", "income", ["age", "educ", "TVnews"]),
    "Teachers' pay": ("star98", "AVSALK", ["AVYRSEXP", "LOWINC", "PERSPENK"]),
    "Food spending": ("engel", "foodexp", ["income"]),
    "Cancer deaths": ("cancer", "cancer", ["population"]),
    "Travel cost": ("modechoice", "invc", ["invt", "hinc", "ttme"]),
}
EFFECT_IN_SDS = 0.3


@cache
def _table(name: str) -> pd.DataFrame:
    return getattr(datasets, name).load_pandas().data


def planted(name: str, outcome: str, adjusters: list[str]) -> Callable[[Generator, int], Trial]:
    def make(rng: Generator, n: int) -> Trial:
        """The exposure is a random arm, or a dose that rises in a straight line with the first adjustment variable."""
        whole = _table(name)
        frame, first = whole.sample(n, replace=True, random_state=rng), whole[adjusters[0]]
        dose = 0.4 * (frame[first.name].to_numpy() - first.mean()) / first.std() + rng.normal(size=n)
        x = rng.permutation(np.arange(n) % 2) if rng.random() < 0.5 else dose
        effect = EFFECT_IN_SDS * whole[outcome].std()
        frame = frame.assign(x=x, y=frame[outcome].to_numpy() + effect * x).drop(columns=outcome)
        return Trial(frame, {"predictors": ["x", *adjusters], "exposure": "x"}, ("x", effect))

    return make
