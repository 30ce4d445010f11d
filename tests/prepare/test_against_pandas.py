"""On generated tables, join and derive give what plain pandas gives, with no row lost or doubled."""

import numpy as np
import pandas as pd
import pytest

DERIVE = {
    "bmi": "weight / (height / 100) ^ 2",
    "sbp": "mean(s1, s2)",
    "stay": "left - came",
    "capped": "if(bmi >= 30 and sbp > 110, 30, bmi)",
    "band": {"cut": "weight", "at": [65, 80], "labels": ["Light", "Middle", "Heavy"]},
    "first": {"value_of": "y", "where": {"column": "visit", "equals": 0}, "by": ["site", "no"]},
}
KEY_STYLES = [lambda number: number, lambda number: number * 7_919_000_003, "P{:03}".format]


def tables(rng):
    style = KEY_STYLES[rng.integers(len(KEY_STYLES))]
    people = pd.MultiIndex.from_product([["North", "South"], map(style, range(40))], names=["site", "no"]).to_frame(
        False
    )

    def measured(frame, mean, sd):
        return np.where(rng.random(len(frame)) < 0.15, np.nan, rng.normal(mean, sd, len(frame)).round(1))

    main = people.sample(rng.integers(30, 70), random_state=rng).merge(pd.DataFrame({"visit": range(3)}), how="cross")
    main = main.sample(frac=0.7, random_state=rng).reset_index(drop=True)
    came = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 300, len(main)), "D")
    main = main.assign(y=measured(main, 50, 5), height=measured(main, 168, 8), came=came)
    main.loc[rng.random(len(main)) < 0.05, "site"] = None
    lab = people.sample(rng.integers(30, 70), random_state=rng)
    left = pd.Timestamp("2025-01-01") + pd.to_timedelta(rng.integers(0, 90, len(lab)), "D")
    return main, lab.assign(weight=measured(lab, 73, 6), s1=measured(lab, 125, 6), s2=measured(lab, 125, 6), left=left)


def by_pandas(main, lab):
    frame = main.merge(lab, on=["site", "no"], how="left", validate="many_to_one", indicator=True)
    frame["bmi"] = frame.weight / (frame.height / 100) ** 2
    frame["sbp"] = frame[["s1", "s2"]].mean(axis=1)
    frame["stay"] = (frame.left - frame.came).dt.days
    high = (frame.bmi.astype("Float64") >= 30) & (frame.sbp.astype("Float64") > 110)
    frame["capped"] = frame.bmi.mask(high.fillna(False), 30).mask(high.isna())
    frame["band"] = pd.cut(frame.weight, [-np.inf, 65, 80, np.inf], right=False, labels=DERIVE["band"]["labels"])
    frame["first"] = frame.y.where(frame.visit == 0).groupby([frame.site, frame.no]).transform("first")
    return frame


@pytest.mark.parametrize("seed", range(40))
def test_join_and_derive_equal_pandas(study, seed):
    main, lab = tables(np.random.default_rng(seed))
    study.save(main=main.to_csv(index=False))
    lab.to_parquet(study.folder / "lab") if seed % 2 else lab.to_csv(study.folder / "lab", index=False)
    dataset = study.dataset(
        data={"join": {"path": "lab", "by": ["site", "no"]}}, derive=DERIVE, model={"predictors": list(DERIVE)}
    )
    expected = by_pandas(main, lab)
    assert list(dataset.frame.index) == list(range(2, len(main) + 2))
    for name in ("y", "bmi", "sbp", "stay", "capped", "first"):
        np.testing.assert_allclose(dataset.frame[name], expected[name], rtol=1e-14, err_msg=name)
    assert list(dataset.frame["band"].astype(object).fillna("")) == list(expected.band.astype(object).fillna(""))
    (join,), matched = dataset.source.joins, expected[expected["_merge"] == "both"]
    assert (join.matched, join.unmatched) == (len(matched), len(main) - len(matched))
    assert join.unused == len(lab) - len(matched.drop_duplicates(["site", "no"]))
