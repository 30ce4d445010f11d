"""Studies whose subjects are measured repeatedly, and some of whom leave."""

import numpy as np
import pandas as pd
from scipy.special import expit


def trial(rng, subjects, visits=5, pull=0.2, on="level", skew=0.0, gaps=0.0):
    """Two arms that differ by −1 for each visit after the first. Controls leave by their last level or its change."""
    arm, visit = np.arange(subjects) % 2, np.arange(visits)
    draws = rng.normal(size=(subjects, visits + 2))
    draws = (np.exp(skew * draws) - np.exp(skew**2 / 2)) / skew if skew else draws
    y = 4 * draws[:, :1] + (1.5 * draws[:, 1:2] - arm[:, None]) * visit + 2 * draws[:, 2:]
    reason = y if on == "level" else 2 * np.diff(y, prepend=y[:, :1])
    leaves = rng.random((subjects, visits - 1)) < expit(-2.6 + pull * (1 - arm[:, None]) * reason[:, :-1])
    y[:, 1:][(leaves.cumsum(axis=1) > 0) | (rng.random(leaves.shape) < gaps)] = np.nan
    subject = np.repeat(np.arange(subjects), visits)
    columns = {"id": subject, "arm": np.array(["Control", "Drug"])[arm[subject]], "y": y.ravel()}
    return pd.DataFrame(columns | {"visit": np.tile([f"V{one + 1:02}" for one in visit], subjects)}).dropna()


def cohort(rng, subjects, visits=5, pull=0.5):
    """A fall of 1 a year, measured at times of each subject's own. Those who have fallen furthest leave."""
    years = np.arange(visits) + rng.uniform(0, 0.7, (subjects, visits))
    y = rng.normal(25, 3, (subjects, 1)) + rng.normal(-1, 0.7, (subjects, 1)) * years + rng.normal(0, 1.2, years.shape)
    y[:, 1:][(rng.random((subjects, visits - 1)) < expit(-2 + pull * (23 - y[:, :-1]))).cumsum(axis=1) > 0] = np.nan
    subject = np.repeat(np.arange(subjects), visits)
    columns = {"id": subject, "arm": np.array(["Control", "Drug"])[subject % 2], "years": years.ravel().round(3)}
    return pd.DataFrame(columns | {"y": y.ravel()}).dropna()
