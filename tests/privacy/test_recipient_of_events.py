"""As test_recipient.py, where those with an event and those without are groups too.

The models have no adjuster, so that a risk or a rate times its group's size is a count of events.
"""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from report_pipeline import analyse
from tests.privacy.studies import HIDE, OPEN
from tests.privacy.test_recipient import is_combination, within

LEVELS = {
    "arm": ["Drug", "Placebo"],
    "sex": ["F", "M"],
    "dx": ["Asthma", "COPD", "Gout"],
    "quarter": ["2025-Q1", "2025-Q2", "2025-Q3"],
    "old": [False, True],
    "event": [False, True],
}
CELLS = pd.DataFrame(product(*LEVELS.values()), columns=list(LEVELS))
EVERYONE = "arm != ''"
OUTCOMES = [
    {"column": "ill"},
    {"column": "fits", "kind": "count"},
    {"column": "days", "kind": "time_to_event", "status": "ill", "horizon": 100},
]


def random_study(seed):
    rng = np.random.default_rng(seed)
    count, outcome = int(rng.integers(100, 260)), OUTCOMES[seed % 3]
    frame = pd.DataFrame({name: rng.choice(LEVELS[name], count) for name in ("arm", "sex", "dx", "quarter")})
    frame["old"] = rng.random(count) < rng.choice([0.1, 0.3])
    frame["event"] = rng.random(count) < rng.choice([0.1, 0.2, 0.4]) * np.where(frame["arm"] == "Drug", 0.6, 1)
    frame["ill"], frame["fits"] = np.where(frame["event"], "yes", "no"), frame["event"] * rng.integers(1, 4, count)
    frame["days"] = np.where(frame["event"], rng.uniform(1, 99, count), 120)
    frame["age"] = rng.uniform(40, 69, count) + 30 * frame["old"]
    frame["seen"] = pd.PeriodIndex(frame["quarter"].str.replace("-", ""), freq="Q").to_timestamp()
    settings = {
        "outcome": outcome,
        "predictors": ["arm"],
        "exposure": "arm",
        "design": str(rng.choice(["randomised", "observational"])),
        "describe": ["sex", "dx"],
        "sensitivity": {"Young": {"where": [{"column": "age", "below": 70}]}},
        "subgroups": [name for name in ("sex", "dx") if rng.random() < 0.7],
        "period": None if "status" in outcome else {"column": "seen", "every": "quarter"},
    }
    return frame.drop(columns=["event", "old", "quarter"]), settings, frame


def modelled(found, rows):
    """Pairs of the rows that a figure counts, and the figure."""
    yield rows, found["rows"]["used"]
    yield f"{rows} and event", found["rows"].get("events")
    yield f"{rows} and not event", found["rows"].get("non_events")
    for check in filter(None, found.get("checks", {}).values()):
        yield f"{rows} and event", check["measures"].get("events")
    for group in (found.get("survival") or {}).get("groups", ()):
        yield within(rows, "arm", group["name"]), group["n"]
        yield from ((within(rows, "arm", group["name"]) + " and event", group[key]) for key in ("events", "risk"))
    for group in (*found.get("descriptives", ()), *found.get("primary_groups", ())):
        own = within(rows, "arm", group["level"])
        yield own, group["n"]
        for name in ("sex", "dx"):
            yield from ((within(own, name, level), count) for level, count in group["counts"].get(name, {}).items())
        yield from ((f"{own} and event", count) for count in group["counts"].get("ill", {}).values())
        for name in {"ill", "fits"} & group["numeric"].keys():
            yield f"{own} and event", group["numeric"][name]["mean"]
    for effect in (one for each in found["effects"] for one in each.get("effects", [each])):
        shown = {one["name"][5:] for one in effect["measures"] if one["estimate"] is not None and one["name"][0] == "r"}
        # Either side follows from any two of the measures.
        for side in {"start", "end"} if len(shown) > 1 else {"start", "end"} & shown:
            yield within(rows, "arm", effect[side]) + " and event", "implied"


def published(found):
    yield from modelled(found, EVERYONE)
    for one in found["sensitivity"]:
        yield from () if one["error"] else modelled(one, "not old")
    for groups in found["subgroups"]:
        for level in groups["levels"]:
            yield from modelled(level, within(EVERYONE, groups["name"], level["name"]))
    for period in (found.get("over_time") or {}).get("periods", ()):
        rows = within(EVERYONE, "quarter", period["name"])
        yield from ((rows, period["n"]), (f"{rows} and event", period["observed"]))


def recovered(seed, privacy):
    table, settings, frame = random_study(seed)
    figures = published(analyse(table, **settings, privacy=privacy).to_dict())
    known = [CELLS.eval(rows).to_numpy() for rows in {rows for rows, figure in figures if figure is not None}]
    traits = [f"{name} == {level!r}" for name in ("sex", "dx", "quarter", "old") for level in LEVELS[name]]
    arms = [f"arm == {arm!r}" for arm in LEVELS["arm"]]
    # The total of a count is of those who had any, and says nothing of those who had none.
    sides = ["event"] if settings["outcome"].get("kind") else ["event", "not event"]
    groups = map(" and ".join, product([EVERYONE, *arms], [EVERYONE, *traits], sides))
    small = (rows for rows in groups if 0 < frame.eval(rows).sum() < 5)
    return [rows for rows in small if is_combination(known, CELLS.eval(rows).to_numpy())]


@pytest.mark.parametrize("seed", range(18))
def test_no_small_number_of_events_can_be_recovered(seed):
    assert recovered(seed, HIDE) == []


def test_with_privacy_off_the_recipient_recovers_events():
    assert {seed % 3 for seed in (1, 2, 21) if recovered(seed, OPEN)} == {0, 1, 2}


def test_two_arms_with_three_deaths_between_them_take_a_third_with_them():
    deaths = {"A": 20, "B": 15, "C": 1, "D": 2}
    rows = [(arm, n < count, 10 + n if n < count else 120) for arm, count in deaths.items() for n in range(50)]
    frame = pd.DataFrame(rows, columns=["arm", "dead", "days"]).astype({"dead": int})
    outcome = {"column": "days", "status": "dead", "horizon": 100}
    found = analyse(frame, outcome=outcome, predictors=["arm"], exposure="arm", privacy=HIDE).to_dict()
    shown = [one["name"] for one in found["survival"]["groups"] if one["events"] is not None or one["risk"] is not None]
    assert len(shown) == 1
