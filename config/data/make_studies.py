"""Write the raw files of the synthetic trials and cohort beside this file. No row describes a real person."""

from pathlib import Path

import numpy as np
import pandas as pd


def trial(rng: np.random.Generator, rows: int = 240) -> dict[str, pd.DataFrame]:
    """The programme lowers pain by 7 points, and by the same amount in every subgroup."""
    patient = [f"SYN-{number:03}" for number in range(1, rows + 1)]
    arm, site = rng.permutation(np.arange(rows) % 2), rng.choice(["Harbour", "Hillside", "Riverside"], rows)
    age, sex = rng.integers(45, 81, rows), rng.choice([1, 2], rows, p=[0.6, 0.4])
    before = rng.normal(58, 10, rows).round()
    after = (20 + 0.5 * before + 0.05 * age - 7 * arm + rng.normal(0, 9, rows)).round()
    enrolment = {"patient": patient, "arm": arm, "site": site, "age": age, "sex": sex, "pain_before": before}
    follow_up = {
        "patient": patient,
        "pain_after": after,
        "walk": (560 - 2 * age - 1.5 * after + 15 * arm + rng.normal(0, 50, rows)).round(),
        "sleep": (6.6 + rng.normal(0, 0.9, rows)).round(1),
        "crp": np.exp(1 - 0.1 * arm + rng.normal(0, 0.5, rows)).round(1),
    }
    return {
        "enrolment": pd.DataFrame(enrolment).convert_dtypes(),
        "follow_up": pd.DataFrame(follow_up)[rng.random(rows) > 0.05].convert_dtypes(),
    }


def cohort(rng: np.random.Generator, rows: int = 600) -> dict[str, pd.DataFrame]:
    """Each unit of BMI adds 0.7 mmHg. Older people are heavier, so the crude figure overstates it."""
    person = [f"SYN-{number:04}" for number in range(1, rows + 1)]
    age, sex = rng.integers(16, 86, rows), rng.choice(["Female", "Male"], rows)
    smoking = rng.choice(["Never", "Former", "Current"], rows, p=[0.55, 0.28, 0.17])
    height = rng.normal(163 + 13 * (sex == "Male"), 6.5).round()
    bmi = rng.gamma(9, 1.3, rows) + 12 + 0.07 * age
    pressure = 84 + 0.45 * age + 3 * (sex == "Male") + 0.7 * bmi + 4 * (smoking == "Current") + rng.normal(0, 10, rows)
    exam = {"person": person, "height": height, "weight": (bmi * (height / 100) ** 2).round(1)}
    exam |= {f"sbp{reading}": (pressure + rng.normal(0, 4, rows)).round() for reading in (1, 2)}
    exam["pulse"] = (62 + 0.3 * bmi + rng.normal(0, 9, rows)).round()
    people = pd.DataFrame({"person": person, "age": age, "sex": sex, "smoking": smoking})
    people.loc[rng.random(rows) < 0.02, "smoking"] = None
    new = {
        "person": ["NEW-1", "NEW-2", "NEW-3", "NEW-4"],
        "age": [42, 67, 55, 97],
        "sex": ["Female", "Male", "Female", "Male"],
        "smoking": ["Never", "Current", "Pipe", "Former"],
        "height": [165, 178, 160, 170],
        "weight": [61.0, 102.5, 70.0, 66.0],
    }
    examined = pd.DataFrame(exam)[rng.random(rows) > 0.03].convert_dtypes()
    return {"people": people, "exam": examined, "new_people": pd.DataFrame(new)}


def visits(rng: np.random.Generator, rows: int = 300) -> dict[str, pd.DataFrame]:
    """By week 12 therapy lowers the score by 4 points. Those on the waiting list who do badly tend to leave."""
    arm, weeks = rng.permutation(np.arange(rows) % 2), np.array([2, 4, 8, 12])
    baseline = rng.normal(30, 5, rows).round()
    course = rng.normal(0, 3, (rows, 1)) + (rng.normal(-0.3, 0.35, (rows, 1)) - arm[:, None] / 3) * weeks
    scores = (10 + 0.6 * baseline[:, None] + course + rng.normal(0, 2, (rows, 4))).clip(0).round()
    chances = 1 / (1 + np.exp(2.6 - 0.4 * (1 - arm[:, None]) * (scores[:, :3] - 26)))
    scores[:, 1:][(rng.random((rows, 3)) < chances).cumsum(axis=1) > 0] = np.nan
    table = {
        "patient": [f"SYN-{number:03}" for number in range(1, rows + 1)],
        "arm": np.array(["Waiting list", "Therapy"])[arm],
        "sex": rng.choice(["Female", "Male"], rows),
        "baseline": baseline,
    }
    return {
        "wide": pd.DataFrame(table | {f"week{week}": scores[:, at] for at, week in enumerate(weeks)}).convert_dtypes()
    }


def survival(rng: np.random.Generator, rows: int = 520) -> dict[str, pd.DataFrame]:
    """Maintenance therapy multiplies the hazard of relapse by 0.6. Deaths from other causes compete with relapse."""
    arm, age = rng.permutation(np.arange(rows) % 2), rng.integers(40, 83, rows)
    stage = rng.choice(["II", "III"], rows, p=[0.55, 0.45])
    relapse = rng.weibull(1.2, rows) * 48 * (0.6**arm * np.where(stage == "III", 2.0, 1)) ** (-1 / 1.2)
    ends = {
        "Relapsed": relapse,
        "Died": rng.exponential(250 * np.exp((60 - age) / 20)),
        "Well": rng.uniform(30, 66, rows),
    }
    times = pd.DataFrame(ends)
    table = {
        "patient": [f"SYN-{number:03}" for number in range(1, rows + 1)],
        "arm": np.array(["Observation", "Maintenance"])[arm],
        "age": age,
        "sex": rng.choice(["Female", "Male"], rows),
        "stage": stage,
        "months": np.ceil(10 * times.min(axis=1)) / 10,
        "state": times.idxmin(axis=1),
    }
    return {"trial": pd.DataFrame(table)}


def infection(rng: np.random.Generator, rows: int = 900) -> dict[str, pd.DataFrame]:
    """The antibiotic halves the odds of infection and the rate of visits, and trebles the risk of diarrhoea."""
    arm, age, diabetes = rng.permutation(np.arange(rows) % 2), rng.integers(35, 86, rows), rng.random(rows) < 0.2
    odds = np.exp(-1.7 - 0.7 * arm + 0.02 * (age - 60) + 0.6 * diabetes)
    weeks = rng.integers(8, 27, rows)

    def happened(risk: np.ndarray | float) -> np.ndarray:
        return np.where(rng.random(rows) < risk, "Yes", "No")

    table = {
        "patient": [f"SYN-{number:03}" for number in range(1, rows + 1)],
        "arm": np.array(["Placebo", "Antibiotic"])[arm],
        "age": age,
        "diabetes": np.where(diabetes, "Yes", "No"),
        "infection": happened(odds / (1 + odds)),
        "diarrhoea": happened(0.03 + 0.06 * arm),
        "rash": happened(0.04),
        "colitis": happened(0.015 * arm),
        "visits": rng.poisson(0.05 * weeks * 0.5**arm * rng.gamma(2, 0.5, rows)),
        "weeks": weeks,
        "stay": rng.gamma(9, 0.5, rows).round(1),
    }
    return {"trial": pd.DataFrame(table)}


if __name__ == "__main__":
    for study in (trial, cohort, visits, survival, infection):
        for name, table in study(np.random.default_rng(2027)).items():
            table.to_csv(Path(__file__).with_name(f"synthetic_{study.__name__}_{name}.csv"), index=False)
