PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-slow lint docs bench

demo: .venv/installed
	$(BIN)/sched demo

test: .venv/installed
	$(BIN)/pytest -n 3

test-slow: .venv/installed
	$(BIN)/pytest -m slow --timeout 1800

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/installed
	$(BIN)/python -m scheduler.cli.reference > docs/commands.md

bench: .venv/installed
	$(BIN)/python -m benchmarks

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
