# Every target sets up its own environment: only Python 3.11 or later and make are needed.

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
OLDEST := $(VENV)/oldest
# Between them, these train a tagger, run commands and load every kind of model.
QUICK_TESTS := tests/kernels/test_jit.py tests/safety/test_released.py tests/cli/test_slips.py \
	tests/cli/test_help.py::test_a_help_is_easy_to_scan tests/workflows/labelling/test_suggesting.py \
	tests/sklearn/test_tokens.py tests/corpora/test_catalogue.py tests/features/test_files.py \
	tests/sklearn/test_crf.py::test_other_algorithms_learn \
	tests/workflows/analysis/test_reporting.py::test_the_command_spares_its_inputs

.PHONY: demo test test-oldest lint benchmark

demo: $(VENV)/.runtime
	$(BIN)/tagger demo

test: $(VENV)/.dev
	$(BIN)/python -m pytest -n auto -rs $(ARGS)

test-oldest: $(OLDEST)/.pinned
	$(OLDEST)/bin/python -m pytest -n auto -rs $(QUICK_TESTS) $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: $(VENV)/.dev
	$(BIN)/python -m tools.benchmark $(ARGS)

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.runtime: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@ $(VENV)/.runtime

$(OLDEST)/.pinned: pyproject.toml tools/oldest.py
	$(PYTHON) -m venv --clear $(OLDEST)
	$(OLDEST)/bin/python tools/oldest.py > $(OLDEST)/pins.txt
	$(OLDEST)/bin/python -m pip install --quiet --disable-pip-version-check --requirement $(OLDEST)/pins.txt \
		--editable . hypothesis pytest pytest-xdist
	touch $@
