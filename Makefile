PYTHON ?= python3
VENV ?= .venv
PORT ?= 8000
BIN := $(VENV)/bin
READY := $(VENV)/python-3.15
PEERS := $(VENV)/peers
BENCHMARKS ?= commands forms library site report studies cafa
# Without bytecode, every command and job would compile the sources anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint test-stack test-long faults bench constraints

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

test-stack test-long: $(VENV)/has-test
	.ci/install-services postgres redis chromium seaweedfs compose nginx python3.11
	$(BIN)/pytest -q -n 2 --dist loadgroup -m '$(if $(filter test-long,$@),long,stack and not long)'

faults: $(VENV)/has-test
	.ci/install-services postgres redis
	$(BIN)/python -m tests.stack.faults
	unshare --map-root-user --mount $(BIN)/python -m tests.stack.full_disk

bench: $(VENV)/has-test $(PEERS)/bin/python
	.ci/install-services postgres redis
	for name in $(BENCHMARKS); do $(BIN)/python -m benchmarks.$$name || exit; done

constraints: $(READY)
	$(BIN)/uv pip compile -q pyproject.toml --all-extras --universal --upgrade --python-version 3.15 \
		--no-header --no-annotate -o constraints.txt

# Named for the version, so that an environment from an older Python is made anew.
$(READY):
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15))' || { \
		echo "FuncArena needs Python 3.15, but $(PYTHON) is $$($(PYTHON) -V 2>&1). Try: make PYTHON=python3.15" >&2; exit 1; }
	$(PYTHON) -m venv --clear $(VENV)
	$(BIN)/pip install -q uv
	touch $@

# The outside scorer scors has no build for Python 3.15.
$(PEERS)/bin/python: | $(READY)
	$(BIN)/uv venv -q --python 3.14 $(PEERS)
	$(BIN)/uv pip install -q --python $@ --compile-bytecode -c constraints.txt numpy pyarrow scors==0.3.0

$(VENV)/has-%: pyproject.toml constraints.txt | $(READY)
	$(BIN)/uv pip install -q --python $(BIN)/python --compile-bytecode -c constraints.txt -e '.$(if $(filter product,$*),,[$*])'
	touch $@
