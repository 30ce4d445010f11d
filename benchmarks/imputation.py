"""Forty imputations beside R's mice, in alternation: imputation.py DATA.csv OUTCOME PREDICTOR... [--using COLUMN...]"""

import argparse
import subprocess
import time
from statistics import median

import pandas as pd

from report_pipeline import analyse

MICE = """
suppressMessages(library(mice)); given <- commandArgs(TRUE)
data <- read.csv(given[1], stringsAsFactors = TRUE, na.strings = "")[given[-(1:2)]]
fit <- function(completed) lm(as.formula(given[2]), completed)
cat(system.time(pool(lapply(complete(mice(data, m = 40, printFlag = FALSE), "all"), fit)))[3])
"""


def main() -> None:
    """Neither side's time includes starting up or reading the file. Ours includes the checks and the crude fits."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("columns", nargs="+")
    parser.add_argument("--using", nargs="*", default=[])
    given = parser.parse_args()
    frame, (outcome, *predictors) = pd.read_csv(given.data), given.columns
    formula, ratios = f"{outcome}~{'+'.join(predictors)}", []
    analyse(frame, outcome=outcome, predictors=predictors)
    for _ in range(3):
        started = time.perf_counter()
        analyse(frame, outcome=outcome, predictors=predictors, impute={"times": 40, "using": given.using})
        ours = time.perf_counter() - started
        theirs = float(
            subprocess.check_output(["Rscript", "-e", MICE, given.data, formula, *given.columns, *given.using])
        )
        ratios.append(ours / theirs)
        print(f"report-pipeline {ours:.2f} s, mice {theirs:.2f} s")
    print(f"Share of mice's time: {median(ratios):.2f}")


if __name__ == "__main__":
    main()
