PYTHON ?= python3
BIN := .venv/bin

.PHONY: bytecode demo test test-postgres test-pythons test-slow lint check-install docs bench

demo: bytecode
	$(BIN)/sched demo --serve

test: .venv/installed-dev bytecode
	$(BIN)/pytest -n 3

# The folders that are left out open no store, or choose theirs themselves.
test-postgres: .venv/installed-dev bytecode
	TEST_STORE=postgresql $(BIN)/pytest -n 3 $(addprefix --ignore tests/,core datasets docs execution lineage/sql machines simulation)

test-slow: test-postgres
	$(BIN)/pytest -m slow --timeout 1800

test-pythons: .venv/installed-dev
	$(BIN)/pytest -m slow --timeout 1800 -rs tests/docs

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

check-install: .venv/installed-dev
	.ci/check-install

docs: .venv/installed
	$(BIN)/python -m scheduler.cli.reference > docs/commands.md

bench: .venv/installed-dev bytecode
	$(BIN)/python -m benchmarks

# As an installed copy would have, even where Python is told not to write any.
bytecode: .venv/installed
	@$(BIN)/python -m compileall -q scheduler

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch .venv/installed $@
