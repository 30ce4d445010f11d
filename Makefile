# Each target does its own set-up. PYTHON=... picks the interpreter for a new .venv.
BIN := .venv/bin
DEMOS := textbook clinic trial infection visits survival cohort sites
BASELINE ?= $(BIN)/python ../shared/bench/plain_script.py

# Files that record a finished step of the set-up.
INSTALLED := .venv/installed
DEV_INSTALLED := .venv/installed-dev
PDF_READY := .venv/pdf-ready

.PHONY: demo test test-lowest lint bench calibrate setup
.NOTPARALLEL:

demo: $(INSTALLED) $(PDF_READY)
	@test -e $(PDF_READY) || formats="--formats html,json,docx"; \
	for demo in $(DEMOS); do $(BIN)/report-pipeline run config/$$demo.yaml $$formats || exit; done

test: setup
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 VECLIB_MAXIMUM_THREADS=1 $(BIN)/pytest -n 2 --dist worksteal $(ARGS)

# The same tests in an environment of its own, on the lowest library versions that pyproject.toml allows.
test-lowest: $(INSTALLED) $(PDF_READY)
	sh scripts/test-lowest.sh -n 2 --dist worksteal $(ARGS)

lint: $(DEV_INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: setup
	$(BIN)/python benchmarks/speed.py --baseline "$(BASELINE)" $(ARGS)

calibrate: setup
	$(BIN)/python benchmarks/calibration.py $(ARGS)

setup: $(DEV_INSTALLED) $(PDF_READY)

$(INSTALLED): pyproject.toml constraints.txt
	sh scripts/install-package.sh .
	@touch $@

$(DEV_INSTALLED): pyproject.toml constraints.txt
	sh scripts/install-package.sh ".[dev]"
	@touch $(INSTALLED) $@

# A failure leaves no record, so that the next run tries again.
$(PDF_READY):
	@if sh scripts/install-pdf-libraries.sh; then touch $@; else echo "Carrying on without PDF output." >&2; fi
