"""How often each rule of the data stage stops clean, real data: needless_stops.py [-v]. It needs R.

The data are the tables of 30 to 12,000 rows in PACKAGES. Their numbers and categories predict the most finely measured
column, and each category is also tested in `derive`. Every stop counts, though a few are of real faults.
"""

import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from report_pipeline.config.load import validated
from report_pipeline.config.schema import Config
from report_pipeline.data.load import load_datasets
from report_pipeline.data.sources import find_inputs
from report_pipeline.errors import DataError

PACKAGES = "datasets MASS survival nlme boot HSAUR3 carData lme4 geepack"
EXPORT = """
for (package in commandArgs(TRUE)) for (item in data(package = package)$results[, "Item"]) {
  name <- sub(" .*", "", item)
  data(list = gsub(".*[(]|[)]", "", item), package = package)
  table <- get(name)
  if (is.data.frame(table) && nrow(table) %in% 30:12000 && ncol(table) %in% 2:40 && all(lengths(table) == nrow(table)))
    write.csv(table, paste0(package, ".", name, ".csv"), row.names = FALSE)
}
"""
RULES = {
    "Code for missing": "like a code for missing|like a placeholder\\.|level or a code",
    "No answer in a test": "no answer at all",
    "Second spelling": "second spelling",
    "Placeholder key": "looks like a placeholder|rounded by a spreadsheet",
    "Date in doubt": "ambiguous date|century|has no day|year may come first",
    "Totals row": "totals: drop",
    "Other unit": "another unit|is 0 throughout",
    "Other levels": "is not found in|holds .* but ",
    "Blank in one file": "would all be left out|nearly all",
    "Copied file": "is a copy of",
    "Number among text": "number among text|is not a number|amount or a category",
    "Other": "",
}
SUBJECT = re.compile(r"(?i)id|subj(ect)?|patient|ptnum|case|rat|chick|plant|tree|mouse")
CENTRE = re.compile(r"(?i)cent(er|re)|site|inst|hospital|clinic|school|lab|region|state|country|district|block|batch")
WAYS = ("Whole", "30 rows", "Random sites", "Own centres", "Any grouping")


def splits(frame: pd.DataFrame) -> Iterator[tuple[str, list[pd.DataFrame]]]:
    """Any grouping, such as the species or the dose, makes sites that differ more than real ones do."""
    rng = np.random.default_rng(0)
    yield "Whole", [frame]
    yield "30 rows", [frame.sample(30, random_state=0).sort_index()]
    yield "Random sites", [part for _, part in frame.groupby(rng.integers(0, 3, len(frame)))]
    for way, most, pattern in (("Own centres", 30, CENTRE), ("Any grouping", 6, re.compile(".*"))):
        for name in filter(pattern.fullmatch, frame):
            if 2 <= frame[name].nunique() <= min(most, len(frame) / 5):
                yield way, [part.drop(columns=name) for _, part in frame.groupby(name)]
                break


def studies(frame: pd.DataFrame) -> Iterator[dict[str, Any]]:
    keys = [name for name in frame if SUBJECT.fullmatch(name) or CENTRE.fullmatch(name)]
    measures = [name for name in frame.select_dtypes("number") if name not in keys]
    if not measures:
        return
    outcome = {"column": max(measures, key=lambda name: frame[name].nunique()), "kind": "measurement"}
    words = [name for name in frame if name not in (*keys, *measures) and 1 < frame[name].nunique() <= 12]
    predictors = [name for name in frame if name in (*words, *measures) and name != outcome["column"]]
    # The fewer the columns, the likelier is a subject to equal the others' mean.
    for chosen in (predictors, predictors[:1]):
        yield {"model": {"outcome": outcome, "predictors": chosen}}
    yield from ({"model": {"outcome": outcome, "predictors": [], "id": name}} for name in keys[:1])
    if tests := {f"test{at}": f'`{name}` == "{frame[name].mode()[0]}"' for at, name in enumerate(words)}:
        yield {"derive": tests, "model": {"outcome": outcome, "predictors": list(tests)}}


def stops(parts: list[pd.DataFrame], study: dict[str, Any], folder: Path) -> list[str]:
    data = {"path": "*.csv", "stack": "part"} if parts[1:] else {"path": "0.csv"}
    config = validated(Config, {"data": data, **study}, "the benchmark", folder)
    try:
        load_datasets(find_inputs(config.data)[0], config)
    except DataError as error:
        return error.full.splitlines()[1:] or [error.full]
    return []


def main(verbose: bool) -> None:
    tables: Counter[str] = Counter()
    stopped = set()
    with tempfile.TemporaryDirectory() as exported:
        subprocess.run(["Rscript", "-", *PACKAGES.split()], input=EXPORT, text=True, cwd=exported, check=True)
        for path in sorted(Path(exported).iterdir()):
            for way, parts in splits(pd.read_csv(path, keep_default_na=False, na_values="NA")):
                tried = list(studies(pd.concat(parts)))
                tables[way] += bool(tried)
                with tempfile.TemporaryDirectory() as folder:
                    for place, part in enumerate(parts):
                        part.to_csv(Path(folder, f"{place}.csv"), index=False)
                    for stop in dict.fromkeys(stop for study in tried for stop in stops(parts, study, Path(folder))):
                        rule = next(rule for rule, words in RULES.items() if re.search(words, stop))
                        stopped.add((rule, way, path.stem))
                        if verbose:
                            print(rule, way, path.stem, stop.strip()[:170], sep=" | ")
    counts = Counter((rule, way) for rule, way, _ in stopped)
    print("| Rule |", " | ".join(f"{way} ({tables[way]})" for way in WAYS), "|\n|---|" + "--:|" * len(WAYS))
    for rule in RULES:
        print(f"| {rule} |", " | ".join(str(counts[rule, way]) for way in WAYS), "|")


if __name__ == "__main__":
    main("-v" in sys.argv)
