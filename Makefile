PYTHON ?= python3
BIN = .venv/bin

.PHONY: demo test lint benchmark simulate docs

demo: .venv/product
	@$(BIN)/tracker demo

test: .venv/tools
	$(BIN)/pytest -q -n auto

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/tools
	$(BIN)/python -m tests.benchmarks.speed $(ARGS)

simulate: .venv/tools
	$(BIN)/python -m tests.benchmarks.conclusions

docs: .venv/tools
	$(BIN)/python -m tests.manual

.venv/product: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	touch $@

.venv/tools: .venv/product
	$(BIN)/pip install -q -e ".[dev]"
	touch $@
