"""How often the verdicts and intervals are right: calibration.py [RUNS] [NAME].

It runs the stages that `analyse` runs, up to the verdicts. The rest makes tables and plots, and would double the time.
"""

import os
import sys
import zlib
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
sys.path.insert(0, str(Path(__file__).parent.parent))

import numpy as np

from benchmarks.scenarios import SCENARIOS, Scenario
from benchmarks.scenarios.basic import Trial
from report_pipeline.analyses.one_model import analyse_model
from report_pipeline.config.load import validated
from report_pipeline.config.schema import Study
from report_pipeline.data.load import dataset_from_frame
from report_pipeline.errors import PipelineError
from report_pipeline.records.checks import TestResult
from report_pipeline.records.estimates import JointTest, term_name

# The tests that a tool with the rule "any p < 0.05 fails" commonly runs.
USUAL_TESTS = ("shapiro_wilk", "breusch_pagan", "white", "durbin_watson", "reset")
KINDS = ("reported", "classical")
COLUMNS = {
    "harmless": {"caution": "`caution`", "any_p": "Any p < 0.05"},
    "harmful": {"right_warning": "The right check warns", "any_p": "Any p < 0.05"},
    "coverage": {
        "reported": "Default covers",
        "classical": "Classical covers",
        "joint": "Default joint test rejects",
        "classical_joint": "Classical F rejects",
    },
    "misleading": {"wrong": "The answer is wrong", "caution": "`caution`"},
    "units": {"wrong": "The answer is wrong", "named": "`influence` names the rows"},
    "real": {"wrong": "The answer is wrong", "needless": "Needless caution"},
}
# Rows count as named when this share of the wrong ones is.
NAMED_SHARE = 0.6


def trials(scenario: Scenario, runs: int, seed: int = 0) -> Iterator[Trial]:
    rng = np.random.default_rng([seed, zlib.crc32(scenario.name.encode()), scenario.sizes[0]])
    for run in range(runs):
        trial = scenario.make(rng, scenario.sizes[run % len(scenario.sizes)])
        yield replace(trial, model={"outcome": "y", "predictors": ["a", "b", "c", "group"], **trial.model})


def events(scenario: Scenario, trial: Trial) -> dict[str, bool]:
    """What happened in one run. A reader is misled by a sound report whose answer is wrong."""
    study = validated(Study, {"model": trial.model}, origin="calibration")
    analysis = analyse_model(dataset_from_frame(trial.frame, study, None), study.model)
    fit, results, (term, truth) = analysis.fit, analysis.results, trial.truth
    coefficient = next(item for item in results.coefficients if term_name(item.parts) == term)
    found = {kind: getattr(coefficient, kind).ci_low <= truth <= getattr(coefficient, kind).ci_high for kind in KINDS}
    if trial.null_factor or scenario.kind == "coverage":
        factor = fit.design.selection(fit.design.terms_with(trial.null_factor or "group"))
        found["joint"], found["classical_joint"] = (_rejects(fit.joint_test(factor, flag)) for flag in (False, True))
    warned = {name: check for name, check in results.checks.items() if check.verdict == "warning"}
    named = warned["influence"].measures["row_numbers"] if "influence" in warned else ()
    wrong = found["joint"] if trial.null_factor else not found["reported"]
    return found | {
        "wrong": wrong,
        "misled": wrong and not warned,
        "caution": bool(warned),
        "needless": bool(warned) and not wrong,
        "right_warning": scenario.check in warned,
        "named": np.isin(trial.wrong_rows, named).sum() >= NAMED_SHARE * len(trial.wrong_rows),
        "any_p": any(_rejects(analysis.checked.tests[name]) for name in USUAL_TESTS),
        **{f"{name}.{check.reason}": True for name, check in warned.items()},
    }


def _rejects(test: JointTest | TestResult) -> bool:
    return test.p_value is not None and test.p_value < 0.05


def rates(scenario: Scenario, runs: int, seed: int = 0) -> dict[str, float]:
    counts: Counter[str] = Counter()
    for trial in trials(scenario, runs, seed):
        # A small resample can hold a constant predictor, or a value that looks like a code for missing.
        with suppress(*[PipelineError] * (scenario.kind == "real")):
            counts.update({name: int(happened) for name, happened in events(scenario, trial).items()}, analysed=1)
    return {name: count / counts["analysed"] for name, count in counts.items()}


def _rates_at(position: int, runs: int, seed: int) -> dict[str, float]:
    return rates(SCENARIOS[position], runs, seed)


def main(runs: int, name: str) -> None:
    chosen = [at for at, scenario in enumerate(SCENARIOS) if name.lower() in f"{scenario.kind} {scenario.name}".lower()]
    kind = None
    with ProcessPoolExecutor() as pool:
        measured = pool.map(partial(_rates_at, runs=runs, seed=int(os.environ.get("SEED", "0"))), chosen)
        for scenario, found in zip((SCENARIOS[at] for at in chosen), measured, strict=True):
            columns = {"misled": "Misled", **COLUMNS[scenario.kind]}
            if kind != (kind := scenario.kind):
                print(f"\n| {kind.capitalize()} | Rows | {' | '.join(columns.values())} |")
                print("|---|" + "--:|" * (len(columns) + 1))
            sizes = " to ".join(dict.fromkeys(f"{size:,}" for size in (scenario.sizes[0], scenario.sizes[-1])))
            print(f"| {scenario.name} | {sizes} | {' | '.join(f'{found[key]:.1%}' for key in columns)} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000, sys.argv[2] if len(sys.argv) > 2 else "")
