#!/bin/sh
# Install this checkout into .venv, editable and at the pinned versions: install-package.sh ".[dev]"
set -eu
cd "$(dirname "$0")/.."

find_python() {
    for python in ${PYTHON:-python3 python3.13 python3.12 python3.11}; do
        "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && return
    done
    echo "Python 3.11 or later is needed. Install it, or name it: make PYTHON=/path/to/python demo" >&2
    exit 1
}

if ! .venv/bin/python -m pip --version >/dev/null 2>&1; then
    find_python
    # Debian ships this part of the standard library separately.
    if ! "$python" -c 'import ensurepip' 2>/dev/null && command -v apt-get >/dev/null; then
        sh scripts/apt-install.sh python3-venv
    fi
    "$python" -m venv .venv
fi

echo "Installing the Python libraries into .venv; the first time takes a minute or two." >&2
.venv/bin/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable "$1"
# pip compiles the libraries, but not an editable package.
.venv/bin/python -m compileall -q report_pipeline
