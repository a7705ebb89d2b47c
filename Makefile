PYTHON ?= python3
VENV ?= .venv
PORT ?= 8000
BIN := $(VENV)/bin
BENCHMARKS ?= commands forms site report studies cafa
# Without bytecode, every command and job would compile the sources anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint test-stack faults bench constraints

demo: $(VENV)/has-product
	$(BIN)/funcarena demo --port $(PORT)

test: $(VENV)/has-test
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadgroup

# mypy loads the site's settings, which would otherwise create a data folder in your home.
lint: $(VENV)/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	FUNCARENA_HOME=$(VENV)/lint-home $(BIN)/mypy
	$(BIN)/lint-imports

test-stack: $(VENV)/has-test
	.ci/install-services postgres redis chromium seaweedfs compose
	$(BIN)/pytest -q -n 2 --dist loadgroup -m stack

faults: $(VENV)/has-test
	.ci/install-services postgres redis
	$(BIN)/python -m tests.stack.faults

bench: $(VENV)/has-bench $(VENV)/has-test
	.ci/install-services postgres redis
	for name in $(BENCHMARKS); do $(BIN)/python -m benchmarks.$$name || exit; done

constraints: $(BIN)/uv
	$(BIN)/uv pip compile -q pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate -o constraints.txt

$(BIN)/uv:
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q uv

$(VENV)/has-%: pyproject.toml constraints.txt | $(BIN)/uv
	$(BIN)/uv pip install -q --python $(BIN)/python --compile-bytecode -c constraints.txt -e '.$(if $(filter product,$*),,[$*])'
	touch $@
