PYTHON ?= python3
CORES ?= all
BIN := .venv/bin
SNAKEMAKE = $(BIN)/snakemake --cores $(CORES)

NATIVE := hatch_build.py $(shell find src -name "*.cpp" -o -name "*.h")

.PHONY: run figures reproduce picker test lint wheel

run: .venv/installed
	$(SNAKEMAKE)

figures: .venv/installed
	$(BIN)/clustune redraw studies/reproduction.yaml
	$(BIN)/python reproduction/ideas.py
	$(BIN)/python reproduction/pages.py docs

# Needs the text and leiden extras, conda, and the files that docs/reproduction.md lists under data/.
reproduce: .venv/installed
	$(SNAKEMAKE) --configfile studies/reproduction.yaml
	$(SNAKEMAKE) results/today/ami/curves.parquet results/today/curves.parquet --configfile studies/reproduction.yaml reproduction/today.yaml
	$(SNAKEMAKE) results/reproduction-radii/curves.parquet --configfile studies/reproduction.yaml reproduction/radii.yaml
	$(SNAKEMAKE) results/reproduction-authors/trials.parquet --configfile reproduction/authors.yaml
	$(SNAKEMAKE) --snakefile reproduction/Snakefile --sdm conda
	$(MAKE) figures

# Needs CLUSTUNE_SHARED, the h5ad and leiden extras, scanpy, evoc, kmodes and stepmix.
picker: .venv/installed
	$(SNAKEMAKE) --snakefile reproduction/picker/Snakefile

test: .venv/installed
	$(BIN)/python -m compileall -q src
	$(BIN)/pytest -n auto --dist worksteal

lint: .venv/installed
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[lint]'
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy reproduction/*.py
	$(BIN)/mypy reproduction/picker
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile workflow reproduction
	$(BIN)/snakemake --lint

wheel: .venv/installed
	$(BIN)/hatchling build --target wheel

.venv/installed: pyproject.toml constraints.txt $(NATIVE)
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[test]'
	touch $@
