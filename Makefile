PYTHON ?= python$(shell cat .python-version)
VENV ?= .venv
BIN := $(VENV)/bin
DEMO := runs/sample/bert-joint+train.batch_size=8+train.epochs=2/seed-1

.PHONY: install demo test

install: $(VENV)/installed

demo: install
	$(BIN)/python run_joint.py --dataset sample --encoder bert-base-chinese \
		-o train.epochs=2 -o train.batch_size=8
	$(BIN)/chner predict $(DEMO) --to terminal --text "周晓岚从南京大学毕业后去了深圳。"

test: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest

$(VENV)/installed: setup.py
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/installed-dev: $(VENV)/installed
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
