PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-slow lint check-install docs bench

demo: .venv/installed
	$(BIN)/sched demo

test: .venv/installed-dev
	$(BIN)/pytest -n 3

test-slow: .venv/installed-dev
	$(BIN)/pytest -m slow --timeout 1800

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

check-install: .venv/installed-dev
	.ci/check-install

docs: .venv/installed
	$(BIN)/python -m scheduler.cli.reference > docs/commands.md

bench: .venv/installed
	$(BIN)/python -m benchmarks

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch .venv/installed $@
