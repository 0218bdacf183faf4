PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
INSTALLED := .venv/.installed
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --constraint constraints.txt
ASSETS := node_modules/.package-lock.json
export PATH := $(CURDIR)/$(BIN):$(PATH)
# uv installs no bytecode. If Python may not cache it either, every kernel compiles pandas anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: serve book translations preview exercises refresh quick test test-browsers test-wine lint bench

QUICK_TESTS := $(filter-out tests/test_install.py,$(wildcard tests/test_*.py)) tests/datasets \
  tests/metrics tests/checks/test_checker.py tests/checks/test_verdict.py tests/course/test_settings.py

# The site's address where course.toml sets none.
serve test: SITE_URL ?= http://127.0.0.1:$(PORT)/

serve: book
	$(BIN)/python -m http.server $(PORT) --bind 127.0.0.1 --directory _build/html

# English, and then the translations that are asked for: EDITIONS=all, or EDITIONS=it.
# `make book` is for publishing. It has them all, since a student's notebook may link to any.
EDITIONS ?= $(if $(filter book,$(MAKECMDGOALS)),all)
FOR_SITE = CLUSTERLAB_COURSE="$(COURSE)" CLUSTERLAB_EDITIONS="$(EDITIONS)" CLUSTERLAB_LANGUAGE=en \
  CLUSTERLAB_SITE_URL="$(or $(CLUSTERLAB_SITE_URL),$(SITE_URL))"
BUILD := $(BIN)/jupyter-book build book --config _config.yml -W -n --keep-going
book: $(INSTALLED) $(ASSETS)
	$(FOR_SITE) $(BUILD) --path-output .
	$(FOR_SITE) $(BIN)/python -m book._ext.editions.build $(BUILD)

# Bring the catalogues up to date with the English, and list what is stale or missing.
translations: $(INSTALLED)
	$(BIN)/python -m book._ext.editions.update

# Only some pages, into _build/preview: make preview PAGES=02-kmeans
preview: $(INSTALLED) $(ASSETS)
	$(BIN)/python -m book._ext.preview $(PAGES)

$(ASSETS): package.json package-lock.json
	@command -v npm >/dev/null || { \
	  echo "The site needs Node.js for its fonts, formulas and in-browser Python, and 'npm' is missing."; \
	  echo "Install Node.js 20 or newer (https://nodejs.org), then run make again."; exit 1; }
	npm ci --ignore-scripts --no-audit --no-fund

# The list of sections, the cells of the hand calculations, and the student notebooks from solutions/.
exercises: $(INSTALLED)
	$(BIN)/python -m book._ext.sections
	$(BIN)/python -m book._ext.quiz_export
	$(BIN)/python -m book._ext.editions.excerpts
	$(BIN)/python -m book._ext.hand_cells
	$(BIN)/clusterlab release

# Every generated file that is committed.
refresh: exercises
	$(BIN)/python -m book._ext.stored

# One thread for each test process, since there are as many of those as cores.
test: lint book
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto

# Lint, types, and the tests that need no site, no browser and no class of notebooks.
quick: lint
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto $(QUICK_TESTS)

test-browsers: book
	$(INSTALL) -e '.[browsers]'
	xvfb-run --auto-servernum $(BIN)/pytest tests/site/other_browsers.py

# Optional: the student's path and a small class, with Windows Python under Wine.
test-wine: $(INSTALLED)
	tests/wine.sh

bench: $(INSTALLED)
	$(INSTALL) -e '.[bench]'
	$(BIN)/python -m benchmarks $(CASES)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
	  echo "clusterlab needs Python 3.11 or newer, and '$(PYTHON)' is missing or older."; \
	  echo "Install it, or name yours: make $(MAKECMDGOALS) PYTHON=python3.12"; exit 1; }
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt uv
	$(INSTALL) -e '.[dev]'
	touch $@
