"""The digests of two sets of subjects against what Python's own sets say."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest

from report_pipeline.config.schema import Config
from report_pipeline.records.dataset import Dataset, Source, Variable
from report_pipeline.runs.screening.overlap import MAIN, differing
from report_pipeline.runs.screening.subjects import subject_sets

CONFIG = Config.model_validate({"data": {"path": "x.csv"}, "model": {"outcome": "y", "predictors": ["x"]}})


def digest(pairs):
    frame = pd.DataFrame(pairs, columns=["x", "y"], dtype=float)
    return subject_sets(Dataset(frame, {name: Variable(name, name) for name in "xy"}, Source("", "")), CONFIG)[MAIN]


@pytest.mark.parametrize("values", [2, 10, 1000])
def test_few_differing_subjects_are_counted_exactly_even_among_many_alike(values):
    chance = np.random.default_rng(values)
    for _ in range(60):
        size, went, came = chance.integers(20, 400), *chance.integers(0, 8, 2)
        everyone = list(map(tuple, chance.integers(0, values, (size + came, 2))))
        before, after = Counter(everyone[:size]), Counter(everyone[went:])
        counts = (before - after).total(), (after - before).total()
        found = differing(digest(everyone[:size]), digest(chance.permutation(everyone[went:])))
        assert found == (max(counts) if sum(counts) < 10 else None)


def test_the_digests_are_those_that_records_already_hold():
    stored = digest([(n, n * n) for n in range(12)])
    assert (stored.sums[:3], stored.signature[:16]) == ((11719, 26053, 15783), "6e048a2a8e30d232")
