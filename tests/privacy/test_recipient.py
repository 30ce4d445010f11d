"""The recipient of a mailed report tries every sum and difference of its counts and totals.

Each figure is an equation in the cells of the full cross-classification, which the test builds from the raw rows and
what the figure means. A group is recovered if its own equation is a combination of those that are published.
"""

import json
from itertools import product

import numpy as np
import pandas as pd
import pytest

from report_pipeline import analyse
from tests.privacy.studies import HIDE, OPEN, rendered

LEVELS = {
    "arm": ["Drug", "Placebo"],
    "sex": ["F", "M"],
    "hiv": ["neg", "pos"],
    "dx": ["Asthma", "COPD", "Gout"],
    "old": [False, True],
    "has_y": [False, True],
    "has_z": [False, True],
}
CELLS = pd.DataFrame(product(*LEVELS.values()), columns=list(LEVELS))
CELLS["organ"] = np.where(CELLS["dx"] == "Gout", "Joint", "Lung")
TRAITS = ("sex", "hiv", "dx", "organ")
CONDITIONS = {
    "Negative": ({"column": "hiv", "equals": "neg"}, "hiv == 'neg'"),
    "COPD": ({"column": "dx", "equals": "COPD"}, "dx == 'COPD'"),
    "Young": ({"column": "age", "below": 70}, "not old"),
}


def random_study(seed):
    rng = np.random.default_rng(seed)
    count = int(rng.integers(40, 140))

    def some(*numbers):
        return rng.permutation(count) < rng.choice(numbers)

    frame = pd.DataFrame(
        {
            "arm": rng.permutation(np.resize(LEVELS["arm"], count)),
            "sex": rng.choice(LEVELS["sex"], count),
            "hiv": np.where(some(2, 7, 12, 20), "pos", "neg"),
            "dx": np.where(some(1, 3, 8, 15), "Asthma", rng.choice(["COPD", "Gout"], count)),
            "old": some(1, 3, 6, 15),
            "has_y": ~some(0, 1, 2, 4, 6, 11),
            "has_z": ~some(0, 1, 3, 8),
        }
    )
    frame["organ"] = np.where(frame["dx"] == "Gout", "Joint", "Lung")
    frame["age"] = rng.uniform(40, 69, count) + 30 * frame["old"]
    frame["y"], frame["z"] = (np.where(frame[name], rng.normal(50, 5, count), np.nan) for name in ("has_y", "has_z"))
    settings = {
        "outcome": "y",
        "predictors": ["arm", "age", *map(str, rng.choice(["sex", "hiv", "dx"], rng.integers(3), replace=False))],
        "exposure": "arm",
        "design": str(rng.choice(["randomised", "observational"], p=[0.7, 0.3])),
        "describe": list(TRAITS),
        "secondary_outcomes": ["z"],
        "sensitivity": {name: {"where": [where]} for name, (where, _) in CONDITIONS.items() if rng.random() < 0.6},
        "subgroups": [name for name in ("sex", "hiv", "dx") if rng.random() < 0.5],
    }
    return frame, settings


def within(rows, column, level):
    return rows if level is None else f"{rows} and {column} == '{level}'"


def described(group, rows):
    """Triples of the quantity (None for a count), the rows that it adds up, and the figure."""
    rows = within(rows, "arm", group["level"])
    yield None, rows, group["n"]
    for name, counts in group["counts"].items():
        yield from ((None, within(rows, name, level), count) for level, count in counts.items())
    yield from ((name, rows, spread["mean"]) for name, spread in group["numeric"].items())


def accounted(found, eligible, recorded):
    rows = f"{eligible} and {recorded}"
    yield None, rows, found["used"]
    for exclusion in found["exclusions"]:
        lost = f"{eligible} and not {recorded}" if exclusion["cause"] == "missing" else f"not ({eligible})"
        yield None, lost, exclusion["rows"]
        yield from ((None, within(lost, "arm", arm), count) for arm, count in exclusion["by_level"].items())


def modelled(found, eligible, recorded, outcome):
    rows = f"{eligible} and {recorded}"
    yield from accounted(found["rows"], eligible, recorded)
    for group in found["primary_groups"]:
        yield from described(group, rows)
    intercept = found["coefficients"][0]
    for size in (found["checks"]["sample_size"]["measures"]["rows"], found["primary"]["classical"]["df"]):
        yield None, rows, None if size is None else "implied"
    for mean in found["effects"][0]["means"]:
        if mean["estimate"] is not None:
            yield outcome, within(rows, "arm", mean["level"]), "implied"
            yield "age", rows, None if intercept["estimate"] is None else "implied"


def published(found):
    everyone = "arm != ''"
    yield None, everyone, found["rows"]["read"]
    yield from modelled(found, everyone, "has_y", "y")
    for group in found["descriptives"]:
        yield from described(group, "has_y")
    for arm in found["arms"]:
        yield from described(arm["baseline"], everyone)
    for side, rows in {"complete": "has_y", "incomplete": "not has_y"}.items() if found["left_out"] else ():
        for name, one in found["left_out"][side].items():
            yield name, rows, one["mean"]
            for level, share in (one["shares"] or {}).items():
                yield None, within(rows, name, level), share and round(share * one["n"])
    yield from modelled(found["secondary_outcomes"][0], everyone, "has_z", "z")
    for one in found["sensitivity"]:
        if not one["error"]:
            yield from modelled(one, CONDITIONS[one["name"]][1], "has_y", "y")
    for groups in found["subgroups"]:
        for level in groups["levels"]:
            yield None, within(everyone, groups["name"], level["name"]), level["rows"]["read"]
            yield None, within("has_y", groups["name"], level["name"]), level["rows"]["used"]


def groups_of_interest(frame):
    """Any small group, but for one that says only who lacks a value."""
    cells, rows = {}, {}
    for found, table in ((cells, CELLS), (rows, frame)):
        y, z, all_ = table["has_y"], table["has_z"], table["arm"] != ""
        found["population"] = {"all": all_, "y": y, "no y": ~y, "z": z, "no z": ~z, "y only": y & ~z, "z only": z & ~y}
        found["arm"] = {"either": all_, **{arm: table["arm"] == arm for arm in LEVELS["arm"]}}
        traits = {f"{name} {level}": table[name] == level for name in TRAITS for level in CELLS[name].unique()}
        found["trait"] = {"any": all_, "old": table["old"], **traits}
    for names in product(*cells.values()):
        own, actual = (
            np.all([parts[name].to_numpy() for parts, name in zip(found.values(), names, strict=True)], axis=0)
            for found in (cells, rows)
        )
        if 0 < actual.sum() < 5:
            yield names, own, actual


def is_combination(equations, wanted):
    basis = np.array(equations, float).T
    return bool(equations) and np.allclose(basis @ np.linalg.lstsq(basis, wanted.astype(float))[0], wanted)


def recovered(seed, privacy):
    frame, settings = random_study(seed)
    found = json.loads(rendered(analyse(frame, **settings, privacy=privacy), ["json"]).files["results.json"])
    # The recipient is taken to know which level is the rare one.
    rare = {"hiv": "pos", "dx": "Asthma"}
    counts, totals, empty, masks = [], {"age": [], "y": [], "z": []}, np.zeros(len(CELLS), bool), {}
    for quantity, rows, figure in published(found):
        for name, level in rare.items():
            rows = rows.replace(f"{name} == '(rare level 1)'", f"{name} == '{level}'")
        if figure is None:
            continue
        if rows not in masks:
            masks[rows] = CELLS.eval(rows).to_numpy(), frame.eval(rows).to_numpy()
        cells, subjects = masks[rows]
        truth = subjects.sum() if quantity is None else frame[quantity][subjects].mean()
        assert figure in ("implied", pytest.approx(truth)), (quantity, rows)
        if quantity:
            totals[quantity].append(subjects & frame[quantity].notna().to_numpy())
        else:
            counts.append(cells)
            empty |= cells & (figure == 0)
    leaks, counts = [], [one[~empty] for one in counts]
    for names, cells, subjects in groups_of_interest(frame):
        if names[2] != "any" and is_combination(counts, cells[~empty]):
            leaks.append(("count", *names))
        leaks += [(quantity, *names) for quantity, known in totals.items() if is_combination(known, subjects)]
    return leaks


@pytest.mark.parametrize("seed", range(30))
def test_no_small_group_can_be_recovered(seed):
    assert recovered(seed, HIDE) == []


def test_with_privacy_off_the_recipient_recovers_counts_and_totals():
    assert {leak[0] for seed in range(3) for leak in recovered(seed, OPEN)} >= {"count", "age", "y"}
