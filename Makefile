# Each target first builds the environment in .venv if it is missing.
# `make demo CONDA=` takes venv and pip even where conda is on the PATH.
CONDA ?= $(shell command -v micromamba || command -v mamba || command -v conda)
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: demo test test-fast test-slow test-slurm test-install lint record lab html bench pictures env

demo: $(READY)
	@$(BIN)/tcsnb run demo

test: $(READY)
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile

# The tests that load no pretrained model and start no kernel.
FAST := data temporal runs/test_plans.py runs/test_resources.py training/test_loop.py \
	evaluation/test_claims.py evaluation/test_comparison.py evaluation/test_ensembles.py \
	evaluation/test_matching.py evaluation/test_score.py finetuning/test_folds.py \
	mining/test_rules.py mining/test_stated.py mining/test_parsing.py tapt/test_words.py \
	viz/test_figures.py viz/test_plot.py test_layout.py test_paper_plans.py

test-fast: $(READY)
	HF_HUB_OFFLINE=1 $(BIN)/python -m pytest -q $(addprefix tests/,$(FAST))

test-slow: $(READY)
	$(BIN)/python -m pytest -m slow

test-slurm: $(READY)
	$(BIN)/python -m pytest -m slurm

test-install: $(READY)
	PYTHON="$(PYTHON)" $(BIN)/python -m pytest -m install $(ARGS)

# After raising a stage's number in tcsnb/project/bundle.py, or adding a stage.
record: $(READY)
	RECORD=1 $(BIN)/python -m pytest -q tests/test_stage_results.py

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

lab: $(READY)
	$(BIN)/tcsnb lab

# Each notebook on its defaults, as a page to read without installing anything.
html: $(READY)
	$(BIN)/python -m docs.export_html build/html

bench: $(READY)
	$(BIN)/python -m benchmarks.training $(ARGS)
	$(BIN)/python -m benchmarks.tapt $(ARGS)
	$(BIN)/python -m benchmarks.annotation $(ARGS)
	$(BIN)/python -m benchmarks.explorer

pictures: $(READY)
	$(BIN)/python -m docs.pictures.draw

env: $(READY)

# An environment stays on the route that made it, and is brought up to date when the lists change.
$(READY): environment.yml pyproject.toml
ifneq ($(and $(CONDA),$(if $(wildcard .venv/pyvenv.cfg),,conda)),)
	CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$(CONDA)" env \
		$(if $(wildcard .venv/conda-meta),update,create) --prefix "$(CURDIR)/.venv" --file environment.yml
	$(BIN)/python -m pip install --no-deps --editable .
else
	test -e $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --editable ".[dev]"
endif
	@touch $@
