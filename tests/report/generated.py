"""Seeded random analyses of every kind, for properties that must hold of any report."""

from functools import cache

import numpy as np
import pandas as pd

from report_pipeline import PipelineError, analyse


@cache
def generated(seed):
    """A random model: any size, scale, form of term, outcome, covariance and fault."""
    rng = np.random.default_rng(seed)
    n = int(rng.choice([6, 9, 15, 30, 80, 400]))
    frame, predictors, mean = pd.DataFrame(index=range(n)), [], np.zeros(n)
    for name in "abcd"[: rng.integers(1, 5)]:
        if rng.random() < 0.35:
            codes = rng.integers(rng.choice([2, 3, 5, 11]), size=n)
            frame[name], entry, z = [f"L{code}" for code in codes], name, codes / 2
        else:
            z = rng.normal(size=n) if rng.random() < 0.8 else rng.integers(4, size=n) * 1.0
            frame[name] = np.exp(z / 2) * 10.0 ** rng.choice([-9, 0, 0, 0, 1, 3, 12])
            entry = {
                "column": name,
                **[{}, {}, {}, {"transform": "log"}, {"degree": 2}, {"spline": 3}][rng.integers(6)],
            }
        predictors.append(entry)
        mean += rng.choice([0, 0.1, 1, -1]) * z + rng.choice([0, 0, 0, 1]) * z**2
    names = list(frame.columns)
    y = mean + rng.standard_t(rng.choice([1, 3, 50]), n) * rng.choice([0, 0.01, 1, 1, 1, 1])
    y = [y, y, y, np.maximum(y, 0), np.exp(np.clip(y, -9, 9) / 3), np.round(np.tanh(y) * 2)][rng.integers(6)]
    scale = 10.0 ** rng.choice([-9, 0, 0, 0, 2, 12])
    frame["y"] = (y - y.min() + 1) * scale
    frame["centre"], frame["day"] = rng.integers(rng.choice([1, 3, 40]), size=n), rng.permutation(n)
    frame.loc[rng.random(n) < rng.choice([0, 0, 0.1, 0.5]), names[0]] = None
    if len(names) > 1 and rng.random() < 0.3:
        predictors.append({"interaction": names[:2]})
    settings = {
        "outcome": {"column": "y", "transform": "log" if rng.random() < 0.3 else None},
        "predictors": predictors,
        "exposure": names[0] if rng.random() < 0.4 else None,
        "intercept": bool(rng.random() < 0.85),
        "standard_errors": str(rng.choice(["robust", "robust", "classical", "hc3"])),
        "confidence": float(rng.choice([0.95, 0.95, 0.9, 0.99])),
        "variables": {"y": {"unit": "mmHg", "meaningful_difference": scale if rng.random() < 0.4 else None}},
        "predict": [{}] if rng.random() < 0.3 else [],
        "compare": {"First": predictors[:1]} if rng.random() < 0.3 else {},
        **[{}, {}, {"cluster": "centre"}, {"order_by": "day"}][rng.integers(4)],
    }
    try:
        return analyse(frame, **settings)
    except PipelineError:
        return None
