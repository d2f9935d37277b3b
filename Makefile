PYTHON ?= python3
CORES ?= all
BIN := .venv/bin
SNAKEMAKE = $(BIN)/snakemake --cores $(CORES)

# Without software-env, or Snakemake would run again every job that it has run outside conda.
IN_CONDA = --sdm conda --rerun-triggers mtime params input
TENTH = cd results/tenth && ../../$(SNAKEMAKE) --snakefile ../../Snakefile

.PHONY: run figures reproduce tenth picker schema test quick lint wheel

run: .venv/installed
	$(SNAKEMAKE)

figures: .venv/installed
	$(BIN)/clustune redraw studies/reproduction.yaml
	$(BIN)/python reproduction/ideas.py
	$(BIN)/python reproduction/pages.py docs

# docs/reproduction.md says what it needs. Stopped, it goes on where it was.
reproduce:
	@$(PYTHON) reproduction/inputs.py
	$(MAKE) .venv/text results/today-0.2.0
	$(SNAKEMAKE) tables --configfile studies/reproduction.yaml --config name=reproduction-forest
	$(SNAKEMAKE) $(IN_CONDA) --configfile studies/reproduction.yaml reproduction/fanova.yaml
	$(SNAKEMAKE) tables --configfile studies/reproduction.yaml reproduction/radii.yaml
	$(SNAKEMAKE) tables --configfile reproduction/authors.yaml
	$(SNAKEMAKE) tables --configfile studies/reproduction.yaml reproduction/today.yaml reproduction/borrowed.yaml
	$(SNAKEMAKE) tables --configfile reproduction/old-mbkm.yaml
	$(SNAKEMAKE) tables --configfile reproduction/old-mbkm-gold.yaml
	$(SNAKEMAKE) tables --configfile studies/clustbench.yaml
	$(SNAKEMAKE) --snakefile reproduction/Snakefile
	$(MAKE) figures
	$(BIN)/python reproduction/record.py results/reproduction/record.json

results/today-0.2.0:
	git archive --prefix $@/ dd22b65:results/today | tar --extract

# In an empty folder of its own, so that it shares no work with any other run.
tenth: .venv/text
	rm -rf results/tenth
	mkdir -p results/tenth
	$(TENTH) --configfile ../../reproduction/tenth.yaml
	$(BIN)/python reproduction/same_tables.py results/tenth/results/tenth results/reproduction-forest results/reproduction
	$(TENTH) tables --configfile ../../reproduction/tenth.yaml ../../reproduction/today.yaml
	$(BIN)/python reproduction/same_tables.py results/tenth/results/today results/today

# Needs CLUSTUNE_SHARED, the h5ad and leiden extras, scanpy, evoc, kmodes and stepmix.
picker: .venv/installed
	$(SNAKEMAKE) --snakefile reproduction/picker/Snakefile

schema: .venv/installed
	$(BIN)/python -m clustune.config.schema > workflow/schemas/study.schema.json

# A file's tests go to one worker, which then builds their fixtures once.
test: .venv/installed
	$(BIN)/python -m compileall -q src
	$(BIN)/pytest -n auto --dist loadfile --no-loadscope-reorder
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest -n 2 --dist worksteal tests/kernels

# The lower layers and one clustering, without those tests that run a study or load a model.
quick: .venv/installed
	$(BIN)/python -m compileall -q src
	$(BIN)/pytest -n auto --dist worksteal tests/cli/test_clustering.py tests/api/test_revising.py \
	  $(addprefix tests/,analysis config data kernels search storage) \
	  $(patsubst %,--ignore tests/data/test_%.py,sources suites meanings)

lint: .venv/installed
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[lint]'
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy workflow/scripts --disable-error-code name-defined  # Snakemake defines `snakemake`.
	$(BIN)/mypy reproduction/*.py
	$(BIN)/mypy reproduction/picker
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile workflow reproduction
	$(BIN)/snakemake --lint

wheel: .venv/installed
	$(BIN)/hatchling build --target wheel

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[test]'
	touch $@

# torch is pinned, and first: left to itself, sentence-transformers takes the newest, with GBs of CUDA.
.venv/text: .venv/installed
	$(BIN)/pip install --quiet torch==2.13.0
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[text]'
	touch $@
