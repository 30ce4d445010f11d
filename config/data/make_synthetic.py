"""Write the synthetic example tables beside this file. No row describes a real person."""

from pathlib import Path

import numpy as np
import pandas as pd


def clinic(rows: int, rng: np.random.Generator) -> pd.DataFrame:
    age = rng.integers(25, 86, rows)
    sex = rng.choice(["Female", "Male"], rows)
    bmi = (rng.gamma(9, 1.5, rows) + 12 + 0.04 * age).round(1)
    sodium = rng.gamma(9, 0.4, rows).round(1)
    smoking = rng.choice([0, 1, 2], rows, p=[0.55, 0.28, 0.17])
    mean = 84 + 0.48 * age + 3.5 * (sex == "Male") + 0.6 * bmi + 0.3 * sodium + np.array([0, 1, 5])[smoking]
    sbp = (mean + rng.normal(0, 6 + 0.1 * age)).round().astype(int)
    return pd.DataFrame({"sbp": sbp, "age": age, "sex": sex, "bmi": bmi, "sodium": sodium, "smoking": smoking})


def one_clinic(rng: np.random.Generator) -> pd.DataFrame:
    table = clinic(640, rng)
    table.insert(0, "patient_id", [f"SYN-{number:04}" for number in range(1, len(table) + 1)])
    for column, share in (("bmi", 0.015), ("sodium", 0.02)):
        table.loc[rng.random(len(table)) < share, column] = np.nan
    return table


def six_sites(rng: np.random.Generator) -> pd.DataFrame:
    sizes = {"North": 220, "South": 160, "East": 190, "West": 140, "Harbour": 110, "Hillside": 14}
    tables = {site: clinic(rows, rng).assign(site=site) for site, rows in sizes.items()}
    # A slipped key, for the influence check to find.
    tables["West"].loc[17, "age"] *= 10
    table = pd.concat(tables.values())[["site", "sbp", "age", "sex", "bmi"]]
    return table.assign(seen=np.datetime64("2025-01-01") + rng.integers(0, 365, len(table)))


if __name__ == "__main__":
    generator, here = np.random.default_rng(2027), Path(__file__).parent
    one_clinic(generator).to_csv(here / "synthetic_clinic.csv", index=False)
    six_sites(generator).to_csv(here / "synthetic_sites.csv", index=False)
