PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --constraints requirements.lock
COMPILE := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-annotate --custom-compile-command "make lock"
PHOENIX := finrag/services/phoenix_server

.PHONY: setup dev demo test lint weights lock

setup: .venv/.setup

dev: .venv/.dev

demo: setup
	$(BIN)/finrag demo

test: dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

weights: dev
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m finrag.training $(DATA) $(if $(ONLY),--only $(ONLY))

lock: $(BIN)/uv
	$(COMPILE) --all-extras --group dev pyproject.toml --output-file requirements.lock
	$(COMPILE) $(PHOENIX)/requirements.in --output-file $(PHOENIX)/requirements.txt

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

.venv/.setup: pyproject.toml requirements.lock | $(BIN)/uv
	$(INSTALL) --editable .
	touch $@

.venv/.dev: .venv/.setup
	$(INSTALL) --editable ".[anthropic,deepeval,openai,ray]" --group dev
	touch $@
