"""Pooling and the funnel against known truth: sites.py [RUNS] [pool | funnel]

For pooling, each site is fitted with plain numpy, which is a hundred times as quick as a report.
tests/runs/test_pooling.py shows that this gives the product's own figures. The funnel is the product's throughout.
"""

import sys
from itertools import product

import numpy as np
import pandas as pd

from report_pipeline.config.model import ModelConfig
from report_pipeline.model.design.selection import select_rows
from report_pipeline.model.fitted import fit_model
from report_pipeline.model.funnel import funnels
from report_pipeline.model.inference import t_inference
from report_pipeline.model.pooling.random_effects import outliers, pool
from report_pipeline.records.dataset import Dataset, Source, Variable
from report_pipeline.records.estimates import Estimate

SLOPE = 0.5
SITE_SIZES = {
    "15 each": lambda count, random: np.full(count, 15),
    "15 to 500": lambda count, random: np.exp(random.uniform(np.log(15), np.log(500), count)).round().astype(int),
    "one of 500, the rest 15": lambda count, random: np.array([500] + [15] * (count - 1)),
    "500 each": lambda count, random: np.full(count, 500),
}
# The standard deviation of the sites' true slopes. That of an estimate is 0.045 with 500 rows and 0.3 with 15.
HETEROGENEITY = (0, 0.1, 0.3)
UNEQUAL = (7, 9, 12, 16, 21, 28, 37, 48, 62, 80, 101, 128, 162, 205, 258)
FUNNEL_SIZES = {
    "15 of 7 to 258": UNEQUAL,
    "5 of 10 to 200": (10, 25, 50, 100, 200),
    "40 of 5 to 100": tuple(np.geomspace(5, 100, 40).round().astype(int)),
    "10 of 10": (10,) * 10,
}


def site_rows(rows, slope, random, shape="fan"):
    """Skewed errors. In a fan their spread grows with x and differs between sites; the lognormal ones are far worse."""
    x, z = random.normal(size=(2, rows))
    errors = (random.gamma(2, size=rows) - 2) / 2**0.5 * np.exp(0.2 * x + random.normal(0, 0.2))
    if shape != "fan":
        # An exposure of a quarter of the rows; or of a share that differs between sites.
        share = 0.25 if shape == "lognormal" else random.uniform(0.05, 0.5)
        x = 2.0 * (np.arange(rows) < max(2, share * rows))
        errors = (random.lognormal(size=rows) - np.exp(0.5)) / 2.16
    return x, z, slope * x + z + errors


def slope_of(x, z, y):
    """With its HC2 standard error and Bell and McCaffrey's degrees of freedom."""
    q, r = np.linalg.qr(np.column_stack([np.ones(len(x)), x, z]))
    shares, room = q @ np.linalg.inv(r)[1], 1 - (q**2).sum(axis=1)
    weights, residuals = shares**2 / room, y - q @ (q.T @ y)
    df = (weights @ room) ** 2 / (weights**2 @ (2 * room - 1) + np.sum(((q.T * weights) @ q) ** 2))
    reported = t_inference("HC2", shares @ y, (weights @ residuals**2) ** 0.5, df, 0.95, 1)
    return Estimate(shares @ y, reported, reported)


def pooled_slope(sites):
    sizes = {label: (len(x), len(x) - 3) for label, (x, _, _) in sites.items()}
    return pool({label: slope_of(*columns) for label, columns in sites.items()}, sizes, 0.95)


def pooled_coverage(count, sizes, spread, runs, shape="fan"):
    """How often the interval holds the truth, misses it with no caution for one site's weight, and a site is named."""
    random, found = np.random.default_rng(1), []
    for _ in range(runs):
        rows = enumerate(SITE_SIZES[sizes](count, random))
        pooled = pooled_slope({at: site_rows(n, SLOPE + random.normal(0, spread), random, shape) for at, n in rows})
        covered = pooled.reported.ci_low <= SLOPE <= pooled.reported.ci_high
        named = pooled.sites_differ and list(outliers(pooled.contributions))
        found.append((covered, not (covered or pooled.dominant), bool(named)))
    return np.mean(found, axis=0)


def funnel_of(sizes, outcome, random, shifts=0.0):
    """The sites differ in case mix. `shifts` are their true differences, in standard deviations of the errors."""
    site = np.repeat(np.arange(len(sizes)), sizes)
    x, roles, keys = random.normal(size=len(site)) + random.normal(0, 0.5, len(sizes))[site], {}, {}
    spread = {"normal": 0, "very skewed": 1.5}.get(outcome, 1)
    errors = random.normal(size=len(site))
    if outcome == "skewed, repeated visits":
        patient = np.unique(site * len(site) + np.arange(len(site)) // 3, return_inverse=True)[1]
        errors = 0.6 * errors + 0.8 * random.normal(size=len(site))[patient]
        roles, keys = {"id": patient.astype(float)}, {"id": "patient"}
    if spread:
        errors = np.exp(spread * errors) / (np.exp(spread**2) * np.expm1(spread**2)) ** 0.5
    if outcome == "skewed, weighted":
        roles, keys = {"weight": random.lognormal(0, 0.6, len(site))}, {"survey": {"weights": "w"}}
    levels = tuple(map(str, range(len(sizes))))
    y = x + errors + np.broadcast_to(shifts, len(sizes))[site]
    frame = pd.DataFrame({"y": y, "x": x, "site": pd.Categorical.from_codes(site, levels)})
    variables = {name: Variable(name, name) for name in "yx"}
    variables["site"] = Variable("site", "site", levels=levels, reference="0", against_overall=True)
    model = ModelConfig.model_validate({"outcome": "y", "predictors": ["site", "x"], "exposure": "site", **keys})
    dataset = Dataset(frame, variables, Source("simulated", ""), roles=roles, psus_by_stratum=np.array([len(site)]))
    return funnels(fit_model(select_rows(dataset, model, model.columns).sample, model))[0]


def false_alarms(sizes, outcome, runs, spread=0):
    random = np.random.default_rng(1)
    found = (funnel_of(sizes, outcome, random, random.normal(0, spread, len(sizes))) for _ in range(runs))
    return np.mean([bool(funnel.outside) for funnel in found])


def detections(rows, shift, outcome, runs):
    """How often the one site that differs is marked, and how often another is."""
    random, odd = np.random.default_rng(1), UNEQUAL.index(rows)
    found = (funnel_of(UNEQUAL, outcome, random, shift * np.eye(len(UNEQUAL))[odd]) for _ in range(runs))
    marked = [{level.level for level in funnel.outside} for funnel in found]
    return np.mean([(str(odd) in levels, bool(levels - {str(odd)})) for levels in marked], axis=0)


def print_table(headings, rows):
    print("| " + " | ".join(headings) + " |\n|---" + "|--:" * (len(headings) - 1) + "|")
    for cells in rows:
        print("| " + " | ".join(cells) + " |", flush=True)
    print()


def pooling_table(runs):
    def cells(count, sizes):
        found = [pooled_coverage(count, sizes, spread, runs, shape) for shape, spread in columns]
        named = max(shares[2] for (_, spread), shares in zip(columns, found, strict=True) if not spread)
        return [f"{count}: {sizes}", *(f"{held:.0%} ({misled:.0%})" for held, misled, _ in found), f"{named:.0%}"]

    columns = [*product(["fan"], HETEROGENEITY), *product(["lognormal", "uneven"], HETEROGENEITY[:2])]
    headings = ["Sites: rows", *(f"{shape.capitalize()}, SD {spread}" for shape, spread in columns), "Named wrongly"]
    print_table(headings, (cells(*design) for design in product((5, 40), SITE_SIZES)))


def funnel_tables(runs):
    def alarms(name, sizes):
        equal = (false_alarms(sizes, outcome, runs) for outcome in outcomes)
        return [name, *(f"{share:.1%}" for share in (*equal, false_alarms(sizes, "skewed", runs, spread=0.3)))]

    def power(rows, shift):
        found = (detections(rows, shift, outcome, runs) for outcome in ("normal", "skewed"))
        return [f"{rows} rows, {shift} SD", *(f"{own:.0%} ({other:.1%})" for own, other in found)]

    outcomes = ("normal", "skewed", "very skewed", "skewed, repeated visits", "skewed, weighted")
    headings = ["Sites and rows", *map(str.capitalize, outcomes), "Skewed, sites vary"]
    print_table(headings, (alarms(*design) for design in FUNNEL_SIZES.items()))
    odd_sites = ((12, 1.5), (48, 0.75), (48, -0.75), (48, 1.5), (205, 0.5), (205, 1.5))
    print_table(["The site that differs", "Normal", "Skewed"], (power(*site) for site in odd_sites))


if __name__ == "__main__":
    tables = {"pool": pooling_table, "funnel": funnel_tables}
    for name in sys.argv[2:] or tables:
        tables[name](int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
