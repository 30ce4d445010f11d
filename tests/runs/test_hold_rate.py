"""Ordinary weeks are held at most 1% of the time, and spoilt ones nearly always. Run as a script for the rates."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from report_pipeline.config.schema import Config
from report_pipeline.records.dataset import Dataset, Source, Variable
from report_pipeline.runs.screening.compare import data_changes
from report_pipeline.runs.screening.profile import profile, site_profile

COLUMNS = {
    "pressure": lambda chance, n: chance.normal(130, 18, n).round(),
    "heavy_tailed": lambda chance, n: 100 + 8 * chance.standard_t(3, n),
    "change": lambda chance, n: chance.normal(0, 5, n),
    "skewed": lambda chance, n: chance.lognormal(1, 1.2, n),
    "count": lambda chance, n: chance.poisson(1.5, n).astype(float),
    "cost": lambda chance, n: chance.exponential(900, n) * (chance.random(n) < 0.3),
    "score": lambda chance, n: chance.choice([1.0, 2, 3, 4, 5], n, p=[0.02, 0.05, 0.15, 0.35, 0.43]),
    "patchy": lambda chance, n: np.where(chance.random(n) < 0.25, np.nan, chance.normal(27, 5, n)),
}
KINDS, SIZES = ("fresh", "growing", "visits"), (10, 30, 100, 1000)


def sample(chance, subjects, visits=1):
    columns = {name: draw(chance, subjects) for name, draw in COLUMNS.items()}
    return pd.DataFrame(columns | {"id": chance.random(subjects)}).loc[np.repeat(np.arange(subjects), visits)]


def changes(before, after):
    def outline(frame, name):
        variables = {column: Variable(column, column) for column in COLUMNS}
        return profile(Dataset(frame, variables, Source(name, name), roles={"id": frame["id"].to_numpy()}), name)

    return data_changes(outline(before, "before"), outline(after, "after"), ())


def ordinary_rate(kind, size, weeks):
    """Fresh samples vary in size as Poisson counts do, and by a further 5%; a growing export gains up to 30%."""
    chance, held = np.random.default_rng([KINDS.index(kind), size]), 0

    def fresh():
        return sample(chance, max(3, chance.poisson(size * chance.lognormal(0, 0.05))), 4 if kind == "visits" else 1)

    for _ in range(weeks):
        before = fresh()
        new = 1 + chance.poisson(len(before) * chance.uniform(0, 0.3))
        held += bool(changes(before, pd.concat([before, sample(chance, new)]) if kind == "growing" else fresh()))
    return held / weeks


def shrinking_rate(window, size, weeks):
    """For exports that do not only grow: each holds the subjects of the last so many weeks, `size` on average."""
    chance, model = np.random.default_rng([window, size]), {"outcome": "pressure", "predictors": ["change"]}
    config = Config.model_validate({"data": {"path": "x"}, "model": model, "deliver": {"from": "a@b.c", "to": "a@b.c"}})
    arrivals = [
        sample(chance, 1 + chance.poisson(size / window * chance.lognormal(0, 0.05))) for _ in range(weeks + window)
    ]
    variables, last, rises, held = {name: Variable(name, name) for name in ("pressure", "change")}, None, 0, 0
    for week in range(weeks + 1):
        frame = pd.concat(arrivals[week : week + window], ignore_index=True)[list(variables)]
        now = site_profile(Dataset(frame, variables, Source("", str(week))), str(week), config)
        if last:
            held += bool(data_changes(last, now, (), rises))
            rises = 0 if now.rows_read < last.rows_read else rises + (now.rows_read > last.rows_read)
        last = now
    return held / weeks


SPOILERS = {
    "half the rows": lambda frame: frame[: len(frame) // 2],
    "rows twice": lambda frame: pd.concat([frame, frame]),
    "kPa": lambda frame: frame.assign(pressure=frame["pressure"] / 7.5),
    "pounds": lambda frame: frame.assign(patchy=frame["patchy"] * 2.2),
    "skewed times ten": lambda frame: frame.assign(skewed=frame["skewed"] * 10),
    "a third missing": lambda frame: frame.assign(score=frame["score"].mask(frame.index % 3 == 0)),
}


def caught_rate(spoiler, size, weeks):
    chance = np.random.default_rng(size)
    return np.mean([bool(changes(sample(chance, size), spoiler(sample(chance, size)))) for _ in range(weeks)])


def test_ordinary_weeks_are_seldom_held():
    assert np.mean([ordinary_rate(kind, size, 150) for kind, size in product(KINDS, SIZES)]) <= 0.01


def test_a_rolling_window_is_seldom_taken_for_a_growing_export_that_has_shrunk():
    assert np.mean([shrinking_rate(window, 100, 150) for window in (1, 4, 12)]) <= 0.015


@pytest.mark.parametrize("name", SPOILERS)
def test_spoilt_weeks_are_held(name):
    assert caught_rate(SPOILERS[name], 100, 20) == 1


if __name__ == "__main__":
    print("subjects", *SIZES, sep="\t")
    for kind in KINDS:
        print(kind, *(f"{ordinary_rate(kind, size, 2000):.2%}" for size in SIZES), sep="\t")
    for window in (1, 4, 12):
        print(f"window of {window}", *(f"{shrinking_rate(window, size, 800):.2%}" for size in SIZES), sep="\t")
    for name, spoiler in SPOILERS.items():
        print(name, *(f"{caught_rate(spoiler, size, 200):.0%}" for size in SIZES), sep="\t")
