# Each target sets up what it needs in .venv.
PYTHON ?= python3
BIN := .venv/bin
# The tests start hundreds of processes, and each would compile its modules anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint benchmark screenshots contact-sheets

run: .venv/installed
	$(BIN)/corpus-explorer

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/installed-dev
	$(BIN)/python benchmarks/run.py $(CORPORA)

screenshots: .venv/installed
	$(BIN)/python -m scripts.screenshots $(CORPORA)

contact-sheets: .venv/installed
	$(BIN)/python scripts/contact_sheets.py $(CORPORA) build/contact-sheets

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile --editable '.[dev]'
	touch $@ .venv/installed
