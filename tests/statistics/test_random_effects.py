"""The random-effects mean alone. The expected values are R's metafor's; make_sites.R has the commands."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from pytest import approx

from benchmarks import sites
from report_pipeline.model.pooling.random_effects import pool
from report_pipeline.records.all_sites import SiteEstimate

R = json.loads(Path(__file__).with_name("sites.json").read_text())


def large(*estimates, scale=1.0):
    return {str(n): SiteEstimate(value * scale, "HC2", 0.5 * scale, 1e9, 1.0) for n, value in enumerate(estimates)}


@pytest.mark.parametrize("scale", [1, 1e-9, 1e9])
def test_large_sites_of_one_size_give_metafors_figures(scale):
    found, expected = pool(large(1.2, -0.4, 2.9, 0.8, 1.9, scale=scale), 0.95), R["equal"]
    ours = (found.estimate, found.reported.ci_low, found.reported.ci_high, *found.prediction)
    assert [value / scale for value in ours] == approx(
        [expected[key] for key in ("estimate", "ci_low", "ci_high", "pi_low", "pi_high")], rel=1e-4
    )
    assert (found.tau_squared / scale**2, found.i_squared, found.q) == approx(
        [expected[key] for key in ("tau_squared", "i_squared", "q")], rel=1e-4
    )


def test_sites_that_agree_exactly_keep_an_interval():
    found = pool(large(1, 1, 1, 1), 0.95)
    assert (found.tau_squared, found.i_squared, found.reported.std_error) == approx((0, 0, 0.25), abs=1e-6)


def test_a_small_site_with_a_lucky_standard_error_gains_little_weight():
    usual = {str(n): SiteEstimate(1.0, "HC2", 0.1, 100, 0.01) for n in range(4)}
    fair = SiteEstimate(1.1, "HC2", 0.3, 5, 0.09)
    weights = [
        pool(usual | {"small": it}, 0.95).contributions[-1].weight for it in (fair, replace(fair, std_error=0.01))
    ]
    assert weights[0] < weights[1] < 1.5 * weights[0]


@pytest.mark.parametrize(("count", "sizes", "spread"), [(20, "15 each", 0), (5, "one of 500, the rest 15", 0.3)])
def test_intervals_cover_where_the_usual_ones_do_not(count, sizes, spread):
    ours, usual = sites.pooled_coverage(count, sizes, spread, 200)
    assert ours >= 0.92 > usual
