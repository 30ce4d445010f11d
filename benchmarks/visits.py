"""Mixed models beside R, and their growth: visits.py [RSCRIPT ...]. Each Rscript runs the peers that it has.

Times are the processor's, for the fit and every coefficient's CR2 interval, without start-up or reading.
"""

import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from functools import partial
from pathlib import Path
from statistics import median

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
sys.path.insert(0, str(Path(__file__).parent.parent))

import numpy as np

from benchmarks.scenarios.dropout import cohort, trial
from report_pipeline import analyse
from report_pipeline.config.load import validated
from report_pipeline.config.schema import Study
from report_pipeline.data.load import dataset_from_frame
from report_pipeline.model.design.selection import select_rows
from report_pipeline.model.fitted import fit_model
from report_pipeline.model.textbook import coefficients

PEERS = """
rows <- read.csv(commandArgs(TRUE)[1], stringsAsFactors = TRUE); rows$id <- factor(rows$id)
has <- function(name) suppressMessages(require(name, character.only = TRUE, quietly = TRUE))
timed <- function(name, fit) cat(name, median(replicate(3, sum(system.time(fit())[1:2]))), "\\n", sep = ",")
if (has("nlme") && has("clubSandwich")) {
  if (is.null(rows$visit)) {
    timed("lme with clubSandwich", function() conf_int(lme(y ~ arm * years, rows, ~ years | id), "CR2"))
  } else timed("gls with clubSandwich", function() conf_int(
    gls(y ~ arm * visit, rows, corSymm(form = ~ as.integer(visit) | id), varIdent(form = ~ 1 | visit)), "CR2"))
}
if (!is.null(rows$visit) && has("mmrm"))
  timed("mmrm", function() summary(mmrm(y ~ arm * visit + us(visit | id), rows, vcov = "Empirical-Bias-Reduced")))
"""


def seconds(task, runs=3):
    times = []
    for _ in range(runs):
        started = time.process_time()
        task()
        times.append(time.process_time() - started)
    return median(times)


def megabytes(task):
    tracemalloc.start()
    task()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def fit_with_errors(dataset, model):
    return coefficients(fit_model(select_rows(dataset, model, model.columns).sample, model))


def beside_r(frame, ours, programs):
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        frame.to_csv(file.name, index=False)
        for program in programs:
            said = subprocess.run([program, "-e", PEERS, file.name], capture_output=True, text=True, check=True)
            for name, theirs, _ in (line.split(",") for line in said.stdout.splitlines()):
                print(f"  {name}: {float(theirs):.2f} s, so ours is {float(theirs) / ours:.0f} times as fast")


def main(*programs):
    for make, column in ((trial, "visit"), (cohort, "years")):
        keys = {"outcome": "y", "predictors": ["arm", column, {"interaction": ["arm", column]}], "exposure": "arm"}
        keys |= {"id": "id", "time": column}
        study = validated(Study, {"model": keys}, origin="benchmark")
        for subjects in (1000, 10_000, 100_000):
            frame = make(np.random.default_rng(subjects), subjects)
            whole = partial(analyse, frame, **keys)
            fit = seconds(partial(fit_with_errors, dataset_from_frame(frame, study, None), study.model))
            print(
                f"{make.__name__}, {subjects:,} subjects: fit {fit:.3f} s; "
                f"analyse {seconds(whole, 1 if subjects > 10_000 else 3):.2f} s, {megabytes(whole):.0f} MB",
                flush=True,
            )
            if subjects == 1000:
                beside_r(frame, fit, programs)


if __name__ == "__main__":
    main(*sys.argv[1:] or ["Rscript"])
