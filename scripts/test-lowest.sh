#!/bin/sh
# Run the tests on the lowest version of each library that pyproject.toml allows. Arguments go to pytest.
set -eu
venv=${LOWEST_VENV:-.venv-lowest}
[ -x "$venv/bin/python" ] || "${PYTHON:-python3}" -m venv "$venv"

"$venv/bin/python" - > "$venv/lowest.txt" <<'PINS'
import re
import tomllib

with open("pyproject.toml", "rb") as file:
    project = tomllib.load(file)["project"]
for requirement in sum(project["optional-dependencies"].values(), project["dependencies"]):
    if floor := re.match(r"([\w.-]+)(?:\[.*\])?>=([\w.]+)", requirement):
        print(f"{floor[1]}=={floor[2]}")
PINS

"$venv/bin/python" -m pip install --quiet --constraint "$venv/lowest.txt" --editable ".[dev]"
PATH="$(cd "$venv/bin" && pwd):$PATH" OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 exec "$venv/bin/python" -m pytest "$@"
