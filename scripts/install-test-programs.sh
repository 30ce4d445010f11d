#!/bin/sh
# Install, on Debian, the outside programs that some tests use. axe-core and veraPDF go to .tools/.
set -eu
cd "$(dirname "$0")/.."

sh scripts/apt-install.sh chromium libreoffice-writer fonts-crosextra-carlito postgresql
command -v npm >/dev/null || sh scripts/apt-install.sh npm

if [ ! -e .tools/node_modules/axe-core/axe.min.js ]; then
    npm install --prefix .tools --no-save --no-package-lock --no-audit --no-fund --loglevel=error axe-core@4.14.1
fi
if [ ! -e .tools/verapdf/bin/verapdf ]; then
    command -v micromamba >/dev/null || { echo "veraPDF comes from conda-forge: install micromamba first." >&2; exit 1; }
    micromamba create --yes --quiet --prefix "$PWD/.tools/verapdf" --channel conda-forge verapdf
fi
