#!/bin/sh
# Build the sdist and from it the wheel, install that away from the checkout, and have it write a report.
set -eu
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

.venv/bin/python -m build --outdir "$scratch" . >"$scratch/build.log" 2>&1 || { cat "$scratch/build.log"; exit 1; }
.venv/bin/python -m venv "$scratch/venv"
cp constraints.txt config/data/age_sbp.csv "$scratch"
cd "$scratch"
venv/bin/pip install --quiet --disable-pip-version-check --no-compile --constraint constraints.txt ./*.whl
venv/bin/report-pipeline quick age_sbp.csv --outcome sbp --predictors age --out out --formats html,pdf,docx
[ "$(head -c 5 out/age_sbp/report.pdf)" = "%PDF-" ]
echo "The installed wheel wrote a PDF."
