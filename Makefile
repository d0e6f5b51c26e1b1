PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint docs

demo: .venv/.run
	$(BIN)/thorganby check records/thorganby/legal/plain-01.jsonl
	$(BIN)/thorganby state records/thorganby/legal/plain-01.jsonl
	$(BIN)/thorganby score records/thorganby/legal/plain-01.jsonl

test: .venv/.test
	$(BIN)/pytest -n auto

lint: .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

docs: .venv/.run
	$(BIN)/python -m tools.make_docs

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/.%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	@touch $@
