PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench mutants docs

demo: .venv/.run
	@for record in records/*/legal/plain-01.jsonl; do \
	  for command in check state score; do \
	    printf '\n$$ thorganby %s %s\n' $$command $$record; \
	    $(BIN)/thorganby $$command $$record || exit; \
	  done; \
	done

test: .venv/.test
	$(BIN)/pytest -n auto

lint: .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/.bench
	$(BIN)/python -m tests.benchmarks

docs: .venv/.run
	$(BIN)/python -m tools.make_docs

mutants: .venv/.test
	$(BIN)/python -m tools.mutants $(ARGS)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/.%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	@touch $@
