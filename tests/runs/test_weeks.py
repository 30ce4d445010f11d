"""A recipient subtracts one mailed week from another. Who differs between them is counted from the raw rows."""

import json
import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from tests.runs.sites import LEAD, NORTH, cli
from tests.runs.test_faults import TO_LEAD, TO_NORTH, job  # noqa: F401

pytestmark = pytest.mark.usefixtures("inline")
BY_ARM = {"outcome": "sbp", "predictors": ["arm"], "exposure": "arm"}
MONTHLY = {"column": "seen", "every": "month"}


def register(*weeks, seed=0):
    """200 patients over ten months, and then those listed: an arm, a sex, a month and whether they fell ill."""
    first = [("AB"[n % 2], "FM"[n // 2 % 2], 1 + n // 20, int(n % 5 == 0)) for n in range(200)]
    listed = [(week, *one) for week, its in enumerate((first, *weeks)) for one in its]
    frame = pd.DataFrame(listed, columns=["week", "arm", "sex", "month", "ill"])
    chance = np.random.default_rng(seed)
    frame["seen"] = [f"2025-{month:02}-{1 + n % 20:02}" for n, month in enumerate(frame["month"])]
    return frame.assign(sbp=chance.normal(130, 15, len(frame)).round(1), age=chance.integers(30, 80, len(frame)))


def new(count, arm="A", sex="M", month=11, ill=0):
    return [(arm, sex, month, ill)] * count


def mailed(job, post, frame, **sections):  # noqa: F811
    job.configure(**{"deliver": TO_NORTH, "model": BY_ARM} | sections)
    (job.folder / "data").mkdir(exist_ok=True)
    for week in frame["week"].unique().tolist():
        frame[frame["week"] <= week].drop(columns=["week", "month"]).to_csv(job.folder / "data/north.csv", index=False)
        assert job.once(week) == 0
    return attachments(post, NORTH)


def attachments(post, address):
    return [json.loads(part.get_content()) for one in post.messages_for(address) for part in one.iter_attachments()]


def numbers(value):
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from numbers(part)
    elif isinstance(value, float | int):
        yield value


def shows(report, *figures):
    return bool(np.isclose(np.array(list(numbers(report)))[:, None], figures, 1e-9, 0).any())


def test_an_arm_that_gains_one_keeps_its_difference_and_gets_its_mean_back_after_five(job, post):  # noqa: F811
    frame = register(new(5) + new(1, "B"), new(5) + new(3, "B"), new(5) + new(1, "B"))
    reports = mailed(job, post, frame)
    assert [report["rows"]["used"] for report in reports] == [200, 206, 214, 220]
    for week, report in enumerate(reports):
        rows = frame[frame["week"] <= week]
        means = rows.groupby("arm")["sbp"].mean()
        assert report["primary"]["estimate"] == pytest.approx(means["B"] - means["A"])
        assert [shows(report, mean) for mean in (*means, rows["sbp"].mean())] == [week in (0, 3)] * 3
        assert ("small_change" in report["privacy"]["withheld"]) == (week in (1, 2))


def test_a_third_arms_mean_does_not_lead_to_that_of_one_that_gained_one(job, post):  # noqa: F811
    frame = register(new(90, "C"), new(6) + new(1, "B") + new(6, "C"))
    *_, report = mailed(job, post, frame)
    means = frame.groupby("arm")["sbp"].mean()
    assert shows(report, means["B"] - means["A"]) and not shows(report, *means, frame["sbp"].mean())


@pytest.mark.parametrize(("grows", "stays"), [("D", "C"), ("C", "E")])
def test_a_level_that_covers_for_a_small_one_in_one_week_is_not_shown_in_the_other(job, post, grows, stays):  # noqa: F811
    frame = register(new(20, "C") + new(2, "D") + new(22, "E"), new(8, grows))
    _, after = mailed(job, post, frame.assign(week=frame["week"] // 2))
    means = frame.groupby("arm")["sbp"].mean()
    assert shows(after, means["B"] - means["A"]) and not shows(after, means[stays], means[grows])


def test_a_funnel_keeps_the_levels_that_changed_enough(job, post):  # noqa: F811
    others = [one for arm in "CDEF" for one in new(12, arm)]
    frame = register(others, new(1, "C") + [one for arm in "ABDE" for one in new(6, arm)])
    *_, report = mailed(job, post, frame, variables={"arm": {"reference": "overall"}})
    means = frame.groupby("arm")["sbp"].mean()
    assert shows(report, means["A"]) and len(report["funnels"][0]["levels"]) == 4
    assert not shows(report, means["C"], *(means["C"] - means.drop("C")), means["C"] - frame["sbp"].mean())


def test_a_report_that_is_written_again_withholds_the_same(job, post):  # noqa: F811
    frame = register(new(5) + new(1, "B"))
    mailed(job, post, frame)
    job.configure(deliver=TO_NORTH, model=BY_ARM, title="Another title")
    assert cli("run", job.config, "--send") == cli("run", job.config, "--send", "--force") == 0
    *_, last = reports = attachments(post, NORTH)
    assert len(reports) == 3 and last["primary"]["estimate"] and not shows(last, *frame.groupby("arm")["sbp"].mean())


def test_one_woman_costs_the_figures_by_sex_and_not_the_answer(job, post):  # noqa: F811
    frame = register(new(1, sex="F") + new(5, "A") + new(5, "B"))
    model = BY_ARM | {"predictors": ["arm", "age"]}
    _, report = mailed(job, post, frame, model=model, subgroups=["sex"])
    everyone, women = report["descriptives"][0], report["subgroups"][0]["levels"][0]
    assert everyone["counts"]["sex"] == {"F": None, "M": None}
    assert (women["name"], women["rows"]["used"], women["effects"][0]["estimate"]) == ("F", None, None)
    assert all(shows(report, mean) for mean in frame.groupby("arm")["sbp"].mean())


def test_a_rare_arm_is_not_compared_even_in_the_report_on_all_sites(job, post):  # noqa: F811
    frame = register(new(12, "C"), new(6) + new(6, "B") + new(1, "C"))
    job.configure(deliver=TO_LEAD, model=BY_ARM, pool=True)
    (job.folder / "data").mkdir()
    for week in (1, 2):
        for site, seed in (("north", 0), ("south", 1)):
            rows = frame.assign(sbp=np.roll(frame["sbp"], 7 * seed))[frame["week"] <= week]
            rows[["arm", "sbp"]].to_csv(job.folder / f"data/{site}.csv", index=False)
        job.once(week)
    reports, means = attachments(post, LEAD), frame.groupby("arm")["sbp"].mean()
    assert len(reports) == 6 and shows(reports, means["B"] - means["A"])
    assert not shows(reports, means["C"], means["C"] - means["A"], means["C"] - means["B"], means["A"])


def test_risks_that_a_site_withholds_are_not_pooled(job, post):  # noqa: F811
    frame = register(new(6) + new(6, "B") + new(2, ill=1))
    job.configure(deliver=TO_LEAD, model=BY_ARM | {"outcome": "ill"}, pool=True, output={"formats": ["html", "json"]})
    (job.folder / "data").mkdir()
    frame[20:190][["arm", "ill"]].to_csv(job.folder / "data/south.csv", index=False)
    for week in (0, 1):
        frame[frame["week"] <= week][["arm", "ill"]].to_csv(job.folder / "data/north.csv", index=False)
        assert job.once(week) == 0
    pooled = json.loads((job.folder / "outputs/all-sites/results.json").read_text(encoding="utf-8"))
    assert not shows(pooled, np.log(22 / 86)) and shows(pooled, 20 / 106 - 22 / 108)
    assert not re.search(r"(?i)\bnan\b|withheld in", post.told(LEAD)[-3] + post.told(LEAD)[-2] + post.told(LEAD)[-1])


def test_two_more_events_are_not_counted(job, post):  # noqa: F811
    frame = register(new(6) + new(6, "B") + new(2, "B", ill=1))
    before, after = mailed(job, post, frame, model=BY_ARM | {"outcome": "ill"})
    risks = frame.groupby("arm")["ill"].mean()
    assert (before["rows"]["events"], after["rows"]["events"]) == (40, None)
    assert shows(after, risks["B"] - risks["A"]) and not shows(after, risks["B"], risks["B"] / risks["A"], 42 / 214)


@pytest.mark.parametrize("predictors", [[], ["age"]])
def test_a_late_record_leaves_every_point_on_the_chart_and_cannot_be_had_from_them(job, post, predictors):  # noqa: F811
    frame = register(new(5) + new(1, month=7), new(10))
    exact, *later = mailed(job, post, frame, model={"outcome": "sbp", "predictors": predictors}, period=MONTHLY)
    assert shows(exact, frame["sbp"][120:140].mean())
    for week, report in enumerate(later, 1):
        rows, points = frame[frame["week"] <= week], report["over_time"]["periods"]
        months = rows.groupby("month")["sbp"].agg(["mean", "size"])
        assert [one["n"] % 5 for one in points] == [0] * 11
        assert not shows(points, months["mean"][7], months["mean"][11], rows["sbp"][rows["month"] < 9].mean())
        # Near enough to read: within the standard error of the mean.
        assert np.all(np.abs([one["observed"] for one in points] - months["mean"]) < 15 / np.sqrt(months["size"]))


def test_after_an_upgrade_the_groups_are_withheld_until_they_are_known_to_differ(job, post):  # noqa: F811
    frame = register(new(9) + new(1, "B"), new(5) + new(5, "B"))
    mailed(job, post, frame[frame["week"] == 0])
    record = json.loads((path := job.folder / "outputs/north/.record.json").read_text())
    del record["lags"], record["profile"]["groups"]
    path.write_text(json.dumps(record))
    _, second, third = mailed(job, post, frame)
    assert not shows(second, *frame[:210].groupby("arm")["sbp"].mean())
    assert shows(third, frame["sbp"][frame["arm"] == "B"].mean())


def totals(report, frame):
    """The rows of each count and each mean in the tables, by the figure."""
    found = {"size": [], "sbp": [], "age": []}
    for group in report["descriptives"]:
        rows = frame["arm"] == group["level"] if group["level"] else frame["arm"].notna()
        found["size"] += [rows] * (group["n"] is not None)
        for column, counts in group["counts"].items():
            found["size"] += [rows & (frame[column] == level) for level, count in counts.items() if count is not None]
        for column in ("sbp", "age"):
            found[column] += [rows] * (group["numeric"][column]["mean"] is not None)
    return found


@pytest.mark.parametrize("seed", range(3))
def test_no_sum_or_difference_over_many_weeks_gives_a_few_of_one_week(job, post, seed):  # noqa: F811
    chance = np.random.default_rng(seed)

    def arrivals(count):
        arms, sexes = chance.choice([*"ABC"], count, p=[0.45, 0.45, 0.1]), chance.choice([*"FM"], count)
        return [(arm, sex, 11, 0) for arm, sex in zip(arms, sexes, strict=True)]

    frame = register(new(10, "C") + new(10, "C", "F"), *map(arrivals, chance.integers(6, 30, 9)), seed=seed)
    reports = mailed(job, post, frame, model=BY_ARM | {"predictors": ["arm", "age"]}, describe=["sex"])
    assert len(reports) == 11
    found = [totals(report, frame) for report in reports]
    weeks = [frame["week"] == week for week in range(11)]
    groups = [rows for by in (["arm"], ["sex"], ["arm", "sex"]) for rows in frame.groupby(by).indices.values()]
    spans = [frame["week"].between(first + 1, last) for first, last in combinations(range(len(weeks)), 2)]
    few = [rows for span in spans for at in groups if 0 < (rows := span & frame.index.isin(at)).sum() < 5]
    for figure in ("size", "sbp", "age"):
        known = np.array([rows & (frame["week"] <= week) for week, one in enumerate(found) for rows in one[figure]])
        basis = np.linalg.svd(known.astype(float), full_matrices=False)[2][: np.linalg.matrix_rank(known.astype(float))]
        wanted = np.array(few, float)
        assert np.abs(wanted - wanted @ basis.T @ basis).max(axis=1).min() > 1e-6
    assert sum(report["effects"][0]["effects"][0]["estimate"] is not None for report in reports) >= 9
