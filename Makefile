# Every target sets up what it needs. PYTHON must be 3.11 or later.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
QUICK := tests/test_text_shortcuts.py $(addprefix tests/,adopt discovery engine report)

.PHONY: demo test quick lint programs lab bench golden tables

DEMO := examples/platform --plan examples/platform/prod.plan.json
DEMO += --select kubernetes-version-pin,os-disk-storage-type,subnet-service-endpoints,workload-autoscaler-profile

# Exit status 1 means that there is a patch, which is what the demo shows.
demo: $(VENV)/.installed
	@$(BIN)/tfmend diff $(DEMO); test $$? -eq 1

# Many tests start tfmend, which would be compiled each time where Python may write no bytecode.
test: lint programs
	$(BIN)/python -m compileall -q codemod transforms
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 $(ARGS)

# The output of each golden case, and the unit tests that take little time.
quick: $(VENV)/.installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --quiet $(QUICK) $(ARGS)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

programs: $(VENV)/.installed-dev
	$(BIN)/python -m tests.support.programs

lab: programs
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 tests/lab $(ARGS)

bench: $(VENV)/.installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

golden: $(VENV)/.installed-dev
	$(BIN)/pytest tests/test_golden.py tests/test_docs.py tests/test_api.py tests/lab/test_demo.py --update-golden $(ARGS)
	$(BIN)/python -m tests.lab.table

tables: $(VENV)/.installed-dev
	$(BIN)/python -m scripts.grammar_tables

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	@touch $@ $(VENV)/.installed
