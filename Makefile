PYTHON ?= python3
TASKS := demo test lint bench bots slips mutants docs

.PHONY: $(TASKS)

$(TASKS):
	@$(PYTHON) tools/tasks.py $@ $(ARGS)
