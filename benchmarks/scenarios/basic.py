"""Three numeric predictors and a factor, with one departure at a time."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy.signal import lfilter

Generator = np.random.Generator
OUTCOME_MEANS = (0.0, 1.0, 130.0, 1000.0, 100_000.0)
SLOPES = {"a": 0.5, "b": 0.4, "c": 0.3}


@dataclass(frozen=True)
class Trial:
    frame: pd.DataFrame
    model: dict[str, Any] = field(default_factory=dict)
    truth: tuple[str, float] = ("a", SLOPES["a"])
    """A coefficient and its true value."""
    null_factor: str | None = None
    """Set where the question is whether this factor matters at all. It does not."""
    wrong_rows: tuple[int, ...] = ()


def predictors(rng: Generator, n: int) -> pd.DataFrame:
    """A normal, a uniform and a skewed predictor, each with SD 1, and a factor with no effect."""
    a = rng.normal(size=n)
    b = rng.uniform(-(3**0.5), 3**0.5, n)
    c = (rng.gamma(4, size=n) - 4) / 2
    return pd.DataFrame({"a": a, "b": b, "c": c, "group": rng.permutation(np.resize(list("ABCD"), n))})


def with_outcome(rng: Generator, table: pd.DataFrame, errors: Any) -> pd.DataFrame:
    signal = sum(slope * table[name] for name, slope in SLOPES.items())
    return table.assign(y=rng.choice(OUTCOME_MEANS) + signal + errors)


def errors_from(draw: Callable[[Generator, pd.DataFrame], Any]) -> Callable[[Generator, int], Trial]:
    def make(rng: Generator, n: int) -> Trial:
        table = predictors(rng, n)
        return Trial(with_outcome(rng, table, draw(rng, table)))

    return make


def noise(rng: Generator, table: pd.DataFrame) -> Any:
    return rng.normal(size=len(table))


clean = errors_from(noise)
heavy_tails = errors_from(lambda rng, table: rng.standard_t(rng.choice([3, 4, 5]), len(table)))
exponential = errors_from(lambda rng, table: rng.exponential(size=len(table)) - 1)
lognormal = errors_from(lambda rng, table: (rng.lognormal(size=len(table)) - np.exp(0.5)) / 2)
fan = errors_from(lambda rng, table: noise(rng, table) * np.exp(0.5 * table.a))
bow_tie = errors_from(lambda rng, table: noise(rng, table) * (0.2 + np.abs(table.a)))
uneven_groups = errors_from(lambda rng, table: noise(rng, table) * np.where(table.group == "A", 2.5, 0.8))


def skewed_fan(rng: Generator, n: int) -> Trial:
    made = errors_from(lambda rng, table: noise(rng, table) * (table.c + 2) / 2)(rng, n)
    return Trial(made.frame, truth=("c", SLOPES["c"]))


def sorted_by_outcome(rng: Generator, n: int) -> Trial:
    return Trial(clean(rng, n).frame.sort_values("y", ascending=bool(rng.integers(2))))


def sorted_within_blocks(rng: Generator, n: int) -> Trial:
    """By outcome within blocks of 8 to 50 rows, which the file does not name."""
    frame = clean(rng, n).frame
    return Trial(frame.iloc[np.lexsort((frame.y, np.arange(n) // rng.choice([8, 15, 25, 50])))])


def sorted_by_predictor(rng: Generator, n: int) -> Trial:
    return Trial(clean(rng, n).frame.sort_values(rng.choice(["a", "c", "group"])))


def skewed_predictor(rng: Generator, n: int) -> Trial:
    table = predictors(rng, n).assign(a=rng.choice([0, 15]) + rng.lognormal(0, rng.choice([0.5, 1.0]), n))
    return Trial(with_outcome(rng, table, noise(rng, table)))


def unused_columns(rng: Generator, n: int) -> Trial:
    """A ward that has no effect, and a measurement in whole numbers that has one."""
    frame = clean(rng, n).frame
    pulse = np.round(70 + 4 * frame.a + rng.normal(0, 6, n))
    extra = frame.assign(y=frame.y + (pulse - 70 - 4 * frame.a) / 6, pulse=pulse)
    return Trial(extra.assign(ward=rng.integers(max(n // 10, 5), size=n)))


def curved(shape: Callable[[Any], Any]) -> Callable[[Generator, int], Trial]:
    def make(rng: Generator, n: int) -> Trial:
        frame, name = clean(rng, n).frame, rng.choice(list(SLOPES))
        bend = shape(frame[name].to_numpy())
        bend = bend - np.polyval(np.polyfit(frame[name], bend, 1), frame[name])
        # Clear means that the curve strays from the best line by 0.7 of the noise.
        return Trial(frame.assign(y=frame.y + 0.7 * bend / bend.std()))

    return make


def mistyped(column: str) -> Callable[[Generator, int], Trial]:
    def make(rng: Generator, n: int) -> Trial:
        """A slipped decimal point in a clinic's units, drawn until it moves a slope by two standard errors."""
        while True:
            frame = clean(rng, n).frame
            frame = frame.assign(a=55 + 12 * frame.a, y=130 + 10 * (frame.y - frame.y.mean()))
            typed = frame.copy()
            row = int(rng.integers(n))
            typed.loc[row, column] *= rng.choice([10, 0.1] if column == "y" else [10, 100])
            if abs(_slope(typed) - _slope(frame)) >= 2 * 10 / (12 * n**0.5):
                typed = typed.assign(y=typed.y - 130 + rng.choice(OUTCOME_MEANS))
                return Trial(typed, truth=("a", SLOPES["a"] * 10 / 12), wrong_rows=(row + 1,))

    return make


def _slope(frame: pd.DataFrame) -> float:
    return float(np.linalg.lstsq(np.c_[frame[list(SLOPES)], np.ones(len(frame))], frame.y)[0][0])


def serial(correlations: tuple[float, ...]) -> Callable[[Generator, int], Trial]:
    def make(rng: Generator, n: int) -> Trial:
        rho = rng.choice(correlations)
        errors = lfilter([(1 - rho**2) ** 0.5], [1, -rho], rng.normal(size=n + 100))[100:]
        frame = with_outcome(rng, predictors(rng, n), errors).assign(day=np.arange(n))
        return Trial(frame.sample(frac=1, random_state=rng), {"order_by": "day"})

    return make


def near_duplicate(rng: Generator, n: int) -> Trial:
    frame = clean(rng, n).frame
    twin = frame.a + rng.normal(0, rng.uniform(0.02, 0.2), n)
    return Trial(frame.assign(twin=twin), {"predictors": ["a", "b", "c", "group", "twin"]})


def three_row_level(rng: Generator, n: int) -> Trial:
    frame = clean(rng, n).frame
    frame["group"] = rng.permutation(["D"] * 3 + list(np.resize(list("ABC"), n - 3)))
    return Trial(frame, truth=("group[D]", 0.0))


def clustered(rng: Generator, clusters: int) -> Trial:
    """Clusters of 2 to 20 rows, which share half their error, much of `a`, and their group."""
    member = np.repeat(np.arange(clusters), rng.integers(2, 21, clusters))
    shared, table = predictors(rng, clusters), predictors(rng, len(member))
    table = table.assign(a=0.9 * shared.a.to_numpy()[member] + 0.4 * table.a, group=shared.group.to_numpy()[member])
    errors = (rng.normal(size=clusters)[member] + noise(rng, table)) / 2**0.5
    return Trial(with_outcome(rng, table, errors).assign(centre=member), {"cluster": "centre"})
