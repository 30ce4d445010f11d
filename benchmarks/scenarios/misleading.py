"""Designs under which an interval misses the truth far too often, unless the method or a warning allows for them."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import special
from scipy.signal import lfilter

from benchmarks.scenarios.basic import Generator, Trial

Maker = Callable[[Generator, int], Trial]
TREATED = ("arm[B]", 0.0)


def _grouped_errors(rng: Generator, member: np.ndarray, shares: tuple[float, ...]) -> np.ndarray:
    share = rng.choice(shares)
    return share**0.5 * rng.normal(size=member.max() + 1)[member] + (1 - share) ** 0.5 * rng.normal(size=len(member))


def _trial_by_group(rng: Generator, member: np.ndarray, shares: tuple[float, ...]) -> pd.DataFrame:
    """Whole groups get arm A or B, which has no effect; `shares` are intraclass correlations to draw from."""
    arm, age = rng.permutation(np.resize(["A", "B"], member.max() + 1)), rng.normal(55, 12, len(member))
    return pd.DataFrame({"y": 0.03 * age + _grouped_errors(rng, member, shares), "arm": arm[member], "age": age})


def centres(count: int, shares: tuple[float, ...], named: bool = False) -> Maker:
    def make(rng: Generator, n: int) -> Trial:
        member = np.arange(n) * count // n
        frame = _trial_by_group(rng, member, shares)
        frame = frame.assign(centre=member).sample(frac=1, random_state=rng) if named else frame
        return Trial(frame, {"predictors": ["arm", "age"], "exposure": "arm"}, TREATED)

    return make


def visits(each: int, shares: tuple[float, ...], column: str = "patient_id") -> Maker:
    def make(rng: Generator, n: int) -> Trial:
        visit, member = np.divmod(np.arange(n), n // each)
        frame = _trial_by_group(rng, member, shares).assign(visit=visit, **{column: 100 + member})
        return Trial(frame, {"predictors": ["arm", "visit", "age"], "exposure": "arm"}, TREATED)

    return make


def one_large_site(numeric: bool, shares: tuple[float, ...] = (0.05, 0.1, 0.25)) -> Maker:
    def make(rng: Generator, n: int) -> Trial:
        """29 sites of six rows, and one with all the others."""
        member = np.minimum(np.arange(n) // 6, 29)
        frame = _trial_by_group(rng, member, shares).assign(site=member)
        frame = frame.assign(arm=rng.normal(size=30)[member]) if numeric else frame
        model = {"predictors": ["arm", "age"], "exposure": "arm", "cluster": "site"}
        return Trial(frame, model, ("arm", 0.0) if numeric else TREATED)

    return make


def trend(correlations: tuple[float, ...], declared: bool = False) -> Maker:
    def make(rng: Generator, n: int) -> Trial:
        rho, month = rng.choice(correlations), np.arange(n)
        errors = lfilter([(1 - rho**2) ** 0.5], [1, -rho], rng.normal(size=n + 100))[100:]
        model = {"predictors": ["month"]} | ({"order_by": "month"} if declared else {})
        return Trial(pd.DataFrame({"y": 0.05 * month + errors, "month": month}), model, ("month", 0.05))

    return make


def wrong_unit(count: int, column: str = "weight", factor: float = 2.2046) -> Maker:
    def make(rng: Generator, n: int) -> Trial:
        weight, age = rng.normal(75, rng.uniform(10, 15), n), rng.normal(55, 12, n)
        slope = rng.uniform(0.3, 0.7)
        y = 70 + slope * weight + 0.4 * age + rng.normal(0, 12, n)
        frame, rows = pd.DataFrame({"y": y, "weight": weight, "age": age}), rng.choice(n, count, replace=False)
        frame.loc[rows, column] *= factor
        return Trial(frame, {"predictors": ["weight", "age"]}, ("weight", slope), wrong_rows=tuple(rows + 1))

    return make


def small_group(rows: int, sigma: float) -> Maker:
    def make(rng: Generator, n: int) -> Trial:
        frame = pd.DataFrame({"y": rng.lognormal(0, sigma, n), "arm": ["B"] * rows + ["A"] * (n - rows)})
        return Trial(frame.sample(frac=1, random_state=rng), {"predictors": ["arm"]}, TREATED)

    return make


def equal_sites(sigma: float, uneven: bool = False) -> Maker:
    def make(rng: Generator, n: int) -> Trial:
        """Fifteen sites with one mean, whose sizes rise geometrically from 7 to 258 rows in 1,111."""
        sizes = np.round(np.geomspace(7, 258, 15) * n / 1111).astype(int)
        member = np.repeat(np.arange(15), sizes)
        errors = rng.lognormal(0, sigma, len(member)) - np.exp(sigma**2 / 2)
        scales = rng.uniform(0.5, 2, 15)[member] if uneven else 1
        frame = pd.DataFrame({"y": 10 + scales * errors, "site": [f"S{code:02}" for code in member]})
        model = {"predictors": ["site"]}
        return Trial(frame.sample(frac=1, random_state=rng), model, ("site[S14]", 0.0), null_factor="site")

    return make


def sampled(informative: bool) -> Maker:
    def make(rng: Generator, n: int) -> Trial:
        """About n rows of a survey, whose weights of 1 to 20 follow the outcome, or are lognormal and unrelated."""
        x, noise = rng.normal(size=(2, int(n / 0.3)))
        chance = special.expit(noise * x - 1).clip(0.05)
        weights = 1 / chance if informative else rng.lognormal(0, rng.uniform(0.4, 0.8), len(x))
        frame = pd.DataFrame({"x": x, "y": x + noise, "w": weights})
        kept = rng.random(len(x)) < (chance if informative else 0.3)
        return Trial(frame[kept], {"predictors": ["x"], "survey": {"weights": "w"}}, ("x", 1.0))

    return make


def villages(count: int, shares: tuple[float, ...], column: str = "village", effect: float = 1.0) -> Maker:
    def make(rng: Generator, n: int) -> Trial:
        member = np.arange(n) * count // n
        frame = _trial_by_group(rng, member, shares).assign(**{column: [f"V{code}" for code in member]})
        frame = frame.assign(y=frame.y + effect * (frame.arm == "B")).sample(frac=1, random_state=rng)
        return Trial(frame, {"predictors": ["arm", "age"], "exposure": "arm"}, ("arm[B]", effect))

    return make


def panel(years: int, correlations: tuple[float, ...], staggered: bool = False) -> Maker:
    def make(rng: Generator, n: int) -> Trial:
        """Firms by years, both among the predictors. A policy starts in half of the firms, or in each in its year."""
        rho, firms = rng.choice(correlations), n // years
        errors = lfilter([(1 - rho**2) ** 0.5], [1, -rho], rng.normal(size=(firms, years + 50)))[:, 50:].ravel()
        firm, year = np.divmod(np.arange(n), years)
        starts = rng.integers(1, years + 3, firms) if staggered else np.resize([years // 2, years], firms)
        frame = pd.DataFrame({"x": 1 * (year >= starts[firm]), "firm": [f"F{code}" for code in firm]})
        frame = frame.assign(year=[f"Y{code}" for code in year], y=frame.x + errors).sample(frac=1, random_state=rng)
        return Trial(frame, {"predictors": ["x", "firm", "year"], "exposure": "x"}, ("x", 1.0))

    return make


def survey_minority(homes: tuple[int, ...]) -> Maker:
    def make(rng: Generator, n: int) -> Trial:
        """A group that lives in some of 30 sampling units."""
        psu = np.arange(n) * 30 // n
        x = np.isin(psu, rng.choice(30, rng.choice(homes), replace=False)) & (rng.random(n) < 0.5)
        frame = pd.DataFrame({"psu": psu, "stratum": psu // 2, "w": rng.lognormal(0, 0.5, n), "x": 1 * x})
        survey = {"weights": "w", "strata": "stratum", "psu": "psu"}
        return Trial(
            frame.assign(y=x + _grouped_errors(rng, psu, (0.15,))), {"predictors": ["x"], "survey": survey}, ("x", 1.0)
        )

    return make


def other_kind(count: int) -> Maker:
    def make(rng: Generator, n: int) -> Trial:
        """Subjects of another kind, at the top of the predictor's range and five to eight SDs below the line."""
        x, rows = rng.normal(size=n), np.arange(count)
        x[rows] = rng.uniform(1.5, 2.7, count)
        y = 3 * x + rng.normal(size=n) - rng.uniform(5, 8) * (np.arange(n) < count)
        order = rng.permutation(n)
        frame = pd.DataFrame({"x": x, "y": y}).iloc[order]
        return Trial(frame, {"predictors": ["x"]}, ("x", 3.0), wrong_rows=tuple(np.flatnonzero(order < count) + 1))

    return make
