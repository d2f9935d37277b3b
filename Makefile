PYTHON ?= python3
CORES ?= all
BIN := .venv/bin

.PHONY: run figures test lint

run: .venv/installed
	$(BIN)/snakemake --cores $(CORES)

figures: .venv/installed
	$(BIN)/clustune redraw studies/reproduction.yaml

test: .venv/installed
	$(BIN)/pytest -n auto --dist worksteal

lint: .venv/installed
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[lint]'
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[test]'
	touch $@
