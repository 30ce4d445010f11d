"""Simulated data with a known truth, for the calibration study and its small copy in the tests."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from benchmarks.scenarios import basic, lookalikes, misleading, real
from benchmarks.scenarios.basic import Generator, Trial

TINY, SMALL, LARGE, HUGE = (30, 40, 49), (50, 80, 100, 150), (200, 300, 500, 2000), (20_000, 100_000)


@dataclass(frozen=True)
class Scenario:
    name: str
    kind: Literal["harmless", "harmful", "coverage", "misleading", "units", "real"]
    make: Callable[[Generator, int], Trial]
    sizes: tuple[int, ...]
    check: str | None = None
    """The check that should warn."""


HARMLESS = {
    "Clean": basic.clean,
    "Heavy tails (t, 3 to 5 df)": basic.heavy_tails,
    "Skewed errors (exponential)": basic.exponential,
    "Very skewed errors (lognormal)": basic.lognormal,
    "Unequal variance (fan)": basic.fan,
    "Unequal variance (bow tie)": basic.bow_tie,
    "Sorted by outcome": basic.sorted_by_outcome,
    "Sorted by outcome within blocks": basic.sorted_within_blocks,
    "Sorted by a predictor": basic.sorted_by_predictor,
    "A lognormal predictor": basic.skewed_predictor,
    "Unused columns with repeated values": basic.unused_columns,
    "A trend with independent errors": misleading.trend((0.0,)),
}
HARMFUL = {
    "Curve (parabola)": (basic.curved(np.square), "linearity"),
    "Curve (plateau)": (basic.curved(lambda x: np.minimum(x, 0)), "linearity"),
    "Curve (wave)": (basic.curved(lambda x: np.sin(2 * x)), "linearity"),
    "Mistyped outcome": (basic.mistyped("y"), "influence"),
    "Mistyped predictor": (basic.mistyped("a"), "influence"),
    "Lag-one correlation 0.6": (basic.serial((0.6,)), "independence"),
    "Near-duplicate predictors": (basic.near_duplicate, "collinearity"),
}
COVERAGE = {
    "Equal variance": (basic.clean, (30, 200)),
    "Fan": (basic.fan, (30, 200)),
    "Bow tie": (basic.bow_tie, (30, 200)),
    "Variance grows with a skewed predictor": (basic.skewed_fan, (30, 200)),
    "One group far more variable": (basic.uneven_groups, (30, 200)),
    "A three-row level": (basic.three_row_level, (30, 200)),
    "Clusters (rows = clusters)": (basic.clustered, (30, 100)),
    "Declared order, correlation 0 to 0.3": (basic.serial((0.0, 0.3)), (100,)),
}
MISLEADING = (
    ("20 centres in file order, ICC 0.1", misleading.centres(20, (0.1,)), (600,)),
    ("20 centres in file order, ICC 0.25", misleading.centres(20, (0.25,)), (600,)),
    ("10 centres in file order, ICC 0.05 to 0.25", misleading.centres(10, (0.05, 0.1, 0.25)), (200, 1000)),
    ("60 centres in file order, ICC 0.05 to 0.25", misleading.centres(60, (0.05, 0.1, 0.25)), (300, 600)),
    ("20 centres, shuffled, column not in the config", misleading.centres(20, (0.05, 0.1, 0.25), True), (200, 600)),
    ("5 visits each, sorted by visit, id not in the config", misleading.visits(5, (0.3, 0.5, 0.7)), (200,)),
    ("2 visits each, the id called `code`", misleading.visits(2, (0.3, 0.5, 0.7), "code"), (60, 200)),
    ("30 declared sites, one with 300 rows, two arms", misleading.one_large_site(False), (474,)),
    ("30 declared sites, one with 300 rows, a dose", misleading.one_large_site(True), (474,)),
    ("30 declared sites, one with 40 to 100 rows", misleading.one_large_site(False), (214, 274)),
    ("A trend, correlation 0.5, order undeclared", misleading.trend((0.5,)), (36,)),
    ("A trend, correlation 0.7, order undeclared", misleading.trend((0.7,)), (36,)),
    ("A trend, correlation 0.3 to 0.7, order undeclared", misleading.trend((0.3, 0.5, 0.7)), (60, 120)),
    ("A trend, correlation 0.3 to 0.7, order declared", misleading.trend((0.3, 0.5, 0.7), True), (36, 60)),
    ("15 equal sites, lognormal outcome", misleading.equal_sites(1.0), (1111,)),
    ("15 equal sites, mild skew, uneven scatter", misleading.equal_sites(0.4, True), (1111,)),
    ("A lognormal outcome, one group of 12", misleading.small_group(12, 1.0), (212,)),
    ("A lognormal outcome, one group of 25", misleading.small_group(25, 1.0), (125, 425)),
    ("Survey weights that follow the outcome", misleading.sampled(True), (300,)),
    ("Survey weights unrelated to it", misleading.sampled(False), (300, 1000)),
    ("A milder skew, one group of 12", misleading.small_group(12, 0.6), (72, 212)),
    ("6 villages compared whole, not in the config", misleading.villages(6, (0.05, 0.1)), (180, 600)),
    ("8 villages, in a column called `place`", misleading.villages(8, (0.05, 0.1, 0.25), "place"), (240, 640)),
    ("30 villages, ICC 0.05 to 0.1", misleading.villages(30, (0.05, 0.1)), (300, 900)),
    ("30 villages, ICC 0", misleading.villages(30, (0.0,), effect=0.2), (300, 900)),
    ("A panel of 12 to 40 firms, errors persist", misleading.panel(10, (0.4, 0.6, 0.8)), (120, 240, 400)),
    ("A panel, the policy staggered", misleading.panel(12, (0.4, 0.6, 0.8), True), (240, 480)),
    ("A panel, independent errors", misleading.panel(10, (0.0,)), (120, 240, 400)),
    ("A survey group in 3 to 8 sampling units", misleading.survey_minority((3, 4, 6, 8)), (900,)),
    ("A survey group in 12 to 30 sampling units", misleading.survey_minority((12, 20, 30)), (900,)),
)
LOOKALIKES = (
    ("Sorted by the cells of a design", lookalikes.sorted_by_cells, (72, 240, 960)),
    ("Sorted by a curved adjuster", lookalikes.sorted_by_curved_adjuster, (60, 200, 1000)),
    ("Unused traits and centres", lookalikes.unused_traits, (100, 400, 2000)),
    ("A trial of a mostly-zero cost", lookalikes.mostly_zero_cost, (400, 1500, 5000)),
    ("A trial of a score with a ceiling", lookalikes.ceiling_score, (200, 600, 3000)),
    ("Ten sites, a skewed length of stay", lookalikes.skewed_sites, (400, 1500)),
)
UNITS = (
    ("3 weights in pounds", misleading.wrong_unit(3), (40,)),
    ("5 weights in pounds", misleading.wrong_unit(5), (100,)),
    ("5 weights in pounds", misleading.wrong_unit(5), (200, 500)),
    ("10 weights in pounds", misleading.wrong_unit(10), (200,)),
    ("50 weights in pounds", misleading.wrong_unit(50), (250, 1000)),
    ("5 weights in stones", misleading.wrong_unit(5, factor=0.1575), (100, 200)),
    ("5 outcomes 2.2 times too large", misleading.wrong_unit(5, "y"), (100, 200)),
    ("15 outcomes in kPa for mmHg", misleading.wrong_unit(15, "y", 0.1333), (100, 200)),
    ("3 subjects of another kind", misleading.other_kind(3), (28, 40)),
    ("6 subjects of another kind", misleading.other_kind(6), (60, 120)),
)
SCENARIOS = (
    *(
        Scenario(name, "harmless", make, sizes)
        for name, make in HARMLESS.items()
        for sizes in (TINY, SMALL + LARGE, HUGE)
    ),
    *(Scenario(name, "harmless", make, sizes) for name, make, sizes in LOOKALIKES),
    *(
        Scenario(name, "harmful", make, sizes, check)
        for name, (make, check) in HARMFUL.items()
        for sizes in ((100,), (200, 500, 2000))
    ),
    *(Scenario(name, "coverage", make, (size,)) for name, (make, sizes) in COVERAGE.items() for size in sizes),
    *(Scenario(name, "misleading", make, sizes) for name, make, sizes in MISLEADING),
    *(Scenario(name, "units", make, sizes, "influence") for name, make, sizes in UNITS),
    *(
        Scenario(name, "real", real.planted(*study), (size,))
        for size in (30, 500)
        for name, study in real.STUDIES.items()
    ),
)
