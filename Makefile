PYTHON ?= python3
BIN := .venv/bin
# An editable install compiles nothing, and commands start slowly where Python may not write.
COMPILE := $(BIN)/python -m compileall -q chessitize clock tracker upload vision

.PHONY: demo test test-debian lint

demo: .venv/.installed
	$(BIN)/chessitize demo

test: .venv/.installed-test
	$(BIN)/pytest -n auto

# On the numpy, OpenCV and Pillow that a Pi gets from apt.
DEBIAN_VENV ?= .venv-debian
test-debian:
	systemd/make-venv.sh $(DEBIAN_VENV) test
	$(DEBIAN_VENV)/bin/pip install --quiet --no-deps --editable .
	$(DEBIAN_VENV)/bin/pytest -n auto

lint: .venv/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	$(COMPILE)
	touch $@

.venv/.installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	$(COMPILE)
	touch $@ .venv/.installed
