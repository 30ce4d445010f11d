"""How often a sound report misses the truth under dropout, with and without `time`: dropout.py [RUNS]."""

import os
import sys
from functools import partial
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
sys.path.insert(0, str(Path(__file__).parent.parent))

import numpy as np

from benchmarks.scenarios.dropout import cohort, trial
from report_pipeline.analyses.one_model import analyse_model
from report_pipeline.config.load import validated
from report_pipeline.config.schema import Study
from report_pipeline.data.load import dataset_from_frame

TRIAL = {
    "predictors": ["arm", "visit", {"interaction": ["arm", "visit"]}],
    "exposure": "arm",
    "primary": {"compare": ["Drug", "Control"], "at": {"visit": "V05"}},
}
DESIGNS = {trial: (TRIAL, "visit", -4), cohort: ({"predictors": ["years"], "exposure": "years"}, "years", -1)}
SCENARIOS = {
    "Trial of 200, by chance, with gaps": partial(trial, subjects=200, pull=0, gaps=0.1),
    "Trial of 200, weakly by the last value": partial(trial, subjects=200, pull=0.08),
    "Trial of 200, by the last change": partial(trial, subjects=200, on="change"),
    "Trial of 200, by the last value, skewed": partial(trial, subjects=200, skew=0.5),
    "Trial of 50, by the last value": partial(trial, subjects=50),
    "Cohort of 200, by chance": partial(cohort, subjects=200, pull=0),
    "Cohort of 200, weakly by the last value": partial(cohort, subjects=200, pull=0.05),
    "Cohort of 40, by the last value": partial(cohort, subjects=40, pull=0.3),
}


def outcome(frame, keys, truth):
    """Whether the interval covers the truth, whether the verdict is a caution, and whether the reader is misled."""
    study = validated(Study, {"model": {"outcome": "y", "id": "id", **keys}}, origin="dropout")
    results = analyse_model(dataset_from_frame(frame, study, None), study.model).results
    comparison, interval = results.primary.comparison, results.primary.reported
    step = 1 if comparison.kind == "level" else comparison.end - comparison.start
    covers, caution = interval.ci_low <= truth * step <= interval.ci_high, results.verdict == "caution"
    return covers, caution, not (covers or caution)


def main(runs="300"):
    print("| Who leaves | Without `time`: covers | Caution | Misled | With `time`: covers | Caution | Misled |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for seed, (name, make) in enumerate(SCENARIOS.items()):
        (keys, time, truth), rng = DESIGNS[make.func], np.random.default_rng(seed)
        frames = (make(rng) for _ in range(int(runs)))
        found = [(*outcome(frame, keys, truth), *outcome(frame, keys | {"time": time}, truth)) for frame in frames]
        print(f"| {name} | {' | '.join(f'{share:.0%}' for share in np.mean(found, axis=0))} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
