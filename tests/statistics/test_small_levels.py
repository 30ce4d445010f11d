"""The joint test of a factor with small levels."""

import numpy as np
import pytest

from benchmarks.scenarios import misleading
from report_pipeline import analyse


def reported(frame):
    return analyse(frame, outcome="y", predictors=["site"]).to_dict()["anova"][0]["reported"]


@pytest.mark.parametrize("seed", range(3))
def test_the_p_value_is_that_of_a_real_wild_bootstrap(seed):
    rng = np.random.default_rng(seed)
    frame = misleading.equal_sites(0.7)(rng, 1111).frame
    members = (frame.site.to_numpy()[:, None] == np.unique(frame.site)) * 1.0

    def between(outcomes):
        return np.sum((outcomes @ members) ** 2 / members.sum(axis=0), axis=-1) - outcomes.sum(axis=-1) ** 2 / 1111

    residuals = (frame.y - frame.y.mean()).to_numpy()
    drawn = between(residuals * rng.choice([-1, 1], (4000, 1111)))
    found = reported(frame)
    assert found["method"] == "wild bootstrap"
    assert found["p_value"] == pytest.approx(np.mean(drawn >= between(residuals)), abs=0.03)


def test_sites_that_really_differ_are_found():
    frame = misleading.equal_sites(0.7)(np.random.default_rng(0), 1111).frame
    assert reported(frame.assign(y=frame.y + 0.5 * (frame.site > "S11")))["p_value"] < 0.001
