PYTHON ?= python3
OUT ?= results/quick
BIN := .venv/bin

.PHONY: demo test test-slow lint

demo: .venv/installed-demo
	$(BIN)/enactive study quick --out $(OUT)

# One thread for each process, or they spend half their time waiting on each other.
test: .venv/installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

test-slow: .venv/installed-dev .venv/installed-slow
	$(BIN)/pytest -m "not slurm"

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The package with one of its extras, at the versions that were tested.
.venv/installed-%: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --disable-pip-version-check --constraint constraints.txt --editable ".[$*]"
	touch $@

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("enactive needs Python 3.11 or later; try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
