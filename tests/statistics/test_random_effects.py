"""The random-effects mean alone. The expected values are R's metafor's; make_sites.R has the commands."""

import json
from pathlib import Path

import pytest
from pytest import approx

from benchmarks import sites
from report_pipeline.model.inference import t_inference
from report_pipeline.model.pooling.random_effects import pool
from report_pipeline.records.estimates import Estimate

R = json.loads(Path(__file__).with_name("sites.json").read_text())


def pooled(*estimates, scale=1.0):
    found = (t_inference("HC2", value * scale, 0.5 * scale, 98, 0.95, 1) for value in estimates)
    sites = {at: Estimate(estimates[at] * scale, one, one) for at, one in enumerate(found)}
    return pool(sites, dict.fromkeys(sites, (100, 98)), 0.95)


@pytest.mark.parametrize("scale", [1, 1e-9, 1e9])
def test_large_sites_of_one_size_give_metafors_figures(scale):
    found, expected = pooled(1.2, -0.4, 2.9, 0.8, 1.9, scale=scale), R["equal"]
    ours = (found.estimate, found.reported.ci_low, found.reported.ci_high, *found.prediction)
    assert [value / scale for value in ours] == approx(
        [expected[key] for key in ("estimate", "ci_low", "ci_high", "pi_low", "pi_high")], rel=1e-4
    )
    assert (found.tau_squared / scale**2, found.i_squared, found.q) == approx(
        [expected[key] for key in ("tau_squared", "i_squared", "q")], rel=1e-4
    )


def test_sites_that_agree_exactly_keep_an_interval():
    found = pooled(1, 1, 1, 1)
    assert (found.tau_squared, found.i_squared, found.reported.std_error) == approx((0, 0, 0.25), abs=1e-6)


@pytest.mark.parametrize(
    ("count", "sizes", "spread", "shape"), [(20, "15 each", 0, "lognormal"), (5, "one of 500, the rest 15", 0.3, "fan")]
)
def test_an_interval_seldom_misses_without_a_caution(count, sizes, spread, shape):
    assert sites.pooled_coverage(count, sizes, spread, 200, shape)[1] <= 0.08
