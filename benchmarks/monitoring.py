"""The control chart's false alarms and its power, on simulated sites: monitoring.py [RUNS] [SCENARIO...]"""

import sys
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd
from scipy import special

from report_pipeline.config.model import ModelConfig
from report_pipeline.config.study import PeriodConfig
from report_pipeline.model.design.selection import select_rows
from report_pipeline.model.monitoring.over_time import over_time
from report_pipeline.records.dataset import Dataset, Source, Variable

STABLE_WEEKS, WEEKS_TO_FIND = 36, 6
MONDAY = date(2024, 1, 1)


@dataclass(frozen=True)
class Scenario:
    kind: str
    rows: int
    """A week, on average."""
    level: float = 0
    """The linear predictor at the first week's case mix."""
    skewed: bool = False
    visits: int = 1
    between_weeks: float = 0
    """The SD of the weeks' true levels, in standard errors."""


SCENARIOS = {
    "Normal, 40 a week": Scenario("measurement", 40),
    "Normal, 8 a week": Scenario("measurement", 8),
    "Lognormal, 40 a week": Scenario("measurement", 40, skewed=True),
    "Three visits each, 60 a week": Scenario("measurement", 60, visits=3),
    "Weeks vary by 1 SE": Scenario("measurement", 40, between_weeks=1),
    "Risk 25%, 100 a week": Scenario("binary", 100, level=-1.2),
    "Risk 5%, 60 a week": Scenario("binary", 60, level=-3.1),
    "Poisson count, 40 a week": Scenario("count", 40),
    "Overdispersed count, 40 a week": Scenario("count", 40, skewed=True),
}


def signals(scenario, weeks, random, drift=0.0, shift_from=None):
    """Each judged week's number and signal. Over the weeks, the case mix moves by `drift` standard deviations."""
    subjects = np.maximum(random.poisson(scenario.rows / scenario.visits, weeks), 1)
    week = np.repeat(np.arange(weeks), subjects * scenario.visits)
    subject = np.arange(len(week)) // scenario.visits
    x = random.normal(size=len(week)) + drift * week / weeks
    linear, noise = scenario.level + 0.5 * x, random.normal(size=len(week))
    moved = random.normal(0, scenario.between_weeks, weeks)[week] + (
        0 if shift_from is None else 2 * (week >= shift_from)
    )
    if scenario.kind == "binary":
        risk = special.expit(linear)
        y = random.random(len(week)) < risk + moved * (np.mean(risk * (1 - risk)) / scenario.rows) ** 0.5
    elif scenario.kind == "count":
        mean, spread = np.exp(linear), 0.5 * scenario.skewed
        mean *= 1 + moved * (np.mean(mean + spread * mean**2) / scenario.rows) ** 0.5 / mean.mean()
        y = random.poisson(mean * (random.gamma(2, 0.5, len(week)) if scenario.skewed else 1))
    else:
        noise = (np.exp(noise) - np.exp(0.5)) / (np.e * (np.e - 1)) ** 0.5 if scenario.skewed else noise
        noise = noise if scenario.visits == 1 else 0.6 * noise + 0.8 * random.normal(size=len(week))[subject]
        y = linear + noise + moved * ((1 + 0.64 * (scenario.visits - 1)) / scenario.rows) ** 0.5
    frame = pd.DataFrame({"y": y, "x": x, "day": 7 * week + 6}, dtype=float)
    variables = {name: Variable(name, name, date_origin=MONDAY if name == "day" else None) for name in frame}
    repeated = scenario.visits > 1
    dataset = Dataset(frame, variables, Source("", ""), roles={"id": subject.astype(float)} if repeated else {})
    keys = {"outcome": {"column": "y", "kind": scenario.kind}, "predictors": ["x"], "id": ["id"] * repeated}
    model = ModelConfig.model_validate(keys)
    sample = select_rows(dataset, model, model.columns).sample
    found = over_time(dataset, sample, model, PeriodConfig(column="day", every="week"))
    return [(period.place, period.signal) for period in found.periods if period.status == "judged"]


def false_alarms(scenario, runs, drift):
    random = np.random.default_rng(1)
    return np.mean([bool(signal) for _ in range(runs) for _, signal in signals(scenario, STABLE_WEEKS, random, drift)])


def power(scenario, runs, baseline):
    """How often a rise of two standard errors is found within six weeks."""
    random = np.random.default_rng(2)
    found = (signals(scenario, baseline + WEEKS_TO_FIND, random, shift_from=baseline) for _ in range(runs))
    return np.mean([any(week >= baseline and signal == "higher" for week, signal in one) for one in found])


if __name__ == "__main__":
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 300
    print("| Outcome | Stable | Case mix drifts | Found after 12 | Found after 24 |\n|---|--:|--:|--:|--:|")
    for name, one in SCENARIOS.items():
        if not sys.argv[2:] or any(word in name for word in sys.argv[2:]):
            alarms = (f"{false_alarms(one, count // 3, drift):.1%}" for drift in (0, 1.5))
            found = (f"{power(one, count, baseline):.0%}" for baseline in (12, 24))
            print("| " + " | ".join([name, *alarms, *found]) + " |", flush=True)
