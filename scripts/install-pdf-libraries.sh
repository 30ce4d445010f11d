#!/bin/sh
# Install the system libraries that WeasyPrint loads. Fails, saying what to install, if no PDF can be written after all.
set -u
cd "$(dirname "$0")/.." || exit

if command -v apt-get >/dev/null; then
    sh scripts/apt-install.sh libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 fonts-dejavu-core
elif command -v brew >/dev/null; then
    brew list pango >/dev/null 2>&1 || brew install pango
fi

exec .venv/bin/python - <<'PYTHON'
from report_pipeline.errors import OutputError
from report_pipeline.render.pdf import load_weasyprint

try:
    load_weasyprint()
except OutputError as error:
    raise SystemExit(f"Note: {error}") from None
PYTHON
